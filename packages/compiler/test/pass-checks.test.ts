import { expect, test } from "vitest";
import { mapBlocks } from "@wavesmith/mir-core";
import { amdgpu, compileAndCheck } from "../src/index.ts";

const KERNEL = `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  %b = mul i32 %a, %a
  store i32 %b, ptr addrspace(1) %p
  ret void
}`;

/** The back end, with one of its passes made to swap the last two instructions before the end. */
function withFaulty(name) {
  const run = (fn) =>
    mapBlocks(fn, ({ instructions: code, ...block }) => ({
      ...block,
      instructions: code.toSpliced(-3, 2, code.at(-2), code.at(-3)),
    }));
  const { backend } = amdgpu;
  const passes = backend.pipeline.passes.map((pass) => (pass.name === name ? { ...pass, run } : pass));
  return { ...backend, pipeline: { ...backend.pipeline, passes } };
}

test("the late passes are proved as they are", () => {
  expect(compileAndCheck(KERNEL, { cpu: "gfx1100" }).check.verdict).toBe("proved");
});

test.each(["gcn-create-vopd", "postmisched"])("a wrong order after %s is a finding", (name) => {
  const { check, inputCheck } = compileAndCheck(KERNEL, { cpu: "gfx1100", backends: [withFaulty(name)] });
  expect(check.verdict).toBe("wrong");
  expect(inputCheck.functions[0].findings).toEqual([
    { line: 1, message: expect.stringMatching(`^after pass '${name}': in bb.0, `) },
  ]);
});
