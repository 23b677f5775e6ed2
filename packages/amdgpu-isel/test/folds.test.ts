/** Folds that spare instructions or waits. Those that change what is computed run in the emulator. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { floatBits } from "../src/graph/float-bits.ts";
import { evaluate } from "./support/evaluate.ts";

const GLOBAL = "ptr addrspace(1)";
const bitsOf = (value: number) => BigInt(floatBits("f32", value)[0] >>> 0);

function assemblyOf(text: string, cpu = "gfx1100") {
  return compile(`target triple = "amdgcn-amd-amdhsa"\n${text}`, { cpu, verifyEach: true }).assembly();
}

const count = (text: string, pattern: RegExp) => text.split("\n").filter((line) => pattern.test(line)).length;

/** Of a function that computes `%r` from `%a` and `%b`. */
const codeFor = (type: string, code: string, result = type) =>
  assemblyOf(`define ${result} @f(${type} %a, ${type} %b) {\n${code}\nret ${result} %r\n}`);

describe("a float operation on constants", () => {
  const withConstants = (code: string, a: number, b: number) =>
    `%x = bitcast i32 ${bitsOf(a)} to float\n%y = bitcast i32 ${bitsOf(b)} to float\n${code.replaceAll("%a", "%x").replaceAll("%b", "%y")}`;
  const call = (name: string) => `%r = call float @llvm.${name}.f32(float %a)`;
  const FMA = "%r = call float @llvm.fma.f32(float %a, float %a, float %b)";
  const toInteger = (name: string) =>
    `%n = call i32 @llvm.${name}.sat.i32.f32(float %a)\n%r = bitcast i32 %n to float`;

  it.each([
    [call("rint"), [-0.5, 0.5, 1.5, 2.5, -2.5, -0.25, 2 ** 23 + 1, Infinity]],
    [call("floor"), [-0, -0.25, 7.5]],
    [call("ceil"), [-0.25, 7.5]],
    [call("trunc"), [-0.25, -7.5]],
    [call("amdgcn.log"), [0, 1, 2 ** -126, 8, Infinity]],
    [call("amdgcn.exp2"), [-126, 0, 3, 200]],
    [FMA, [0, 1 + 2 ** -12, 3]],
    [toInteger("fptosi"), [-7.5, 2 ** 31, -(2 ** 40), NaN]],
    [toInteger("fptoui"), [-7.5, 2 ** 31, 2 ** 40]],
  ])("is done when compiling, as the hardware would do it: %s", (code, numbers) => {
    const pairs = numbers.map((a) => [bitsOf(a), bitsOf(-1)] as const);
    const [wanted] = evaluate("gfx1100", { type: "float", code }, pairs);
    const folded = numbers.map((a) => {
      const text = codeFor("float", withConstants(code, a, -1));
      expect(count(text, /_f32/)).toBe(0);
      return evaluate("gfx1100", { type: "float", code: withConstants(code, a, -1) }, [[0n, 0n]])[0][0];
    });
    expect(folded).toEqual(wanted);
  });

  it.each([
    ["an inexact logarithm", call("amdgcn.log"), 3, 0],
    ["a power that the hardware flushes", call("amdgcn.exp2"), -1100, 0],
    ["a denormal, which the mode may flush", call("ceil"), 2 ** -149, 0],
    ["a multiply-add that a double would round first", FMA, 1 + 2 ** -12, 2 ** -80],
  ])("is left for %s", (_, code, a, b) => {
    expect(count(codeFor("float", withConstants(code, a, b)), /_f32/)).toBe(1);
  });
});

describe("a comparison of halves", () => {
  const VALUES = [0, 1, 20, 21, 0x7fff, 0x8000, 0xffec, 0xffff].map((low) => BigInt(0x1234_0000 + low));
  const pairs = VALUES.flatMap((a) => VALUES.map((b) => [a, b ^ 0x8000_0000n] as const));
  const extended = (value: bigint, how: string) =>
    how === "sext" ? BigInt.asIntN(16, value) : value & 0xffffn;

  it.each([
    ["slt", "zext", "zext", "%y", 1],
    ["slt", "sext", "sext", "%y", 1],
    ["ult", "sext", "sext", "%y", 1],
    ["slt", "sext", "sext", "-20", 1],
    ["ult", "zext", "zext", "65516", 1],
    ["slt", "sext", "zext", "%y", 0],
    ["slt", "sext", "sext", "32768", 0],
  ])("%s of a %s and a %s, with %s", (predicate, left, right, other, shortComparisons) => {
    const code = `%s = trunc i32 %a to i16\n%x = ${left} i16 %s to i32
      %t = trunc i32 %b to i16\n%y = ${right} i16 %t to i32
      %c = icmp ${predicate} i32 %x, ${other}\n%r = zext i1 %c to i32`;
    expect(count(codeFor("i32", code), /v_cmp.*16/)).toBe(shortComparisons);
    const read = (value: bigint) => (predicate === "ult" ? BigInt.asUintN(32, value) : value);
    const wanted = pairs.map(([a, b]) =>
      BigInt(read(extended(a, left)) < read(other === "%y" ? extended(b, right) : BigInt(other))),
    );
    expect(evaluate("gfx1200", { type: "i32", code }, pairs)).toEqual([wanted, wanted]);
  });
});

it.each([6, 11, 16, 37])(
  "one of %i elements is picked with a comparison for each bit of its index",
  (length) => {
    const vector = `<${length} x i32>`;
    const places = Array.from({ length }, (_, place) => place);
    const code = `%one = insertelement ${vector} poison, i32 %b, i32 0
    %all = shufflevector ${vector} %one, ${vector} poison, ${vector} zeroinitializer
    %v = xor ${vector} %all, <${places.map((place) => `i32 ${place * place}`).join()}>
    %r = extractelement ${vector} %v, i32 %a`;
    expect(count(codeFor("i32", code), /v_cmp/)).toBe(Math.ceil(Math.log2(length)));
    const wanted = places.map((place) => BigInt((place * place) ^ 77));
    const pairs = places.map((place) => [BigInt(place), 77n] as const);
    expect(evaluate("gfx942", { type: "i32", code }, pairs)).toEqual([wanted, wanted]);
  },
);

it("an offset from a symbol goes into its relocation", () => {
  const text = assemblyOf(`@table = internal addrspace(1) global [8 x i32] zeroinitializer
    define ${GLOBAL} @f() { ret ${GLOBAL} getelementptr (i8, ${GLOBAL} @table, i64 16) }`);
  expect(text).toMatch(/table@rel32@lo\+20\n.*table@rel32@hi\+28\n/);
  expect(count(text, /s_add/)).toBe(2);
});

it("a pointer that a call gave is stepped round a loop", () => {
  const text = assemblyOf(
    `declare ${GLOBAL} @allocate()
    define void @f(i32 inreg %n) {
      %p = call ${GLOBAL} @allocate()
      br label %loop
    loop:
      %i = phi i32 [ 0, %0 ], [ %next, %loop ]
      %wide = zext i32 %i to i64
      %at = getelementptr i32, ${GLOBAL} %p, i64 %wide
      store i32 %i, ${GLOBAL} %at
      %next = add nuw i32 %i, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop, label %end
    end:
      ret void
    }`,
    "gfx90a",
  );
  expect(text).toMatch(/v_add_co_u32\w* (v\d+), vcc, 4, \1/);
});

it("a descriptor is loaded before the arithmetic for its image's address", () => {
  const text = assemblyOf(`define float @f(ptr addrspace(4) inreg %image, i32 %x) {
    %u = mul i32 %x, 5
    %descriptor = load <8 x i32>, ptr addrspace(4) %image
    %r = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %u, <8 x i32> %descriptor, i32 0, i32 0)
    ret float %r
  }`);
  expect(text).toMatch(/s_load_b256.*v_lshl_add_u32/s);
});

it("arguments that do not all fit are loaded ahead of their blocks, as far as they do", () => {
  const steps = Array.from({ length: 24 }, (_, step) => step);
  const text =
    assemblyOf(`define amdgpu_kernel void @k(${steps.map((step) => `${GLOBAL} %p${step}`).join()}) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    br label %test0
    ${steps
      .map(
        (step) => `test${step}:
        %c${step} = icmp ne i32 %id, ${step}
        br i1 %c${step}, label %store${step}, label %test${step + 1}
      store${step}:
        store i32 %id, ${GLOBAL} %p${step}
        br label %test${step + 1}`,
      )
      .join("\n")}
    test${steps.length}:
    ret void
  }`);
  const [first] = text.split("global_store");
  const dwords = [...first.matchAll(/s_load_b(\d+)/g)].reduce((sum, [, bits]) => sum + Number(bits) / 32, 0);
  expect(dwords).toBeGreaterThan(24);
  expect(dwords).toBeLessThan(2 * steps.length);
});

it.each([
  ["a constant", "%d = add i32 0, 1000", () => 1000n],
  ["a small variable", "%m = and i32 %b, 1023\n%d = or i32 %m, 1", (b: bigint) => (b & 1023n) | 1n],
])("a remainder by %s is small enough for a fast product", (_, divisor, valueOf) => {
  const code = `${divisor}\n%rest = urem i32 %a, %d\n%r = mul i32 %rest, %rest`;
  expect(codeFor("i32", code)).toMatch(/v_mul_u32_u24\w* v\d+, (v\d+), \1\n/);
  const pairs = [0n, 999n, 1022n, 0xffff_ffffn].flatMap((a) => [0n, 1023n].map((b) => [a, b] as const));
  const wanted = pairs.map(([a, b]) => (a % valueOf(b)) ** 2n);
  expect(evaluate("gfx1100", { type: "i32", code }, pairs)).toEqual([wanted, wanted]);
});

it("a store to an undefined address takes no register for an offset", () => {
  expect(
    assemblyOf(`define void @f(i32 %x) {\nstore volatile i32 %x, ${GLOBAL} poison\nret void }`),
  ).not.toContain("v_mov");
});
