/**
 * The bases that a value, or a stretch of one, may take in a pool, the most preferred first.
 *
 * A whole value takes a member of its class. A narrower stretch may lie on any registers that the
 * class touches, as long as each of its operands stays as aligned as it was in the whole.
 */
import type { RegisterClass, RegisterInfo } from "@wavesmith/register-info";
import type { Value } from "../analysis/subranges.ts";
import { OUTSIDE, unitRanks } from "../analysis/pool.ts";
import type { RegisterPool } from "../contract.ts";

/** A stretch of a value that moves as one. */
export interface Shape {
  readonly value: Value;
  readonly offset: number;
  readonly end: number;
  /** The strictest alignment among its operands. */
  readonly alignment: number;
}

/** More than the width of any register, so that a shape packs into one number. */
const SHAPE_RADIX = 1 << 10;

export class Candidates {
  private readonly verdicts = new Map<number, boolean>();
  private allowed: readonly number[] | undefined;

  /** `bases` are all that lie in the pool and are aligned. Asking the class is slow, so it is put off. */
  constructor(
    readonly bases: readonly number[],
    private readonly suits: (base: number) => boolean,
  ) {}

  /** Whether the value may take this base, which need not be one of `bases`. */
  allows(base: number): boolean {
    let verdict = this.verdicts.get(base);
    if (verdict === undefined) this.verdicts.set(base, (verdict = this.suits(base)));
    return verdict;
  }

  /** Those of `bases` that are allowed. */
  all(): readonly number[] {
    return (this.allowed ??= this.bases.filter((base) => this.allows(base)));
  }
}

const tables = new WeakMap<RegisterPool, CandidateTable>();

export function candidateTable(registers: RegisterInfo, pool: RegisterPool): CandidateTable {
  let table = tables.get(pool);
  if (!table) tables.set(pool, (table = new CandidateTable(registers, pool)));
  return table;
}

export class CandidateTable {
  private readonly ranks: Readonly<Int16Array>;
  private readonly aligned = new Map<number, number[]>();
  private readonly wholes = new Map<RegisterClass, Candidates>();
  private readonly stretches = new Map<RegisterClass, Map<number, Candidates>>();

  constructor(
    private readonly registers: RegisterInfo,
    private readonly pool: RegisterPool,
  ) {
    this.ranks = unitRanks(pool);
  }

  of(shape: Shape): Candidates {
    const { value, offset, end } = shape;
    if (end - offset === value.width) return this.ofWhole(value);
    let byShape = this.stretches.get(value.class);
    if (!byShape) this.stretches.set(value.class, (byShape = new Map<number, Candidates>()));
    let candidates = byShape.get(keyOf(shape));
    if (!candidates) {
      const suits = (base: number): boolean =>
        this.lies(shape, base) && this.isCovered(value, base + offset, base + end);
      byShape.set(keyOf(shape), (candidates = new Candidates(this.alignedBases(shape), suits)));
    }
    return candidates;
  }

  ofWhole(value: Value): Candidates {
    let candidates = this.wholes.get(value.class);
    if (!candidates) {
      const alignment = Math.max(this.pool.alignment(value.width), this.pool.granule);
      const shape = { value, offset: 0, end: value.width, alignment };
      const suits = (base: number): boolean => this.lies(shape, base) && this.isMember(value, base);
      this.wholes.set(value.class, (candidates = new Candidates(this.alignedBases(shape), suits)));
    }
    return candidates;
  }

  /** The bases that put a shape in the pool, whatever its class. */
  alignedBases(shape: Shape): readonly number[] {
    let bases = this.aligned.get(keyOf(shape));
    if (bases) return bases;
    const { firstUnit } = this.pool.bank;
    const last = this.pool.order.reduce((most, { unit }) => Math.max(most, unit), firstUnit);
    const found: { base: number; lateness: number }[] = [];
    const first = firstUnit - Math.floor(shape.offset / shape.alignment) * shape.alignment;
    for (let base = first; base <= last + this.pool.bank.registerWidth; base += shape.alignment) {
      const lateness = this.lateness(shape, base);
      if (lateness < OUTSIDE) found.push({ base, lateness });
    }
    bases = found.sort((a, b) => a.lateness - b.lateness).map(({ base }) => base);
    this.aligned.set(keyOf(shape), bases);
    return bases;
  }

  private rank(unit: number): number {
    const index = unit - this.pool.bank.firstUnit;
    return index >= 0 && index < this.ranks.length ? this.ranks[index] : OUTSIDE;
  }

  /** The rank of the least preferred unit that a shape covers. */
  private lateness({ offset, end }: Shape, base: number): number {
    let latest = 0;
    for (let unit = base + end - 1; unit >= base + offset && latest < OUTSIDE; unit--) {
      latest = Math.max(latest, this.rank(unit));
    }
    return latest;
  }

  private isAligned({ alignment }: Shape, base: number): boolean {
    return (base - this.pool.bank.firstUnit) % alignment === 0;
  }

  private lies(shape: Shape, base: number): boolean {
    return this.isAligned(shape, base) && this.lateness(shape, base) < OUTSIDE;
  }

  private isMember({ class: ofClass }: Value, unit: number): boolean {
    const register = this.registers.registerAt(unit, ofClass.width);
    return register?.bank === this.pool.bank && ofClass.has(register);
  }

  /** Whether each of these units is in some member of the value's class. */
  private isCovered(value: Value, first: number, end: number): boolean {
    for (let unit = first; unit < end;) {
      let start = unit;
      while (start > unit - value.width && !this.isMember(value, start)) start--;
      if (start === unit - value.width) return false;
      unit = start + value.width;
    }
    return true;
  }
}

function keyOf({ offset, end, alignment }: Shape): number {
  return (offset * SHAPE_RADIX + end) * SHAPE_RADIX + alignment;
}
