import { LiveSet, type Subranges } from "@wavesmith/mir-core/internal";

/** Where a subrange's value is. */
export const Residence = {
  /** It has none, or none that is needed. */
  Absent: 0,
  /** In a register only. */
  Dirty: 1,
  /** In a register, which can be given up without a store. */
  Clean: 2,
  /** In memory only, or to be computed again. */
  Spilled: 3,
} as const;
export type Residence = (typeof Residence)[keyof typeof Residence];

/** Where each of a block's live-ins is, in their order. */
export type Snapshot = Residence[];

export function isInRegister(residence: Residence): boolean {
  return residence === Residence.Dirty || residence === Residence.Clean;
}

export function isInMemory(residence: Residence): boolean {
  return residence === Residence.Clean || residence === Residence.Spilled;
}

/** Where every subrange is at one point of a walk through a block. */
export class Residency {
  /** The subranges in registers. */
  readonly residents: LiveSet;
  private readonly residences: Uint8Array;
  private touched: number[] = [];

  constructor(subranges: Subranges) {
    this.residences = new Uint8Array(subranges.count);
    this.residents = new LiveSet(subranges);
  }

  of(subrange: number): Residence {
    return this.residences[subrange] as Residence;
  }

  set(subrange: number, residence: Residence): void {
    const old = this.of(subrange);
    this.residences[subrange] = residence;
    if (old === Residence.Absent) this.touched.push(subrange);
    if (isInRegister(residence)) this.residents.add(subrange);
    else this.residents.delete(subrange);
  }

  snapshot(subranges: readonly number[]): Snapshot {
    return subranges.map((subrange) => this.of(subrange));
  }

  restore(subranges: readonly number[], snapshot: Snapshot): void {
    for (const subrange of this.touched) this.residences[subrange] = Residence.Absent;
    this.touched = [];
    this.residents.clear();
    subranges.forEach((subrange, index) => {
      this.set(subrange, snapshot[index]);
    });
  }
}
