/** Symbolic values. Two locations that hold the same `Value` object hold the same bits. */
import type { Block, Instruction, RegisterOperand } from "@wavesmith/mir-core";

/** An instruction of one of the two functions, as the proof meets it on one visit to its block. */
export interface ProgramPoint {
  readonly instruction: Instruction;
  readonly block: Block;
  readonly index: number;
  /** Counts instructions through the function, from 1. */
  readonly ordinal: number;
  readonly isOriginal: boolean;
  /** The registers that it read and what they held, to explain a finding with. */
  lastRead: Read | undefined;
}

/** A list of its own, as there is one for each run of each instruction, and arrays keep room to grow. */
export interface Read {
  readonly operand: RegisterOperand;
  readonly values: readonly Value[];
  readonly earlier: Read | undefined;
}

/** The register from which an instruction read a value. */
export function sourceOf(point: ProgramPoint | undefined, value: Value): RegisterOperand | undefined {
  let read = point?.lastRead;
  while (read && !read.values.includes(value)) read = read.earlier;
  return read?.operand;
}

export type ValueKind =
  /** The bits `number`. */
  | "constant"
  /** What the location `number` held on entry. */
  | "entry"
  /** The address that a frame starts at, which is a multiple of `number`. */
  | "base"
  /** What an opaque instruction gave. */
  | "result"
  /** Bits that mean nothing. `name` says how they came about. */
  | "junk"
  /** The function `name` of `inputs`. Interned. */
  | "derived"
  /** One of its two `inputs`, by the way that the lane came. */
  | "merge"
  /** The rest occur only in the original. This one is left undefined, so that any value will do. */
  | "undefined"
  /** Any of `inputs` will do, as they differ only where the original is undefined. */
  | "choice"
  /** No value will do: where paths met, no location held both of its `inputs`. */
  | "lost"
  /** No value is known to do, for the reason `name`. */
  | "unknown";

/** Why reading a value is a fault even without an original to compare with. */
export const Taint = {
  None: 0,
  /** On no path was it written, or has it outlived a call. */
  Unwritten: 1,
  /** On some path a callee destroyed it, though the call says that it is preserved. */
  Destroyed: 2,
} as const;

const NO_INPUTS: readonly Value[] = [];

export class Value {
  /** The `id` of the youngest value that it is built from; 0 if it is the same throughout a call. */
  birth: number;
  taint: number = Taint.None;
  /** A bit for each position in a mask at which some group of lanes may know its own bit of this value. */
  maskPositions = 0;
  point: ProgramPoint | undefined = undefined;
  number = 0n;
  /** The next derived value with the same hash. */
  next: Value | undefined = undefined;

  constructor(
    readonly id: number,
    readonly kind: ValueKind,
    readonly name = "",
    readonly inputs: readonly Value[] = NO_INPUTS,
  ) {
    this.birth = id;
  }

  get isMask(): boolean {
    return this.maskPositions !== 0;
  }

  is(name: string): boolean {
    return this.kind === "derived" && this.name === name;
  }
}

export const UNDEFINED = new Value(0, "undefined");

/** Whether `found`, in the allocated function, will do where the original has `wanted`. */
export function accepts(wanted: Value, found: Value): boolean {
  return (
    wanted === found || wanted === UNDEFINED || (wanted.kind === "choice" && wanted.inputs.includes(found))
  );
}

export function acceptsAll(wanted: readonly Value[], found: readonly Value[]): boolean {
  if (wanted.length !== found.length) return false;
  for (let index = 0; index < wanted.length; index++) if (!accepts(wanted[index], found[index])) return false;
  return true;
}

/** Whether more than one value will do. */
export function isOpen({ kind }: Value): boolean {
  return kind === "undefined" || kind === "choice";
}

/** Whether no value will do. */
export function isHopeless({ kind }: Value): boolean {
  return kind === "lost" || kind === "unknown";
}

export function alternatives(value: Value): readonly Value[] {
  return value.kind === "choice" ? value.inputs : [value];
}
