/**
 * What is known of one CPU. Every field must be given, so a new CPU inherits nothing in silence. Code asks
 * a row for the fact that it needs, and never for the CPU's name. Which instructions a CPU has is not here:
 * `target.has` and `target.supports` read that from LLVM's tables.
 */
import type { Addressing } from "./addressing.ts";
import type { Alu } from "./alu.ts";
import type { Behaviour } from "./behaviour.ts";
import type { CacheMode, Caches } from "./caches.ts";
import type { ComputeUnit } from "./compute-unit.ts";
import type { DescriptorRules } from "./descriptor.ts";
import type { WaitCounters } from "./counters.ts";
import type { EncodingRules } from "./encoding.ts";
import type { Erratum } from "./errata.ts";
import type { Hazards } from "./hazards.ts";
import type { Issue } from "./issue.ts";
import type { Launch } from "./launch.ts";
import type { RegisterFiles } from "./register-files.ts";
import type { Timing } from "./timing.ts";

export interface Processor {
  readonly name: string;
  /** Its number in an ELF header's flags. */
  readonly elfMachine: number;
  readonly registerFiles: RegisterFiles;
  readonly computeUnit: ComputeUnit;
  readonly addressing: Addressing;
  readonly alu: Alu;
  readonly timing: Timing;
  readonly launch: Launch;
  readonly errata: readonly Erratum[];
  /** `undefined` for a CPU that is taken only as far as framed MIR. */
  readonly code: MachineCode | undefined;
}

/** What it takes to write a CPU's machine code, and to run it. */
export interface MachineCode {
  /** The first CPU with the same instructions, under whose name their encodings are kept. */
  readonly instructions: string;
  readonly behaviour: Behaviour;
  readonly encoding: EncodingRules;
  readonly counters: WaitCounters;
  readonly caches: (mode: CacheMode) => Caches;
  readonly hazards: Hazards;
  readonly issue: Issue;
  readonly descriptor: DescriptorRules;
}

/** For code that has a CPU but no target. A target's `hasErratum` also follows its features. */
export function listsErratum({ errata }: Processor, erratum: Erratum): boolean {
  return errata.includes(erratum);
}
