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
  /** In units. */
  readonly width: number;
  readonly count: number;
  /** For each register, its first atom; and at the end, the count. */
  private readonly firsts: Int32Array;

  constructor(fn: AmdgpuFunction) {
    const { virtualRegisters } = fn;
    this.width = hasHalves(fn) ? 1 : UNITS_PER_DWORD;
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

function hasHalves({ blocks }: AmdgpuFunction): boolean {
  for (const { instructions } of blocks) {
    for (const { operands } of instructions) {
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind === "virtual" && operand.part?.width === 1) return true;
      }
    }
  }
  return false;
}

export interface Liveness {
  readonly cfg: ControlFlow;
  readonly atoms: Atoms;
  /** For each block, the atoms that bring a value into it which may be read. */
  readonly liveIn: readonly (readonly number[])[];
}

export function findLiveness(fn: AmdgpuFunction): Liveness {
  const cfg = controlFlow(fn);
  const atoms = new Atoms(fn);
  if (cfg.blockCount === 1 && cfg.successors[0].length === 0) return { cfg, atoms, liveIn: [[]] };
  const events = new Events(cfg, atoms);
  fn.blocks.forEach(({ instructions }, block) => {
    for (const each of instructions) if (!isDebug(each)) events.note(block, each);
  });
  return { cfg, atoms, liveIn: events.liveness.solve() };
}

const UNSEEN = -1;
const REPORTED = -2;

/** Most atoms are written and read in one block. They are reported only once they prove to be otherwise. */
class Events {
  readonly liveness: PartLiveness;
  /** By atom: the one block that has written it, until it is reported. */
  private readonly writers: Int32Array;

  constructor(
    cfg: ControlFlow,
    private readonly atoms: Atoms,
  ) {
    this.liveness = new PartLiveness(cfg, atoms.count);
    this.writers = new Int32Array(atoms.count).fill(UNSEEN);
  }

  note(block: number, { opcode, operands }: Instruction): void {
    const { atoms, writers, liveness } = this;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual" || !readsValue(operand)) continue;
      for (let atom = atoms.first(operand), end = atoms.end(operand); atom < end; atom++)
        if (writers[atom] !== block) liveness.read(block, this.reported(atom));
    }
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual" || !isDef(operand)) continue;
      for (let atom = atoms.first(operand), end = atoms.end(operand); atom < end; atom++) {
        if (opcode === "IMPLICIT_DEF") liveness.undefine(block, this.reported(atom));
        else if (writers[atom] === UNSEEN) writers[atom] = block;
        else if (writers[atom] !== block) liveness.write(block, this.reported(atom));
      }
    }
  }

  private reported(atom: number): number {
    if (this.writers[atom] >= 0) this.liveness.write(this.writers[atom], atom);
    this.writers[atom] = REPORTED;
    return atom;
  }
}
