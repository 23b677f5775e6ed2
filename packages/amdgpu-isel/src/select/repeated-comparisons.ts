/** Each scalar select sets SCC for itself. In a run of selects by one comparison, the first does so for all. */
import type { Instruction, Operand } from "@wavesmith/mir-core";

const COMPARISON = /^S_(BIT)?CMP/;
/** They leave SCC as it is, and no later pass puts anything that changes it in their place. */
const IN_RUN: ReadonlySet<string> = new Set(["S_CSELECT_B32", "S_MOV_B32", "DBG_VALUE"]);

/** The instructions are in SSA form, so the same register has the same value. */
export function withoutRepeatedComparisons(instructions: readonly Instruction[]): Instruction[] {
  let last: Instruction | undefined;
  return instructions.filter((instruction) => {
    const { opcode, operands } = instruction;
    if (IN_RUN.has(opcode)) return true;
    if (last?.opcode === opcode && last.operands.every((each, place) => isSame(each, operands[place])))
      return false;
    last = COMPARISON.test(opcode) ? instruction : undefined;
    return true;
  });
}

function isSame(a: Operand, b: Operand): boolean {
  if (a.kind === "virtual") return b.kind === "virtual" && a.register === b.register && a.part === b.part;
  // The implicit operands of one opcode are shared.
  return a.kind === "immediate" ? b.kind === "immediate" && a.value === b.value : a === b;
}
