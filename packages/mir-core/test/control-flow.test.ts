import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { controlFlow, dominators, findLoops, NO_BLOCK, postDominators, type Block } from "../src/index.ts";

function graph(edges: number[][]) {
  const blocks = edges.map((targets, id): Block => {
    const successors = targets.map((block) => ({ block, probability: undefined }));
    return { id, successors, liveIns: [], instructions: [], line: 0 };
  });
  return controlFlow({ name: "f", blocks });
}

const graphs = fc.integer({ min: 1, max: 10 }).chain((size) => {
  const targets = fc.array(fc.nat(size - 1), { maxLength: 3 });
  return fc.array(targets, { minLength: size, maxLength: size });
});

function forAllGraphs(check: (edges: number[][]) => void) {
  fc.assert(fc.property(graphs, check), { seed: 1, numRuns: 500 });
}

function reached(edges: number[][], starts: number[], mayEnter: (node: number) => boolean = () => true) {
  const seen = new Set(starts.filter(mayEnter));
  for (const block of seen) for (const next of edges[block]) if (mayEnter(next)) seen.add(next);
  return seen;
}

describe("dominators", () => {
  test("a dominates b exactly when removing a cuts b off", () => {
    forAllGraphs((edges) => {
      const tree = dominators(graph(edges));
      const blocks = [...reached(edges, [0])];
      for (const a of blocks) {
        const without = reached(edges, [0], (block) => block !== a);
        expect(blocks.map((b) => tree.dominates(a, b))).toEqual(blocks.map((b) => !without.has(b)));
      }
    });
  });

  test("a post-dominates b exactly when removing a cuts b off from every exit", () => {
    forAllGraphs((edges) => {
      const tree = postDominators(graph(edges));
      const blocks = [...edges.keys()];
      expect(tree.preorder).toHaveLength(edges.length);
      const exits = blocks.filter((block) => edges[block].length === 0);
      const escapes = (from: number, avoided?: number) =>
        exits.some((exit) => reached(edges, [from], (block) => block !== avoided).has(exit));
      if (!blocks.every((block) => escapes(block))) return;
      for (const a of blocks)
        expect(blocks.map((b) => tree.dominates(a, b))).toEqual(blocks.map((b) => !escapes(b, a)));
    });
  });

  test("an exit and an endless loop have no common post-dominator", () => {
    const tree = postDominators(graph([[1, 2], [], [3], [4], [3]]));
    expect(tree.commonDominator(1, 2)).toBe(NO_BLOCK);
    expect(tree.parent[2]).toBe(3);
  });
});

describe("loops", () => {
  test("each is a strongly connected component of its parent without the parent's header", () => {
    forAllGraphs((edges) => {
      const { loops, depth, innermost } = findLoops(graph(edges));
      const live = reached(edges, [0]);
      for (const parent of [undefined, ...loops]) {
        const inside = (block: number) =>
          parent ? parent.contains(block) && block !== parent.header : live.has(block);
        const ahead = (block: number) => reached(edges, edges[block], inside);
        for (const block of [...live].filter(inside)) {
          const component = [...ahead(block)].filter((other) => ahead(other).has(block));
          const loop = loops.find((each) => each.parent === parent && each.contains(block));
          expect(new Set(loop?.blocks)).toEqual(new Set(component));
        }
      }
      for (const block of edges.keys()) {
        expect(depth[block]).toBe(loops.filter((loop) => loop.contains(block)).length);
        expect(innermost[block]).toBe(loops.findLast((loop) => loop.contains(block)));
      }
    });
  });

  test("a nest 20,000 deep needs no recursion", () => {
    const size = 40_000;
    const edges = Array.from({ length: size }, (_, block) =>
      block < size / 2 ? [block + 1] : [size - 1 - block, block + 1],
    );
    const cfg = graph([...edges, []]);
    expect(findLoops(cfg).depth[size / 2]).toBe(size / 2);
    expect(dominators(cfg).dominates(1, size)).toBe(true);
    expect(postDominators(cfg).dominates(size, 1)).toBe(true);
  });
});
