/** A module before and after allocation, and what can be told of each function from the two. */
import {
  amdgpu,
  isEntryPoint,
  moduleResources,
  waveSlots,
  type AmdgpuFunction,
  type Resources,
} from "@wavesmith/amdgpu-machine";
import { beforeSpilling } from "@wavesmith/amdgpu-target/internal";
import { readableNames } from "@wavesmith/diagnostics";
import { explainBudgets } from "./budgets.ts";
import { figuresOf, resourcesOf, type AmdgpuModule } from "./figures.ts";
import { totalLds, type Launch } from "./launch.ts";
import { explainLimits } from "./limits.ts";
import type { Figures, FunctionExplanation, Peak } from "./model.ts";
import type { DebugInfo } from "./names/debug-info.ts";
import { ValueNames } from "./names/values.ts";
import { measureBanks, type BankPressure } from "./pressure.ts";
import { keepsOrder, matchInstructions, type Matches } from "./spills/match.ts";
import { CALLERS_REGISTERS, groupMoves, rankSpills, type Spill } from "./spills/spilled-values.ts";
import { traceSpills } from "./spills/trace.ts";
import { timelineOf } from "./timeline.ts";

/** A module at one stage, with its functions by name. */
export class Stage {
  /** With any that were not compiled, as they were not asked for. */
  readonly defined: readonly string[];
  private readonly functions: ReadonlyMap<string, AmdgpuFunction>;
  private readable: ReadonlyMap<string, string> | undefined;

  constructor(
    readonly module: AmdgpuModule,
    readonly debug: DebugInfo,
  ) {
    this.functions = new Map(module.functions.map((fn) => [fn.name, fn]));
    const inIr = [...module.ir.functions.values()].flatMap(({ name, isDeclaration }) =>
      isDeclaration ? [] : name,
    );
    this.defined = [...new Set([...inIr, ...this.functions.keys()])];
  }

  displayName(name: string): string {
    return (this.readable ??= readableNames(this.defined)).get(name) ?? name;
  }

  has(name: string): boolean {
    return this.functions.has(name);
  }

  get(name: string): AmdgpuFunction {
    const fn = this.functions.get(name);
    if (!fn) throw new Error(`there is no function '${name}'`);
    return fn;
  }
}

export interface Allocation {
  readonly isFromIr: boolean;
  readonly before: Stage;
  /** Wavesmith's allocation. */
  readonly own: Stage;
  /** Another's, to explain in its place. Unless the input is IR, it was made from `before`. */
  readonly given?: Stage;
}

/** What one function's own code tells. */
export type Findings = Omit<FunctionExplanation, "advice" | "shortfalls" | "spillingCallees" | "hotLoop">;

/** One function's spills, followed back to its values. */
export class FunctionStudy {
  readonly fn: AmdgpuFunction;
  private readonly after: Stage;
  private readonly used: Resources;
  /** The code that pressure is measured on. */
  private readonly original: AmdgpuFunction;
  private readonly names: ValueNames;
  /** An allocation of the very instructions that `before` has. */
  private readonly counterpart: AmdgpuFunction;
  private readonly matches: Matches;
  private readonly spills: readonly Spill[];

  constructor(
    { isFromIr, before, own, given }: Allocation,
    name: string,
    private readonly launch: Launch = { hasDynamicLds: false },
  ) {
    const input = before.get(name);
    const paired = given && !isFromIr && keepsOrder(input, given.get(name)) ? given : own;
    this.after = given ?? own;
    this.fn = this.after.get(name);
    this.used = resourcesOf(this.after.module, this.fn, totalLds(this.fn, launch));
    this.counterpart = paired.get(name);
    // Code that came allocated has no earlier self.
    const isSame = input === this.counterpart;
    const original = (this.original =
      isSame || paired !== own ? input : beforeSpilling(input, this.counterpart));
    this.names = new ValueNames(original, before.debug, isFromIr);
    this.matches = isSame ? new Map() : matchInstructions(original, this.counterpart, paired === own);
    const moves = traceSpills(this.fn, paired === this.after ? this.matches : new Map());
    const allocatedNames = given ? new ValueNames(this.fn, given.debug, false) : this.names;
    this.spills = groupMoves(this.fn, moves, this.names, allocatedNames);
  }

  figures(): Figures {
    return figuresOf(this.fn, this.used, this.spills);
  }

  spillsOwnValues(): boolean {
    return this.spills.some(({ value }) => value !== CALLERS_REGISTERS);
  }

  peaks(banks = this.measure()): Peak[] {
    const isShort = ({ live, available }: Peak): number => Number(live > available);
    return banks.map((bank) => bank.peak()).sort((a, b) => isShort(b) - isShort(a));
  }

  /** With a timeline, if there is a way to number its files. */
  explain(fileIndex?: (file: string) => number): Findings {
    const { fn, after, used, launch, spills, names } = this;
    const { language } = names.debug;
    const banks = this.measure();
    return {
      name: fn.name,
      displayName: after.displayName(fn.name),
      cpu: fn.target.cpu,
      isKernel: isEntryPoint(fn),
      ...this.figures(),
      hasDynamicStack: used.hasDynamicStack,
      ldsBytes: fn.info.ldsSize,
      ...launch,
      budgets: explainBudgets(fn, language),
      maxOccupancy: waveSlots(amdgpu(fn)),
      limits: explainLimits(fn, used, totalLds(fn, launch), moduleResources(after.module), language),
      peaks: this.peaks(banks),
      spilledValues: rankSpills(spills, banks),
      ...(fileIndex && banks.length > 0 && { timeline: timelineOf(banks, spills, names, fileIndex) }),
    };
  }

  private measure(): BankPressure[] {
    return measureBanks(this.original, this.counterpart, this.matches, this.names);
  }
}
