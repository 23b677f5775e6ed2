import { byteType, type LowLevelType } from "./low-level-type.ts";
import type { IrLocal, Metadata, StackOperand, SymbolOperand } from "./operand.ts";

/** What the address of an access is based on. */
export type MemoryPointer =
  | StackOperand
  | { readonly kind: "ir-value"; readonly value: IrLocal }
  | { readonly kind: "ir-global"; readonly symbol: SymbolOperand }
  /** A constant such as `ptr addrspace(1) poison`, in the IR's own syntax. */
  | { readonly kind: "ir-constant"; readonly text: string }
  | { readonly kind: "area"; readonly area: "stack" | "got" | "jump-table" | "constant-pool" }
  | { readonly kind: "call-entry"; readonly symbol: SymbolOperand }
  /** A resource that only the target knows. */
  | { readonly kind: "custom"; readonly name: string };

export type AtomicOrdering = "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";

export interface Atomicity {
  /** `undefined` for the whole system. */
  readonly scope: string | undefined;
  readonly ordering: AtomicOrdering | undefined;
  /** The ordering of a compare-and-swap that fails. */
  readonly failureOrdering: AtomicOrdering | undefined;
}

/** What the IR knew about an access, such as its `tbaa` or its `range`. */
export interface MemoryAnnotation {
  readonly name: string;
  readonly node: Metadata;
}

/** What an instruction loads or stores: one entry after `::`. */
export interface MemoryOperand {
  readonly loads: boolean;
  readonly stores: boolean;
  /** Such as `volatile`, `invariant` and `dereferenceable`, and the target's own. */
  readonly flags: readonly string[];
  readonly atomicity: Atomicity | undefined;
  /** What is accessed; `undefined` if its size is not known. */
  readonly type: LowLevelType | undefined;
  readonly pointer: MemoryPointer | undefined;
  readonly offset: number | bigint;
  /** The alignment of `pointer`, before `offset` is added. */
  readonly baseAlignment: number;
  readonly annotations: readonly MemoryAnnotation[];
  /** 0 where the text gives none. */
  readonly addressSpace: number;
}

export interface StackAccess {
  readonly access: "load" | "store";
  readonly slot: StackOperand;
  readonly offset: number;
  readonly bytes: number;
  /** The alignment of the slot's start. */
  readonly alignment: number;
  readonly addressSpace: number;
}

const NONE: readonly never[] = [];

/** The memory operand of a plain load from, or store to, a stack object. */
export function stackAccess(access: StackAccess): MemoryOperand {
  return {
    loads: access.access === "load",
    stores: access.access === "store",
    flags: NONE,
    atomicity: undefined,
    type: byteType(access.bytes),
    pointer: access.slot,
    offset: access.offset,
    baseAlignment: access.alignment,
    annotations: NONE,
    addressSpace: access.addressSpace,
  };
}
