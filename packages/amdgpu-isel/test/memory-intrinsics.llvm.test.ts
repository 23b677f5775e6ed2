import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { BUFFER_GROUPS } from "./support/buffer-cases.ts";
import { MEMORY_GROUPS } from "./support/memory-cases.ts";
import { define, kernel, moduleOf } from "./support/translation-cases.ts";

const RUNS = [
  ...Object.entries(MEMORY_GROUPS).map(([group, cases]) => [group, "gfx1200", cases]),
  ...["fatPointers", "buffers"].map((group) => [group, "gfx900", MEMORY_GROUPS[group]]),
  ...Object.entries(BUFFER_GROUPS).flatMap(([group, [cases, cpus]]) =>
    cpus.map((cpu) => [group, cpu, cases]),
  ),
];

test.for(RUNS)("%s on %s give what llc's code gives", { timeout: 60_000 }, ([, cpu, cases]) => {
  const functions = cases(cpu);
  const ir = moduleOf(functions, cpu);
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), compile(ir).codeObject(), {
    strictness: "tolerant",
    tries: 2,
  });
  expect(verdicts).toHaveLength(functions.length);
  expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
});

const GDS_ADD = "%v = atomicrmw add ptr addrspace(2) null, i32 1 seq_cst";
const MANY = "<7 x ptr addrspace(7)>";

test.for([
  ["a plain access to GDS", "gfx900", kernel("k", "store i32 1, ptr addrspace(2) null")],
  ["a loop in GDS", "gfx900", kernel("k", GDS_ADD.replace("add ", "nand "))],
  ["GDS from gfx10 on", "gfx1030", kernel("k", GDS_ADD)],
  [
    "a variable in GDS",
    "gfx900",
    `@g = addrspace(2) global i32 poison\n${kernel("k", GDS_ADD.replace("null", "@g"))}`,
  ],
  [
    "strided pointers",
    "gfx900",
    define("f", "i32", ["ptr addrspace(9)"], "%r = load i32, ptr addrspace(9) %a"),
  ],
  ["fat pointers returned in memory", "gfx900", define("f", MANY, [MANY], `%r = freeze ${MANY} %a`)],
  [
    "TFE where its bit chooses AGPRs",
    "gfx90a",
    kernel(
      "k",
      "%v = call { i32, i32 } @llvm.amdgcn.raw.buffer.load(<4 x i32> zeroinitializer, i32 0, i32 0, i32 0)",
    ),
  ],
])("refuses %s", ([, cpu, text]) => {
  expect(() => compile(moduleOf([text], cpu)).assembly()).toThrow(
    expect.objectContaining({ kind: "unsupported" }),
  );
});
