/** Liveness of virtual registers, piece by piece, in a function without phis. */
import { UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-target/internal";
import {
  controlFlow,
  isDebug,
  isDef,
  PartLiveness,
  readsValue,
  type ControlFlow,
  type Instruction,
  type VirtualOperand,
} from "@wavesmith/mir-core";

/** A number for each atom of each register. An atom is a dword, or half of one if the function has halves. */
export class Atoms {
  readonly count: number;
  /** For each register, its first atom; and at the end, the count. */
  private readonly firsts: Int32Array;

  constructor(
    { virtualRegisters }: AmdgpuFunction,
    /** In units. */
    readonly width: number,
  ) {
    this.firsts = new Int32Array(virtualRegisters.length + 1);
    let count = 0;
    for (let register = 0; register < virtualRegisters.length; register++) {
      count += Math.ceil((virtualRegisters[register]?.class?.width ?? 0) / this.width);
      this.firsts[register + 1] = count;
    }
    this.count = count;
  }

  ownerOf(atom: number): number {
    let low = 0;
    for (let high = this.firsts.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.firsts[middle + 1] > atom) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  firstOf(register: number): number {
    return this.firsts[register];
  }

  endOf(register: number): number {
    return this.firsts[register + 1];
  }

  first({ register, part }: VirtualOperand): number {
    return part ? this.firsts[register] + ((part.offset / this.width) | 0) : this.firsts[register];
  }

  end({ register, part }: VirtualOperand): number {
    if (!part) return this.firsts[register + 1];
    return this.firsts[register] + (((part.offset + part.width) / this.width) | 0);
  }
}

export interface Liveness {
  readonly cfg: ControlFlow;
  readonly atoms: Atoms;
  /** For each block, the atoms that bring a value into it which may be read. */
  readonly liveIn: readonly (readonly number[])[];
  /** For each atom, the block of all its writes and `IMPLICIT_DEF`s; negative if there is no one such block. */
  readonly homes: Readonly<Int32Array>;
}

const HALF = 1;
const UNSEEN = -1;
const SEVERAL = -2;

export function findLiveness(fn: AmdgpuFunction): Liveness {
  const cfg = controlFlow(fn);
  let events = new Events(fn, cfg, UNITS_PER_DWORD);
  if (events.hasHalves) events = new Events(fn, cfg, HALF);
  return { cfg, atoms: events.atoms, liveIn: events.liveness.solve(), homes: events.homes };
}

/** Most atoms are written and read in one block. They are reported only once they prove to be otherwise. */
class Events {
  readonly atoms: Atoms;
  readonly liveness: PartLiveness;
  readonly homes: Int32Array;
  /** Whether some operand is narrower than an atom, which makes the rest useless. */
  hasHalves = false;
  private readonly isReported: Uint8Array;

  constructor(fn: AmdgpuFunction, cfg: ControlFlow, atomWidth: number) {
    this.atoms = new Atoms(fn, atomWidth);
    const { count } = this.atoms;
    this.liveness = new PartLiveness(cfg, count);
    this.homes = new Int32Array(count).fill(UNSEEN);
    this.isReported = new Uint8Array(count);
    for (let block = 0; block < cfg.blockCount && !this.hasHalves; block++) {
      for (const each of fn.blocks[block].instructions) if (!isDebug(each)) this.note(block, each);
    }
  }

  private note(block: number, { opcode, operands }: Instruction): void {
    const { atoms, homes, isReported, liveness } = this;
    let lastDef = -1;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual") continue;
      if (operand.part && operand.part.width < atoms.width) this.hasHalves = true;
      if (isDef(operand)) lastDef = at;
      if (!readsValue(operand)) continue;
      for (let atom = atoms.first(operand), end = atoms.end(operand); atom < end; atom++)
        if (isReported[atom] || homes[atom] !== block) liveness.read(block, this.reported(atom));
    }
    for (let at = 0; at <= lastDef; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual" || !isDef(operand)) continue;
      for (let atom = atoms.first(operand), end = atoms.end(operand); atom < end; atom++) {
        const home = homes[atom] === UNSEEN || homes[atom] === block ? block : SEVERAL;
        if (opcode === "IMPLICIT_DEF") liveness.undefine(block, this.reported(atom));
        else if (isReported[atom] || home === SEVERAL) liveness.write(block, this.reported(atom));
        homes[atom] = home;
      }
    }
  }

  private reported(atom: number): number {
    if (!this.isReported[atom] && this.homes[atom] !== UNSEEN) this.liveness.write(this.homes[atom], atom);
    this.isReported[atom] = 1;
    return atom;
  }
}
