import { describe, expect, test } from "vitest";
import { edited, fn, KERNEL, slots, verdicts } from "./harness.ts";

const kernel = (body: string, head = "") => fn(`${KERNEL}\n${head}`, body);
const load = (to: string, offset: number) => `${to} = DS_READ_B32_gfx9 $vgpr0, ${offset}, 0 !`;
const use = (register: string) => `DS_WRITE_B32_gfx9 $vgpr0, ${register}, 0, 0 !`;
const spill = (register: string, offset = 0) =>
  `SCRATCH_STORE_DWORD_ST ${register}, ${offset}, 0, implicit $exec, implicit $flat_scr`;
const reload = (register: string, offset = 0) =>
  `${register} = SCRATCH_LOAD_DWORD_ST ${offset}, 0, implicit $exec, implicit $flat_scr`;
const verdict = (allocated: string, original: string, cpu?: string) =>
  verdicts(kernel(allocated, slots(2)), kernel(original), { cpu }).verdict;

describe("straight code", () => {
  const original = `${load("%0:vgpr_32", 0)}\n${load("%1:vgpr_32", 4)}\n${use("%1")}\n${use("%0")}\nS_ENDPGM 0`;
  const allocated = [
    load("$vgpr1", 0),
    spill("$vgpr1"),
    load("$vgpr1", 4),
    use("$vgpr1"),
    reload("$vgpr2"),
    use("$vgpr2"),
    "S_ENDPGM 0",
  ].join("\n");

  test("a spill and its reload are proved", () => {
    expect(verdict(allocated, original)).toBe("proved");
  });

  test("a finding gives the use, both values and the instruction that put the wrong one there", () => {
    const result = verdicts(
      kernel(edited(allocated, reload("$vgpr2"), reload("$vgpr2", 4)), slots(2)),
      kernel(original),
    );
    expect(result.verdict).toBe("wrong");
    expect(result.textAt(result.finding?.line)).toContain("DS_WRITE_B32_gfx9 $vgpr0, $vgpr2");
    expect(result.finding?.expected).toMatch(/^%0, which is the result of DS_READ_B32_gfx9/);
    expect(result.finding?.found).toBe("the stack at offset 4, never written");
    expect(result.textAt(result.finding?.writtenBy?.line)).toBe(reload("$vgpr2", 4));
  });

  test("the output's undef flag excuses nothing", () => {
    expect(verdict(edited(allocated, "$vgpr0, $vgpr2", "$vgpr0, undef $vgpr3"), original)).toBe("wrong");
  });

  test("what the original leaves undefined may be anything", () => {
    const undefinedUse = `%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = V_NOT_B32_e32 %0 !\n${use("%1")}\nS_ENDPGM 0`;
    const anything = `$vgpr1 = V_NOT_B32_e32 $vgpr7 !\n${use("$vgpr1")}\nS_ENDPGM 0`;
    expect(verdict(anything, undefinedUse)).toBe("proved");
    expect(verdict(edited(anything, "$vgpr0, $vgpr1", "$vgpr0, $vgpr7"), undefinedUse)).toBe("wrong");
  });

  test("an instruction without a counterpart is not decided", () => {
    const result = verdicts(kernel(`S_NOP 0\n${allocated}`, slots(2)), kernel(original));
    expect(result.verdict).toBe("undecided");
    expect(result.finding?.message).toMatch(/^S_NOP does not match DS_READ_B32_gfx9/);
  });

  test("a wrong input of a pure instruction is blamed on it, not on the use of its result", () => {
    const chain = (a: string, b: string, c: string, input: string) =>
      `${load(a, 0)}\n${b} = V_NOT_B32_e32 ${input} !\n${c} = V_BFREV_B32_e32 ${b.split(":")[0]} !\n${use(c.split(":")[0])}\nS_ENDPGM 0`;
    const result = verdicts(
      kernel(chain("$vgpr1", "$vgpr2", "$vgpr3", "$vgpr0")),
      kernel(chain("%0:vgpr_32", "%1:vgpr_32", "%2:vgpr_32", "%0")),
    );
    expect(result.finding?.message).toBe("V_NOT_B32_e32 gets the wrong value in $vgpr0");
  });

  test("a constant may be made again, but only the same one", () => {
    const once = `%0:vgpr_32 = V_MOV_B32_e32 7 !\n${use("%0")}\n${use("%0")}\nS_ENDPGM 0`;
    const twice = (second: number) =>
      `$vgpr1 = V_MOV_B32_e32 7 !\n${use("$vgpr1")}\n$vgpr2 = V_MOV_B32_e32 ${second} !\n${use("$vgpr2")}\nS_ENDPGM 0`;
    expect([verdict(twice(7), once), verdict(twice(8), once)]).toEqual(["proved", "wrong"]);
  });

  test("the halves of a register are followed apart", () => {
    const halves = (low: string, high: string, whole: string, other: string) =>
      `${load(other, 0)}\n${low}\n${high}\n${use(whole)}\nS_ENDPGM 0`;
    const before = halves(
      "undef %1.lo16:vgpr_32 = COPY %0.hi16",
      "%1.hi16:vgpr_32 = COPY %0.lo16",
      "%1",
      "%0:vgpr_32",
    );
    const after = halves(
      "$vgpr2_lo16 = COPY $vgpr1_hi16",
      "$vgpr2_hi16 = COPY $vgpr1_lo16",
      "$vgpr2",
      "$vgpr1",
    );
    expect(verdict(after, before, "gfx1100")).toBe("proved");
    expect(verdict(edited(after, "COPY $vgpr1_lo16", "COPY $vgpr1_hi16"), before, "gfx1100")).toBe("wrong");
  });
});

describe("a divergent branch", () => {
  const original = `
    bb.0:
    ${load("%0:vgpr_32", 0)}
    %1:sreg_64 = V_CMP_EQ_U32_e64 0, $vgpr0 !
    %2:sreg_64 = COPY $exec, implicit-def $exec
    %3:sreg_64 = S_AND_B64 %2, %1, implicit-def dead $scc
    $exec = S_MOV_B64_term %3
    S_CBRANCH_EXECZ %bb.2 !
    bb.1:
    ${use("$vgpr0")}
    bb.2:
    $exec = S_OR_B64 $exec, %2, implicit-def $scc
    ${use("%0")}
    S_ENDPGM 0`;
  const allocated = ({ before = "", inside = "", atJoin = "", after = "", result = "$vgpr1" }) => `
    bb.0:
    ${load("$vgpr1", 0)}
    ${before}
    $vcc = V_CMP_EQ_U32_e64 0, $vgpr0 !
    $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc !
    S_CBRANCH_EXECZ %bb.2 !
    bb.1:
    ${inside}
    ${use("$vgpr0")}
    bb.2:
    ${atJoin}
    $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
    ${after}
    ${use(result)}
    S_ENDPGM 0`;
  const writeLane = (from: number, to: number) =>
    `$vgpr${to} = SI_SPILL_S32_TO_VGPR $sgpr${from}, ${from}, $vgpr${to}`;
  const readLane = (to: number, from: number) => `$sgpr${to} = SI_RESTORE_S32_FROM_VGPR $vgpr${from}, ${to}`;
  const maskIn = (vgpr: number, between = "") =>
    [
      writeLane(0, vgpr),
      writeLane(1, vgpr),
      "$sgpr0_sgpr1 = S_MOV_B64 0",
      between,
      readLane(0, vgpr),
      readLane(1, vgpr),
    ].join("\n");
  const wholeWave = (code: string) =>
    `$sgpr2_sgpr3 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def dead $scc !\n${code}\n$exec = S_MOV_B64 $sgpr2_sgpr3`;
  const clobber = (vgpr: number) => `$vgpr${vgpr} = V_MOV_B32_e32 0 !`;
  const flip = "$exec = S_NOT_B64 $exec, implicit-def dead $scc";

  test.each([
    ["no spill", {}, "proved"],
    [
      "a spill before it and a reload after",
      { before: spill("$vgpr1"), inside: clobber(1), after: reload("$vgpr1") },
      "proved",
    ],
    [
      "a spill and a reload inside it",
      { inside: `${spill("$vgpr1")}\n${clobber(1)}\n${reload("$vgpr1")}` },
      "proved",
    ],
    ["a spill inside it and a reload after", { inside: spill("$vgpr1"), after: reload("$vgpr1") }, "wrong"],
    [
      "a reload before exec is restored",
      { before: `${spill("$vgpr1")}\n${clobber(1)}`, atJoin: reload("$vgpr1") },
      "wrong",
    ],
    ["a copy before exec is restored", { atJoin: "$vgpr2 = COPY $vgpr1 !", result: "$vgpr2" }, "wrong"],
    ["a copy after exec is restored", { after: "$vgpr2 = COPY $vgpr1 !", result: "$vgpr2" }, "proved"],
    ["the saved mask kept in lanes", { inside: maskIn(5) }, "proved"],
    [
      "lanes of a register that stopped lanes still need",
      { inside: `${spill("$vgpr1")}\n${maskIn(1)}\n${reload("$vgpr1")}` },
      "wrong",
    ],
    ["a vector write over the lanes", { inside: maskIn(5, clobber(5)) }, "wrong"],
    [
      "the lanes spilled with the whole wave",
      { inside: maskIn(5, `${wholeWave(spill("$vgpr5"))}\n${clobber(5)}\n${wholeWave(reload("$vgpr5"))}`) },
      "proved",
    ],
    [
      "the lanes spilled under the branch's mask",
      { inside: maskIn(5, `${spill("$vgpr5")}\n${clobber(5)}\n${wholeWave(reload("$vgpr5"))}`) },
      "wrong",
    ],
    [
      "the lanes spilled under a mask and then its opposite",
      {
        inside: maskIn(
          5,
          [spill("$vgpr5"), flip, spill("$vgpr5"), flip, clobber(5), wholeWave(reload("$vgpr5"))].join("\n"),
        ),
      },
      "proved",
    ],
    ["half of the saved mask lost", { inside: "$sgpr1 = S_MOV_B32 0" }, "wrong"],
  ])("%s", (_, parts, expected) => {
    expect(verdict(allocated(parts), original)).toBe(expected);
  });

  test("a comparison may be folded into V_CMPX, if its inputs are still there", () => {
    const narrow = (text: string) =>
      text
        .replaceAll("_B64", "_B32")
        .replaceAll("sreg_64", "sreg_32")
        .replace(/(?<!implicit )\$exec\b/g, "$exec_lo")
        .replaceAll("$sgpr0_sgpr1", "$sgpr0");
    const folded = (input: string) =>
      narrow(
        edited(
          allocated({}),
          /\$vcc = .*\n.*\n/,
          `$sgpr0 = S_MOV_B32 $exec\nV_CMPX_EQ_U32_nosdst_e64 0, ${input}, implicit-def $exec !\n`,
        ),
      );
    expect(verdict(folded("$vgpr0"), narrow(original), "gfx1200")).toBe("proved");
    expect(verdict(folded("$vgpr1"), narrow(original), "gfx1200")).toBe("wrong");
  });
});

describe("a loop that lanes leave at different times", () => {
  const loop = ({ counter, done, copy, inLoop = "", after = "", result }: Record<string, string>) => `
    bb.0:
    ${counter}${counter.startsWith("%") ? ":sreg_32" : ""} = S_MOV_B32 0
    ${done}${done.startsWith("%") ? ":sreg_64" : ""} = S_MOV_B64 0
    bb.1:
    ${counter} = S_ADD_I32 ${counter}, 1, implicit-def dead $scc
    ${copy}
    ${inLoop}
    $vcc = V_CMP_EQ_U32_e64 ${counter}, $vgpr0 !
    ${done} = S_OR_B64 $vcc, ${done}, implicit-def $scc
    $exec = S_ANDN2_B64_term $exec, ${done}, implicit-def $scc
    S_CBRANCH_EXECNZ %bb.1 !
    bb.2:
    $exec = S_OR_B64 $exec, ${done}, implicit-def $scc
    ${after}
    ${use(result)}
    S_ENDPGM 0`;
  const original = loop({ counter: "%0", done: "%1", copy: "%2:vgpr_32 = COPY %0 !", result: "%2" });
  const base = { counter: "$sgpr0", done: "$sgpr2_sgpr3", copy: "$vgpr1 = COPY $sgpr0 !", result: "$vgpr1" };

  test("each lane keeps the count at which it left", () => {
    expect(verdict(loop(base), original)).toBe("proved");
    expect(verdict(loop({ ...base, inLoop: spill("$vgpr1"), after: reload("$vgpr1") }), original)).toBe(
      "proved",
    );
  });

  test("the count is uniform inside the loop, but cannot be copied after it", () => {
    expect(verdict(loop({ ...base, copy: "", after: base.copy }), original)).toBe("wrong");
  });

  test("a fault that shows only in a later round is found", () => {
    const late = "$sgpr6 = COPY $sgpr5\n$sgpr5 = COPY $sgpr4\n$sgpr4 = S_MOV_B32 1";
    const start = "bb.0:\n$sgpr4 = S_MOV_B32 0\n$sgpr5 = S_MOV_B32 0";
    const allocated = edited(
      loop({ ...base, inLoop: `${late}\n$sgpr0 = S_ADD_I32 $sgpr0, $sgpr6, implicit-def dead $scc` }),
      "bb.0:",
      start,
    );
    expect(verdict(allocated, original)).toBe("wrong");
    expect(verdict(edited(allocated, "$sgpr4 = S_MOV_B32 1", "$sgpr4 = S_MOV_B32 0"), original)).toBe(
      "proved",
    );
  });
});

test("a whole-wave value is checked in the lanes that are not active too", () => {
  const code = (saved: string, input: string, value: string, mask: string, between = "") => `
    ${load(input, 0)}
    ${saved} = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc !
    ${value} = V_SET_INACTIVE_B32 0, ${input.split(":")[0]}, 0, 0, undef ${mask} !
    ${between}
    ${use(value.split(":")[0])}
    $exec = EXIT_STRICT_WWM ${saved.split(":")[0]}
    S_ENDPGM 0`;
  const original = code("%0:sreg_64_xexec", "%1:vgpr_32", "%2:vgpr_32", "%0");
  const allocated = (mask: string, between?: string) =>
    code("$sgpr0_sgpr1", "$vgpr1", "$vgpr2", mask, between);
  expect(verdict(allocated("$sgpr0_sgpr1"), original)).toBe("proved");
  expect(verdict(allocated("$sgpr2_sgpr3"), original)).toBe("wrong");
  expect(verdict(allocated("$sgpr0_sgpr1", "$vgpr2 = COPY $vgpr1 !"), original)).toBe("wrong");
});

test("code after a conditional branch is not taken to run on both edges", () => {
  const branch = (after: string) =>
    `bb.0:\nS_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc\nS_CBRANCH_SCC1 %bb.1, implicit $scc\n${after}\nbb.1:\nS_ENDPGM 0`;
  expect(verdict(branch("$vgpr1 = COPY $vgpr0 !"), branch(""))).toBe("undecided");
});

test("a result that is written early may overlap only the undefined part of an input", () => {
  const mad = (to: string, addend: string) =>
    `early-clobber ${to}, $sgpr_null = V_MAD_U64_U32_gfx11_e64 $vgpr0, 3, ${addend}, 0 !`;
  const original = `${load("undef %0.sub0:vreg_64", 0)}\n${mad("%1:vreg_64", "%0")}\n${use("%1.sub0")}\nS_ENDPGM 0`;
  const allocated = (first: number) =>
    `${load("$vgpr2", 0)}\n${mad(`$vgpr${first}_vgpr${first + 1}`, "$vgpr2_vgpr3")}\n${use(`$vgpr${first}`)}\nS_ENDPGM 0`;
  expect([3, 2, 1].map((first) => verdict(allocated(first), original, "gfx1100"))).toEqual([
    "proved",
    "wrong",
    "wrong",
  ]);
});

test("a write of exec that is lost with the rest of its block is found", () => {
  const code = (write: string) => `bb.0:\n${write}\nbb.1:\nS_NOP 0\nS_ENDPGM 0`;
  const result = verdicts(kernel(code("")), kernel(code("$exec = S_MOV_B64 1")));
  expect(result.finding?.message).toBe("bb.0 gets the wrong value in $exec");
});

test("a first-lane read of a constant that is undefined in later rounds is proved", () => {
  const waterfall = (key: string, first: string, types = ["", ""]) => `
    bb.0:
    ${key}${types[0]} = V_MOV_B32_e32 1000 !
    bb.1:
    ${first}${types[1]} = V_READFIRSTLANE_B32 ${key} !
    $vcc = V_CMP_EQ_U32_e64 ${first}, $vgpr0 !
    $sgpr2_sgpr3 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc !
    ${key} = IMPLICIT_DEF
    $exec = S_XOR_B64_term $exec, $sgpr2_sgpr3, implicit-def $scc
    S_CBRANCH_EXECNZ %bb.1 !
    bb.2:
    S_ENDPGM 0`;
  expect(verdict(waterfall("$vgpr1", "$sgpr0"), waterfall("%0", "%1", [":vgpr_32", ":sreg_32_xm0"]))).toBe(
    "proved",
  );
});

test("a comparison is the same value however often the lanes are split after it", () => {
  const code = (value: string, type = "") => `
    ${load(value + type, 0)}
    $sgpr2_sgpr3 = S_AND_SAVEEXEC_B64 $sgpr0_sgpr1, implicit-def $exec, implicit-def dead $scc !
    ${value} = V_NOT_B32_e32 ${value} !
    $exec = S_MOV_B64 $sgpr2_sgpr3
    $vcc = V_CMP_EQ_U32_e64 0, ${value} !
    $exec = S_ANDN2_B64 $exec, $vcc, implicit-def dead $scc
    ${use(value)}
    S_ENDPGM 0`;
  expect(verdict(code("$vgpr1"), code("%0", ":vgpr_32"))).toBe("proved");
  expect(verdict(edited(code("$vgpr1"), "0, $vgpr1 !", "0, $vgpr0 !"), code("%0", ":vgpr_32"))).toBe("wrong");
});

test("a copy of SCC gives 1 or 0, as its expansion does", () => {
  const compare = "liveins: $sgpr4\nS_CMP_LG_U32 $sgpr4, 5, implicit-def $scc";
  const original = `${compare}\n%0:sreg_32 = COPY $scc\nS_ENDPGM 0, implicit %0`;
  const selecting = (ifSet: number) =>
    `${compare}\n$sgpr5 = S_CSELECT_B32 ${ifSet}, 0, implicit $scc\nS_ENDPGM 0, implicit $sgpr5`;
  expect(verdict(selecting(1), original)).toBe("proved");
  expect(verdict(selecting(-1), original)).toBe("wrong");
});

test("a comparison of a value made from an undefined one is proved, though the lanes part after it", () => {
  const body = ([loaded, known, open, mask, chosen, saved]: string[], unset: string, compared = open) => {
    const name = (register: string) => register.split(":")[0];
    return `${load(loaded, 0)}
    ${known} = V_BFREV_B32_e32 ${name(loaded)} !
    ${open} = V_BFREV_B32_e32 undef ${unset} !
    ${mask} = V_CMP_GT_U32_e64 7, ${name(compared)} !
    ${chosen} = V_CNDMASK_B32_e64 0, 1, 0, ${name(known)}, ${name(mask)} !
    $vcc = V_CMP_EQ_U32_e64 0, $vgpr0 !
    ${saved} = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
    ${use(name(chosen))}
    S_ENDPGM 0`;
  };
  const virtual = ["%0:vgpr_32", "%1:vgpr_32", "%2:vgpr_32", "%3:sreg_64_xexec", "%4:vgpr_32", "%5:sreg_64"];
  const physical = ["$vgpr1", "$vgpr2", "$vgpr3", "$sgpr4_sgpr5", "$vgpr4", "$sgpr6_sgpr7"];
  const original = body(virtual, "%6:vgpr_32");
  expect(verdict(body(physical, "$vgpr7"), original)).toBe("proved");
  expect(verdict(body(physical, "$vgpr7", "$vgpr1"), original)).toBe("wrong");
});
