/** What the emulator shares with this package. It is not for other programs, and may change in any release. */
export { instructionSet } from "./isa/instruction-set.ts";
export * from "./isa/model.ts";
