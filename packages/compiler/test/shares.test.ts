import { expect, test } from "vitest";
import { amdgpu, compile, divide } from "../src/index.ts";

const kernel = (name: string, callee?: string) => `
define amdgpu_kernel void @${name}(ptr addrspace(1) %p, float %x) {
  %y = ${callee ? `call float @${callee}(float %x)` : "fdiv float 1.0, %x"}
  store float %y, ptr addrspace(3) @lds
  store float %y, ptr addrspace(1) %p
  ret void
}`;
const MODULE = `
@lds = addrspace(3) global float poison
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]
${kernel("a", "half")}${kernel("b")}${kernel("c", "half")}${kernel("d")}${kernel("e")}
define internal void @init() { ret void }
define internal float @half(float %x) norecurse noinline {
  %y = fmul float %x, 0.5
  ret float %y
}`;

test("a callee stays with its callers, and a module that is mostly one piece is not divided", () => {
  const division = divide(MODULE, 3);
  expect(division).toHaveLength(3);
  expect(division[0].toSorted()).toEqual(["a", "c", "half"]);
  expect(divide(`@lds = addrspace(3) global float poison${kernel("a")}`, 3)).toBeUndefined();
});

test.for(["gfx900", "gfx942", "gfx1100"])(
  "on %s, joined shares give the bytes and reports of one run",
  (cpu) => {
    const division = divide(MODULE, 3);
    const shares = division.map((_, index) => amdgpu.compileShare(MODULE, { cpu }, division, index));
    const [joined, whole] = [compile(MODULE, { cpu, shares }), compile(MODULE, { cpu })];
    expect(joined.assembly()).toBe(whole.assembly());
    expect(joined.codeObject()).toEqual(whole.codeObject());
    expect(joined.reports(joined.finalModule())).toEqual(whole.reports(whole.finalModule()));
  },
);

test("a share that lacks a callee is refused", () => {
  expect(() => amdgpu.compileShare(MODULE, { cpu: "gfx942" }, [[], ["a"]], 1)).toThrow(/calls 'half'/);
});
