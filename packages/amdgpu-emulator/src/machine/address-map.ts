/** Where things are in the 64-bit address space. All is below 2 ** 53, so an address is a plain number. */

/** Each thing has a window to itself, so that an access that strays from one hits no other. */
const WINDOW = 2 ** 34;
const FIRST_BUFFER_WINDOW = 8;
/** A buffer starts this far below a multiple of 2 ** 32, so that a lost carry in an address shows. */
const BUFFER_LEAD = 256;

export const IMAGE_BASE = WINDOW;
export const PACKET_ADDRESS = 2 * WINDOW;
export const QUEUE_ADDRESS = 3 * WINDOW;
export const KERNARG_ADDRESS = 4 * WINDOW;
/** The memory behind scratch, for CPUs whose kernels work out their wave's share of it. */
export const SCRATCH_BASE = 5 * WINDOW;
/** A jump here ends the wave. It is the return address of a function that is run by itself. */
export const EXIT_ADDRESS = 6 * WINDOW;

/** The high dwords of flat addresses that stand for LDS and for scratch. */
export const SHARED_APERTURE = 0x10000;
export const PRIVATE_APERTURE = 0x20000;

/** What the runtime provides lies above the buffers, and below the apertures. */
export const MAX_BUFFERS = 8000;
export const RUNTIME_BASE = 2 ** 47;
export const HOSTCALL_ADDRESS = RUNTIME_BASE + WINDOW;
export const PRINTF_ADDRESS = RUNTIME_BASE + 2 * WINDOW;
export const HEAP_ADDRESS = RUNTIME_BASE + 3 * WINDOW;
export const FIRST_BLOCK_ADDRESS = RUNTIME_BASE + 4 * WINDOW;
export const BLOCKS_END = 2 * RUNTIME_BASE - WINDOW;

export function bufferAddress(index: number): number {
  return (FIRST_BUFFER_WINDOW + index) * WINDOW - BUFFER_LEAD;
}
