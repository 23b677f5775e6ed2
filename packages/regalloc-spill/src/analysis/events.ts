/**
 * What each step does to each atom, in the order in which it takes effect: reads, then the loss of
 * values, then writes. The analyses walk this list and never look at an instruction.
 *
 * An access is one operand. Accesses are numbered in the order of steps, instructions and operands.
 */
import { unsupported } from "@wavesmith/diagnostics";
import {
  describe,
  isDebug,
  isDef,
  NOT_TIED,
  readsValue,
  RegisterFlag,
  tiedDefIndex,
  type Instruction,
  type MachineFunction,
  locate,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { atomAt, endAtom, type Atoms, type Value } from "./atoms.ts";
import type { Steps } from "./steps.ts";

export const EventKind = {
  Read: 0,
  /** Names the atom without needing its value, as an `undef` use does. */
  Mention: 1,
  Undefine: 2,
  Write: 3,
  /** A debug instruction asks where the atom is. */
  Observe: 4,
} as const;
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

export const AccessFlag = {
  /** A use that must share its register with the step's write of the same atoms. */
  Tied: 1 << 0,
  /** A write that may not share a register with anything else that the step reads. */
  Early: 1 << 1,
  /** Needs no register: an operand of `IMPLICIT_DEF` or of a debug instruction. */
  Weightless: 1 << 2,
} as const;

/** An event is packed as its atom above its kind. */
const KIND_BITS = 3;
const KIND_MASK = (1 << KIND_BITS) - 1;

export class Events {
  /** For each access: its operand, its step and its `AccessFlag` bits. */
  readonly operands: VirtualOperand[] = [];
  readonly accessSteps: number[] = [];
  readonly accessFlags: number[] = [];
  private readonly packed: number[] = [];
  private readonly accesses: number[] = [];
  private readonly stepEvents: Int32Array;
  private readonly stepAccesses: Int32Array;

  /** `mergesWrites` says of an atom that a write may leave its old value in some lanes. */
  constructor(
    private readonly fn: MachineFunction,
    steps: Steps,
    private readonly atoms: Atoms,
    private readonly mergesWrites?: (atom: number) => boolean,
  ) {
    this.stepEvents = new Int32Array(steps.count + 1);
    this.stepAccesses = new Int32Array(steps.count + 1);
    for (let step = 0; step < steps.count; step++) {
      const instructions = steps.blockInstructions(step);
      const start = steps.start(step);
      const end = steps.end(step);
      const isCompound = end - start > 1 && !steps.soleInstruction(step);
      for (let index = start; index < end; index++) this.addAccesses(step, instructions[index], isCompound);
      this.stepAccesses[step + 1] = this.operands.length;
      this.addEvents(this.stepAccesses[step], this.operands.length);
      this.stepEvents[step + 1] = this.packed.length;
    }
  }

  get count(): number {
    return this.packed.length;
  }

  /** A step's events run from `first(step)` to just before `first(step + 1)`. */
  first(step: number): number {
    return this.stepEvents[step];
  }

  firstAccess(step: number): number {
    return this.stepAccesses[step];
  }

  atom(event: number): number {
    return this.packed[event] >> KIND_BITS;
  }

  kind(event: number): EventKind {
    return (this.packed[event] & KIND_MASK) as EventKind;
  }

  access(event: number): number {
    return this.accesses[event];
  }

  has(event: number, accessFlag: number): boolean {
    return (this.accessFlags[this.accesses[event]] & accessFlag) !== 0;
  }

  isWrite(access: number): boolean {
    return isDef(this.operands[access]);
  }

  value(access: number): Value {
    const value = this.atoms.valueOfRegister(this.operands[access].register);
    if (!value) throw new Error("an access names a register that is not being allocated");
    return value;
  }

  /** The first atom that an access covers. */
  firstAtom(access: number): number {
    return atomAt(this.value(access), this.operands[access].part?.offset ?? 0);
  }

  /** One past the last. */
  endAtom(access: number): number {
    const value = this.value(access);
    const { part } = this.operands[access];
    return part ? atomAt(value, part.offset + part.width - 1) + 1 : endAtom(value);
  }

  private addAccesses(step: number, instruction: Instruction, isCompound: boolean): void {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== "virtual" || !this.atoms.valueOfRegister(operand.register)) continue;
      this.operands.push(operand);
      this.accessSteps.push(step);
      this.accessFlags.push(this.flagsOf(instruction, operand, index, isCompound));
    }
  }

  private flagsOf(
    instruction: Instruction,
    operand: VirtualOperand,
    index: number,
    isCompound: boolean,
  ): number {
    if (instruction.opcode === "IMPLICIT_DEF" || isDebug(instruction)) return AccessFlag.Weightless;
    // Within a compound step the order is not followed, so everything in it keeps clear of the rest.
    if (isCompound) return isDef(operand) ? AccessFlag.Early : AccessFlag.Tied;
    const opcode = describe(this.fn.target, instruction.opcode);
    if (!isDef(operand)) {
      const tiedTo = tiedDefIndex(opcode, instruction, index);
      if (tiedTo === NOT_TIED) return 0;
      const def = instruction.operands[tiedTo];
      if (def.kind === "virtual" && def.register === operand.register && def.part === operand.part)
        return AccessFlag.Tied;
      throw unsupported({
        message: `operands ${tiedTo} and ${index} of ${instruction.opcode} are tied, but name different registers`,
        location: locate(this.fn, instruction),
        hint: "copy the input into the result's register first, as llc's twoaddressinstruction does",
      });
    }
    const isEarly =
      (operand.flags & RegisterFlag.EarlyClobber) !== 0 ||
      (index < opcode.operands.length && opcode.operands[index].earlyClobber);
    return isEarly ? AccessFlag.Early : 0;
  }

  private addEvents(start: number, end: number): void {
    for (let access = start; access < end; access++) this.addReads(access);
    for (let access = start; access < end; access++) this.addLosses(access);
    for (let access = start; access < end; access++) {
      const defines = isDef(this.operands[access]);
      if (this.isWeightless(access) === defines) continue;
      this.addAll(access, defines ? EventKind.Write : EventKind.Observe);
    }
  }

  private addReads(access: number): void {
    if (this.isWeightless(access)) return;
    const operand = this.operands[access];
    if (!isDef(operand)) {
      this.addAll(access, readsValue(operand) ? EventKind.Read : EventKind.Mention);
      return;
    }
    const { part } = operand;
    const keepsRestOfAtom = part && part.width % this.value(access).atomWidth !== 0 && !clearsRest(operand);
    if (!keepsRestOfAtom && !this.mergesWrites) return;
    for (let atom = this.firstAtom(access), end = this.endAtom(access); atom < end; atom++) {
      if (!keepsRestOfAtom && !this.mergesWrites?.(atom)) continue;
      this.accessFlags[access] |= AccessFlag.Tied;
      this.add(access, EventKind.Read, atom);
    }
  }

  private addLosses(access: number): void {
    const operand = this.operands[access];
    if (!isDef(operand) || !(clearsRest(operand) || this.isWeightless(access))) return;
    const value = this.value(access);
    const first = this.firstAtom(access);
    const end = this.endAtom(access);
    for (let atom = value.firstAtom; atom < endAtom(value); atom++) {
      const isLost = atom >= first && atom < end ? this.isWeightless(access) : clearsRest(operand);
      if (isLost && !this.mergesWrites?.(atom)) this.add(access, EventKind.Undefine, atom);
    }
  }

  isWeightless(access: number): boolean {
    return (this.accessFlags[access] & AccessFlag.Weightless) !== 0;
  }

  private addAll(access: number, kind: EventKind): void {
    for (let atom = this.firstAtom(access), end = this.endAtom(access); atom < end; atom++) {
      this.add(access, kind, atom);
    }
  }

  private add(access: number, kind: EventKind, atom: number): void {
    this.packed.push((atom << KIND_BITS) | kind);
    this.accesses.push(access);
  }
}

/** `undef %0.sub0 = ...` says that the other parts of `%0` no longer matter. */
function clearsRest({ part, flags }: VirtualOperand): boolean {
  return part !== undefined && (flags & RegisterFlag.Undef) !== 0;
}
