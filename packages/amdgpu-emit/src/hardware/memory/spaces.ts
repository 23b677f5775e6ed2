/** The kinds of memory that the hardware orders apart. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";

export const Space = { Global: 1, Lds: 2, Scratch: 4, Gds: 8 } as const;
const FLAT_SPACES = Space.Global | Space.Lds | Space.Scratch;
export const ALL_SPACES = FLAT_SPACES | Space.Gds;

/** Every other address space is a view of global memory. */
const BY_ADDRESS_SPACE: Readonly<Partial<Record<number, number>>> = {
  [AddressSpace.Flat]: FLAT_SPACES,
  [AddressSpace.Region]: Space.Gds,
  [AddressSpace.Local]: Space.Lds,
  [AddressSpace.Private]: Space.Scratch,
};

/** The `Space` bits of all that a memory instruction may reach. */
export function spacesOf({ memory }: Instruction): number {
  let spaces = memory.length === 0 ? ALL_SPACES : 0;
  for (const { addressSpace } of memory) spaces |= BY_ADDRESS_SPACE[addressSpace] ?? Space.Global;
  return spaces;
}
