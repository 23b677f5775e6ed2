/**
 * The most registers that any one instruction of a function needs at once. With a budget of this
 * much, and what the function reserves, the compiler has no excuse for refusing it.
 */
import type { Machine } from "./machines.ts";
import { alignment, type Bank, type Definition, type Part, type Value } from "./values.ts";

/** The operands of one instruction, or of a run that no spill code may come into. */
export interface Step {
  readonly reads: Part[];
  readonly writes: Definition[];
  readonly isRun?: boolean;
}

export interface Demand {
  readonly scalars: number;
  readonly vectors: number;
  /** These keep their VGPRs to themselves throughout the function. */
  readonly wholeWave: number;
  readonly accumulators: number;
}

export function demandOf(machine: Machine, steps: readonly Step[]): Demand {
  const most = (counts: (value: Value) => boolean): number =>
    steps.reduce((soFar, step) => Math.max(soFar, stepDemand(machine, step, counts)), 0);
  const inBanks = (...banks: Bank[]): number =>
    most((each) => banks.includes(each.bank) && !each.isWholeWave);
  return {
    scalars: inBanks("scalar"),
    vectors: inBanks("vector", "half", "either"),
    wholeWave: most((each) => each.isWholeWave),
    accumulators: inBanks("accumulator", "either"),
  };
}

function stepDemand(
  machine: Machine,
  { reads, writes, isRun }: Step,
  counts: (value: Value) => boolean,
): number {
  const read = reads.filter(({ value }) => counts(value));
  const written = writes.filter(({ target }) => counts(target.value));
  const targets = written.map(({ target }) => target);
  // A whole-wave register holds its old value, for the lanes that are off, while it is written.
  const mayReuse =
    !isRun &&
    written.every(
      ({ target, manner }) =>
        manner !== "early-clobber" &&
        !target.value.isWholeWave &&
        !read.some(({ value }) => value === target.value),
    );
  return mayReuse
    ? Math.max(footprint(machine, read), footprint(machine, targets))
    : footprint(machine, [...read, ...targets]);
}

/** Parts of one value keep their distance, and a tuple's alignment may waste the registers around it. */
function footprint(machine: Machine, parts: readonly Part[]): number {
  let total = 0;
  for (const value of new Set(parts.map((part) => part.value))) {
    const own = parts.filter((part) => part.value === value);
    const step = alignment(machine, value.bank, value.dwords);
    const first = Math.min(...own.map(({ offset }) => offset));
    const end = Math.max(...own.map(({ offset, dwords }) => offset + dwords));
    total += (Math.ceil(end / step) - Math.floor(first / step)) * step;
  }
  return total;
}
