/**
 * How selection tells emission where the values are that debug info names. An IR value is cut into pieces of at most
 * a dword. Right after the instruction that computes a piece stands its mark: a `DBG_VALUE` of its register.
 * The line and the column of a `DBG_VALUE` mean nothing to LLVM, so a mark has there the piece's number, and what made it.
 * Emission ignores a mark whose register was last written by something else, so a pass that misplaces one only loses it.
 */
import {
  scalarTypeOf,
  type DataLayout,
  type IrMetadataNode,
  type IrType,
  type IrValue,
} from "@wavesmith/llvm-ir";
import type { Instruction, Metadata } from "@wavesmith/mir-core";

const MOST_PIECES = 256;
const DWORD_BITS = 32;
/** Clang adds the first part to say which address space a variable's own memory is in. It does not change a value. */
const PLAIN_EXPRESSION =
  /^(?:DW_OP_constu \d+ DW_OP_swap DW_OP_xderef )?(?:DW_OP_stack_value )?(?:DW_OP_LLVM_fragment (\d+) (\d+) )?$/;

const MARK = /^!DILocation\(line: (\d+)(?:, column: (\d+))?, .*isImplicitCode: true\)$/;
const COLUMNS = 2 ** 16;

/** What wrote a register. Any other number stands for a source location: see `makerAt`. */
export const Maker = {
  /** Nothing in its block, as for a phi or an argument. */
  Arrival: 0,
  /** Loads are merged, and so do not keep their locations. */
  Load: 1,
  Unlocated: 2,
} as const;

export interface Mark {
  readonly piece: number;
  readonly maker: number;
}

/** Each piece is in the low `bits` of a register. */
export interface Pieces {
  readonly count: number;
  readonly bits: number;
}

/** Some bits of a source variable. */
export interface Fragment {
  readonly offset: number;
  /** `Infinity` for all the rest. */
  readonly bits: number;
}

/** `undefined` for a type that is not followed, such as `i1`, whose lanes share a register. */
export function piecesOf(type: IrType, layout: DataLayout): Pieces | undefined {
  const element = scalarTypeOf(type);
  if (element.kind !== "integer" && element.kind !== "float" && element.kind !== "pointer") return undefined;
  const elementBits = layout.bitsOf(element);
  if (![8, 16, 32, 64, 128].includes(elementBits)) return undefined;
  const bits = Math.min(elementBits, DWORD_BITS);
  const count = ((type.kind === "vector" ? type.length : 1) * elementBits) / bits;
  return count <= MOST_PIECES ? { count, bits } : undefined;
}

/** `value` is an IR value's id. */
export function pieceNumber(value: number, index: number): number {
  return value * MOST_PIECES + index;
}

/** The id of the IR value that a piece belongs to. */
export function valueOfPiece(number: number): number {
  return Math.floor(number / MOST_PIECES);
}

/** For an instruction that has this source location. */
export function makerAt(location: Metadata | undefined): number {
  const id = Number(location?.slice(1));
  return id >= 0 ? Maker.Unlocated + 1 + (id % (COLUMNS - Maker.Unlocated - 1)) : Maker.Unlocated;
}

/** The location of a mark. `scope` has the fields that say which copy of its variable it is of. */
export function markLocation({ piece, maker }: Mark, scope: string): Metadata {
  return `!DILocation(line: ${piece}, column: ${maker}, ${scope}, isImplicitCode: true)`;
}

export function markOf({ opcode, extras }: Instruction): Mark | undefined {
  const match = opcode === "DBG_VALUE" && MARK.exec(extras?.debugLocation ?? "");
  return match ? { piece: Number(match[1]), maker: Number(match.at(2) ?? 0) } : undefined;
}

/** What part of its variable a `DIExpression` speaks of, if it computes nothing. */
export function plainFragment(expression: IrMetadataNode | undefined): Fragment | undefined {
  const words = expression?.operands.map((each) => (each?.kind === "string" ? `${each.text} ` : "?"));
  const match = words && PLAIN_EXPRESSION.exec(words.join(""));
  return match ? { offset: Number(match.at(1) ?? 0), bits: Number(match.at(2) ?? Infinity) } : undefined;
}

/** Clang reaches an alloca through a flat pointer. */
export function withoutSpaceCast(pointer: IrValue): IrValue {
  return pointer.kind === "instruction" && pointer.opcode === "addrspacecast" ? pointer.operands[0] : pointer;
}
