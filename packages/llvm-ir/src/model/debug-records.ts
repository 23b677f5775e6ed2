import type { IrDebugRecord } from "./code.ts";

/** The kinds of record, by the names of `#dbg_` records and of `llvm.dbg.` intrinsics. */
export const DEBUG_RECORD_KINDS: ReadonlyMap<string, IrDebugRecord["kind"]> = new Map([
  ["value", "value"],
  ["declare", "declare"],
  ["declare_value", "value"],
  ["addr", "declare"],
  ["assign", "assign"],
  ["label", "label"],
]);
export const DEBUG_INTRINSIC = "llvm.dbg.";
