export type {
  ArgumentValue,
  CodeObject,
  Extent,
  Kernel,
  KernelArgument,
  Launch,
  LaunchResult,
} from "./api.ts";
export { loadCodeObject } from "./code-object.ts";
export { Fault, type FaultKind, type FaultSite, type StackFrame } from "./fault.ts";
