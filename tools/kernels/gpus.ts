/** The GPUs that programs are built for. Each is a CPU's name, with `-wave64` after it for the other size of wave. */
import { type AmdgpuTarget, amdgpuTarget, EMITTED_PROCESSORS } from "@wavesmith/amdgpu-machine";

export type Gpu = string;

const WAVE64 = "-wave64";

export const ALL_GPUS: readonly Gpu[] = EMITTED_PROCESSORS.flatMap(({ name, computeUnit }) =>
  computeUnit.waveSizes.length > 1 ? [name, name + WAVE64] : [name],
);

/** One of each family, and one of each generation of RDNA in waves of 64. */
export const SAMPLE_GPUS: readonly Gpu[] = [
  ...[
    "gfx1200",
    "gfx1100",
    "gfx942",
    "gfx900",
    "gfx90a",
    "gfx950",
    "gfx1030",
    "gfx908",
    "gfx1010",
    "gfx1151",
  ],
  ...["gfx1030", "gfx1100", "gfx1201"].map((cpu) => cpu + WAVE64),
];

export function cpuOf(gpu: Gpu): string {
  return gpu.replace(WAVE64, "");
}

/** As in `-mattr`. */
export function featuresOf(gpu: Gpu): string {
  return gpu.endsWith(WAVE64) ? "+wavefrontsize64" : "";
}

export function targetOf(gpu: Gpu): AmdgpuTarget {
  return amdgpuTarget({ cpu: cpuOf(gpu), features: featuresOf(gpu) });
}
