import { controlFlow, type ControlFlow, type MachineFunction } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { Algebra } from "../domain/algebra.ts";
import { LocationMap } from "../domain/location-map.ts";
import type { Group, Side, State } from "../domain/state.ts";
import { ValueTable } from "../domain/value-table.ts";
import { UNDEFINED, type Value } from "../domain/value.ts";
import type { Findings } from "../findings.ts";
import { FrameLayout } from "../input/frame-layout.ts";
import { Locations, type LocationRange } from "../input/locations.ts";
import type { FunctionModel } from "../target.ts";

/** All that the proof of one function works with, and its state at the point that it has reached. */
export class Proof {
  readonly table = new ValueTable();
  readonly cfg: ControlFlow;
  readonly layout: FrameLayout;
  readonly locations: Locations;
  readonly algebra: Algebra;
  /** The stack pointer on entry, in bytes; `undefined` if it is 0. */
  readonly entryBase: Value | undefined;
  /** The address that local objects' offsets count from. */
  readonly frameBase: Value | undefined;
  state: State;

  constructor(
    readonly allocated: MachineFunction,
    readonly original: MachineFunction | undefined,
    readonly model: FunctionModel,
    readonly findings: Findings,
  ) {
    const { startsAtZero, realignment, growsUp } = model.stack;
    this.cfg = controlFlow(allocated);
    this.layout = new FrameLayout(allocated, original, model.stack);
    this.locations = new Locations(allocated, original, model, this.layout);
    this.algebra = new Algebra(this.table, this.locations.subrangeWidth, model.wordWidth);
    this.entryBase = startsAtZero ? undefined : this.table.timeless("base", BigInt(model.stack.alignment));
    this.frameBase = this.entryBase;
    if (this.entryBase && realignment !== undefined) {
      const padding = growsUp ? realignment - 1 : 0;
      this.frameBase = this.algebra.alignedBase(this.entryBase, BigInt(padding), BigInt(realignment));
    }
    this.state = { original: this.emptyMap(), allocated: this.emptyMap(), groups: [] };
  }

  emptyMap(): LocationMap {
    return LocationMap.empty(this.locations.capacity);
  }

  /** What a range holds: in the lanes of `group`, or for the whole wave if that is `undefined`. */
  read(side: Side, { first, count }: LocationRange, group?: Group): Value[] {
    const map = (group ?? this.state)[side];
    const { subrangeWidth } = this.locations;
    const values = new Array<Value>(count);
    for (let index = 0, at = first; index < count; index++, at += subrangeWidth) {
      values[index] = map.get(at) ?? (side === "original" ? UNDEFINED : this.table.entry(at));
    }
    return values;
  }

  write(side: Side, { first, count }: LocationRange, values: readonly Value[], group?: Group): void {
    const map = (group ?? this.state)[side];
    const { subrangeWidth } = this.locations;
    for (let index = 0; index < count; index++) {
      map.set(first + index * subrangeWidth, values[index] === UNDEFINED ? undefined : values[index]);
    }
  }

  fill(side: Side, range: LocationRange, value: Value, group?: Group): void {
    this.write(side, range, new Array<Value>(range.count).fill(value), group);
  }

  readScalar(side: Side, register: PhysicalRegister): Value[] {
    return this.read(side, this.locations.ofRegister(register));
  }

  /** The subranges of the address `base + offset`, times `scale`. */
  address(base: Value | undefined, offset: number, scale = 1): readonly Value[] {
    const { algebra } = this;
    const sum = { base, scale: BigInt(scale), rest: undefined, offset: BigInt(offset * scale) };
    return algebra.split(algebra.sum(sum), algebra.subrangesPerWord);
  }

  /** How many bytes past `base` an address lies, if that is a constant. */
  offsetFrom(base: Value | undefined, address: readonly Value[], scale = 1): number | undefined {
    const { algebra } = this;
    const sum = algebra.asSum(algebra.word(address));
    if (sum.rest || sum.base !== base || (base && sum.scale !== BigInt(scale))) return undefined;
    return algebra.signed(sum.offset) / scale;
  }
}
