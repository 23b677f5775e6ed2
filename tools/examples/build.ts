/** From the kernels in examples/ to the IR and the MIR that Wavesmith starts from. */
import { readdirSync, readFileSync } from "node:fs";
import { runLlvm } from "../testing/llvm.ts";

export const EXAMPLES_FOLDER = new URL("../../examples/", import.meta.url);

/** The names of the examples in one language, without the extension. */
export function exampleNames(extension: ".cl" | ".hip" = ".cl"): string[] {
  const sources = readdirSync(EXAMPLES_FOLDER).filter((file) => file.endsWith(extension));
  return sources.map((file) => file.slice(0, -extension.length)).sort();
}

export function readExample(file: string): string {
  return readFileSync(new URL(file, EXAMPLES_FOLDER), "utf8");
}

/** A HIP example's LLVM IR for one CPU. */
export function hipExampleIr(name: string, cpu: string, clangFlags: readonly string[] = []): string {
  const language = ["-x", "hip", "--offload-device-only", "-O2", "-fno-ident", "-fuse-cuid=none"];
  const target = [`--offload-arch=${cpu}`, "-nogpulib", "-nogpuinc"];
  const output = ["-S", "-emit-llvm", "-o", "-", "-"];
  return runLlvm("clang", [...language, ...target, ...clangFlags, ...output], readExample(`${name}.hip`));
}

/** An OpenCL example's LLVM IR for one CPU. */
export function exampleIr(name: string, cpu: string, clangFlags: readonly string[] = []): string {
  const language = ["-x", "cl", "-cl-std=CL2.0", "-O2", "-fno-ident"];
  const target = ["-target", "amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-nogpulib"];
  // Otherwise clang keeps a callable copy of each kernel.
  const kernelsOnly = ["-mllvm", "-amdgpu-internalize-symbols"];
  const output = ["-S", "-emit-llvm", "-o", "-", "-"];
  return runLlvm(
    "clang",
    [...language, ...target, ...kernelsOnly, ...clangFlags, ...output],
    readExample(`${name}.cl`),
  );
}

/** An example as llc leaves it before register allocation. */
export function exampleMir(name: string, cpu: string, clangFlags: readonly string[] = []): string {
  return runLlvm(
    "llc",
    [`-mcpu=${cpu}`, "-stop-before=greedy", "-simplify-mir"],
    exampleIr(name, cpu, clangFlags),
  );
}
