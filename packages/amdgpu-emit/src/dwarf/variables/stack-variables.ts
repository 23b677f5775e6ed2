/** Finds the source variables that live in a stack object. One of no size stands for a variable in the object before it. */
import { plainFragment, type Fragment } from "@wavesmith/amdgpu-machine";
import type { IrDebugRecord } from "@wavesmith/llvm-ir";
import type { StackObject } from "@wavesmith/mir-core";
import { lookUp } from "../look-up.ts";
import type { Variable } from "./assignments.ts";
import type { Declarations } from "./declarations.ts";

export interface OnStack extends Fragment {
  /** The offset in the frame. */
  readonly address: number;
}

export function stackVariables(
  stack: readonly StackObject[],
  records: readonly IrDebugRecord[],
  declarations: Declarations,
): Map<Variable, OnStack> {
  const declares = new Map<string, IrDebugRecord[]>();
  for (const record of records.filter(({ kind }) => kind === "declare")) {
    const key = [record.variable, record.location].map((node) => `!${node?.id ?? ""}`).join();
    lookUp(declares, key, () => []).push(record);
  }
  const found = new Map<Variable, OnStack>();
  let home: StackObject | undefined;
  for (const object of stack) {
    if (object.size > 0 || object.type !== "default") home = object;
    const { debug } = object;
    const { offset: address, size } = home ?? object;
    const matches = debug && declares.get([debug.variable, debug.location].join());
    // Several objects of one variable are not told apart.
    if (matches?.length !== 1 || size === 0 || address < 0) continue;
    const variable = declarations.namedBy(matches[0]);
    const fragment = plainFragment(matches[0].expression);
    if (variable && fragment) found.set(variable, { ...fragment, address });
  }
  return found;
}
