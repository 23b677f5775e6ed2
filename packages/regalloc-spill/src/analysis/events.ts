/**
 * What each instruction does to each subrange, in the order in which it takes effect: reads, then the loss of
 * values, then writes. The analyses walk this list and never look at an instruction.
 */
import { isDef, readsValue, RegisterFlag, type VirtualOperand } from "@wavesmith/mir-core";
import type { Value, ValueSubranges } from "./subranges.ts";
import { AccessFlag, type Scan } from "./scan.ts";
import type { SlotIndexes } from "./slot-indexes.ts";

export const EventKind = {
  Read: 0,
  /** Names the subrange without needing its value, as an `undef` use does. */
  Mention: 1,
  Undefine: 2,
  Write: 3,
  /** A debug instruction asks where the subrange is. */
  Observe: 4,
} as const;
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

export class Events {
  /** For each event. */
  readonly subranges: number[] = [];
  readonly kinds: EventKind[] = [];
  readonly accesses: number[] = [];
  /**
   * The events at a slot index run from `first[slotIndex]` to just before `first[slotIndex + 1]`, and
   * the accesses likewise.
   */
  readonly first: Int32Array;
  readonly firstAccess: Int32Array;
  /** For each access: its operand, its slot index, and the subranges from its first to just before its end. */
  readonly operands: readonly VirtualOperand[];
  readonly accessIndexes: Int32Array;
  readonly firstSubrange: Int32Array;
  readonly endSubrange: Int32Array;
  private readonly accessFlags: Uint8Array;

  /** `mergesWrites` says of a subrange that a write may leave its old value in some lanes. */
  constructor(
    scan: Scan,
    indexes: SlotIndexes,
    private readonly numbering: ValueSubranges,
    private readonly mergesWrites?: (subrange: number) => boolean,
  ) {
    this.operands = scan.operands;
    this.accessFlags = new Uint8Array(scan.flags);
    this.accessIndexes = new Int32Array(scan.operands.length);
    this.firstSubrange = new Int32Array(scan.operands.length);
    this.endSubrange = new Int32Array(scan.operands.length);
    this.first = new Int32Array(indexes.count + 1);
    this.firstAccess = new Int32Array(indexes.count + 1);
    let start = 0;
    for (let slotIndex = 0, count = indexes.count; slotIndex < count; slotIndex++) {
      const lastRecord = indexes.firstRecord(slotIndex + 1) - 1;
      const end = lastRecord < 0 ? 0 : indexes.records[lastRecord].endAccess;
      if (end > start) this.addSlotIndex(slotIndex, start, end, indexes.isCompound(slotIndex));
      this.firstAccess[slotIndex + 1] = start = end;
      this.first[slotIndex + 1] = this.subranges.length;
    }
  }

  get count(): number {
    return this.subranges.length;
  }

  /** Whether the event's access has an `AccessFlag`. */
  has(event: number, accessFlag: number): boolean {
    return (this.accessFlags[this.accesses[event]] & accessFlag) !== 0;
  }

  /** Such a write must keep clear of the whole of each operand that is read, its undefined parts too. */
  hasEarlyWrite(slotIndex: number): boolean {
    for (let access = this.firstAccess[slotIndex]; access < this.firstAccess[slotIndex + 1]; access++)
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
    return this.numbering.value(this.firstSubrange[access]);
  }

  subrangeCount(access: number): number {
    return this.endSubrange[access] - this.firstSubrange[access];
  }

  private addSlotIndex(slotIndex: number, start: number, end: number, isCompound: boolean): void {
    const { operands, accessFlags } = this;
    let losesValues = false;
    for (let access = start; access < end; access++) {
      const operand = operands[access];
      const value = this.numbering.valueOfRegister(operand.register);
      this.accessIndexes[access] = slotIndex;
      if (!value) continue;
      const { part } = operand;
      this.firstSubrange[access] = this.numbering.first(operand);
      this.endSubrange[access] = this.numbering.end(operand);
      const defines = isDef(operand);
      if (accessFlags[access] & AccessFlag.Weightless) {
        losesValues ||= defines;
        continue;
      }
      // The order of instructions that share a slot index is not followed, so each access keeps clear of the rest.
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
  private addReadsOfWrite(access: number, { subrangeWidth }: Value): void {
    if (this.accessFlags[access] & AccessFlag.Replacing) return;
    const operand = this.operands[access];
    const keepsRestOfSubrange =
      operand.part && operand.part.width % subrangeWidth !== 0 && !clearsRest(operand);
    for (let subrange = this.firstSubrange[access]; subrange < this.endSubrange[access]; subrange++) {
      if (!keepsRestOfSubrange && !this.mergesWrites?.(subrange)) continue;
      this.accessFlags[access] |= keepsRestOfSubrange
        ? AccessFlag.Tied
        : AccessFlag.Tied | AccessFlag.Merging;
      this.add(access, EventKind.Read, subrange);
    }
  }

  private addLosses(access: number): void {
    const operand = this.operands[access];
    if (!isDef(operand)) return;
    const { register } = operand;
    for (
      let subrange = this.numbering.firstOf(register), end = this.numbering.endOf(register);
      subrange < end;
      subrange++
    ) {
      const isNamed = subrange >= this.firstSubrange[access] && subrange < this.endSubrange[access];
      // Where writes merge, the lanes that are off keep the other parts, however many writes those have.
      const isLost = isNamed ? this.isWeightless(access) : clearsRest(operand) && !this.mergesWrites;
      if (isLost && !this.mergesWrites?.(subrange)) this.add(access, EventKind.Undefine, subrange);
    }
  }

  private addAll(access: number, kind: EventKind): void {
    for (
      let subrange = this.firstSubrange[access], end = this.endSubrange[access];
      subrange < end;
      subrange++
    )
      this.add(access, kind, subrange);
  }

  private add(access: number, kind: EventKind, subrange: number): void {
    this.subranges.push(subrange);
    this.kinds.push(kind);
    this.accesses.push(access);
  }
}

/** `undef %0.sub0 = ...` says that the other parts of `%0` no longer matter. */
function clearsRest({ part, flags }: VirtualOperand): boolean {
  return part !== undefined && (flags & RegisterFlag.Undef) !== 0;
}
