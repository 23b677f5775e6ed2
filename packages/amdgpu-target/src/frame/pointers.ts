/**
 * Decides which of the stack, frame and base pointers a function needs, and so where its objects are.
 *
 * The stack grows up. A frame starts at the incoming SP, or at the next aligned address if it is
 * realigned, and SP moves past it only if something else will use the stack. Under buffer scratch
 * the pointers count the bytes of a whole wave, and offsets those of one lane.
 */
import {
  amdgpu,
  BASE_POINTER,
  framePointer,
  hasBasePointer,
  isPlaceholder,
  STACK_ALIGNMENT,
  stackPointer,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import {
  hasDynamicObjects,
  strictestAlignment,
  type FrameAddress,
  type FrameLayout,
} from "@wavesmith/frame-lowering";
import { locate, type StackOperand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { RegisterPool } from "./register-pool.ts";
import { allowsNegativeOffsets, scratchReach } from "./scratch.ts";

/** Far more than any hardware gives a lane, and small enough for a 24-bit multiply. */
export const FRAME_LIMIT = 2 ** 24;

export interface Pointers {
  /** Whether the function starts the stack, so that its frame lies at a known address. */
  readonly isBottom: boolean;
  readonly sp: PhysicalRegister;
  /** Whether the prologue moves SP past the frame. */
  readonly movesSp: boolean;
  /** Whether the body moves SP further. */
  readonly isDynamic: boolean;
  /** The frame's start. */
  readonly fp: PhysicalRegister | undefined;
  /** The incoming SP, where neither of the others leads back to it. */
  readonly bp: PhysicalRegister | undefined;
  /** What FP is aligned to, if the incoming SP may not be aligned enough. */
  readonly realignment: number | undefined;
  /** Whether the frame of a bottom function starts at FP rather than at 0. */
  readonly isDisplaced: boolean;
}

/** The logarithm of the factor between a lane's bytes and a stack pointer's. */
export function pointerShift({ usesFlatScratch, waveSize }: AmdgpuTarget): number {
  return usesFlatScratch ? 0 : Math.log2(waveSize);
}

export function bottomPointers(fn: AmdgpuFunction, pool: RegisterPool, isDisplaced: boolean): Pointers {
  const { usage } = pool;
  const hasSp = !isPlaceholder(fn.info.stackPtrOffsetReg);
  const isDynamic = hasDynamicObjects(fn) || (hasSp && usage.writesStackPointer);
  const movesSp = usage.makesCalls || isDynamic || (hasSp && usage.readsStackPointer);
  const fp = isDisplaced || readsFramePointer(fn, pool) ? claimFramePointer(fn, pool) : undefined;
  return {
    isBottom: true,
    sp: stackPointer(fn),
    movesSp,
    isDynamic,
    fp,
    bp: undefined,
    realignment: undefined,
    isDisplaced,
  };
}

export function callablePointers(fn: AmdgpuFunction, pool: RegisterPool): Pointers {
  const { usage } = pool;
  const hasSp = !isPlaceholder(fn.info.stackPtrOffsetReg);
  const isDynamic = hasDynamicObjects(fn) || (hasSp && usage.writesStackPointer);
  const movesSp = usage.makesCalls || isDynamic;
  const realignment = hasBasePointer(fn) ? Math.max(strictestAlignment(fn), STACK_ALIGNMENT) : undefined;
  const policy = fn.ir.attributes["frame-pointer"];
  const needsFp =
    isDynamic ||
    realignment !== undefined ||
    readsFramePointer(fn, pool) ||
    policy === "all" ||
    (movesSp && (policy?.startsWith("non-leaf") === true || !reachableFromMovedSp(fn, pool)));
  const fp = needsFp ? claimFramePointer(fn, pool) : undefined;
  const needsBp = realignment !== undefined && movesSp && (isDynamic || usage.usesFixedObjects);
  const bp = needsBp ? claimBasePointer(fn, pool) : undefined;
  return {
    isBottom: false,
    sp: stackPointer(fn),
    movesSp,
    isDynamic,
    fp,
    bp,
    realignment,
    isDisplaced: false,
  };
}

function readsFramePointer(fn: AmdgpuFunction, { usage }: RegisterPool): boolean {
  const fp = fn.info.frameOffsetReg;
  if (isPlaceholder(fp)) return false;
  return fn.frame.isFrameAddressTaken || (usage.mentioned.hasAny(fp) && !usage.written.hasAny(fp));
}

/**
 * Whether the body can do without FP, whose upkeep takes several instructions, although SP has moved.
 * The program's own objects always get FP, since that is where a debugger looks for them.
 */
function reachableFromMovedSp(fn: AmdgpuFunction, { usage }: RegisterPool): boolean {
  if (fn.stack.some(({ type }) => type !== "spill-slot")) return false;
  if (usage.objects.size === 0 && !usage.usesFixedObjects) return true;
  const target = amdgpu(fn);
  const bytes = [...fn.stack, ...fn.fixedStack].reduce((sum, { size }) => sum + size, 0);
  // The other half of the reach is left for saves.
  return allowsNegativeOffsets(target) && bytes <= scratchReach(target) / 2;
}

/** The ABI's choice, unless the body overwrites it, as inline assembly may. */
function claimFramePointer(fn: AmdgpuFunction, pool: RegisterPool): PhysicalRegister {
  const usual = framePointer(fn);
  if (!pool.usage.written.hasAny(usual)) return pool.reserve(usual);
  const other = fn.frame.isFrameAddressTaken ? undefined : pool.take(pool.sgprs, pool.survivesCalls);
  if (other) return other;
  throw unsupported({
    message: `'${fn.name}' needs a frame pointer, but it overwrites $${usual.name}`,
    location: locate(fn),
  });
}

/** The ABI's choice, unless the body or a callee overwrites it. */
function claimBasePointer(fn: AmdgpuFunction, pool: RegisterPool): PhysicalRegister {
  const usual = amdgpu(fn).sgpr(BASE_POINTER);
  if (!pool.usage.mentioned.hasAny(usual) && pool.survivesCalls(usual)) return pool.reserve(usual);
  const other = pool.take(pool.sgprs, pool.survivesCalls);
  if (other) return other;
  throw unsupported({
    message: `'${fn.name}' needs a base pointer, but it leaves no SGPR for one`,
    location: locate(fn),
  });
}

/** How far the prologue of a callable function moves SP, in a lane's bytes. */
export function frameExtent({ movesSp, realignment = 0 }: Pointers, layout: FrameLayout): number {
  return movesSp ? layout.size + realignment : 0;
}

/** Where an object is before the prologue moves any pointer, and after an epilogue has moved SP back. */
export function boundaryAddress(pointers: Pointers, offset: number, shift: number): FrameAddress {
  const { isBottom, isDisplaced, sp, fp } = pointers;
  return { base: !isBottom ? sp : isDisplaced ? fp : undefined, shift, offset };
}

export function bodyAddress(
  pointers: Pointers,
  layout: FrameLayout,
  slot: StackOperand,
  shift: number,
): FrameAddress {
  const { offset } = layout.object(slot);
  const { isBottom, sp, fp, bp, realignment } = pointers;
  if (isBottom) return boundaryAddress(pointers, offset, shift);
  const base = slot.fixed && realignment !== undefined ? bp : fp;
  return base ? { base, shift, offset } : { base: sp, shift, offset: offset - frameExtent(pointers, layout) };
}
