/**
 * Private functions: those that only this module calls, and only directly. They need not follow
 * the ABI, so they save next to nothing, and their callers keep clear of what they really clobber.
 *
 * The MIR itself records the pact, so a run can stop and resume: the function lists its own
 * `calleeSavedRegisters`, and each call to it carries a `CustomRegMask`.
 */
import {
  amdgpu,
  BASE_POINTER,
  hasOnlyKnownCallers,
  reservedRegisters,
  RETURN_ADDRESS,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import {
  isDef,
  liveOut,
  mapInstructions,
  registerMaskOf,
  stepBackward,
  type Instruction,
  type MachineModule,
  type RegisterMask,
} from "@wavesmith/mir-core";
import { calleeOf, mapOperands } from "@wavesmith/mir-core/internal";
import { RegisterSet, type PhysicalRegister, type ReadonlyRegisterSet } from "@wavesmith/register-info";

type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

const ORDINARY_CONVENTIONS = ["ccc", "fastcc", "coldcc"];

/** The function that a call names; `undefined` for an indirect call or any other instruction. */
export function maskedCallee(fn: AmdgpuFunction, instruction: Instruction): string | undefined {
  const { isCall } = amdgpu(fn).describe(instruction.opcode);
  return isCall ? registerMaskOf(instruction) && calleeOf(instruction) : undefined;
}

export function withMask(call: Instruction, mask: RegisterMask): Instruction {
  return mapOperands(call, (each) =>
    each.kind === "register-mask" ? { kind: "register-mask", mask } : each,
  );
}

/** Makes private every function that can be. */
export function makeFunctionsPrivate(module: AmdgpuModule): AmdgpuModule {
  const chosen = choosePrivate(module.functions);
  if (chosen.size === 0) return module;
  const mark = (fn: AmdgpuFunction, each: Instruction): Instruction => {
    const name = maskedCallee(fn, each);
    const callee = name === undefined ? undefined : chosen.get(name);
    if (!callee) return each;
    const preserved = new RegisterSet(callee.target.registers.unitCount, frameRegisters(callee));
    return withMask(each, { name: undefined, preserved });
  };
  const functions = module.functions.map((fn) =>
    mapInstructions(chosen.has(fn.name) ? { ...fn, calleeSavedRegisters: frameRegisters(fn) } : fn, (each) =>
      mark(fn, each),
    ),
  );
  return { ...module, functions };
}

function choosePrivate(functions: readonly AmdgpuFunction[]): Map<string, AmdgpuFunction> {
  const chosen = new Map(functions.filter(mayBePrivate).map((fn) => [fn.name, fn]));
  if (chosen.size === 0) return chosen;
  const calls = new Map(functions.map((fn) => [fn.name, directCalls(fn)]));
  const called = new Set([...calls.values()].flat().map(({ callee }) => callee));
  for (const name of chosen.keys()) if (!called.has(name)) chosen.delete(name);
  for (const { callee, reliesOnAbi } of [...calls.values()].flat()) if (reliesOnAbi) chosen.delete(callee);

  // A tail call hands the caller's duties on to the callee. So in effect does any call from a function that has
  // some, which would have to save all that a private callee takes.
  const bound = functions.filter(({ name }) => !chosen.has(name)).map(({ name }) => name);
  const entries = new Set(functions.filter(({ info }) => info.isEntryFunction).map(({ name }) => name));
  for (const name of bound) {
    for (const { callee, isTail } of calls.get(name) ?? [])
      if ((isTail || !entries.has(name)) && chosen.delete(callee)) bound.push(callee);
  }
  return chosen;
}

function mayBePrivate({ ir, frame, calleeSavedRegisters }: AmdgpuFunction): boolean {
  return (
    hasOnlyKnownCallers(ir) &&
    ORDINARY_CONVENTIONS.includes(ir.callingConvention) &&
    ir.attributes.norecurse !== undefined &&
    calleeSavedRegisters === undefined &&
    !frame.isCalleeSavedInfoValid
  );
}

/** All that a private function preserves. */
function frameRegisters(fn: AmdgpuFunction): PhysicalRegister[] {
  const target = amdgpu(fn);
  return Array.from({ length: BASE_POINTER - RETURN_ADDRESS + 1 }, (_, index) =>
    target.sgpr(RETURN_ADDRESS + index),
  );
}

interface DirectCall {
  readonly callee: string;
  readonly isTail: boolean;
  /** Whether the caller already keeps something in a physical register across it. */
  readonly reliesOnAbi: boolean;
}

function directCalls(fn: AmdgpuFunction): DirectCall[] {
  const target = amdgpu(fn);
  const isAllocated = fn.info.wwmReservedRegs.length > 0 || fn.frame.isCalleeSavedInfoValid;
  const calls: DirectCall[] = [];
  let reserved: ReadonlyRegisterSet | undefined;
  for (const block of fn.blocks) {
    if (!block.instructions.some((each) => maskedCallee(fn, each) !== undefined)) continue;
    const live = liveOut(fn, block);
    for (const each of block.instructions.toReversed()) {
      const callee = maskedCallee(fn, each);
      if (callee !== undefined) {
        const across = live.clone().deleteAll((reserved ??= reservedRegisters(fn)));
        for (const operand of each.operands)
          if (operand.kind === "physical" && isDef(operand)) across.delete(operand.register);
        const isTail = target.describe(each.opcode).isReturn;
        calls.push({ callee, isTail, reliesOnAbi: isAllocated || across.units().length > 0 });
      }
      stepBackward(live, each);
    }
  }
  return calls;
}
