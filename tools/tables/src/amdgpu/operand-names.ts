/** LLVM's libraries know operand names only as numbers, so each name is learnt from one operand known to bear it. */
import type { OperandName } from "../../../../packages/amdgpu-machine/src/mir/vocabulary.ts";
import type { RawMachine } from "../reader.ts";

const SKIP = undefined;

/** The leading operands of some opcodes. */
const KNOWN_OPERANDS: Readonly<Record<string, readonly (OperandName | undefined)[]>> = {
  V_FMA_F32_e64: [
    "vdst",
    "src0_modifiers",
    "src0",
    "src1_modifiers",
    "src1",
    "src2_modifiers",
    "src2",
    "clamp",
    "omod",
  ],
  V_PK_ADD_F16: [SKIP, SKIP, SKIP, SKIP, SKIP, "clamp", "op_sel", "op_sel_hi", "neg_lo", "neg_hi"],
  V_MOV_B32_dpp: ["vdst", "old", "src0", "dpp_ctrl", "row_mask", "bank_mask", "bound_ctrl"],
  V_MOV_B32_dpp8_gfx10: ["vdst", "old", "src0", "dpp8"],
  V_ADDC_U32_sdwa: [SKIP, SKIP, SKIP, SKIP, SKIP, "clamp", "dst_sel", "dst_unused", "src0_sel", "src1_sel"],
  S_ADDK_I32: ["sdst", "src0", "simm16"],
  S_BITSET0_B32: ["sdst", "src0", "sdst_in"],
  S_FMAAK_F32: ["sdst", "src0", "src1", "imm"],
  S_STORE_DWORD_IMM: ["sdata", "sbase", "offset", "cpol"],
  BUFFER_ATOMIC_ADD_OFFEN_RTN: ["vdata", "vdata_in", "vaddr", "srsrc", "soffset", "offset", "cpol"],
  TBUFFER_LOAD_FORMAT_X_OFFSET: ["vdata", "srsrc", "soffset", "offset", "format", "cpol", "swz"],
  SCRATCH_LOAD_DWORD_SADDR: ["vdst", "saddr", "offset", "cpol"],
  DS_WRITE2_B32: ["addr", "data0", "data1", "offset0", "offset1", "gds"],
  DS_READ_I8_D16: ["vdst", "addr", "offset", "gds", "vdst_in"],
  EXP: [SKIP, "src0", "src1", "src2", "src3"],
  IMAGE_GATHER4H_V2_V1: ["vdata", "vaddr", "srsrc", "ssamp", "dmask"],
  IMAGE_ATOMIC_ADD_FLT_NORTN_V1_V1_gfx12: [SKIP, SKIP, "rsrc", "dmask", "dim"],
  SI_SPILL_S32_SAVE: ["data", "addr"],
  SI_BLOCK_SPILL_V1024_RESTORE: ["vdata", "vaddr", "soffset", "offset", "mask"],
  SI_CALL: ["dst", "src0", "callee"],
  SI_TCRETURN: ["src0", "callee", "fpdiff"],
  SI_INDIRECT_DST_V1: ["vdst", "src", "idx", "offset", "val"],
};

/** The name for each of LLVM's numbers. Throws if the list above contradicts the tables. */
export function operandNamesById({ opcodes }: RawMachine): ReadonlyMap<number | undefined, OperandName> {
  const names = new Map<number | undefined, OperandName>();
  const ids = new Map<OperandName, number>();
  for (const [opcode, known] of Object.entries(KNOWN_OPERANDS)) {
    const operands = opcodes.find(({ name }) => name === opcode)?.operands;
    known.forEach((name, index) => {
      if (name === SKIP) return;
      const id = operands?.at(index)?.nameId;
      if (id === undefined || (names.get(id) ?? name) !== name || (ids.get(name) ?? id) !== id) {
        throw new Error(`operand ${index} of ${opcode} is not ${name}`);
      }
      names.set(id, name);
      ids.set(name, id);
    });
  }
  return names;
}
