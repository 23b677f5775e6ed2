/** The three sets of programs. A module of Triton or HIP has its set's name as its first word. */
import type { Cpu } from "../cpus.ts";
import { buildHip, HIP_PROGRAMS } from "./hip.ts";
import { buildOpencl, openclPrograms } from "./opencl.ts";
import { buildTriton, tritonPrograms } from "./triton.ts";

/** `packages` is the folder where what a set downloads is kept. */
export interface ProgramSet {
  readonly name: string;
  readonly title: string;
  /** Those whose code is measured, and those on which compiling is timed. */
  readonly cpus: readonly Cpu[];
  readonly timedCpus: readonly Cpu[];
  programs(cpu: Cpu, packages: string): readonly string[];
  /** Gives the IR that the program's own compiler hands to LLVM's back end. */
  build(program: string, cpu: Cpu, packages: string): string;
}

const OPENCL: ProgramSet = {
  name: "opencl",
  title: "OpenCL",
  cpus: ["gfx900", "gfx942", "gfx1100", "gfx1200"],
  timedCpus: ["gfx1200"],
  programs: openclPrograms,
  build: buildOpencl,
};

export const SETS: readonly ProgramSet[] = [
  {
    name: "triton",
    title: "Triton",
    cpus: ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"],
    timedCpus: ["gfx1201"],
    programs: tritonPrograms,
    build: buildTriton,
  },
  {
    name: "hip",
    title: "HIP",
    cpus: ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"],
    timedCpus: ["gfx942"],
    programs: () => [...HIP_PROGRAMS.keys()],
    build: buildHip,
  },
  OPENCL,
];

export function setOf(module: string): ProgramSet {
  return SETS.find(({ name }) => module.startsWith(`${name}-`)) ?? OPENCL;
}

/** These two outweigh the rest, so they stand apart. */
export function isLarge({ name }: { readonly name: string }): boolean {
  return name.startsWith("large-");
}
