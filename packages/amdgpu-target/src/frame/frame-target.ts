/** AMDGPU's side of frame lowering: plans the frame of one function. */
import {
  amdgpu,
  DWORD_BYTES,
  dwordCount,
  dwordsAt,
  immediateAt,
  isChain,
  isEntryPoint,
  isPlaceholder,
  reservedRegisters,
  STACK_ALIGNMENT,
  stackPointer,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import { strictestAlignment, type FramePlan, type FrameTarget, type Usage } from "@wavesmith/frame-lowering";
import { locate, type Instruction } from "@wavesmith/mir-core";
import {
  overlaps,
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
} from "@wavesmith/register-info";
import { SGPR_SPILL_STACK } from "../allocation/spill-code.ts";
import { isWholeWave } from "./conventions.ts";
import type { Temporaries } from "./emitter.ts";
import { canInitFlatScratch, type ScratchNeeds } from "./entry.ts";
import { AmdgpuFrameCode } from "./frame-code.ts";
import { dynamicVgprBytes } from "./pointer-code.ts";
import { bottomPointers, callablePointers, FRAME_LIMIT, type Pointers } from "./pointers.ts";
import { registerLists } from "./register-lists.ts";
import { RegisterPool } from "./register-pool.ts";
import { placeEntryResource, placeGivenResource, placeLateTemporaries, withInfo } from "./reservations.ts";
import { planSaves, slotsOf, type SavePlan } from "./save-plan.ts";
import { scratchReach } from "./scratch.ts";

const NO_SCRATCH_SET_UP: ScratchNeeds = { resource: false, flatScratch: false };

/** `preserved` holds the registers that the function's callers expect back. */
export function amdgpuFrameTarget(
  fn: AmdgpuFunction,
  preserved: ReadonlyRegisterSet,
): FrameTarget<AmdgpuFunctionInfo> {
  const reach = scratchReach(amdgpu(fn));
  return {
    stack: { growth: "up", alignment: STACK_ALIGNMENT, slotBytes: DWORD_BYTES, reach, limit: FRAME_LIMIT },
    stackPointer: stackPointer(fn),
    callFrameBytes,
    plan(given, usage) {
      const pool = new RegisterPool(given, withoutProgramEnds(usage), preserved);
      const prepared = placeLateTemporaries(withSlotsInMemory(given, usage), pool);
      return isEntryPoint(given) ? planEntry(prepared, pool) : planCallable(prepared, pool);
    },
  };
}

function callFrameBytes(instruction: Instruction): number | undefined {
  if (instruction.opcode === "ADJCALLSTACKUP") return immediateAt(instruction, 0);
  return instruction.opcode === "ADJCALLSTACKDOWN" ? 0 - immediateAt(instruction, 0) : undefined;
}

/** Ending the wave is no exit: nobody is left to expect anything back. */
function withoutProgramEnds(usage: Usage): Usage {
  return { ...usage, exits: usage.exits.filter(({ opcode }) => !opcode.startsWith("S_ENDPGM")) };
}

/** An SGPR spill that still names its slot got no lane. One dword in each lane holds all its registers. */
function withSlotsInMemory(fn: AmdgpuFunction, { objects }: Usage): AmdgpuFunction {
  const stack = fn.stack.map((each) =>
    each.stackId === SGPR_SPILL_STACK && objects.has(each.id)
      ? { ...each, stackId: "default", size: DWORD_BYTES }
      : each,
  );
  return { ...fn, stack };
}

function planEntry(given: AmdgpuFunction, pool: RegisterPool): FramePlan<AmdgpuFunctionInfo> {
  const target = amdgpu(given);
  const { usage } = pool;
  const displacement = dynamicVgprBytes(given, Math.max(strictestAlignment(given), STACK_ALIGNMENT));
  const calls = usage.makesCalls || given.frame.hasTailCall;
  const hasStack = usage.objects.size > 0 || given.stack.some(({ type }) => type === "variable-sized");
  const pointers = bottomPointers(given, pool, displacement > 0);
  const scratch: ScratchNeeds = {
    resource: !target.usesFlatScratch && (hasStack || usage.mentioned.hasAny(given.info.scratchRSrcReg)),
    flatScratch:
      canInitFlatScratch(given) &&
      (calls || usage.mentioned.hasAny(target.register("flat_scr")) || (hasStack && target.usesFlatScratch)),
  };
  let fn = scratch.resource ? placeEntryResource(given, pool) : given;
  if (displacement > 0) fn = withInfo(fn, { scratchReservedForDynamicVGPRs: displacement });
  return finishPlan(fn, pool, pointers, undefined, scratch);
}

function planCallable(given: AmdgpuFunction, pool: RegisterPool): FramePlan<AmdgpuFunctionInfo> {
  const { usage } = pool;
  const pointers = isChain(given) ? bottomPointers(given, pool, false) : callablePointers(given, pool);
  pool.reserve(pointers.sp);
  const saves = planSaves(given, pool, pointers, lateTemporaries(given, usage));
  const usesStack = usage.objects.size > 0 || usage.usesFixedObjects || slotsOf(saves).length > 0;
  let fn = usesStack && !amdgpu(given).usesFlatScratch ? placeGivenResource(given, pool) : given;
  if (usesStack && !pointers.isBottom) fn = withStackPointer(fn, usage, pointers.sp);

  const { wwmReservedRegs, spillPhysVGPRs } = fn.info;
  const laneVgprs = saves.lanes.map(({ vgpr }) => vgpr);
  fn = withInfo(fn, {
    wwmReservedRegs: [...new Set([...wwmReservedRegs, ...laneVgprs])],
    spillPhysVGPRs: [...new Set([...spillPhysVGPRs, ...laneVgprs])],
  });
  if (pointers.realignment !== undefined)
    fn = { ...fn, frame: { ...fn.frame, maxAlignment: pointers.realignment } };
  return finishPlan(fn, pool, pointers, saves, NO_SCRATCH_SET_UP);
}

/** What passes after this one may overwrite. */
function lateTemporaries(fn: AmdgpuFunction, { mentioned }: Usage): PhysicalRegister[] {
  const { longBranchReservedReg, vgprForAGPRCopy } = fn.info;
  const usesAgprs = registerLists(amdgpu(fn)).agprs.some((each) => mentioned.hasAny(each));
  return [longBranchReservedReg, usesAgprs ? vgprForAGPRCopy : undefined].filter(
    (each) => each !== undefined,
  );
}

function withStackPointer(fn: AmdgpuFunction, usage: Usage, sp: PhysicalRegister): AmdgpuFunction {
  if (!isPlaceholder(fn.info.stackPtrOffsetReg)) return fn;
  if (!usage.writesStackPointer) return withInfo(fn, { stackPtrOffsetReg: sp });
  throw unsupported({
    message: `'${fn.name}' needs a stack pointer, but it names none and overwrites $${sp.name}`,
    location: locate(fn),
    hint: `set stackPtrOffsetReg to '$${sp.name}' before allocation`,
  });
}

function finishPlan(
  given: AmdgpuFunction,
  pool: RegisterPool,
  pointers: Pointers,
  saves: SavePlan | undefined,
  scratch: ScratchNeeds,
): FramePlan<AmdgpuFunctionInfo> {
  let fn = pointers.movesSp ? withStackPointer(given, pool.usage, pointers.sp) : given;
  if (pointers.fp) fn = withInfo(fn, { frameOffsetReg: pointers.fp });
  const { preserved } = pool;
  const decisions = {
    fn,
    pointers,
    saves,
    scratch,
    preserved,
    temporaries: temporariesOf(fn, pool),
    sgprBudget: pool.sgprs.length,
  };
  const copies = saves?.copies.map(({ copy }) => copy) ?? [];
  return {
    fn,
    saveSlots: saves ? slotsOf(saves) : [],
    held: pointers.bp ? [...copies, pointers.bp] : copies,
    reserved: offLimits(fn, pool, pointers, scratch),
    preserved,
    saved: saves?.saved ?? new RegisterSet(preserved.unitCount),
    code: (layout) => new AmdgpuFrameCode(decisions, layout),
  };
}

/** The reserved registers, less those that were set aside for just such moments or turned out to have no job. */
function offLimits(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  pointers: Pointers,
  scratch: ScratchNeeds,
): RegisterSet {
  const { sgprForEXECCopy, vgprForAGPRCopy, scratchRSrcReg } = fn.info;
  const reserved = pool.reserved.clone();
  if (sgprForEXECCopy) {
    // At some budgets llc puts it on top of the scratch resource, or of a pointer.
    reserved.delete(sgprForEXECCopy).addAll(reservedRegisters(withInfo(fn, { sgprForEXECCopy: undefined })));
  }
  if (vgprForAGPRCopy) reserved.delete(vgprForAGPRCopy);
  if (pointers.isBottom && !pointers.movesSp) reserved.delete(pointers.sp);
  else reserved.add(pointers.sp);
  if (isEntryPoint(fn) && !scratch.resource && !pool.usage.mentioned.hasAny(scratchRSrcReg))
    reserved.delete(scratchRSrcReg);
  return reserved;
}

function temporariesOf(fn: AmdgpuFunction, pool: RegisterPool): Temporaries {
  const target = amdgpu(fn);
  const { mentioned, written } = pool.usage;
  const sp = stackPointer(fn);
  // vcc counts towards a function's SGPRs only if it is used.
  const vcc = mentioned.hasAll(target.vcc) ? [target.vcc] : [];
  return {
    // Only a function that has no use for SP may take it, and only as a last resort.
    sgprs: [
      ...pool.sgprs.filter((each) => each !== sp),
      ...vcc.map((each) => dwordsAt(target, each, 0)),
      ...pool.sgprs.filter((each) => each === sp),
    ],
    masks: [...pool.sgprTuples(dwordCount(target.exec)).filter((each) => !overlaps(each, sp)), ...vcc],
    // In a whole-wave function, only the VGPRs that the body writes have their inactive lanes saved.
    vgprs: isWholeWave(fn) ? pool.vgprs.filter((each) => written.hasAny(each)) : pool.vgprs,
    borrowableVgprs: pool.vgprs,
  };
}
