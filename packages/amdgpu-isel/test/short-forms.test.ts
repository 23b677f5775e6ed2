/** Short forms of rare operations, and the cases that must keep the long one. */
import { compileAndCheck } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { floatBits } from "../src/graph/float-bits.ts";
import { evaluate } from "./support/evaluate.ts";

const G = "ptr addrspace(1)";
const bitsOf = (value: number) => BigInt(floatBits("f32", value)[0] >>> 0);

/** Of a kernel that stores `%r`. */
function assembly(parameters: string, type: string, code: string, cpu = "gfx900") {
  const result = compileAndCheck(
    `target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k(${G} %out, ${parameters}) {\n${code}\nstore ${type} %r, ${G} %out\nret void }`,
    { cpu, verifyEach: true },
  );
  expect(result.check.verdict).toBe("proved");
  return result.assembly();
}

describe("floats", () => {
  const floats = (code: string) => assembly("float %a, float %b, i1 %c", "float", code);

  it("have a remainder without a loop only under afn", () => {
    expect(floats("%r = frem afn float %a, %b")).not.toContain("s_cbranch");
    expect(floats("%r = frem nnan ninf arcp float %a, %b")).toContain("s_cbranch");
    const pairs = [
      [7.5, 2],
      [-7.5, 2],
      [21, 7],
      [1, 3],
    ];
    const wanted = pairs.map(([a, b]) => bitsOf(a % b));
    const inputs = pairs.map(([a, b]) => [bitsOf(a), bitsOf(b)] as const);
    expect(evaluate("gfx900", { type: "float", code: "%r = frem afn float %a, %b" }, inputs)).toEqual([
      wanted,
      wanted,
    ]);
  });

  it("are divided by a reciprocal under arcp with ninf", () => {
    expect(floats("%r = fdiv arcp ninf float %a, %b")).not.toContain("v_div_");
    expect(floats("%r = fdiv ninf float %a, %b")).toContain("v_div_");
  });

  it("have known quotients, unless one is denormal", () => {
    const over = (divisor: string) =>
      floats(`%s = select i1 %c, float 3.0, float ${divisor}\n%r = fdiv float 1.0, %s`);
    expect(over("-4.0")).toMatch(/0x3eaaaaab/);
    expect(over("-4.0")).not.toContain("v_div_");
    expect(over("0x47E0000000000000")).toContain("v_div_");
  });

  it("get their sign on the vector unit if they are only stored", () => {
    const copy = "call float @llvm.copysign.f32(float %a, float %b)";
    expect(floats(`%r = ${copy}`)).toContain("v_bfi_b32");
    expect(floats(`%s = ${copy}\n%r = select i1 %c, float %s, float 1.0`)).not.toContain("v_bfi_b32");
  });
});

it.each([
  ["umax", 17, "umin", 12, true],
  ["smax", 17, "smin", -12, true],
  ["smin", -3, "smax", 2, true],
  ["umin", 3, "umax", -2, true],
  ["umax", 17, "umin", -12, false],
  ["smin", 2, "smax", -3, false],
  ["umax", -1 << 8, "smin", 12, false],
])("%s with %i, then %s with %i, is constant: %s", (inner, first, outer, second, isConstant) => {
  const code = `%m = call i32 @llvm.${inner}.i32(i32 %a, i32 ${first})\n%r = call i32 @llvm.${outer}.i32(i32 %m, i32 ${second})`;
  expect(!/_(min|max|med3)_/.test(assembly("i32 %a", "i32", code))).toBe(isConstant);
});

describe("a narrow uniform load", () => {
  it("has a constant shift in a byref argument", () => {
    const code =
      "%p = getelementptr i8, ptr addrspace(4) %in, i64 3\n%b = load i8, ptr addrspace(4) %p\n%r = zext i8 %b to i32";
    const text = assembly("ptr addrspace(4) byref([4 x i8]) %in", "i32", code);
    expect(text).toMatch(/s_lshr_b32 s\d+, s\d+, 24/);
    expect(text).not.toContain("-4");
  });

  it("is a vector load for float arithmetic, unless it is aligned to a dword", () => {
    const loaded = (alignment: number) =>
      assembly(`${G} %p`, "half", `%h = load half, ${G} %p, align ${alignment}\n%r = fadd half %h, 1.0`);
    expect(loaded(2)).toContain("global_load_ushort");
    expect(loaded(4)).not.toContain("global_load");
  });
});

it("compares once for a run of selects, and again for another condition", () => {
  const code = `%c = icmp eq i32 %x, 1\n%d = icmp eq i32 %x, 2
    %s = select i1 %c, <4 x i32> %a, <4 x i32> %b\n%r = select i1 %d, <4 x i32> %e, <4 x i32> %s`;
  const text = assembly("i32 %x, <4 x i32> %a, <4 x i32> %b, <4 x i32> %e", "<4 x i32>", code);
  expect(text.match(/s_cmp_eq_u32 s\d+, \d/g)?.map((each) => each.at(-1))).toEqual(["1", "2"]);
});

it.each([
  [-128, 127, true],
  [0, 255, true],
  [-127, 127, false],
])("shifts, clamps from %i to %i and packs two bytes in one step: %s", (least, most, isOneStep) => {
  const byte = (name: string) => `%${name}1 = ashr i32 %${name}, 3
    %${name}2 = call i32 @llvm.smax.i32(i32 %${name}1, i32 ${least})
    %${name}3 = call i32 @llvm.smin.i32(i32 %${name}2, i32 ${most})
    %${name}4 = trunc i32 %${name}3 to i8`;
  const code = `${byte("a")}\n${byte("b")}
    %v = insertelement <2 x i8> poison, i8 %a4, i32 0\n%w = insertelement <2 x i8> %v, i8 %b4, i32 1
    %r = bitcast <2 x i8> %w to i16`;
  expect(assembly("i32 %a, i32 %b", "i16", code, "gfx950").includes("v_ashr_pk")).toBe(isOneStep);
  const numbers = [-5000, -1024, -9, 0, 77, 1023, 2047, 5000];
  const pairs = numbers.flatMap((a) => numbers.map((b) => [a, b]));
  const clamped = (value: number) => Math.min(Math.max(value >> 3, least), most) & 0xff;
  const wanted = pairs.map(([a, b]) => BigInt(clamped(a) | (clamped(b) << 8)));
  const inputs = pairs.map(([a, b]) => [BigInt(a >>> 0), BigInt(b >>> 0)] as const);
  expect(evaluate("gfx950", { type: "i32", result: "i16", code }, inputs)).toEqual([wanted, wanted]);
});

it("folds a negation into fmad.ftz", () => {
  const code = "%n = fneg half %b\n%r = call half @llvm.amdgcn.fmad.ftz.f16(half %a, half %n, half 2.0)";
  expect(assembly("half %a, half %b", "half", code)).toMatch(/v_mad_legacy_f16 v\d+, \w+, -[sv]\d+, 2\.0/);
});
