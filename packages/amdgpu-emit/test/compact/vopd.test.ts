import fc from "fast-check";
import { expect, test } from "vitest";
import { instructionSet } from "@wavesmith/amdgpu-machine";
import { shrinkInstructions } from "../../src/compact/shrink.ts";
import { createVopd } from "../../src/compact/vopd.ts";
import { lowered, mirAfter, moduleOf } from "../../../amdgpu-machine/test/isa/mir.ts";
import { bytesOf } from "../../../amdgpu-machine/test/isa/samples.ts";
import { programs } from "./programs.ts";

const binary = (name) => (d, a, b) =>
  `$vgpr${d} = V_${name}_e32 $vgpr${a}, $vgpr${b}, implicit $mode, implicit $exec`;
const [mul, sub] = ["MUL_F32", "SUB_F32"].map(binary);
const xor = (d, a, b) => `$vgpr${d} = V_XOR_B32_e32 $vgpr${a}, $vgpr${b}, implicit $exec`;
const move = (d, source) => `$vgpr${d} = V_MOV_B32_e32 ${source}, implicit $exec`;
const paired = (cpu, ...lines) => lowered(cpu, lines.join("\n"), shrinkInstructions, createVopd);

test("a partner rises past what it does not depend on", () => {
  expect(paired("gfx1200", mul(0, 4, 5), xor(9, 0, 0), mul(1, 6, 7))).toEqual([
    "v_dual_mul_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v6, v7",
    "v_xor_b32_e32 v9, v0, v0",
  ]);
});

test("the first half sinks to a partner that cannot rise", () => {
  expect(paired("gfx1200", mul(0, 4, 5), xor(6, 8, 8), mul(1, 6, 7))).toEqual([
    "v_xor_b32_e32 v6, v8, v8",
    "v_dual_mul_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v6, v7",
  ]);
});

test("sources change places to keep clear of each other's banks", () => {
  expect(paired("gfx1100", sub(0, 4, 5), sub(1, 8, 9))).toEqual([
    "v_dual_sub_f32 v0, v4, v5 :: v_dual_subrev_f32 v1, v9, v8",
  ]);
});

test("a shortened move becomes a move again in a pair", () => {
  expect(paired("gfx1200", move(0, -33), move(1, 0))).toEqual([
    "v_dual_mov_b32 v0, 0xffffffdf :: v_dual_mov_b32 v1, 0",
  ]);
});

test("two moves from one bank pair only on gfx12", () => {
  const moves = [move(0, "$vgpr4"), move(1, "$vgpr8")];
  expect([paired("gfx1100", ...moves).length, paired("gfx1200", ...moves).length]).toEqual([2, 1]);
});

test.each([
  ["results of one parity", [mul(0, 4, 5), mul(2, 6, 7)]],
  ["a dependence", [mul(0, 5, 6), mul(1, 0, 7)]],
  ["two literals", [move(0, 1000), move(1, 2000)]],
  ["a change of exec", [move(0, 0), "$exec_lo = S_MOV_B32 -1", move(1, 0)]],
  ["a side effect", [move(0, 0), "S_SLEEP 1", move(1, 0)]],
])("%s keeps two instructions apart", (_, lines) => {
  expect(paired("gfx1200", ...lines)).toHaveLength(lines.length);
});

test("debug instructions do not change the code", () => {
  const note = "DBG_PHI $vgpr1, 1";
  const body = [move(0, 0), ...Array.from({ length: 40 }, () => note), move(1, 0)].join("\n");
  const code = mirAfter("gfx1200", body, createVopd).filter((line) => line !== note);
  expect(code).toEqual(mirAfter("gfx1200", `${move(0, 0)}\n${move(1, 0)}`, createVopd));
  expect(code).toHaveLength(1);
});

/** What each register ends up holding, as a number that stands for an expression. */
function outcome(fn, expressions) {
  const isa = instructionSet(fn.target);
  const state = {};
  const nameOf = ({ value }) => `${value.bank}${value.index}`;
  const read = (operand) =>
    operand.value.kind === "constant" ? `#${operand.value.low}` : (state[nameOf(operand)] ?? nameOf(operand));
  const evaluate = ({ operation, operands }) => {
    let sources = ["src0", "src1", "src2", "imm"].flatMap((name) =>
      operands[name] ? [read(operands[name])] : [],
    );
    if (operation === "V_MOV_B32") return sources[0];
    if (operation === "V_NOT_B32") return `#${~sources[0].slice(1) >>> 0}`;
    if (operation === "V_SUBREV_F32") sources.reverse();
    if (/MUL|FMAC/.test(operation)) sources = [...sources.slice(0, 2).sort(), sources[2]];
    const key = `${operation.replace("SUBREV", "SUB")} ${sources.join()}`;
    return expressions.get(key) ?? expressions.set(key, `e${expressions.size}`).get(key);
  };
  for (const instruction of fn.blocks[0].instructions) {
    const first = isa.decode(bytesOf(isa.lower(instruction)), 0);
    const halves = first.second ? [first, first.second] : [first];
    const results = halves.map(evaluate);
    halves.forEach(({ operands }, index) => (state[nameOf(operands.vdst ?? operands.sdst)] = results[index]));
  }
  return state;
}

test.each(["gfx1100", "gfx1200"])("on %s, shrinking and pairing keep what random code computes", (cpu) => {
  let pairs = 0;
  const property = fc.property(programs(10), (lines) => {
    const fn = moduleOf(cpu, lines.join("\n")).functions[0];
    const compact = createVopd.run(shrinkInstructions.run(fn));
    pairs += lines.length - compact.blocks[0].instructions.length;
    const expressions = new Map();
    expect(outcome(compact, expressions)).toEqual(outcome(fn, expressions));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  expect(pairs).toBeGreaterThan(300);
});

/** A kernel whose live-in lists can be trusted, and that leaves only these registers live. */
function renamed(lines, live, info = "machineFunctionInfo:\n  isEntryFunction: true\n") {
  const body = [
    "liveins: $vgpr4, $vgpr5, $vgpr6, $vgpr7",
    ...lines.map((line) => line.replace(/^\$vgpr/, "renamable $&")),
    `S_ENDPGM 0, ${live.map((each) => `implicit $vgpr${each}`).join(", ")}`,
  ].join("\n");
  const [fn] = moduleOf("gfx1100", body, `tracksRegLiveness: true\n${info}`).functions;
  return createVopd.run(fn).blocks[0].instructions.filter(({ opcode }) => opcode.startsWith("V_DUAL")).length;
}

const CLASHING = [mul(0, 4, 5), mul(2, 6, 7), xor(9, 0, 2)];

test("a result is renamed to the other parity, unless it outlives the region", () => {
  expect(renamed(CLASHING, [9])).toBe(1);
  expect(renamed(CLASHING, [9, 0])).toBe(1);
  expect(renamed(CLASHING, [9, 0, 2])).toBe(0);
});

test("a function takes no register that its callers count on", () => {
  expect(renamed([mul(0, 4, 5), mul(2, 6, 7), xor(0, 0, 2)], [0], "")).toBe(0);
});

test("nothing is renamed while stopped lanes are on", () => {
  expect(renamed(["$exec_lo = S_MOV_B32 -1", ...CLASHING], [9])).toBe(0);
});

test("two chains through one register are told apart", () => {
  expect(renamed([mul(0, 4, 5), xor(8, 0, 0), mul(0, 6, 7), xor(9, 0, 0)], [8, 9])).toBe(1);
});

test("an address does not pair with what waits for a load", () => {
  const load = (d, a) => `$vgpr${d} = DS_READ_B32_gfx9 $vgpr${a}, 0, 0, implicit $exec`;
  expect(renamed([load(0, 4), move(1, 64), load(3, 1), mul(2, 0, 5)], [2, 3])).toBe(0);
});

test("a debug instruction follows a value to its new register", () => {
  const body = `liveins: $vgpr4, $vgpr5, $vgpr6, $vgpr7
    renamable ${mul(0, 4, 5)}
    renamable ${mul(2, 6, 7)}
    DBG_PHI $vgpr2, 1
    ${xor(9, 0, 2)}
    S_ENDPGM 0, implicit $vgpr9, implicit $vgpr0`.replaceAll(/^ +/gm, "");
  const header = "tracksRegLiveness: true\nmachineFunctionInfo:\n  isEntryFunction: true\n";
  const [pair, note] = createVopd.run(moduleOf("gfx1100", body, header).functions[0]).blocks[0].instructions;
  expect(note.operands[0].register).toBe(pair.operands[1].register);
  expect(note.operands[0].register.name).not.toBe("vgpr2");
});
