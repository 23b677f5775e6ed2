import type { MemoryOperand } from "./memory-operand.ts";
import type { Operand } from "./operand.ts";

/** The bits of an instruction's `flags`. */
export const InstructionFlag = {
  /** Part of the bundle that the instruction before it is in, or opens. */
  InsideBundle: 1 << 0,
  FrameSetup: 1 << 1,
  FrameDestroy: 1 << 2,
} as const;

/** What few instructions carry after their operands. */
export interface InstructionExtras {
  readonly debugLocation?: string;
}

export interface Instruction {
  /** The opcode's name. `Target.opcode` describes it. */
  readonly opcode: string;
  /** In LLVM's order: explicit definitions, explicit uses, then implicit operands. */
  readonly operands: readonly Operand[];
  /** `InstructionFlag` bits. */
  readonly flags: number;
  readonly memory: readonly MemoryOperand[];
  readonly extras: InstructionExtras | undefined;
  /** Its line in the text that it was read from; 0 if a pass made it. */
  readonly line: number;
}
