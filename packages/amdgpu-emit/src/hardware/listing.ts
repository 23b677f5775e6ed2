import {
  immediate,
  instruction as build,
  InstructionFlag,
  isInsideBundle,
  type Instruction,
} from "@wavesmith/mir-core";
import { mapOperands, offsetBy, withInstructionFlags } from "@wavesmith/mir-core/internal";
import type { Facts } from "./facts.ts";

/** Every instruction that is added inside a bundle is one word long. */
const ADDED_BYTES = 4;
const NONE = -1;

/** An instruction with one immediate and no other operand, such as a wait or a hint. */
export function control(opcode: string, value: number): Instruction {
  return build(opcode, [immediate(value)]);
}

/** A block's instructions, as a pass copies them and adds its own in between. */
export class Listing {
  readonly instructions: Instruction[] = [];
  /** How many were added since the last one that was kept. */
  private added = 0;
  private firstTerminator = NONE;
  /** The bytes added since the open bundle read the program counter; `NONE` if it has not. */
  private drift = NONE;

  /** Only terminators may follow a terminator, so one that is added among them goes before the first. */
  add(instruction: Instruction): void {
    if (this.firstTerminator === NONE) {
      this.instructions.push(instruction);
      this.added++;
    } else {
      this.instructions.splice(this.firstTerminator++, 0, instruction);
    }
  }

  /** Copies one of the block's own instructions. */
  keep(instruction: Instruction, { opcode }: Facts): void {
    if (isInsideBundle(instruction)) {
      this.keepInBundle(instruction);
    } else {
      if (opcode.isTerminator && this.firstTerminator === NONE)
        this.firstTerminator = this.instructions.length;
      this.drift = NONE;
      this.instructions.push(instruction);
    }
    this.added = 0;
  }

  private keepInBundle(instruction: Instruction): void {
    const { instructions } = this;
    for (let at = instructions.length - this.added; at < instructions.length; at++)
      instructions[at] = withInstructionFlags(
        instructions[at],
        instructions[at].flags | InstructionFlag.InsideBundle,
      );
    if (this.drift !== NONE) this.drift += this.added * ADDED_BYTES;
    instructions.push(this.drift > 0 ? movedOn(instruction, this.drift) : instruction);
    if (instruction.opcode === "S_GETPC_B64") this.drift = 0;
  }
}

/** A relative address counts from its own literal, so its offset must grow as the literal moves from `S_GETPC`. */
function movedOn(instruction: Instruction, bytes: number): Instruction {
  return mapOperands(instruction, (each) => (each.kind === "global" ? offsetBy(each, bytes) : each));
}
