/** Hands out registers that a function leaves unused from end to end. */
import {
  amdgpu,
  registerBudget,
  reservedRegisters,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import type { Usage } from "@wavesmith/frame-lowering";
import type { PhysicalRegister, ReadonlyRegisterSet, RegisterSet } from "@wavesmith/register-info";
import { registerLists, sgprTuples } from "./register-lists.ts";

export class RegisterPool {
  /** Within the function's budget. */
  readonly sgprs: readonly PhysicalRegister[];
  readonly vgprs: readonly PhysicalRegister[];
  /** What the allocator had to leave alone, and what has been handed out since. */
  readonly reserved: RegisterSet;
  private readonly target: AmdgpuTarget;

  constructor(
    fn: AmdgpuFunction,
    readonly usage: Usage,
    readonly preserved: ReadonlyRegisterSet,
  ) {
    this.target = amdgpu(fn);
    const budget = registerBudget(fn);
    const { sgprs, vgprs } = registerLists(this.target);
    this.sgprs = sgprs.slice(0, budget.sgprs);
    this.vgprs = vgprs.slice(0, budget.vgprs);
    this.reserved = reservedRegisters(fn).clone();
  }

  sgprTuples(dwords: number): PhysicalRegister[] {
    return sgprTuples(this.target, this.sgprs.length, dwords);
  }

  readonly survivesCalls = (register: PhysicalRegister): boolean =>
    !this.usage.clobberedByCalls.hasAny(register);

  readonly needsNoSave = (register: PhysicalRegister): boolean => !this.preserved.hasAny(register);

  /** Reserves the first unused candidate that passes every test. */
  take(
    candidates: readonly PhysicalRegister[],
    ...tests: readonly ((register: PhysicalRegister) => boolean)[]
  ): PhysicalRegister | undefined {
    const found = candidates.find(
      (each) =>
        !this.usage.mentioned.hasAny(each) &&
        !this.reserved.hasAny(each) &&
        tests.every((test) => test(each)),
    );
    return found && this.reserve(found);
  }

  reserve(register: PhysicalRegister): PhysicalRegister {
    this.reserved.add(register);
    return register;
  }
}
