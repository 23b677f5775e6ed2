export type {
  ArgumentValue,
  CodeObject,
  Decompress,
  DeviceCode,
  Extent,
  Interior,
  Kernel,
  KernelArgument,
  Launch,
  LaunchResult,
  Pointer,
  Print,
  Stream,
  Struct,
} from "./api.ts";
export { loadCodeObject } from "./code-object.ts";
export { Fault, type FaultKind, type FaultSite, type StackFrame } from "./fault.ts";
export { unbundle } from "./loader/containers.ts";
