import type { Module } from "../corpus/modules.ts";
import { ENVIRONMENT } from "../process.ts";
import type { Results, Stage } from "../results.ts";
import type { LlcCache } from "./llc-cache.ts";

/** What every section works with. */
export interface Bench {
  /** The words that start Wavesmith. */
  readonly wavesmith: readonly string[];
  readonly llc: LlcCache;
  readonly results: Results;
  /** A folder that goes when the run ends. */
  readonly scratch: string;
  readonly stages: readonly Stage[];
}

export const STAGE_FLAGS: Readonly<Record<Stage, readonly string[]>> = {
  allocate: ["-start-before=greedy", "-stop-after=prologepilog"],
  compile: ["-filetype=obj"],
};

/** With a server that no other process shares. */
export function serverEnvironment({ scratch }: Bench): NodeJS.ProcessEnv {
  return { ...ENVIRONMENT, WAVESMITH_SERVER: undefined, XDG_RUNTIME_DIR: scratch };
}

export function inputOf({ llc }: Bench, stage: Stage, module: Module): string {
  return stage === "allocate" ? llc.unallocated(module) : module.path;
}

export function keyOf(section: string, stage: Stage, { cpu, name }: Module): string {
  return `${section} ${stage} ${cpu}/${name}`;
}
