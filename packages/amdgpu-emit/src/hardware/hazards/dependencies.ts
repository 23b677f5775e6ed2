/**
 * The hazards of VALU results on CPUs with interlocks. These stall for most results by themselves;
 * where they do not, a wait for the ALU or one more VALU instruction goes in.
 *
 * The clock counts VALU instructions. An access or an export waits for every VALU result, and so empties
 * the history. A call or a return cures all that an instruction on its other side could suffer from.
 */
import { assemble, nullMask, physicalAt, writes, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { immediate, physical, RegisterFlag, type Block, type Instruction } from "@wavesmith/mir-core";
import { mapOperands } from "@wavesmith/mir-core/internal";
import { RegisterSet, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import { factTable, isVector, Kind, sourceOf, WAITS_FOR_VALU, type FactTable } from "../facts.ts";
import { ANYTHING, covers, type Anything, type BlockRewriter, type Rewritten } from "../flow.ts";
import { Listing } from "../listing.ts";
import { addAluWait, ALU_WAIT, AluField, drains } from "./alu-wait.ts";
import { kindOf } from "./assembly.ts";
import { leavesFunction, type Boundaries } from "./boundaries.ts";
import {
  followTrans,
  Mark,
  PARTIAL_FORWARDING_LIFETIME,
  readsAcrossExecWrite,
  readsTransTooSoon,
  TRANS_LIFETIME,
} from "./forwarding.ts";
import { changes, feeds, registerNamed } from "./rule.ts";
import { trackMasks } from "./lane-masks.ts";
import { joinHistories, Recent, type History, type InstructionRecord } from "./recent.ts";

/** What may have happened since the last VALU instruction. */
const Since = {
  /** That instruction was a comparison that wrote exec. */
  ExecCompare: 1,
  Access: 2,
  /** Control came from another function, whose last one may have been a comparison or a matrix product. */
  Arrival: 4,
  /** Control came from code that may not be ours, and its ALU instructions have not been waited for. */
  Foreign: 8,
} as const;

const ALL_RESULTS = AluField.ValuVector | AluField.ValuScalar | AluField.ValuVcc | AluField.SaluResult;

interface State {
  /** The instructions whose results may be forwarded wrongly. */
  readonly results: History;
  /** The last VALU instruction, if it was a matrix product. */
  readonly products: History;
  /** `Since` bits. */
  readonly since: number;
  /** The SGPRs that were last read as lane masks. */
  readonly masks: ReadonlyRegisterSet;
}

export function needsDependencyWaits(target: AmdgpuTarget): boolean {
  const { hasInterlocks, hasWave64Hazards, hasWmmaHazard, ldsDirectWait } = target.code.hazards;
  const hasErrata = target.hasErratum("vcmpx-permlane-hazard") || target.hasErratum("valu-trans-use-hazard");
  return hasInterlocks && (hasErrata || hasWave64Hazards || hasWmmaHazard || ldsDirectWait !== undefined);
}

export class DependencyWaitInserter implements BlockRewriter<State> {
  readonly entry: State;
  private readonly table: FactTable;
  private readonly hasTransHazard: boolean;
  private readonly hasPermlaneHazard: boolean;
  private readonly hasWave64Hazards: boolean;
  private out = new Listing();
  private results = new Recent([]);
  private products = new Recent([]);
  private since = 0;
  private masks: RegisterSet;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly boundaries: Boundaries,
  ) {
    this.table = factTable(target);
    this.hasPermlaneHazard = target.hasErratum("vcmpx-permlane-hazard");
    this.hasTransHazard = target.hasErratum("valu-trans-use-hazard");
    this.hasWave64Hazards = target.code.hazards.hasWave64Hazards && target.waveSize === 64;
    this.masks = new RegisterSet(target.banks.sgpr.unitCount);
    const since = boundaries.isCalled ? this.onArrival(boundaries.hasForeignCallers) : 0;
    this.entry = { results: [], products: [], since, masks: this.masks.clone() };
  }

  /** The `Since` bits when control comes from another function. */
  private onArrival(isForeign: boolean): number {
    return Since.Arrival | (isForeign && (this.hasTransHazard || this.hasWave64Hazards) ? Since.Foreign : 0);
  }

  join(known: State, other: State): State | Anything {
    const results = joinHistories(known.results, other.results);
    const products = joinHistories(known.products, other.products);
    if (results === ANYTHING || products === ANYTHING) return ANYTHING;
    const since = known.since | other.since;
    const masks = covers(known.masks, other.masks) ? known.masks : known.masks.clone().addAll(other.masks);
    const isSame = results === known.results && products === known.products && since === known.since;
    return isSame && masks === known.masks ? known : { results, products, since, masks };
  }

  rewrite({ instructions }: Block, state: State | Anything): Rewritten<State> {
    this.out = new Listing();
    const { results, products, since, masks } = state === ANYTHING ? this.settle() : state;
    this.results = new Recent(results);
    this.products = new Recent(products);
    this.since = since;
    if (this.hasWave64Hazards) this.masks = masks.clone();
    for (const instruction of instructions) {
      const facts = this.table.of(instruction);
      const kind = kindOf(instruction, facts);
      if (kind & Kind.Silent) this.out.keep(instruction, facts);
      else this.visit({ instruction, facts, kind });
    }
    const exit = {
      results: this.results.save(),
      products: this.products.save(),
      since: this.since,
      masks: this.masks,
    };
    return { instructions: this.out.instructions, exit };
  }

  /** Lets all results finish, and assumes the worst of the rest. */
  private settle(): State {
    addAluWait(this.out, this.hasWave64Hazards ? ALL_RESULTS : AluField.ValuVector);
    this.out.add(assemble(this.target, "V_NOP_e32", []));
    const masks = this.entry.masks.clone().addRange(0, this.entry.masks.unitCount);
    return { ...this.entry, since: Since.ExecCompare | Since.Access, masks };
  }

  private visit(record: InstructionRecord): void {
    const { instruction, facts, kind } = record;
    if (leavesFunction(facts)) this.beforeLeaving();
    else if (this.since & Since.Foreign && this.mayMeetResults(record)) this.finishResults();
    if (kind & Kind.Valu) this.beforeValu(record);
    this.out.keep(kind & Kind.LdsDirect ? this.guardLdsDirect(record) : instruction, facts);
    if (kind & Kind.Valu) this.afterValu(record);
    if (
      facts.kind & WAITS_FOR_VALU ||
      (instruction.opcode === ALU_WAIT && drains(instruction, AluField.ValuVector))
    ) {
      this.results.advance(PARTIAL_FORWARDING_LIFETIME);
      if (!this.hasWave64Hazards) this.since &= ~Since.Foreign;
    }
    if (kind & (Kind.Vmem | Kind.Ds)) this.since |= Since.Access;
    if (this.hasWave64Hazards) this.afterOnWave64(record);
    if (kind & Kind.Call) this.since |= this.onArrival(this.boundaries.isForeignCall(instruction, facts));
  }

  private mayMeetResults({ instruction, kind }: InstructionRecord): boolean {
    const kinds = this.hasWave64Hazards ? Kind.Valu | Kind.Salu : Kind.Valu;
    return (kind & kinds) !== 0 && !instruction.opcode.startsWith("S_WAIT");
  }

  private beforeLeaving(): void {
    if (this.since & Since.ExecCompare && this.hasPermlaneHazard) this.compareInVain();
    if (this.products.issued.length > 0) this.partProducts();
    // Only shaders load from LDS directly.
    if (
      this.since & Since.Access &&
      this.target.code.hazards.ldsDirectWait === "instruction" &&
      this.target.os !== "amdhsa"
    )
      addAluWait(this.out, AluField.MemorySources);
    const hasResults = this.results.issued.some(({ kind }) => kind & Kind.Valu);
    if (
      hasResults ||
      this.since & Since.Foreign ||
      (this.hasWave64Hazards && this.masks.words.some((word) => word !== 0))
    )
      this.finishResults();
  }

  /** In wave64 the reads of lane masks must end too. */
  private finishResults(): void {
    addAluWait(this.out, this.hasWave64Hazards ? ALL_RESULTS : AluField.ValuVector);
    this.results.advance(PARTIAL_FORWARDING_LIFETIME);
    this.since &= ~Since.Foreign;
  }

  private partProducts(): void {
    this.out.add(assemble(this.target, "V_NOP_e32", []));
    this.products.advance(1);
  }

  private beforeValu(record: InstructionRecord): void {
    const hasArrived = (this.since & Since.Arrival) !== 0;
    if (record.kind & Kind.Permlane && this.hasPermlaneHazard) {
      if (this.since & Since.ExecCompare) this.copySourceToItself(record);
      else if (hasArrived) this.compareInVain();
    }
    if (
      record.kind & Kind.Wmma &&
      this.target.code.hazards.hasWmmaHazard &&
      (hasArrived || this.products.issued.some((each) => feedsProduct(each, record)))
    )
      this.partProducts();
    const results = this.results;
    if (results.issued.length === 0) return;
    if (readsTransTooSoon(results, record) || readsAcrossExecWrite(results, record) || results.isCrowded) {
      addAluWait(this.out, AluField.ValuVector);
      results.advance(PARTIAL_FORWARDING_LIFETIME);
    }
  }

  private afterValu({ instruction, facts, kind }: InstructionRecord): void {
    const results = this.results;
    // Inline assembly may start a hazard, but is never trusted to end one.
    if (!(kind & Kind.Asm)) {
      results.advance(1);
      this.products.advance(1);
      this.since &= instruction.opcode.startsWith("V_NOP") ? Since.ExecCompare | Since.Arrival : 0;
      if (kind & Kind.Trans) followTrans(results);
    }
    if (this.hasWave64Hazards) results.add(instruction, facts, kind, PARTIAL_FORWARDING_LIFETIME);
    else if (this.hasTransHazard && kind & Kind.Trans) results.add(instruction, facts, kind, TRANS_LIFETIME);
    if (kind & Kind.Wmma) this.products.add(instruction, facts, kind, 1);
    if ((kind & Kind.Asm || facts.opcode.implicitDefs.length > 0) && writes(instruction, this.target.exec))
      this.since |= Since.ExecCompare;
  }

  private afterOnWave64(record: InstructionRecord): void {
    const { instruction, facts, kind } = record;
    const results = this.results;
    if (kind & Kind.Call || (kind & Kind.Salu && writes(instruction, this.target.exec))) {
      const isNoted = results.issued.some((each) => each.kind === Mark.ExecWrite && results.age(each) === 0);
      if (!isNoted) results.add(instruction, facts, Mark.ExecWrite, PARTIAL_FORWARDING_LIFETIME);
    }
    const fields = trackMasks(this.target, this.masks, record);
    if (fields !== 0) addAluWait(this.out, fields);
  }

  /** A `V_NOP` would be dropped before it could part the two, so a real instruction goes between them. */
  private copySourceToItself({ instruction }: InstructionRecord): void {
    const index = instruction.operands.findIndex((each) => {
      const source = sourceOf(each);
      return source !== undefined && isVector(source);
    });
    const { register, flags } =
      index < 0 ? physical(this.target.vgpr(0), RegisterFlag.Undef) : physicalAt(instruction, index);
    const dword = this.target.registers.registerAt(register.unit, register.bank.registerWidth) ?? register;
    this.addValu(
      assemble(this.target, "V_MOV_B32_e32", [dword, physical(dword, flags & RegisterFlag.Undef)]),
    );
  }

  /** Around a call any VGPR may still await a load, so this one touches none. */
  private compareInVain(): void {
    this.addValu(assemble(this.target, "V_CMP_EQ_U32_e64", [nullMask(this.target), 0, 0]));
  }

  private addValu(instruction: Instruction): void {
    this.out.add(instruction);
    this.afterValu({ instruction, facts: this.table.of(instruction), kind: Kind.Valu });
  }

  /** These loads overwrite their VGPR without regard to earlier readers, unless their last operands say to wait. */
  private guardLdsDirect({ instruction, facts }: InstructionRecord): Instruction {
    const waitsForAccesses = this.target.code.hazards.ldsDirectWait === "operand";
    if (!waitsForAccesses && this.since & (Since.Access | Since.Arrival))
      addAluWait(this.out, AluField.MemorySources);
    this.since &= ~Since.Access;
    const end = facts.opcode.operands.length;
    const first = end - (waitsForAccesses ? 2 : 1);
    return mapOperands(instruction, (each, index) => (index >= first && index < end ? immediate(0) : each));
  }
}

/** Whether a matrix product takes another's result as anything but its accumulator. */
function feedsProduct(earlier: InstructionRecord, later: InstructionRecord): boolean {
  if (later.kind & Kind.Asm) return feeds(earlier, later);
  if (changes(earlier, registerNamed(later, "src0")) || changes(earlier, registerNamed(later, "src1")))
    return true;
  // A sparse product has its index where others have their accumulator.
  return later.facts.opcode.is("SWMMAC") && changes(earlier, registerNamed(later, "src2"));
}
