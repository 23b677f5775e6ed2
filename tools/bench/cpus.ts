export const TRIPLE = "amdgcn-amd-amdhsa";

/**
 * `isaVersion` is as the device library counts it. The rest is at the default wave size: a SIMD's vector
 * registers for each lane, the step in which a wave gets them, and the most waves that it holds.
 */
export const CPUS = {
  gfx900: { isaVersion: 9000, waveSize: 64, vgprs: 256, granule: 4, maxWaves: 10 },
  gfx942: { isaVersion: 9402, waveSize: 64, vgprs: 512, granule: 8, maxWaves: 8 },
  gfx1100: { isaVersion: 11000, waveSize: 32, vgprs: 1536, granule: 24, maxWaves: 16 },
  gfx1200: { isaVersion: 12000, waveSize: 32, vgprs: 1536, granule: 24, maxWaves: 16 },
} as const;

export type Cpu = keyof typeof CPUS;

export const CPU_NAMES = Object.keys(CPUS) as Cpu[];

export function targetFlags(cpu: Cpu): string[] {
  return [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`];
}
