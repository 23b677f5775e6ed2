/**
 * Strength reduction of 32-bit products in loops: a value that grows by the same step in each round becomes a counter.
 *
 * Sums and products are exact modulo 2 to the 32, so this rests on no promise. A counter that is shifted right grows
 * evenly too, if it never wraps and its step has no bits to lose.
 */
import { isDisjointOr } from "../../graph/known-bits.ts";
import { constantOf } from "../../graph/match.ts";
import { resolve, type Node } from "../../graph/node.ts";
import type { SimpleLoop } from "./counters.ts";
import type { IntegerBuilder } from "./integer-builder.ts";

const MAX_DEPTH = 5;

/** How to make a value of the first round, and its step, before the loop. */
interface Induction {
  readonly start: () => Node;
  /** Absent if it does not change. */
  readonly step?: () => Node;
  /** Whether the vector unit multiplies for it alone in each round. */
  readonly multiplies?: boolean;
}

/** A counter with the node's value, if that saves a product. */
export function asCounter(build: IntegerBuilder, node: Node): Node | undefined {
  const loop = build.counters.loopAt(build.block);
  const induction = loop && loop.vectorRoom >= 1 ? inductionOf(build, loop, node, MAX_DEPTH) : undefined;
  if (!loop || !induction?.step || !induction.multiplies) return undefined;
  loop.vectorRoom--;
  return build.counters.add(
    loop,
    build.at(loop.entry, induction.start),
    build.at(loop.entry, induction.step),
  );
}

function inductionOf(
  build: IntegerBuilder,
  loop: SimpleLoop,
  node: Node,
  depth: number,
): Induction | undefined {
  if (loop.isInvariant(node)) return { start: () => node };
  if (node.op === "phi") return counterOf(loop, node);
  if (node.type !== "i32" || node.inputs.length !== 2 || depth === 0) return undefined;
  const op = isDisjointOr(node) ? "add" : node.op;
  if (op !== "add" && op !== "sub" && op !== "mul" && op !== "shl" && op !== "lshr") return undefined;
  const inputs = node.inputs.map(resolve);
  const [left, right] = inputs.map((each) => inductionOf(build, loop, each, depth - 1));
  if (!left || !right) return undefined;
  const start = (): Node => build.int(op, left.start(), right.start());
  if (!left.step && !right.step) return { start };
  const multiplies = [left, right].some((each, place) => each.multiplies && inputs[place].uses <= 1);
  if (op === "add" || op === "sub")
    return { start, multiplies, step: () => build.int(op, left.step?.() ?? 0, right.step?.() ?? 0) };
  const [varying, fixed] = op === "mul" && right.step ? [right, left] : [left, right];
  const { step } = varying;
  if (!step || fixed.step || (op === "lshr" && !shiftsEvenly(loop, node))) return undefined;
  const isProduct = op === "mul" && build.banks.isVector(node);
  return { start, multiplies: multiplies || isProduct, step: () => build.int(op, step(), fixed.start()) };
}

function counterOf(loop: SimpleLoop, phi: Node): Induction | undefined {
  const step = stepOf(loop, phi);
  const start = phi.inputs[loop.header.predecessors.indexOf(loop.entry)];
  return step && { start: () => resolve(start), step: () => step };
}

function stepOf(loop: SimpleLoop, phi: Node): Node | undefined {
  if (phi.op !== "phi" || phi.block !== loop.header) return undefined;
  const { op, type, inputs } = resolve(phi.inputs[loop.header.predecessors.indexOf(loop.latch)]);
  const side = op === "add" && type === "i32" ? inputs.findIndex((each) => resolve(each) === phi) : -1;
  const step = side < 0 ? undefined : resolve(inputs[1 - side]);
  return step && loop.isInvariant(step) ? step : undefined;
}

/** If neither a counter nor its step ever has a sign, no sum of the two has wrapped. */
function shiftsEvenly(loop: SimpleLoop, shift: Node): boolean {
  const counter = resolve(shift.inputs[0]);
  const [step, by] = [stepOf(loop, counter), constantOf(shift, "lshr")];
  if (step?.op !== "constant" || by === undefined) return false;
  return counter.zeros < 0 && step.value > 0 && step.value % 2 ** by === 0;
}
