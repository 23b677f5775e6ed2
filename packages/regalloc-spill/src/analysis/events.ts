/**
 * What each step does to each atom, in the order in which it takes effect: reads, then the loss of
 * values, then writes. The analyses walk this list and never look at an instruction.
 */
import { isDef, readsValue, RegisterFlag, type VirtualOperand } from "@wavesmith/mir-core";
import { atomAt, endAtom, type Atoms, type Value } from "./atoms.ts";
import { AccessFlag, type Scan } from "./scan.ts";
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

export class Events {
  /** For each event. */
  readonly atoms: number[] = [];
  readonly kinds: EventKind[] = [];
  readonly accesses: number[] = [];
  /** A step's events run from `first[step]` to just before `first[step + 1]`, and so do its accesses. */
  readonly first: Int32Array;
  readonly firstAccess: Int32Array;
  /** For each access: its operand, its step, and the atoms from its first to just before its end. */
  readonly operands: readonly VirtualOperand[];
  readonly accessSteps: Int32Array;
  readonly firstAtom: Int32Array;
  readonly endAtom: Int32Array;
  private readonly accessFlags: Uint8Array;

  /** `mergesWrites` says of an atom that a write may leave its old value in some lanes. */
  constructor(
    scan: Scan,
    steps: Steps,
    private readonly atomTable: Atoms,
    private readonly mergesWrites?: (atom: number) => boolean,
  ) {
    this.operands = scan.operands;
    this.accessFlags = Uint8Array.from(scan.flags);
    this.accessSteps = new Int32Array(scan.operands.length);
    this.firstAtom = new Int32Array(scan.operands.length);
    this.endAtom = new Int32Array(scan.operands.length);
    this.first = new Int32Array(steps.count + 1);
    this.firstAccess = new Int32Array(steps.count + 1);
    let start = 0;
    for (let step = 0, count = steps.count; step < count; step++) {
      const lastNote = steps.firstNote(step + 1) - 1;
      const end = lastNote < 0 ? 0 : steps.notes[lastNote].endAccess;
      if (end > start) this.addStep(step, start, end, steps.isCompound(step));
      this.firstAccess[step + 1] = start = end;
      this.first[step + 1] = this.atoms.length;
    }
  }

  get count(): number {
    return this.atoms.length;
  }

  /** Whether the event's access has an `AccessFlag`. */
  has(event: number, accessFlag: number): boolean {
    return (this.accessFlags[this.accesses[event]] & accessFlag) !== 0;
  }

  /** Such a write must keep clear of the whole of each operand that is read, its undefined parts too. */
  hasEarlyWrite(step: number): boolean {
    for (let access = this.firstAccess[step]; access < this.firstAccess[step + 1]; access++)
      if (this.accessFlags[access] & AccessFlag.Early) return true;
    return false;
  }

  isWrite(access: number): boolean {
    return isDef(this.operands[access]);
  }

  isWeightless(access: number): boolean {
    return (this.accessFlags[access] & AccessFlag.Weightless) !== 0;
  }

  value(access: number): Value {
    return this.atomTable.value(this.firstAtom[access]);
  }

  atomCount(access: number): number {
    return this.endAtom[access] - this.firstAtom[access];
  }

  private addStep(step: number, start: number, end: number, isCompound: boolean): void {
    const { operands, accessFlags } = this;
    let losesValues = false;
    for (let access = start; access < end; access++) {
      const operand = operands[access];
      const value = this.atomTable.valueOfRegister(operand.register);
      this.accessSteps[access] = step;
      if (!value) continue;
      const { part } = operand;
      this.firstAtom[access] = part ? atomAt(value, part.offset) : value.firstAtom;
      this.endAtom[access] = part ? atomAt(value, part.offset + part.width - 1) + 1 : endAtom(value);
      const defines = isDef(operand);
      if (accessFlags[access] & AccessFlag.Weightless) {
        losesValues ||= defines;
        continue;
      }
      // Within a compound step the order is not followed, so everything in it keeps clear of the rest.
      if (isCompound) accessFlags[access] = defines ? AccessFlag.Early : AccessFlag.Tied;
      if (!defines) this.addAll(access, readsValue(operand) ? EventKind.Read : EventKind.Mention);
      else if (part || this.mergesWrites) {
        losesValues ||= clearsRest(operand);
        this.addReadsOfWrite(access, value);
      }
    }
    if (losesValues) for (let access = start; access < end; access++) this.addLosses(access);
    for (let access = start; access < end; access++) {
      const defines = isDef(operands[access]);
      if (this.isWeightless(access) !== defines)
        this.addAll(access, defines ? EventKind.Write : EventKind.Observe);
    }
  }

  /** A write that keeps something of the old value reads it first. */
  private addReadsOfWrite(access: number, { atomWidth }: Value): void {
    if (this.accessFlags[access] & AccessFlag.Replacing) return;
    const operand = this.operands[access];
    const keepsRestOfAtom = operand.part && operand.part.width % atomWidth !== 0 && !clearsRest(operand);
    for (let atom = this.firstAtom[access]; atom < this.endAtom[access]; atom++) {
      if (!keepsRestOfAtom && !this.mergesWrites?.(atom)) continue;
      this.accessFlags[access] |= keepsRestOfAtom ? AccessFlag.Tied : AccessFlag.Tied | AccessFlag.Merging;
      this.add(access, EventKind.Read, atom);
    }
  }

  private addLosses(access: number): void {
    const operand = this.operands[access];
    if (!isDef(operand)) return;
    const value = this.value(access);
    for (let atom = value.firstAtom, end = endAtom(value); atom < end; atom++) {
      const isNamed = atom >= this.firstAtom[access] && atom < this.endAtom[access];
      // Where writes merge, the lanes that are off keep the other parts, however many writes those have.
      const isLost = isNamed ? this.isWeightless(access) : clearsRest(operand) && !this.mergesWrites;
      if (isLost && !this.mergesWrites?.(atom)) this.add(access, EventKind.Undefine, atom);
    }
  }

  private addAll(access: number, kind: EventKind): void {
    for (let atom = this.firstAtom[access], end = this.endAtom[access]; atom < end; atom++)
      this.add(access, kind, atom);
  }

  private add(access: number, kind: EventKind, atom: number): void {
    this.atoms.push(atom);
    this.kinds.push(kind);
    this.accesses.push(access);
  }
}

/** `undef %0.sub0 = ...` says that the other parts of `%0` no longer matter. */
function clearsRest({ part, flags }: VirtualOperand): boolean {
  return part !== undefined && (flags & RegisterFlag.Undef) !== 0;
}
