/** Tells each direct call what its callee really clobbers, so that values may stay in the rest. */
import { unsupported } from "@wavesmith/diagnostics";
import {
  isDebug,
  isDef,
  isInlineAsm,
  locate,
  mapInstructions,
  registerMaskOf,
  type Instruction,
  type PassContext,
  type RegisterMask,
} from "@wavesmith/mir-core";
import {
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
  type RegisterBank,
} from "@wavesmith/register-info";
import { namedVgprs } from "../abi/register-files.ts";
import { UNITS_PER_DWORD } from "../machine/registers.ts";
import { calleeSavedRegisters } from "../abi/callee-saved.ts";
import type { AmdgpuFunction, AmdgpuFunctionInfo } from "../function-info/function-info.ts";
import { amdgpu } from "../target.ts";
import { calleeOf, mustKeepAbiMask, registersToPreserve, withMask } from "./private-calls.ts";

type Context = PassContext<AmdgpuFunctionInfo>;

/** With any other linkage, the linker may put another body in this one's place. */
const FINAL_LINKAGES = ["external", "internal", "private"];
/** In a shorter function every branch is in reach, at 12 bytes an instruction and a wait or two each. */
const SHORT_FUNCTION = 4096;

export function useRealClobbers(fn: AmdgpuFunction, context: Context): AmdgpuFunction {
  if (context.module.functions.length === 1) return fn;
  return mapInstructions(fn, (each) => {
    const name = calleeOf(each);
    const callee = name === undefined ? undefined : context.compiledCallee(name);
    if (!callee || !FINAL_LINKAGES.includes(callee.ir.linkage) || callee.info.isWholeWaveFunction)
      return each;
    if (mustKeepAbiMask(callee, context.module) || !hasReturnAddress(callee)) return each;
    const mask = realMask(callee, context);
    refuseBrokenPromise(fn, each, mask);
    return withMask(each, mask);
  });
}

function hasReturnAddress({ info }: AmdgpuFunction): boolean {
  return !info.isEntryFunction && !info.isChainFunction;
}

const masks = new WeakMap<AmdgpuFunction, RegisterMask>();

function realMask(callee: AmdgpuFunction, { module }: Context): RegisterMask {
  let mask = masks.get(callee);
  if (mask) return mask;
  const preserved = untouched(callee).addAll(registersToPreserve(callee, module));
  masks.set(callee, (mask = { name: undefined, preserved }));
  return mask;
}

/** The general registers that neither the function, nor its callees, nor later stages may write. */
function untouched(fn: AmdgpuFunction): RegisterSet {
  const target = amdgpu(fn);
  const { sgpr, vgpr, agpr } = target.banks;
  const kept = new RegisterSet(target.registers.unitCount);
  kept.addRange(sgpr.firstUnit, target.vcc.unit - sgpr.firstUnit);
  kept.addRange(vgpr.firstUnit, namedVgprs(target) * vgpr.registerWidth);
  if (target.has("mai-insts")) kept.addRange(agpr.firstUnit, agpr.unitCount);

  let size = 0;
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      if (!isDebug(each)) size++;
      for (const operand of each.operands) {
        if (operand.kind === "register-mask") kept.retainAll(operand.mask.preserved);
        else if (operand.kind === "physical" && isDef(operand)) forgetWhole(kept, operand.register);
      }
    }
  }
  // A long branch, and on gfx908 a copy between AGPRs, takes any register that the ABI leaves free.
  const abi = calleeSavedRegisters(fn);
  const hasAsm = fn.blocks.some(({ instructions }) => instructions.some(isInlineAsm));
  if (size > SHORT_FUNCTION || hasAsm) forgetUnless(kept, sgpr, abi);
  if (fn.info.vgprForAGPRCopy) forgetUnless(kept, vgpr, abi);
  for (const spare of [fn.info.longBranchReservedReg, fn.info.vgprForAGPRCopy]) if (spare) kept.delete(spare);
  return kept;
}

/** A write of half a register may disturb the other half. */
function forgetWhole(kept: RegisterSet, { unit, width }: PhysicalRegister): void {
  for (
    let each = unit - (unit % UNITS_PER_DWORD);
    each < unit + width || each % UNITS_PER_DWORD !== 0;
    each++
  ) {
    kept.deleteUnit(each);
  }
}

function forgetUnless(
  kept: RegisterSet,
  { firstUnit, unitCount }: RegisterBank,
  safe: ReadonlyRegisterSet,
): void {
  for (let unit = firstUnit; unit < firstUnit + unitCount; unit++)
    if (!safe.hasUnit(unit)) kept.deleteUnit(unit);
}

/** A mask that came with the text may have been relied on, by an allocation that is not ours. */
function refuseBrokenPromise(fn: AmdgpuFunction, call: Instruction, real: RegisterMask): void {
  const given = registerMaskOf(call);
  if (!given || given.name !== undefined) return;
  const isGeneral = (unit: number): boolean => unit < amdgpu(fn).banks.special.firstUnit;
  if (!given.preserved.clone().deleteAll(real.preserved).units().some(isGeneral)) return;
  throw unsupported({
    message: `this call's CustomRegMask keeps registers that @${calleeOf(call) ?? ""} overwrites`,
    location: locate(fn, call),
    hint: "give the call its calling convention's mask, as llc does with -enable-ipra=0",
  });
}
