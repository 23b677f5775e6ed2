export { contains, endUnit, indexInBank, overlaps, UNIT_BITS } from "./register.ts";
export type { Part, PhysicalRegister, RegisterBank, RegisterClass, RegisterInfo } from "./register.ts";
export { RegisterSet, type ReadonlyRegisterSet } from "./register-set.ts";
export { SpilledReg } from "./spilled-reg.ts";
