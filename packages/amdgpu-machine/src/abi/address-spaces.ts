/** LLVM's numbers. `Local` is LDS, `Region` is GDS, and `Private` is scratch: each lane's own stack. */
export const AddressSpace = {
  Flat: 0,
  Global: 1,
  Region: 2,
  Local: 3,
  Constant: 4,
  Private: 5,
  Constant32: 6,
  FatBuffer: 7,
  BufferResource: 8,
} as const;

/** Where 0 is an ordinary address, a null pointer is all ones. */
export function nullPointerOf(addressSpace: number): 0 | -1 {
  const { Region, Local, Private } = AddressSpace;
  return addressSpace === Region || addressSpace === Local || addressSpace === Private ? -1 : 0;
}
