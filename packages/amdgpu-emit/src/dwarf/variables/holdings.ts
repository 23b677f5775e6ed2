/** Which places hold which pieces of IR values, at one point of the code. */
import { Maker } from "@wavesmith/amdgpu-machine";
import { lookUp } from "../look-up.ts";
import { STACK } from "../saved-values.ts";

/** A place is a register's DWARF number, or that plus a multiple of this for one lane, or `STACK` plus an offset in the frame. */
export const LANE_STEP = 2 ** 12;
/** Among makers, for a pair of instructions that has the location of only one. */
export const ANY_LOCATION = -1;
const NOTHING: ReadonlySet<number> = new Set();

export function lanePlace(register: number, lane: number): number {
  return register + (lane + 1) * LANE_STEP;
}

export class Holdings {
  /** How often exec has been narrowed with no branch that skips the code after it. */
  maskDepth = 0;
  /** Rises with each change. */
  version = 0;
  private readonly pieces = new Map<number, Set<number>>();
  private readonly places = new Map<number, Set<number>>();
  /** The places that were filled while `maskDepth` was above 0. */
  private readonly masked = new Set<number>();
  private readonly withLanes = new Map<number, Set<number>>();
  /** What may be said to have made each place that this block has written. */
  private readonly makers = new Map<number, readonly number[]>();

  /** For the start of a block, so it has no makers. */
  copy(): Holdings {
    const copy = new Holdings();
    for (const [place, pieces] of this.pieces)
      for (const piece of pieces) copy.add(place, piece, this.masked.has(place));
    copy.maskDepth = this.maskDepth;
    return copy;
  }

  piecesIn(place: number): ReadonlySet<number> {
    return this.pieces.get(place) ?? NOTHING;
  }

  placesOf(piece: number): ReadonlySet<number> {
    return this.places.get(piece) ?? NOTHING;
  }

  add(place: number, piece: number, isMasked: boolean): void {
    lookUp(this.pieces, place, () => new Set()).add(piece);
    lookUp(this.places, piece, () => new Set()).add(place);
    if (isMasked) this.masked.add(place);
    if (place >= LANE_STEP && place < STACK)
      lookUp(this.withLanes, place % LANE_STEP, () => new Set()).add(place);
    this.version++;
  }

  /** Empties a place, but not its lanes. */
  empty(place: number): void {
    for (const piece of this.piecesIn(place)) this.remove(place, piece);
    this.masked.delete(place);
  }

  makersOf(place: number): readonly number[] {
    return this.makers.get(place) ?? [Maker.Arrival];
  }

  wasMadeBy(place: number, maker: number): boolean {
    return this.makersOf(place).some(
      (each) => each === maker || (each === ANY_LOCATION && maker > Maker.Load),
    );
  }

  overwrite(place: number, makers: readonly number[]): void {
    this.makers.set(place, makers);
    this.empty(place);
    for (const lane of this.withLanes.get(place) ?? NOTHING) this.empty(lane);
    this.withLanes.delete(place);
  }

  /** Lanes are turned on that have missed what was written under the mask. */
  widenExec(): void {
    for (const place of this.masked) this.empty(place);
  }

  /** Says whether it dropped anything. */
  keep(holds: (place: number, piece: number) => boolean): boolean {
    const { version } = this;
    for (const [place, pieces] of this.pieces)
      for (const piece of pieces) if (!holds(place, piece)) this.remove(place, piece);
    return this.version !== version;
  }

  /** Keeps what is true on another path too, and says whether that changed anything. */
  meet(other: Holdings): boolean {
    const { maskDepth, masked } = this;
    const dropped = this.keep((place, piece) => other.piecesIn(place).has(piece));
    const { size } = masked;
    for (const place of other.masked) if (this.pieces.has(place)) masked.add(place);
    this.maskDepth = Math.max(maskDepth, other.maskDepth);
    return dropped || masked.size > size || this.maskDepth > maskDepth;
  }

  private remove(place: number, piece: number): void {
    removeFrom(this.pieces, place, piece);
    removeFrom(this.places, piece, place);
    this.version++;
  }
}

function removeFrom(sets: Map<number, Set<number>>, key: number, member: number): void {
  const set = sets.get(key);
  set?.delete(member);
  if (set?.size === 0) sets.delete(key);
}
