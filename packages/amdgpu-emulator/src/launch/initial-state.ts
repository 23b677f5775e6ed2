/** The registers that the hardware sets before a kernel's first instruction. */
import { type AmdgpuTarget, DWORD_BYTES, Scalar } from "@wavesmith/amdgpu-machine";
import { writeScratchDescriptor } from "../instructions/memory/buffer-descriptor.ts";
import type { Descriptor, UserSgpr } from "../loader/descriptor.ts";
import { KERNARG_ADDRESS, PACKET_ADDRESS, QUEUE_ADDRESS, SCRATCH_BASE } from "../machine/address-map.ts";
import type { Space } from "../machine/memory.ts";
import type { Wave } from "../machine/wave.ts";
import { lowMask, packHalves } from "../numbers/integers.ts";
import { coordinates, volume } from "./geometry.ts";

export const WORK_ITEM_ID_BITS = 10;
/** Where the ids are, on a CPU with architected SGPRs. */
const Ttmp = { GroupYz: Scalar.Ttmp + 7, WaveId: Scalar.Ttmp + 8, GroupX: Scalar.Ttmp + 9 };
const WAVE_ID_SHIFT = 25;
/** Firmware that preloads arguments skips the code that loads them. */
const PRELOAD_PROLOGUE_BYTES = 256;
const FIRST_WAVE_FLAG = 1 << 31;

const POINTERS = {
  packet: PACKET_ADDRESS,
  queue: QUEUE_ADDRESS,
  kernarg: KERNARG_ADDRESS,
  dispatchId: 0,
  flatScratch: SCRATCH_BASE,
};

/** Gives the number of registers that it set. */
function setUserSgpr(wave: Wave, register: number, what: UserSgpr): number {
  if (what === "scratchDescriptor") {
    writeScratchDescriptor(wave, register, SCRATCH_BASE);
    return 4;
  }
  if (what === "scratchBytes") {
    wave.scalars[register] = wave.scratch.bytesPerLane;
    return 1;
  }
  wave.setAddress(register, POINTERS[what]);
  return 2;
}

function setWorkItemIds(wave: Wave, block: readonly number[], dimensions: number, isPacked: boolean): void {
  const count = Math.min(volume(block) - wave.index * wave.size, wave.size);
  wave.scalars[Scalar.Exec] = lowMask(count);
  wave.scalars[Scalar.Exec + 1] = lowMask(Math.max(count - 32, 0));
  for (let lane = 0; lane < count; lane++) {
    const ids = coordinates(wave.index * wave.size + lane, block);
    wave.rows[0][lane] = ids[0];
    for (let axis = 1; axis < dimensions; axis++) {
      if (isPacked) wave.rows[0][lane] |= ids[axis] << (axis * WORK_ITEM_ID_BITS);
      else wave.rows[axis][lane] = ids[axis];
    }
  }
}

export function startWave(
  wave: Wave,
  descriptor: Descriptor,
  target: AmdgpuTarget,
  block: readonly number[],
  group: readonly number[],
  global: Space,
): void {
  const { scalars } = wave;
  wave.reset();
  wave.pc = descriptor.entry;
  wave.mode = descriptor.mode;
  // No wave's offset is zero, so a kernel that forgets to add it is caught.
  const scratchOffset = (wave.index + 1) * wave.scratch.bytesPerLane * wave.size;
  wave.scratchBase = SCRATCH_BASE + scratchOffset;

  let next = 0;
  for (const what of descriptor.userSgprs) next += setUserSgpr(wave, next, what);
  const { preload } = descriptor;
  if (preload && preload.count > 0 && target.has("kernarg-preload")) {
    for (let dword = preload.first; dword < preload.first + preload.count; dword++)
      scalars[next++] = global.load(KERNARG_ADDRESS + dword * DWORD_BYTES, DWORD_BYTES);
    wave.pc += PRELOAD_PROLOGUE_BYTES;
  }
  next = descriptor.userSgprCount;
  if (target.has("architected-sgprs")) {
    scalars[Ttmp.GroupX] = group[0];
    scalars[Ttmp.GroupYz] = packHalves(group[1], group[2]);
    scalars[Ttmp.WaveId] = wave.index << WAVE_ID_SHIFT;
  } else {
    for (const [axis, isWanted] of descriptor.groupIds.entries()) if (isWanted) scalars[next++] = group[axis];
  }
  if (descriptor.hasGroupInfo)
    scalars[next++] = (wave.index === 0 ? FIRST_WAVE_FLAG : 0) | Math.ceil(volume(block) / wave.size);
  if (descriptor.hasScratch && !target.has("architected-flat-scratch")) scalars[next] = scratchOffset;
  setWorkItemIds(wave, block, descriptor.workItemIds, target.has("packed-tid"));
}
