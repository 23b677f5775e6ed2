/**
 * A load from partly resident memory may report a failure (TFE and LWE) in a dword after its data. Its intrinsic then
 * gives a structure of the two. The hardware writes that dword only on failure, and the data only on success.
 */
import type { IrInstruction, IrType } from "@wavesmith/llvm-ir";
import type { Context } from "../context.ts";
import { isPlain, misuse, resultPair } from "./rows.ts";

export interface LoadedType {
  readonly data: IrType;
  readonly hasReport: boolean;
}

export function loadedType(context: Context, call: IrInstruction): LoadedType {
  const { type } = call;
  if (isPlain(type)) return { data: type, hasReport: false };
  const [data, report] = resultPair(context, call);
  if (!isPlain(data) || report.text !== "i32") throw misuse(context, call);
  return { data, hasReport: true };
}
