/**
 * Where two paths meet, or two groups of lanes, keep what holds in both.
 *
 * A location of the allocated function that holds x on one side and y on the other gets a new
 * value, the *merge* of x and y, which it shares with every location that holds the same pair.
 * A location of the original then accepts each merge whose two halves it accepted.
 *
 * At the head of a loop, every value born since the loop was first entered is merged even with
 * itself. The old state then covers the new one exactly when the join only renames its merges.
 */
import { LaneFacts } from "./lane-facts.ts";
import { areMatched, cloneStore, withContents, type Group, type State, type Store } from "./state.ts";
import { areSame, type ValueTable } from "./value-table.ts";
import { accepts, alternatives, isHopeless, isOpen, Taint, UNDEFINED, type Value } from "./value.ts";

/** Two ids below this make one exact number. */
export const MAX_VALUES = 2 ** 26;

/** A scalar that may be a mask: on the left, on the right, and after the join. */
type HeldMask = readonly [left: Value, right: Value, joined: Value];

/** The join of two stores. That of a group refers to the wave's, so that a scalar stays one value. */
class StoreJoin {
  /** At the head of a loop, whether the result says less than the left store did. */
  isWeaker = false;
  readonly #merges = new Map<number, Value>();
  readonly #images = new Map<Value, Value>();
  #byHalf: readonly Map<Value, Value[]>[] | undefined;

  constructor(
    private readonly table: ValueTable,
    /** The first id that was made within the loop; `undefined` away from a loop's head. */
    private readonly loopStart: number | undefined,
    private readonly wave?: StoreJoin,
  ) {}

  run(left: Store, right: Store, held?: HeldMask[]): Store {
    const { table } = this;
    const visit = this.loopStart === undefined ? "visitDifferences" : "visitAll";
    const allocated = left.allocated.clone();
    left.allocated[held ? "visitAll" : visit](right.allocated, (location, leftValue, rightValue) => {
      const x = leftValue ?? table.entry(location);
      const y = rightValue ?? table.entry(location);
      const joined = this.#isKept(x, y) ? x : (this.#find(x, y) ?? this.#merge(x, y));
      if (joined !== x) allocated.set(location, joined);
      if (this.loopStart !== undefined) this.#recordImage(x, joined);
      if (
        joined.kind !== "constant" &&
        (x.isMask || y.isMask || x.kind === "constant" || y.kind === "constant")
      ) {
        held?.push([x, y, joined]);
      }
    });
    const original = left.original.clone();
    left.original[visit](right.original, (location, x = UNDEFINED, y = UNDEFINED) => {
      const joined = this.#wanted(x, y);
      if (joined !== x) original.set(location, joined);
      if (this.loopStart !== undefined && !this.#stillAccepts(x, joined)) this.isWeaker = true;
    });
    return { original, allocated };
  }

  #isStale(value: Value): boolean {
    return this.loopStart !== undefined && value.birth >= this.loopStart;
  }

  #isKept(x: Value, y: Value): boolean {
    return x === y && !this.#isStale(x);
  }

  #find(x: Value, y: Value): Value | undefined {
    const key = x.id * MAX_VALUES + y.id;
    return this.#merges.get(key) ?? (this.wave && this.wave.#merges.get(key));
  }

  #merge(x: Value, y: Value): Value {
    const merge = this.table.fresh("merge", undefined, undefined, [x, y]);
    const isDestroyed = x.taint === Taint.Destroyed || y.taint === Taint.Destroyed;
    merge.taint = isDestroyed ? Taint.Destroyed : Math.min(x.taint, y.taint);
    this.#merges.set(x.id * MAX_VALUES + y.id, merge);
    return merge;
  }

  /** The merges whose left half (0) or right half (1) is this value. */
  #mergesOf(value: Value, half: number): readonly Value[] {
    this.#byHalf ??= [0, 1].map((each) => indexBy(this.#merges.values(), each));
    const own = this.#byHalf[half].get(value) ?? [];
    return this.wave ? [...this.wave.#mergesOf(value, half), ...own] : own;
  }

  /** What a location of the original wants, if it wanted `x` on the left and `y` on the right. */
  #wanted(x: Value, y: Value): Value {
    if (isHopeless(x)) return x;
    if (isHopeless(y)) return y;
    if (!isOpen(x) && !isOpen(y)) return this.#isKept(x, y) ? x : (this.#find(x, y) ?? this.#lost(x, y));
    const [defined, other, half] = x === UNDEFINED ? [y, x, 1] : [x, y, 0];
    const accepted: Value[] = [];
    for (const value of alternatives(defined)) {
      if (accepts(other, value) && !this.#isStale(value)) accepted.push(value);
      for (const merge of this.#mergesOf(value, half))
        if (accepts(other, merge.inputs[1 - half])) accepted.push(merge);
    }
    if (accepted.length === 0) return this.#lost(x, y);
    return areSame(accepted, alternatives(x)) ? x : this.table.choice(accepted);
  }

  #lost(x: Value, y: Value): Value {
    return this.table.fresh("lost", undefined, undefined, [x, y]);
  }

  #image(value: Value): Value | undefined {
    if (!this.#isStale(value)) return value;
    return (this.wave && this.wave.#images.get(value)) ?? this.#images.get(value);
  }

  #recordImage(x: Value, joined: Value): void {
    const image = this.#image(x);
    if (!image) this.#images.set(x, joined);
    if ((image && image !== joined) || x.taint !== joined.taint) this.isWeaker = true;
  }

  #stillAccepts(before: Value, joined: Value): boolean {
    if (before === UNDEFINED || isHopeless(before)) return before === joined;
    return alternatives(before).every((value) => {
      const image = this.#image(value);
      return image !== undefined && accepts(joined, image);
    });
  }
}

function indexBy(merges: Iterable<Value>, half: number): Map<Value, Value[]> {
  const index = new Map<Value, Value[]>();
  for (const merge of merges) {
    const known = index.get(merge.inputs[half]);
    if (known) known.push(merge);
    else index.set(merge.inputs[half], [merge]);
  }
  return index;
}

/** The outcome of a join. `isWeaker` means something only at the head of a loop. */
export interface Joined<T> {
  readonly result: T;
  readonly isWeaker: boolean;
}

/** Joins two paths. At the head of a loop, `left` is what held there so far. Neither is changed. */
export function joinStates(table: ValueTable, left: State, right: State, loopStart?: number): Joined<State> {
  const wave = new StoreJoin(table, loopStart);
  const held: HeldMask[] = [];
  const scalars = wave.run(left, right, left.groups.length + right.groups.length > 0 ? held : undefined);
  let { isWeaker } = wave;
  const alone = (group: Group, half: number): Group => {
    const store =
      loopStart === undefined ? cloneStore(group) : new StoreJoin(table, loopStart, wave).run(group, group);
    const masks = held.map((each): HeldMask => [each[half], each[half], each[2]]);
    return withContents(group, store, joinFacts(group.facts, group.facts, masks).result);
  };
  const groups = left.groups.map((group) => {
    const match = right.groups.find((other) => areMatched(group, other));
    if (!match) return alone(group, 0);
    const joined = joinGroups(new StoreJoin(table, loopStart, wave), group, match, held);
    isWeaker ||= joined.isWeaker;
    return joined.result;
  });
  for (const group of right.groups) {
    if (left.groups.some((other) => areMatched(group, other))) continue;
    groups.push(alone(group, 1));
    isWeaker = true;
  }
  return { result: { original: scalars.original, allocated: scalars.allocated, groups }, isWeaker };
}

/** The lane masks that some location holds. */
export function heldMasks(locations: Store["allocated"]): Value[] {
  const masks: Value[] = [];
  locations.visitAll(locations, (_, value) => {
    if (value?.isMask) masks.push(value);
  });
  return masks;
}

/** Makes one group of several at one point, where the wave's own locations are as in `wave`. */
export function uniteGroups(table: ValueTable, wave: Store, groups: readonly Group[]): Group {
  if (groups.length === 1) return groups[0];
  const held = heldMasks(wave.allocated).map((mask): HeldMask => [mask, mask, mask]);
  return groups.reduce(
    (left, right) => joinGroups(new StoreJoin(table, undefined), left, right, held).result,
  );
}

function joinGroups(join: StoreJoin, left: Group, right: Group, held: readonly HeldMask[]): Joined<Group> {
  const store = join.run(left, right);
  const facts = joinFacts(left.facts, right.facts, held);
  const result = withContents(left, store, facts.result);
  result.isGuess ||= right.isGuess;
  return { result, isWeaker: join.isWeaker || facts.isWeaker || result.isGuess !== left.isGuess };
}

/** Keeps the bits that both agree on, of the masks that some location still holds. */
function joinFacts(left: LaneFacts, right: LaneFacts, held: readonly HeldMask[]): Joined<LaneFacts> {
  const result = LaneFacts.either(left, right);
  const isSame = left.isSameAs(right);
  let isWeaker = !result.hasSameLanes(left);
  for (const [x, y, joined] of held) {
    for (let position = 0; position < result.positions; position++) {
      const bit = left.bit(x, position);
      if (bit === undefined) continue;
      if ((isSame && x === y) || bit === right.bit(y, position)) result.record(joined, position, bit);
      else isWeaker = true;
    }
  }
  return { result, isWeaker };
}
