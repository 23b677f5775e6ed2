/** When the registers of a pool are taken already: by physical operands, and by what calls clobber. */
import { isDef, readsValue, RegisterFlag, type Instruction, type RegisterMask } from "@wavesmith/mir-core";
import { endUnit, type PhysicalRegister } from "@wavesmith/register-info";
import type { RegisterPool } from "../contract.ts";
import { readPosition, writePosition } from "./slot-indexes.ts";
import type { View } from "./view.ts";

/** From `start` to just before `end`, in positions. */
export interface Interval {
  start: number;
  end: number;
}

/** For the first unit of each cell that is ever taken, when it is, in rising order. */
export type FixedIntervals = ReadonlyMap<number, readonly Interval[]>;

interface Cell {
  readonly unit: number;
  /** In falling order, as the scan runs backwards. */
  readonly intervals: Interval[];
  /** One bit for each of its units that is read later in the block, and where the last such read ends. */
  live: number;
  until: number;
}

/** The first unit of each cell of a pool, in the pool's order. */
function cellUnits(pool: RegisterPool, cellWidth: number): number[] {
  const units: number[] = [];
  for (const register of pool.order) {
    for (let unit = register.unit; unit < endUnit(register); unit += cellWidth) units.push(unit);
  }
  return units;
}

export function fixedIntervals(view: View, pool: RegisterPool): FixedIntervals {
  const scan = new BackwardScan(view, pool);
  for (const block of view.blockOrder.toReversed()) scan.block(block);
  return new Map(scan.cells.map(({ unit, intervals }) => [unit, intervals.reverse()]));
}

class BackwardScan {
  /** Those that have been met so far. */
  readonly cells: Cell[] = [];
  /** By unit, counted from the bank's start. */
  private readonly byUnit: (Cell | undefined)[];
  private readonly clobbered = new Map<RegisterMask, Cell[]>();
  private readonly cellWidth: number;
  private live: Cell[] = [];

  constructor(
    private readonly view: View,
    private readonly pool: RegisterPool,
  ) {
    this.cellWidth = view.subranges.cellWidth;
    this.byUnit = new Array<Cell | undefined>(pool.bank.unitCount).fill(undefined);
  }

  block(block: number): void {
    const { fn, cfg, indexes } = this.view;
    const blockEnd = readPosition(indexes.exit[block] + 1);
    for (const successor of cfg.successors[block]) {
      const { liveIns } = fn.blocks[successor];
      for (let at = 0; at < liveIns.length; at++) {
        if (liveIns[at].register.bank === this.pool.bank) this.read(liveIns[at].register, blockEnd);
      }
    }
    for (let slotIndex = indexes.exit[block]; slotIndex >= indexes.entry[block]; slotIndex--) {
      for (
        let at = indexes.firstRecord(slotIndex + 1) - 1, first = indexes.firstRecord(slotIndex);
        at >= first;
        at--
      ) {
        const { instruction, namesBank, isCall, isDebug } = indexes.records[at];
        if ((namesBank || isCall) && !isDebug)
          this.instruction(instruction, slotIndex, indexes.isCompound(slotIndex));
      }
    }
    for (const cell of this.live) {
      if (cell.live !== 0) take(cell, readPosition(indexes.entry[block]), cell.until);
      cell.live = 0;
    }
    this.live = [];
  }

  private cell(unit: number): Cell {
    const index = unit - this.pool.bank.firstUnit;
    const first = index - (index % this.cellWidth);
    let cell = this.byUnit[first];
    if (!cell) {
      cell = this.byUnit[first] = { unit: unit - index + first, intervals: [], live: 0, until: 0 };
      this.cells.push(cell);
    }
    return cell;
  }

  private instruction(each: Instruction, slotIndex: number, isCompound: boolean): void {
    const instructionEnd = readPosition(slotIndex + 1);
    const writesAt = isCompound ? readPosition(slotIndex) : writePosition(slotIndex);
    for (const operand of each.operands) {
      if (operand.kind === "register-mask") {
        for (const cell of this.clobberedBy(operand.mask)) take(cell, writesAt, instructionEnd);
      } else if (operand.kind === "physical" && isDef(operand)) {
        const isEarly = (operand.flags & RegisterFlag.EarlyClobber) !== 0;
        this.write(operand.register, isEarly ? readPosition(slotIndex) : writesAt, instructionEnd);
      }
    }
    for (const operand of each.operands) {
      if (operand.kind !== "physical" || operand.register.bank !== this.pool.bank) continue;
      if (readsValue(operand)) this.read(operand.register, isCompound ? instructionEnd : writesAt);
    }
  }

  private read(register: PhysicalRegister, until: number): void {
    for (let unit = register.unit; unit < endUnit(register); unit++) {
      const cell = this.cell(unit);
      if (cell.live === 0) {
        cell.until = until;
        this.live.push(cell);
      }
      cell.live |= 1 << (unit - cell.unit);
    }
  }

  private write(register: PhysicalRegister, start: number, instructionEnd: number): void {
    if (register.bank !== this.pool.bank) return;
    for (let unit = register.unit; unit < endUnit(register); unit++) {
      const cell = this.cell(unit);
      take(cell, start, cell.live === 0 ? instructionEnd : Math.max(cell.until, instructionEnd));
      cell.live &= ~(1 << (unit - cell.unit));
    }
  }

  private clobberedBy(mask: RegisterMask): Cell[] {
    let cells = this.clobbered.get(mask);
    if (!cells) {
      const survives = (unit: number): boolean =>
        mask.preserved.hasUnit(unit) && mask.preserved.hasUnit(unit + this.cellWidth - 1);
      const units = cellUnits(this.pool, this.cellWidth).filter((unit) => !survives(unit));
      this.clobbered.set(mask, (cells = units.map((unit) => this.cell(unit))));
    }
    return cells;
  }
}

function take({ intervals }: Cell, start: number, end: number): void {
  const merged = { start, end };
  for (let next = intervals.at(-1); next && next.start <= merged.end; next = intervals.at(-1)) {
    merged.start = Math.min(merged.start, next.start);
    merged.end = Math.max(merged.end, next.end);
    intervals.pop();
  }
  intervals.push(merged);
}
