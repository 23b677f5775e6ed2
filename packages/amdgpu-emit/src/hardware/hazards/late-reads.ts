/**
 * The errata of gfx10.1 in which one unit overtakes another that has yet to read a register or memory.
 *
 * Invariant: between such a read and the instruction that could overtake it, there is on every path an
 * instruction that makes the first unit finish. Time does not cure these, so the state is only what has
 * been read since the last such instruction. A call or a return cures them all.
 */
import {
  amdgpu,
  assemble,
  Counter,
  immediateAt,
  NO_OPERAND,
  reads,
  writes,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type Erratum,
} from "@wavesmith/amdgpu-machine";
import { isDef, type Block, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { mostCodeBytes } from "../../object/machine-code.ts";
import { factTable, Kind, resultOf, type FactTable } from "../facts.ts";
import { ANYTHING, covers, type Anything, type BlockRewriter, type Rewritten } from "../flow.ts";
import { Listing } from "../listing.ts";
import { countersOf, Wait } from "../waits/counters.ts";
import { addAluWait, ALU_WAIT, AluField, drains } from "./alu-wait.ts";
import { kindOf } from "./assembly.ts";
import { leavesFunction, type Boundaries } from "./boundaries.ts";
import type { InstructionRecord } from "./recent.ts";

/** What may be under way, as bits. */
const Pending = {
  /** A vector access's reads of scalar registers, which the SALU and scalar loads can overtake. */
  VectorSources: 1,
  /** A scalar access's, which the VALU can overtake. */
  ScalarSources: 2,
  /** A read of exec by any unit but the VALU, which the VALU can overtake. */
  Exec: 4,
  /** The last access, to LDS or to vector memory. */
  Lds: 8,
  Vmem: 16,
  /** The same with a branch since, after which an access of the other kind can overtake it. */
  LdsThenBranch: 32,
  VmemThenBranch: 64,
} as const;
const ACCESSES = Pending.Lds | Pending.Vmem | Pending.LdsThenBranch | Pending.VmemThenBranch;
const REACHES_LDS = Kind.Ds | Kind.LdsDma;

const ERRATA: readonly (readonly [Erratum, number])[] = [
  ["vmem-to-scalar-write-hazard", Pending.VectorSources],
  ["smem-to-vector-write-hazard", Pending.ScalarSources],
  ["vcmpx-exec-war-hazard", Pending.Exec],
  ["lds-branch-vmem-war-hazard", ACCESSES],
];

/** The `Pending` bits that matter on a CPU. */
function hazardsOf(target: AmdgpuTarget): number {
  return ERRATA.reduce((all, [erratum, bits]) => (target.hasErratum(erratum) ? all | bits : all), 0);
}

export function hasLateReads(target: AmdgpuTarget): boolean {
  return target.code.hazards.hasInterlocks && hazardsOf(target) !== 0;
}

const BRANCH_REACH = 0x20000;
/** No instruction is longer, even with its cures. */
const MOST_BYTES = 32;

interface State {
  /** `Pending` bits. */
  pending: number;
  /** The registers of `Pending.VectorSources` and of `Pending.ScalarSources`. */
  readonly vectorSources: RegisterSet;
  readonly scalarSources: RegisterSet;
}

function copyOf({ pending, vectorSources, scalarSources }: State): State {
  return { pending, vectorSources: vectorSources.clone(), scalarSources: scalarSources.clone() };
}

export class LateReadGuard implements BlockRewriter<State> {
  readonly entry: State;
  private readonly target: AmdgpuTarget;
  private readonly table: FactTable;
  private readonly hazards: number;
  /** Whether `branch-relaxation` may yet put a branch after any instruction. */
  private readonly mayGainBranches: boolean;
  private state: State;
  private out = new Listing();

  constructor(
    fn: AmdgpuFunction,
    private readonly boundaries: Boundaries,
  ) {
    const target = (this.target = amdgpu(fn));
    const empty = new RegisterSet(target.banks.sgpr.unitCount);
    this.table = factTable(target);
    this.hazards = hazardsOf(target);
    this.mayGainBranches = mostCodeBytes(fn, MOST_BYTES) > BRANCH_REACH;
    this.entry = this.state = copyOf({ pending: 0, vectorSources: empty, scalarSources: empty });
    if (boundaries.hasForeignCallers) this.assumeAnything();
  }

  join(known: State, other: State): State {
    const pending = known.pending | other.pending;
    const hasSources =
      covers(known.vectorSources, other.vectorSources) && covers(known.scalarSources, other.scalarSources);
    if (pending === known.pending && hasSources) return known;
    return {
      pending,
      vectorSources: known.vectorSources.clone().addAll(other.vectorSources),
      scalarSources: known.scalarSources.clone().addAll(other.scalarSources),
    };
  }

  rewrite({ instructions }: Block, state: State | Anything): Rewritten<State> {
    this.out = new Listing();
    this.state = copyOf(state === ANYTHING ? this.entry : state);
    if (state === ANYTHING) this.assumeAnything();
    const records = instructions.map((each) => this.recordOf(each));
    records.forEach((record, at) => {
      const { instruction, facts, kind } = record;
      // No cure may stand inside a hard clause, so those of its members go before it.
      if (instruction.opcode === "S_CLAUSE")
        for (const member of clauseAfter(records, at)) this.cure(this.overtakenBy(member));
      if (!(kind & Kind.Silent)) this.cure(this.overtakenBy(record));
      this.out.keep(instruction, facts);
      if (!(kind & (Kind.Silent | Kind.Asm))) this.finish(this.curedBy(record));
      if (!(kind & Kind.Silent)) this.start(record);
    });
    return { instructions: this.out.instructions, exit: this.state };
  }

  private recordOf(instruction: Instruction): InstructionRecord {
    const facts = this.table.of(instruction);
    const kind = kindOf(instruction, facts);
    // The text does not tell a scalar load from other scalar instructions.
    return { instruction, facts, kind: kind & Kind.Asm && kind & Kind.Salu ? kind | Kind.Smem : kind };
  }

  /** The `Pending` bits of what the instruction could overtake. */
  private overtakenBy({ instruction, facts, kind }: InstructionRecord): number {
    if (leavesFunction(facts)) return this.hazards;
    let bits = 0;
    if (kind & (Kind.Salu | Kind.Smem) && this.overwrites(instruction, this.state.vectorSources))
      bits |= Pending.VectorSources;
    if (kind & Kind.Valu && this.overwrites(instruction, this.state.scalarSources))
      bits |= Pending.ScalarSources;
    if (kind & Kind.Valu && writes(instruction, this.target.exec)) bits |= Pending.Exec;
    if (kind & REACHES_LDS) bits |= Pending.VmemThenBranch;
    if (kind & Kind.Vmem) bits |= Pending.LdsThenBranch;
    return bits;
  }

  private overwrites({ operands }: Instruction, sources: RegisterSet): boolean {
    return operands.some((operand) => {
      const register = resultOf(operand);
      return register?.bank === this.target.banks.sgpr && sources.hasAny(register);
    });
  }

  /** Adds instructions that finish whichever of these are under way. */
  private cure(wanted: number): void {
    const { target, out } = this;
    const bits = wanted & this.state.pending & this.hazards;
    if (bits & ACCESSES) {
      const wait = new Wait();
      wait.limit(Counter.Store, 0);
      for (const each of countersOf(target).write(wait)) out.add(each);
    }
    if (bits & Pending.ScalarSources)
      out.add(assemble(target, "S_MOV_B32", [target.register("sgpr_null"), 0]));
    if (bits & Pending.VectorSources) addAluWait(out, AluField.MemorySources);
    if (bits & Pending.Exec) addAluWait(out, AluField.SaluResult);
    this.finish(bits & ACCESSES ? bits | ACCESSES : bits);
  }

  /** The `Pending` bits of what is finished once the instruction has been issued. */
  private curedBy({ instruction, facts: { opcode }, kind }: InstructionRecord): number {
    // A flat access or a copy to LDS may count as either kind, and so is trusted to end nothing.
    if (kind & (Kind.Vmem | Kind.Ds))
      return kind & Kind.LdsDma || opcode.name.startsWith("FLAT") ? 0 : ACCESSES;
    if (kind & Kind.Valu) {
      const writesScalar =
        opcode.operandIndex("sdst") !== NO_OPERAND ||
        opcode.implicitDefs.some(({ bank }) => bank === this.target.banks.sgpr);
      return Pending.VectorSources | (writesScalar ? Pending.Exec : 0);
    }
    if (opcode.name === ALU_WAIT) {
      const sources = drains(instruction, AluField.MemorySources) ? Pending.VectorSources : 0;
      return sources | (drains(instruction, AluField.SaluResult) ? Pending.Exec : 0);
    }
    if (opcode.name.startsWith("S_WAITCNT")) return this.curedByWait(instruction);
    const isControl = opcode.is("SOPP") || /^S_(SETVSKIP|VERSION)/.test(opcode.name);
    return kind & Kind.Salu && !isControl ? Pending.ScalarSources : 0;
  }

  private curedByWait(instruction: Instruction): number {
    const wait = new Wait();
    countersOf(this.target).read(instruction, wait);
    const isDrained = (counter: number): boolean => wait.count(counter) === 0;
    return (
      ([Counter.Load, Counter.Ds, Counter.Export].every(isDrained) ? Pending.VectorSources : 0) |
      (isDrained(Counter.Ds) ? Pending.ScalarSources : 0) |
      (isDrained(Counter.Store) ? ACCESSES : 0)
    );
  }

  private finish(bits: number): void {
    const { pending, vectorSources, scalarSources } = this.state;
    if (bits & pending & Pending.VectorSources) vectorSources.deleteAll(vectorSources);
    if (bits & pending & Pending.ScalarSources) scalarSources.deleteAll(scalarSources);
    this.state.pending &= ~bits;
  }

  private start({ instruction, facts, kind }: InstructionRecord): void {
    const { state, target } = this;
    if (kind & (Kind.Vmem | Kind.Ds)) {
      this.addSources(instruction, state.vectorSources);
      if (kind & Kind.Asm) state.vectorSources.add(target.exec);
      state.pending |=
        Pending.VectorSources |
        (kind & REACHES_LDS ? Pending.Lds : 0) |
        (kind & Kind.Vmem ? Pending.Vmem : 0);
    }
    if (kind & Kind.Smem) {
      this.addSources(instruction, state.scalarSources);
      state.pending |= Pending.ScalarSources;
    }
    if (kind & Kind.Asm || (!(facts.kind & Kind.Valu) && reads(instruction, target.exec)))
      state.pending |= Pending.Exec;
    if (facts.opcode.isBranch || this.mayGainBranches) {
      if (state.pending & Pending.Lds) state.pending |= Pending.LdsThenBranch;
      if (state.pending & Pending.Vmem) state.pending |= Pending.VmemThenBranch;
    }
    if (this.boundaries.isForeignCall(instruction, facts)) this.assumeAnything();
  }

  private addSources({ operands }: Instruction, sources: RegisterSet): void {
    for (const operand of operands)
      if (operand.kind === "physical" && !isDef(operand) && operand.register.bank === this.target.banks.sgpr)
        sources.add(operand.register);
  }

  private assumeAnything(): void {
    const { vectorSources, scalarSources } = this.state;
    for (const sources of [vectorSources, scalarSources]) sources.addRange(0, sources.unitCount);
    this.state.pending = ERRATA.reduce((all, [, bits]) => all | bits, 0);
  }
}

/** The members of the hard clause that starts here. */
function clauseAfter(records: readonly InstructionRecord[], start: number): InstructionRecord[] {
  const length = immediateAt(records[start].instruction, 0) + 1;
  const members: InstructionRecord[] = [];
  for (let at = start + 1; at < records.length && members.length < length; at++)
    if (!(records[at].kind & Kind.Silent)) members.push(records[at]);
  return members;
}
