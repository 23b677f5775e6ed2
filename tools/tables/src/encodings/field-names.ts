/** The names of the encoded operands, each learnt from an opcode that is known to have it. */
import type { RawMachine } from "../reader.ts";
import { operandNamesById } from "../amdgpu/operand-names.ts";

/** An opcode, the index of one of its operands, and the names from there on. `-` skips one. */
const KNOWN_OPERANDS: readonly (readonly [string, number, string])[] = [
  ["DS_PARAM_LOAD_gfx12", 1, "attr attrchan wait_va_vdst wait_vm_vsrc"],
  ["EXP_vi", 0, "tgt - - - - vm compr en"],
  ["IMAGE_GATHER4H_V2_V1", 5, "unorm - r128 tfe lwe da d16"],
  ["IMAGE_GATHER4H_V2_V1_gfx12", 2, "srsrc ssamp"],
  ["IMAGE_STORE_V5_V4_nsa_gfx11", 1, "vaddr0 vaddr1 vaddr2 vaddr3 - - - - - - a16"],
  ["IMAGE_BVH64_INTERSECT_RAY_gfx12", 5, "vaddr4"],
  ["IMAGE_BVH64_INTERSECT_RAY_nsa_gfx10", 6, "vaddr5 vaddr6 vaddr7 vaddr8 vaddr9 vaddr10 vaddr11"],
  ["IMAGE_BVH8_INTERSECT_RAY_gfx12", 1, "ray_origin_out ray_dir_out"],
  ["V_ADD3_U32_e64_dpp8_gfx11", 6, "fi"],
  ["V_BITOP3_B32_gfx9", 4, "bitop3"],
  ["V_CVT_F32_BF8_e64_dpp8_gfx12", 3, "byte_sel"],
  ["V_INTERP_P10_F16_F32_inreg_fake16_gfx11", 9, "wait_exp"],
  ["V_INTERP_P1LL_F16_vi", 5, "high"],
  ["V_MFMA_F32_16X16X16BF16_1K_gfx940_acd", 4, "cbsz abid blgp"],
  ["V_MFMA_SCALE_F32_16X16X128_F8F6F4_f8_f8_gfx940_vcd", 6, "scale_src0 scale_src1"],
  ["V_PERMLANE16_SWAP_B32_e32_gfx9", 1, "vdst1"],
  ["V_SMFMAC_F32_16X16X32_BF16_gfx940", 3, "idx"],
  ["V_SWAP_B32_vi", 1, "vdst1"],
  ["V_SWMMAC_BF16_16X16X32_BF16_w32_twoaddr_gfx12", 5, "srcTiedDef - index_key"],
  ["V_SWMMAC_BF16_16X16X32_BF16_w64_twoaddr_gfx12", 7, "index_key"],
  ["V_DUAL_ADD_F32_e32_X_FMAC_F32_e32_gfx12", 0, "vdstX vdstY src0X src1X src0Y src1Y src2Y"],
  ["V_DUAL_FMAC_F32_e32_X_SUB_F32_e32_gfx12", 4, "src2X"],
  ["V_DUAL_FMAAK_F32_X_FMAAK_F32_gfx11", 4, "immX"],
];

/** The name for each of LLVM's numbers. */
export function fieldNamesById(machine: RawMachine): ReadonlyMap<number | undefined, string> {
  const names = new Map<number | undefined, string>(operandNamesById(machine));
  for (const [opcode, first, known] of KNOWN_OPERANDS) {
    const operands = machine.opcodes.find(({ name }) => name === opcode)?.operands;
    if (!operands) throw new Error(`there is no opcode ${opcode}`);
    known.split(" ").forEach((name, offset) => {
      if (name !== "-") names.set(operands[first + offset].nameId, name);
    });
  }
  return names;
}
