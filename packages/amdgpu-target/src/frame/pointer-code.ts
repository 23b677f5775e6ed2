/** Sets up SP, FP and BP in a prologue, and takes SP back in an epilogue. SCC is dead in both. */
import {
  DWORD_BYTES,
  DYNAMIC_VGPR_BLOCKS,
  integerAttribute,
  hardwareField,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import type { FrameLayout } from "@wavesmith/frame-lowering";
import { InstructionFlag } from "@wavesmith/mir-core";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { Emitter } from "./emitter.ts";
import { frameExtent, pointerShift, type Pointers } from "./pointers.ts";

/** Says which micro-engine runs the wave: 0 for the graphics queue. */
const ENGINE_ID = hardwareField({ register: 24, offset: 8, bits: 2 });

/**
 * On a compute queue, the trap handler saves a wave's dynamic VGPRs, all but the first block, at the
 * start of its scratch. This is the room that they take; 0 for a function that has none.
 */
export function dynamicVgprBytes(fn: AmdgpuFunction, alignment: number): number {
  if (fn.ir.callingConvention !== "amdgpu_cs") return 0;
  const blockSize = integerAttribute(fn, "amdgpu-dynamic-vgpr-block-size") ?? fn.info.dynamicVGPRBlockSize;
  return alignUp((DYNAMIC_VGPR_BLOCKS - 1) * blockSize * DWORD_BYTES, alignment);
}

export function enterFrame(out: Emitter, pointers: Pointers, layout: FrameLayout): void {
  out.flags = InstructionFlag.FrameSetup;
  if (pointers.isBottom) startStack(out, pointers, layout);
  else extendStack(out, pointers, layout);
  out.flags = 0;
}

function startStack(out: Emitter, { sp, fp, movesSp, isDisplaced }: Pointers, { size }: FrameLayout): void {
  const extent = size * 2 ** pointerShift(out.target);
  if (fp && isDisplaced) {
    out.op("S_GETREG_B32", fp, ENGINE_ID);
    out.setScc("S_CMP_LG_U32", 0, fp);
    out.op("S_CSELECT_B32", fp, out.frame.fn.info.scratchReservedForDynamicVGPRs, 0);
    if (movesSp) out.op("S_ADD_I32", sp, fp, extent);
    return;
  }
  if (fp) out.op("S_MOV_B32", fp, 0);
  if (movesSp) out.op("S_MOV_B32", sp, extent);
}

function extendStack(out: Emitter, pointers: Pointers, layout: FrameLayout): void {
  const { sp, fp, bp, realignment } = pointers;
  const scale = 2 ** pointerShift(out.target);
  if (fp && realignment !== undefined) {
    out.op("S_ADD_I32", fp, sp, (realignment - 1) * scale);
    out.op("S_AND_B32", fp, fp, -realignment * scale);
  } else if (fp) out.op("S_MOV_B32", fp, sp);
  if (bp) out.op("S_MOV_B32", bp, sp);
  const extent = frameExtent(pointers, layout);
  if (extent > 0) out.op("S_ADD_I32", sp, sp, extent * scale);
}

export function leaveFrame(out: Emitter, pointers: Pointers, layout: FrameLayout): void {
  const { isBottom, isDynamic, sp, fp, bp, realignment } = pointers;
  const extent = frameExtent(pointers, layout);
  if (isBottom || (extent === 0 && !isDynamic)) return;
  const incoming = realignment === undefined ? fp : bp;
  out.flags = InstructionFlag.FrameDestroy;
  if (incoming) out.op("S_MOV_B32", sp, incoming);
  else out.op("S_ADD_I32", sp, sp, -extent * 2 ** pointerShift(out.target));
  out.flags = 0;
}
