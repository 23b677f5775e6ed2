import { hasDynamicObjects } from "@wavesmith/frame-lowering";
import { isDebug, type FunctionReport, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { ALL, fixedRegisters } from "./abi.ts";
import { f, x } from "./machine.ts";
import type { RiscvFunction } from "./target.ts";

/** The figures of a framed function, without those of its callees. */
export function reportFunction(fn: RiscvFunction): FunctionReport {
  const code = fn.blocks.flatMap(({ instructions }) => instructions).filter((each) => !isDebug(each));
  const used = new RegisterSet(fn.target.registers.unitCount);
  for (const { operands } of code)
    for (const each of operands) if (each.kind === "physical") used.add(each.register);
  used.deleteAll(fixedRegisters(fn));
  const count = (bank: typeof x): number => ALL.filter((index) => used.hasAny(bank(index))).length;

  const slots = new Set(fn.stack.filter(({ type }) => type === "spill-slot").map(({ id }) => id));
  const isSpill = ({ memory }: Instruction): boolean =>
    memory.some(
      ({ stores, pointer }) =>
        stores && pointer?.kind === "stack" && !pointer.fixed && slots.has(pointer.object),
    );
  return {
    name: fn.name,
    registers: { GPRs: count(x), FPRs: count(f) },
    spills: { stack: code.filter(isSpill).length },
    scratchBytes: fn.frame.stackSize,
    hasDynamicStack: fn.frame.hasCalls || fn.frame.hasTailCall || hasDynamicObjects(fn),
  };
}
