import { amdgpuDialect, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import { parseMir, printMir, type Pass } from "@wavesmith/mir-core";

export const TRIPLE = "amdgcn-amd-amdhsa";

/** MIR after one pass. `machine` is a CPU, then any features. */
export function runPass(pass: Pass<AmdgpuFunctionInfo>, machine: string, mir: string) {
  const [cpu, features] = machine.split(" ");
  const module = parseMir(mir, { dialect: amdgpuDialect, triple: TRIPLE, cpu, features });
  const functions = module.functions.map((fn) => pass.run(fn, { module, compiledCallee: () => undefined }));
  return printMir({ ...module, functions }, { dialect: amdgpuDialect });
}

/** Each function's labels and instructions, without implicit and memory operands. */
export function bodies(mir: string) {
  return [...mir.matchAll(/^name: +(\S+)[^]*?^body:.*\n([^]*?)^\.\.\./gm)].map(([, name, body]) => ({
    name,
    lines: body
      .split("\n")
      .map((line) => line.replace(/,? implicit.*| ::.*/, "").trim())
      .filter((line) => line !== "" && !/^(successors|liveins):/.test(line)),
  }));
}
