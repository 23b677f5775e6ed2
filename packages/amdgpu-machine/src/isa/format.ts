/**
 * The layout of the packed encoding tables, which `tools/tables` writes and `encodings.ts` reads.
 *
 * An instruction's bits are its encoding's base bits, exclusive-ored with those of its fields. Each
 * field places a number: a plain one, or the code of a register or constant (see `Code`).
 */

/**
 * The columns of a dictionary, whose keys are MIR's names for the opcodes. Similar CPUs share a dictionary:
 * `Members` has a bit for each of them that has the entry. `Layout` and `Name` index `layouts` and `names`.
 * `IsAlias` is 1 if another entry stands for the same bits. The base dwords come last.
 */
export const Column = { Members: 0, Layout: 1, Name: 2, IsAlias: 3, Base: 4 } as const;

/** The dictionaries, each under the name of its first member. */
export type Dictionaries = Readonly<Record<string, readonly string[]>>;

/** What the CPUs share. */
export interface PackedEncodings {
  /** For each dictionary, the instruction sets that share it, separated by spaces. */
  readonly members: readonly string[];
  /** A mnemonic without its suffix, then a space and the operation, unless that is the mnemonic in capitals. */
  readonly names: readonly string[];
  /**
   * Separated by `;`: the form; the extension; a row of indices into `fields`; the text from the
   * mnemonic's suffix to the last operand, with `{N}` for field N; and the modifiers, separated by spaces.
   * A modifier is a fixed word, `style=field`, or `style=default/field.bit/…` for a list such as `op_sel`.
   */
  readonly layouts: readonly string[];
  /** `name kind type row`. The row has dwords, `Accepts` bits, implied bits, tie, and then the runs. */
  readonly fields: readonly string[];
}

export type FieldKind =
  | "register"
  /** A register or a constant. */
  | "source"
  /** A constant that always follows the instruction. */
  | "literal"
  /** The result of an SDWA comparison, where `vcc` has the code 0. */
  | "sdwa-mask"
  | "unsigned"
  | "signed"
  /** A number that may be given with either sign. */
  | "bits"
  | "branch"
  /** `SourceModifier` bits. */
  | "modifiers"
  /** An operand that MIR has and the hardware lacks. */
  | "unused";

/** Which inline constants a source has, and how its literal is widened. */
export type ValueType =
  | "b32"
  | "i16"
  | "f16"
  | "bf16"
  | "v2i16"
  | "v2f16"
  | "v2bf16"
  /** Packed halves, where an inline constant fills both. */
  | "splat16"
  | "u64"
  | "i64"
  | "f64";

/** What a register or source field takes. */
export const Accepts = {
  Sgpr: 1 << 0,
  Vgpr: 1 << 1,
  Agpr: 1 << 2,
  /** Vector registers from 128 on. */
  UpperVgpr: 1 << 3,
  /** Its vector registers are halves, such as `v1.h`. */
  Half: 1 << 4,
  Vcc: 1 << 5,
  M0: 1 << 6,
  Exec: 1 << 7,
  Null: 1 << 8,
  /** The apertures, `src_scc` and the like. */
  Special: 1 << 9,
  Literal: 1 << 10,
} as const;

/** A register's code is its hardware number, with these bits. */
export const Code = { Index: 0xff, Vector: 1 << 8, Accumulator: 1 << 9, HighHalf: 1 << 10 } as const;

/** The bits of MIR's `src0_modifiers` and its like. Some have two meanings, told apart by the form. */
export const SourceModifier = {
  Neg: 1,
  Abs: 2,
  NegHi: 2,
  OpSel: 4,
  OpSelHi: 8,
  DstOpSel: 8,
  Sext: 16,
} as const;

/** In place of a field's dwords: as many as a lane mask has. */
export const MASK_DWORDS = -1;
/** In place of a field's dwords: as many as an image instruction's other operands call for. */
export const IMAGE_DWORDS = 0;

/** A run is three numbers: the first bit of the value, its place in the instruction, and a count of bits. */
export const RUN_LENGTH = 3;

/** The `fi` of a DPP8 instruction is the whole code that marks it as one. */
export const DPP8_CODE = 0xe9;
export const DPP8_FETCH_INACTIVE_CODE = 0xea;

const IMAGE_VARIANT = /_V\d+(_V\d+)?(_nsa)?(_gfx\d+a?|_vi)?$/;

/** The key of an opcode. Image opcodes that differ only in the widths of their registers share one. */
export function encodingKey(opcode: string, operandCount: number): string {
  return opcode.startsWith("IMAGE_") ? opcode.replace(IMAGE_VARIANT, `/${operandCount}`) : opcode;
}
