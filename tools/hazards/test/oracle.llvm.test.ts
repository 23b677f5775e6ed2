import { amdgpu } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { findOmissions } from "../oracle.ts";
import { randomModule, type Machine } from "./programs.ts";

const TRIPLE = "amdgcn-amd-amdhsa";
const PASSES = [
  "si-memory-legalizer",
  "si-insert-waitcnts",
  "si-mode-register",
  "si-insert-hard-clauses",
  "post-RA-hazard-rec",
  "amdgpu-wait-sgpr-hazards",
  "amdgpu-insert-delay-alu",
];

function finish(machine: Machine, functions: number) {
  return amdgpu
    .compile(randomModule(machine, 1, functions), { ...machine, triple: TRIPLE, passes: PASSES })
    .text();
}

function omissions(mir: string, { cpu, features }: Machine) {
  return findOmissions(mir, [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, `-mattr=${features}`]);
}

test.each([
  { cpu: "gfx900", features: "" },
  { cpu: "gfx900", features: "-xnack" },
  { cpu: "gfx906", features: "+precise-memory" },
  { cpu: "gfx908", features: "" },
  { cpu: "gfx90a", features: "" },
  { cpu: "gfx90a", features: "-xnack,+tgsplit" },
  { cpu: "gfx942", features: "" },
  { cpu: "gfx942", features: "+xnack,+tgsplit" },
  { cpu: "gfx950", features: "" },
  { cpu: "gfx1010", features: "" },
  { cpu: "gfx1010", features: "+wavefrontsize64,+cumode,-xnack" },
  { cpu: "gfx1030", features: "" },
  { cpu: "gfx1030", features: "+wavefrontsize64,+cumode,+precise-memory" },
  { cpu: "gfx1100", features: "" },
  { cpu: "gfx1100", features: "+wavefrontsize64,+cumode" },
  { cpu: "gfx1151", features: "" },
  { cpu: "gfx1151", features: "+wavefrontsize64" },
  { cpu: "gfx1201", features: "" },
  { cpu: "gfx1200", features: "+wavefrontsize64,+cumode" },
])("llc finds nothing missing from random code for $cpu $features", (machine) => {
  expect(omissions(finish(machine, 150), machine)).toEqual([]);
});

test.each(["gfx942", "gfx950"])("code for gfx9-4-generic lacks nothing on %s", (cpu) => {
  expect(omissions(finish({ cpu: "gfx9-4-generic", features: "" }, 150), { cpu, features: "" })).toEqual([]);
});

describe("the oracle", () => {
  const LOAD = "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 0, implicit $exec :: (load (s32), addrspace 1)";
  const USE = "$vgpr1 = V_MOV_B32_e32 $vgpr0, implicit $exec";
  const READ_SGPR = "$vgpr1 = V_MOV_B32_e32 $sgpr0, implicit $exec";
  const SGPR_FROM_VALU = "$sgpr0 = V_READFIRSTLANE_B32 $vgpr1, implicit $exec";
  const FROM_AGPR = "$vgpr2 = V_ACCVGPR_READ_B32_e64 $agpr0, implicit $exec";
  const PRODUCT =
    "$vgpr0_vgpr1_vgpr2_vgpr3 = V_MFMA_F32_4X4X1F32_vgprcd_e64 $vgpr4, $vgpr5, 0, 0, 0, 0, implicit $mode, implicit $exec";
  const SWAP = "$vgpr1, $vgpr2 = V_PERMLANE16_SWAP_B32_e32 $vgpr1, $vgpr2, implicit $exec";
  const RECIPROCAL = "$vgpr0 = V_RCP_F32_e32 $vgpr2, implicit $mode, implicit $exec";

  test.each([
    { cpu: "gfx900", code: [LOAD, USE], removed: "S_WAITCNT 3952", missing: "S_WAITCNT 3952" },
    { cpu: "gfx1200", code: [LOAD, USE], removed: "S_WAIT_LOADCNT 0", missing: "S_WAIT_LOADCNT 0" },
    { cpu: "gfx942", code: [SGPR_FROM_VALU, READ_SGPR], removed: "S_NOP 1", missing: "2 wait states" },
    { cpu: "gfx908", code: [FROM_AGPR, LOAD], removed: "S_NOP 1", missing: "2 wait states" },
    { cpu: "gfx90a", code: [PRODUCT, USE], removed: "S_NOP 4", missing: "5 wait states" },
    { cpu: "gfx950", code: [USE, SWAP], removed: "S_NOP 1", missing: "2 wait states" },
    {
      cpu: "gfx1010",
      code: [LOAD, "$exec_lo = S_MOV_B32 0"],
      removed: "S_WAITCNT_DEPCTR 65411",
      missing: "S_WAITCNT_DEPCTR 65283",
    },
    { cpu: "gfx1030", code: [LOAD, USE], removed: "S_WAITCNT 16240", missing: "S_WAITCNT 16240" },
    {
      cpu: "gfx1100",
      code: [RECIPROCAL, USE],
      removed: "S_WAITCNT_DEPCTR 3999",
      missing: "S_WAITCNT_DEPCTR 3999",
    },
    {
      cpu: "gfx1200",
      code: [READ_SGPR, "$sgpr0 = S_MOV_B32 1", READ_SGPR],
      removed: "S_WAITCNT_DEPCTR 65438",
      missing: "S_WAITCNT_DEPCTR 65438",
    },
  ])("objects when $removed is removed on $cpu", ({ cpu, code, removed, missing }) => {
    const machine = { cpu, features: "" };
    const body = [...code, "S_ENDPGM 0"].map((line) => `    ${line}\n`).join("");
    const input = `--- |\n  define internal void @f() { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n${body}...\n`;
    const finished = amdgpu.compile(input, { cpu, triple: TRIPLE, passes: PASSES }).text();
    expect(omissions(finished, machine)).toEqual([]);
    const damaged = finished.replace(`    ${removed}\n`, "");
    expect(omissions(damaged, machine)).toMatchObject([{ function: "f", missing }]);
  });
});
