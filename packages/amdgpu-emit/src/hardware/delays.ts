/**
 * `amdgpu-insert-delay-alu`.
 *
 * An instruction that reads an ALU result too soon stalls the whole pipeline. `S_DELAY_ALU` names the
 * result beforehand, so that another wave runs instead. It is only a hint, so one walk in layout order
 * will do: each register remembers its last writer, and what is known carries over where a block falls
 * into the next.
 */
import {
  amdgpu,
  costOf,
  endDword,
  firstDword,
  immediateAt,
  perTarget,
  UNITS_PER_DWORD,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { isInsideBundle, RegisterFlag, type Instruction, type Pass } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import {
  factTable,
  isVector,
  Kind,
  OpcodeCache,
  sourceOf,
  WAITS_FOR_VALU,
  type Facts,
  type FactTable,
} from "./facts.ts";
import { rewriteEach } from "./flow.ts";
import { ALU_WAIT, AluField, drains } from "./hazards/alu-wait.ts";
import { control } from "./listing.ts";

export const insertDelays: Pass<AmdgpuFunctionInfo> = {
  name: "amdgpu-insert-delay-alu",
  run(fn) {
    const target = amdgpu(fn);
    if (!target.code.issue.hasDelays) return fn;
    const inserter = new DelayInserter(target);
    return rewriteEach(fn, ({ instructions }) => inserter.rewrite(instructions));
  },
};

const latencies = perTarget((target) => new OpcodeCache(({ opcode }) => costOf(target, opcode.name).latency));

/** A delay names the Nth last VALU instruction, the Nth last transcendental one, or N cycles of the SALU. */
const Delay = {
  Valu: { base: 0, most: 4 },
  Trans: { base: 4, most: 3 },
  Salu: { base: 8, most: 3 },
} as const;
// The immediate, from bit 0: a delay, how many instructions later a second one applies, and that one.
const SKIP_SHIFT = 4;
const SECOND_SHIFT = 7;
const LONGEST_SKIP = 5;

const NONE = -1;

/** The last write to a register. */
interface Write {
  /** `Kind.Valu`, `Kind.Trans` or `Kind.Salu`. */
  readonly unit: number;
  readonly readyAt: number;
  /** How many plain VALU instructions, and how many transcendental ones, were issued before it. */
  readonly valus: number;
  readonly transes: number;
}

class DelayInserter {
  private readonly table: FactTable;
  private readonly latencies: OpcodeCache<number>;
  /** By dword. */
  private readonly writes: (Write | undefined)[];
  private cycle = 0;
  private valus = 0;
  private transes = 0;
  /** The counts of instructions whose results are known to be ready. */
  private readyValus = 0;
  private readyTranses = 0;
  /** The count of VALU instructions up to the last that wrote an SGPR. */
  private scalarWriters = 0;
  private out: Instruction[] = [];
  /** The place in `out` of a delay with room for a second, and the instructions since. */
  private open = NONE;
  private skipped = 0;

  constructor(private readonly target: AmdgpuTarget) {
    this.table = factTable(target);
    this.latencies = latencies(target);
    this.writes = new Array<Write | undefined>(target.banks.agpr.firstUnit / UNITS_PER_DWORD).fill(undefined);
  }

  rewrite(instructions: readonly Instruction[]): Instruction[] {
    this.out = [];
    this.open = NONE;
    for (const instruction of instructions) {
      const facts = this.table.of(instruction);
      if (!(facts.kind & Kind.Silent)) this.visit(instruction, facts);
      this.out.push(instruction);
    }
    return this.out;
  }

  private visit(instruction: Instruction, facts: Facts): void {
    const { kind, opcode } = facts;
    const isOpaque = (kind & (Kind.Asm | Kind.Call)) !== 0 || opcode.isBarrier;
    if (isOpaque) this.open = NONE;
    if (
      isOpaque ||
      kind & WAITS_FOR_VALU ||
      (opcode.name === ALU_WAIT && drains(instruction, AluField.ValuVector))
    ) {
      this.readyValus = this.valus;
      this.readyTranses = this.transes;
    } else if (opcode.name === ALU_WAIT) {
      if (drains(instruction, AluField.ValuScalar))
        this.readyValus = Math.max(this.readyValus, this.scalarWriters);
    } else if (kind & (Kind.Valu | Kind.Salu | Kind.Smem)) {
      // The scalar unit waits by itself for every SGPR that the VALU is writing.
      if (!(kind & Kind.Valu) && this.scalarWriters > this.readyValus && instruction.operands.some(sourceOf))
        this.readyValus = this.scalarWriters;
      if (!(kind & Kind.Smem) && !opcode.isTerminator && !isInsideBundle(instruction))
        this.delay(instruction);
    }
    this.record(instruction, facts);
    this.cycle++;
    this.skipped++;
  }

  private delay({ operands, opcode }: Instruction): void {
    let valu = NONE;
    let trans: Write | undefined;
    let saluCycles = 0;
    for (const operand of operands) {
      const source = sourceOf(operand);
      // `V_WRITELANE` names its own result only to keep the other lanes.
      if (!source || (opcode === "V_WRITELANE_B32" && isVector(source))) continue;
      for (let dword = firstDword(source), end = this.endDword(source); dword < end; dword++) {
        const write = this.writes[dword];
        if (!write) continue;
        this.writes[dword] = undefined;
        if (write.readyAt <= this.cycle) continue;
        if (write.unit === Kind.Valu) valu = Math.max(valu, write.valus);
        else if (write.unit === Kind.Salu) saluCycles = Math.max(saluCycles, write.readyAt - this.cycle);
        else if (!trans || write.transes > trans.transes) trans = write;
      }
    }
    if (valu !== NONE || trans || saluCycles > 0) this.write(this.delaysFor(valu, trans, saluCycles));
  }

  /** Up to two delays, packed as the immediate has them. */
  private delaysFor(valu: number, trans: Write | undefined, saluCycles: number): number {
    let delays = 0;
    let readyValus = this.readyValus;
    if (trans && trans.transes >= this.readyTranses && this.transes - trans.transes <= Delay.Trans.most) {
      delays = Delay.Trans.base + this.transes - trans.transes;
      readyValus = Math.max(readyValus, trans.valus);
    }
    if (valu >= readyValus && this.valus - valu <= Delay.Valu.most)
      delays = withDelay(delays, Delay.Valu.base + this.valus - valu);
    return saluCycles > 0
      ? withDelay(delays, Delay.Salu.base + Math.min(saluCycles, Delay.Salu.most))
      : delays;
  }

  private write(delays: number): void {
    if (delays === 0) return;
    const isSingle = delays >> SECOND_SHIFT === 0;
    if (isSingle && this.open !== NONE && this.skipped <= LONGEST_SKIP) {
      const both =
        immediateAt(this.out[this.open], 0) | (this.skipped << SKIP_SHIFT) | (delays << SECOND_SHIFT);
      this.out[this.open] = control("S_DELAY_ALU", both);
      this.open = NONE;
    } else {
      this.open = isSingle ? this.out.length : NONE;
      this.skipped = 0;
      this.out.push(control("S_DELAY_ALU", delays));
    }
  }

  private record({ operands }: Instruction, facts: Facts): void {
    const unit = facts.kind & Kind.Trans ? Kind.Trans : facts.kind & (Kind.Valu | Kind.Salu);
    if (unit === 0) return;
    const readyAt = this.cycle + this.latencies.of(facts);
    const write = { unit, readyAt, valus: this.valus, transes: this.transes };
    if (unit === Kind.Valu) this.valus++;
    if (unit === Kind.Trans) this.transes++;
    for (const operand of operands) {
      if (
        operand.kind !== "physical" ||
        (operand.flags & (RegisterFlag.Def | RegisterFlag.Implicit)) !== RegisterFlag.Def
      )
        break;
      const { register } = operand;
      if (unit === Kind.Valu && register.bank === this.target.banks.sgpr) this.scalarWriters = this.valus;
      for (let dword = firstDword(register), end = this.endDword(register); dword < end; dword++)
        this.writes[dword] = write;
    }
  }

  /** Special registers lie past the end, and are not followed. */
  private endDword(register: PhysicalRegister): number {
    return Math.min(endDword(register), this.writes.length);
  }
}

/** A third delay has no room, and is dropped. */
function withDelay(delays: number, delay: number): number {
  if (delays === 0) return delay;
  return delays >> SECOND_SHIFT === 0 ? delays | (delay << SECOND_SHIFT) : delays;
}
