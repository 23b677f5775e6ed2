/**
 * A `switch` as comparisons. Neighbouring cases that go to one block form a range. A few ranges are tested one
 * target after another; more are halved first.
 */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Block, Node } from "../graph/node.ts";
import type { IntegerPredicate } from "../graph/operations.ts";
import type { Context, Value } from "./context.ts";
import { compareWords, integerOf, operate } from "./integers.ts";

/** Every target in a chain costs a branch, and so does every halving. */
const MAX_CHAINED_RANGES = 6;

interface Range {
  readonly low: bigint;
  high: bigint;
  readonly target: Block;
}

/** `fallback` is `undefined` where the default cannot be reached. `targets` has a block for each case. */
export function lowerSwitch(
  context: Context,
  instruction: IrInstruction,
  targets: readonly Block[],
  fallback: Block | undefined,
): void {
  const cases = targets.map((target, index): Range => {
    const value = instruction.operands[index + 1];
    const bits = value.kind === "number" ? value.bits : 0n;
    return { low: bits, high: bits, target };
  });
  const ranges: Range[] = [];
  for (const each of cases
    .filter(({ target }) => target !== fallback)
    .sort((a, b) => (a.low < b.low ? -1 : 1))) {
    const last = ranges.at(-1);
    if (last?.target === each.target && last.high + 1n === each.low) last.high = each.low;
    else ranges.push(each);
  }
  new SwitchBuilder(context, instruction, fallback).dispatch(ranges);
}

class SwitchBuilder {
  private readonly value: Value;
  private readonly bits: number;

  constructor(
    private readonly context: Context,
    instruction: IrInstruction,
    private readonly fallback: Block | undefined,
  ) {
    this.value = context.value(instruction.operands[0]);
    this.bits = context.elementBits(instruction.operands[0].type);
  }

  dispatch(ranges: readonly Range[]): void {
    if (ranges.length <= MAX_CHAINED_RANGES) {
      this.chain(ranges);
      return;
    }
    const { build } = this.context;
    const middle = ranges.length >> 1;
    const lower = build.graph.addBlock();
    const upper = build.graph.addBlock();
    build.branch(this.compare("ult", this.value, ranges[middle].low), lower, upper);
    build.block = lower;
    this.dispatch(ranges.slice(0, middle));
    build.block = upper;
    this.dispatch(ranges.slice(middle));
  }

  private chain(ranges: readonly Range[]): void {
    const { build } = this.context;
    const targets = [...new Set(ranges.map(({ target }) => target))];
    const last = this.fallback ?? targets.pop();
    if (!last) build.unreachable();
    else if (targets.length === 0) build.jump(last);
    else {
      targets.forEach((target, index) => {
        const tests = ranges.filter((range) => range.target === target).map((range) => this.holds(range));
        const next = index === targets.length - 1 ? last : build.graph.addBlock();
        build.branch(
          tests.reduce((any, test) => build.op("or", "bool", [any, test])),
          target,
          next,
        );
        if (next !== last) build.block = next;
      });
    }
  }

  private holds({ low, high }: Range): Node {
    if (low === high) return this.compare("eq", this.value, low);
    return this.compare(
      "ule",
      operate(this.context, "sub", this.bits, this.value, this.constant(low)),
      high - low,
    );
  }

  private compare(predicate: IntegerPredicate, value: Value, limit: bigint): Node {
    return compareWords(this.context, predicate, this.bits, value, this.constant(limit));
  }

  private constant(bits: bigint): Value {
    return integerOf(this.context, this.bits, bits);
  }
}
