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
  /** Never set. It gives both kinds of register operand one shape, which V8 reads faster. */
  readonly part?: undefined;
}

/** `$noreg`. */
export interface NoRegisterOperand extends RegisterOperandFields {
  readonly kind: "no-register";
}

export type RegisterOperand = VirtualOperand | PhysicalOperand;

/** A value or block of the IR function: its name, or its number if it has none. */
export type IrLocal = string | number;

/** A metadata node in the IR's own syntax, such as `!12` or `!DIExpression()`. */
export type Metadata = string;

/** Any operand but a register may carry `target-flags(...)`. */
interface TargetFlagged {
  readonly targetFlags?: readonly string[];
}

export interface ImmediateOperand extends TargetFlagged {
  readonly kind: "immediate";
  /** A `bigint` only where a `number` would not be exact. */
  readonly value: number | bigint;
}

export interface BlockOperand extends TargetFlagged {
  readonly kind: "block";
  /** A block's `id`. */
  readonly block: number;
}

/** `%stack.N` or `%fixed-stack.N`. */
export interface StackOperand extends TargetFlagged {
  readonly kind: "stack";
  /** A stack object's `id`. Fixed objects are numbered apart. */
  readonly object: number;
  readonly fixed: boolean;
}

/** `@name`, or `&name` for a symbol that the IR does not declare. `@7` has the name `7`. */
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
  /** The registers that a `CustomRegMask` named in the text. A mask that a pass makes leaves this out. */
  readonly listed?: readonly PhysicalRegister[];
}

export interface RegisterMaskOperand {
  readonly kind: "register-mask";
  readonly mask: RegisterMask;
}

/** `%subreg.sub0`, as `REG_SEQUENCE` and `INSERT_SUBREG` take it. */
export interface PartOperand {
  readonly kind: "part";
  readonly part: Part;
}

/** `i32 7`: an integer of any width. */
export interface TypedImmediateOperand extends TargetFlagged {
  readonly kind: "typed-immediate";
  readonly bits: number;
  readonly value: bigint;
}

export type FloatType = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

/** `float 1.0`. */
export interface FloatOperand extends TargetFlagged {
  readonly kind: "float";
  readonly type: FloatType;
  /** The value, or as a `bigint` its bits. As in the IR, a `float` has the bits of the equal `double`. */
  readonly value: number | bigint;
}

/** `%const.N` or `%jump-table.N`. */
export interface TableOperand extends TargetFlagged {
  readonly kind: "constant" | "jump-table";
  /** The `id` of an entry in the function's `constants` or `jumpTable`. */
  readonly entry: number;
  readonly offset: number | bigint;
}

/** `target-index(name)`, or the assembler's label `<mcsymbol name>`. */
export interface LabelOperand extends TargetFlagged {
  readonly kind: "target-index" | "mc-symbol";
  readonly name: string;
  readonly offset: number | bigint;
}

/** `blockaddress(@function, %ir-block.name)`. */
export interface BlockAddressOperand extends TargetFlagged {
  readonly kind: "block-address";
  readonly function: string;
  readonly block: IrLocal;
  readonly offset: number | bigint;
}

/** `liveout(...)`: the registers that are live after a patch point. */
export interface LiveOutOperand {
  readonly kind: "live-out";
  readonly registers: readonly PhysicalRegister[];
}

export interface MetadataOperand {
  readonly kind: "metadata";
  readonly node: Metadata;
}

/** The operand of `CFI_INSTRUCTION`, such as `offset $x1, -8`. */
export interface CallFrameOperand {
  readonly kind: "call-frame";
  readonly directive: string;
  readonly arguments: readonly (PhysicalRegister | number)[];
}

/** `intrinsic(@llvm.name)`. */
export interface IntrinsicOperand {
  readonly kind: "intrinsic";
  readonly name: string;
}

/** `intpred(eq)` or `floatpred(olt)`. */
export interface PredicateOperand {
  readonly kind: "predicate";
  readonly domain: "int" | "float";
  readonly predicate: string;
}

/** `shufflemask(0, undef)`. */
export interface ShuffleMaskOperand {
  readonly kind: "shuffle-mask";
  readonly elements: readonly (number | undefined)[];
}

/** `dbg-instr-ref(1, 0)`: an operand of the instruction with that `debugInstructionNumber`. */
export interface DebugReferenceOperand {
  readonly kind: "debug-reference";
  readonly instruction: number;
  readonly operand: number;
}

/** `lanemask(0x3)`: LLVM's mask of a register's parts. */
export interface PartMaskOperand {
  readonly kind: "part-mask";
  readonly mask: bigint;
}

export type Operand =
  | RegisterOperand
  | NoRegisterOperand
  | ImmediateOperand
  | BlockOperand
  | StackOperand
  | SymbolOperand
  | RegisterMaskOperand
  | PartOperand
  | TypedImmediateOperand
  | FloatOperand
  | TableOperand
  | LabelOperand
  | BlockAddressOperand
  | LiveOutOperand
  | MetadataOperand
  | CallFrameOperand
  | IntrinsicOperand
  | PredicateOperand
  | ShuffleMaskOperand
  | DebugReferenceOperand
  | PartMaskOperand;
