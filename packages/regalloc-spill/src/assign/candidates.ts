/**
 * The bases that a value, or a stretch of one, may take in a pool, the most preferred first.
 *
 * A whole value takes a member of its class. A narrower stretch may lie on any registers that the
 * class touches, as long as each of its operands stays as aligned as it was in the whole.
 */
import type { RegisterClass, RegisterInfo } from "@wavesmith/register-info";
import type { Value } from "../analysis/atoms.ts";
import type { RegisterPool } from "../contract.ts";

/** A stretch of a value that moves as one. */
export interface Shape {
  readonly value: Value;
  readonly offset: number;
  readonly end: number;
  /** The strictest alignment among its operands. */
  readonly alignment: number;
}

export interface Candidates {
  readonly bases: readonly number[];
  /** The place of each base in `bases`. */
  readonly ranks: ReadonlyMap<number, number>;
}

/** More than the width of any register, so that a shape packs into one number. */
const SHAPE_RADIX = 1 << 10;

const tables = new WeakMap<RegisterPool, CandidateTable>();

export function candidateTable(registers: RegisterInfo, pool: RegisterPool): CandidateTable {
  let table = tables.get(pool);
  if (!table) tables.set(pool, (table = new CandidateTable(registers, pool)));
  return table;
}

export class CandidateTable {
  /** For each unit of the pool, how late it comes in the order. */
  private readonly unitRanks = new Map<number, number>();
  private readonly wholes = new Map<RegisterClass, Candidates>();
  private readonly known = new Map<RegisterClass | undefined, Map<number, Candidates>>();

  constructor(
    private readonly registers: RegisterInfo,
    private readonly pool: RegisterPool,
  ) {
    for (const { unit, width } of pool.order) {
      for (let offset = 0; offset < width; offset++) this.unitRanks.set(unit + offset, this.unitRanks.size);
    }
  }

  hasUnit(unit: number): boolean {
    return this.unitRanks.has(unit);
  }

  of(shape: Shape): Candidates {
    if (shape.end - shape.offset === shape.value.width) return this.ofWhole(shape.value);
    return this.remember(shape.value.class, shape, () => this.onUnits(shape, this.cover(shape.value)));
  }

  ofWhole(value: Value): Candidates {
    let candidates = this.wholes.get(value.class);
    if (!candidates)
      this.wholes.set(value.class, (candidates = this.ranked(this.members(value), 0, value.width)));
    return candidates;
  }

  /** For a value from another bank, whose class has no say here. */
  ofGuest(shape: Shape): Candidates {
    return this.remember(undefined, shape, () => this.onUnits(shape, new Set(this.unitRanks.keys())));
  }

  private remember(key: RegisterClass | undefined, shape: Shape, find: () => number[]): Candidates {
    let byShape = this.known.get(key);
    if (!byShape) this.known.set(key, (byShape = new Map<number, Candidates>()));
    const shapeKey = (shape.offset * SHAPE_RADIX + shape.end) * SHAPE_RADIX + shape.alignment;
    let candidates = byShape.get(shapeKey);
    if (!candidates) byShape.set(shapeKey, (candidates = this.ranked(find(), shape.offset, shape.end)));
    return candidates;
  }

  private ranked(unordered: readonly number[], offset: number, end: number): Candidates {
    const lateness = new Map(unordered.map((base) => [base, this.lateness(base + offset, base + end)]));
    const bases = [...lateness].sort((a, b) => a[1] - b[1] || a[0] - b[0]).map(([base]) => base);
    return { bases, ranks: new Map(bases.map((base, rank) => [base, rank])) };
  }

  /** The rank of the least preferred of some units; infinite if any is outside the pool. */
  private lateness(first: number, end: number): number {
    let latest = 0;
    for (let unit = first; unit < end; unit++)
      latest = Math.max(latest, this.unitRanks.get(unit) ?? Infinity);
    return latest;
  }

  private members(value: Value): number[] {
    return [...this.unitRanks.keys()].filter(
      (unit) => this.lateness(unit, unit + value.width) < Infinity && this.isMember(value, unit),
    );
  }

  private isMember({ class: ofClass }: Value, unit: number): boolean {
    if ((unit - this.pool.bank.firstUnit) % this.pool.granule !== 0) return false;
    const register = this.registers.registerAt(unit, ofClass.width);
    return register !== undefined && ofClass.has(register);
  }

  /** The units of the pool that some member of the value's class covers. */
  private cover(value: Value): Set<number> {
    const { firstUnit, unitCount } = this.pool.bank;
    const lastUnit = Math.max(firstUnit, ...this.unitRanks.keys());
    const covered = new Set<number>();
    for (let unit = firstUnit; unit <= lastUnit && unit < firstUnit + unitCount; unit++) {
      if (!this.isMember(value, unit)) continue;
      for (let offset = 0; offset < value.width; offset++)
        if (this.hasUnit(unit + offset)) covered.add(unit + offset);
    }
    return covered;
  }

  private onUnits({ offset, end, alignment }: Shape, allowed: ReadonlySet<number>): number[] {
    const lies = (base: number): boolean => {
      for (let unit = base + offset; unit < base + end; unit++) if (!allowed.has(unit)) return false;
      return (base - this.pool.bank.firstUnit) % alignment === 0;
    };
    return [...allowed].map((unit) => unit - offset).filter(lies);
  }
}
