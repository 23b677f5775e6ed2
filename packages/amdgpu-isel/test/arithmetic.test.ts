import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { floatBits, floatValue } from "../src/graph/float-bits.ts";
import { CPUS, evaluate, type Expression } from "./support/evaluate.ts";

type Pair = readonly [bigint, bigint];

let turn = 0;
/** Each test takes the next CPU, so that all four are covered at the cost of one. */
const nextCpu = () => CPUS[turn++ % CPUS.length];

function integerPairs(bits: number): Pair[] {
  const random = new Random(bits);
  const top = 1n << BigInt(bits - 1);
  const edges = [0n, 1n, 2n, 3n, top - 1n, top, top + 1n, 2n * top - 2n, 2n * top - 1n];
  const some = () => BigInt.asUintN(bits, random.anyMagnitude(bits) * (random.below(2) ? 1n : -1n));
  return [
    ...edges.flatMap((a) => edges.map((b): Pair => [a, b])),
    ...Array.from({ length: 60 }, (): Pair => [some(), some()]),
  ];
}

function expectResults(
  expression: Expression,
  pairs: readonly Pair[],
  expected: (a: bigint, b: bigint) => bigint,
) {
  const wanted = pairs.map(([a, b]) => expected(a, b));
  expect(evaluate(nextCpu(), expression, pairs)).toEqual([wanted, wanted]);
}

function divider(op: string, bits: number) {
  const read = (value: bigint) =>
    op.startsWith("s") ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  return {
    isDefined: ([a, b]: Pair) => b !== 0n && !(read(b) === -1n && read(a) === -(1n << BigInt(bits - 1))),
    result: (a: bigint, b: bigint) =>
      BigInt.asUintN(bits, op.endsWith("div") ? read(a) / read(b) : read(a) % read(b)),
  };
}

describe.each(["udiv", "sdiv", "urem", "srem"])("%s", (op) => {
  it.each([16, 32, 64, 128, 136])("is exact for %i bits", (bits) => {
    const { isDefined, result } = divider(op, bits);
    const pairs = integerPairs(bits).filter(isDefined);
    expectResults(
      { type: `i${bits}`, code: `%r = ${op} i${bits} %a, %b` },
      bits > 64 ? pairs.slice(-24) : pairs,
      result,
    );
  });

  it.each([32, 64])("by a constant is exact for %i bits", (bits) => {
    const { result } = divider(op, bits);
    for (const divisor of [3n, 7n, -7n, 16n, -(1n << BigInt(bits - 1)), 1000003n]) {
      const code = `%r = ${op} i${bits} %a, ${divisor}`;
      expectResults({ type: `i${bits}`, code }, integerPairs(bits).slice(-90), (a) => result(a, divisor));
    }
  });
});

describe("wide integers", () => {
  const operations: Record<string, (a: bigint, b: bigint, bits: number) => bigint> = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    shl: (a, b, bits) => a << (b % BigInt(bits)),
    lshr: (a, b, bits) => a >> (b % BigInt(bits)),
    ashr: (a, b, bits) => BigInt.asIntN(bits, a) >> (b % BigInt(bits)),
  };
  it.each(Object.keys(operations).flatMap((op) => [64, 128, 136, 320].map((bits) => [op, bits] as const)))(
    "%s of %i bits",
    (op, bits) => {
      const pairs = integerPairs(bits).map(([a, b]): Pair => [a, op.includes("sh") ? b % BigInt(bits) : b]);
      expectResults({ type: `i${bits}`, code: `%r = ${op} i${bits} %a, %b` }, pairs, (a, b) =>
        BigInt.asUintN(bits, operations[op](a, b, bits)),
      );
    },
  );

  it.each(["shl", "lshr", "ashr"])("%s of 200 bits by a constant", (op) => {
    for (const by of [1n, 58n, 64n, 160n, 199n])
      expectResults({ type: "i200", code: `%r = ${op} i200 %a, ${by}` }, integerPairs(200).slice(-20), (a) =>
        BigInt.asUintN(200, operations[op](a, by, 200)),
      );
  });

  const signed = (value: bigint) => BigInt.asIntN(208, value);
  const digits = (value: bigint) => value.toString(2).padStart(208, "0");
  const call = (name: string, rest = "") => `%r = call i208 @llvm.${name}(i208 %a${rest})`;
  const flag = (code: string) => `${code}\n%r = zext i1 %c to i208`;
  const overflow = (name: string) =>
    flag(
      `%p = call {i208, i1} @llvm.${name}.with.overflow(i208 %a, i208 %b)\n%c = extractvalue {i208, i1} %p, 1`,
    );
  it.each<[string, (a: bigint, b: bigint) => bigint | number | boolean]>([
    [flag("%c = icmp eq i208 %a, %b"), (a, b) => a === b],
    [flag("%c = icmp ule i208 %a, %b"), (a, b) => a <= b],
    [flag("%c = icmp sgt i208 %a, %b"), (a, b) => signed(a) > signed(b)],
    [overflow("umul"), (a, b) => (a * b) >> 208n !== 0n],
    [overflow("smul"), (a, b) => signed(a * b) !== signed(a) * signed(b)],
    [overflow("ssub"), (a, b) => signed(a - b) !== signed(a) - signed(b)],
    [call("abs", ", i1 false"), (a) => (signed(a) < 0n ? -a : a)],
    [call("usub.sat", ", i208 %b"), (a, b) => (a > b ? a - b : 0n)],
    [call("ctpop"), (a) => digits(a).replaceAll("0", "").length],
    [call("ctlz", ", i1 false"), (a) => `${digits(a)}1`.indexOf("1")],
    [call("cttz", ", i1 false"), (a) => 208 - `1${digits(a)}`.lastIndexOf("1")],
    [call("bswap"), (a) => BigInt(`0b${digits(a).match(/.{8}/g).reverse().join("")}`)],
    [call("fshr", ", i208 %b, i208 %b"), (a, b) => ((a << 208n) | b) >> (b % 208n)],
  ])("%s", (code, expected) => {
    const pairs = integerPairs(208).filter((_, place) => place % (code.includes("fsh") ? 10 : 2) === 0);
    expectResults({ type: "i208", code }, pairs, (a, b) => BigInt.asUintN(208, BigInt(expected(a, b))));
  });

  it.each([16, 32, 64])("a sign test of %i bits, or-ed with a boolean, is right at the edges", (bits) => {
    const code = `%n = icmp slt i${bits} %a, 0\n%z = trunc i${bits} %b to i1\n%r = select i1 %n, i1 true, i1 %z`;
    expectResults(
      { type: `i${bits}`, result: "i1", code },
      integerPairs(bits),
      (a, b) => (a >> BigInt(bits - 1)) | (b & 1n),
    );
  });
});

it("a ballot of 32 bits in a wave of 64 has the first lanes", () => {
  const code = "%c = icmp ne i32 %a, 0\n%r = call i32 @llvm.amdgcn.ballot(i1 %c)";
  const pairs = Array.from({ length: 64 }, (_, lane): Pair => [BigInt(lane % 29 === 1), 0n]);
  expect(evaluate("gfx942", { type: "i32", code }, pairs)[0]).toEqual(pairs.map(() => 0x40000002n));
});

const FLOATS = { half: "f16", float: "f32", double: "f64" } as const;
type FloatName = keyof typeof FLOATS;

function bitsOf(type: FloatName, value: number) {
  const [low, high] = floatBits(FLOATS[type], value);
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

function valueOf(type: FloatName, bits: bigint) {
  return floatValue(FLOATS[type], Number(BigInt.asIntN(32, bits)), Number(BigInt.asIntN(32, bits >> 32n)));
}

function floatPairs(type: FloatName): Pair[] {
  const bits = { half: 16, float: 32, double: 64 }[type];
  const random = new Random(bits);
  const edges = [1n, ...[0, -0, 1, -3, 0.5, Infinity, NaN].map((each) => bitsOf(type, each))];
  const modest = () => bitsOf(type, random.doubles(1, 40)[0]);
  return [
    ...edges.flatMap((a) => edges.map((b): Pair => [a, b])),
    ...Array.from({ length: 40 }, (): Pair => [random.bits(bits), random.bits(bits)]),
    ...Array.from({ length: 40 }, (): Pair => [modest(), modest()]),
  ];
}

/** The most steps between a result and the float nearest to the expected number. */
function worstError(
  expression: Expression & { type: FloatName },
  expected: (a: number, b: number) => number,
  pairs = floatPairs(expression.type),
) {
  const { type } = expression;
  const result = (expression.result ?? type) as FloatName;
  const errors = evaluate(nextCpu(), expression, pairs).flatMap((results) =>
    results.map((got, place) => {
      const wanted = expected(valueOf(type, pairs[place][0]), valueOf(type, pairs[place][1]));
      if (Number.isNaN(wanted)) return Number.isNaN(valueOf(result, got)) ? 0 : Infinity;
      return Math.abs(Number(got - bitsOf(result, wanted)));
    }),
  );
  return Math.max(...errors);
}

describe.each(["half", "float", "double"] as const)("%s", (type) => {
  const call = (name: string) => `%r = call ${type} @llvm.${name}.${FLOATS[type]}(${type} %a)`;

  it("division is correctly rounded", () => {
    expect(worstError({ type, code: `%r = fdiv ${type} %a, %b` }, (a, b) => a / b)).toBe(0);
  });

  it("the remainder is exact", () => {
    expect(worstError({ type, code: `%r = frem ${type} %a, %b` }, (a, b) => a % b)).toBe(0);
  });

  it("the square root is correctly rounded", () => {
    expect(worstError({ type, code: call("sqrt") }, Math.sqrt)).toBe(0);
  });

  it("a half rounds away from zero", () => {
    const expected = (a: number) => (a === 0 ? a : Math.sign(a) * Math.round(Math.abs(a)));
    expect(worstError({ type, code: call("round") }, expected)).toBe(0);
  });

  it.each([64, 128, 200, 1088])("comes from and goes to %i-bit integers", (bits) => {
    const rounded = (a: bigint) => {
      // A sticky bit keeps the double from hiding what a narrower type must round by.
      const size = a < 0n ? -a : a;
      const drop = type === "double" ? 0n : BigInt(Math.max(0, size.toString(2).length - 50));
      const kept = (size >> drop) | (size % (1n << drop) === 0n ? 0n : 1n);
      return bitsOf(type, Number(a < 0n ? -kept : kept) * 2 ** Number(drop));
    };
    const code = `%r = sitofp i${bits} %a to ${type}`;
    expectResults({ type: `i${bits}`, result: type, code }, integerPairs(bits), (a) =>
      rounded(BigInt.asIntN(bits, a)),
    );
    const inRange = floatPairs(type).filter(([a]) => Math.abs(valueOf(type, a)) < 2 ** (bits - 1));
    const back = { type, result: `i${bits}`, code: `%r = fptosi ${type} %a to i${bits}` };
    expectResults(back, inRange, (a) => BigInt.asUintN(bits, BigInt(Math.trunc(valueOf(type, a)))));
  });
});

describe("accuracy", () => {
  it.each([
    ["exp", Math.exp],
    ["exp2", (a: number) => 2 ** a],
    ["exp10", (a: number) => 10 ** a],
    ["log", Math.log],
    ["log2", Math.log2],
    ["log10", Math.log10],
  ])("%s is within two steps, denormals too", (name, expected) => {
    const code = `%r = call float @llvm.${name}.f32(float %a)`;
    expect(worstError({ type: "float", code }, expected)).toBeLessThanOrEqual(2);
  });

  describe.each(["half", "float"] as const)("of a %s", (type) => {
    const pairsOf = (numbers: number[][]) =>
      numbers.map(([a, b = 0]): Pair => [bitsOf(type, a), bitsOf(type, b)]);

    it.each(["sin", "cos"] as const)("%s is within two steps, at any size and next to its zeros", (name) => {
      const random = new Random(2);
      const angles = [
        ...Array.from({ length: 128 }, (_, power) => (1 + random.below(2 ** 23) / 2 ** 23) * (-2) ** power),
        ...Array.from({ length: 60 }, (_, step) => (Math.round(1.3 ** step) * Math.PI) / 2),
        // The floats that are nearest of all to a multiple of π/2, below and above 2 to the 17.
        ...[252.89820861816406, 16367173 * 2 ** 72],
      ];
      const code = `%r = call ${type} @llvm.${name}(${type} %a)`;
      const pairs = [...floatPairs(type), ...pairsOf(angles.map((angle) => [angle]))];
      expect(worstError({ type, code }, Math[name], pairs)).toBeLessThanOrEqual(2);
    });

    const pow = (flags: string) => ({
      type,
      code: `%r = call ${flags} ${type} @llvm.pow(${type} %a, ${type} %b)`,
    });
    const powOfC = (a: number, b: number) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);

    it.each(["", "afn"])("pow has C's special cases, with the flags '%s'", (flags) => {
      const edges = [0, 1, 2, 0.25, Infinity, NaN].flatMap((each) => [each, -each]);
      const exponents = [...edges.filter((each) => Math.abs(each) !== 0.25), 3, -3, 0.5, -0.5, 2047, 2 ** 24];
      expect(
        worstError(pow(flags), powOfC, pairsOf(edges.flatMap((a) => exponents.map((b) => [a, b])))),
      ).toBe(0);
    });

    it("pow is within four steps, up to the ends of the range", () => {
      const random = new Random(3);
      const range = type === "half" ? 16 : 128;
      const numbers = Array.from({ length: 300 }, (_, at) => {
        const base = 2 ** ((random.below(2 ** 20) / 2 ** 19 - 1) * [0.001, 1, range][at % 3]);
        return [base, ((random.below(2 ** 20) / 2 ** 19 - 1.1) * range) / Math.log2(base)];
      });
      expect(worstError(pow(""), powOfC, [...floatPairs(type), ...pairsOf(numbers)])).toBeLessThanOrEqual(4);
    });
  });

  it("a division that may be off by 2.5 steps is", () => {
    const code = "%r = fdiv float %a, %b, !fpmath !0";
    expect(worstError({ type: "float", code }, (a, b) => a / b)).toBeLessThanOrEqual(2);
  });

  it.each(CPUS)("division is correctly rounded where denormals are flushed, on CPU %#", () => {
    const attributes = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"';
    const expression = { type: "float", code: "%r = fdiv float %a, %b", attributes } as const;
    expect(worstError(expression, (a, b) => a / b, floatPairs("float").slice(-40))).toBe(0);
  });

  it.each(CPUS)(
    "a division in its caller's denormal mode is correctly rounded, and restores that, on %s",
    (cpu) => {
      const text = `target triple = "amdgcn-amd-amdhsa"
      define internal float @divide(float %a, float %b) norecurse "denormal-fp-math"="dynamic,dynamic" {
        %r = fdiv float %a, %b
        ret float %r
      }
      define amdgpu_kernel void @k(ptr addrspace(1) %p) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
        %i = call i32 @llvm.amdgcn.workitem.id.x()
        %own = getelementptr <2 x float>, ptr addrspace(1) %p, i32 %i
        %in = load <2 x float>, ptr addrspace(1) %own
        %a = extractelement <2 x float> %in, i32 0
        %b = extractelement <2 x float> %in, i32 1
        %r = call float @divide(float %a, float %b)
        %denormal = fmul float %r, 0x3810000000000000
        %half = insertelement <2 x float> poison, float %r, i32 0
        %out = insertelement <2 x float> %half, float %denormal, i32 1
        store <2 x float> %out, ptr addrspace(1) %own
        ret void
      }`;
      // The residuals of numbers this small are denormal, and each quotient is under 1.
      const random = new Random(1);
      const pairs = Float32Array.from(
        { length: 512 },
        (_, at) => (1 + (at % 2) + random.below(2 ** 23) / 2 ** 23) * 2 ** -102,
      );
      const expected = pairs.map((a, at) => (at % 2 === 0 ? a / pairs[at + 1] : 0));
      loadCodeObject(compile(text, { cpu, verifyEach: true }).codeObject()).launch("k", {
        grid: 1,
        block: 256,
        arguments: [pairs],
      });
      expect(pairs).toEqual(expected);
    },
  );

  it.each(CPUS)("a negative half constant reaches either unit whole, on CPU %#", () => {
    const code =
      "%t = fsub half %a, 0xH2B06\n%c = fcmp ogt half %t, 1.0\n%r = select i1 %c, half -1.0, half %t";
    const difference = (a: number) => valueOf("half", bitsOf("half", a - valueOf("half", 0x2b06n)));
    expect(worstError({ type: "half", code }, (a) => (difference(a) > 1 ? -1 : difference(a)))).toBe(0);
  });

  describe("bfloat follows the denormal mode of halves and doubles", () => {
    const FLUSH = "preserve-sign,preserve-sign";
    // The last pair is there for the values that are not denormal.
    const pairs: Pair[] = [
      [0x0003n, 0x4000n],
      [0x8081n, 0x3f00n],
      [0x00ffn, 0x3f00n],
      [0x807fn, 0x4300n],
      [0x3fc0n, 0xc040n],
    ];
    const kept = [0x0006n, 0x8040n, 0x0080n, 0x83fen, 0xc090n];
    const flushed = [0x0000n, 0x8000n, 0x0080n, 0x8000n, 0xc090n];
    it.each([
      [`"denormal-fp-math-f32"="${FLUSH}"`, kept],
      [`"denormal-fp-math"="${FLUSH}" "denormal-fp-math-f32"="ieee,ieee"`, flushed],
      ['"denormal-fp-math"="dynamic,dynamic"', kept],
    ])("with %s", (attributes, wanted) => {
      const expression = { type: "bfloat", code: "%r = fmul bfloat %a, %b", attributes };
      expect(evaluate(nextCpu(), expression, pairs)).toEqual([wanted, wanted]);
    });

    it("and an approximate division by zero is still infinite", () => {
      const expression = {
        type: "bfloat",
        code: "%r = fdiv afn bfloat %a, %b",
        attributes: `"denormal-fp-math-f32"="${FLUSH}"`,
      };
      expect(evaluate(nextCpu(), expression, [[0x3f80n, 0n]])[0]).toEqual([0x7f80n]);
    });

    it("in comparisons too", () => {
      const code = "%c = fcmp ogt bfloat %a, %b\n%r = zext i1 %c to i32";
      const expression = {
        type: "bfloat",
        result: "i32",
        code,
        attributes: `"denormal-fp-math-f32"="${FLUSH}"`,
      };
      expect(
        evaluate(nextCpu(), expression, [
          [2n, 1n],
          [1n, 2n],
        ])[0],
      ).toEqual([1n, 0n]);
    });
  });

  it("a double is rounded to a half only once", () => {
    const justOverATie = bitsOf("double", 1 + 2 ** -11 + 2 ** -40);
    const expression = { type: "double", result: "half", code: "%r = fptrunc double %a to half" } as const;
    expect(worstError(expression, (a) => a, [[justOverATie, 0n], ...floatPairs("double")])).toBe(0);
  });
});
