import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { Random } from "../../../tools/testing/random.ts";

const LANES = 1024;

function kernel(body: string, type = "i64") {
  return `define amdgpu_kernel void @k(ptr addrspace(1) %xs, ptr addrspace(1) %ys, i32 %mode) strictfp {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %at = getelementptr i64, ptr addrspace(1) %xs, i32 %id
    %from = getelementptr i64, ptr addrspace(1) %ys, i32 %id
    call void @llvm.set.rounding(i32 %mode)
    %x = load ${type}, ptr addrspace(1) %at
    %y = load ${type}, ptr addrspace(1) %from
    %r = ${body}
    store ${type} %r, ptr addrspace(1) %at
    ret void
  }`;
}

const load = (text: string) => loadCodeObject(compile(text, { cpu: "gfx1200" }).codeObject());

test.for([32, 64])("a division of %i-bit integers is exact in every rounding mode", (bits) => {
  const code = load(kernel(`udiv i${bits} %x, %y`, `i${bits}`));
  const random = new Random(bits);
  const most = 2n ** BigInt(bits) - 1n;
  for (const mode of [0, 1, 2, 3]) {
    const xs = BigUint64Array.from({ length: LANES }, (_, lane) => (lane % 2 ? most : random.bits(bits)));
    const ys = BigUint64Array.from({ length: LANES }, () => random.anyMagnitude(bits) || 1n);
    const quotients = xs.map((x, lane) => x / ys[lane]);
    code.launch("k", { grid: [1], block: [LANES], arguments: [xs, ys, mode] });
    expect(xs).toEqual(quotients);
  }
});

test("a float division is refused unless it is known to round to the nearest", () => {
  const divide = (rounding: string) =>
    kernel(
      `call float @llvm.experimental.constrained.fdiv.f32(float %x, float %y, metadata !"round.${rounding}", metadata !"fpexcept.strict")`,
      "float",
    );
  expect(() => load(divide("dynamic"))).toThrow(/another rounding mode/);
  const xs = Float32Array.of(1);
  load(divide("tonearest")).launch("k", { grid: [1], block: [1], arguments: [xs, Float32Array.of(3), 1] });
  expect(xs[0]).toBe(Math.fround(1 / 3));
});

test("in a wave of 32, permlane64 leaves each lane its own value", () => {
  const xs = BigUint64Array.of(5n, 2n ** 40n);
  const code = load(kernel("call i64 @llvm.amdgcn.permlane64.i64(i64 %y)"));
  code.launch("k", { grid: [1], block: [2], arguments: [xs, BigUint64Array.of(7n, 2n ** 50n), 1] });
  expect([...xs]).toEqual([7n, 2n ** 50n]);
});
