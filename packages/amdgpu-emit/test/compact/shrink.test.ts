import { expect, test } from "vitest";
import { shrinkInstructions } from "../../src/compact/shrink.ts";
import { lowered, mirAfter } from "../../../amdgpu-machine/test/isa/mir.ts";

const EXEC = "implicit $exec";
const FLOAT = "implicit $mode, implicit $exec";

test.each([
  ["gfx1200", `$vgpr0 = V_SUB_F32_e64 0, $vgpr1, 0, $sgpr2, 0, 0, ${FLOAT}`, "v_subrev_f32_e32 v0, s2, v1"],
  ["gfx1200", `$vgpr0 = V_SUB_F32_e64 1, $vgpr1, 0, $vgpr2, 0, 0, ${FLOAT}`, "v_sub_f32_e64 v0, -v1, v2"],
  ["gfx1200", `$vgpr0 = V_LSHLREV_B32_e64 $vgpr1, 1, ${EXEC}`, "v_lshlrev_b32_e64 v0, v1, 1"],
  ["gfx1200", `$vgpr0 = V_LSHRREV_B32_e64 1, $vgpr1, ${EXEC}`, "v_lshrrev_b32_e32 v0, 1, v1"],
  ["gfx1200", `$vcc_lo = V_CMP_LT_I32_e64 $vgpr1, 5, ${EXEC}`, "v_cmp_gt_i32_e32 vcc_lo, 5, v1"],
  ["gfx1200", `$sgpr0 = V_CMP_LT_I32_e64 5, $vgpr1, ${EXEC}`, "v_cmp_lt_i32_e64 s0, 5, v1"],
  ["gfx900", `$vgpr0 = V_CNDMASK_B32_e64 0, 0, 0, $vgpr1, $vcc, ${EXEC}`, "v_cndmask_b32_e32 v0, 0, v1, vcc"],
  ["gfx900", `$vgpr0 = V_CNDMASK_B32_e64 0, $vgpr1, 0, 0, $vcc, ${EXEC}`, "v_cndmask_b32_e64 v0, v1, 0, vcc"],
  [
    "gfx900",
    `$vgpr0, $vcc = V_ADDC_U32_e64 $vgpr1, 0, $vcc, 0, ${EXEC}`,
    "v_addc_co_u32_e32 v0, vcc, 0, v1, vcc",
  ],
  [
    "gfx1200",
    `$vgpr0, dead $sgpr3 = V_ADD_CO_U32_e64 $vgpr1, $vgpr2, 0, ${EXEC}`,
    "v_add_co_u32 v0, null, v1, v2",
  ],
  [
    "gfx1200",
    `$vgpr0 = V_FMA_F32_e64 0, $vgpr1, 0, $vgpr2, 0, 1000, 0, 0, ${FLOAT}`,
    "v_fmaak_f32 v0, v1, v2, 0x3e8",
  ],
  [
    "gfx1200",
    `$vgpr0 = V_FMA_F32_e64 0, 1000, 0, $vgpr1, 0, $vgpr2, 0, 0, ${FLOAT}`,
    "v_fmamk_f32 v0, v1, 0x3e8, v2",
  ],
  [
    "gfx1200",
    `$vgpr0 = V_FMA_F32_e64 0, $vgpr1, 0, $sgpr2, 0, $vgpr0, 0, 0, ${FLOAT}`,
    "v_fmac_f32_e32 v0, s2, v1",
  ],
  [
    "gfx900",
    `$vgpr0 = V_FMA_F32_e64 0, $vgpr1, 0, $vgpr2, 0, $vgpr0, 0, 0, ${FLOAT}`,
    "v_fma_f32 v0, v1, v2, v0",
  ],
  [
    "gfx1200",
    `$vgpr200 = V_ADD_F16_fake16_e64 0, $vgpr1, 0, $vgpr2, 0, 0, ${FLOAT}`,
    "v_add_f16_e64 v200, v1, v2",
  ],
  ["gfx942", `$vgpr0 = V_MOV_B32_e32 -2147483648, ${EXEC}`, "v_bfrev_b32_e32 v0, 1"],
  ["gfx942", `$vgpr0 = V_MOV_B32_e32 -33, ${EXEC}`, "v_not_b32_e32 v0, 32"],
  ["gfx942", "$sgpr0 = S_MOV_B32 4294966296", "s_movk_i32 s0, 0xfc18"],
  ["gfx942", "$sgpr0 = S_MOV_B32 32768", "s_mov_b32 s0, 0x8000"],
  ["gfx942", "$sgpr0 = S_ADD_I32 100, $sgpr0, implicit-def $scc", "s_addk_i32 s0, 0x64"],
  ["gfx942", "$sgpr0 = S_OR_B32 $sgpr0, 4096, implicit-def dead $scc", "s_bitset1_b32 s0, 12"],
  ["gfx942", "$sgpr0 = S_OR_B32 $sgpr0, 4096, implicit-def $scc", "s_or_b32 s0, s0, 0x1000"],
  ["gfx942", "$sgpr0 = S_AND_B32 -64, $sgpr1, implicit-def $scc", "s_andn2_b32 s0, s1, 63"],
  ["gfx942", "S_CMP_LT_I32 100, $sgpr0, implicit-def $scc", "s_cmpk_gt_i32 s0, 0x64"],
  ["gfx942", "S_CMP_EQ_U32 $sgpr0, -100, implicit-def $scc", "s_cmpk_eq_i32 s0, 0xff9c"],
  ["gfx942", "S_CMP_LT_U32 $sgpr0, -100, implicit-def $scc", "s_cmp_lt_u32 s0, 0xffffff9c"],
  ["gfx1200", "S_CMP_LT_I32 $sgpr0, 100, implicit-def $scc", "s_cmp_lt_i32 s0, 0x64"],
])("%s: %s", (cpu, mir, text) => {
  expect(lowered(cpu, mir, shrinkInstructions)).toEqual([text]);
});

test("vcc keeps its flags as it becomes implicit", () => {
  const add = `$vgpr0, dead $vcc = V_ADDC_U32_e64 $vgpr1, $vgpr2, killed $vcc, 0, ${EXEC}`;
  expect(mirAfter("gfx900", add, shrinkInstructions)).toEqual([
    `$vgpr0 = V_ADDC_U32_e32 $vgpr1, $vgpr2, implicit-def dead $vcc, implicit killed $vcc, ${EXEC}`,
  ]);
});
