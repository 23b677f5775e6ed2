import { describe, expect, it } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { floatBits, floatValue } from "../src/graph/float-bits.ts";
import { floatRange } from "../src/graph/float-ranges.ts";
import type { Node } from "../src/graph/node.ts";
import { selectModule } from "../src/index.ts";
import { evaluate } from "./support/evaluate.ts";
import { TestBuilder } from "./support/graphs.ts";

const bitsOf = (value: number) => BigInt(floatBits("f32", value)[0] >>> 0);
const valueOf = (bits: bigint) => floatValue("f32", Number(BigInt.asIntN(32, bits)));
const EDGES = [
  0,
  2 ** -149,
  3 * 2 ** -149,
  2 ** -126,
  0.75,
  1,
  6,
  2 ** 127,
  (2 - 2 ** -23) * 2 ** 127,
  Infinity,
]
  .flatMap((each) => [each, -each])
  .concat(NaN);

/** How many of the selected instructions match. The code computes `%r`. */
function count(pattern: RegExp, code: string, cpu = "gfx900", result = "float") {
  const text = `define ${result} @f(float %a, float %b, float %c, i32 %i, <2 x float> %v, <2 x float> %w) {
    ${code}
    ret ${result} %r
  }
  !0 = !{float 2.5}`;
  const [fn] = selectModule(text, { triple: "amdgcn-amd-amdhsa", cpu }).functions;
  return fn.blocks.flatMap((block) => block.instructions).filter(({ opcode }) => pattern.test(opcode)).length;
}

describe("ranges", () => {
  it("hold every value of random expressions, with denormals kept or flushed", () => {
    const random = new Random(1);
    const build = new TestBuilder();
    build.graph.changesMode = true;
    const rules = {
      fadd: (a: number, b: number) => a + b,
      fmul: (a: number, b: number) => a * b,
      fma: (a: number, b: number, c: number) => a * b + c,
      fmax: (a: number, b: number) => (Number.isNaN(a) || b > a ? b : a),
      fmin: (a: number, b: number) => (Number.isNaN(a) || b < a ? b : a),
      fneg: (a: number) => -a,
      fabs: (a: number) => Math.abs(a),
      ffloor: (a: number) => Math.floor(a),
      sqrt: (a: number) => Math.sqrt(a),
    };
    const names = Object.keys(rules) as (keyof typeof rules)[];
    const edge = () => EDGES[random.below(EDGES.length)];
    const make = (depth: number, flush: (value: number) => number): [Node, number] => {
      const kind = random.below(depth === 0 ? 3 : 12);
      const [value, byte] = [edge(), random.below(256)];
      if (kind === 0) return [build.float("f32", value), value];
      if (kind === 1) return [build.lane, value];
      if (kind === 2) return [build.op("sitofp", "f32", [build.int("and", build.lane, 255)]), byte];
      const op = names[random.below(names.length)];
      const inputs = Array.from({ length: rules[op].length }, () => make(depth - 1, flush));
      // One node cannot have two values.
      if (inputs[0][0] === inputs.at(1)?.[0]) inputs[1] = inputs[0];
      const [a, b, c] = inputs.map(([, each]) => flush(each));
      const nodes = inputs.map(([node]) => node);
      return [build.op(op, "f32", nodes), flush(Math.fround(rules[op](a, b, c)))];
    };
    const wrong = Array.from({ length: 20_000 }, (_, round) => {
      const [node, value] = make(3, (each) => (round % 2 && Math.abs(each) < 2 ** -126 ? 0 : each));
      return { value, ...floatRange(node) };
    }).filter(({ value, low, high, least, mayBeNaN }) =>
      Number.isNaN(value)
        ? !mayBeNaN
        : !(low <= value && value <= high && (value === 0 || Math.abs(value) >= least)),
    );
    expect(wrong.slice(0, 3)).toEqual([]);
  });

  it.each([
    ["a logarithm", "%r = call float @llvm.log2.f32(float %x)", /LDEXP/],
    ["a division", "%r = fdiv float %a, %x, !fpmath !0", /FREXP/],
    ["a sine", "%r = call float @llvm.sin.f32(float %x)", /ALIGNBIT/],
    ["a comparison", "%t = fcmp olt float %x, 0.0\n%r = select i1 %t, float %a, float %b", /CMP/],
  ])("shorten %s of a small integer, but not of any float", (_, code, slow) => {
    expect(count(slow, `%n = and i32 %i, 1023\n%x = uitofp i32 %n to float\n${code}`)).toBe(0);
    expect(count(slow, `%x = fmul float %c, 3.0\n${code}`)).toBeGreaterThan(0);
  });

  it("decide each comparison as the hardware would", () => {
    const pairs = EDGES.map((each) => [bitsOf(each), 0n] as const);
    const tests = [
      "oeq",
      "one",
      "olt",
      "ole",
      "ogt",
      "oge",
      "ord",
      "ueq",
      "une",
      "ult",
      "ule",
      "ugt",
      "uge",
      "uno",
    ];
    for (const bound of [-1, 0]) {
      const results = (limit: string) => {
        const steps = tests.map(
          (test, at) => `%t${at} = fcmp ${test} float %x, ${limit}
            %r${at + 1} = insertelement <14 x i1> ${at ? `%r${at}` : "poison"}, i1 %t${at}, i32 ${at}`,
        );
        const code = `%x = call float @llvm.fabs(float %a)\n${steps.join("\n")}
          %m = bitcast <14 x i1> %r14 to i14\n%r = zext i14 %m to i32`;
        return evaluate(
          "gfx900",
          { type: "float", result: "i32", code },
          pairs.map(([a]) => [a, bitsOf(bound)]),
        );
      };
      expect(results(`${bound}.0`)).toEqual(results("%b"));
    }
  });
});

describe("division", () => {
  const random = new Random(5);
  const numbers = [
    ...EDGES.flatMap((a) => EDGES.map((b) => [a, b])),
    ...Array.from({ length: 200 }, () => [valueOf(random.bits(32)), valueOf(random.bits(32))]),
    // Denormal quotients, of which the first lie halfway between two floats.
    ...Array.from({ length: 150 }, (_, at) => [
      (2 * random.below(999) + 1) * (at + 1) * 2 ** -149,
      2 * (at + 1),
    ]),
    ...Array.from({ length: 150 }, () => [valueOf(random.bits(25)), 1 + random.below(2 ** 20) / 2 ** 17]),
  ];
  const pairs = numbers.map(([a, b]) => [bitsOf(a), bitsOf(b)] as const);
  const quotients = (cpu: string, code: string) =>
    evaluate(cpu, { type: "float", code }, pairs)[0].map(valueOf);
  const shared = `%r = fdiv float %a, %b
    %other = fdiv float 3.0, %b
    call void asm sideeffect "", "v"(float %other)`;

  it("by a shared divisor takes one reciprocal where doubles are fast, and is correctly rounded", () => {
    expect([count(/RCP/, shared, "gfx942"), count(/RCP/, shared, "gfx1100")]).toEqual([1, 2]);
    expect(quotients("gfx942", shared)).toEqual(numbers.map(([a, b]) => Math.fround(a / b)));
  });

  it.each([6, -98, 0.25, 2 ** 127])("by the constant %d is correctly rounded", (divisor) => {
    const code = `%b.0 = bitcast i32 ${bitsOf(divisor)} to float\n%r = fdiv float %a, %b.0`;
    expect(count(/RCP/, code, "gfx942")).toBe(0);
    expect(quotients("gfx942", code)).toEqual(numbers.map(([a]) => Math.fround(a / divisor)));
  });

  it("within 2.5 steps is that close for denormal and huge quotients too", () => {
    const wrong = quotients("gfx1100", "%r = fdiv float %a, %b, !fpmath !0").filter((got, at) => {
      const wanted = Math.fround(numbers[at][0] / numbers[at][1]);
      return !Object.is(got, wanted) && !(Math.abs(Number(bitsOf(got) - bitsOf(wanted))) <= 2);
    });
    expect(wrong).toEqual([]);
  });
});

it("a sine and a cosine of one angle share its reduction", () => {
  const code = `%s = call float @llvm.sin.f32(float %a)\n%k = call float @llvm.cos.f32(float %a)\n%r = fadd float %s, %k`;
  expect(count(/RNDNE/, code)).toBe(1);
});

describe("contraction", () => {
  const twice = (flag: string) => `%p = fmul ${flag} float %a, %b
    %x = fsub contract float %c, %p
    %r = fadd contract float %p, %x`;

  it("takes a product into each of its sums", () => {
    expect([count(/V_FMA/, twice("contract")), count(/V_MUL/, twice("contract"))]).toEqual([2, 0]);
  });

  it("needs the flag on both", () => {
    expect(count(/V_FMA/, twice(""))).toBe(0);
  });

  it("leaves a product that must stay, if its factors would then live longer", () => {
    const code = "%p = fmul contract float %a, %b\n%x = fadd contract float %p, %c\n%r = fmul float %p, %x";
    expect(count(/V_FMA/, code)).toBe(0);
  });

  it("reaches the elements of a packed product", () => {
    const code = `%p = fmul contract <2 x float> %v, %w
      %x = extractelement <2 x float> %p, i32 0
      %y = extractelement <2 x float> %p, i32 1
      %s = fadd contract float %x, %a
      %r = fsub contract float %s, %y`;
    expect([count(/V_FMA/, code, "gfx942"), count(/MUL/, code, "gfx942")]).toEqual([2, 0]);
  });
});

describe("packed floats", () => {
  const LOAD = "%p = inttoptr i32 %i to ptr addrspace(3)\n%pair = load <2 x float>, ptr addrspace(3) %p\n";
  const onBoth = (first: string, second = first) => `%x = extractelement <2 x float> %pair, i32 0
    %x1 = ${first.replace("#", "%x")}
    %x2 = call float @llvm.floor.f32(float %x1)
    %x3 = fsub float %b, %x2
    %y = extractelement <2 x float> %pair, i32 1
    %y1 = ${second.replace("#", "%y")}
    %y2 = call float @llvm.floor.f32(float %y1)
    %y3 = fsub float %b, %y2
    %r = fmul float %x3, %y3`;

  it("do the same work on both elements at once", () => {
    expect(count(/V_PK_/, LOAD + onBoth("fmul float #, %a"), "gfx942")).toBe(2);
    const code = `%pair = bitcast i64 %a to <2 x float>
      %k = bitcast i64 %b to <2 x float>
      %f = extractelement <2 x float> %k, i32 0
      ${onBoth("fmul float #, %f").replaceAll("%b", "%f")}`;
    const pairs = [[bitsOf(2.5) | (bitsOf(-7.25) << 32n), bitsOf(3)] as const];
    const wanted = [bitsOf((3 - 7) * (3 + 22))];
    expect(evaluate("gfx942", { type: "i64", result: "float", code }, pairs)).toEqual([wanted, wanted]);
  });

  it("become plain where one element is used, and only there", () => {
    const sum =
      "%p = fmul <2 x float> %v, %w\n%s = fsub <2 x float> %v, %p\n%y = extractelement <2 x float> %s, i32 1\n";
    expect(count(/V_PK_/, `${sum}%r = fneg float %y`, "gfx942")).toBe(0);
    expect(
      count(/V_PK_/, `${sum}%x = extractelement <2 x float> %p, i32 0\n%r = fadd float %x, %y`, "gfx942"),
    ).toBe(1);
  });

  it("are not used where operands would have to be moved together", () => {
    expect(count(/V_PK_/, LOAD + onBoth("fmul float #, %a", "fmul float #, %c"), "gfx942")).toBe(0);
  });
});

it("a change of how halves overflow holds halves in place, but not floats", () => {
  const around = (field: number, operation: string, type: string) => `%x = ${operation}
    call void @llvm.amdgcn.s.setreg(i32 ${field}, i32 1)
    %y = ${operation}
    call void asm sideeffect "", "v,v"(${type} %x, ${type} %y)
    %r = fneg float %a`;
  expect(count(/V_MUL/, around(1473, "fmul float %a, %b", "float"))).toBe(1);
  expect(count(/V_MUL/, around(2049, "fmul float %a, %b", "float"))).toBe(2);
  expect(count(/V_CVT/, around(1473, "fptrunc float %a to half", "half"))).toBe(2);
});
