import type { PhysicalRegister } from "@wavesmith/register-info";
import type { MemoryOperand } from "./memory-operand.ts";
import type { Metadata, Operand } from "./operand.ts";

/** The bits of an instruction's `flags`. */
export const InstructionFlag = {
  /** Part of the bundle that the instruction before it is in, or opens. */
  InsideBundle: 1 << 0,
  FrameSetup: 1 << 1,
  FrameDestroy: 1 << 2,
  NoNaNs: 1 << 3,
  NoInfinities: 1 << 4,
  NoSignedZeros: 1 << 5,
  AllowReciprocal: 1 << 6,
  AllowContraction: 1 << 7,
  ApproximateFunctions: 1 << 8,
  AllowReassociation: 1 << 9,
  NoUnsignedWrap: 1 << 10,
  NoSignedWrap: 1 << 11,
  Exact: 1 << 12,
  NoFloatException: 1 << 13,
  NoMerge: 1 << 14,
  Unpredictable: 1 << 15,
  NotConvergent: 1 << 16,
  NonNegative: 1 << 17,
  Disjoint: 1 << 18,
  NoUnsignedSignedWrap: 1 << 19,
  SameSign: 1 << 20,
  InBounds: 1 << 21,
} as const;

/** A call's entry in its function's `callSites`. It travels with the call, so no pass need renumber it. */
export interface CallSite {
  /** Which register carries which argument. */
  readonly fwdArgRegs: readonly { readonly arg: number; readonly reg: PhysicalRegister }[];
  readonly calleeTypeIds: readonly bigint[];
}

/** A call's entry in its function's `calledGlobals`. */
export interface CalledGlobal {
  readonly callee: string;
  readonly flags: number;
}

/** What few instructions carry after their operands. */
export interface InstructionExtras {
  readonly preSymbol?: string;
  readonly postSymbol?: string;
  readonly heapAllocMarker?: Metadata;
  readonly pcSections?: Metadata;
  /** Annotations that relax the memory model: `mmra`. Read, but not printed, as llc would refuse it. */
  readonly memoryModel?: Metadata;
  readonly cfiType?: number;
  readonly deactivationSymbol?: string;
  readonly debugInstructionNumber?: number;
  readonly debugLocation?: Metadata;
  readonly callSite?: CallSite;
  readonly calledGlobal?: CalledGlobal;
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
