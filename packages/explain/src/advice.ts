/**
 * Advice that has been tried. Each kernel gets a short list of changes to its attributes. Every round compiles
 * the input once, with each kernel's next change, until the kernel has an answer.
 */
import {
  amdgpu,
  isEntryPoint,
  wavesPerUnit,
  workGroupSizes,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import { Attribute, supposing, type AttributeChanges } from "./attributes.ts";
import { budgetOf } from "./budgets.ts";
import { totalSpills } from "./figures.ts";
import type { Advice, Figures, FunctionExplanation } from "./model.ts";
import { BANKS } from "./pressure.ts";

const MOST_ROUNDS = 3;
const SMALLER_GROUPS = [512, 256, 128, 64];

export interface Subject {
  readonly fn: AmdgpuFunction;
  readonly found: Omit<FunctionExplanation, "advice">;
}

/** Compiles with these changes. Gives the figures of the functions that took them and could be compiled. */
export type Trial = (changes: ReadonlyMap<string, AttributeChanges>) => ReadonlyMap<string, Figures>;

export function findAdvice(subjects: readonly Subject[], trial: Trial): Map<string, Advice> {
  const advice = new Map<string, Advice>();
  let open = subjects
    .filter(({ fn }) => isEntryPoint(fn))
    .map((each) => ({ ...each, changes: changesFor(each) }));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    open = open.filter(({ changes }) => round < changes.length);
    if (open.length === 0) break;
    const results = trial(new Map(open.map(({ fn, changes }) => [fn.name, changes[round]])));
    open = open.filter(({ fn: { name }, found, changes }) => {
      const result = results.get(name);
      if (!result) return true;
      const goal = totalSpills(found) > 0 ? "fewer-spills" : "more-waves";
      const best = advice.get(name)?.result ?? found;
      const isBetter = goal === "more-waves" ? result.occupancy > best.occupancy : spillsLess(result, best);
      if (isBetter) advice.set(name, { goal, attributes: changes[round], result });
      return totalSpills(result) > 0;
    });
  }
  return advice;
}

function spillsLess(a: Figures, b: Figures): boolean {
  return a.spills.scratch === b.spills.scratch
    ? totalSpills(a) < totalSpills(b)
    : a.spills.scratch < b.spills.scratch;
}

function changesFor(subject: Subject): AttributeChanges[] {
  return totalSpills(subject.found) > 0 ? largerBudgets(subject) : moreWaves(subject);
}

/** Changes that each raise the budget further, from the mildest that the pressure would fit in. */
function largerBudgets({ fn, found }: Subject): AttributeChanges[] {
  const caps = [Attribute.vgprs, Attribute.sgprs].filter((name) => fn.ir.attributes[name] !== undefined);
  const uncapped = Object.fromEntries(caps.map((name) => [name, null]));
  const hasWaves = fn.ir.attributes[Attribute.waves] !== undefined;
  const { min: fewestWaves } = wavesPerUnit(fn);
  const groups = workGroupSizes(fn);
  const candidates: AttributeChanges[] = [
    uncapped,
    ...Array.from({ length: fewestWaves - 1 }, (_, less) => ({
      ...uncapped,
      [Attribute.waves]: String(fewestWaves - 1 - less),
    })),
    ...SMALLER_GROUPS.filter(
      (size) => size < groups.max && size >= Math.max(groups.min, amdgpu(fn).waveSize),
    ).map((size) => ({
      ...uncapped,
      ...(hasWaves && { [Attribute.waves]: null }),
      [Attribute.groupSize]: `${groups.min},${size}`,
    })),
  ];

  let previous = fn;
  const raising = candidates.filter((changes) => {
    const changed = supposing(fn, changes);
    const raises = BANKS.some((bank) => budgetOf(changed, bank) > budgetOf(previous, bank));
    if (raises) previous = changed;
    return raises;
  });
  const gain = (changes: AttributeChanges, bank: (typeof BANKS)[number]): number =>
    budgetOf(supposing(fn, changes), bank) - budgetOf(fn, bank);
  // No budget helps with what a call overwrites, or with a bank that is already as large as it gets.
  const curable = found.peaks.filter(
    ({ bank, callee }) => callee === undefined && raising.some((each) => gain(each, bank) > 0),
  );
  const enough = raising.findIndex((changes) =>
    curable.every(({ bank, live, available }) => live <= available + gain(changes, bank)),
  );
  // If none is enough, the largest is still worth a try.
  return raising.slice(enough);
}

/** Worth trying only if registers alone hold occupancy down. */
function moreWaves({ found: { limits, occupancy } }: Subject): AttributeChanges[] {
  const binding = limits.filter(({ waves }) => waves <= occupancy);
  const canRise = binding.every(
    ({ resource, callee }) => (resource === "vgpr" || resource === "sgpr") && callee === undefined,
  );
  return binding.length > 0 && canRise ? [{ [Attribute.waves]: String(occupancy + 1) }] : [];
}
