/**
 * An index `x + c` without a promise may wrap before it is extended. Its address is then still that of `x` plus a
 * constant, but for a step of the high dword in the lanes that wrap, which costs less than a multiplication.
 */
import type { Builder } from "../../graph/builder.ts";
import { constantOf } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import { constantTerm, productOf, sumOf, type Expander, type Polynomial } from "./polynomials.ts";

const INT_MAX = 2 ** (DWORD - 1) - 1;
/** A comparison, a select and a move of the low dword. */
export const WRAP_INSTRUCTIONS = 3;

export interface Unwrapped {
  /** What the sum would be if the index did not wrap. */
  readonly sum: Polynomial;
  /** From the value of that to the true one. */
  readonly correct: (build: Builder, address: Node) => Node;
}

export function unwrap(sum: Polynomial, expander: Expander): Unwrapped | undefined {
  for (const term of sum) {
    if (term.factors.length !== 1 || term.perRound || term.scale !== (term.scale | 0)) continue;
    const [{ node, signed }] = term.factors;
    const constant = constantOf(node, "add");
    if (constant === undefined || constant === 0) continue;
    const [index] = node.inputs;
    const exact = productOf(
      sumOf(expander.expand(index, signed), constantTerm(constant)),
      constantTerm(term.scale),
    );
    if (!exact) continue;
    const correct = (build: Builder, address: Node): Node => {
      const greatest = signed ? INT_MAX : -1;
      const wraps =
        constant > 0
          ? build.int(signed ? "sgt" : "ugt", index, greatest - constant)
          : build.int(signed ? "slt" : "ult", index, greatest + 1 - constant);
      const high = build.part(address, 1);
      const stepped = build.int("add", high, -Math.sign(constant) * term.scale);
      return build.pack([build.part(address, 0), build.select(wraps, stepped, high)]);
    };
    return { sum: sumOf(sumOf(sum, [term], -1), exact), correct };
  }
  return undefined;
}
