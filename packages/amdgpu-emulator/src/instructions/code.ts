/** A code object's instructions. Each is decoded and turned into a closure when it is first reached. */
import {
  hex,
  instructionSet,
  Scalar,
  type AmdgpuTarget,
  type DecodedInstruction,
  type Form,
  type InstructionSet,
} from "@wavesmith/amdgpu-machine";
import { notEmulated, outOfBounds, Violation } from "../fault.ts";
import { checkErrata } from "../hazards/errata.ts";
import { hazardsOf } from "../hazards/lists.ts";
import { type Exposure, exposureOf } from "../hazards/tracker.ts";
import type { Image } from "../loader/elf.ts";
import { Queue } from "../machine/waits.ts";
import type { Allocation, Wave } from "../machine/wave.ts";
import type { Behaviour, Builder } from "./behaviour.ts";
import { type Footprint, footprintOf } from "./footprint.ts";
import { indexedBy, isRelativeMove } from "./indexing.ts";
import { ldsCounter } from "./memory/counters.ts";
import { image } from "./memory/images.ts";
import { copyToLds, transposingLoad } from "./memory/matrix-loads.ts";
import { scalarLoad } from "./memory/scalar-loads.ts";
import { vectorMemory } from "./memory/vector-memory.ts";
import { scalarArithmetic } from "./scalar/arithmetic.ts";
import { control } from "./scalar/control.ts";
import { waveState } from "./scalar/wave-state.ts";
import { barrier, globalWaveSync } from "./synchronization.ts";
import { byteFloat } from "./vector/byte-floats.ts";
import { crossLane } from "./vector/cross-lane.ts";
import { lanewise, scalarFloat } from "./vector/lanewise.ts";
import { matrix } from "./vector/matrix.ts";
import { packed } from "./vector/packed.ts";
import { scaledConversion } from "./vector/scaled-conversions.ts";

const SCALAR: readonly Builder[] = [scalarArithmetic, control, waveState, scalarFloat, barrier];
const VECTOR: readonly Builder[] = [lanewise, crossLane, packed, matrix, byteFloat, scaledConversion];

const BUILDERS: Readonly<Partial<Record<Form, readonly Builder[]>>> = {
  SOP1: SCALAR,
  SOP2: SCALAR,
  SOPC: SCALAR,
  SOPK: SCALAR,
  SOPP: [control, waveState, barrier],
  SMEM: [scalarLoad, control, waveState],
  VOP1: VECTOR,
  VOP2: VECTOR,
  VOPC: VECTOR,
  VOP3: VECTOR,
  VOP3P: VECTOR,
  VOPD: VECTOR,
  DS: [globalWaveSync, ldsCounter, transposingLoad, vectorMemory, crossLane],
  FLAT: [transposingLoad, copyToLds, vectorMemory, control],
  MUBUF: [copyToLds, vectorMemory, control],
  MTBUF: [vectorMemory],
  IMAGE: [image],
};

/** An instruction with all that can be worked out before it runs. */
class Prepared {
  readonly size: number;
  readonly isVector: boolean;
  readonly isRelative: boolean;
  readonly footprint: Footprint;
  readonly exposure: Exposure;
  readonly run: Behaviour;
  /** The allocation that it is known to fit. */
  fits: Allocation | undefined;
  #byIndex: Map<number, Prepared> | undefined;

  constructor(
    private readonly instruction: DecodedInstruction,
    private readonly address: number,
    private readonly context: AmdgpuTarget,
  ) {
    checkErrata(instruction, context);
    this.size = instruction.size;
    this.isVector = BUILDERS[instruction.form] === VECTOR;
    this.isRelative = isRelativeMove(instruction);
    this.footprint = footprintOf(instruction, context);
    this.exposure = exposureOf(instruction, address, hazardsOf(context));
    this.run = behaviourOf(this.isRelative ? indexedBy(instruction, 0) : instruction, context);
  }

  indexedBy(m0: number): Prepared {
    this.#byIndex ??= new Map();
    let prepared = this.#byIndex.get(m0);
    if (!prepared)
      this.#byIndex.set(
        m0,
        (prepared = new Prepared(indexedBy(this.instruction, m0), this.address, this.context)),
      );
    return prepared;
  }
}

function behaviourOf(instruction: DecodedInstruction, context: AmdgpuTarget): Behaviour {
  for (const build of BUILDERS[instruction.form] ?? []) {
    const behaviour = build(instruction, context);
    if (behaviour) return behaviour;
  }
  throw notEmulated(`the operation ${instruction.operation}`);
}

function checkAllocation(needs: Allocation, has: Allocation): void {
  for (const kind of ["sgprs", "vgprs", "agprs"] as const) {
    if (needs[kind] <= has[kind]) continue;
    throw outOfBounds(
      `${kind[0]}${needs[kind] - 1} is used, but the kernel's descriptor asks for ${has[kind]} such registers`,
    );
  }
}

const NO_UNITS: readonly number[] = [];

/** A side of a flat access that has no work, and so may complete early, holds no place in its queue. */
function issueFlat({ waits, flatQueues }: Wave, { queue, results }: Footprint, { code }: AmdgpuTarget): void {
  for (const side of queue === undefined ? [Queue.Lds] : [Queue.Lds, queue]) {
    const isUsed = (flatQueues >> side) & 1;
    if (isUsed || !code.counters.hasEarlyFlat) waits.issue(side, isUsed ? results : NO_UNITS);
  }
}

export class Code {
  readonly #instructions: InstructionSet;
  readonly #prepared = new Map<number, Prepared>();

  constructor(
    private readonly image: Image,
    private readonly context: AmdgpuTarget,
  ) {
    this.#instructions = instructionSet(context);
  }

  /** Runs a wave until it stops running or has spent its budget. Gives how many instructions it ran. */
  run(wave: Wave, budget: number): number {
    const { waits, hazards, scalars } = wave;
    const { allocation } = wave.surroundings;
    let count = 0;
    for (; count < budget && wave.status === "running"; count++) {
      let prepared = this.#prepared.get(wave.pc) ?? this.#compile(wave);
      wave.current = wave.pc;
      wave.pc += prepared.size;
      const written = prepared;
      if (prepared.isRelative || (wave.isIndexing && prepared.isVector))
        prepared = prepared.indexedBy(scalars[Scalar.M0]);
      // A scalar move's hazard is with m0 itself, and a vector one's with the registers that m0 picks.
      hazards.issue((prepared.isVector ? prepared : written).exposure);
      const { footprint } = prepared;
      if (prepared.fits !== allocation) checkAllocation(footprint, allocation);
      prepared.fits = allocation;
      if (waits.busy !== 0) {
        waits.check(footprint.used, 0);
        if (footprint.queue !== undefined) waits.check(footprint.results, footprint.follows);
      }
      prepared.run(wave);
      if (footprint.isFlat) issueFlat(wave, footprint, this.context);
      else if (footprint.queue !== undefined) waits.issue(footprint.queue, footprint.results);
    }
    return count;
  }

  textAt(address: number): string {
    if (!this.#isCode(address)) return "no instruction";
    const { bytes } = this.image;
    const instruction = this.#instructions.decode(bytes, address);
    if (instruction) return this.#instructions.print(instruction.machine);
    return `.long ${hex(new DataView(bytes.buffer).getUint32(address, true))}`;
  }

  #isCode(address: number): boolean {
    return (
      address % 4 === 0 &&
      this.image.segments.some(
        ({ start, end, isExecutable }) => isExecutable && address >= start && address + 4 <= end,
      )
    );
  }

  /** A jump to nowhere is blamed on the instruction that made it. */
  #compile(wave: Wave): Prepared {
    if (!this.#isCode(wave.pc))
      throw outOfBounds(`the next instruction would be at ${hex(wave.pc)}, which is not code`);
    wave.current = wave.pc;
    const instruction = this.#instructions.decode(this.image.bytes, wave.pc);
    if (!instruction)
      throw new Violation("unknown-instruction", `these bytes are no instruction of ${this.context.cpu}`);
    const prepared = new Prepared(instruction, wave.pc, this.context);
    this.#prepared.set(wave.pc, prepared);
    return prepared;
  }
}
