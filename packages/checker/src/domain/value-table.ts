import {
  accepts,
  alternatives,
  Taint,
  UNDEFINED,
  Value,
  type ProgramPoint,
  type ValueKind,
} from "./value.ts";

const HASH_MULTIPLIER = 0x01000193;
/** Keeps hashes among the integers that engines store without boxing. */
const HASH_MASK = 0x3fffffff;

/** Makes the values of one function's proof, and interns those that have a structure. */
export class ValueTable {
  /** How many values there are. Ids rise with time. */
  count = 1;
  readonly #constants = new Map<bigint, Value>();
  readonly #entries = new Map<number, Value>();
  readonly #derived = new Map<number, Value>();
  readonly #nameIds = new Map<string, number>();

  /** A value equal to no other. */
  fresh(kind: ValueKind, point?: ProgramPoint, name?: string, inputs?: readonly Value[]): Value {
    const value = new Value(this.count++, kind, name, inputs);
    value.point = point;
    return value;
  }

  junk(point: ProgramPoint | undefined, description: string, taint: number = Taint.None): Value {
    const value = this.fresh("junk", point, description);
    value.taint = taint;
    return value;
  }

  constant(number: bigint): Value {
    let value = this.#constants.get(number);
    if (!value) this.#constants.set(number, (value = this.timeless("constant", number)));
    return value;
  }

  /** What a location held on entry. It counts as unwritten until it is known to be an argument. */
  entry(location: number): Value {
    let value = this.#entries.get(location);
    if (!value) {
      this.#entries.set(location, (value = this.timeless("entry", BigInt(location))));
      value.taint = Taint.Unwritten;
    }
    return value;
  }

  timeless(kind: ValueKind, number = 0n): Value {
    const value = this.fresh(kind);
    value.number = number;
    value.birth = 0;
    return value;
  }

  /** The one value that is the function `name` of these inputs. */
  derived(name: string, inputs: readonly Value[], point: ProgramPoint | undefined): Value {
    const hash = this.#hash(name, inputs);
    const first = this.#derived.get(hash);
    for (let known = first; known; known = known.next) {
      if (known.name === name && areSame(known.inputs, inputs)) return known;
    }
    const value = this.fresh("derived", point, name, inputs.slice());
    value.birth = 0;
    for (const input of inputs) value.birth = Math.max(value.birth, input.birth);
    value.next = first;
    this.#derived.set(hash, value);
    return value;
  }

  /** A value that accepts each of these, of which there is at least one. */
  choice(values: readonly Value[]): Value {
    const distinct = values.length === 1 ? values : [...new Set(values)];
    return distinct.length === 1 ? distinct[0] : this.fresh("choice", undefined, undefined, distinct);
  }

  /** For each subrange, a value that accepts only what both do. `undefined` if some have nothing in common. */
  acceptedByBoth(left: readonly Value[], right: readonly Value[]): Value[] | undefined {
    const values: Value[] = [];
    for (const [index, x] of left.entries()) {
      const y = right[index];
      const common = x === UNDEFINED ? [y] : alternatives(x).filter((each) => accepts(y, each));
      if (common.length === 0) return undefined;
      values.push(this.choice(common));
    }
    return values;
  }

  #hash(name: string, inputs: readonly Value[]): number {
    let hash = this.#nameIds.get(name);
    if (hash === undefined) this.#nameIds.set(name, (hash = this.#nameIds.size));
    for (const { id } of inputs) hash = Math.imul(hash, HASH_MULTIPLIER) ^ id;
    return hash & HASH_MASK;
  }
}

export function areSame(a: readonly Value[], b: readonly Value[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
