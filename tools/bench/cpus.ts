import {
  amdgpuTarget,
  EMITTED_PROCESSORS,
  genericVersion,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";

export const TRIPLE = "amdgcn-amd-amdhsa";

/** One of `CPU_NAMES`. */
export type Cpu = string;

/** The device library has no version for a generic target. */
export const CPU_NAMES: readonly Cpu[] = EMITTED_PROCESSORS.filter(
  (each) => genericVersion(each) === undefined,
).map(({ name }) => name);

/** At the CPU's default wave size. */
export function targetFor(cpu: Cpu): AmdgpuTarget {
  return amdgpuTarget({ triple: TRIPLE, cpu });
}

/** As the device library counts it: 9010 for gfx90a. */
export function isaVersion(cpu: Cpu): number {
  const [minor, stepping] = [-2, -1].map((at) => parseInt(cpu.at(at) ?? "", 16));
  return 1000 * Number(cpu.slice("gfx".length, -2)) + 100 * minor + stepping;
}

export function targetFlags(cpu: Cpu): string[] {
  return [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`];
}
