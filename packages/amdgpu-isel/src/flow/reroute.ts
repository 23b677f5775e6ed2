/** Adds a plan's new blocks to the graph, and leads the edges and the inputs of phis through them. */
import type { Builder } from "../graph/builder.ts";
import type { Block, Node } from "../graph/node.ts";
import { makeJump } from "../graph/edges.ts";
import type { PlannedEdge, EdgeBundle, PlannedBlock } from "./regions.ts";

export function blockOf(planned: PlannedBlock | undefined): Block {
  if (!planned?.block) throw new Error("a planned block has not been added");
  return planned.block;
}

/** A flow block is left with two successors and a jump: `lowerBranches` gives it its real exit. */
export function reroute(build: Builder, plannedBlocks: readonly PlannedBlock[]): void {
  /** What each bundle that passes a new block brings to its target's phis. */
  const carried = new Map<EdgeBundle, Node[]>();
  const valuesOf = (bundle: EdgeBundle): Node[] =>
    carried.get(bundle) ?? bundle.target.phis.map(({ inputs }) => inputs[bundle.place]);
  const added = new Set(plannedBlocks.filter((planned) => !planned.block));
  for (const planned of added) planned.block = build.graph.addBlock();
  for (const planned of plannedBlocks) {
    const block = blockOf(planned);
    const { arrivals, exits } = planned;
    if (added.has(planned)) {
      block.predecessors = [...new Set(arrivals.map(({ from }) => blockOf(from)))];
      const merger = new Merger(build, block);
      for (const { bundles } of exits) {
        for (const bundle of bundles) carried.set(bundle, merger.carry(bundle, valuesOf));
      }
    } else if (arrivals.some(({ from }) => added.has(from))) receive(block, arrivals, valuesOf);
    block.successors = exits.map(({ to }) => blockOf(to));
    const isCollapsed = exits.length === 2 && exits[0].to === exits[1].to;
    if (isCollapsed) block.successors.pop();
    if (isCollapsed || added.has(planned)) makeJump(build, block);
  }
  build.graph.setBlocks(plannedBlocks.map(blockOf));
}

/** Makes the phis of a new block. */
class Merger {
  /** The latest phi that has each value as an input. */
  private readonly holders = new Map<Node, Node>();

  constructor(
    private readonly build: Builder,
    private readonly block: Block,
  ) {}

  /** The values that a bundle takes on to its target's phis. */
  carry({ target, parts }: EdgeBundle, valuesOf: (bundle: EdgeBundle) => Node[]): Node[] {
    if (target.phis.length === 0) return [];
    const bySource = new Map(parts.map((part) => [part.from.block, valuesOf(part)]));
    const brought = this.block.predecessors.map((from) => bySource.get(from));
    return target.phis.map(({ bits }, at) => {
      const missing = this.build.undefined(bits);
      return this.merge(brought.map((values) => values?.[at] ?? missing));
    });
  }

  /** Lanes for different targets never are the same lanes, so the values of one variable can share a phi, and a register. */
  private merge(inputs: Node[]): Node {
    const defined = inputs.filter(isDefined);
    const first = defined.at(0) ?? inputs[0];
    const isEverywhere = !first.block || defined.length === inputs.length;
    if (isEverywhere && defined.every((each) => each === first)) return first;
    const agrees = (phi: Node | undefined): boolean =>
      phi !== undefined &&
      inputs.every(
        (input, place) => input === phi.inputs[place] || !isDefined(input) || !isDefined(phi.inputs[place]),
      );
    const candidates = new Set(defined.map((each) => this.holders.get(each)));
    const phi = [...candidates].find(agrees) ?? this.build.phi(this.block, first.bits);
    phi.inputs = inputs.map((input, place) => (isDefined(input) ? input : (phi.inputs.at(place) ?? input)));
    phi.divergent = true;
    for (const each of defined) if (each.block) this.holders.set(each, phi);
    return phi;
  }
}

function isDefined({ op }: Node): boolean {
  return op !== "undefined";
}

function receive(
  block: Block,
  arrivals: readonly PlannedEdge[],
  valuesOf: (bundle: EdgeBundle) => Node[],
): void {
  const values = arrivals.map(({ bundles }) => valuesOf(bundles[0]));
  block.phis.forEach((phi, at) => (phi.inputs = values.map((each) => each[at])));
  block.predecessors = arrivals.map(({ from }) => blockOf(from));
}
