/** LLVM's numbers. `Local` is LDS, and `Region` is GDS. */
export const AddressSpace = {
  Flat: 0,
  Global: 1,
  Region: 2,
  Local: 3,
  Constant: 4,
  Private: 5,
  Constant32: 6,
} as const;

/** Scratch: each lane's own stack. */
export const PRIVATE_ADDRESS_SPACE = AddressSpace.Private;

/** Where 0 is an ordinary address, a null pointer is all ones. */
export function nullPointerOf(addressSpace: number): 0 | -1 {
  const { Region, Local, Private } = AddressSpace;
  return addressSpace === Region || addressSpace === Local || addressSpace === Private ? -1 : 0;
}
