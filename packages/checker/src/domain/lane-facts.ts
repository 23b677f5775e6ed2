/**
 * What a group of lanes knows about its own bits of the masks that the function computes.
 *
 * A mask is several subranges, and a lane has its bit in just one of them. So each fact is about a
 * value at a *position*: "if this lane falls in that subrange of a mask, its bit of this value is 1".
 */
import type { Value } from "./value.ts";

/** `undefined` where it is not known. */
export type Bit = boolean | undefined;

/** How many operations deep one question looks. The answers for masks in registers are kept. */
const MAX_DEPTH = 10;
const NEAR_DEPTH = 4;

export class LaneFacts {
  private constructor(
    /** At each position, the lanes that may be in the group. */
    private lanes: readonly number[],
    private bits: Map<number, boolean>,
    private isShared: boolean,
  ) {}

  /** Nothing known, of a mask of so many subranges. */
  static none(positions: number, subrangeBits: number): LaneFacts {
    const all = (2 ** subrangeBits - 1) | 0;
    return new LaneFacts(new Array<number>(positions).fill(all), new Map(), false);
  }

  /** Nothing known but that the lanes are those of either group. */
  static either(a: LaneFacts, b: LaneFacts): LaneFacts {
    const lanes = a.lanes.map((each, position) => each | b.lanes[position]);
    return new LaneFacts(lanes, new Map(), false);
  }

  get positions(): number {
    return this.lanes.length;
  }

  clone(): LaneFacts {
    this.isShared = true;
    return new LaneFacts(this.lanes, this.bits, true);
  }

  isSameAs(other: LaneFacts): boolean {
    return this.bits === other.bits && this.hasSameLanes(other);
  }

  hasSameLanes(other: LaneFacts): boolean {
    return this.lanes.every((each, position) => each === other.lanes[position]);
  }

  mayHold(position: number, lane: number): boolean {
    return ((this.lanes[position] >>> lane) & 1) !== 0;
  }

  /** Whether the group's lanes are in a mask. */
  isIn(mask: readonly Value[]): Bit {
    let answer: Bit;
    for (let position = 0; position < mask.length; position++) {
      if (this.lanes[position] === 0) continue;
      const bit = this.bit(mask[position], position);
      if (bit === undefined || (answer !== undefined && bit !== answer)) return undefined;
      answer = bit;
    }
    return answer;
  }

  /** Narrows the group to the lanes that are in a mask, or out of it. Gives `false` if there can be none. */
  assume(mask: readonly Value[], isIn: boolean): boolean {
    mask.forEach((value, position) => {
      this.#assume(value, position, isIn, MAX_DEPTH);
    });
    return this.lanes.some((each) => each !== 0);
  }

  /** Records a known answer that lies deep, so that masks built from this one stay within reach. */
  keepNear(mask: readonly Value[], isIn: boolean): void {
    if (this.bit(mask[0], 0, NEAR_DEPTH) === undefined) this.assume(mask, isIn);
  }

  bit(value: Value, position: number, depth: number = MAX_DEPTH): Bit {
    if (value.kind === "constant") {
      const set = this.lanes[position] & Number(value.number);
      return set === 0 ? false : set === this.lanes[position] ? true : undefined;
    }
    if ((value.maskPositions & (1 << position)) === 0) return undefined;
    const known = this.bits.get(value.id * this.positions + position);
    if (known !== undefined || depth === 0 || !isLogic(value)) return known;
    const first = this.bit(value.inputs[0], position, depth - 1);
    if (value.name === "not") return first === undefined ? undefined : !first;
    const decisive = value.name === "xor" ? undefined : value.name === "or";
    if (first === decisive) return decisive;
    const second = this.bit(value.inputs[1], position, depth - 1);
    if (value.name === "xor") return second === undefined ? undefined : first !== second;
    return second === decisive || first === second ? second : undefined;
  }

  record(value: Value, position: number, bit: boolean): void {
    if (this.isShared) this.bits = new Map(this.bits);
    this.isShared = false;
    value.maskPositions |= 1 << position;
    this.bits.set(value.id * this.positions + position, bit);
  }

  #assume(value: Value, position: number, bit: boolean, depth: number): void {
    if (value.kind === "constant") {
      this.#keepLanes(position, bit ? Number(value.number) : ~Number(value.number));
      return;
    }
    const known = this.bit(value, position);
    if (known === !bit) this.#keepLanes(position, 0);
    else this.record(value, position, bit);
    if (known === undefined && depth > 0 && isLogic(value)) this.#deduce(value, position, bit, depth - 1);
  }

  /** Learns what the result of an operation implies about its inputs. */
  #deduce({ name, inputs }: Value, position: number, bit: boolean, depth: number): void {
    inputs.forEach((input, index) => {
      const other = name === "not" ? true : this.bit(inputs[1 - index], position);
      if (name === "not" || name === "xor") {
        if (other !== undefined) this.#assume(input, position, bit !== other, depth);
      } else if (bit === (name === "and") || other === !bit) this.#assume(input, position, bit, depth);
    });
  }

  #keepLanes(position: number, lanes: number): void {
    this.lanes = this.lanes.with(position, this.lanes[position] & lanes);
  }
}

function isLogic({ kind, name }: Value): boolean {
  return kind === "derived" && (name === "and" || name === "or" || name === "xor" || name === "not");
}
