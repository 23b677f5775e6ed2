/** What the generator knows of each CPU. It asks the compiler nothing, so the two cannot share a mistake. */

export interface Machine {
  readonly cpu: string;
  readonly waveSize: 32 | 64;
  /** The SGPRs of `amdgpu-num-sgpr` that go to vcc, the xnack mask and flat_scratch. */
  readonly extraSgprs: number;
  readonly hasFlatScratch?: true;
  readonly hasAgprs?: true;
  /** VGPRs and AGPRs share a file: tuples are aligned to two, and loads and stores reach both. */
  readonly hasSharedFile?: true;
  readonly hasHalves?: true;
  /** It accumulates with `v_mac_f32`, in place of `v_fmac_f32`. */
  readonly usesMac?: true;
  /** It indexes VGPRs in a mode of its own, in place of `v_movrel`. */
  readonly hasIndexMode?: true;
}

const GFX9 = { hasIndexMode: true, waveSize: 64, extraSgprs: 4 } as const;
const GFX1030 = { cpu: "gfx1030", extraSgprs: 2 } as const;
const GFX1100 = {
  cpu: "gfx1100",
  extraSgprs: 2,
  hasFlatScratch: true,
  hasHalves: true,
} as const;
const GFX1200 = { cpu: "gfx1200", extraSgprs: 2, hasFlatScratch: true } as const;

export const MACHINES = {
  gfx900: { ...GFX9, cpu: "gfx900", usesMac: true },
  gfx908: { ...GFX9, cpu: "gfx908", hasAgprs: true, usesMac: true },
  gfx90a: { ...GFX9, cpu: "gfx90a", hasAgprs: true, hasSharedFile: true },
  gfx942: {
    ...GFX9,
    cpu: "gfx942",
    extraSgprs: 6,
    hasFlatScratch: true,
    hasAgprs: true,
    hasSharedFile: true,
  },
  gfx1030: { ...GFX1030, waveSize: 32 },
  "gfx1030 wave64": { ...GFX1030, waveSize: 64 },
  gfx1100: { ...GFX1100, waveSize: 32 },
  "gfx1100 wave64": { ...GFX1100, waveSize: 64 },
  gfx1200: { ...GFX1200, waveSize: 32 },
  "gfx1200 wave64": { ...GFX1200, waveSize: 64 },
} as const satisfies Record<string, Machine>;

export type MachineName = keyof typeof MACHINES;

export const MACHINE_NAMES = Object.keys(MACHINES) as MachineName[];
