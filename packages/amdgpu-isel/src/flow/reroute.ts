/** Adds a plan's new blocks to the graph, and leads the edges and the inputs of phis through them. */
import type { Builder } from "../graph/builder.ts";
import type { Block, Node } from "../graph/node.ts";
import { makeJump, mergeValues } from "./edges.ts";
import type { Passage, Route, Step } from "./regions.ts";

export function blockOf(step: Step | undefined): Block {
  if (!step?.block) throw new Error("a step of the plan has no block");
  return step.block;
}

/** A flow block is left with two successors and a jump: `lowerBranches` gives it its real exit. */
export function reroute(build: Builder, steps: readonly Step[]): void {
  /** What each route that passes a new block brings to its target's phis. */
  const carried = new Map<Route, Node[]>();
  const valuesOf = (route: Route): Node[] =>
    carried.get(route) ?? route.target.phis.map(({ inputs }) => inputs[route.place]);
  const added = new Set(steps.filter((step) => !step.block));
  for (const step of added) step.block = build.graph.addBlock();
  for (const step of steps) {
    const block = blockOf(step);
    const { arrivals, exits } = step;
    if (added.has(step)) {
      block.predecessors = [...new Set(arrivals.map(({ from }) => blockOf(from)))];
      for (const { routes } of exits) {
        for (const route of routes) carried.set(route, carryThrough(build, block, route, valuesOf));
      }
    } else if (arrivals.some(({ from }) => added.has(from))) receive(block, arrivals, valuesOf);
    block.successors = exits.map(({ to }) => blockOf(to));
    const isCollapsed = exits.length === 2 && exits[0].to === exits[1].to;
    if (isCollapsed) block.successors.pop();
    if (isCollapsed || added.has(step)) makeJump(build, block);
  }
  build.graph.setBlocks(steps.map(blockOf));
}

function carryThrough(
  build: Builder,
  block: Block,
  route: Route,
  valuesOf: (route: Route) => Node[],
): Node[] {
  const { phis } = route.target;
  if (phis.length === 0) return [];
  const bySource = new Map(route.parts.map((part) => [part.from.block, valuesOf(part)]));
  const brought = block.predecessors.map((from) => bySource.get(from));
  return phis.map((phi, at) => {
    const inputs = brought.map((values) => values?.[at] ?? build.undefined(phi.bits));
    const defined = inputs.filter(({ op }) => op !== "undefined");
    const first = defined.at(0);
    if (first && !first.block && defined.every((each) => each === first)) return first;
    const merged = mergeValues(build, block, inputs);
    if (merged.block === block) merged.divergent = true;
    return merged;
  });
}

function receive(block: Block, arrivals: readonly Passage[], valuesOf: (route: Route) => Node[]): void {
  const values = arrivals.map(({ routes }) => valuesOf(routes[0]));
  block.phis.forEach((phi, at) => (phi.inputs = values.map((each) => each[at])));
  block.predecessors = arrivals.map(({ from }) => blockOf(from));
}
