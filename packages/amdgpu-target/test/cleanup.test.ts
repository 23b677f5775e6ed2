import { parseMir, printMir, runPasses, schedulePasses, verifyFunction } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { amdgpuBackend } from "../src/index.ts";

const { dialect, pipeline } = amdgpuBackend;

/** The instructions of each block after a pass, without their implicit operands. */
function after(pass: string, cpu: string, body: string, keepImplicit = false) {
  const indented = body.replace(/^ *(?=\S)/gm, "    ").replace(/^ *bb\./gm, "  bb.");
  const input = parseMir(`---\nname: f\ntracksRegLiveness: true\nbody: |\n${indented}\n...\n`, {
    dialect,
    cpu,
  });
  const output = runPasses(input, schedulePasses(pipeline, [pass]), { verify: verifyFunction });
  const [, text] = printMir(output, { dialect }).split(/^body: .*$/m);
  const lines = (block: string) =>
    block.split("\n").filter((line) => /^ {4}(?!liveins|successors)\S/.test(line));
  const tidy = (line: string) => (keepImplicit ? line : line.replace(/,? implicit.*/, "")).trim();
  return text
    .split(/^ {2}bb\..*$/m)
    .slice(1)
    .map((block) => lines(block).map(tidy));
}

describe("si-optimize-exec-masking", () => {
  const COMPARE = "$sgpr0 = V_CMP_LT_U32_e64 $vgpr0, $vgpr1, implicit $exec";
  const SAVE = "$sgpr1 = COPY $exec_lo, implicit-def $exec_lo";
  const AND = "$sgpr2 = S_AND_B32 $sgpr1, $sgpr0, implicit-def dead $scc";
  const SET = "$exec_lo = S_MOV_B32_term $sgpr2";
  const CMPX = "V_CMPX_LT_U32_nosdst_e64 $vgpr0, $vgpr1";
  const SAVEEXEC = "$sgpr1 = S_AND_SAVEEXEC_B32 $sgpr0";
  const short = (line: string) => line.replace(/,? implicit.*/, "");

  function fold(code: string[], liveOut = "$sgpr1", cpu = "gfx1200") {
    const body = [
      "bb.0:",
      "liveins: $vgpr0, $vgpr1, $sgpr4",
      ...code,
      "bb.1:",
      `liveins: ${liveOut}`,
      "S_ENDPGM 0",
    ];
    return after("si-optimize-exec-masking", cpu, body.join("\n"))[0];
  }

  test("an if becomes v_cmpx where the CPU gains by it, and s_and_saveexec elsewhere", () => {
    expect(fold([COMPARE, SAVE, AND, SET])).toEqual([short(SAVE), CMPX]);
    expect(fold([COMPARE, SAVE, AND, SET], "$sgpr1", "gfx1010")).toEqual([short(COMPARE), SAVEEXEC]);
  });

  test("a mask that nobody restores is not saved", () => {
    expect(fold([COMPARE, SAVE, AND, SET], "$vgpr0")).toEqual([CMPX]);
  });

  test("the lanes for an else are worked out from the new exec", () => {
    const xor = "$sgpr1 = S_XOR_B32 $sgpr2, $sgpr1, implicit-def dead $scc";
    expect(fold([COMPARE, SAVE, AND, xor, SET])).toEqual([
      short(SAVE),
      CMPX,
      "$sgpr1 = S_XOR_B32 $exec_lo, $sgpr1",
    ]);
  });

  test("a compare stays if its result is needed later, or its source is overwritten", () => {
    expect(fold([COMPARE, SAVE, AND, SET], "$sgpr0, $sgpr1")).toEqual([short(COMPARE), SAVEEXEC]);
    const overwrite = "$vgpr0 = V_MOV_B32_e32 0, implicit $exec";
    expect(fold([COMPARE, overwrite, SAVE, AND, SET])).toEqual([short(COMPARE), short(overwrite), SAVEEXEC]);
  });

  test("a vector instruction between the steps still runs under the old mask", () => {
    const move = "$vgpr2 = V_MOV_B32_e32 0, implicit $exec";
    expect(fold([COMPARE, SAVE, AND, move, SET])).toEqual([short(SAVE), short(move), CMPX]);
    const reader = "$vgpr2 = V_MOV_B32_e32 $sgpr2, implicit $exec";
    expect(fold([COMPARE, SAVE, AND, reader, SET]).slice(-2)).toEqual([
      short(reader),
      "$exec_lo = COPY $sgpr2",
    ]);
  });

  test("a new mask that is live afterwards keeps its register, whatever the flags say", () => {
    const code = [COMPARE, SAVE, AND, "$exec_lo = S_MOV_B32_term killed $sgpr2"];
    expect(fold(code, "$sgpr1, $sgpr2")).toContain(short(AND));
  });

  test("a saved mask that is spilled at once is saved before the spill", () => {
    const spill = "$vgpr1 = V_WRITELANE_B32 $sgpr1, 0, $vgpr1";
    expect(fold([COMPARE, SAVE, spill, AND, SET], "$vgpr1").slice(1)).toEqual([
      short(SAVE),
      spill,
      "$exec_lo = S_AND_B32 $exec_lo, $sgpr0",
    ]);
  });

  test("an else is entered in one step, unless something runs between the two", () => {
    const open = "$sgpr1 = S_OR_SAVEEXEC_B32 $sgpr4, implicit-def $exec, implicit-def $scc, implicit $exec";
    const flip = "$exec_lo = S_XOR_B32_term $exec_lo, $sgpr1, implicit-def $scc";
    expect(fold([open, flip])).toEqual(["$sgpr1 = S_ANDN2_SAVEEXEC_B32 $sgpr4"]);
    expect(fold([open, "$vgpr0 = V_MOV_B32_e32 0, implicit $exec", flip])).toHaveLength(3);
  });
});

test("si-fix-vgpr-copies makes vector copies, and only those, read exec", () => {
  const body = "bb.0:\nliveins: $sgpr0\n$sgpr1 = COPY $sgpr0\n$vgpr0 = COPY $sgpr1\nS_ENDPGM 0";
  expect(after("si-fix-vgpr-copies", "gfx900", body, true)).toEqual([
    ["$sgpr1 = COPY $sgpr0", "$vgpr0 = COPY $sgpr1, implicit $exec", "S_ENDPGM 0"],
  ]);
});

describe("si-fix-sgpr-liveness", () => {
  const kills = (body: string) =>
    after("si-fix-sgpr-liveness", "gfx900", body).map((block) => block.filter((line) => /kill/i.test(line)));

  const branch = (leaveArm: string) => `
    bb.0:
      %0:sreg_32 = S_MOV_B32 1
      %1:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
      S_CBRANCH_EXECZ %bb.2, implicit $exec
    bb.1:
      S_NOP 0, implicit killed %0, implicit %1
      ${leaveArm}
    bb.2:
      S_ENDPGM 0`;

  test("a scalar that one arm reads lives to the join; a vector does not", () => {
    expect(kills(branch("S_BRANCH %bb.2"))).toEqual([[], [], ["KILL %0"]]);
  });

  test("where the arms never meet, it lives to every exit", () => {
    expect(kills(branch("S_ENDPGM 0"))).toEqual([[], ["KILL %0"], ["KILL %0"]]);
  });

  test("a register with two definitions is refused", () => {
    expect(() => kills(branch("%0:sreg_32 = S_MOV_B32 2"))).toThrow(/needs SSA/);
  });
});
