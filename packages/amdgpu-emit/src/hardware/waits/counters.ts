/** The counters of outstanding operations, and the instructions that wait on them. */
import {
  assemble,
  COUNTER_COUNT,
  immediateAt,
  lowBits,
  perTarget,
  registerOf,
  type AmdgpuTarget,
  type WaitField,
  type WaitForm,
} from "@wavesmith/amdgpu-machine";
import { physical, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { control } from "../listing.ts";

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

const LOW_BITS = 4;

function pack({ shift, highShift }: WaitField, count: number): number {
  if (highShift === undefined) return count << shift;
  return ((count & lowBits(LOW_BITS)) << shift) | ((count >> LOW_BITS) << highShift);
}

function unpack({ shift, bits, highShift }: WaitField, value: number): number {
  if (highShift === undefined) return (value >> shift) & lowBits(bits);
  return (
    ((value >> shift) & lowBits(LOW_BITS)) | (((value >> highShift) & lowBits(bits - LOW_BITS)) << LOW_BITS)
  );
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
    ({ counterOf: this.counterOf, forms: this.forms } = target.code.counters);
    for (const form of this.forms) {
      this.formsByOpcode.set(form.opcode, form).set(form.opcode + SOFT, form);
      for (const { counter, bits } of form.fields) this.most[counter] = lowBits(bits);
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
    for (const each of fields) value |= pack(each, Math.min(wait.count(each.counter), lowBits(each.bits)));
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
