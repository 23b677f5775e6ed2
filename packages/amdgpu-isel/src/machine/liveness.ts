/** Liveness of virtual registers, piece by piece, in a function without phis. */
import { UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { controlFlow, PartLiveness, type ControlFlow, type Instruction } from "@wavesmith/mir-core";
import { Accesses } from "./accesses.ts";
import { Atoms } from "./atoms.ts";

export interface Liveness {
  readonly cfg: ControlFlow;
  readonly atoms: Atoms;
  readonly accesses: Accesses;
  /** For each block, the atoms that bring a value into it which may be read. */
  readonly liveIn: readonly (readonly number[])[];
  /** For each atom that is live into a block, the block of all its writes and `IMPLICIT_DEF`s; negative if there is no one such block. */
  readonly homes: Readonly<Int32Array>;
}

const HALF = 1;
const UNSEEN = -1;
const SEVERAL = -2;

export function findLiveness(fn: AmdgpuFunction): Liveness {
  const cfg = controlFlow(fn);
  let atoms = new Atoms(fn, UNITS_PER_DWORD);
  let accesses = new Accesses(fn, atoms);
  if (accesses.hasHalves) accesses = new Accesses(fn, (atoms = new Atoms(fn, HALF)));
  const events = new Events(cfg, atoms.count, accesses);
  const isStraight = cfg.blockCount === 1 && cfg.successors[0].length === 0;
  if (isStraight) return { cfg, atoms, accesses, liveIn: [[]], homes: events.homes };
  for (const [block, { instructions }] of fn.blocks.entries()) events.note(block, instructions);
  return { cfg, atoms, accesses, liveIn: events.liveness.solve(), homes: events.homes };
}

/** Most atoms are written and read in one block. They are reported only once they prove to be otherwise. */
class Events {
  readonly liveness: PartLiveness;
  readonly homes: Int32Array;
  private readonly isReported: Uint8Array;

  constructor(
    cfg: ControlFlow,
    atomCount: number,
    private readonly accesses: Accesses,
  ) {
    this.liveness = new PartLiveness(cfg, atomCount);
    this.homes = new Int32Array(atomCount).fill(UNSEEN);
    this.isReported = new Uint8Array(atomCount);
  }

  note(block: number, instructions: readonly Instruction[]): void {
    const { accesses, homes, isReported, liveness } = this;
    const { atoms } = accesses;
    let number = accesses.numberOf(block, 0);
    let at = accesses.firstRead(number);
    for (const { opcode } of instructions) {
      for (const end = accesses.firstWrite(number); at < end; at++) {
        const atom = atoms[at];
        if (isReported[atom] || homes[atom] !== block) liveness.read(block, this.reported(atom));
      }
      for (const end = accesses.end(number); at < end; at++) {
        const atom = atoms[at];
        const home = homes[atom] === UNSEEN || homes[atom] === block ? block : SEVERAL;
        if (opcode === "IMPLICIT_DEF") liveness.undefine(block, this.reported(atom));
        else if (isReported[atom] || home === SEVERAL) liveness.write(block, this.reported(atom));
        homes[atom] = home;
      }
      number++;
    }
  }

  private reported(atom: number): number {
    if (!this.isReported[atom] && this.homes[atom] !== UNSEEN) this.liveness.write(this.homes[atom], atom);
    this.isReported[atom] = 1;
    return atom;
  }
}
