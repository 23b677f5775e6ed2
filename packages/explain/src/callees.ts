import { amdgpu, isEntryPoint, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { calleeNames, calleeOf } from "@wavesmith/mir-core/internal";
import type { AmdgpuModule } from "./figures.ts";

/** The other functions that this one calls by name. */
export function calleesOf(fn: AmdgpuFunction): string[] {
  return calleeNames(fn).filter((name) => name !== fn.name);
}

/** Which of a module's functions call which. */
export class CallGraph {
  private readonly direct = new Map<string, readonly string[]>();
  private readonly indirectCallers = new Set<string>();
  private readonly addressTaken: readonly string[];

  constructor({ functions, ir }: AmdgpuModule) {
    for (const fn of functions) {
      const target = amdgpu(fn);
      this.direct.set(
        fn.name,
        calleesOf(fn).map((name) => ir.aliases.get(name) ?? name),
      );
      const isIndirect = fn.blocks.some(({ instructions }) =>
        instructions.some((each) => target.describe(each.opcode).isCall && calleeOf(each) === undefined),
      );
      if (isIndirect) this.indirectCallers.add(fn.name);
    }
    this.addressTaken = functions.flatMap((fn) =>
      !isEntryPoint(fn) && ir.functions.get(fn.name)?.isAddressTaken ? fn.name : [],
    );
  }

  /** The others that a function reaches at any depth. A call through a pointer may reach any whose address is taken. */
  reachedFrom(start: string): { name: string; isCertain: boolean }[] {
    const certain = this.closure([start]);
    const callsByPointer = [...certain].some((name) => this.indirectCallers.has(name));
    const possible = callsByPointer ? this.closure([...certain, ...this.addressTaken]) : certain;
    return [...possible].flatMap((name) =>
      name !== start && this.direct.has(name) ? { name, isCertain: certain.has(name) } : [],
    );
  }

  private closure(roots: readonly string[]): Set<string> {
    const reached = new Set(roots);
    for (const name of reached) for (const callee of this.direct.get(name) ?? []) reached.add(callee);
    return reached;
  }
}
