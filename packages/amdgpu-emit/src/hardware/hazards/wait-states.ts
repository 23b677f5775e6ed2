/**
 * The hazards that are cured by time.
 *
 * Invariant: on every path, two instructions that clash have their rule's wait states between them.
 * The clock counts wait states, and an instruction is remembered for as long as its longest rule. Missing
 * states are filled with independent instructions from further down the block, and failing that with `S_NOP`.
 * A call or a return waits until nothing on its other side could clash.
 */
import { immediateAt, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { Block, Instruction } from "@wavesmith/mir-core";
import { withoutKills } from "@wavesmith/mir-core/internal";
import { factTable, Kind, type FactTable } from "../facts.ts";
import { ANYTHING, type Anything, type BlockRewriter, type Rewritten } from "../flow.ts";
import { control, Listing } from "../listing.ts";
import { leavesFunction, type Boundaries } from "./boundaries.ts";
import { Effects } from "./effects.ts";
import { foreignCode } from "./foreign.ts";
import { joinHistories, Recent, type History, type InstructionRecord } from "./recent.ts";
import { ruleTables, type RuleTable } from "./rule-table.ts";
import { extendClause, joinClauses, mustBreakClause, NO_CLAUSE, type SoftClause } from "./soft-clause.ts";
import { Upcoming } from "./upcoming.ts";

/** The most wait states that one `S_NOP` gives. */
const NOP_STATES = 16;

export function needsWaitStates(target: AmdgpuTarget): boolean {
  return target.usesXnack || ruleTables(target).from !== 0;
}

interface State {
  readonly history: History;
  readonly clause: SoftClause;
}

/** Inline assembly may be empty, and so counts for none. */
function waitStatesOf({ instruction, kind }: InstructionRecord): number {
  if (kind & (Kind.Silent | Kind.Asm)) return 0;
  return instruction.opcode === "S_NOP" ? (immediateAt(instruction, 0) & (NOP_STATES - 1)) + 1 : 1;
}

export class WaitStateInserter implements BlockRewriter<State> {
  readonly entry: State;
  private readonly table: FactTable;
  private readonly rules: RuleTable;
  private readonly effects: Effects;
  private out = new Listing();
  private recent = new Recent([]);
  private clause = NO_CLAUSE;
  /** A block's second branch does not run on the path that takes its first, and so is no wait state. */
  private hasBranched = false;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly boundaries: Boundaries,
  ) {
    this.table = factTable(target);
    this.rules = ruleTables(target);
    this.effects = new Effects(target);
    if (boundaries.hasForeignCallers) this.comeFrom(foreignCode(target).caller);
    this.recent.advance(1);
    this.entry = { history: this.recent.save(), clause: NO_CLAUSE };
  }

  join(known: State, other: State): State | Anything {
    const history = joinHistories(known.history, other.history);
    const clause = joinClauses(known.clause, other.clause);
    if (history === ANYTHING) return ANYTHING;
    return history === known.history && clause === known.clause ? known : { history, clause };
  }

  rewrite({ instructions }: Block, state: State | Anything): Rewritten<State> {
    const { history, clause } = state === ANYTHING ? this.entry : state;
    this.out = new Listing();
    this.recent = new Recent(history);
    this.clause = clause;
    this.hasBranched = false;
    if (state === ANYTHING) this.idle(this.rules.longest);
    const upcoming = new Upcoming(this.table, instructions);
    for (let instruction = upcoming.take(); instruction; instruction = upcoming.take()) {
      const record = this.recordOf(instruction);
      if (this.missingStates(record) > 0) this.fillStates(record, upcoming);
      this.issue(record, instruction);
    }
    return {
      instructions: this.out.instructions,
      exit: { history: this.recent.save(), clause: this.clause },
    };
  }

  private recordOf(instruction: Instruction): InstructionRecord {
    const facts = this.table.of(instruction);
    // A bundle's header only repeats what its members do.
    const kind = instruction.opcode === "BUNDLE" ? facts.kind : this.effects.of(instruction, facts);
    return { instruction, facts, kind };
  }

  private missingStates(record: InstructionRecord): number {
    if (record.kind & Kind.Silent) return 0;
    if (leavesFunction(record.facts)) return this.missingBeforeLeaving(record);
    const recent = this.recent;
    const { rules, from } = this.rules.before(record.kind);
    let missing = mustBreakClause(this.clause, record) ? 1 : 0;
    for (const earlier of recent.issued) {
      if (!(earlier.kind & from)) continue;
      for (const rule of rules)
        if (earlier.kind & rule.from)
          missing = Math.max(missing, rule.states(earlier, record, recent) - recent.age(earlier));
    }
    return missing;
  }

  /** The jump is one wait state, and the wait that starts every callee is another. */
  private missingBeforeLeaving({ facts: { opcode } }: InstructionRecord): number {
    const recent = this.recent;
    const free = opcode.isCall ? 2 : 1;
    let missing = 0;
    for (const earlier of recent.issued) {
      if (!opcode.isCall && earlier.instruction === foreignCode(this.target).caller) continue;
      missing = Math.max(missing, this.rules.acrossCalls(earlier) - recent.age(earlier) - free);
    }
    return missing;
  }

  /** Any instruction may have run just before the jump that comes next. */
  private comeFrom(code: Instruction): void {
    const kind = this.rules.from;
    this.recent.add(code, this.table.of(code), kind, this.rules.lifetime(kind));
  }

  private fillStates(stalled: InstructionRecord, upcoming: Upcoming): void {
    const isReady = (candidate: Instruction): boolean => this.missingStates(this.recordOf(candidate)) === 0;
    for (let missing = this.missingStates(stalled); missing > 0; missing = this.missingStates(stalled)) {
      const filler = upcoming.takeFiller(stalled.instruction, isReady);
      if (filler) this.issue(this.recordOf(filler), withoutKills(filler));
      else this.idle(missing);
    }
  }

  private idle(states: number): void {
    for (let left = states; left > 0; left -= NOP_STATES)
      this.out.add(control("S_NOP", Math.min(left, NOP_STATES) - 1));
    this.recent.advance(states);
    this.clause = NO_CLAUSE;
  }

  private issue(record: InstructionRecord, written: Instruction): void {
    const { instruction, facts, kind } = record;
    const states = this.hasBranched && facts.opcode.isBranch ? 0 : waitStatesOf(record);
    this.hasBranched ||= facts.opcode.isBranch;
    if (this.boundaries.isForeignCall(instruction, facts)) this.comeFrom(foreignCode(this.target).callee);
    if (states > 0) this.recent.advance(states);
    else if (this.recent.isCrowded && kind & this.rules.from) this.idle(this.rules.longest);
    this.out.keep(written, facts);
    if (kind & this.rules.from) this.recent.add(instruction, facts, kind, this.rules.lifetime(kind));
    if (!this.target.usesXnack) return;
    const endsRun = facts.kind & Kind.Vmem && !this.target.code.hazards.replaysVectorRuns;
    this.clause = endsRun ? NO_CLAUSE : extendClause(this.clause, record);
  }
}
