/** From measurements to ratios of Wavesmith's figure to llc's, by group. */
import { CPU_NAMES, type Cpu } from "../cpus.ts";
import type { Usage } from "../process.ts";
import type { Measurement } from "../results.ts";

type OfKind<Kind> = Extract<Measurement, { kind: Kind }>;

/** Smaller functions do not count towards the worst ratio. */
const SMALL_FUNCTION = 100;
const LARGE = "large";

export interface CodeFigures {
  readonly weightedCost: number;
  readonly worstCost: number;
  /** Unless neither compiler spills. */
  readonly spillDwords: number | undefined;
  readonly theirSpillDwords: number;
  readonly instructions: number;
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

export function codeFigures(modules: readonly OfKind<"code">[]): CodeFigures {
  const pairs = modules.flatMap(({ ours, theirs }) => {
    const made = new Map(ours.functions.map((fn) => [fn.name, fn]));
    return theirs.functions.map(({ name, cost, instructions, waves }) => ({
      cost: ratio(made.get(name)?.cost ?? Infinity, cost),
      isSmall: instructions <= SMALL_FUNCTION,
      gain: waves === undefined ? [] : [(made.get(name)?.waves ?? 0) - waves],
    }));
  });
  const gains = pairs.flatMap(({ gain }) => gain);
  const judged = pairs.filter(({ isSmall }) => !isSmall).map(({ cost }) => cost);
  const sides = ["ours", "theirs"] as const;
  const [ourSpills, theirSpills] = sides.map((side) => sum(modules, (each) => each[side].spillDwords));
  const [ourSize, theirSize] = sides.map((side) =>
    sum(modules, (each) => sum(each[side].functions, (fn) => fn.instructions)),
  );
  return {
    weightedCost: Math.exp(sum(pairs, ({ cost }) => Math.log(cost)) / Math.max(pairs.length, 1)),
    worstCost: judged.length > 0 ? judged.reduce((a, b) => Math.max(a, b)) : 1,
    spillDwords: ourSpills + theirSpills > 0 ? ratio(ourSpills, theirSpills) : undefined,
    theirSpillDwords: theirSpills,
    instructions: ratio(ourSize, theirSize),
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

/** A module's group is the first word of its name. The large ones outweigh the rest, so they also stand apart. */
export function byGroup<Item extends Named>(modules: readonly Item[]): Group<Item>[] {
  const groupOf = ({ name }: Named): string => name.split("-")[0];
  const ordinary = modules.filter((each) => groupOf(each) !== LARGE);
  const names = [...new Set(ordinary.map(groupOf))].sort();
  const groups: Group<Item>[] = [
    ["All", [...modules]],
    ["All but large", ordinary],
    ...[...names, LARGE].map((name): Group<Item> => [name, modules.filter((each) => groupOf(each) === name)]),
  ];
  return groups.filter(([, members]) => members.length > 0);
}

/** Nothing, if there is only one CPU. */
export function byCpu<Item extends Named>(modules: readonly Item[]): Group<Item>[] {
  const groups = CPU_NAMES.map((cpu): Group<Item> => [cpu, modules.filter((each) => each.cpu === cpu)]);
  return groups.filter(([, members]) => members.length > 0 && members.length < modules.length);
}
