import { assemble } from "@wavesmith/amdgpu-machine";
import { isDebug, physical, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { names, resultOf, type FactTable } from "../facts.ts";

/**
 * On some CPUs only a write to the whole of vcc updates the bit that branches test. Unless the last write in a
 * block is known to be one, vcc is copied to itself before the block's branch.
 */
export function refreshVccz(table: FactTable, instructions: readonly Instruction[]): readonly Instruction[] {
  const { target } = table;
  if (!target.code.hazards.hasStaleVccz) return instructions;
  const { vcc } = target;
  const end = instructions.findLastIndex((each) => !isEnding(table, each)) + 1;
  const branch = instructions.slice(end).find(({ opcode }) => opcode.startsWith("S_CBRANCH_VCC"));
  if (!branch) return instructions;
  for (let at = end - 1; at >= 0; at--) {
    const written = instructions[at].operands.filter((each) => resultOf(each) && names(each, vcc));
    if (written.length === 0 || table.of(instructions[at]).opcode.isMeta) continue;
    if (written.every((each) => resultOf(each) === vcc)) return instructions;
    break;
  }
  const isUndefined = branch.operands.some(
    (each) => each.kind === "physical" && each.flags & RegisterFlag.Undef,
  );
  const copy = assemble(target, "S_MOV_B64", [vcc, physical(vcc, isUndefined ? RegisterFlag.Undef : 0)]);
  return instructions.toSpliced(end, 0, copy);
}

function isEnding(table: FactTable, instruction: Instruction): boolean {
  return table.of(instruction).opcode.isTerminator || isDebug(instruction);
}
