/** The result of an operation, for inputs that are single values and for the original's open ones. */
import type { Algebra } from "../domain/algebra.ts";
import {
  acceptsAll,
  alternatives,
  isHopeless,
  isOpen,
  UNDEFINED,
  type ProgramPoint,
  type Value,
} from "../domain/value.ts";
import type { Operation, Operator } from "../effect.ts";

/** The most ways of resolving an operation's choices that are tried. */
const MAX_COMBINATIONS = 16;

const COMMUTATIVE: readonly Operator[] = ["and", "or", "xor", "add", "multiply"];
/** With an undefined input, these can give any result. */
const SPREADING: readonly Operator[] = ["xor", "not", "add"];

/** `inputs` holds the subranges of all the inputs in a row. The result has `count` subranges. */
export function operate(
  algebra: Algebra,
  operation: Operation,
  inputs: readonly Value[],
  count: number,
): readonly Value[] {
  const { operator, name } = operation;
  switch (operator) {
    case "not":
      return inputs.map((each) => algebra.not(each));
    case "and":
    case "or":
    case "xor": {
      const [left, right] = [inputs.slice(0, count), inputs.slice(count)];
      const address = onAddress(algebra, operator, left, right) ?? onAddress(algebra, operator, right, left);
      if (address) return algebra.split(address, count);
      return left.map((each, index) => algebra[operator](each, inputs[count + index]));
    }
    case "add":
    case "multiply":
    case "shiftRight": {
      const word = algebra[operator](algebra.word(inputs.slice(0, count)), algebra.word(inputs.slice(count)));
      return algebra.split(word, count);
    }
    case "choose": {
      const [ifSet, ifClear] = [1, 1 + count].map((start) =>
        algebra.word(inputs.slice(start, start + count)),
      );
      return algebra.split(algebra.choose(inputs[0], ifSet, ifClear), count);
    }
    case "nonZero": {
      const kept =
        inputs.length === algebra.subrangesPerWord ? algebra.asFlag(algebra.word(inputs)) : undefined;
      return [kept?.flag ?? algebra.derived(name, inputs)];
    }
    default:
      return algebra.split(algebra.derived(name, inputs), count);
  }
}

function onAddress(
  algebra: Algebra,
  operator: Operator,
  subranges: readonly Value[],
  bits: readonly Value[],
): Value | undefined {
  const address = operator === "xor" ? undefined : algebra.frameAddress(subranges);
  if (!address || bits.some(({ kind }) => kind !== "constant")) return undefined;
  return algebra[operator === "and" ? "andAddress" : "orAddress"](address, algebra.word(bits).number);
}

interface Computation {
  readonly name: string;
  readonly inputs: readonly Value[];
  readonly result: readonly Value[];
}

/**
 * What the allocated function has computed since the two functions were last in step. It runs
 * ahead, so where the original leaves an input open, the other's choice is known and can be taken.
 */
export class Computations {
  #recent: Computation[] = [];

  constructor(private readonly algebra: Algebra) {}

  record(name: string, inputs: readonly Value[], result: readonly Value[]): void {
    this.#recent.push({ name, inputs, result });
  }

  forget(): void {
    this.#recent = [];
  }

  /** The result that the original wants. `narrowed` is another spelling of inputs that it accepts. */
  wanted(
    operation: Operation,
    inputs: readonly Value[],
    count: number,
    point: ProgramPoint,
    narrowed?: readonly Value[],
  ): readonly Value[] {
    const { algebra } = this;
    const all = (value: Value): Value[] => new Array<Value>(count).fill(value);
    const hopeless = inputs.some(isHopeless);
    if (!hopeless && !inputs.some(isOpen)) return operate(algebra, operation, inputs, count);
    if (hopeless) {
      const unknown = inputs.find(({ kind }) => kind === "unknown");
      // Nothing equals this result, but it keeps the trail that leads to the fault.
      return unknown ? all(unknown) : algebra.split(algebra.derived(operation.name, inputs), count);
    }
    let results = this.#taken(operation, inputs, count);
    if (narrowed) results.push(...this.#taken(operation, narrowed, count));
    if (results.length === 0) {
      if (SPREADING.includes(operation.operator) && isWhollyUndefined(inputs, count)) return all(UNDEFINED);
      results = combinations(inputs).map((each) => operate(algebra, operation, each, count));
    }
    if (results.length === 0) {
      const reason = `line ${point.instruction.line} of the original reads an undefined value, and has no counterpart`;
      return all(algebra.table.fresh("unknown", point, reason));
    }
    return results[0].map((_, index) => algebra.table.choice(results.map((each) => each[index])));
  }

  #taken({ operator, name }: Operation, inputs: readonly Value[], count: number): (readonly Value[])[] {
    const swapped = COMMUTATIVE.includes(operator)
      ? [...inputs.slice(count), ...inputs.slice(0, count)]
      : undefined;
    const results: (readonly Value[])[] = [];
    for (const each of this.#recent) {
      if (each.name !== name || each.result.length !== count) continue;
      if (acceptsAll(inputs, each.inputs) || (swapped && acceptsAll(swapped, each.inputs)))
        results.push(each.result);
    }
    return results;
  }
}

function isWhollyUndefined(inputs: readonly Value[], count: number): boolean {
  const isUndefined = (subranges: readonly Value[]): boolean => subranges.every((each) => each === UNDEFINED);
  return isUndefined(inputs.slice(0, count)) || isUndefined(inputs.slice(-count));
}

/** Some of the ways to pick one alternative of each input; none if an input is undefined. */
function combinations(inputs: readonly Value[]): Value[][] {
  if (inputs.includes(UNDEFINED)) return [];
  let picks: Value[][] = [[]];
  for (const input of inputs) {
    const newestFirst = alternatives(input).toReversed();
    picks = picks.flatMap((start) => newestFirst.map((each) => [...start, each])).slice(0, MAX_COMBINATIONS);
  }
  return picks;
}
