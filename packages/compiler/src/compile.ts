import type { AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target";
import { unsupported } from "@wavesmith/diagnostics";
import { openInput, withOutline, type IrInput } from "@wavesmith/llvm-ir";
import type { Backend } from "@wavesmith/mir-core";
import { riscvBackend } from "@wavesmith/riscv-target";
import { wholeAmdgpuBackend } from "./amdgpu.ts";
import { Compiler } from "./compiler.ts";
import { findTriple } from "./input.ts";
import type { CompileOptions, CompileResult } from "./options.ts";

/** The first serves text that names no triple. */
const BUILT_IN: readonly Backend[] = [wholeAmdgpuBackend, riscvBackend];

/** The compiler for AMD's GPUs. */
export const amdgpu: Compiler<AmdgpuFunctionInfo> = new Compiler(wholeAmdgpuBackend);

/** How to choose among targets. */
export interface BackendOptions {
  /** By default, the text's own. */
  readonly triple?: string;
  /** Targets of your own. They come before those that are built in. */
  readonly backends?: readonly Backend[];
}

/** Compiles LLVM IR, as text or bitcode, or MIR with the target that its triple names. Throws a `CompileError`. */
export function compile(input: IrInput, options: CompileOptions & BackendOptions = {}): CompileResult {
  const opened = openInput(input);
  return compilerFor(opened, options).compile(opened, options);
}

/** The compiler for the target that a text's triple names. */
export function compilerFor(input: IrInput, options: BackendOptions = {}): Compiler {
  return withOutline(input, (text) => new Compiler(chooseBackend(text, options)));
}

function chooseBackend(text: string, { triple, backends = [] }: BackendOptions): Backend {
  const all = [...backends, ...BUILT_IN];
  const named = triple === undefined ? findTriple(text) : { triple, location: undefined };
  if (!named) return all[0];
  const [architecture] = named.triple.split("-");
  const backend = all.find(({ architectures }) => architectures.includes(architecture));
  if (backend) return backend;
  throw unsupported({
    message: `there is no target for the triple '${named.triple}'`,
    location: named.location,
    hint: `the architectures are: ${all.flatMap(({ architectures }) => architectures).join(" ")}`,
  });
}
