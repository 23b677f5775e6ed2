/** The inside of a function. */
import type { IrConstant } from "./constants.ts";
import type { IrAttachments, IrMetadata, IrMetadataNode } from "./metadata.ts";
import type { IrOpcode } from "./opcodes.ts";
import type { IrAttributes } from "./summary.ts";
import type { IrType } from "./types.ts";

export type IrValue = IrConstant | IrArgument | IrInstruction | IrInlineAssembly | IrMetadataValue;

/** The attributes of a parameter, an argument or a result. */
export interface IrAttributed {
  readonly attributes: IrAttributes;
  /** The type that `byval`, `byref`, `sret`, `elementtype`, `inalloca` or `preallocated` names. */
  readonly pointeeType: IrType | undefined;
}

export interface IrArgument extends IrAttributed {
  readonly kind: "argument";
  readonly type: IrType;
  /** Its place among the parameters. */
  readonly id: number;
  /** Without the `%`; `undefined` for a numbered value. */
  readonly name: string | undefined;
}

export interface IrInlineAssembly {
  readonly kind: "assembly";
  readonly type: IrType;
  readonly text: string;
  readonly constraints: string;
  readonly hasSideEffects: boolean;
  readonly alignsStack: boolean;
}

/** An argument of type `metadata`. */
export interface IrMetadataValue {
  readonly kind: "metadata";
  readonly type: IrType;
  readonly metadata: IrMetadata;
}

export type IrOrdering = "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";

export interface IrAtomicity {
  readonly ordering: IrOrdering;
  /** Of a `cmpxchg`. */
  readonly failureOrdering: IrOrdering | undefined;
  /** The name in `syncscope`; empty for the whole system. */
  readonly scope: string;
}

export interface IrOperandBundle {
  readonly tag: string;
  readonly operands: readonly IrValue[];
}

export interface IrCallSite {
  readonly callingConvention: string;
  /** Function attributes, groups resolved. */
  readonly attributes: IrAttributes;
  readonly returnAttributes: IrAttributes;
  /** One for each argument. */
  readonly arguments: readonly IrAttributed[];
  readonly bundles: readonly IrOperandBundle[];
}

/** A `#dbg_` record, or a call of the `llvm.dbg.` intrinsic that it replaces. */
export interface IrDebugRecord {
  readonly kind: "value" | "declare" | "assign" | "label";
  /** Usually one; the members of a `DIArgList`; or none. */
  readonly values: readonly IrValue[];
  /** A `DILocalVariable` or a `DILabel`. */
  readonly variable: IrMetadataNode | undefined;
  readonly expression: IrMetadataNode | undefined;
  readonly location: IrMetadataNode | undefined;
}

/** Every instruction has every field; those that its opcode does not use are empty. */
export interface IrInstruction {
  readonly kind: "instruction";
  readonly opcode: IrOpcode;
  /** Of the result. */
  readonly type: IrType;
  /** Dense and in the text's order, counting on from the arguments' ids. */
  readonly id: number;
  /** Without the `%`; `undefined` for a numbered value. */
  readonly name: string | undefined;
  /** The index of its block. */
  readonly block: number;
  /** In the text's order, except that a call's callee is last. A `switch` has its value, then each case's. */
  readonly operands: readonly IrValue[];
  /** Indices of blocks: a terminator's successors (the default first), or where each operand of a `phi` comes from. */
  readonly targets: readonly number[];
  /** Bits of `IrFlag`. */
  readonly flags: number;
  /** A comparison's predicate, or the operation of an `atomicrmw`. */
  readonly predicate: string;
  /** What an `alloca` allocates, what a `getelementptr` indexes, or a call's function type. */
  readonly elementType: IrType | undefined;
  /** Of `extractvalue` and `insertvalue`; or the mask of a `shufflevector`, with -1 for poison. */
  readonly indices: readonly number[];
  readonly align: number | undefined;
  readonly atomicity: IrAtomicity | undefined;
  readonly call: IrCallSite | undefined;
  /** Its `!dbg`. */
  readonly debugLocation: IrMetadataNode | undefined;
  /** All but `!dbg`. */
  readonly metadata: IrAttachments;
  /** The records that stand before it. */
  readonly debugRecords: readonly IrDebugRecord[];
  readonly line: number;
  readonly column: number;
}

export interface IrBlock {
  readonly index: number;
  /** The label, which may be a number. */
  readonly name: string;
  /** The phis come first and the terminator last. */
  readonly instructions: readonly IrInstruction[];
  /** One entry for each edge. */
  readonly successors: readonly number[];
  readonly predecessors: readonly number[];
}

export interface IrBody {
  /** In the text's order. The first is the entry. */
  readonly blocks: readonly IrBlock[];
  /** The blocks that can be reached, in reverse postorder: a value's definition comes before its uses, those in phis apart. */
  readonly order: readonly number[];
  /** One more than the last `id`. */
  readonly valueCount: number;
}
