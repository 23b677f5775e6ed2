/**
 * Before allocation, some registers are set aside at the top of the budget, out of its way. Once the
 * rest is known they move down to the lowest unused ones, where they cost no occupancy and no save.
 */
import {
  amdgpu,
  givenResource,
  isPlaceholder,
  RESOURCE_DWORDS,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import { locate, mapBlocks, mapInstructions, physical, type Operand } from "@wavesmith/mir-core";
import { changeBlock, mapOperands } from "@wavesmith/mir-core/internal";
import { contains, overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import { preloadedSgprs } from "./entry.ts";
import type { RegisterPool } from "./register-pool.ts";

export function withInfo(fn: AmdgpuFunction, changes: Partial<AmdgpuFunctionInfo>): AmdgpuFunction {
  return { ...fn, info: { ...fn.info, ...changes } };
}

/** Settles the buffer resource of an entry point. */
export function placeEntryResource(fn: AmdgpuFunction, pool: RegisterPool): AmdgpuFunction {
  const old = fn.info.scratchRSrcReg;
  const preloaded = preloadedSgprs(fn);
  const improves = (each: PhysicalRegister): boolean =>
    (isPlaceholder(old) || each.unit < old.unit) && !preloaded.some((other) => overlaps(each, other));
  // With the SGPR initialisation bug every wave gets the same number of SGPRs.
  const mayMove = isPlaceholder(old) || !amdgpu(fn).hasErratum("sgpr-init-bug");
  const chosen = mayMove
    ? pool.take(pool.sgprTuples(RESOURCE_DWORDS), improves, pool.survivesCalls)
    : undefined;
  if (chosen) return withResource(fn, pool, chosen);
  if (!isPlaceholder(old)) return fn;
  throw unsupported({
    message: `'${fn.name}' leaves no four SGPRs for its scratch resource`,
    location: locate(fn),
  });
}

/** A callable function is given its resource, in s[0:3] unless its info says otherwise. */
export function placeGivenResource(fn: AmdgpuFunction, pool: RegisterPool): AmdgpuFunction {
  if (!isPlaceholder(fn.info.scratchRSrcReg)) return fn;
  return withResource(fn, pool, pool.reserve(givenResource(fn)));
}

function withResource(fn: AmdgpuFunction, pool: RegisterPool, resource: PhysicalRegister): AmdgpuFunction {
  const old = fn.info.scratchRSrcReg;
  const renamed = pool.usage.mentioned.hasAny(old) ? rename(fn, old, resource) : fn;
  return withInfo(renamed, { scratchRSrcReg: resource });
}

function rename(fn: AmdgpuFunction, from: PhysicalRegister, to: PhysicalRegister): AmdgpuFunction {
  const moved = (register: PhysicalRegister): PhysicalRegister =>
    register === from
      ? to
      : (fn.target.registers.registerAt(register.unit - from.unit + to.unit, register.width) ?? register);
  const moveOperand = (each: Operand): Operand =>
    each.kind === "physical" && contains(from, each.register)
      ? physical(moved(each.register), each.flags, each.tiedTo)
      : each;
  return mapBlocks(
    mapInstructions(fn, (each) => mapOperands(each, moveOperand)),
    (block) =>
      changeBlock(block, { liveIns: block.liveIns.filter(({ register }) => !contains(from, register)) }),
  );
}

/** Settles the registers that later passes clobber for a moment: for a long branch, and for copies between AGPRs. */
export function placeLateTemporaries(fn: AmdgpuFunction, pool: RegisterPool): AmdgpuFunction {
  const lower = (
    old: PhysicalRegister | undefined,
    candidates: readonly PhysicalRegister[],
  ): PhysicalRegister | undefined => {
    if (!old) return undefined;
    const improves = (each: PhysicalRegister): boolean => each.unit < old.unit || !pool.needsNoSave(old);
    return pool.take(candidates, improves, pool.needsNoSave) ?? old;
  };
  const { longBranchReservedReg, vgprForAGPRCopy } = fn.info;
  if (!longBranchReservedReg && !vgprForAGPRCopy) return fn;
  return withInfo(fn, {
    longBranchReservedReg: lower(longBranchReservedReg, pool.sgprTuples(2)),
    vgprForAGPRCopy: lower(vgprForAGPRCopy, pool.vgprs),
  });
}
