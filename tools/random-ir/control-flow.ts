/**
 * A random control-flow graph. Each block is reached from an earlier one, and each edge that goes back is the first
 * edge of a counted branch, or leaves a block that only such an edge enters. So every run ends.
 */
import type { Random } from "../testing/random.ts";
import type { Feature } from "./features.ts";
import { reachable, type Edges } from "./program.ts";

const LONGEST_JUMP = 4;

/** For each block, the others that lie on every path to it. */
export function dominators(graph: readonly Edges[], count = graph.length): number[][] {
  const blocks = Array.from({ length: count }, (_, block) => block);
  const without = blocks.map((block) => reachable(graph, block));
  return blocks.map((block) => blocks.filter((other) => other !== block && !without[other].has(block)));
}

export function chooseGraph(random: Random, features: ReadonlySet<Feature>, count: number): Edges[] {
  const graph: Edges[] = [];
  const latches = new Set<number>();
  while (graph.length < count - 1) {
    const here = graph.length;
    const isNextReached = reachable(graph).has(here + 1);
    const ahead = (): number => random.between(here + 1, Math.min(here + LONGEST_JUMP, count - 1));
    const onward = isNextReached ? ahead() : here + 1;
    if (here > 0 && features.has("loops") && random.oneIn(3)) {
      const earlier = features.has("irreducible") ? [...graph.keys()] : dominators(graph, here + 1)[here];
      const header = random.pick([
        here,
        ...earlier.filter((block) => block > 0 && !latches.has(block)).slice(-LONGEST_JUMP),
      ]);
      if (!isNextReached && here + 2 < count && random.oneIn(2)) {
        latches.add(here + 1);
        graph.push({ kind: "counted", targets: [here + 1, here + 2] }, { kind: "jump", targets: [header] });
      } else graph.push({ kind: "counted", targets: [header, onward] });
    } else if (isNextReached && random.oneIn(2)) {
      graph.push(random.oneIn(4) ? { kind: "return", targets: [] } : { kind: "jump", targets: [onward] });
    } else if (features.has("switches") && random.oneIn(4)) {
      const targets = Array.from({ length: random.between(1, 4) }, ahead);
      graph.push({ kind: "switch", targets: targets.toSpliced(random.below(targets.length + 1), 0, onward) });
    } else if (features.has("branches")) {
      const targets = [onward, Math.min(ahead() + 1, count - 1)];
      graph.push({ kind: "branch", targets: random.oneIn(2) ? targets : targets.reverse() });
    } else graph.push({ kind: "jump", targets: [onward] });
  }
  return [...graph, { kind: "return", targets: [] }];
}
