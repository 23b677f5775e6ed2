/** What the project's own tools use. It is not for other programs, and may change in any release. */
export { flatScratchRegister } from "./instructions/memory/addressing.ts";
export { writeScratchDescriptor } from "./instructions/memory/buffer-descriptor.ts";
export { Dispatch } from "./launch/dispatch.ts";
export { geometryOf, volume } from "./launch/geometry.ts";
export { WORK_ITEM_ID_BITS } from "./launch/initial-state.ts";
export { launchRegions } from "./launch/packet.ts";
export type { Descriptor } from "./loader/descriptor.ts";
export type { Slot } from "./loader/metadata.ts";
export { type LoadedKernel, Program } from "./loader/program.ts";
export * from "./machine/address-map.ts";
export { Garbage } from "./machine/garbage.ts";
export { Memory, region, type Region, type Space } from "./machine/memory.ts";
export { type Images, Mode, type Wave } from "./machine/wave.ts";
export * from "./numbers/floats.ts";
export * from "./numbers/integers.ts";
export { smallFloats } from "./numbers/small-floats.ts";
export { Heap } from "./runtime/heap.ts";
export { Runtime } from "./runtime/runtime.ts";
