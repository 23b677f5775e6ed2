/** Every intrinsic that LLVM has for AMDGPU is compiled, or is refused with a reason. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { llvmFolder } from "../../../tools/testing/llvm.ts";
import { lookUp } from "../src/translate/intrinsics/table.ts";
import { reasonToRefuse } from "../src/translate/intrinsics/refusals.ts";
import { kernel, moduleOf } from "./support/translation-cases.ts";

const header = readFileSync(join(llvmFolder(), "../include/llvm/IR/IntrinsicsAMDGPU.h"), "utf8");
const names = header.match(/(?<=\/\/ llvm\.)amdgcn\.\S+/g);

test("each intrinsic has a row or a reason", () => {
  expect(names.length).toBeGreaterThan(1000);
  expect(names.filter((name) => !lookUp(name) && !reasonToRefuse(name))).toEqual([]);
});

test("a refusal gives its reason", () => {
  const ir = moduleOf([kernel("k", "call void @llvm.amdgcn.kill(i1 false)")], "gfx900");
  expect(() => compile(ir)).toThrow("@llvm.amdgcn.kill: it is for graphics shaders");
});
