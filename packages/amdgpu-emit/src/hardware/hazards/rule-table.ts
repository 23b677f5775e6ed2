/** A CPU's rules for wait states, by the kinds of instruction that they concern. */
import { perTarget, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { matrixRules } from "./matrix-rules.ts";
import { plainRules } from "./plain-rules.ts";
import { Recent, type InstructionRecord } from "./recent.ts";
import type { Rule } from "./rule.ts";

/** The rules that may come before one kind of instruction, and all the kinds that they come after. */
interface RulesBefore {
  readonly rules: readonly Rule[];
  readonly from: number;
}

export class RuleTable {
  private readonly all: readonly Rule[];
  private readonly byKind = new Map<number, RulesBefore>();
  /** The kinds that any rule comes after. */
  readonly from: number;
  /** The most wait states that any rule asks for. */
  readonly longest: number;
  private readonly lifetimes = new Map<number, number>();

  constructor(target: AmdgpuTarget) {
    const { matrixUnit } = target.code.hazards;
    this.all = [...plainRules(target), ...(matrixUnit ? matrixRules(target, matrixUnit) : [])];
    this.from = this.before(~0).from;
    this.longest = this.lifetime(~0);
  }

  /** For how many wait states an instruction of this kind can matter. */
  lifetime(kind: number): number {
    let known = this.lifetimes.get(kind);
    if (known === undefined) {
      known = this.all.reduce((most, { from, longest }) => (kind & from ? Math.max(most, longest) : most), 0);
      this.lifetimes.set(kind, known);
    }
    return known;
  }

  /** The wait states that must pass after an instruction before any other function's code runs. */
  acrossCalls(earlier: InstructionRecord): number {
    return this.all.reduce(
      (most, rule) => (earlier.kind & rule.from ? Math.max(most, rule.acrossCalls(earlier)) : most),
      0,
    );
  }

  /** The wait states that two instructions need between them, whatever else is near. */
  statesBetween(earlier: InstructionRecord, later: InstructionRecord): number {
    const { rules, from } = this.before(later.kind);
    if (!(earlier.kind & from)) return 0;
    const recent = new Recent([]);
    recent.add(earlier.instruction, earlier.facts, earlier.kind, this.longest);
    let most = 0;
    for (const rule of rules)
      if (earlier.kind & rule.from) most = Math.max(most, rule.states(recent.issued[0], later, recent));
    return most;
  }

  before(kind: number): RulesBefore {
    let known = this.byKind.get(kind);
    if (!known) {
      const rules = this.all.filter(({ to }) => to & kind);
      this.byKind.set(kind, (known = { rules, from: rules.reduce((bits, { from }) => bits | from, 0) }));
    }
    return known;
  }
}

export const ruleTables = perTarget((target) => new RuleTable(target));
