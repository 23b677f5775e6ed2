import { amdgpuDialect, readableAnywhere } from "@wavesmith/amdgpu-machine";
import {
  instruction,
  mapInstructions,
  parseMir,
  physical,
  RegisterFlag,
  stackSlot,
  verifyFunction,
  withOperands,
} from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";

const END = "S_ENDPGM 0";
const FIRST_LINE = 5;

/** A gfx942 function whose body, given with `;` between its lines, starts at `FIRST_LINE`. */
function parse(body, header = "tracksRegLiveness: true", ir = "") {
  const lines = body.split(";").map((line) => `  ${line.trim()}\n`);
  const text = `${ir}---\nname: f\n${header}\nbody: |\n${lines.join("")}...\n`;
  return parseMir(text, { dialect: amdgpuDialect, cpu: "gfx942" }).functions[0];
}

/** Each finding, after its line counted from the body's first. */
function findings(fn, complete = true) {
  const found = verifyFunction(fn, complete ? { complete, readableAnywhere } : {});
  return found.map(({ location, message }) => `${location.line - FIRST_LINE}: ${message}`);
}

const DIAMOND =
  "bb.0:; %0:sgpr_32 = S_MOV_B32 0; S_CBRANCH_SCC1 %bb.2, implicit undef $scc; bb.1:; %1:sgpr_32 = S_MOV_B32 1; bb.2:";

describe("even a fragment is refused for", () => {
  test.each([
    [
      "too few operands",
      "bb.0:; $vgpr1 = V_ADD_U32_e32 0, implicit $exec",
      "1: V_ADD_U32_e32 takes 3 explicit operands, but has 2",
    ],
    [
      "too many operands",
      "bb.0:; $sgpr0 = S_MOV_B32 0, 1",
      "1: S_MOV_B32 takes 2 explicit operands, but has 3",
    ],
    [
      "a missing result",
      "bb.0:; S_MOV_B32 undef $sgpr0, 1",
      "1: operand 0 (sdst) of S_MOV_B32 must be a register that it defines",
    ],
    [
      "a register for an immediate",
      "bb.0:; S_NOP undef $sgpr0",
      "1: operand 0 (simm16) of S_NOP must be an immediate",
    ],
    [
      "an immediate for a register",
      "bb.0:; $vgpr0 = V_ADD_U32_e32 0, 0, implicit $exec",
      "1: operand 2 (src1) of V_ADD_U32_e32 must be a register",
    ],
    [
      "the wrong bank",
      "bb.0:; $vgpr0 = S_MOV_B32 0",
      "1: $vgpr0, operand 0 (sdst) of S_MOV_B32, is not in the class sreg_32",
    ],
    [
      "a misaligned tuple",
      "bb.0:; $vgpr1_vgpr2 = V_MOV_B64_e32 0, implicit $exec",
      "is not in the class vreg_64_align2",
    ],
    [
      "a class that may be misaligned",
      "bb.0:; %0:vreg_64 = V_MOV_B64_e32 0, implicit $exec",
      "is of the class vreg_64, where vreg_64_align2 is needed",
    ],
    [
      "a misaligned part",
      "bb.0:; undef %0.sub1_sub2:vreg_128_align2 = V_MOV_B64_e32 0, implicit $exec",
      "is part of the class vreg_128_align2",
    ],
    [
      "a part past the end",
      "bb.0:; $sgpr0 = COPY undef %0.sub2:sgpr_64",
      "names a part that the class sgpr_64 lacks",
    ],
    [
      "a broken tie",
      "bb.0:; $sgpr0 = S_BITSET0_B32 0, undef $sgpr1",
      "is tied to the result $sgpr0, but is $sgpr1",
    ],
    ["code after a terminator", `bb.0:; ${END}; S_NOP 0`, "2: S_NOP follows the terminator S_ENDPGM"],
    ["a read of nothing", "bb.0:; $sgpr0 = COPY %0:sgpr_32", "1: %0 is read but never defined"],
    [
      "a PHI without a value",
      `${DIAMOND}; %2:sgpr_32 = PHI %0, %bb.0`,
      "6: the PHI has no value for the predecessor %bb.1",
    ],
    [
      "a PHI from elsewhere",
      `${DIAMOND}; %2:sgpr_32 = PHI %0, %bb.0, %1, %bb.1, %0, %bb.2`,
      "%bb.2, which is not a predecessor",
    ],
    ["a late PHI", `${DIAMOND}; S_NOP 0; %2:sgpr_32 = PHI %0, %bb.0, %1, %bb.1`, "7: a PHI must come before"],
    ["cut-off inline assembly", 'bb.0:; INLINEASM &"", 1, 13', "fewer operands than its flags announce"],
  ])("%s", (_, body, expected) => {
    expect(findings(parse(body), false)).toEqual([expect.stringContaining(expected)]);
  });
});

describe("only a whole function is refused for", () => {
  test.each([
    [
      "another CPU's opcode",
      `bb.0:; $sgpr0 = S_ADD_F32 0, 0, implicit $mode; ${END}`,
      "1: gfx942 has no instruction S_ADD_F32",
    ],
    ["falling off its end", "bb.0:; S_NOP 0", "1: control falls off the end of 'f'"],
    ["a branch to a number", `bb.0:; S_CBRANCH_EXECZ 2, implicit $exec; bb.1:; ${END}`, "must be a block"],
    [
      "a branch to no successor",
      `bb.0:; successors: %bb.1; S_CBRANCH_EXECZ %bb.0, implicit $exec; bb.1:; ${END}`,
      "2: S_CBRANCH_EXECZ goes to %bb.0",
    ],
    [
      "falling to no successor",
      `bb.0:; successors: %bb.0; S_CBRANCH_EXECZ %bb.0, implicit $exec; bb.1:; ${END}`,
      "2: bb.0 falls through to bb.1",
    ],
    [
      "a use that its definition does not dominate",
      `${DIAMOND}; ${END}, implicit %1`,
      "6: %1 can be read before it is defined",
    ],
    [
      "an undefined physical register",
      `bb.0:; ${END}, implicit $vgpr3`,
      "1: $vgpr3 is read but holds no value",
    ],
    [
      "a read after a kill",
      `bb.0:; liveins: $vgpr0; $vgpr1 = COPY killed $vgpr0; ${END}, implicit $vgpr0`,
      "3: $vgpr0 is read after it was marked",
    ],
    [
      "a read of what a call clobbered",
      `bb.0:; liveins: $vgpr0, $vgpr40; S_NOP 0, csr_amdgpu; ${END}, implicit $vgpr0, implicit $vgpr40`,
      "3: $vgpr0 is read but",
    ],
    [
      "a tie that is not yet made",
      `bb.0:; %0:sgpr_32 = S_MOV_B32 0; %1:sgpr_32 = S_MOV_B32 0; %0 = S_BITSET0_B32 0, %1; ${END}`,
      "is tied to the result %0, but is %1",
    ],
  ])("%s", (_, body, expected) => {
    expect(findings(parse(body))).toEqual([expect.stringContaining(expected)]);
    expect(findings(parse(body), false)).toEqual([]);
  });
});

test.each([
  ["PHIs", `${DIAMOND}; %2:sgpr_32 = PHI %0, %bb.0, %1, %bb.1; ${END}, implicit %2`],
  [
    "reserved registers and partly defined tuples",
    `bb.0:; liveins: $vgpr0; ${END}, implicit $exec, implicit $vgpr0_vgpr1`,
  ],
  [
    "bundles",
    `bb.0:; liveins: $sgpr0; BUNDLE implicit-def $sgpr1, implicit killed $sgpr0 {; $sgpr1 = S_MOV_B32 killed $sgpr0; S_NOP 0, implicit internal $sgpr1; }; ${END}, implicit $sgpr1`,
  ],
])("a function with %s passes", (_, body) => {
  expect(findings(parse(body))).toEqual([]);
});

test("a block may just stop where the IR has an unreachable", () => {
  const ir = (end) => `--- |\n  define void @f() {\n    ${end}\n  }\n...\n`;
  const counts = ["unreachable", "ret void"].map(
    (end) => findings(parse("bb.0:; S_NOP 0", undefined, ir(end))).length,
  );
  expect(counts).toEqual([0, 1]);
});

test("all errors come at once, in the order of their lines", () => {
  const fn = parse("bb.0:; $vgpr0 = S_MOV_B32 0; S_NOP 0, implicit $sgpr9; S_NOP 0, 0");
  expect(findings(fn).map((each) => parseInt(each))).toEqual([1, 2, 3, 3]);
});

test("what only a pass can break is found too", () => {
  const fn = parse(`bb.0:; %0:sgpr_32 = S_MOV_B32 0; ${END}`);
  const broken = (replace) =>
    findings(mapInstructions(fn, (each) => (each.opcode === "S_MOV_B32" ? replace(each) : each)));
  expect(broken((each) => [each, each])).toEqual([expect.stringContaining("%0 is defined twice")]);
  expect(broken((each) => withOperands(each, [each.operands[0], stackSlot(3)]))).toEqual([
    "1: there is no %stack.3",
  ]);
  expect(broken(() => instruction("MOVE", [physical(fn.target.m0, RegisterFlag.Def)]))).toEqual([
    expect.stringContaining("unknown opcode 'MOVE'"),
  ]);
  const dangling = {
    ...fn,
    blocks: [{ ...fn.blocks[0], successors: [{ block: 7, probability: undefined }] }],
  };
  expect(findings(dangling)).toEqual([expect.stringContaining("%bb.7, which does not exist")]);
});
