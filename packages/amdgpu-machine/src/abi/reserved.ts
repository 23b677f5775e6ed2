import {
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
  type RegisterBank,
} from "@wavesmith/register-info";
import type { AmdgpuFunction } from "../function-info/function-info.ts";
import { amdgpu } from "../target.ts";
import { registerBudget } from "./budget.ts";
import { calleeSavedRegisters } from "./callee-saved.ts";
import { isChain, isEntryPoint } from "./calling-convention.ts";

/** What the stack pointer is aligned to, in bytes, when a function is entered. */
export const STACK_ALIGNMENT = 16;
/** The number of the SGPR that is the base pointer. */
export const BASE_POINTER = 34;

/** The last answer for each function info. Many passes ask, and few change what it follows from. */
const known = new WeakMap<
  AmdgpuFunction["info"],
  { readonly asker: Asker; readonly reserved: ReadonlyRegisterSet }
>();
type Asker = Pick<AmdgpuFunction, "target" | "ir" | "frame" | "stack">;

/** The registers that no value may be given. */
export function reservedRegisters(fn: AmdgpuFunction): ReadonlyRegisterSet {
  const { target, ir, frame, stack } = fn;
  const last = known.get(fn.info);
  if (
    last?.asker.target === target &&
    last.asker.ir === ir &&
    last.asker.frame === frame &&
    last.asker.stack === stack
  )
    return last.reserved;
  const reserved = findReserved(fn);
  known.set(fn.info, { asker: { target, ir, frame, stack }, reserved });
  return reserved;
}

function findReserved(fn: AmdgpuFunction): ReadonlyRegisterSet {
  const target = amdgpu(fn);
  const { banks } = target;
  const { info } = fn;
  const budget = registerBudget(fn);
  const reserved = new RegisterSet(target.registers.unitCount);
  reserveFrom(reserved, banks.sgpr, budget.sgprs);
  reserveFrom(reserved, banks.vgpr, budget.vgprs);
  reserveFrom(reserved, banks.agpr, budget.agprs);
  reserveFrom(reserved, banks.special, 0);
  reserved.delete(target.register("vcc")).delete(target.scc);
  const setAside = [
    info.scratchRSrcReg,
    info.stackPtrOffsetReg,
    info.frameOffsetReg,
    hasBasePointer(fn) ? target.sgpr(BASE_POINTER) : undefined,
    info.sgprForEXECCopy,
    info.longBranchReservedReg,
    agprCopyRegister(fn),
  ];
  for (const register of setAside.concat(info.wwmReservedRegs)) if (register) reserved.add(register);
  return reserved;
}

/** The VGPR that copies between AGPRs go through, on a CPU that cannot copy them directly. */
export function agprCopyRegister(fn: AmdgpuFunction): PhysicalRegister | undefined {
  const target = amdgpu(fn);
  if (target.processor.registerFiles.agprs !== "separate") return undefined;
  return fn.info.vgprForAGPRCopy ?? target.vgpr(Math.max(registerBudget(fn).vgprs - 1, 0));
}

/** The registers that may be read where nothing has defined them: the verifier asks for these. */
export function readableAnywhere(fn: AmdgpuFunction): ReadonlyRegisterSet {
  const reserved = reservedRegisters(fn);
  // Once the saves are in place, every other callee-saved register holds the caller's value throughout.
  return fn.frame.isCalleeSavedInfoValid ? reserved.clone().addAll(calleeSavedRegisters(fn)) : reserved;
}

function reserveFrom(reserved: RegisterSet, bank: RegisterBank, index: number): void {
  const kept = index * bank.registerWidth;
  reserved.addRange(bank.firstUnit + kept, bank.unitCount - kept);
}

/** Whether the function realigns its frame, and so needs a base pointer beside its frame pointer. */
export function hasBasePointer(fn: AmdgpuFunction): boolean {
  // At the bottom of the stack, the frame starts at 0 and so has every alignment.
  if (isEntryPoint(fn) || isChain(fn)) return false;
  const { attributes } = fn.ir;
  if (attributes["no-realign-stack"] !== undefined) return false;
  if (attributes.stackrealign !== undefined || attributes.alignstack !== undefined) return true;
  return (
    fn.frame.maxAlignment > STACK_ALIGNMENT || fn.stack.some(({ alignment }) => alignment > STACK_ALIGNMENT)
  );
}
