/** Tells each direct call what its callee really clobbers, so that values may stay in the rest. */
import {
  amdgpu,
  calleeSavedRegisters,
  isFinalDefinition,
  namedVgprs,
  reservedRegisters,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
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
import { RegisterSet, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import { maskedCallee, withMask } from "./private-calls.ts";

/** A branch reaches 128 KiB. So in a shorter function none is too long, even at 32 bytes an instruction. */
const SHORT_FUNCTION = 4096;

export function useRealClobbers(
  fn: AmdgpuFunction,
  context: PassContext<AmdgpuFunctionInfo>,
): AmdgpuFunction {
  if (context.module.functions.length === 1) return fn;
  return mapInstructions(fn, (each) => {
    const name = maskedCallee(fn, each);
    const callee = name === undefined ? undefined : context.compiledCallee(name);
    if (!callee || !showsItsClobbers(callee)) return each;
    const mask = realMask(callee);
    refuseBrokenPromise(fn, each, mask);
    return withMask(each, mask);
  });
}

function showsItsClobbers({ ir, info }: AmdgpuFunction): boolean {
  const isOrdinary = !info.isEntryFunction && !info.isChainFunction && !info.isWholeWaveFunction;
  return isOrdinary && isFinalDefinition(ir);
}

const masks = new WeakMap<AmdgpuFunction, RegisterMask>();

function realMask(callee: AmdgpuFunction): RegisterMask {
  let mask = masks.get(callee);
  if (!mask) masks.set(callee, (mask = { name: undefined, preserved: survivors(callee) }));
  return mask;
}

/** The general registers that the function restores, or that neither it nor any later stage writes. */
function survivors(fn: AmdgpuFunction): RegisterSet {
  const target = amdgpu(fn);
  const { sgpr, vgpr, agpr } = target.banks;
  const kept = new RegisterSet(target.registers.unitCount);
  kept.addRange(sgpr.firstUnit, target.vcc.unit - sgpr.firstUnit);
  kept.addRange(vgpr.firstUnit, namedVgprs(target) * UNITS_PER_DWORD);
  if (target.has("mai-insts")) kept.addRange(agpr.firstUnit, agpr.unitCount);

  const restored = calleeSavedRegisters(fn);
  const { written, named, mayBranchFar } = surveyBody(fn, kept);
  kept.deleteAll(written);
  // Later stages take the lowest registers that are free where they stand: an SGPR pair for a long
  // branch, and on gfx908 VGPRs for a copy between AGPRs.
  const taken = named.addAll(restored).addAll(reservedRegisters(fn));
  if (mayBranchFar) kept.deleteAll(upToFirstFreePair(sgpr.firstUnit, target.vcc.unit, taken));
  if (fn.info.vgprForAGPRCopy) kept.deleteAll(upToFirstFreePair(vgpr.firstUnit, agpr.firstUnit, taken));
  for (const spare of [fn.info.longBranchReservedReg, fn.info.vgprForAGPRCopy]) if (spare) kept.delete(spare);
  return kept.addAll(restored);
}

interface Survey {
  /** In whole registers, as a write of one half may disturb the other. */
  readonly written: RegisterSet;
  readonly named: RegisterSet;
  readonly mayBranchFar: boolean;
}

/** Also takes from `kept` whatever the function's calls clobber. */
function surveyBody(fn: AmdgpuFunction, kept: RegisterSet): Survey {
  const written = new RegisterSet(kept.unitCount);
  const named = new RegisterSet(kept.unitCount);
  let size = 0;
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      if (isDebug(each)) continue;
      size += isInlineAsm(each) ? SHORT_FUNCTION : 1;
      for (const operand of each.operands) {
        if (operand.kind === "register-mask") kept.retainAll(operand.mask.preserved);
        if (operand.kind !== "physical") continue;
        const { unit, width } = operand.register;
        const first = unit - (unit % UNITS_PER_DWORD);
        named.add(operand.register);
        if (isDef(operand)) written.addRange(first, Math.max(width, UNITS_PER_DWORD));
      }
    }
  }
  return { written, named, mayBranchFar: size >= SHORT_FUNCTION && fn.blocks.length > 1 };
}

function upToFirstFreePair(first: number, end: number, taken: ReadonlyRegisterSet): RegisterSet {
  const pair = 2 * UNITS_PER_DWORD;
  let freeRun = 0;
  let unit = first;
  for (; unit < end && !(freeRun >= pair && unit % pair === 0); unit++)
    freeRun = taken.hasUnit(unit) ? 0 : freeRun + 1;
  return new RegisterSet(taken.unitCount).addRange(first, unit - first);
}

/** A mask that came with the text may have been relied on, by an allocation that is not ours. */
function refuseBrokenPromise(fn: AmdgpuFunction, call: Instruction, real: RegisterMask): void {
  const given = registerMaskOf(call);
  if (!given || given.name !== undefined) return;
  const isGeneral = (unit: number): boolean => unit < amdgpu(fn).banks.special.firstUnit;
  if (!given.preserved.clone().deleteAll(real.preserved).units().some(isGeneral)) return;
  throw unsupported({
    message: `this call's CustomRegMask keeps registers that @${maskedCallee(fn, call) ?? ""} overwrites`,
    location: locate(fn, call),
    hint: "give the call its calling convention's mask, as llc does with -enable-ipra=0",
  });
}
