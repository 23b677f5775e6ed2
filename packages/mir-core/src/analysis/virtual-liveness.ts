/** Which parts of which virtual registers are live into each block. `PartLiveness` has the rules. */
import type { MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { RegisterFlag, type VirtualOperand } from "../model/operand.ts";
import { isDebug, isDef, isPhi, readsValue } from "../model/query.ts";
import { controlFlow } from "./control-flow.ts";
import { PartLiveness } from "./part-liveness.ts";

/** A run of live units of a virtual register. */
export interface LivePart {
  readonly register: number;
  readonly offset: number;
  readonly width: number;
}

/**
 * For each block, by its place in `fn.blocks`, what is live into it, in order of register and offset.
 * A `PHI` reads each value at the end of the block that it comes from. A register without a class is one unit wide.
 */
export function liveVirtualParts(fn: MachineFunction): LivePart[][] {
  const cfg = controlFlow(fn);
  const units = new UnitNumbers(fn);
  const liveness = new PartLiveness(cfg, units.owners.length);
  fn.blocks.forEach(({ id, instructions }, block) => {
    const read = (operand: VirtualOperand): void => {
      if (readsValue(operand)) for (const unit of units.of(operand)) liveness.read(block, unit);
    };
    for (const each of instructions) {
      if (isDebug(each) || each.opcode === "BUNDLE") continue;
      const operands = each.operands.filter((operand) => operand.kind === "virtual");
      if (!isPhi(each)) operands.forEach(read);
      const results = operands.filter(isDef);
      for (const result of results) {
        if (!(result.flags & RegisterFlag.Undef)) continue;
        for (const unit of units.of({ ...result, part: undefined })) liveness.undefine(block, unit);
      }
      for (const unit of results.flatMap((result) => units.of(result))) {
        if (each.opcode === "IMPLICIT_DEF") liveness.undefine(block, unit);
        else liveness.write(block, unit);
      }
    }
    for (const successor of cfg.successors[block]) {
      for (const phi of fn.blocks[successor].instructions.filter(isPhi)) valuesFrom(phi, id).forEach(read);
    }
  });
  return liveness.solve().map((live) => units.runs(live));
}

function valuesFrom({ operands }: Instruction, blockId: number): VirtualOperand[] {
  return operands.filter((operand, index): operand is VirtualOperand => {
    const from = operands.at(index + 1);
    return operand.kind === "virtual" && from?.kind === "block" && from.block === blockId;
  });
}

/** One number for each unit of each virtual register. */
class UnitNumbers {
  /** For each number, its register. */
  readonly owners: number[] = [];
  /** For each register, its first number; and at the end, the count. */
  private readonly firsts: number[] = [0];

  constructor({ virtualRegisters }: MachineFunction) {
    for (const [register, each] of virtualRegisters.entries()) {
      for (let left = each ? (each.class?.width ?? 1) : 0; left > 0; left--) this.owners.push(register);
      this.firsts.push(this.owners.length);
    }
  }

  of({ register, part }: VirtualOperand): number[] {
    const first = this.firsts[register] + (part?.offset ?? 0);
    const end = Math.min(first + (part?.width ?? Infinity), this.firsts[register + 1]);
    return Array.from({ length: end - first }, (_, index) => first + index);
  }

  runs(numbers: readonly number[]): LivePart[] {
    const runs: { register: number; offset: number; width: number }[] = [];
    for (const number of numbers) {
      const register = this.owners[number];
      const offset = number - this.firsts[register];
      const last = runs.at(-1);
      if (last?.register === register && last.offset + last.width === offset) last.width++;
      else runs.push({ register, offset, width: 1 });
    }
    return runs;
  }
}
