import { expect, test } from "vitest";
import { compile } from "../src/index.ts";

const failure = (ir, options = {}) => {
  try {
    compile(ir, { cpu: "gfx942", ...options }).object();
  } catch (error) {
    return error;
  }
};

const SUMS = [
  "%m = fmul float %a, %b\n%s = fadd float %m, %c",
  "%m = fmul contract float %a, %b\n%s = fadd contract float %m, %c",
  "%s = call float @llvm.fmuladd.f32(float %a, float %b, float %c)",
];

test.for([
  ["fast", [true, true, true]],
  ["on", [false, true, true]],
  [undefined, [false, true, true]],
  ["off", [false, true, false]],
])("fpContract %s fuses what llc fuses", ([fpContract, expected]) => {
  const fuses = (body) =>
    compile(`define float @f(float %a, float %b, float %c) {\n${body}\nret float %s\n}`, {
      cpu: "gfx942",
      fpContract,
    })
      .assembly()
      .includes("v_fma");
  expect(SUMS.map(fuses)).toEqual(expected);
});

test("every cause of a refusal is shown, once", () => {
  const { kind, diagnostics } = failure(`define i32 @f() {
  %a = call i32 @llvm.first()
  %b = call i32 @llvm.second(i32 %a)
  %c = call i32 @llvm.first()
  ret i32 %b
}
define void @g(x86_fp80 %x) { ret void }
declare i32 @llvm.first()
declare i32 @llvm.second(i32)`);
  expect([kind, diagnostics.map(({ location }) => location.line)]).toEqual(["unsupported", [2, 3, 7]]);
});

test("a triple may carry a version, and an unknown feature may be off", () => {
  const ir = (feature) => `target triple = "amdgcn-amd-amdhsa5.0.0-unknown"
define amdgpu_kernel void @k() "target-features"="${feature}" { ret void }`;
  expect(compile(ir("-no-such"), { cpu: "gfx1100" }).assembly()).toContain("amdhsa5.0.0-unknown-gfx1100");
  expect(failure(ir("+no-such")).kind).toBe("unsupported");
});
