import { expect, test } from "vitest";
import { amdgpuTarget, costOf, Unit } from "../src/index.ts";

test.each([
  ["gfx900", "V_ADD_F32_e32", Unit.Vector, 4, 4],
  ["gfx900", "V_MUL_LO_U32_e64", Unit.Vector, 16, 16],
  ["gfx900", "V_MUL_HI_U32_U24_e32", Unit.Vector, 4, 4],
  ["gfx900", "V_FMA_F64_e64", Unit.Vector, 64, 64],
  ["gfx906", "V_FMA_F64_e64", Unit.Vector, 8, 8],
  ["gfx90a", "V_MAD_U64_U32_e64", Unit.Vector, 4, 4],
  ["gfx90a", "V_MFMA_F32_32X32X8F16_e64", Unit.Matrix, 64, 64],
  ["gfx942", "V_MFMA_F32_32X32X8F16_e64", Unit.Matrix, 32, 32],
  ["gfx942", "GLOBAL_LOAD_DWORDX4", Unit.VectorMemory, 16, 336],
  ["gfx1100", "V_ADD_F32_e32", Unit.Vector, 1, 5],
  ["gfx1100", "V_EXP_F32_e32", Unit.Transcendental, 4, 10],
  ["gfx1100", "V_WMMA_F32_16X16X16_F16_twoaddr_w32", Unit.Vector, 32, 32],
  ["gfx1201", "V_WMMA_F32_16X16X16_F16_w32_twoaddr", Unit.Vector, 16, 16],
  ["gfx1201", "DS_READ2_B64_gfx9", Unit.Lds, 4, 24],
  ["gfx1201", "S_ADD_F32", Unit.Scalar, 1, 4],
  ["gfx1201", "IMPLICIT_DEF", Unit.None, 0, 0],
])("on %s, %s has its unit, rate and latency", (cpu, opcode, unit, busy, latency) => {
  expect(costOf(amdgpuTarget({ cpu }), opcode)).toMatchObject({ unit, busy, latency });
});

test("a wave of 64 goes through a SIMD of 32 lanes twice", () => {
  const target = amdgpuTarget({ cpu: "gfx1100", features: "+wavefrontsize64" });
  expect(costOf(target, "V_ADD_F32_e32").busy).toBe(2);
});
