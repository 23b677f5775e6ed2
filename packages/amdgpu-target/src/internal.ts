/** What Wavesmith's own AMDGPU packages share. It is not for other programs, and may change in any release. */
export * from "./abi/attributes.ts";
export * from "./abi/budget.ts";
export * from "./abi/callee-saved.ts";
export * from "./abi/calling-convention.ts";
export * from "./abi/occupancy.ts";
export * from "./abi/register-files.ts";
export * from "./abi/reserved.ts";
export * from "./abi/resources.ts";
export * from "./abi/stack-registers.ts";
export * from "./abi/waves.ts";
export * from "./function-info/function-info.ts";
export * from "./machine/address-spaces.ts";
export * from "./machine/inline-constants.ts";
export * from "./machine/opcode.ts";
export { UNITS_PER_DWORD } from "./machine/registers.ts";
export type { OperandName, Relation, Trait } from "./machine/vocabulary.ts";
export * from "./target.ts";
export { postRaPseudos } from "./frame/passes.ts";
