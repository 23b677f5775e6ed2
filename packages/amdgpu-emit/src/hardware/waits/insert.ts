/**
 * `si-insert-waitcnts`.
 *
 * Invariant: no instruction touches a register that an outstanding operation may still read or write.
 * Each wait goes as late as it can, and is as loose as the order of the counter allows. Waits that stand
 * together become one. Across a call the callee waits on entry and before it returns, for all but stores.
 */
import {
  aliasScopesOf,
  amdgpu,
  Counter,
  COUNTER_COUNT,
  immediateAt,
  isEntryPoint,
  NO_OPERAND,
  perTarget,
  writes,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { RegisterFlag, type Block, type Instruction, type Pass } from "@wavesmith/mir-core";
import { locatedAs } from "@wavesmith/mir-core/internal";
import { factTable, isVector, Kind, OpcodeCache, type Facts, type FactTable } from "../facts.ts";
import { ANYTHING, rewriteAlongFlow, type Anything, type BlockRewriter, type Rewritten } from "../flow.ts";
import { control, Listing } from "../listing.ts";
import { Space, spacesOf } from "../memory/spaces.ts";
import { countersOf, Wait, type Counters } from "./counters.ts";
import { Endings } from "./endings.ts";
import { COUNTED_EVENTS, Event, LATE_READS, opcodeEvents, refineEvents, STORES } from "./events.ts";
import { LdsCopies } from "./lds-copies.ts";
import { Preheaders } from "./preheaders.ts";
import { ScalarLoads } from "./scalar-loads.ts";
import { ALL_ROWS, joinOutstanding, Resource, Scoreboard, type Outstanding } from "./scoreboard.ts";
import { refreshVccz } from "./vccz.ts";

export const insertWaits: Pass<AmdgpuFunctionInfo> = {
  name: "si-insert-waitcnts",
  run: (fn, { module }) =>
    rewriteAlongFlow(fn, new WaitInserter(fn, new LdsCopies(fn, aliasScopesOf(module)))),
};

/** What an opcode waits for, other than its operands. */
type Role = "plain" | "wait" | "dma-wait" | "invalidate" | "barrier" | "message" | "call" | "return" | "end";

const ROLES: readonly (readonly [RegExp, Role])[] = [
  [/^S_WAITCNT_lds_direct$/, "dma-wait"],
  [/^BUFFER_(WBINVL1|GL\d_INV)/, "invalidate"],
  [/^S_BARRIER$/, "barrier"],
  [/^S_SENDMSG(HALT)?$/, "message"],
  [/^S_ENDPGM/, "end"],
];

const MESSAGE_ID_MASK = 0xf;
const GEOMETRY_DONE = 3;
const EXPORT_ROW = 1 << Counter.Export;

interface Behaviour {
  readonly role: Role;
  readonly events: number;
  /** The row whose earlier results this opcode overwrites in turn, as a bit; 0 if there is none. */
  readonly followsRow: number;
  /** The operand that only says that a load leaves half of its register alone. */
  readonly keptHalf: number;
}

const behaviours = perTarget((target) => new OpcodeCache((facts) => behaviourOf(target, facts)));

function behaviourOf(target: AmdgpuTarget, facts: Facts): Behaviour {
  const { opcode, kind } = facts;
  const events = opcodeEvents(facts);
  // A sample that needs no filtering may take the way of plain loads, and so overtake other samples.
  const mayOvertake = events & Event.Lds || (events & Event.Sample && target.has("point-sample-accel"));
  const isInOrder = kind & Kind.Vmem && !mayOvertake && target.has("vmem-write-vgpr-in-order");
  const row = events & Event.Sample ? Counter.Sample : events & Event.Bvh ? Counter.Bvh : Counter.Load;
  const isHalfLoad = opcode.mayLoad && /_(U?BYTE|SBYTE|SHORT|[UI]8|U16)_D16/.test(opcode.name);
  return {
    role: roleOf(target, facts),
    events: target.has("tgsplit") && kind & Kind.Flat ? events & ~Event.Lds : events,
    followsRow: isInOrder ? 1 << row : 0,
    keptHalf: isHalfLoad ? opcode.operands.findIndex(({ tiedTo }) => tiedTo === 0) : NO_OPERAND,
  };
}

function roleOf(target: AmdgpuTarget, { opcode }: Facts): Role {
  if (countersOf(target).isWait(opcode.name)) return "wait";
  const role = ROLES.find(([pattern]) => pattern.test(opcode.name))?.[1];
  return role ?? (opcode.isCall ? "call" : opcode.isReturn ? "return" : "plain");
}

class WaitInserter implements BlockRewriter<Outstanding> {
  readonly entry: Outstanding;
  readonly join = joinOutstanding;
  private readonly target: AmdgpuTarget;
  private readonly table: FactTable;
  private readonly behaviours: OpcodeCache<Behaviour>;
  private readonly counters: Counters;
  private readonly scoreboard: Scoreboard;
  private readonly preheaders: Preheaders;
  private readonly scalarLoads: ScalarLoads;
  private readonly endings: Endings;
  private readonly isCalled: boolean;
  private readonly isPrecise: boolean;
  /** The events that a caller or a callee may leave outstanding. */
  private readonly inherited: number;
  /** What must be waited for before the next instruction. */
  private readonly wait = new Wait();
  private readonly spare = new Wait();
  /** The first of the code's own waits, such as a fence's, that added to `wait`. It gives the source line. */
  private asker: Instruction | undefined;
  private out = new Listing();

  constructor(
    fn: AmdgpuFunction,
    private readonly ldsCopies: LdsCopies,
  ) {
    const target = (this.target = amdgpu(fn));
    this.table = factTable(target);
    this.behaviours = behaviours(target);
    this.counters = countersOf(target);
    this.scoreboard = new Scoreboard(target);
    this.preheaders = new Preheaders(fn);
    this.scalarLoads = new ScalarLoads(fn);
    this.endings = new Endings(fn);
    this.isCalled = !isEntryPoint(fn);
    this.isPrecise = target.has("precise-memory");
    this.inherited = target.has("vscnt") ? STORES : 0;
    this.entry = { events: this.isCalled ? this.inherited : 0, holds: [] };
  }

  rewrite(block: Block, state: Outstanding | Anything, index: number): Rewritten<Outstanding> {
    this.out = new Listing();
    this.scoreboard.restore(state === ANYTHING ? this.worstState() : state);
    if (state === ANYTHING || (index === 0 && this.isCalled)) this.limitAllButStores(this.wait);
    let hasEnded = false;
    for (const instruction of refreshVccz(this.table, block.instructions)) {
      const facts = this.table.of(instruction);
      if (facts.opcode.isTerminator && !hasEnded) this.waitBeforeLoop(index);
      hasEnded ||= facts.opcode.isTerminator;
      if (facts.opcode.isMeta) this.out.keep(instruction, facts);
      else this.visit(instruction, facts);
    }
    if (!hasEnded) this.waitBeforeLoop(index);
    this.flush();
    return { instructions: this.out.instructions, exit: this.scoreboard.save() };
  }

  /** All that can be outstanding after a wait for everything but stores. */
  private worstState(): Outstanding {
    return {
      events: this.inherited | (this.target.has("scalar-stores") ? Event.ScalarCacheDirty : 0),
      holds: [],
    };
  }

  private visit(instruction: Instruction, facts: Facts): void {
    const behaviour = this.behaviours.of(facts);
    const { role } = behaviour;
    if (role !== "plain" && this.absorb(instruction, role)) {
      if (!this.wait.isEmpty) this.asker ??= instruction;
      return;
    }
    if (role !== "plain") this.waitForRole(instruction, facts, role);
    if (role !== "call" && this.scoreboard.events & ~STORES) {
      this.waitForOperands(instruction, facts, behaviour);
      if (facts.kind & (Kind.Vmem | Kind.Ds)) this.waitForMemory(instruction, facts);
    }
    this.flush();
    if (role === "end") for (const each of this.endings.before(this.scoreboard.events)) this.out.add(each);
    this.out.keep(instruction, facts);
    if (behaviour.events !== 0) this.issue(instruction, facts, behaviour.events);
    else if (role === "call") this.returnFromCall();
  }

  /** Merges a wait that the code already has into the one being gathered. False for any other instruction. */
  private absorb(instruction: Instruction, role: Role): boolean {
    if (role === "dma-wait") this.scoreboard.freeResource(Resource.Lds, ALL_ROWS, this.wait);
    if (role !== "wait") return role === "dma-wait";
    if (!this.counters.isSoft(instruction.opcode)) return this.counters.read(instruction, this.wait);
    const isRead = this.counters.read(instruction, this.spare);
    this.takeSpareWhereBusy();
    return isRead;
  }

  private waitForRole(instruction: Instruction, facts: Facts, role: Role): void {
    const target = this.target;
    const spare = this.spare;
    if (role === "call") {
      this.waitForCallAddresses(instruction, facts);
    } else if (role === "return") {
      this.limitAllButStores(spare);
      // An invalidation writes no register, so the caller need not wait for it.
      if (target.code.counters.countsInvalidations && !(this.scoreboard.events & Event.Load))
        spare.lift(Counter.Load);
    } else if (role === "invalidate") {
      spare.limit(Counter.Load, 0);
    } else if (role === "message" && target.code.counters.waitsBeforeGeometryDone) {
      if ((immediateAt(instruction, 0) & MESSAGE_ID_MASK) === GEOMETRY_DONE) spare.limit(Counter.Load, 0);
    } else if (
      role === "barrier" &&
      !target.has("back-off-barrier") &&
      !target.has("auto-waitcnt-before-barrier")
    ) {
      // A fault in an outstanding access could not get the wave out of the barrier.
      for (const counter of this.counters.counterOf) spare.limit(counter, 0);
    }
    this.takeSpareWhereBusy();
  }

  /** The callee waits for its arguments, which leaves its own address and the one to return to. */
  private waitForCallAddresses({ operands }: Instruction, { opcode }: Facts): void {
    for (const operand of operands.slice(0, opcode.operands.length))
      if (operand.kind === "physical") this.scoreboard.free(operand.register, ALL_ROWS, this.wait);
  }

  private waitForOperands(
    instruction: Instruction,
    { opcode }: Facts,
    { followsRow, keptHalf }: Behaviour,
  ): void {
    const scoreboard = this.scoreboard;
    const { operands } = instruction;
    const isAccess = opcode.mayLoad || opcode.mayStore;
    const readRows = scoreboard.events & Event.LdsDirect ? ALL_ROWS : ALL_ROWS & ~EXPORT_ROW;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== "physical" || index === keptHalf) continue;
      // On an access, an implicit VGPR only keeps a tuple live.
      if (isAccess && operand.flags & RegisterFlag.Implicit && isVector(operand.register)) continue;
      scoreboard.free(
        operand.register,
        operand.flags & RegisterFlag.Def ? ALL_ROWS & ~followsRow : readRows,
        this.wait,
      );
    }
    if (scoreboard.events & LATE_READS && writes(instruction, this.target.exec))
      this.wait.limit(Counter.Export, 0);
  }

  private waitForMemory(instruction: Instruction, { opcode, isAlwaysGds, copiesToLds }: Facts): void {
    const scoreboard = this.scoreboard;
    if (isAlwaysGds && scoreboard.events & Event.Gds) this.wait.limit(Counter.Ds, 0);
    if (
      opcode.mayStore &&
      scoreboard.events & Event.ScalarMemory &&
      this.scalarLoads.areOverwrittenBy(instruction)
    )
      this.wait.limit(this.counters.counterOf[Counter.Scalar], 0);
    const reachesLds = opcode.is("countsLGKM") && (opcode.mayLoad || opcode.mayStore);
    if (
      reachesLds &&
      !copiesToLds &&
      spacesOf(instruction) & Space.Lds &&
      this.ldsCopies.mayReach(instruction)
    )
      scoreboard.freeResource(Resource.Lds, ALL_ROWS, this.wait);
  }

  private waitBeforeLoop(block: number): void {
    const early = this.scoreboard.events & ~STORES ? this.preheaders.earlyWait(block) : undefined;
    if (!early) return;
    for (const register of early.inputs) this.scoreboard.free(register, ALL_ROWS, this.spare);
    if (this.spare.has(early.counter)) this.wait.limit(early.counter, 0);
    this.spare.clear();
  }

  private issue(instruction: Instruction, facts: Facts, possible: number): void {
    const scoreboard = this.scoreboard;
    const events = refineEvents(possible, facts, instruction);
    const isTwoWay = events & Event.Lds && events & ~Event.Lds && !(facts.kind & Kind.LdsDma);
    for (let row = 0; row < COUNTER_COUNT; row++) {
      const counted = events & COUNTED_EVENTS[row];
      if (counted === 0) continue;
      scoreboard.issue(row, counted);
      this.holdRegisters(instruction, row, counted);
      if (isTwoWay) scoreboard.holdResource(Resource.Flat, row === Counter.Ds ? row : Counter.Load, 0);
      if (facts.copiesToLds && row === Counter.Load) scoreboard.holdResource(Resource.Lds, row, 0);
    }
    scoreboard.events |= events & Event.ScalarCacheDirty;
    if (facts.isAlwaysGds) this.finishGds();
    if (this.isPrecise && (facts.opcode.mayLoad || facts.opcode.mayStore)) {
      for (const counter of this.counters.counterOf) this.spare.limit(counter, 0);
      this.takeSpareWhereBusy();
    }
  }

  private holdRegisters({ operands }: Instruction, row: number, event: number): void {
    if (event === Event.SccWrite) this.scoreboard.hold(this.target.scc, row);
    for (const operand of operands) {
      if (operand.kind !== "physical") continue;
      const isResult = (operand.flags & (RegisterFlag.Def | RegisterFlag.Implicit)) === RegisterFlag.Def;
      if (event & LATE_READS ? isVector(operand.register) : isResult)
        this.scoreboard.hold(operand.register, row);
    }
  }

  /** These must be waited for at once, and the wave must not end straight after the wait. */
  private finishGds(): void {
    this.wait.limit(Counter.Ds, 0);
    this.flush();
    this.out.add(control("S_NOP", 0));
  }

  private returnFromCall(): void {
    this.limitAllButStores(this.spare);
    this.scoreboard.apply(this.spare);
    this.spare.clear();
    this.scoreboard.events |= this.inherited;
  }

  private limitAllButStores(wait: Wait): void {
    for (const counter of this.counters.counterOf) if (counter !== Counter.Store) wait.limit(counter, 0);
  }

  /** Moves the spare wait into the one being gathered, but for the counters that are at zero. */
  private takeSpareWhereBusy(): void {
    for (let counter = 0; counter < COUNTER_COUNT; counter++)
      if (this.spare.has(counter) && this.scoreboard.isBusy(counter))
        this.wait.limit(counter, this.spare.count(counter));
    this.spare.clear();
  }

  private flush(): void {
    if (this.wait.isEmpty) return;
    for (const each of this.counters.write(this.wait)) this.out.add(locatedAs(this.asker, each));
    this.asker = undefined;
    this.scoreboard.apply(this.wait);
    this.wait.clear();
  }
}
