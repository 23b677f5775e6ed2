/** From measurements to ratios of Wavesmith's figure to llc's, by group. */
import { isLarge, SETS, setOf } from "../corpus/sets.ts";
import { CPU_NAMES, type Cpu } from "../cpus.ts";
import type { Usage } from "../process.ts";
import type { Measurement } from "../results.ts";

type OfKind<Kind> = Extract<Measurement, { kind: Kind }>;

/** A kernel is slower than llc's from this ratio on. */
const SLOWER = 1.1;

export interface CodeFigures {
  /** The geometric mean over kernels, and the highest ratio; `undefined` without kernels. */
  readonly runTime: number | undefined;
  readonly worstRunTime: number | undefined;
  readonly slowerKernels: number;
  readonly weightedCost: number;
  /** Unless neither compiler spills. */
  readonly spillDwords: number | undefined;
  readonly theirSpillDwords: number;
  readonly kernels: number;
  readonly moreWaves: number;
  readonly fewerWaves: number;
}

export interface TimeFigures {
  readonly ours: Usage;
  readonly theirs: Usage;
  readonly wallTime: number;
  readonly cpuTime: number;
  readonly peakMemory: number;
}

export function sum<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** Counts may be zero, so each is taken as one more. */
function ratio(ours: number, theirs: number): number {
  return (ours + 1) / (theirs + 1);
}

function geometricMean(ratios: readonly number[]): number {
  return Math.exp(sum(ratios, Math.log) / Math.max(ratios.length, 1));
}

export function codeFigures(modules: readonly OfKind<"code">[]): CodeFigures {
  const pairs = modules.flatMap(({ ours, theirs }) => {
    const made = new Map(ours.functions.map((fn) => [fn.name, fn]));
    return theirs.functions.map(({ name, cost, waves, runTime }) => ({
      cost: ratio(made.get(name)?.cost ?? Infinity, cost),
      time: runTime === undefined ? [] : [ratio(made.get(name)?.runTime ?? Infinity, runTime)],
      gain: waves === undefined ? [] : [(made.get(name)?.waves ?? 0) - waves],
    }));
  });
  const gains = pairs.flatMap(({ gain }) => gain);
  const times = pairs.flatMap(({ time }) => time);
  const sides = ["ours", "theirs"] as const;
  const [ourSpills, theirSpills] = sides.map((side) => sum(modules, (each) => each[side].spillDwords));
  return {
    runTime: times.length > 0 ? geometricMean(times) : undefined,
    worstRunTime: times.length > 0 ? Math.max(...times) : undefined,
    slowerKernels: times.filter((time) => time > SLOWER).length,
    weightedCost: geometricMean(pairs.map(({ cost }) => cost)),
    spillDwords: ourSpills + theirSpills > 0 ? ratio(ourSpills, theirSpills) : undefined,
    theirSpillDwords: theirSpills,
    kernels: gains.length,
    moreWaves: gains.filter((gain) => gain > 0).length,
    fewerWaves: gains.filter((gain) => gain < 0).length,
  };
}

export function timeFigures(modules: readonly OfKind<"time">[]): TimeFigures {
  const [ours, theirs] = (["ours", "theirs"] as const).map((side) => ({
    seconds: sum(modules, (each) => each[side].seconds),
    cpuSeconds: sum(modules, (each) => each[side].cpuSeconds),
    mebibytes: Math.max(...modules.map((each) => each[side].mebibytes)),
  }));
  return {
    ours,
    theirs,
    wallTime: ours.seconds / theirs.seconds,
    cpuTime: ours.cpuSeconds / theirs.cpuSeconds,
    peakMemory: ours.mebibytes / theirs.mebibytes,
  };
}

interface Named {
  readonly name: string;
  readonly cpu: Cpu;
}

export type Group<Item> = readonly [label: string, members: Item[]];

function groupOf({ name }: Named): string {
  return name.split("-")[0];
}

/** Each set without the large modules. */
function bySet<Item extends Named>(modules: readonly Item[]): Group<Item>[] {
  const ordinary = modules.filter((each) => !isLarge(each));
  return SETS.map((set) => [set.title, ordinary.filter(({ name }) => setOf(name) === set)]);
}

/** The sets, and then the groups of the OpenCL set. A module's group is the first word of its name. */
export function byGroup<Item extends Named>(modules: readonly Item[]): Group<Item>[] {
  const names = new Set(modules.filter(({ name }) => setOf(name).name === "opencl").map(groupOf));
  const groups = [...names]
    .sort()
    .map((name): Group<Item> => [`OpenCL, ${name}`, modules.filter((each) => groupOf(each) === name)]);
  return [...bySet(modules), ...groups].filter(([, members]) => members.length > 0);
}

/** Each set on each CPU, unless it has only one. */
export function byCpu<Item extends Named>(modules: readonly Item[]): Group<Item>[] {
  return bySet(modules).flatMap(([title, all]) =>
    CPU_NAMES.map((cpu): Group<Item> => [`${title}, ${cpu}`, all.filter((each) => each.cpu === cpu)]).filter(
      ([, members]) => members.length > 0 && members.length < all.length,
    ),
  );
}
