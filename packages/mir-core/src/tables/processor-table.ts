/** CPUs and features, with the meaning that llc gives to `-mcpu` and `-mattr`. */
import { didYouMean, invalid, printable } from "@wavesmith/diagnostics";
import { readRow, type PackedProcessors } from "./format.ts";

/** One entry of a feature string, such as `-xnack`. */
export interface FeatureChange {
  readonly feature: string;
  readonly enabled: boolean;
}

export class ProcessorTable {
  readonly #packed: PackedProcessors;
  readonly #indices: ReadonlyMap<string, number>;

  constructor(packed: PackedProcessors) {
    this.#packed = packed;
    this.#indices = new Map(packed.features.map((name, index) => [name, index]));
  }

  get cpus(): readonly string[] {
    return this.#packed.cpus;
  }

  isFeature(name: string): boolean {
    return this.#indices.has(name);
  }

  /** The entries of a string such as `+a,-b`. A name without a sign is turned on. */
  parseChanges(text: string): FeatureChange[] {
    const entries = text.split(",").filter((entry) => entry !== "");
    return entries.flatMap((entry) => {
      const written = entry.replace(/^[+-]/, "");
      const feature = this.isFeature(written) ? written : written.toLowerCase();
      if (this.isFeature(feature)) return { feature, enabled: !entry.startsWith("-") };
      // Front ends list every feature of their own LLVM. One that we lack is off already.
      if (entry.startsWith("-")) return [];
      throw invalid({
        message: `unknown target feature '${printable(written)}'`,
        hint: didYouMean(written, this.#packed.features),
      });
    });
  }

  /** All that is on for a CPU (or for none, if it is `""`) after the changes, made in order. */
  features(cpu: string, changes: readonly FeatureChange[] = []): Set<string> {
    const features = new Set<string>();
    for (const feature of this.#namedBy(cpu)) this.#enable(features, feature);
    for (const { feature, enabled } of changes) {
      if (enabled) this.#enable(features, feature);
      else this.#disable(features, feature);
    }
    return features;
  }

  #namedBy(cpu: string): string[] {
    if (cpu === "") return [];
    const { cpus, cpuFeatures, features } = this.#packed;
    if (cpus.includes(cpu)) return readRow(cpuFeatures[cpus.indexOf(cpu)]).map((index) => features[index]);
    throw invalid({
      message: `unknown CPU '${printable(cpu)}'`,
      hint: didYouMean(cpu, cpus) ?? `the CPUs are ${cpus.join(", ")}`,
    });
  }

  #impliedBy(feature: string): string[] {
    const index = this.#indices.get(feature);
    const { implications, features } = this.#packed;
    return index === undefined ? [] : readRow(implications[index]).map((each) => features[each]);
  }

  #enable(features: Set<string>, feature: string): void {
    features.add(feature);
    for (const implied of this.#impliedBy(feature)) this.#enable(features, implied);
  }

  /** A feature cannot stay on without one that it implies. */
  #disable(features: Set<string>, feature: string): void {
    if (!features.delete(feature)) return;
    for (const other of [...features])
      if (this.#impliedBy(other).includes(feature)) this.#disable(features, other);
  }
}
