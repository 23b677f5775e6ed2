import type { Atoms } from "../analysis/atoms.ts";

/** Where an atom's value is. */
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

/** Where every atom is at one point of a walk through a block. */
export class Residency {
  /** The atoms in registers, in no order. */
  readonly residents: number[] = [];
  /** Their total width. */
  load = 0;
  private readonly residences: Uint8Array;
  private readonly places: Int32Array;
  private touched: number[] = [];

  constructor(private readonly atoms: Atoms) {
    this.residences = new Uint8Array(atoms.count);
    this.places = new Int32Array(atoms.count);
  }

  of(atom: number): Residence {
    return this.residences[atom] as Residence;
  }

  set(atom: number, residence: Residence): void {
    const old = this.of(atom);
    this.residences[atom] = residence;
    if (old === Residence.Absent) this.touched.push(atom);
    if (isInRegister(old) === isInRegister(residence)) return;
    if (isInRegister(residence)) {
      this.places[atom] = this.residents.push(atom) - 1;
      this.load += this.atoms.width(atom);
    } else {
      const last = this.residents[this.residents.length - 1];
      this.residents[this.places[atom]] = last;
      this.places[last] = this.places[atom];
      this.residents.pop();
      this.load -= this.atoms.width(atom);
    }
  }

  snapshot(atoms: readonly number[]): Snapshot {
    return atoms.map((atom) => this.of(atom));
  }

  restore(atoms: readonly number[], snapshot: Snapshot): void {
    for (const atom of this.touched) this.residences[atom] = Residence.Absent;
    this.touched = [];
    this.residents.length = this.load = 0;
    atoms.forEach((atom, index) => {
      this.set(atom, snapshot[index]);
    });
  }
}
