/**
 * The hazards of gfx9, which are cured by time.
 *
 * Invariant: on every path, two instructions that clash have their gap's wait states between them.
 * The clock counts wait states, and an instruction is remembered for as long as its longest gap. A gap
 * is filled with independent instructions from further down the block, and failing that with `S_NOP`.
 * A call or a return waits until nothing on its other side could clash.
 */
import { immediateAt, perTarget, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { Block, Instruction } from "@wavesmith/mir-core";
import { factTable, Kind, type FactTable } from "../facts.ts";
import { ANYTHING, type Anything, type BlockRewriter, type Rewritten } from "../flow.ts";
import { control, Listing } from "../listing.ts";
import { leavesFunction, type Boundaries } from "./boundaries.ts";
import { Effects } from "./effects.ts";
import { foreignCode } from "./foreign.ts";
import { Effect, type Gap } from "./gap.ts";
import { LONGEST_PLAIN_GAP, plainGaps } from "./gfx9-gaps.ts";
import { LONGEST_MATRIX_GAP, matrixGaps } from "./matrix-gaps.ts";
import { joinHistories, Recent, type History, type Step } from "./recent.ts";
import { extendClause, joinClauses, mustBreakClause, NO_CLAUSE, type SoftClause } from "./soft-clause.ts";
import { Upcoming, withoutKills } from "./upcoming.ts";

/** The most wait states that one `S_NOP` gives. */
const NOP_STATES = 16;
/** No gap after any other instruction is longer. */
const LONGEST_SHORT_GAP = 2;
const SLOW_KINDS = Effect.ValuToScalar | Kind.Dot;

/** The gaps that may come before one kind of instruction, and all the kinds that they come after. */
interface GapsBefore {
  readonly gaps: readonly Gap[];
  readonly from: number;
}

class GapTable {
  private readonly all: readonly Gap[];
  private readonly byKind = new Map<number, GapsBefore>();
  /** The kinds that any gap comes after. */
  readonly from: number;

  constructor(target: AmdgpuTarget) {
    this.all = [...plainGaps(target), ...(target.has("gfx940-insts") ? matrixGaps(target) : [])];
    this.from = this.before(~0).from;
  }

  /** The wait states that must pass after an instruction before any other function's code runs. */
  acrossCalls(earlier: Step): number {
    return this.all.reduce(
      (most, gap) => (earlier.kind & gap.from ? Math.max(most, gap.acrossCalls(earlier)) : most),
      0,
    );
  }

  before(kind: number): GapsBefore {
    let known = this.byKind.get(kind);
    if (!known) {
      const gaps = this.all.filter(({ to }) => to & kind);
      this.byKind.set(kind, (known = { gaps, from: gaps.reduce((bits, { from }) => bits | from, 0) }));
    }
    return known;
  }
}

const gapTables = perTarget((target) => new GapTable(target));

interface State {
  readonly history: History;
  readonly clause: SoftClause;
}

function lifetimeOf(kind: number): number {
  if (kind & Kind.Mfma) return LONGEST_MATRIX_GAP;
  return kind & SLOW_KINDS ? LONGEST_PLAIN_GAP : LONGEST_SHORT_GAP;
}

/** Inline assembly may be empty, and so counts for none. */
function waitStatesOf({ instruction, kind }: Step): number {
  if (kind & (Kind.Silent | Kind.Asm)) return 0;
  return instruction.opcode === "S_NOP" ? (immediateAt(instruction, 0) & (NOP_STATES - 1)) + 1 : 1;
}

export class WaitStateInserter implements BlockRewriter<State> {
  readonly entry: State;
  private readonly table: FactTable;
  private readonly gaps: GapTable;
  private readonly effects: Effects;
  private out = new Listing();
  private recent = new Recent([]);
  private clause = NO_CLAUSE;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly boundaries: Boundaries,
  ) {
    this.table = factTable(target);
    this.gaps = gapTables(target);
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
    if (state === ANYTHING) this.idle(LONGEST_MATRIX_GAP);
    const upcoming = new Upcoming(this.table, instructions);
    for (let instruction = upcoming.take(); instruction; instruction = upcoming.take()) {
      const step = this.step(instruction);
      if (this.missingStates(step) > 0) this.fillGap(step, upcoming);
      this.issue(step, instruction);
    }
    return {
      instructions: this.out.instructions,
      exit: { history: this.recent.save(), clause: this.clause },
    };
  }

  private step(instruction: Instruction): Step {
    const facts = this.table.of(instruction);
    // A bundle's header only repeats what its members do.
    const kind = instruction.opcode === "BUNDLE" ? facts.kind : this.effects.of(instruction, facts);
    return { instruction, facts, kind };
  }

  private missingStates(step: Step): number {
    if (step.kind & Kind.Silent) return 0;
    if (leavesFunction(step.facts)) return this.missingBeforeLeaving(step);
    const recent = this.recent;
    const { gaps, from } = this.gaps.before(step.kind);
    let missing = mustBreakClause(this.clause, step) ? 1 : 0;
    for (const earlier of recent.issued) {
      if (!(earlier.kind & from)) continue;
      for (const gap of gaps)
        if (earlier.kind & gap.from)
          missing = Math.max(missing, gap.states(earlier, step) - recent.age(earlier));
    }
    return missing;
  }

  /** The jump is one wait state, and the wait that starts every callee is another. */
  private missingBeforeLeaving({ facts: { opcode } }: Step): number {
    const recent = this.recent;
    const free = opcode.isCall ? 2 : 1;
    let missing = 0;
    for (const earlier of recent.issued) {
      if (!opcode.isCall && earlier.instruction === foreignCode(this.target).caller) continue;
      missing = Math.max(missing, this.gaps.acrossCalls(earlier) - recent.age(earlier) - free);
    }
    return missing;
  }

  /** Any instruction may have run just before the jump that comes next. */
  private comeFrom(code: Instruction): void {
    const kind = this.gaps.from;
    this.recent.add(code, this.table.of(code), kind, lifetimeOf(kind));
  }

  private fillGap(stalled: Step, upcoming: Upcoming): void {
    const isReady = (candidate: Instruction): boolean => this.missingStates(this.step(candidate)) === 0;
    for (let missing = this.missingStates(stalled); missing > 0; missing = this.missingStates(stalled)) {
      const filler = upcoming.takeFiller(stalled.instruction, isReady);
      if (filler) this.issue(this.step(filler), withoutKills(filler));
      else this.idle(missing);
    }
  }

  private idle(states: number): void {
    for (let left = states; left > 0; left -= NOP_STATES)
      this.out.add(control("S_NOP", Math.min(left, NOP_STATES) - 1));
    this.recent.advance(states);
    this.clause = NO_CLAUSE;
  }

  private issue(step: Step, written: Instruction): void {
    const { instruction, facts, kind } = step;
    const states = waitStatesOf(step);
    if (this.boundaries.isForeignCall(instruction, facts)) this.comeFrom(foreignCode(this.target).callee);
    if (states > 0) this.recent.advance(states);
    else if (this.recent.isCrowded && kind & this.gaps.from) this.idle(LONGEST_MATRIX_GAP);
    this.out.keep(written, facts);
    if (kind & this.gaps.from) this.recent.add(instruction, facts, kind, lifetimeOf(kind));
    if (this.target.usesXnack) this.clause = extendClause(this.clause, step);
  }
}
