import { printable, unsupported } from "@wavesmith/diagnostics";

/** How the CPUs differ, beyond their encodings. */
export interface Processor {
  readonly cpu: string;
  readonly generation: number;
  readonly defaultWaveSize: 32 | 64;
  /** Whether the hardware knows where a wave's scratch is, or the kernel must work it out. */
  readonly hasArchitectedScratch: boolean;
  /** Whether the three work-item ids share v0. */
  readonly packsWorkItemIds: boolean;
  readonly hasAgprs: boolean;
  /** Which list of hazards it has. */
  readonly hazards: "vega" | "cdna3" | "rdna3" | "rdna4";
}

const MODERN = { hasArchitectedScratch: true, packsWorkItemIds: true, hasAgprs: false };

const PROCESSORS: readonly Processor[] = [
  {
    cpu: "gfx900",
    generation: 9,
    defaultWaveSize: 64,
    hasArchitectedScratch: false,
    packsWorkItemIds: false,
    hasAgprs: false,
    hazards: "vega",
  },
  { cpu: "gfx942", generation: 9, defaultWaveSize: 64, ...MODERN, hasAgprs: true, hazards: "cdna3" },
  { cpu: "gfx1100", generation: 11, defaultWaveSize: 32, ...MODERN, hazards: "rdna3" },
  { cpu: "gfx1200", generation: 12, defaultWaveSize: 32, ...MODERN, hazards: "rdna4" },
];

export function processorNamed(cpu: string): Processor {
  const processor = PROCESSORS.find((each) => each.cpu === cpu);
  if (processor) return processor;
  throw unsupported({
    message: `the emulator cannot run code for '${printable(cpu)}'`,
    hint: `it knows ${PROCESSORS.map((each) => each.cpu).join(", ")}`,
  });
}
