/**
 * An unrolled loop computes `(k + c) * stride + base` for one constant c after another. Each is the
 * one before plus a multiple of the stride, modulo 2 to the 32, and that multiple is usually the same.
 */
import type { Builder } from "../../graph/builder.ts";
import { isDisjointOr, mayAdd } from "../../graph/known-bits.ts";
import type { Node } from "../../graph/node.ts";

interface Multiple {
  readonly constant: number;
  readonly value: Node;
}

export class Strides {
  /** The last step, by the ids of k, the stride and the base. */
  private readonly last = new Map<string, Multiple>();

  private readonly starts = new Set<Node>();

  constructor(private readonly build: Builder) {}

  /** A cheaper node for a 32-bit sum, if it follows an earlier one. */
  reduce(sum: Node): Node | undefined {
    const side = sum.inputs.findIndex(
      ({ op, type, inputs }) => op === "mul" && type === "i32" && inputs[1].op !== "constant",
    );
    if (side < 0) return undefined;
    const { build } = this;
    const factors = sum.inputs[side].inputs;
    const place = hasConstant(factors[1]) ? 1 : 0;
    const [counter, stride] = [factors[place], factors[1 - place]];
    const [k, constant] = hasConstant(counter) ? [counter.inputs[0], counter.inputs[1].value] : [counter, 0];
    const key = `${k.id} ${stride.id} ${sum.inputs[1 - side].id}`;
    const earlier = this.last.get(key);
    const isNear =
      earlier?.value.block === build.block && !earlier.value.replacement && earlier.constant !== constant;
    const reduced = isNear
      ? build.int("add", earlier.value, build.int("mul", stride, constant - earlier.constant))
      : undefined;
    // An `or` that is only said to be disjoint may be poison, which must not reach the next step.
    const isTrueSum = reduced !== undefined || k === counter || counter.op === "add" || isDisjointOr(counter);
    if (isTrueSum) this.last.set(key, { constant, value: reduced ?? sum });
    if (!reduced && k !== counter) this.starts.add(sum);
    return reduced;
  }

  /** Whether later sums may follow this one, so that it is best left as it is. */
  isStart(sum: Node): boolean {
    return this.starts.has(sum);
  }
}

function hasConstant(node: Node): boolean {
  return node.type === "i32" && (node.op === "add" || mayAdd(node)) && node.inputs[1].op === "constant";
}
