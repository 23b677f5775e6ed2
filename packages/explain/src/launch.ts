/** What only a kernel's launch says: the size of its dynamic LDS. */
import { usesDynamicLds } from "@wavesmith/amdgpu-emit/internal";
import { amdgpu, isEntryPoint, LdsUses, wholeIr, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { demangle, invalid, printable } from "@wavesmith/diagnostics";
import type { AmdgpuModule } from "./figures.ts";
import type { FunctionExplanation } from "./model.ts";

export type Launch = Pick<FunctionExplanation, "hasDynamicLds" | "dynamicLdsBytes">;

/** The size is for the kernels that use dynamic LDS or, as a launch may ask for what it never touches, else for all. */
export function launchesOf(
  module: AmdgpuModule,
  functions: readonly AmdgpuFunction[],
  bytes: number | undefined,
): Map<string, Launch> {
  if (bytes !== undefined && !(Number.isInteger(bytes) && bytes >= 0))
    throw invalid({ message: `the size of dynamic LDS must be a whole number of bytes, not ${bytes}` });
  const ir = wholeIr(module);
  const facts = { ir, lds: new LdsUses(ir) };
  const users = new Set(functions.filter((fn) => isEntryPoint(fn) && usesDynamicLds(fn, facts)));
  const launchOf = (fn: AmdgpuFunction): Launch => {
    const hasDynamicLds = users.has(fn);
    if (bytes === undefined || !(users.size > 0 ? hasDynamicLds : isEntryPoint(fn))) return { hasDynamicLds };
    const most = amdgpu(fn).processor.computeUnit.ldsBytes;
    const total = fn.info.ldsSize + bytes;
    if (total <= most) return { hasDynamicLds, dynamicLdsBytes: bytes };
    throw invalid({
      message: `'${printable(demangle(fn.name))}' cannot be launched with ${total} bytes of LDS in all: ${fn.target.cpu} has ${most} for a work-group`,
    });
  };
  return new Map(functions.map((fn) => [fn.name, launchOf(fn)]));
}

/** The LDS of one work-group, as far as it is known. */
export function totalLds(fn: AmdgpuFunction, { dynamicLdsBytes = 0 }: Launch): number {
  return fn.info.ldsSize + dynamicLdsBytes;
}

export function lacksLdsSize({ hasDynamicLds, dynamicLdsBytes }: Launch): boolean {
  return hasDynamicLds && dynamicLdsBytes === undefined;
}
