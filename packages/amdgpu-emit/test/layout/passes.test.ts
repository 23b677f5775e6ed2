import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";

const ENTRY = "liveins: $sgpr0, $sgpr1, $vgpr0, $vgpr1, $sgpr8_sgpr9";
const LIVE = "liveins: $sgpr0, $sgpr1, $vgpr0, $vgpr1";
const COMPARE = "S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc";

/** The labels and instructions after one pass. Each argument is a block. */
function after(pass: string, ...blocks: string[][]) {
  const body = blocks.map((code, id) => `  bb.${id}:\n${code.map((line) => `    ${line}\n`).join("")}`);
  const text = `name: f\ntracksRegLiveness: true\nbody: |\n${body.join("")}`;
  const printed = compile(text, { cpu: "gfx900", passes: [pass], verifyEach: true, simplify: true }).text();
  return printed
    .slice(printed.indexOf("bb."))
    .split("\n")
    .map((line) =>
      line
        .trim()
        .replaceAll("renamable ", "")
        .replace(/,? implicit.*/, ""),
    )
    .filter((line) => line !== "" && !/^(successors|liveins|\.\.\.)/.test(line));
}

describe("machine-cp", () => {
  const copy = "renamable $vgpr2 = COPY renamable $vgpr0, implicit $exec";
  const use = "$vgpr3 = V_NOT_B32_e32 killed renamable $vgpr2, implicit $exec";
  const end = "S_ENDPGM 0, implicit $vgpr3";

  test("reads the source, and drops the copy", () => {
    expect(after("machine-cp", [ENTRY, copy, use, end])).toEqual([
      "bb.0:",
      "$vgpr3 = V_NOT_B32_e32 $vgpr0",
      "S_ENDPGM 0",
    ]);
  });

  test("keeps a copy that a later block reads", () => {
    const next = ["liveins: $vgpr2", "S_ENDPGM 0, implicit $vgpr2"];
    expect(after("machine-cp", [ENTRY, copy, use.replace("killed ", "")], next)).toContain(
      "$vgpr2 = COPY $vgpr0",
    );
  });

  test("drops a copy back", () => {
    const back = "renamable $vgpr0 = COPY renamable $vgpr2, implicit $exec";
    expect(after("machine-cp", [ENTRY, copy, back, "S_ENDPGM 0, implicit $vgpr0"])).toEqual([
      "bb.0:",
      "S_ENDPGM 0",
    ]);
  });

  test.each([
    ["the source is overwritten", "$vgpr0 = V_MOV_B32_e32 1, implicit $exec", use],
    ["exec changes", "$exec = S_MOV_B64 -1", use],
    [
      "other lanes are read",
      "S_NOP 0",
      "$sgpr2 = V_READLANE_B32 killed renamable $vgpr2, 3, implicit-def $vgpr3",
    ],
    ["the register is fixed", "S_NOP 0", use.replace("renamable ", "")],
  ])("leaves the use alone if %s", (_, between, reader) => {
    expect(after("machine-cp", [ENTRY, copy, between, reader, end]).at(-2)).toContain("$vgpr2");
  });

  test("does not put a second SGPR on the constant bus", () => {
    const square = "$vgpr3 = V_MAD_U32_U24_e64 renamable $sgpr2, $sgpr2, $vgpr0, 0, implicit $exec";
    const code = after("machine-cp", [ENTRY, "renamable $sgpr2 = COPY renamable $sgpr0", square, end]);
    expect(code).toContain("$vgpr3 = V_MAD_U32_U24_e64 $sgpr2, $sgpr2, $vgpr0, 0");
  });
});

describe("machine-latecleanup", () => {
  const scalar = "$sgpr2 = S_MOV_B32 77";
  const vector = "$vgpr2 = V_MOV_B32_e32 77, implicit $exec";
  const moves = (...blocks: string[][]) =>
    after("machine-latecleanup", ...blocks).filter((line) => line.endsWith(" 77")).length;

  test("drops a move that every way in has made", () => {
    const first = [
      ENTRY,
      scalar,
      "S_NOP 0, implicit killed $sgpr2",
      COMPARE,
      "S_CBRANCH_SCC1 %bb.2, implicit $scc",
    ];
    const last = [scalar, "S_ENDPGM 0, implicit $sgpr2"];
    expect(moves(first, ["S_NOP 0"], last)).toBe(1);
    expect(moves(first, ["$sgpr2_sgpr3 = S_MOV_B64 0"], last)).toBe(2);
  });

  test("keeps a move in a loop that overwrites it", () => {
    const loop = [
      scalar,
      "$sgpr2 = S_NOT_B32 $sgpr2, implicit-def $scc",
      "S_CBRANCH_SCC1 %bb.1, implicit $scc",
    ];
    expect(moves([ENTRY, scalar], loop, ["S_ENDPGM 0"])).toBe(2);
  });

  test("trusts a VGPR while exec loses lanes, and not once it may gain some", () => {
    const narrow =
      "$sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 $sgpr8_sgpr9, implicit-def $exec, implicit-def $scc, implicit $exec";
    expect(moves([ENTRY, vector, narrow, vector, "S_ENDPGM 0"])).toBe(1);
    expect(moves([ENTRY, vector, "$exec = S_MOV_B64 -1", vector, "S_ENDPGM 0"])).toBe(2);
  });
});

describe("branch-folder", () => {
  test("skips empty blocks, and joins what is left", () => {
    const first = [ENTRY, COMPARE, "S_CBRANCH_SCC1 %bb.2, implicit $scc"];
    expect(after("branch-folder", first, ["S_BRANCH %bb.3"], ["S_BRANCH %bb.3"], ["S_ENDPGM 0"])).toEqual([
      "bb.0:",
      "S_CMP_EQ_U32 $sgpr0, 0",
      "S_ENDPGM 0",
    ]);
  });

  test("keeps an empty loop", () => {
    expect(after("branch-folder", ["S_NOP 0"], ["S_BRANCH %bb.2"], ["S_BRANCH %bb.1"]).at(-1)).toMatch(
      /^S_BRANCH/,
    );
  });

  test.each([
    [0, ["bb.0:", "S_ENDPGM 1"]],
    [-1, ["bb.0:", "S_CBRANCH_EXECNZ %bb.2", "bb.1:", "S_ENDPGM 1", "bb.2:", "S_ENDPGM 2"]],
  ])("knows where a branch on exec & %i goes", (mask, expected) => {
    const first = [
      `$vcc = S_AND_B64 $exec, ${mask}, implicit-def dead $scc`,
      "S_CBRANCH_VCCNZ %bb.2, implicit $vcc",
    ];
    expect(after("branch-folder", first, ["S_ENDPGM 1"], ["S_ENDPGM 2"])).toEqual(expected);
  });
});

test("block-placement leaves a loop with one branch", () => {
  const header = [LIVE, COMPARE, "S_CBRANCH_SCC1 %bb.3, implicit $scc"];
  const latch = [LIVE, "S_NOP 0", "S_BRANCH %bb.1"];
  expect(after("block-placement", [ENTRY], header, latch, ["S_ENDPGM 0"])).toEqual([
    ...["bb.0:", "S_BRANCH %bb.1", "bb.2:", "S_NOP 0"],
    ...["bb.1:", "S_CMP_EQ_U32 $sgpr0, 0", "S_CBRANCH_SCC0 %bb.2", "bb.3:", "S_ENDPGM 0"],
  ]);
});

const NOT = "$vgpr0 = V_NOT_B32_e32 $vgpr0, implicit $exec";

test.each([
  ["little work", [NOT], false],
  ["much work", Array(40).fill(NOT), true],
  ["a scalar load", ["$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0"], true],
  ["a read of one lane", ["$sgpr2 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec"], true],
  ["a barrier", ["S_BARRIER"], true],
  ["inline assembly", ['INLINEASM &"", 1'], true],
  ["an endless loop", ["S_BRANCH %bb.1"], true],
])("si-pre-emit-peephole: is a branch around %s kept? %#", (_, skipped, isKept) => {
  const first = [ENTRY, "S_CBRANCH_EXECZ %bb.2, implicit $exec"];
  const code = after("si-pre-emit-peephole", first, [LIVE, ...skipped], ["S_ENDPGM 0"]);
  expect(code.includes("S_CBRANCH_EXECZ %bb.2")).toBe(isKept);
});

test("si-late-branch-lowering ends a wave that has no lane left", () => {
  const code = [ENTRY, COMPARE, "SI_EARLY_TERMINATE_SCC0 implicit $exec, implicit $scc", NOT, "S_ENDPGM 0"];
  expect(after("si-late-branch-lowering", code)).toEqual([
    ...["bb.0:", "S_CMP_EQ_U32 $sgpr0, 0", "S_CBRANCH_SCC0 %bb.1"],
    ...["bb.2:", "$vgpr0 = V_NOT_B32_e32 $vgpr0", "S_ENDPGM 0"],
    ...["bb.1:", "$exec = S_MOV_B64 0", "S_ENDPGM 0"],
  ]);
});
