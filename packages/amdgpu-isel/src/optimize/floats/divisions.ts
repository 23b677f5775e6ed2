/**
 * Expands the correctly rounded divisions of floats that were left whole, so that those by one divisor can share work.
 *
 * Where doubles are fast, the divisor's reciprocal is kept in two of them, good to some 60 bits. A dividend times that,
 * rounded to a double, is the quotient exactly if that is halfway between two floats. Any other quotient of floats is
 * further than a part in 2^50 from halfway. Either way, rounding again to a float gives the right one.
 */
import { Floats } from "../../expand/float-builder.ts";
import { divideExactly } from "../../expand/float-division.ts";
import { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { constantFloat } from "../../graph/match.ts";
import { replace, resolve, type Block, type Node } from "../../graph/node.ts";

/** Both have the divisor's sign, so that an infinite dividend gives no NaN and a zero keeps its sign. */
type Reciprocal = readonly [high: Node, low: Node];

/** The high part falls short by about this much, which is far more than the hardware's estimate is off. */
const SHORTFALL = 2 ** -16;

export function expandDivisions(graph: Graph): void {
  const blocks = graph.blocks.filter(({ nodes }) => nodes.some(({ op }) => op === "fdiv"));
  for (const block of blocks) expandIn(new Builder(graph, block), block);
  if (blocks.length > 0) removeDeadNodes(graph);
}

function expandIn(build: Builder, block: Block): void {
  const counts = new Map<Node, number>();
  for (const { op, inputs } of block.nodes)
    if (op === "fdiv") counts.set(inputs[1], (counts.get(inputs[1]) ?? 0) + 1);
  const reciprocals = new Map<Node, Reciprocal>();
  const doubles = new Floats(build, "f64");
  build.rebuild(block, (node) => {
    if (node.op !== "fdiv") return true;
    const [a, b] = node.inputs.map(resolve);
    if (counts.get(node.inputs[1]) === 1 && b.op !== "constant") {
      replace(node, divideExactly(build, "f32", a, b));
      return false;
    }
    const [high, low] = reciprocals.get(b) ?? reciprocalOf(build, b);
    reciprocals.set(b, [high, low]);
    const wide = build.op("fpext", "f32", [a]);
    replace(node, doubles.op("fptrunc", doubles.op("fma", wide, high, doubles.op("fmul", wide, low))));
    return false;
  });
}

/** With `high` = (1 - e) / b, the rest is `high` times e + e² + e³. */
function reciprocalOf(build: Builder, divisor: Node): Reciprocal {
  const known = constantFloat(divisor, "f32") ?? NaN;
  if (Number.isFinite(known) && known !== 0) {
    // A product of two 24-bit numbers is exact.
    const scale = 2 ** Math.round(Math.log2(Math.abs(known)));
    const high = Math.fround(((1 - SHORTFALL) * scale) / known) / scale;
    return [build.float("f64", high), build.float("f64", (1 - high * known) / known)];
  }
  const doubles = new Floats(build, "f64");
  const wide = build.op("fpext", "f32", [divisor]);
  const high = doubles.op("fmul", doubles.op("rcp", wide), 1 - SHORTFALL);
  const error = doubles.residual(wide, high, 1);
  const series = doubles.op("fma", doubles.op("fma", error, error, error), error, error);
  // The series is a NaN if the divisor is zero or infinite.
  return [high, doubles.op("fmul", high, doubles.op("fmax", series, SHORTFALL / 2))];
}
