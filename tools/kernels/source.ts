/** From OpenCL to LLVM IR. Each module is made once, and holds all the kernels that were asked for. */
import { fileURLToPath } from "node:url";
import { llcScheduledMir } from "../testing/code-objects.ts";
import { runLlvm } from "../testing/llvm.ts";
import { cpuOf, type Gpu, targetOf } from "./gpus.ts";
import type { Suite } from "./kernel.ts";
import { SUITES } from "./suites.ts";

export type Level = "-O0" | "-O2";

const FOLDER = fileURLToPath(new URL("suites", import.meta.url));
const LANGUAGE = ["-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-cl-fp32-correctly-rounded-divide-sqrt"];
const TARGET = ["-target", "amdgcn-amd-amdhsa", "-nogpulib"];
/** Otherwise clang keeps a callable copy of each kernel. */
const KERNELS_ONLY = ["-mllvm", "-amdgpu-internalize-symbols"];

/** The one suite whose kernels call functions, which are in callees.cl. */
export const CALLING_SUITE = "calls";

const made = new Map<string, string>();

function remembered(key: string, make: () => string): string {
  const output = made.get(key) ?? make();
  made.set(key, output);
  return output;
}

/** OpenCL forbids recursion, so clang marks even a function that calls itself as `norecurse`. */
function admitRecursion(ir: string): string {
  const group = /^define .*@fibonacci\(.* (#\d+)/m.exec(ir)?.[1];
  return group === undefined ? ir : ir.replace(new RegExp(`^(attributes ${group} .*) norecurse`, "m"), "$1");
}

/** The sources choose their instructions by these macros, and not by the CPU's name. */
function flagsFor(gpu: Gpu): string[] {
  const { waveSize, processor, code } = targetOf(gpu);
  return [
    `-mcpu=${cpuOf(gpu)}`,
    ...(waveSize === processor.computeUnit.waveSizes[0] ? [] : ["-mwavefrontsize64"]),
    `-DWAVE=${waveSize}`,
    `-DAGPRS_${processor.registerFiles.agprs.toUpperCase()}`,
    `-DWMMA_${code.behaviour.wmmaFactors.toUpperCase()}`,
  ];
}

function clang(files: readonly string[], flags: readonly string[]): string {
  const source = files.map((file) => `#include "${file}"\n`).join("");
  const output = ["-Werror", "-S", "-emit-llvm", "-o", "-", "-"];
  const args = [...LANGUAGE, ...TARGET, "-I", FOLDER, ...flags, ...output];
  return remembered(source + flags.join(), () => admitRecursion(runLlvm("clang", args, source)));
}

function kernelsIr(suites: readonly Suite[], beside: readonly string[], flags: readonly string[]): string {
  const ir = clang([...suites.map(({ name }) => `${name}.cl`), ...beside], [...flags, ...KERNELS_ONLY]);
  const wanted = suites.flatMap(({ kernels }) => kernels.map(({ name }) => name));
  const unwanted = SUITES.filter((suite) => suites.some(({ name }) => name === suite.name))
    .flatMap(({ kernels }) => kernels)
    .filter(({ name }) => !wanted.includes(name));
  if (unwanted.length === 0) return ir;
  const deletions = unwanted.map(({ name }) => `--func=${name}`);
  return runLlvm(
    "opt",
    ["-S", "-passes=globaldce"],
    runLlvm("llvm-extract", ["-S", "--delete", ...deletions], ir),
  );
}

/** The kernels with all that they call. */
export function programIr(suites: readonly Suite[], gpu: Gpu, level: Level): string {
  const hasCalls = suites.some(({ name }) => name === CALLING_SUITE);
  return kernelsIr(suites, hasCalls ? ["callees.cl"] : [], [...flagsFor(gpu), level]);
}

/** The kernels, with their callees only declared. */
export function callersIr(suites: readonly Suite[], gpu: Gpu): string {
  return kernelsIr(suites, ["reserve.h"], [...flagsFor(gpu), "-O2"]);
}

export function calleesIr(gpu: Gpu): string {
  return clang(["callees.cl"], [...flagsFor(gpu), "-O2"]);
}

export function scheduledMir(ir: string): string {
  return remembered(ir, () => llcScheduledMir(ir));
}
