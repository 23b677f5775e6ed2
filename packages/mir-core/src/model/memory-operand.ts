import type { StackOperand } from "./operand.ts";

/** What an instruction loads or stores: one entry after `::`. */
export interface MemoryOperand {
  readonly loads: boolean;
  readonly stores: boolean;
  /** Such as `volatile`, `invariant` and `dereferenceable`. */
  readonly flags: readonly string[];
  readonly pointer: StackOperand | undefined;
  readonly offset: number;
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

/** The memory operand of a plain load from, or store to, a stack object. */
export function stackAccess({ access, slot, offset, addressSpace }: StackAccess): MemoryOperand {
  return {
    loads: access === "load",
    stores: access === "store",
    flags: [],
    pointer: slot,
    offset,
    addressSpace,
  };
}
