import type { PhysicalRegister, RegisterClass } from "@wavesmith/register-info";

/** One explicit operand, as an opcode declares it. */
export interface OperandDescription {
  /** The target's name for it, such as `vaddr`, where it has one. */
  readonly name: string | undefined;
  /** What it takes. `source` is a register or an immediate; `any` is left open by the opcode. */
  readonly type: "register" | "immediate" | "source" | "block" | "any";
  readonly class: RegisterClass | undefined;
  /** On a use, the definition that must get the same register; otherwise `NOT_TIED`. */
  readonly tiedTo: number;
  readonly earlyClobber: boolean;
  /** On a generic opcode, operands with the same index have the same type, which MIR prints once. */
  readonly typeIndex?: number;
}

/** What a target knows about an opcode. Interned and frozen. */
export interface Opcode {
  readonly name: string;
  /** How many of `operands`, from the first, are definitions. */
  readonly defCount: number;
  readonly operands: readonly OperandDescription[];
  readonly implicitDefs: readonly PhysicalRegister[];
  readonly implicitUses: readonly PhysicalRegister[];
  readonly isVariadic: boolean;
  readonly isTerminator: boolean;
  readonly isBranch: boolean;
  readonly isIndirectBranch: boolean;
  /** Control never reaches the instruction after it. */
  readonly isBarrier: boolean;
  readonly isCall: boolean;
  readonly isReturn: boolean;
  /** Gives no machine code. */
  readonly isMeta: boolean;
  /** One of GlobalISel's `G_` opcodes. */
  readonly isGeneric: boolean;
  readonly isMoveImmediate: boolean;
  readonly isRematerializable: boolean;
  readonly isConvergent: boolean;
  readonly mayLoad: boolean;
  readonly mayStore: boolean;
  readonly hasSideEffects: boolean;
}
