/** Gives every loop one way in, a preheader that leads nowhere else, and one latch that is in no inner loop. */
import type { Loop, LoopForest } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import type { Block } from "../graph/node.ts";
import { gatherEdges, mergeValues } from "../graph/edges.ts";
import { MAX_LOOP_DEPTH, MAX_LOOP_ENTRANCES, pastLimit } from "./limits.ts";

export function normalizeLoops(build: Builder): void {
  const { graph } = build;
  let forest = checkedLoops(build);
  // Each round deals with the outermost loops that have side entrances.
  while (closeSideEntrances(build, forest)) forest = checkedLoops(build);
  const shapes = forest.loops.map((loop) => {
    const header = graph.blocks[loop.header];
    const outside = header.predecessors.filter(({ index }) => !loop.contains(index));
    const inside = header.predecessors.filter(({ index }) => loop.contains(index));
    const hasPreheader = outside.length === 1 && outside[0].successors.length === 1;
    const hasLatch = inside.length === 1 && forest.innermost[inside[0].index] === loop;
    return { header, outside: new Set(outside), inside: new Set(inside), hasPreheader, hasLatch };
  });
  for (const { header, outside, inside, hasPreheader, hasLatch } of shapes) {
    if (!hasPreheader) gatherEdges(build, header, (from) => outside.has(from));
    if (!hasLatch) gatherEdges(build, header, (from) => inside.has(from));
  }
}

function checkedLoops({ graph }: Builder): LoopForest {
  const { forest } = graph.flow();
  if (forest.loops.every(({ depth }) => depth <= MAX_LOOP_DEPTH)) return forest;
  throw pastLimit(graph, `has loops that are nested more than ${MAX_LOOP_DEPTH} deep`);
}

/** Says whether there were any. */
function closeSideEntrances(build: Builder, { innermost }: LoopForest): boolean {
  const { blocks } = build.graph;
  const entrances = new Map<Loop, Set<Block>>();
  for (const block of blocks) {
    for (const { index: from } of block.predecessors) {
      let entered: Loop | undefined;
      for (let loop = innermost[block.index]; loop && !loop.contains(from); loop = loop.parent)
        entered = loop;
      if (entered && entered.header !== block.index)
        entrances.set(entered, (entrances.get(entered) ?? new Set<Block>()).add(block));
    }
  }
  const known = blocks.length;
  for (const [loop, sides] of entrances) {
    let around = loop.parent;
    while (around && !entrances.has(around)) around = around.parent;
    if (around) continue;
    const isInside = ({ index }: Block): boolean => index < known && loop.contains(index);
    const header = blocks[loop.header];
    const entries = [header, ...sides];
    if (entries.length > MAX_LOOP_ENTRANCES)
      throw pastLimit(build.graph, `has a loop with more than ${MAX_LOOP_ENTRANCES} entrances`);
    const ways = entries.map((entry) => gatherEdges(build, entry, (from) => !isInside(from)));
    addHub(build, entries, [...ways, gatherEdges(build, header, isInside)]);
  }
  return entrances.size > 0;
}

/** Sends blocks that jump to a loop's entries to one new header, which goes on by the number of the entry. */
function addHub(build: Builder, entries: readonly Block[], ways: readonly Block[]): void {
  const hub = build.graph.addBlock();
  const numbers = new Map(entries.map((entry, number) => [entry, number]));
  const wanted = mergeValues(
    build,
    hub,
    ways.map(({ successors }) => build.constant(numbers.get(successors[0]) ?? 0)),
  );
  for (const entry of entries) {
    const places = ways.map((way) =>
      way.successors[0] === entry ? entry.predecessors.lastIndexOf(way) : -1,
    );
    // The ways are the entry's last predecessors.
    const kept = entry.predecessors.length - places.filter((place) => place >= 0).length;
    for (const phi of entry.phis) {
      const inputs = places.map((place) => (place < 0 ? build.undefined(phi.bits) : phi.inputs[place]));
      phi.inputs.splice(kept, Infinity, mergeValues(build, hub, inputs));
    }
    entry.predecessors.length = kept;
  }
  for (const way of ways) {
    way.successors = [hub];
    hub.predecessors.push(way);
  }
  build.block = hub;
  for (let number = 0; number < entries.length - 1; number++) {
    const rest = number === entries.length - 2 ? entries[number + 1] : build.graph.addBlock();
    build.branch(build.int("eq", wanted, number), entries[number], rest);
    build.block = rest;
  }
}
