import type { Part, PhysicalRegister, ReadonlyRegisterSet } from "@wavesmith/register-info";

/** The bits of a register operand's `flags`. */
export const RegisterFlag = {
  Def: 1 << 0,
  Implicit: 1 << 1,
  Dead: 1 << 2,
  Killed: 1 << 3,
  /** On a use: the value does not matter. On the definition of a part: nor do the other parts. */
  Undef: 1 << 4,
  /** Reads a value that was defined inside the same bundle. */
  Internal: 1 << 5,
  EarlyClobber: 1 << 6,
  Debug: 1 << 7,
  Renamable: 1 << 8,
} as const;

/** The `tiedTo` of an operand that has no tie of its own. */
export const NOT_TIED = -1;

interface RegisterOperandFields {
  /** `RegisterFlag` bits. */
  readonly flags: number;
  /**
   * On a use with `(tied-def N)`, the index N. Ties that the opcode declares are not repeated
   * here: ask `tiedDefIndex`, which knows both.
   */
  readonly tiedTo: number;
}

export interface VirtualOperand extends RegisterOperandFields {
  readonly kind: "virtual";
  /** An index into the function's `virtualRegisters`. */
  readonly register: number;
  readonly part: Part | undefined;
}

export interface PhysicalOperand extends RegisterOperandFields {
  readonly kind: "physical";
  readonly register: PhysicalRegister;
}

/** `$noreg`. */
export interface NoRegisterOperand extends RegisterOperandFields {
  readonly kind: "no-register";
}

export type RegisterOperand = VirtualOperand | PhysicalOperand;

export interface ImmediateOperand {
  readonly kind: "immediate";
  /** A `bigint` only where a `number` would not be exact. */
  readonly value: number | bigint;
}

export interface BlockOperand {
  readonly kind: "block";
  /** A block's `id`. */
  readonly block: number;
}

/** `%stack.N` or `%fixed-stack.N`. */
export interface StackOperand {
  readonly kind: "stack";
  /** A stack object's `id`. Fixed objects are numbered apart. */
  readonly object: number;
  readonly fixed: boolean;
}

/** `@name`, or `&name` for a symbol that the IR does not declare. */
export interface SymbolOperand {
  readonly kind: "global" | "external";
  readonly name: string;
  readonly offset: number | bigint;
  readonly targetFlags: readonly string[];
}

/** What a call leaves intact. */
export interface RegisterMask {
  /** The target's name for it; `undefined` for a `CustomRegMask`. */
  readonly name: string | undefined;
  readonly preserved: ReadonlyRegisterSet;
}

export interface RegisterMaskOperand {
  readonly kind: "register-mask";
  readonly mask: RegisterMask;
}

export type Operand =
  | RegisterOperand
  | NoRegisterOperand
  | ImmediateOperand
  | BlockOperand
  | StackOperand
  | SymbolOperand
  | RegisterMaskOperand;
