export { amdgpu, compile, compilerFor, type BackendOptions } from "./compile.ts";
export { divide, type Division } from "./shares.ts";
export { Compiler } from "./compiler.ts";
export { edit, patchesBetween, type Edited } from "./edit.ts";
export type {
  CompileOptions,
  CompileResult,
  FunctionReport,
  InputOptions,
  MachineCode,
  PassOptions,
  PrintOptions,
  TargetOptions,
} from "./options.ts";
export { CompileError, renderError } from "@wavesmith/diagnostics";
export type { Backend, Pass } from "@wavesmith/mir-core";
export { check, compileAndCheck, OriginalError, type CheckedResult, type CheckOptions } from "./check.ts";
export type { Finding, FunctionCheck, ModuleCheck, Verdict } from "@wavesmith/checker";
