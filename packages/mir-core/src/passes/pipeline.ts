/** A target's passes as a table, and the ways of choosing a stretch of it that llc's flags offer. */
import { didYouMean, invalid, unsupported } from "@wavesmith/diagnostics";
import type { MachineFunction } from "../model/function.ts";
import type { Pass } from "./pass.ts";

/** Everything that can be run on one target's functions. */
export interface Pipeline<Info = unknown> {
  /** In order. Passes may share a name: `greedy,1` is the second one called `greedy`. */
  readonly passes: readonly Pass<Info>[];
  /** Those that run only when asked for by name. */
  readonly optionalPasses: readonly Pass<Info>[];
  /** The pass after which a function's registers and frame are final, so that callers may rely on them. */
  readonly settledAfter: string;
}

/** Which stretch of a pipeline to run. Each is a pass's name, with `,N` for a later instance. */
export interface PassRange {
  readonly startBefore?: string;
  readonly startAfter?: string;
  readonly stopBefore?: string;
  readonly stopAfter?: string;
}

/** A pass at one place in a run. */
export interface Step<Info = unknown> {
  /** Its name, with its instance number if it is not the first. */
  readonly label: string;
  readonly pass: Pass<Info>;
}

/** What one run does. */
export interface Schedule<Info = unknown> {
  readonly steps: readonly Step<Info>[];
  /** What a callee must go through before its callers can rely on it. May go further than `steps`. */
  readonly calleeSteps: readonly Step<Info>[];
  /** How many steps, from the first, a function has been through already. By default, none. */
  readonly stepsDone?: (fn: MachineFunction<Info>) => number;
}

/** The passes from one boundary to another; by default, all of them. */
export function scheduleRange<Info>(pipeline: Pipeline<Info>, range: PassRange = {}): Schedule<Info> {
  const all = labelled(pipeline.passes);
  const start = boundary(all, "start", range.startBefore, range.startAfter) ?? 0;
  const stop = boundary(all, "stop", range.stopBefore, range.stopAfter) ?? all.length;
  if (stop < start) {
    throw invalid({ message: "the run would stop before it starts", hint: `the order is: ${list(all)}` });
  }
  return {
    steps: all.slice(start, stop),
    calleeSteps: all.slice(start, placeOf(all, pipeline.settledAfter) + 1),
  };
}

/** Exactly these passes, in this order. A name without a number stands for all its instances. */
export function schedulePasses<Info>(
  pipeline: Pipeline<Info>,
  wanted: readonly (string | Pass<Info>)[],
): Schedule<Info> {
  const all = labelled(pipeline.passes);
  const known = [...all, ...labelled(pipeline.optionalPasses)];
  const steps = wanted.flatMap((each) => {
    if (typeof each !== "string") return [{ label: each.name, pass: each }];
    const instances = known.filter(({ pass }) => pass.name === each);
    return instances.length > 0 ? instances : [known[placeOf(known, each)]];
  });
  // A callee takes the ordinary road, from the first of these passes that lies on it.
  const settled = placeOf(all, pipeline.settledAfter) + 1;
  const start = all.findIndex((step) => steps.includes(step));
  return { steps, calleeSteps: start < 0 ? [] : all.slice(start, settled) };
}

/** Where a pass goes in a pipeline. */
export type PassPlace = { readonly before: string } | { readonly after: string };

/** The pipeline with one more pass, under a name of its own. */
export function insertPass<Info>(
  pipeline: Pipeline<Info>,
  pass: Pass<Info>,
  place: PassPlace,
): Pipeline<Info> {
  const { passes, optionalPasses, settledAfter } = pipeline;
  if ([...passes, ...optionalPasses].some(({ name }) => name === pass.name)) {
    throw invalid({ message: `there is a pass '${pass.name}' already`, hint: "give yours another name" });
  }
  const all = labelled(passes);
  const at = "before" in place ? placeOf(all, place.before) : placeOf(all, place.after) + 1;
  const extendsSettling = at === placeOf(all, settledAfter) + 1;
  return {
    passes: passes.toSpliced(at, 0, pass),
    optionalPasses,
    settledAfter: extendsSettling ? pass.name : settledAfter,
  };
}

function labelled<Info>(passes: readonly Pass<Info>[]): Step<Info>[] {
  return passes.map((pass, place) => {
    const instance = passes.slice(0, place).filter(({ name }) => name === pass.name).length;
    return { label: instance === 0 ? pass.name : `${pass.name},${instance}`, pass };
  });
}

function boundary<Info>(
  steps: readonly Step<Info>[],
  end: "start" | "stop",
  before: string | undefined,
  after: string | undefined,
): number | undefined {
  if (before !== undefined && after !== undefined) {
    throw invalid({ message: `a run cannot ${end} both before '${before}' and after '${after}'` });
  }
  if (before !== undefined) return placeOf(steps, before);
  return after === undefined ? undefined : placeOf(steps, after) + 1;
}

function placeOf<Info>(steps: readonly Step<Info>[], label: string): number {
  const plain = label.replace(/,0$/, "");
  const place = steps.findIndex((step) => step.label === plain);
  if (place >= 0) return place;
  const guess = didYouMean(
    label,
    steps.map((step) => step.label),
  );
  const choices = `the passes are: ${list(steps)}`;
  const message = `there is no pass '${label}'`;
  // A name that is like none of ours is most likely one of llc's other passes.
  throw guess ? invalid({ message, hint: `${guess} ${choices}` }) : unsupported({ message, hint: choices });
}

function list<Info>(steps: readonly Step<Info>[]): string {
  return steps.map(({ label }) => label).join(" ");
}
