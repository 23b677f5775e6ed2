/**
 * Scalars that are kept in single lanes of a register or stack slot. A *cell* is one such lane. It
 * is a location of the whole wave, since it is read and written whatever lanes are active.
 */
import type { Side } from "../domain/state.ts";
import { Taint, UNDEFINED, type ProgramPoint, type Value } from "../domain/value.ts";
import type { LocationRange } from "../input/locations.ts";
import type { Groups } from "./groups.ts";
import type { Proof } from "./proof.ts";

type Row = readonly (Value | undefined)[];

export class LaneCells {
  /** What a lane's own view of a register is, once the lane may have been given a scalar. */
  readonly #overwritten: Value;

  constructor(
    private readonly proof: Proof,
    private readonly side: Side,
    private readonly groups: Groups,
  ) {
    this.#overwritten =
      side === "original" ? UNDEFINED : proof.table.junk(undefined, "scalars that are kept in its lanes");
  }

  read({ first, count }: LocationRange, lane: number, point: ProgramPoint): Value[] {
    const { locations, state, table } = this.proof;
    return Array.from({ length: count }, (_, index) => {
      const row = locations.laneRow(first + index * locations.subrangeWidth);
      const value = row === undefined ? undefined : state[this.side].get(row + lane);
      if (value ?? this.side === "original") return value ?? UNDEFINED;
      return table.junk(point, `lane ${lane}, which held no scalar when it was read by`, Taint.Unwritten);
    });
  }

  write(range: LocationRange, lane: number, values: readonly Value[]): void {
    const { locations, state, algebra } = this.proof;
    values.forEach((value, index) => {
      const row = locations.needLaneRow(range.first + index * locations.subrangeWidth);
      state[this.side].set(row + lane, value === UNDEFINED ? undefined : value);
    });
    for (const group of state.groups) {
      if (!group.facts.mayHold(Math.floor(lane / algebra.subrangeBits), lane % algebra.subrangeBits))
        continue;
      this.proof.fill(this.side, range, this.#overwritten, group);
    }
  }

  /** Forgets the cells of a range that some lanes have written. */
  clear({ first, count }: LocationRange): void {
    const { locations, state } = this.proof;
    for (let index = 0; index < count; index++) {
      const row = locations.laneRow(first + index * locations.subrangeWidth);
      if (row === undefined) continue;
      for (let lane = 0; lane < locations.laneCount; lane++) state[this.side].set(row + lane, undefined);
    }
  }

  /** Follows a copy, a store or a load that the active lanes make. */
  move(from: LocationRange, to: LocationRange): void {
    const { locations, state } = this.proof;
    const rows = Array.from({ length: to.count }, (_, index) =>
      index < from.count ? this.#row(from.first + index * locations.subrangeWidth) : undefined,
    );
    rows.forEach((source, index) => {
      const location = to.first + index * locations.subrangeWidth;
      const old = this.#row(location);
      if (!source && !old) return;
      const mask = this.groups.mask(this.side);
      // A mask that is no constant may still be known to hold every lane, as the inverse of an empty one does.
      const isFull = state.groups.length > 0 && state.groups.every(({ facts }) => facts.isIn(mask) === true);
      const row = locations.needLaneRow(location);
      for (let lane = 0; lane < locations.laneCount; lane++) {
        const value = source?.[lane];
        state[this.side].set(row + lane, isFull ? value : this.#moved(mask, lane, value, old?.[lane]));
      }
    });
  }

  /** The cells of a location; `undefined` if none is set. */
  #row(location: number): Row | undefined {
    const { locations, state } = this.proof;
    const row = locations.laneRow(location);
    if (row === undefined) return undefined;
    const cells = Array.from({ length: locations.laneCount }, (_, lane) => state[this.side].get(row + lane));
    return cells.some((each) => each !== undefined) ? cells : undefined;
  }

  /** Under an unknown mask a cell is half written. The same write under the opposite mask completes it. */
  #moved(
    mask: readonly Value[],
    lane: number,
    value: Value | undefined,
    old: Value | undefined,
  ): Value | undefined {
    const { algebra } = this.proof;
    const bits = mask[Math.floor(lane / algebra.subrangeBits)];
    if (bits.kind === "constant")
      return (bits.number >> BigInt(lane % algebra.subrangeBits)) & 1n ? value : old;
    if (!value || value === old) return value;
    if (old?.is("halfWritten") && old.inputs[1] === value && old.inputs[0] === algebra.not(bits))
      return value;
    const half = algebra.derived("halfWritten", [bits, value]);
    half.taint = Taint.Unwritten;
    return half;
  }
}
