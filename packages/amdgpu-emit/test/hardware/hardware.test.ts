import { describe, expect, test } from "vitest";
import {
  avoidHazards,
  insertClauses,
  insertDelays,
  insertWaits,
  legalizeMemory,
  setModes,
  waitForSgprs,
} from "../../src/hardware/passes.ts";
import { bodies, runPass } from "./run.ts";

/** A kernel's lines after a pass, without its first label. */
function after(pass: typeof insertWaits, machine: string, lines: string[], convention = "amdgpu_kernel") {
  const body = ["bb.0:", ...lines].map((line) => (line.startsWith("bb.") ? "  " : "    ") + line).join("\n");
  const mir = `--- |\n  define ${convention} void @f() { ret void }\n...\n---\nname: f\nbody: |\n${body}\n...\n`;
  return bodies(runPass(pass, machine, mir))[0].lines.slice(1);
}

/** Just the opcodes of the instructions that were given, and the whole of those that a pass may add. */
function outline(lines: string[]) {
  return lines.map((line) =>
    /^(bb\.|S_(WAIT|NOP|CLAUSE|DELAY|SETREG))/.test(line) ? line : /[A-Z]\w+/.exec(line)?.[0],
  );
}

const load = (vgpr: number, base = "$vgpr8_vgpr9") =>
  `$vgpr${vgpr} = GLOBAL_LOAD_DWORD ${base}, 0, 0, implicit $exec :: (load (s32), addrspace 1)`;
const move = (to: number, from: string) => `$vgpr${to} = V_MOV_B32_e32 ${from}, implicit $exec`;
const branch = (block: number) => `S_CBRANCH_SCC1 %bb.${block}, implicit $scc`;
const [LOAD, MOVE, END] = ["GLOBAL_LOAD_DWORD", "V_MOV_B32_e32", "S_ENDPGM 0"];

describe("waits", () => {
  const waits = (lines: string[]) => outline(after(insertWaits, "gfx1200", lines));

  test("let later loads stay outstanding", () => {
    expect(waits([load(0), load(1), move(2, "$vgpr0"), move(2, "$vgpr0"), END])).toEqual([
      ...[LOAD, LOAD, "S_WAIT_LOADCNT 1", MOVE, MOVE, "S_ENDPGM"],
    ]);
  });

  test("drain scalar loads, which finish in any order", () => {
    const scalar = (sgpr: number) => `$sgpr${sgpr} = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0`;
    expect(waits([scalar(0), scalar(1), move(0, "$sgpr0"), END])).toContain("S_WAIT_KMCNT 0");
  });

  test("cover a load from the last trip of a loop", () => {
    expect(waits(["bb.1:", move(2, "$vgpr0"), load(0), branch(1), "bb.2:", END]).slice(0, 3)).toEqual([
      ...["bb.1:", "S_WAIT_LOADCNT 0", MOVE],
    ]);
  });

  test("that are soft stay only if something is outstanding", () => {
    const soft = "S_WAIT_LOADCNT_soft 0";
    expect(waits([soft, load(0), soft, END])).toEqual([LOAD, "S_WAIT_LOADCNT 0", "S_ENDPGM"]);
  });

  test("reach along a chain of more back edges than there are sweeps", () => {
    const length = 200;
    const chain = Array.from({ length }, (_, at) => [`bb.${at + 2}:`, branch(at + 1)]).flat();
    const tail = [`bb.${length + 2}:`, load(0), branch(length + 1), `bb.${length + 3}:`, END];
    const result = waits(["bb.1:", move(1, "$vgpr0"), ...chain, ...tail]);
    expect(result.slice(0, result.indexOf(MOVE))).toContain("S_WAIT_LOADCNT_DSCNT 0");
  });

  test("open a function that is called", () => {
    expect(after(insertWaits, "gfx900", ["S_SETPC_B64_return $sgpr30_sgpr31"], "")[0]).toBe("S_WAITCNT 0");
  });
});

describe("hazards on gfx942", () => {
  const hazards = (lines: string[]) => after(avoidHazards, "gfx942", [...lines, END]).slice(0, -1);
  const write = "$sgpr0 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec";
  const read = move(1, "$sgpr0");

  test("are filled with independent instructions, and never with dependent ones", () => {
    const [dependent, overwriting, free] = [
      move(2, "$vgpr1"),
      "$sgpr0 = S_MOV_B32 0",
      "$sgpr5 = S_MOV_B32 0",
    ];
    expect(hazards([write, read, dependent, overwriting, free]).slice(1)).toEqual([
      ...[free, "S_NOP 0", "$vgpr1 = V_MOV_B32_e32 $sgpr0", "$vgpr2 = V_MOV_B32_e32 $vgpr1", overwriting],
    ]);
  });

  test("are not filled from beyond a wait", () => {
    expect(hazards([write, read, "S_WAITCNT 0", move(3, "$vgpr4")])[1]).toBe("S_NOP 1");
  });

  test("are seen round a loop", () => {
    expect(hazards(["bb.1:", read, write, branch(1), "bb.2:"]).slice(0, 2)).toEqual(["bb.1:", "S_NOP 0"]);
  });

  test("are not cured by a branch that a taken one skips", () => {
    const lines = [write, branch(1), "S_BRANCH %bb.2", "bb.1:", read, "bb.2:"];
    const result = hazards(lines);
    expect(result[result.indexOf("bb.1:") + 1]).toBe("S_NOP 0");
  });

  test("count inline assembly as the instructions that it names", () => {
    const assembly = (text: string) => `INLINEASM &"${text}", 1, 10, def $sgpr0`;
    expect(hazards([assembly("v_readfirstlane_b32 $0, v0"), read])).toContain("S_NOP 1");
    expect(hazards([assembly("s_mov_b32 $0, 0"), read])).not.toContain("S_NOP 1");
  });

  test("break a run of loads that could not be replayed, unless xnack is off", () => {
    const run = [load(0), load(8), END];
    expect(outline(after(avoidHazards, "gfx942", run))).toEqual([LOAD, "S_NOP 0", LOAD, "S_ENDPGM"]);
    expect(outline(after(avoidHazards, "gfx942 -xnack", run))).toEqual([LOAD, LOAD, "S_ENDPGM"]);
  });
});

describe("no hazard crosses", () => {
  const RETURN = "S_SETPC_B64_return $sgpr30_sgpr31";
  const CALL = "$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @f, csr_amdgpu";
  const INDIRECT_CALL = CALL.replace("@f", "0");
  const TAIL_CALL = "SI_TCRETURN $sgpr4_sgpr5, 0, 0, csr_amdgpu";
  const FLOAT = "implicit $mode, implicit $exec";
  const vgprs = (first: number, count: number) =>
    `$${Array.from({ length: count }, (_, at) => `vgpr${first + at}`).join("_")}`;
  const MFMA = `${vgprs(0, 4)} = V_MFMA_F32_16X16X4F32_vgprcd_e64 $vgpr4, $vgpr5, 0, 0, 0, 0, ${FLOAT}`;
  const WMMA = `${vgprs(0, 8)} = V_WMMA_F32_16X16X16_F16_w32_threeaddr 8, ${vgprs(8, 4)}, 8, ${vgprs(12, 4)}, 8, 0, 0, 0, implicit $exec`;
  const RESTORE = "$sgpr34 = V_READLANE_B32 $vgpr40, 0";
  const RECIPROCAL = `$vgpr0 = V_RCP_F32_e32 $vgpr2, ${FLOAT}`;
  const COMPARE = "V_CMPX_EQ_U32_nosdst_e32 0, $vgpr0, implicit-def $exec, implicit $exec";
  const MASKED = "$vgpr0 = V_CNDMASK_B32_e64 0, 0, 0, 1, $sgpr34_sgpr35, implicit $exec";
  const SCALAR_BASE = "$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr34_sgpr35, $vgpr1, 0, 0, implicit $exec";
  const beforeLast = (machine: string, lines: string[], linkage = "internal") =>
    outline(after(avoidHazards, machine, lines, linkage)).at(-2);

  test.each([
    ["gfx942", MFMA, "S_NOP 8", "S_NOP 7"],
    ["gfx900", RESTORE, "S_NOP 3", "S_NOP 2"],
    ["gfx900", move(0, "0"), MOVE, MOVE],
    ["gfx1100", RECIPROCAL, "S_WAITCNT_DEPCTR 3999", "S_WAITCNT_DEPCTR 3999"],
    ["gfx1100 +wavefrontsize64", MASKED, "S_WAITCNT_DEPCTR 412", "S_WAITCNT_DEPCTR 412"],
    ["gfx1100", COMPARE, "V_CMP_EQ_U32_e64", "V_CMP_EQ_U32_e64"],
    ["gfx1200", WMMA, "V_NOP_e32", "V_NOP_e32"],
  ])("out of a function on %s, after %s", (machine, start, beforeReturn, beforeCall) => {
    const cures = [RETURN, CALL, TAIL_CALL].map((exit) => beforeLast(machine, [start, exit]));
    expect(cures).toEqual([beforeReturn, beforeCall, beforeCall]);
  });

  test.each([
    ["gfx942", move(1, "$vgpr255"), "S_NOP 1"],
    ["gfx942", "$vgpr0 = V_ACCVGPR_READ_B32_e64 $agpr255, implicit $exec", "S_NOP 1"],
    ["gfx900", SCALAR_BASE, "S_NOP 3"],
    ["gfx1100", move(1, "$vgpr0"), "S_WAITCNT_DEPCTR 3999"],
  ])("into one from code that may be llc's, on %s, before %s", (machine, end, cure) => {
    expect(beforeLast(machine, [end], "")).toBe(cure);
    expect(beforeLast(machine, [INDIRECT_CALL, end])).toBe(cure);
    expect(beforeLast(machine, [end])).toBeUndefined();
    expect(beforeLast(machine, [CALL, end])).toBe("SI_CALL");
    expect(outline(after(avoidHazards, machine, [CALL, end, TAIL_CALL], "internal"))).toContain(cure);
  });
});

describe("a scalar load that llc takes for unclobbered", () => {
  const SCALAR =
    '$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 0 :: ("amdgpu-noclobber" load (s32), addrspace 1)';
  const STORE = "GLOBAL_STORE_DWORD $vgpr8_vgpr9, $vgpr0, 0, 0, implicit $exec :: (store (s32), addrspace 1)";
  const BARRIER = "S_BARRIER";

  test.each([
    [1, [], ["ATOMIC_FENCE 4, 1"]],
    [1, [STORE, BARRIER], [BARRIER]],
    [0, [BARRIER, STORE], [BARRIER]],
    [0, [STORE], ["ATOMIC_FENCE 5, 1"]],
  ])("gets %d invalidations if other waves do %j and this one %j", (count, theirs, ours) => {
    const lines = [branch(2), "bb.1:", ...ours, SCALAR, SCALAR, END, "bb.2:", ...theirs, END];
    const opcodes = outline(after(legalizeMemory, "gfx942", lines));
    expect(opcodes.filter((each) => each === "S_DCACHE_INV")).toHaveLength(count);
  });

  test("ends before a release", () => {
    const released = (first: string) => after(legalizeMemory, "gfx1200", [first, "ATOMIC_FENCE 5, 1", END]);
    expect(released(SCALAR)).toContain("S_WAIT_KMCNT_soft 0");
    expect(released(SCALAR.replace('"amdgpu-noclobber"', "invariant"))).not.toContain("S_WAIT_KMCNT_soft 0");
  });
});

test("a wait inside a relative address moves the offsets after it", () => {
  const address = [
    "BUNDLE implicit-def $sgpr0_sgpr1, implicit-def $scc {",
    "$sgpr0_sgpr1 = S_GETPC_B64",
    "$sgpr0 = S_ADD_U32 internal $sgpr0, target-flags(amdgpu-rel32-lo) @f + 4, implicit-def $scc",
    "}",
  ];
  expect(after(waitForSgprs, "gfx1200", [...address, END], "").slice(2, 5)).toEqual([
    "S_WAITCNT_DEPCTR 65438",
    "$sgpr0 = S_ADD_U32 internal $sgpr0, target-flags(amdgpu-rel32-lo) @f + 8",
    "}",
  ]);
});

describe("a 64-bit shift on gfx90a", () => {
  const shift = (result: string, value: string) =>
    `${result} = V_LSHLREV_B64_e64 $vgpr7, ${value}, implicit $exec`;
  const hazards = (lines: string[]) => after(avoidHazards, "gfx90a", [...lines, END]).slice(0, -1);

  test("keeps its amount where the next VGPR is in use", () => {
    expect(hazards([shift("$vgpr0_vgpr1", "$vgpr2_vgpr3"), move(8, "0")])).toHaveLength(2);
  });

  test("takes an amount from the last VGPR by way of its result", () => {
    expect(hazards([shift("$vgpr0_vgpr1", "$vgpr2_vgpr3")])).toEqual([
      "$vgpr0 = V_MOV_B32_e32 $vgpr7",
      "$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $vgpr0, $vgpr2_vgpr3",
    ]);
  });

  test.each([
    ["$vgpr0_vgpr1", 2, "$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $vgpr3, $vgpr0_vgpr1"],
    ["$vgpr6_vgpr7", 0, "$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $vgpr1, $vgpr0_vgpr1"],
  ])("of %s in place borrows a low pair", (pair, low, moved) => {
    const swaps = [0, 1].map((half) => {
      const [a, b] = [`$vgpr${6 + half}`, `$vgpr${low + half}`];
      return `${a}, ${b} = V_SWAP_B32 undef ${b}, undef ${a}`;
    });
    expect(hazards([shift(pair, pair)])).toEqual(["S_WAITCNT 0", ...swaps, moved, ...swaps]);
  });
});

describe("hazards on gfx1010", () => {
  const hazards = (lines: string[], convention?: string) =>
    outline(after(avoidHazards, "gfx1010", lines, convention));
  const scalar = (to: number, base: string) => `$sgpr${to} = S_LOAD_DWORD_IMM ${base}, 0, 0`;
  const fromSgprs = "$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr1, 0, 0, implicit $exec";
  const lds = "$vgpr2 = DS_READ_B32_gfx9 $vgpr1, 0, 0, implicit $exec";
  const STORE_WAIT = "S_WAITCNT_VSCNT undef $sgpr_null, 0";

  test("are cured before a clause, not within it", () => {
    const clause = ["S_CLAUSE 1", scalar(8, "$sgpr4_sgpr5"), scalar(0, "$sgpr4_sgpr5")];
    expect(hazards([fromSgprs, ...clause, END]).slice(1, 3)).toEqual([
      expect.stringContaining("S_WAITCNT_DEPCTR"),
      "S_CLAUSE 1",
    ]);
  });

  test("do not depend on how many debug instructions there are", () => {
    const code = [lds, fromSgprs, END];
    const marks = new Array<string>(5000).fill("DBG_PHI $vgpr1, 1");
    expect(hazards([...marks, ...code]).slice(marks.length)).toEqual(hazards(code));
  });

  test("end before a return", () => {
    expect(
      hazards([fromSgprs, scalar(8, "$sgpr4_sgpr5"), "S_SETPC_B64_return $sgpr30_sgpr31"], "internal").slice(
        2,
      ),
    ).toEqual([
      ...[STORE_WAIT, "S_MOV_B32", expect.stringContaining("S_WAITCNT_DEPCTR"), "S_SETPC_B64_return"],
    ]);
  });

  test("may come in from another module's caller", () => {
    expect(hazards([lds, END], "")[0]).toBe(STORE_WAIT);
    expect(hazards([lds, END], "internal")).not.toContain(STORE_WAIT);
  });

  test("allow for the branches that relaxation adds to a long function", () => {
    const padded = (length: number) =>
      hazards([fromSgprs, lds, ...new Array<string>(length).fill("S_NOP 0"), END]);
    expect(padded(100)).not.toContain(STORE_WAIT);
    expect(padded(5000)[1]).toBe(STORE_WAIT);
  });

  test("end a clause that xnack could not replay", () => {
    const loads = [load(0), load(8), END];
    expect(after(insertClauses, "gfx1010 -xnack", loads)[0]).toBe("S_CLAUSE 1");
    expect(after(insertClauses, "gfx1010 +xnack", loads)).not.toContain("S_CLAUSE 1");
  });
});

test("a rounding mode is set for a run of conversions, and put back before other arithmetic", () => {
  const rounded = "$vgpr0 = FPTRUNC_ROUND_F16_F32_PSEUDO $vgpr1, 3, implicit $mode, implicit $exec";
  const add = "$vgpr0 = V_ADD_F16_e32 $vgpr1, $vgpr2, implicit $mode, implicit $exec";
  expect(outline(after(setModes, "gfx900", [rounded, move(4, "0"), rounded, add, END]))).toEqual([
    ...["S_SETREG_IMM32_B32 12, 6145", "V_CVT_F16_F32_e32", MOVE, "V_CVT_F16_F32_e32"],
    ...["S_SETREG_IMM32_B32 0, 6145", "V_ADD_F16_e32", "S_ENDPGM"],
  ]);
});

test("loads from one base form a clause", () => {
  expect(outline(after(insertClauses, "gfx1100", [load(0), load(1), load(2, "$vgpr6_vgpr7"), END]))).toEqual([
    ...["S_CLAUSE 1", LOAD, LOAD, LOAD, "S_ENDPGM"],
  ]);
});

test("one delay announces two results", () => {
  const code = [move(0, "0"), move(1, "0"), move(2, "$vgpr0"), move(3, "$vgpr2"), END];
  expect(outline(after(insertDelays, "gfx1100", code))).toEqual([
    ...[MOVE, MOVE, "S_DELAY_ALU .id0_VALU_DEP_2_skip_NEXT_id1_VALU_DEP_1", MOVE, MOVE, "S_ENDPGM"],
  ]);
});

test.each([
  ["ATOMIC_FENCE 2, 1", "ordering"],
  ["ATOMIC_FENCE 4, 99", "no synchronisation scope numbered 99"],
  [load(0).replace("load (", 'load syncscope("galaxy") acquire ('), '"galaxy"'],
])("the memory model refuses %s", (line, message) => {
  expect(() => after(legalizeMemory, "gfx900", [line, END])).toThrow(message);
});

test("a debug instruction does not end a run of exports", () => {
  const color = "EXP 0, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15, implicit $exec";
  const mark = "DBG_PHI $vgpr0, 1";
  const priorities = (code: string[]) =>
    after(avoidHazards, "gfx1150", code, "amdgpu_ps").filter((line) => line.startsWith("S_SETPRIO"));
  expect(priorities([color, mark, color, mark, END])).toEqual(["S_SETPRIO 2", "S_SETPRIO 0"]);
});
