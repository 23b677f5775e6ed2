/**
 * Runs every function of two code objects on the same inputs, and compares what they leave.
 *
 * A try counts if the reference runs to its end, or to a failed assertion. A difference is held against the candidate unless the reference
 * differs from itself there when it starts from other garbage or from a defined variant, or the try has undefined
 * behaviour, or, where the two may order their instructions differently, the inputs make it race.
 */
import { hex } from "@wavesmith/amdgpu-machine";
import type { Fault, FaultSite } from "@wavesmith/amdgpu-emulator";
import { Program } from "@wavesmith/amdgpu-emulator/internal";
import { whyNotCallable } from "./call.ts";
import {
  agreeAt,
  type Observation,
  printedDifference,
  type SpaceName,
  type Strictness,
} from "./observation.ts";
import { describeAddress, Run } from "./run.ts";
import { readSubjects, type Subject } from "./subject.ts";
import { PROFILE_COUNT, Trial } from "./trial.ts";
import { lastStoreTo, races, undefinedBehaviourIn } from "./watch.ts";
import { definedVariantsOf } from "./variants/defined-variants.ts";

export interface Options {
  readonly strictness: Strictness;
  readonly seed?: number;
  /** How many tries must count before a function is let go. */
  readonly tries?: number;
  /** For each try of the reference. */
  readonly stepLimit?: number;
  /** The functions to run, if not all. */
  readonly only?: RegExp;
  /** Builds IR as the reference was built. Without it, undefined values and behaviour may count as a difference. */
  readonly buildReference?: (ir: string) => Uint8Array;
}

export interface Verdict {
  readonly name: string;
  /** `not-run` if the reference never reached its end, and `inconclusive` if it raced or was undefined whenever it did. */
  readonly outcome: "same" | "different" | "inconclusive" | "not-run";
  readonly detail: string;
  /** Whether some try stored or returned anything. */
  readonly hasEffect: boolean;
  /** The reference's, over all tries. */
  readonly steps: number;
}

const DEFAULTS = { seed: 1, tries: 3, stepLimit: 150_000 };
/** The candidate may take this many times the reference's steps, and a few more. */
const STEP_ALLOWANCE = 20;
const SPARE_STEPS = 10_000;
const OTHER_GARBAGE = [1, 2];
const SPACES: readonly SpaceName[] = ["global", "image", "lds"];

/** Observes any run of a trial in the same places, which are those that either of two runs changed. */
function observer(runs: readonly Run[], variables: readonly string[]): (run: Run) => Observation[] {
  const pages = SPACES.flatMap((space) =>
    [...new Set(runs.flatMap((run) => run.dirtyPages(space)))]
      .sort((a, b) => a - b)
      .map((start) => ({ space, start })),
  );
  const blocks = runs.flatMap(({ heap }) => [...heap.blocks.values()]);
  return (run) => [
    ...pages.map(({ space, start }) => run.observePage(space, start)),
    ...blocks.map((block) => run.observeBlock(block)),
    ...variables.flatMap((name) => run.observeVariable(name) ?? []),
    ...run.observeCall(),
  ];
}

/** Code from the same MIR loads from the same places. That shows a wrong hash in a kernel that stores only on a match. */
function strayLoad(one: Run, other: Run): number | undefined {
  for (const { start, loaded } of one.memories.global.pages.values()) {
    const others = other.memories.global.pages.get(start)?.loaded;
    for (const [index, bits] of loaded.entries()) {
      const extra = bits & ~(others?.[index] ?? 0);
      if (extra !== 0) return start + 4 * (32 * index + 31 - Math.clz32(extra));
    }
  }
  return undefined;
}

function failsAssertion({ printed }: Run, { kind }: Fault): boolean {
  return kind === "trap" && printed !== "";
}

function describeStore(site: FaultSite | undefined): string {
  if (!site) return "never stored";
  return `stored by lane ${site.lane ?? 0} of wave ${site.wave} at ${hex(site.address)} <${site.symbol}>: ${site.instruction}`;
}

type Doubter = (at: number, observation: Observation, index: number, bits: number) => boolean;

class Comparison {
  readonly #settings: typeof DEFAULTS;
  readonly #variables: readonly string[];

  #variants: Program[] | undefined;

  constructor(
    private readonly ir: string,
    readonly reference: Program,
    readonly candidate: Program,
    private readonly options: Options,
  ) {
    this.#settings = {
      seed: options.seed ?? DEFAULTS.seed,
      tries: options.tries ?? DEFAULTS.tries,
      stepLimit: options.stepLimit ?? DEFAULTS.stepLimit,
    };
    // llc drops a function that its CPU cannot run, and writes null where a variable points to it.
    const isDropped = (name: string): boolean =>
      candidate.image.symbols.get(name)?.isFunction === true && !reference.image.symbols.has(name);
    const unlike = Array.from(ir.matchAll(/^@([\w.$]+) = (.*(?:\n[ \t].*)*)/gm))
      .filter(([, , value]) => value.match(/(?<=@)[\w.$]+/g)?.some(isDropped))
      .map(([, name]) => name);
    this.#variables = [...reference.image.symbols.values()]
      .filter(
        ({ name, isFunction, size }) =>
          !isFunction &&
          !name.endsWith(".kd") &&
          !unlike.includes(name) &&
          candidate.image.symbols.get(name)?.size === size,
      )
      .map(({ name }) => name);
  }

  judge(subject: Subject): Verdict {
    const { seed, tries, stepLimit } = this.#settings;
    const obstacle = subject.isKernel ? undefined : whyNotCallable(subject);
    let verdict: Verdict = {
      name: subject.fn.name,
      outcome: "not-run",
      detail: obstacle ?? "",
      hasEffect: false,
      steps: 0,
    };
    let counted = 0;
    for (let number = 0; !obstacle && number < Math.max(PROFILE_COUNT, 2 * tries); number++) {
      if (counted >= tries && verdict.hasEffect) break;
      const trial = new Trial(subject, number, seed);
      const expected = new Run(this.reference, trial, stepLimit);
      const fault = expected.finish();
      verdict = { ...verdict, steps: verdict.steps + expected.dispatch.steps };
      if (fault && !failsAssertion(expected, fault)) {
        if (verdict.outcome === "not-run") verdict = { ...verdict, detail: fault.message };
        continue;
      }
      const hasEffect =
        verdict.hasEffect ||
        !subject.isKernel ||
        expected.printed !== "" ||
        SPACES.some((space) => expected.dirtyPages(space).length > 0);
      const difference = this.#difference(trial, expected, fault !== undefined);
      if (difference === undefined) {
        counted++;
        verdict = { ...verdict, outcome: "same", detail: "", hasEffect };
        continue;
      }
      const excuse = fault ? undefined : this.#excuse(trial, expected);
      if (excuse === undefined)
        return { ...verdict, outcome: "different", detail: `try ${number}: ${difference}`, hasEffect };
      if (counted === 0) verdict = { ...verdict, outcome: "inconclusive", detail: excuse };
    }
    return verdict;
  }

  #fresh(program: Program, trial: Trial, { dispatch }: Run, garbage?: number): Run {
    return new Run(program, trial, STEP_ALLOWANCE * dispatch.steps + SPARE_STEPS, garbage);
  }

  /** Why a try says nothing of the candidate. */
  #excuse(trial: Trial, expected: Run): string | undefined {
    for (const garbage of OTHER_GARBAGE) {
      const other = this.#fresh(this.reference, trial, expected, garbage);
      const strays =
        other.finish() !== undefined ||
        (strayLoad(expected, other) ?? strayLoad(other, expected)) !== undefined;
      if (strays || other.dispatch.steps !== expected.dispatch.steps)
        return "its course depends on memory that it never wrote";
    }
    const mayReorder = this.options.strictness === "tolerant";
    if (mayReorder && races(this.#fresh(this.reference, trial, expected))) return "its lanes race";
    const storedPages = new Set<string>();
    for (const variant of this.#variantsWith(trial.subject.fn.name)) {
      const run = new Run(variant, trial, STEP_ALLOWANCE * this.#settings.stepLimit);
      const report = undefinedBehaviourIn(run);
      if (report !== undefined) return report;
      storedPages.add(SPACES.map((space) => run.dirtyPages(space).sort((a, b) => a - b)).join(";"));
    }
    return storedPages.size > 1 ? "where it stores depends on an undefined value" : undefined;
  }

  #difference(trial: Trial, expected: Run, mustTrap: boolean): string | undefined {
    const { strictness } = this.options;
    const actual = this.#fresh(this.candidate, trial, expected);
    const fault = actual.finish();
    if (fault && !(mustTrap && fault.kind === "trap")) return `the candidate faults: ${fault.message}`;
    const misprint = printedDifference(expected.printed, actual.printed, strictness);
    if (misprint !== undefined) return misprint;
    // Stores may be moved past a trap.
    if (mustTrap) return fault ? undefined : "only the reference traps";
    const observe = observer([expected, actual], this.#variables);
    const [wanted, got] = [observe(expected), observe(actual)];
    const isUnsettled = this.#doubter(trial, observe);
    for (const [at, observation] of wanted.entries()) {
      const { dwords } = observation;
      for (let index = 0; index < dwords.length; index++) {
        if (dwords[index] === got[at].dwords[index] || agreeAt(observation, got[at], index, strictness))
          continue;
        if (isUnsettled(at, observation, index, dwords[index] ^ got[at].dwords[index])) continue;
        return this.#describe(trial, expected, [observation, got[at]], index);
      }
    }
    if (strictness !== "exact") return undefined;
    const address = strayLoad(expected, actual) ?? strayLoad(actual, expected);
    return address === undefined
      ? undefined
      : `only one of them loads from ${describeAddress("global", address)}`;
  }

  /** Tells whether some bits of an observation are beyond what the program promises. It runs nothing until asked. */
  #doubter(trial: Trial, observe: (run: Run) => Observation[]): Doubter {
    const rerun = (program: Program, garbage?: number): Observation[] => {
      const run = new Run(program, trial, STEP_ALLOWANCE * this.#settings.stepLimit, garbage);
      run.finish();
      return observe(run);
    };
    let reruns: Observation[][] | undefined;
    let varied: Observation[][] | undefined;
    return (at, observation, index, bits) => {
      const changeIn = (others: Observation[]): number =>
        others[at].dwords[index] ^ observation.dwords[index];
      reruns ??= OTHER_GARBAGE.map((garbage) => rerun(this.reference, garbage));
      const fromGarbage = reruns.reduce((changed, others) => changed | changeIn(others), 0);
      if ((bits & ~wholeBytes(fromGarbage)) === 0) return true;
      varied ??= this.#variantsWith(trial.subject.fn.name).map((variant) => rerun(variant));
      return varied.some((others) => !agreeAt(observation, others[at], index, "tolerant"));
    };
  }

  #variantsWith(name: string): Program[] {
    const { buildReference } = this.options;
    this.#variants ??= buildReference
      ? definedVariantsOf(this.ir).map((ir) => new Program(buildReference(ir)))
      : [];
    return this.#variants.filter(({ image }) => image.symbols.has(name));
  }

  #describe(trial: Trial, expected: Run, observations: readonly Observation[], index: number): string {
    const sides = [this.reference, this.candidate].map((program, side) => {
      const { dwords, home } = observations[side];
      const store =
        home && describeStore(lastStoreTo(this.#fresh(program, trial, expected), home, 4 * index));
      return `  ${side === 0 ? "reference" : "candidate"} ${hex(dwords[index] >>> 0)}${store ? `, ${store}` : ""}`;
    });
    return [observations[0].name(index), ...sides].join("\n");
  }
}

/** Widens a mask to each byte that it touches, and to the whole dword if it touches more than two. */
function wholeBytes(bits: number): number {
  const bytes = [0, 8, 16, 24].map((shift) => 0xff << shift).filter((byte) => (bits & byte) !== 0);
  return bytes.length > 2 ? -1 : bytes.reduce((mask, byte) => mask | byte, 0);
}

/** One verdict for each function of the IR that both code objects have, and for each kernel that the candidate lacks. */
export function compareCodeObjects(
  ir: string,
  reference: Uint8Array,
  candidate: Uint8Array,
  options: Options,
): Verdict[] {
  const first = new Program(reference);
  const comparison = new Comparison(
    ir,
    first,
    candidate === reference ? first : new Program(candidate),
    options,
  );
  const has = ({ image }: Program, name: string): boolean => image.symbols.get(name)?.isFunction === true;
  return [...readSubjects(ir)].flatMap(([name, subject]): Verdict[] => {
    if (options.only?.test(name) === false || !has(first, name)) return [];
    if (first.kernels.has(name) && !comparison.candidate.kernels.has(name)) {
      return [
        { name, outcome: "different", detail: "the candidate lacks this kernel", hasEffect: false, steps: 0 },
      ];
    }
    return has(comparison.candidate, name) ? [comparison.judge(subject())] : [];
  });
}
