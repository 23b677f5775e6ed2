import { describe, expect, it } from "vitest";
import { allocationPasses } from "../../src/allocation/passes.ts";
import { postRaPseudos } from "../../src/frame/passes.ts";
import { compile, expand, mir, range, tuple } from "./harness.ts";
import { Wave } from "./wave.ts";

const RELAY = "vgprForAGPRCopy: '$vgpr63'";
const expanded = (machine, ...body) => expand(machine, mir({ info: RELAY, body })).lines();

describe.each(["gfx900", "gfx908", "gfx90a", "gfx942"])("a copy on %s", (machine) => {
  const vectors = machine === "gfx900" ? ["vgpr"] : ["vgpr", "agpr"];
  const directions = [
    ["sgpr", "sgpr"],
    ...vectors.flatMap((to) => ["sgpr", ...vectors].map((from) => [to, from])),
  ];

  it.each(directions)("to %ss from %ss moves every dword, overlapping or not", (toBank, fromBank) => {
    for (const dwords of [1, 2, 3, 5, 8]) {
      // SGPR tuples start at multiples of 4.
      for (const first of toBank === "sgpr" ? [4, 12, 20] : range(5, 12)) {
        const copy = `${tuple(toBank, first, dwords)} = COPY ${tuple(fromBank, 8, dwords)}`;
        const { before, after } = expand(machine, mir({ info: RELAY, body: [copy] }));
        const [to, from] = before.blocks[0].instructions[0].operands.map(({ register }) => register);
        const wave = new Wave(after, { exec: 1n });
        const value = wave.read(from);
        expect(wave.run().read(to), copy).toBe(value);
      }
    }
  });
});

describe("postrapseudos", () => {
  it("copies aligned pairs with one instruction", () => {
    expect(
      expanded(
        "gfx942",
        "$vgpr2_vgpr3 = COPY $vgpr0_vgpr1",
        `${tuple("sgpr", 8, 3)} = COPY ${tuple("sgpr", 4, 3)}`,
      ),
    ).toEqual([
      "$vgpr2_vgpr3 = V_MOV_B64_e32 $vgpr0_vgpr1",
      "$sgpr8_sgpr9 = S_MOV_B64 $sgpr4_sgpr5",
      "$sgpr10 = S_MOV_B32 $sgpr6",
    ]);
  });

  it("copies one half of a VGPR and keeps the other", () => {
    const copy = "$vgpr1_hi16 = COPY $vgpr0_lo16";
    expect(expanded("gfx1100 +real-true16", copy)).toEqual(["$vgpr1_hi16 = V_MOV_B16_t16_e32 $vgpr0_lo16"]);
    expect(expanded("gfx1100 +real-true16", "$vgpr200_lo16 = COPY $sgpr4")).toEqual([
      "$vgpr200_lo16 = V_MOV_B16_t16_e64 0, $sgpr4, 0",
    ]);
    expect(expanded("gfx900", copy)).toEqual(["$vgpr1 = V_MOV_B32_sdwa 0, $vgpr0, 0, 5, 2, 4"]);
  });

  it("copies to and from SCC", () => {
    expect(expanded("gfx900", "$scc = COPY $sgpr4", "$sgpr6_sgpr7 = COPY $scc")).toEqual([
      "S_CMP_LG_U32 $sgpr4, 0",
      "$sgpr6_sgpr7 = S_CSELECT_B64 1, 0",
    ]);
  });

  it("gives no code for a copy that moves nothing", () => {
    expect(expanded("gfx900", "$vgpr0 = COPY $vgpr0, implicit $exec", "$vgpr1 = COPY undef $vgpr2")).toEqual([
      "$vgpr1 = KILL undef $vgpr2",
    ]);
  });

  it("splits a constant that a literal would extend wrongly", () => {
    expect(
      expanded(
        "gfx900",
        "$sgpr4_sgpr5 = S_MOV_B64_IMM_PSEUDO -100",
        "$sgpr4_sgpr5 = S_MOV_B64_IMM_PSEUDO -16",
      ),
    ).toEqual(["$sgpr4 = S_MOV_B32 -100", "$sgpr5 = S_MOV_B32 -1", "$sgpr4_sgpr5 = S_MOV_B64 -16"]);
  });

  it("turns markers, terminators and returns into real instructions", () => {
    const body = [
      "$sgpr4 = ENTER_STRICT_WQM -1, implicit-def $exec, implicit-def $scc, implicit $exec",
      "$exec_lo = EXIT_STRICT_WQM $sgpr4",
      "$exec_lo = S_MOV_B32_term $sgpr4",
      "SI_RETURN",
    ];
    expect(expanded("gfx1100", ...body)).toEqual([
      "$sgpr4 = S_MOV_B32 $exec_lo",
      "$exec_lo = S_WQM_B32 $exec_lo",
      "$exec_lo = S_MOV_B32 $sgpr4",
      "$exec_lo = S_MOV_B32 $sgpr4",
      "S_SETPC_B64_return undef $sgpr30_sgpr31",
    ]);
  });

  it.each([
    ["$sgpr4 = COPY $vgpr0", "invalid", /its lanes may differ/],
    ["$sgpr4 = SI_LIVE_MASK", "unsupported", /cannot expand SI_LIVE_MASK/],
    ["ADJCALLSTACKUP 0, 0, implicit-def $scc", "invalid", /before the frame is built/],
  ])("refuses %s", (line, kind, message) => {
    const text = mir({ body: [line] });
    const location = { line: text.split("\n").indexOf(`    ${line}`) + 1 };
    const diagnostic = expect.objectContaining({ location, message: expect.stringMatching(message) });
    expect(() => expand("gfx1100", text)).toThrow(
      expect.objectContaining({ kind, diagnostics: [diagnostic] }),
    );
  });
});

it("V_SET_INACTIVE selects by the saved exec, though llc marks that operand undef", () => {
  const body = [
    "%0:sreg_32_xm0_xexec = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc, implicit $exec",
    "$vgpr1 = V_SET_INACTIVE_B32 0, $vgpr0, 0, 4, undef %0, implicit $exec",
    "$exec_lo = EXIT_STRICT_WWM %0",
    "SI_RETURN implicit $sgpr4",
  ];
  const text = mir({ info: "wwmReservedRegs: ['$vgpr1']", liveIns: ["$sgpr4", "$vgpr0"], body });
  const [enter, select] = compile("gfx1100", text, [...allocationPasses, postRaPseudos]).after.blocks[0]
    .instructions;
  expect(select.opcode).toBe("V_CNDMASK_B32_e64");
  expect(select.operands[5].register).toBe(enter.operands[0].register);
});

it.each([
  ["$vgpr0 = COPY $noreg", "operand 1 of COPY must be a physical register"],
  [
    "$noreg = V_MOV_B64_PSEUDO 1, implicit $exec",
    "operand 0 of V_MOV_B64_PSEUDO must be a physical register",
  ],
])("'%s' is refused as invalid", (line, message) => {
  expect(() => expanded("gfx900", line)).toThrow(
    expect.objectContaining({ kind: "invalid", message: expect.stringContaining(message) }),
  );
});
