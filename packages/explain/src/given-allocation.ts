/** Reading an allocation that something else made. */
import { amdgpu } from "@wavesmith/compiler";
import { CompileError, invalid, printable } from "@wavesmith/diagnostics";
import { isFramed } from "@wavesmith/mir-core";
import { Stage, type Allocation } from "./allocation.ts";
import { DebugInfo } from "./names/debug-info.ts";
import type { Sources } from "./names/sources.ts";
import type { ExplainOptions } from "./options.ts";

/** An error whose lines are those of the text given as `allocated`. */
export class AllocatedError extends CompileError {}

export function readAllocated(
  text: string,
  { before }: Allocation,
  { cpu, features }: ExplainOptions,
  sources: Sources,
): Stage {
  const target = before.module.functions.at(0)?.target;
  try {
    const module = amdgpu.parse(text, { cpu: cpu ?? target?.cpu, triple: target?.triple, features });
    const early = module.functions.find((fn) => !isFramed(fn));
    if (!early) return new Stage(module, new DebugInfo(module, "<allocated>", sources));
    throw invalid({
      message: `'${printable(early.name)}' has no registers or no frame yet`,
      location: { line: early.line },
      hint: "make allocated MIR with: llc -stop-after=prologepilog",
    });
  } catch (error) {
    throw error instanceof CompileError ? new AllocatedError(error.kind, error.diagnostics) : error;
  }
}

export function checkCounterparts(names: readonly string[], before: Stage, given: Stage): void {
  for (const name of names) {
    const { cpu } = before.get(name).target;
    const other = given.has(name) ? given.get(name).target.cpu : undefined;
    if (other === cpu) continue;
    const fault =
      other === undefined ? "is not in the allocated MIR" : `is allocated for ${other}, not for ${cpu}`;
    throw new AllocatedError("invalid", [
      { message: `'${printable(name)}' ${fault}`, hint: "make both files from the same IR" },
    ]);
  }
}
