/** Works out, as llc does, what a triple, a CPU and a feature string add up to. */
import { invalid } from "@wavesmith/diagnostics";
import { ProcessorTable, type FeatureChange } from "@wavesmith/mir-core";
import type { Processor } from "./processors/processor.ts";
import { DEFAULT_HSA_PROCESSOR, DEFAULT_PROCESSOR, processorNamed } from "./processors/table.ts";
import { PROCESSORS } from "./tables/processors.ts";

export interface Subtarget {
  readonly features: ReadonlySet<string>;
  /** What the feature string asked for, in order. */
  readonly changes: readonly FeatureChange[];
  readonly processor: Processor;
  readonly waveSize: 32 | 64;
  /** Whether code must be ready for a memory instruction to be replayed. */
  readonly usesXnack: boolean;
  /** LLVM's hardware mode, which picks the classes of some operands. */
  readonly mode: number;
  /** The CPUs whose instructions are taken to be there: a bit for each, in the processor table's order. */
  readonly cpus: bigint;
  /** The same without those that added features bring in, unless features are all that is known of the CPU. */
  readonly ownCpus: bigint;
}

const DEFAULT_FEATURES = "+promote-alloca,+load-store-opt,+enable-ds128,+enable-prt-strict-null";
const HSA_FEATURES = "+flat-for-global,+unaligned-access-mode,+trap-handler";
const WAVE_SIZES = ["wavefrontsize16", "wavefrontsize32", "wavefrontsize64"];

/** Features that choose how a CPU runs, and bring no instructions. */
const SETTING = /^(wavefrontsize|xnack|sramecc|cumode|real-true16|flat-for-global|unaligned-|max-private)/;

const Mode = { Wave64: 0, AlignedWithAgprs: 1, AlignedWave32: 2, AlignedWave64: 3, Wave32: 4 } as const;

let table: ProcessorTable | undefined;

export function processorTable(): ProcessorTable {
  return (table ??= new ProcessorTable(PROCESSORS));
}

export function resolveSubtarget(os: string, cpu: string, featureText: string): Subtarget {
  const processors = processorTable();
  const isHsa = os === "amdhsa";
  const changes = processors.parseChanges(featureText);
  const defaults = processors.parseChanges(isHsa ? `${DEFAULT_FEATURES},${HSA_FEATURES}` : DEFAULT_FEATURES);
  const actualCpu = cpu === "" ? (isHsa ? "generic-hsa" : "generic") : cpu;
  const features = processors.features(actualCpu, [...defaults, ...otherWaveSizesOff(changes), ...changes]);
  const named = processorNamed(actualCpu);
  if (named && !features.has("wavefrontsize64")) features.add("wavefrontsize32");
  const processor = named ?? (isHsa ? DEFAULT_HSA_PROCESSOR : DEFAULT_PROCESSOR);
  const waveSize = features.has("wavefrontsize32") ? 32 : 64;
  if (processor.code && !processor.computeUnit.waveSizes.includes(waveSize)) {
    throw invalid({
      message: `${cpu} has no waves of ${waveSize}`,
      hint: "leave the wave size out of the features, or choose a CPU that has it",
    });
  }
  if (features.has("wavefrontsize32") && features.has("wavefrontsize64")) {
    throw invalid({
      message: "the features wavefrontsize32 and wavefrontsize64 are both on",
      hint: "choose one",
    });
  }
  const refusesXnack = changes.findLast(({ feature }) => feature === "xnack")?.enabled === false;
  return {
    features,
    changes,
    processor,
    waveSize,
    usesXnack: features.has("xnack-support") && !refusesXnack,
    mode: hardwareMode(features),
    cpus: cpusStoodFor(actualCpu, changes),
    ownCpus: cpusStoodFor(actualCpu, cpu === "" ? changes : []),
  };
}

/** Asking for one wave size turns off those that go unmentioned. */
function otherWaveSizesOff(changes: readonly FeatureChange[]): FeatureChange[] {
  if (!changes.some(({ feature, enabled }) => enabled && WAVE_SIZES.includes(feature))) return [];
  const unmentioned = WAVE_SIZES.filter((size) => !changes.some(({ feature }) => feature === size));
  return unmentioned.map((feature) => ({ feature, enabled: false }));
}

function hardwareMode(features: ReadonlySet<string>): number {
  const isWave32 = features.has("wavefrontsize32");
  if (!features.has("vgpr-align2")) return isWave32 ? Mode.Wave32 : Mode.Wave64;
  if (features.has("mai-insts")) return Mode.AlignedWithAgprs;
  return isWave32 ? Mode.AlignedWave32 : Mode.AlignedWave64;
}

/** The CPU itself, and any that has a feature which was added to it: that feature may bring its instructions. */
function cpusStoodFor(cpu: string, changes: readonly FeatureChange[]): bigint {
  const processors = processorTable();
  const asked = changes.filter(({ feature, enabled }) => enabled && !SETTING.test(feature));
  const own = asked.length > 0 ? processors.features(cpu) : undefined;
  const added = asked.filter(({ feature }) => !own?.has(feature));
  const hasAdded = (other: string): boolean => {
    const features = processors.features(other);
    return added.some(({ feature }) => features.has(feature));
  };
  return processors.cpus.reduce(
    (bits, other, index) =>
      other === cpu || (added.length > 0 && hasAdded(other)) ? bits | (1n << BigInt(index)) : bits,
    0n,
  );
}
