/**
 * Private functions: those that only this module calls, and only directly. They need not follow
 * the ABI, so they save nothing, and their callers keep clear of what they really clobber.
 *
 * The MIR itself records the pact, so a run can stop and resume: a function is private exactly when
 * it could be and every call to it carries a `CustomRegMask`.
 */
import {
  isDef,
  liveOut,
  mapInstructions,
  registerMaskOf,
  stepBackward,
  withOperands,
  type Instruction,
  type MachineModule,
  type RegisterMask,
} from "@wavesmith/mir-core";
import { RegisterSet, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import { calleeSavedRegisters } from "../abi/callee-saved.ts";
import { RETURN_ADDRESS } from "../abi/calling-convention.ts";
import { BASE_POINTER, reservedRegisters } from "../abi/reserved.ts";
import type { AmdgpuFunction, AmdgpuFunctionInfo } from "../function-info/function-info.ts";
import { amdgpu } from "../target.ts";

type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

const STACK_POINTER = 32;
const FRAME_POINTER = 33;
const LOCAL_LINKAGES = ["internal", "private"];
const ORDINARY_CONVENTIONS = ["ccc", "fastcc", "coldcc"];

/** The function that a call names; `undefined` for an indirect call or any other instruction. */
export function calleeOf(instruction: Instruction): string | undefined {
  if (!registerMaskOf(instruction)) return undefined;
  for (const operand of instruction.operands) if (operand.kind === "global") return operand.name;
  return undefined;
}

export function withMask(call: Instruction, mask: RegisterMask): Instruction {
  return withOperands(
    call,
    call.operands.map((each) => (each.kind === "register-mask" ? { ...each, mask } : each)),
  );
}

/** What a function must hand back unchanged: what the ABI says, or only the frame's own registers if it is private. */
export function registersToPreserve(fn: AmdgpuFunction, module: AmdgpuModule): ReadonlyRegisterSet {
  return mayBePrivate(fn) && privateNames(module).has(fn.name)
    ? frameRegisters(fn)
    : calleeSavedRegisters(fn);
}

/** Makes private every function that can be, by marking the calls to it as preserving next to nothing. */
export function markPrivateCalls(module: AmdgpuModule): AmdgpuModule {
  const candidates = new Map(module.functions.filter(mayBePrivate).map((fn) => [fn.name, fn]));
  if (candidates.size === 0) return module;
  for (const fn of module.functions) for (const name of calleesHeldToAbi(fn)) candidates.delete(name);

  const mark = (each: Instruction): Instruction => {
    const callee = candidates.get(calleeOf(each) ?? "");
    const isUnmarked = callee && registerMaskOf(each)?.name !== undefined;
    return isUnmarked ? withMask(each, { name: undefined, preserved: frameRegisters(callee) }) : each;
  };
  return { ...module, functions: module.functions.map((fn) => mapInstructions(fn, mark)) };
}

function mayBePrivate({ ir }: AmdgpuFunction): boolean {
  return (
    LOCAL_LINKAGES.includes(ir.linkage) &&
    ORDINARY_CONVENTIONS.includes(ir.callingConvention) &&
    !ir.isAddressTaken &&
    ir.attributes.norecurse !== undefined
  );
}

/** Whether a `CustomRegMask` on every call would make this function private when it is not. */
export function mustKeepAbiMask(callee: AmdgpuFunction, module: AmdgpuModule): boolean {
  return mayBePrivate(callee) && !privateNames(module).has(callee.name);
}

function frameRegisters(fn: AmdgpuFunction): ReadonlyRegisterSet {
  const target = amdgpu(fn);
  const singles = [STACK_POINTER, FRAME_POINTER, BASE_POINTER].map((index) => target.sgpr(index));
  return new RegisterSet(target.registers.unitCount, [target.sgpr(RETURN_ADDRESS, 2), ...singles]);
}

/** Those that the function calls in tail position, or with physical registers that must survive. */
function calleesHeldToAbi(fn: AmdgpuFunction): string[] {
  const target = amdgpu(fn);
  const names: string[] = [];
  for (const block of fn.blocks) {
    if (!block.instructions.some(calleeOf)) continue;
    const live = liveOut(fn, block);
    for (const each of block.instructions.toReversed()) {
      const name = calleeOf(each);
      if (name !== undefined) {
        const across = live.clone().deleteAll(reservedRegisters(fn));
        for (const operand of each.operands)
          if (operand.kind === "physical" && isDef(operand)) across.delete(operand.register);
        const relies =
          across.units().length > 0 || fn.info.wwmReservedRegs.length > 0 || fn.frame.isCalleeSavedInfoValid;
        if (relies || target.describe(each.opcode).isReturn) names.push(name);
      }
      stepBackward(live, each);
    }
  }
  return names;
}

const namesByModule = new WeakMap<AmdgpuModule, ReadonlySet<string>>();

function privateNames(module: AmdgpuModule): ReadonlySet<string> {
  let names = namesByModule.get(module);
  if (names) return names;
  const marked = new Set<string>();
  const heldToAbi = new Set<string>();
  for (const fn of module.functions) {
    for (const each of fn.blocks.flatMap(({ instructions }) => instructions.filter(calleeOf))) {
      const isMarked = registerMaskOf(each)?.name === undefined && !amdgpu(fn).describe(each.opcode).isReturn;
      (isMarked ? marked : heldToAbi).add(calleeOf(each) ?? "");
    }
  }
  namesByModule.set(module, (names = new Set([...marked].filter((name) => !heldToAbi.has(name)))));
  return names;
}
