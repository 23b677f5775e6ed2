/** The HIP set: the programs in `hip/`, built with HIP's and rocPRIM's own headers, and linked with the device library. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Cpu } from "../cpus.ts";
import { llvm, run } from "../process.ts";
import { condaEnvironment, unpackedPackage } from "./packages.ts";

const SOURCES = fileURLToPath(new URL("hip", import.meta.url));
/** Debian's library is too old for the newer CPUs. */
const DEVICE_LIBRARY = "rocm-device-libs=6.4.3";
const HIP_VERSION = "5.2.21153";

interface Program {
  readonly sources: readonly string[];
  readonly flags: readonly string[];
}

const PLAIN = [
  "atomics",
  "gemm",
  "malloc",
  "math",
  "prim-block",
  "prim-reduce",
  "prim-sort",
  "printf",
  "virtual",
];

export const HIP_PROGRAMS = new Map<string, Program>([
  ...PLAIN.map((name): [string, Program] => [`hip-${name}`, { sources: [name], flags: ["-O3"] }]),
  ["hip-prim-block-g", { sources: ["prim-block"], flags: ["-O3", "-g"] }],
  ["hip-virtual-O0", { sources: ["virtual"], flags: ["-O0", "-g"] }],
  ["hip-rdc", { sources: ["rdc-main", "rdc-library"], flags: ["-O3", "-fgpu-rdc"] }],
]);

export function buildHip(program: string, cpu: Cpu, packages: string): string {
  const { sources = [], flags = [] } = HIP_PROGRAMS.get(program) ?? {};
  const clang = [
    llvm("clang"),
    ...hipFlags(cpu, packages),
    ...flags,
    "--offload-device-only",
    "-S",
    "-emit-llvm",
  ];
  const lower = (source: string, output: string): string =>
    run([...clang, `-cuid=${source}`, `${source}.hip`, "-o", output], { cwd: SOURCES });
  if (sources.length === 1) return lower(sources[0], "-");
  const scratch = mkdtempSync(join(tmpdir(), "wavesmith-bench-"));
  try {
    const parts = sources.map((source) => join(scratch, `${source}.ll`));
    for (const [index, source] of sources.entries()) lower(source, parts[index]);
    const optimize = [llvm("opt"), `-mcpu=${cpu}`, "-amdgpu-internalize-symbols", "-passes=lto<O3>", "-S"];
    return run(optimize, { input: run([llvm("llvm-link"), ...parts]) });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** What a build would run to make an object of each plain program, but for `-o`. */
export function hipCompiles(cpu: Cpu, packages: string): { command: string[]; cwd: string }[] {
  const clang = [llvm("clang"), ...hipFlags(cpu, packages), "-O3", "-c"];
  return PLAIN.map((name) => ({ command: [...clang, `${name}.hip`], cwd: SOURCES }));
}

/** They give the same text wherever the sources and the packages lie. */
function hipFlags(cpu: Cpu, packages: string): string[] {
  const [hip, rocprim] = ["libamdhip64-dev", "librocprim-dev"].map((name) => unpackedPackage(name, packages));
  const library = join(
    condaEnvironment("device-library", packages, [], DEVICE_LIBRARY),
    "lib/amdgcn/bitcode",
  );
  return [
    ...["-x", "hip", `--offload-arch=${cpu}`, "-std=c++17", "-w"],
    ...[`--rocm-path=${hip}/usr`, `--hip-version=${HIP_VERSION}`, `--rocm-device-lib-path=${library}`],
    ...[hip, rocprim].flatMap((root) => ["-isystem", `${root}/usr/include`, `-ffile-prefix-map=${root}=`]),
    ...["-include", "compat.h", "-fdebug-compilation-dir=."],
  ];
}
