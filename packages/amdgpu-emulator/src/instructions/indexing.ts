/** Register operands that M0 moves. Such an instruction is run as the plain one with the registers that it reaches. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { outOfBounds } from "../fault.ts";
import { FIRST_AGPR_ROW } from "../machine/waits.ts";
import type { Table } from "./behaviour.ts";

interface RelativeMove {
  readonly operation: string;
  readonly moved: readonly string[];
}

const RELATIVE_MOVES: Table<RelativeMove> = {
  V_MOVRELS_B32: { operation: "V_MOV_B32", moved: ["src0"] },
  V_MOVRELD_B32: { operation: "V_MOV_B32", moved: ["vdst"] },
  V_MOVRELSD_B32: { operation: "V_MOV_B32", moved: ["src0", "vdst"] },
  S_MOVRELS_B32: { operation: "S_MOV_B32", moved: ["src0"] },
  S_MOVRELS_B64: { operation: "S_MOV_B64", moved: ["src0"] },
  S_MOVRELD_B32: { operation: "S_MOV_B32", moved: ["sdst"] },
  S_MOVRELD_B64: { operation: "S_MOV_B64", moved: ["sdst"] },
};

/** After `s_set_gpr_idx_on`, M0 holds the index, and from this bit one for each of these operands. */
export const INDEXED_OPERANDS_SHIFT = 12;
export const INDEX_MASK = 0xff;
const INDEXED_OPERANDS = ["src0", "src1", "src2", "vdst"];

export function isRelativeMove({ operation }: DecodedInstruction): boolean {
  return RELATIVE_MOVES[operation] !== undefined;
}

function shifted(
  instruction: DecodedInstruction,
  names: readonly string[],
  bank: string,
  by: number,
): DecodedInstruction {
  const operands = { ...instruction.operands };
  for (const name of names) {
    const operand = operands[name];
    if (operand?.value.kind !== "register" || operand.value.bank !== bank) continue;
    const index = operand.value.index + by;
    if (index + operand.value.dwords > (bank === "vgpr" ? FIRST_AGPR_ROW : FIRST_AGPR_ROW / 2)) {
      throw outOfBounds(`the index ${by} in m0 reaches past the last register`);
    }
    operands[name] = { ...operand, value: { ...operand.value, index } };
  }
  return { ...instruction, operands };
}

/** What a relative move, or a vector instruction in indexing mode, does for a value of M0. */
export function indexedBy(instruction: DecodedInstruction, m0: number): DecodedInstruction {
  const move = RELATIVE_MOVES[instruction.operation];
  if (move) {
    const { operation, moved } = move;
    return shifted(
      { ...instruction, operation },
      moved,
      operation.startsWith("V_") ? "vgpr" : "sgpr",
      m0 >>> 0,
    );
  }
  const names = INDEXED_OPERANDS.filter((_, bit) => (m0 >> (INDEXED_OPERANDS_SHIFT + bit)) & 1);
  return shifted(instruction, names, "vgpr", m0 & INDEX_MASK);
}
