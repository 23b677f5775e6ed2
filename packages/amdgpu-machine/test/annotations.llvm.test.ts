/** The table of annotations beside LLVM's own lists. */
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { IrFlag } from "@wavesmith/llvm-ir";
import { expect, test } from "vitest";
import { llvmFolder } from "../../../tools/testing/llvm.ts";
import { ANNOTATIONS } from "../src/index.ts";

function namesIn(header, pattern) {
  const path = join(realpathSync(join(llvmFolder(), "llc")), "../../include/llvm", header);
  return Array.from(readFileSync(path, "utf8").matchAll(pattern), (match) => match[1]);
}

const listed = (kind) => ANNOTATIONS[kind].flatMap(([, , names]) => names.split(/\s+/));

test.for([
  ["attribute", 100, () => namesIn("IR/Attributes.td", /^def \w+\s*:\s*\w+Attr<"([^"]+)"/gm)],
  ["metadata", 45, () => namesIn("IR/FixedMetadataKinds.def", /^LLVM_FIXED_MD_KIND\(\w+,\s*"([^"]+)"/gm)],
  ["operand bundle", 10, () => namesIn("IR/LLVMContext.h", /OB_\w+ = \d+, +\/\/ "([^"]+)"/g)],
  ["instruction flag", 15, () => Object.keys(IrFlag)],
])("every %s has a row", ([kind, fewest, read]) => {
  const names = read();
  expect(names.length).toBeGreaterThan(fewest);
  expect(names.filter((name) => !listed(kind).includes(name))).toEqual([]);
});

test.for(Object.keys(ANNOTATIONS))("no %s has two rows", (kind) => {
  expect(listed(kind)).toEqual([...new Set(listed(kind))]);
});
