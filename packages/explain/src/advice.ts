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
import { isDebug } from "@wavesmith/mir-core";
import type { Findings } from "./allocation.ts";
import { Attribute, supposing, type AttributeChanges } from "./attributes.ts";
import { budgetOf } from "./budgets.ts";
import { bySpills, spillsOwnValues, totalSpills } from "./figures.ts";
import { describeChanges } from "./language.ts";
import { lacksLdsSize } from "./launch.ts";
import type { Advice, Figures, FunctionExplanation, Language, Peak, Shortfall } from "./model.ts";
import { BANKS } from "./pressure.ts";

const MOST_ROUNDS = 3;
const SMALLER_GROUPS = [512, 256, 128, 64];
/** A larger kernel takes seconds to compile, which is spent on one more wave only if that is near. */
const LARGE_KERNEL = 10_000;
const NEAR_SHARE = 1 / 16;

export interface Subject {
  readonly fn: AmdgpuFunction;
  readonly found: Findings;
}

export interface Outcome {
  readonly figures: Figures;
  readonly peaks: () => readonly Peak[];
}

/** Compiles with these changes. Gives the outcomes of the functions that took them and could be compiled. */
export type Trial = (changes: ReadonlyMap<string, AttributeChanges>) => ReadonlyMap<string, Outcome>;

export type Counsel = Pick<FunctionExplanation, "advice" | "shortfalls">;

interface Search extends Subject {
  readonly changes: readonly AttributeChanges[];
  best: Outcome;
  advice?: Advice;
  /** Whether a change could not be compiled, so that it is not known what it would do. */
  hasGap?: boolean;
}

/** One for each subject. */
export function findAdvice(subjects: readonly Subject[], language: Language, trial: Trial): Counsel[] {
  const searches = subjects.map((each): Search => ({
    ...each,
    changes: isEntryPoint(each.fn) ? changesFor(each, language) : [],
    best: { figures: each.found, peaks: () => each.found.peaks },
  }));
  let open = searches;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    open = open.filter(({ changes }) => round < changes.length);
    if (open.length === 0) break;
    const outcomes = trial(new Map(open.map(({ fn, changes }) => [fn.name, changes[round]])));
    open = open.filter((search) => {
      const outcome = outcomes.get(search.fn.name);
      if (outcome) consider(search, search.changes[round], outcome, language);
      else search.hasGap = true;
      return !outcome || totalSpills(outcome.figures) > 0;
    });
  }
  return searches.map(counselOf);
}

function consider(search: Search, attributes: AttributeChanges, outcome: Outcome, language: Language): void {
  const [result, best] = [outcome.figures, search.best.figures];
  const goal = totalSpills(search.found) > 0 ? "fewer-spills" : "more-waves";
  if (!(goal === "more-waves" ? result.occupancy > best.occupancy : bySpills(result, best) < 0)) return;
  search.best = outcome;
  search.advice = { goal, attributes, change: describeChanges(language, search.fn, attributes), result };
}

function counselOf({ found, best, advice, hasGap }: Search): Counsel {
  const isUncured = spillsOwnValues(found) && totalSpills(best.figures) > 0 && !hasGap;
  return {
    advice: advice ? [advice] : [],
    ...(isUncured && { shortfalls: best.peaks().flatMap(shortfallOf) }),
  };
}

function shortfallOf({ bank, live, available, place, callee }: Peak): Shortfall[] {
  if (live <= available) return [];
  return [
    { bank, registers: live - available, ...(place && { place }), ...(callee !== undefined && { callee }) },
  ];
}

function changesFor(subject: Subject, language: Language): AttributeChanges[] {
  return totalSpills(subject.found) > 0 ? largerBudgets(subject, language) : moreWaves(subject, language);
}

/** Triton's `waves_per_eu` sets the most as well as the fewest. */
function askingForWaves(waves: number, language: Language): AttributeChanges {
  return { [Attribute.waves]: language === "triton" ? `${waves}, ${waves}` : String(waves) };
}

/** Changes that each raise the budget further, from the mildest that the pressure would fit in. */
function largerBudgets({ fn, found }: Subject, language: Language): AttributeChanges[] {
  const caps = [Attribute.vgprs, Attribute.sgprs].filter((name) => fn.ir.attributes[name] !== undefined);
  const uncapped = Object.fromEntries(caps.map((name) => [name, null]));
  const hasWaves = fn.ir.attributes[Attribute.waves] !== undefined;
  const { min: fewestWaves } = wavesPerUnit(fn);
  const groups = workGroupSizes(fn);
  // Triton lays its tensors out for one size of work-group.
  const sizes = language === "triton" ? [] : SMALLER_GROUPS;
  const candidates: AttributeChanges[] = [
    uncapped,
    ...Array.from({ length: fewestWaves - 1 }, (_, less) => ({
      ...uncapped,
      ...askingForWaves(fewestWaves - 1 - less, language),
    })),
    ...sizes
      .filter((size) => size < groups.max && size >= Math.max(groups.min, amdgpu(fn).waveSize))
      .map((size) => ({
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
  const chosen = raising.slice(enough);
  // The last round goes to the largest, so that it is known whether any setting helps.
  return chosen.filter((_, at) => at < MOST_ROUNDS - 1 || at === chosen.length - 1);
}

/** Worth trying only if it is known that registers alone hold occupancy down. */
function moreWaves({ fn, found }: Subject, language: Language): AttributeChanges[] {
  const { limits, occupancy } = found;
  const binding = limits.filter(({ waves }) => waves <= occupancy);
  const length = fn.blocks.reduce(
    (sum, { instructions }) => sum + instructions.filter((each) => !isDebug(each)).length,
    0,
  );
  const canRise = binding.every(
    ({ resource, callee, used, shed = used }) =>
      (resource === "vgpr" || resource === "sgpr") &&
      callee === undefined &&
      (length <= LARGE_KERNEL || shed <= used * NEAR_SHARE),
  );
  return binding.length > 0 && canRise && !lacksLdsSize(found)
    ? [askingForWaves(occupancy + 1, language)]
    : [];
}
