/**
 * Loop depths from assembly alone, so that neither compiler's own idea of a loop counts. A loop is a
 * strongly connected set of blocks. Without its entries, what still cycles is nested in it.
 */
type Edges = readonly (readonly number[])[];

export function loopDepths(successors: Edges, maxDepth: number): number[] {
  const predecessors = successors.map((): number[] => []);
  for (const [block, targets] of successors.entries()) for (const to of targets) predecessors[to].push(block);
  const depths = successors.map(() => 0);
  let candidates = [...successors.keys()];
  for (let depth = 0; depth < maxDepth; depth++) {
    const nested: number[] = [];
    const unvisited = new Set(candidates);
    for (const root of postorder(candidates, successors, new Set(candidates)).reverse()) {
      const loop = new Set(postorder([root], predecessors, unvisited));
      if (loop.size === 1 && !successors[root].includes(root)) continue;
      for (const block of loop) {
        depths[block]++;
        if (predecessors[block].every((from) => loop.has(from))) nested.push(block);
      }
    }
    candidates = nested;
  }
  return depths;
}

/** Takes what it visits out of `unvisited`. */
export function postorder(roots: readonly number[], edges: Edges, unvisited: Set<number>): number[] {
  const order: number[] = [];
  for (const root of roots) {
    const stack = unvisited.delete(root) ? [root] : [];
    while (stack.length > 0) {
      const block = stack[stack.length - 1];
      const next = edges[block].find((each) => unvisited.delete(each));
      if (next !== undefined) stack.push(next);
      else order.push(...stack.splice(-1));
    }
  }
  return order;
}
