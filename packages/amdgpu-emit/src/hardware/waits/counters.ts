/** The counters of outstanding operations, and the instructions that wait on them. */
import { assemble, immediateAt, perTarget, registerOf, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { physical, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { control } from "../listing.ts";

/** The counters of gfx12. Earlier CPUs count several of them as one. */
export const Counter = { Load: 0, Ds: 1, Export: 2, Store: 3, Sample: 4, Bvh: 5, Scalar: 6 } as const;
export const COUNTER_COUNT = 7;
const { Load, Ds, Export, Store, Sample, Bvh, Scalar } = Counter;

/** The count in a `Wait` that does not wait on a counter. */
const NO_LIMIT = 255;

/** For each of the CPU's counters, how many operations may stay outstanding. */
export class Wait {
  private readonly counts = new Uint8Array(COUNTER_COUNT).fill(NO_LIMIT);
  isEmpty = true;

  count(counter: number): number {
    return this.counts[counter];
  }

  has(counter: number): boolean {
    return this.counts[counter] !== NO_LIMIT;
  }

  limit(counter: number, count: number): void {
    if (count < this.counts[counter]) this.counts[counter] = count;
    this.isEmpty = false;
  }

  /** Stops waiting on one counter, of several. */
  lift(counter: number): void {
    this.counts[counter] = NO_LIMIT;
  }

  clear(): void {
    this.counts.fill(NO_LIMIT);
    this.isEmpty = true;
  }
}

/** Where an immediate holds a counter. gfx9 keeps the two high bits of its load counter apart, at `highShift`. */
interface Field {
  readonly counter: number;
  readonly shift: number;
  readonly bits: number;
  readonly highShift?: number;
}

interface WaitForm {
  readonly opcode: string;
  readonly fields: readonly Field[];
  /** Whether it also takes a register, to add to the count. */
  readonly hasRegister?: boolean;
  /** Whether it is worth writing only to wait on all its counters. */
  readonly isPair?: boolean;
}

interface Generation {
  /** The CPU's counter that stands for each of gfx12's. */
  readonly counterOf: readonly number[];
  /** In the order in which they are tried. */
  readonly forms: readonly WaitForm[];
}

const LOW_BITS = 4;

function field(counter: number, shift: number, bits: number): Field {
  return { counter, shift, bits };
}

function single(name: string, counter: number, bits: number): WaitForm {
  return { opcode: `S_WAIT_${name}CNT`, fields: [field(counter, 0, bits)] };
}

function generationOf({ generation }: AmdgpuTarget): Generation {
  if (generation < 11) {
    const fields = [{ ...field(Load, 0, 6), highShift: 14 }, field(Export, 4, 3), field(Ds, 8, 4)];
    return { counterOf: [Load, Ds, Export, Load, Load, Load, Ds], forms: [{ opcode: "S_WAITCNT", fields }] };
  }
  if (generation < 12) {
    return {
      counterOf: [Load, Ds, Export, Store, Load, Load, Ds],
      forms: [
        { opcode: "S_WAITCNT", fields: [field(Export, 0, 3), field(Ds, 4, 6), field(Load, 10, 6)] },
        { opcode: "S_WAITCNT_VSCNT", fields: [field(Store, 0, 6)], hasRegister: true },
      ],
    };
  }
  return {
    counterOf: [Load, Ds, Export, Store, Sample, Bvh, Scalar],
    forms: [
      { opcode: "S_WAIT_LOADCNT_DSCNT", fields: [field(Ds, 0, 6), field(Load, 8, 6)], isPair: true },
      { opcode: "S_WAIT_STORECNT_DSCNT", fields: [field(Ds, 0, 6), field(Store, 8, 6)], isPair: true },
      single("LOAD", Load, 6),
      single("DS", Ds, 6),
      single("EXP", Export, 3),
      single("STORE", Store, 6),
      single("SAMPLE", Sample, 6),
      single("BVH", Bvh, 3),
      single("KM", Scalar, 5),
    ],
  };
}

function ones(bits: number): number {
  return (1 << bits) - 1;
}

function pack({ shift, highShift }: Field, count: number): number {
  if (highShift === undefined) return count << shift;
  return ((count & ones(LOW_BITS)) << shift) | ((count >> LOW_BITS) << highShift);
}

function unpack({ shift, bits, highShift }: Field, value: number): number {
  if (highShift === undefined) return (value >> shift) & ones(bits);
  return ((value >> shift) & ones(LOW_BITS)) | (((value >> highShift) & ones(bits - LOW_BITS)) << LOW_BITS);
}

/** Marks a wait that may be dropped if nothing is outstanding. */
const SOFT = "_soft";

/** The counters of one CPU. */
export class Counters {
  /** The CPU's counter that stands for each of gfx12's. */
  readonly counterOf: readonly number[];
  /** The highest value of each counter. To wait for it is not to wait. */
  readonly most = new Uint8Array(COUNTER_COUNT);
  private readonly forms: readonly WaitForm[];
  private readonly formsByOpcode = new Map<string, WaitForm>();

  constructor(private readonly target: AmdgpuTarget) {
    ({ counterOf: this.counterOf, forms: this.forms } = generationOf(target));
    for (const form of this.forms) {
      this.formsByOpcode.set(form.opcode, form).set(form.opcode + SOFT, form);
      for (const { counter, bits } of form.fields) this.most[counter] = ones(bits);
    }
  }

  isWait(opcode: string): boolean {
    return this.formsByOpcode.has(opcode);
  }

  isSoft(opcode: string): boolean {
    return opcode.endsWith(SOFT);
  }

  /** Adds what an instruction waits for to `wait`. False if it is no wait, or takes its count from a register. */
  read(instruction: Instruction, wait: Wait): boolean {
    const form = this.formsByOpcode.get(instruction.opcode);
    if (!form || (form.hasRegister && registerOf(instruction.operands[0])?.name !== "sgpr_null"))
      return false;
    const value = immediateAt(instruction, form.hasRegister ? 1 : 0);
    for (const each of form.fields) {
      const count = unpack(each, value);
      if (count < this.most[each.counter]) wait.limit(each.counter, count);
    }
    return true;
  }

  /** The fewest instructions that wait so. */
  write(wait: Wait): Instruction[] {
    return this.waitsFor(wait, false);
  }

  /** Instructions that `si-insert-waitcnts` may drop or merge. The export counter has none. */
  writeSoft(wait: Wait): Instruction[] {
    return this.waitsFor(wait, true);
  }

  private waitsFor(wait: Wait, isSoft: boolean): Instruction[] {
    const written: Instruction[] = [];
    let left = 0;
    for (let counter = 0; counter < COUNTER_COUNT; counter++) if (wait.has(counter)) left |= 1 << counter;
    for (const form of this.forms) {
      let covered = 0;
      for (const { counter } of form.fields) covered |= 1 << counter;
      if (form.isPair ? isSoft || (left & covered) !== covered : (left & covered) === 0) continue;
      left &= ~covered;
      written.push(this.instruction(form, wait, isSoft));
    }
    return written;
  }

  private instruction({ opcode, fields, hasRegister }: WaitForm, wait: Wait, isSoft: boolean): Instruction {
    let value = 0;
    for (const each of fields) value |= pack(each, Math.min(wait.count(each.counter), ones(each.bits)));
    const name = isSoft ? opcode + SOFT : opcode;
    if (!hasRegister) return control(name, value);
    return assemble(this.target, name, [
      physical(this.target.register("sgpr_null"), RegisterFlag.Undef),
      value,
    ]);
  }
}

export const countersOf = perTarget((target) => new Counters(target));

/** Waits for all that some of gfx12's counters count. `si-insert-waitcnts` drops it if nothing is outstanding. */
export function softWait(target: AmdgpuTarget, awaited: readonly number[]): readonly Instruction[] {
  const counters = countersOf(target);
  const wait = new Wait();
  for (const counter of awaited) wait.limit(counters.counterOf[counter], 0);
  return counters.writeSoft(wait);
}
