/**
 * `amdgpu-wait-sgpr-hazards`.
 *
 * Once a VALU instruction of gfx12 has read a pair of SGPRs, the pair is exposed: the hardware no longer
 * stalls a later read of it for an ALU write that is still under way. Invariant: between such a write
 * and a read there is a wait for its kind of write, or an instruction that implies one. Callers and
 * callees may have exposed any pair, and leave no write under way.
 */
import {
  amdgpu,
  isEntryPoint,
  perTarget,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { RegisterFlag, type Block, type Instruction, type Pass } from "@wavesmith/mir-core";
import { endUnit, overlaps, RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import { factTable, isPlainScalar, Kind, OpcodeCache, type Facts, type FactTable } from "../facts.ts";
import {
  ANYTHING,
  covers,
  rewriteAlongFlow,
  type Anything,
  type BlockRewriter,
  type Rewritten,
} from "../flow.ts";
import { Listing } from "../listing.ts";
import { addAluWait, ALU_WAIT, AluField, drains } from "./alu-wait.ts";
import { kindOf } from "./assembly.ts";
import { leavesFunction } from "./boundaries.ts";

export const waitForSgprs: Pass<AmdgpuFunctionInfo> = {
  name: "amdgpu-wait-sgpr-hazards",
  run: (fn) =>
    amdgpu(fn).code.hazards.exposesReadSgprs ? rewriteAlongFlow(fn, new SgprWaitInserter(fn)) : fn,
};

const PAIR_UNITS = 2 * UNITS_PER_DWORD;
const { SaluResult, ValuScalar, ValuVcc } = AluField;
const ALL_FIELDS = SaluResult | ValuScalar | ValuVcc;
const ALU = Kind.Valu | Kind.Salu;

interface State {
  readonly exposed: RegisterSet;
  /** The exposed registers, other than vcc, that each ALU may still be writing. */
  readonly bySalu: RegisterSet;
  readonly byValu: RegisterSet;
  /** The `AluField` bits of the writes to vcc that may be under way. */
  vcc: number;
  /** The `AluField` bits of the sets above that are not empty. */
  filled: number;
}

function copyOf({ exposed, bySalu, byValu, vcc, filled }: State): State {
  return { exposed: exposed.clone(), bySalu: bySalu.clone(), byValu: byValu.clone(), vcc, filled };
}

/** Whether vcc among an opcode's implicit operands is real, and not there only to keep it live. */
const declaresVcc = perTarget(
  ({ vcc }) =>
    new OpcodeCache(({ opcode }) =>
      [...opcode.implicitUses, ...opcode.implicitDefs].some((each) => overlaps(each, vcc)),
    ),
);

class SgprWaitInserter implements BlockRewriter<State> {
  readonly entry: State;
  private readonly target: AmdgpuTarget;
  private readonly table: FactTable;
  private readonly declaresVcc: OpcodeCache<boolean>;
  private readonly vccPair: PhysicalRegister;
  private state: State;
  private out = new Listing();

  constructor(fn: AmdgpuFunction) {
    const target = (this.target = amdgpu(fn));
    const empty = new RegisterSet(target.banks.sgpr.unitCount);
    this.table = factTable(target);
    this.declaresVcc = declaresVcc(target);
    this.vccPair = target.register("vcc");
    this.entry = this.state = copyOf({ exposed: empty, bySalu: empty, byValu: empty, vcc: 0, filled: 0 });
    if (!isEntryPoint(fn)) this.exposeAll();
  }

  join(known: State, other: State): State {
    const vcc = known.vcc | other.vcc;
    const hasWrites = covers(known.bySalu, other.bySalu) && covers(known.byValu, other.byValu);
    if (vcc === known.vcc && hasWrites && covers(known.exposed, other.exposed)) return known;
    return {
      exposed: known.exposed.clone().addAll(other.exposed),
      bySalu: known.bySalu.clone().addAll(other.bySalu),
      byValu: known.byValu.clone().addAll(other.byValu),
      vcc,
      filled: known.filled | other.filled,
    };
  }

  rewrite({ instructions }: Block, state: State | Anything): Rewritten<State> {
    this.out = new Listing();
    this.state = copyOf(state === ANYTHING ? this.entry : state);
    if (state === ANYTHING) {
      this.wait(ALL_FIELDS);
      this.exposeAll();
    }
    for (const instruction of instructions) {
      const facts = this.table.of(instruction);
      this.visit(instruction, facts);
      this.out.keep(instruction, facts);
    }
    return { instructions: this.out.instructions, exit: this.state };
  }

  private visit(instruction: Instruction, facts: Facts): void {
    const kind = kindOf(instruction, facts);
    if (facts.kind & Kind.Smem || (facts.kind & (Kind.Vmem | Kind.Flat)) === Kind.Vmem) {
      this.finish(ALL_FIELDS);
    } else if (instruction.opcode === ALU_WAIT) {
      for (const field of [SaluResult, ValuScalar, ValuVcc])
        if (drains(instruction, field)) this.finish(field);
    } else if (kind & ALU) {
      const hasVcc = (kind & Kind.Asm) !== 0 || this.declaresVcc.of(facts);
      const isExit = leavesFunction(facts) || facts.opcode.isIndirectBranch;
      this.wait(isExit ? this.state.vcc | this.state.filled : this.readAll(instruction, kind, hasVcc));
      if (kind & Kind.Call) this.exposeAll();
      this.writeAll(instruction, kind, hasVcc);
    }
  }

  /** Gives the `AluField` bits to wait for before the instruction. */
  private readAll({ operands }: Instruction, kind: number, hasVcc: boolean): number {
    let fields = 0;
    for (const operand of operands) {
      if (operand.kind !== "physical" || operand.flags & RegisterFlag.Def) continue;
      if (!this.counts(operand.register, operand.flags, hasVcc)) continue;
      const alias = this.aliasOf(operand.register);
      fields |= this.read(operand.register, kind) | (alias ? this.read(alias, kind) : 0);
    }
    return fields;
  }

  private writeAll({ operands }: Instruction, kind: number, hasVcc: boolean): void {
    for (const operand of operands) {
      if (operand.kind !== "physical" || !(operand.flags & RegisterFlag.Def)) continue;
      if (!this.counts(operand.register, kind & Kind.Asm ? 0 : operand.flags, hasVcc)) continue;
      const alias = this.aliasOf(operand.register);
      this.write(operand.register, kind);
      if (alias) this.write(alias, kind);
    }
  }

  /** llc takes every trap register for s0. Doing so as well costs a rare wait, and leaves it nothing to add. */
  private aliasOf({ unit, width }: PhysicalRegister): PhysicalRegister | undefined {
    return unit < endUnit(this.vccPair)
      ? undefined
      : this.target.registers.registerAt(this.target.banks.sgpr.firstUnit, width);
  }

  private counts(register: PhysicalRegister, flags: number, hasVcc: boolean): boolean {
    if (!isPlainScalar(this.target, register)) return false;
    return !(flags & RegisterFlag.Implicit) || (hasVcc && overlaps(register, this.vccPair));
  }

  private read(register: PhysicalRegister, kind: number): number {
    const state = this.state;
    const wasExposed = state.exposed.hasAny(register);
    if (kind & Kind.Valu) {
      const first = register.unit - (register.unit % PAIR_UNITS);
      state.exposed.addRange(first, Math.ceil((endUnit(register) - first) / PAIR_UNITS) * PAIR_UNITS);
    }
    if (!wasExposed) return 0;
    const isVcc = overlaps(register, this.vccPair);
    // The SALU does stall for the VALU's writes, which finish in order.
    if (!(kind & (Kind.Valu | Kind.Asm))) this.finish(isVcc ? ValuVcc : ValuScalar);
    if (isVcc) return state.vcc;
    return (
      (state.bySalu.hasAny(register) ? SaluResult : 0) | (state.byValu.hasAny(register) ? ValuScalar : 0)
    );
  }

  private write(register: PhysicalRegister, kind: number): void {
    const state = this.state;
    if (!state.exposed.hasAny(register)) return;
    if (overlaps(register, this.vccPair)) {
      state.vcc = (kind & Kind.Salu ? SaluResult : 0) | (kind & Kind.Valu ? ValuVcc : 0);
      return;
    }
    if (kind & Kind.Salu) state.bySalu.add(register);
    if (kind & Kind.Valu) state.byValu.add(register);
    state.filled |= (kind & Kind.Salu ? SaluResult : 0) | (kind & Kind.Valu ? ValuScalar : 0);
  }

  private wait(fields: number): void {
    if (fields === 0) return;
    addAluWait(this.out, fields);
    this.finish(fields);
  }

  private finish(fields: number): void {
    const state = this.state;
    if (state.filled & fields & SaluResult) state.bySalu.deleteAll(state.bySalu);
    if (state.filled & fields & ValuScalar) state.byValu.deleteAll(state.byValu);
    state.filled &= ~fields;
    state.vcc &= ~fields;
  }

  private exposeAll(): void {
    this.state.exposed.addRange(0, this.state.exposed.unitCount);
  }
}
