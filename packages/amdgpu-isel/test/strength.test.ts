/** Strength reduction of addresses, sums and products. */
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { selectModule } from "../src/index.ts";
import { addressProgram, LANES, ROUNDS, WORDS } from "./support/address-programs.ts";
import { CPUS, evaluate } from "./support/evaluate.ts";

const GLOBAL = "ptr addrspace(1)";

/** The opcodes of each block. `%v` differs between lanes, and may be any number. */
function blocksOf(body: string, cpu = "gfx1100") {
  const text = `define void @f(${GLOBAL} inreg %p, i32 inreg %s, i32 inreg %n, i32 %v, i32 %w) {
    entry:
    ${body}
    ret void
  }`;
  const [fn] = selectModule(text, { triple: "amdgcn-amd-amdhsa", cpu }).functions;
  return fn.blocks.map(({ instructions }) => instructions.map(({ opcode }) => opcode));
}

const count = (opcodes: string[], pattern: RegExp) => opcodes.filter((each) => pattern.test(each)).length;
const storeAt = (index: string) => `%${index}.p = getelementptr i32, ${GLOBAL} %p, i32 %${index}
  store volatile i32 %w, ${GLOBAL} %${index}.p`;

describe("an address", () => {
  it("is right in random sums and loops, where 32 bits wrap too", () => {
    const memory = Uint32Array.from({ length: WORDS }, (_, index) => index);
    for (let seed = 0; seed < 48; seed++) {
      const random = new Random(seed);
      const { text, scalars, vector, sums } = addressProgram((limit) => random.below(limit));
      const lanes = Uint32Array.from(vector);
      const code = loadCodeObject(compile(text, { cpu: CPUS[seed % CPUS.length] }).codeObject());
      code.launch("f", { grid: 1, block: LANES, arguments: [memory, lanes, ROUNDS, ...scalars] });
      expect([...lanes], `seed ${seed}`).toEqual(sums);
    }
  });

  it.each([
    ["nsw", 1],
    ["", 0],
  ])("has a scalar base only if its sum cannot wrap: '%s'", (flag, expected) => {
    const body = `%small = and i32 %v, 1023\n%i = add ${flag} i32 %small, %s\n${storeAt("i")}`;
    expect(count(blocksOf(body).flat(), /^GLOBAL_STORE.*SADDR/)).toBe(expected);
  });

  it.each([
    ["nsw", 1],
    ["", 2],
  ])("follows from its neighbour only if their distance is exact: '%s'", (flag, expected) => {
    const body = `${storeAt("v")}\n%i = add ${flag} i32 %v, %s\n${storeAt("i")}`;
    expect(count(blocksOf(body).flat(), /^V_MAD_I64/)).toBe(expected);
  });

  it.each([
    ["nsw", 0],
    ["", 1],
  ])("is carried round a loop only if its counter cannot wrap: '%s'", (flag, expected) => {
    const blocks = blocksOf(`br label %loop
      loop:
      %i = phi i32 [ %v, %entry ], [ %next, %loop ]
      %round = phi i32 [ 0, %entry ], [ %done, %loop ]
      ${storeAt("i")}
      %next = add ${flag} i32 %i, %s
      %done = add i32 %round, 1
      %more = icmp ult i32 %done, %n
      br i1 %more, label %loop, label %end
      end:`);
    expect(count(blocks.filter((block) => block.includes("PHI")).flat(), /^V_MAD_I64/)).toBe(expected);
  });
});

describe("arithmetic", () => {
  const opcodesOf = (code: string, type = "i32", cpu?: string) =>
    blocksOf(`${code}\nstore ${type} %r, ${GLOBAL} %p`, cpu).flat();

  it("adds scalar terms on the scalar unit", () => {
    const opcodes = opcodesOf(
      "%a = add i32 %v, %s\n%b = mul i32 %w, %w\n%c = sub i32 %a, %b\n%r = sub i32 %c, %n",
    );
    expect(opcodes).toContain("S_SUB_I32");
  });

  it.each([
    ["i32", 0],
    ["i64", 1],
  ])("takes a carry only for a high half that is used: %s", (type, expected) => {
    const code = `%a = zext i32 %v to i64\n%b = zext i32 %w to i64\n%c = add i64 %a, %b
      %r = ${type === "i32" ? "trunc" : "bitcast"} i64 %c to ${type}`;
    expect(count(opcodesOf(code, type), /^V_ADD_CO/)).toBe(expected);
  });

  it.each([
    [12, 0],
    [31, 0],
    [11, 1],
  ])("multiplies by %i with %i products", (factor, expected) => {
    expect(count(opcodesOf(`%r = mul i32 %v, ${factor}`), /^V_MUL/)).toBe(expected);
  });

  const signed = (bits: number, value: bigint) => BigInt.asIntN(bits, value);
  const low24 = (name: string) => `%${name}.up = shl i64 %${name}, 40\n%${name}24 = ashr i64 %${name}.up, 40`;
  const cases: [string, string, (a: bigint, b: bigint) => bigint][] = [
    ...[3n, 12n, 31n, 56n, 0x40000001n].map((factor): (typeof cases)[number] => [
      "i32",
      `%t = mul i32 %a, ${factor}\n%r = add i32 %t, %b`,
      (a, b) => a * factor + b,
    ]),
    ["i64", `${low24("a")}\n${low24("b")}\n%r = mul i64 %a24, %b24`, (a, b) => signed(24, a) * signed(24, b)],
    [
      "i64",
      "%t = trunc i64 %a to i32\n%u = sext i32 %t to i64\n%r = shl i64 %u, 7",
      (a) => signed(32, a) << 7n,
    ],
    ["i32", "%t = and i32 %a, 8191\n%r = udiv i32 %t, 7", (a) => (a & 8191n) / 7n],
    ["i32", "%t = and i32 %a, 1048575\n%r = urem i32 %t, 1000", (a) => (a & 1048575n) % 1000n],
    ["i32", "%t = and i32 %a, 4088\n%r = lshr i32 %t, 5", (a) => (a & 4088n) >> 5n],
  ];

  it.each(cases)("is exact in %s: %s", (type, code, expected) => {
    const bits = Number(type.slice(1));
    const random = new Random(code.length);
    const some = () => BigInt.asUintN(bits, random.anyMagnitude(bits) * (random.below(2) ? 1n : -1n));
    const pairs = Array.from({ length: 48 }, () => [some(), some()] as const);
    const wanted = pairs.map(([a, b]) => BigInt.asUintN(bits, expected(a, b)));
    for (const cpu of ["gfx900", "gfx1200"])
      expect(evaluate(cpu, { type, code }, pairs)).toEqual([wanted, wanted]);
  });
});
