/** The four SGPRs that describe a buffer. */
import type { Wave } from "../../machine/wave.ts";
import { joinDwords, unsignedField } from "../../numbers/integers.ts";

const SWIZZLE_ENABLE = 1 << 31;
const ADD_LANE_ID = 1 << 23;
const INDEX_STRIDE_64 = 3 << 21;

export function bufferBase({ scalars }: Wave, register: number): number {
  return joinDwords(scalars[register], scalars[register + 1] & 0xffff);
}

export function bufferStride({ scalars }: Wave, register: number): number {
  return unsignedField(scalars[register + 1], 16, 14);
}

/** In strides, or in bytes if the stride is zero. */
export function bufferRecords({ scalars }: Wave, register: number): number {
  return scalars[register + 2] >>> 0;
}

/** Whether the buffer interleaves its lanes' dwords, as scratch does. */
export function isScratchDescriptor({ scalars }: Wave, register: number): boolean {
  return (scalars[register + 1] & SWIZZLE_ENABLE) !== 0 && (scalars[register + 3] & ADD_LANE_ID) !== 0;
}

export function writeScratchDescriptor(wave: Wave, register: number, base: number): void {
  wave.setAddress(register, base);
  wave.scalars[register + 1] |= SWIZZLE_ENABLE;
  wave.scalars[register + 2] = -1;
  wave.scalars[register + 3] = ADD_LANE_ID | INDEX_STRIDE_64;
}
