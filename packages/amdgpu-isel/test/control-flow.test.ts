import { describe, expect, it } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { lowerControlFlow } from "../src/flow/lower.ts";
import type { Graph } from "../src/graph/graph.ts";
import type { Node } from "../src/graph/node.ts";
import { promoteVariables } from "../src/graph/variables.ts";
import { randomGraph, TestBuilder } from "./support/graphs.ts";
import { runLanes, runWave, TRAPPED } from "./support/wave.ts";

/** Lowers the graph, and checks that the wave does what each lane did. */
function lower(graph: Graph): void {
  const expected = runLanes(graph);
  promoteVariables(graph);
  expect(runLanes(graph)).toEqual(expected);
  lowerControlFlow(graph);
  expect(runWave(graph)).toEqual(expected);
}

/** What changes exec or branches, block by block. */
function outline({ blocks }: Graph): string[] {
  const name = (node: Node | undefined) => node?.machine?.opcode ?? (node?.op === "branch" ? "branch" : "");
  return blocks.map(({ nodes, exit }) => [...nodes, exit].map(name).filter(Boolean).join(" "));
}

/** Each block changes one variable and records it. `ways` gives its successors, and the last block returns. */
function shaped(ways: number[][], uniformBlocks: number[] = []): Graph {
  const build = new TestBuilder();
  const blocks = [...ways, []].map(() => build.graph.addBlock());
  const variable = build.addVariable(32);
  build.writeVariable(variable, build.lane);
  build.jump(blocks[0]);
  blocks.forEach((block, index) => {
    build.block = block;
    const value = build.int("add", build.readVariable(variable), 7);
    build.writeVariable(variable, value);
    build.record(value);
    const [first, second] = (ways.at(index) ?? []).map((way) => blocks[way]);
    const tested = uniformBlocks.includes(index) ? build.scalar : value;
    if (index === ways.length) build.return(value);
    else if (ways[index].length === 1) build.jump(first);
    else if (first.index <= block.index) build.branch(build.int("slt", tested, 60), first, second);
    else build.branch(build.hasBit(tested, index % 3), first, second);
  });
  return build.graph;
}

function outlineOf(ways: number[][], uniformBlocks?: number[]): string[] {
  const graph = shaped(ways, uniformBlocks);
  lower(graph);
  return outline(graph).slice(1);
}

describe("lowerControlFlow", () => {
  it("keeps what each lane does, on random graphs", { timeout: 60_000 }, () => {
    for (let seed = 0; seed < 400; seed++) {
      const random = new Random(seed);
      lower(randomGraph((limit) => random.below(limit)));
    }
  });

  it("traps just if a lane does, and has done all that lane's work by then", { timeout: 60_000 }, () => {
    for (let seed = 0; seed < 200; seed++) {
      const random = new Random(seed);
      const graph = randomGraph((limit) => random.below(limit), true);
      const expected = runLanes(graph);
      promoteVariables(graph);
      lowerControlFlow(graph);
      const traces = runWave(graph);
      if (!expected.flat().includes(TRAPPED)) expect(traces).toEqual(expected);
      else {
        const done = traces.map((trace) => trace.filter((each) => each !== TRAPPED));
        expect(done).toEqual(expected.map((trace, lane) => trace.slice(0, done[lane].length)));
        const isDone = (trace: number[], lane: number) =>
          trace.includes(TRAPPED) && expected[lane][done[lane].length] === TRAPPED;
        expect(traces.some(isDone)).toBe(true);
      }
    }
  });

  it("leaves uniform branches alone, also inside a divergent one", () => {
    expect(outlineOf([[1, 2], [3], [3]], [0])).toEqual(["branch", "", "", "SI_RETURN"]);
    expect(outlineOf([[1, 4], [2, 3], [4], [4]], [1])).toEqual([
      "SI_IF",
      "branch",
      "",
      "",
      "SI_END_CF SI_RETURN",
    ]);
  });

  it("puts early returns first, so that their regions do not nest", () => {
    expect(
      outlineOf([[1, 4], [2, 5], [3, 6], [7], [7], [7], [7]])
        .slice(0, 3)
        .join(),
    ).toMatch(/^SI_\w+,,SI_END_CF/);
  });

  it("ends nested branches to one block only once", () => {
    expect(outlineOf([[1, 3], [2, 3], [3]])).toEqual(["SI_IF", "SI_IF", "", "SI_END_CF SI_RETURN"]);
  });

  it("adds one block for an else", () => {
    expect(outlineOf([[1, 2], [3], [3]])).toEqual([
      "SI_IF",
      "",
      "SI_END_CF SI_LOOP",
      "",
      "SI_END_CF SI_RETURN",
    ]);
  });

  it("needs no flow block and no mask phi for a loop with a break", () => {
    const graph = shaped([
      [1, 3],
      [2, 3],
      [0, 3],
    ]);
    lower(graph);
    expect(outline(graph)).toEqual(["", "SI_IF", "SI_IF", "SI_IF", "SI_END_CF SI_RETURN"]);
    expect(graph.blocks.flatMap(({ phis }) => phis).filter(({ bits }) => bits === 1)).toEqual([]);
  });

  it("keeps the counter of a divergent loop uniform inside it, and per lane after it", () => {
    const build = new TestBuilder();
    const [loop, after] = [build.graph.addBlock(), build.graph.addBlock()];
    build.jump(loop);
    build.block = loop;
    const counter = build.phi(loop, 32);
    const next = build.int("add", counter, 1);
    counter.inputs = [build.constant(0), next];
    build.branch(build.int("slt", next, build.lane), loop, after);
    build.block = after;
    const square = build.int("mul", next, next);
    build.return(square);
    lower(build.graph);
    expect([counter.divergent, next.divergent, square.divergent]).toEqual([false, false, true]);
    expect(square.inputs.map(({ op }) => op)).toEqual(["perLane", "perLane"]);
  });

  it("runs a short arm in all lanes, and selects its result", () => {
    const build = new TestBuilder();
    const [arm, join] = [build.graph.addBlock(), build.graph.addBlock()];
    build.branch(build.hasBit(build.lane, 0), arm, join);
    build.block = arm;
    const square = build.int("mul", build.lane, build.lane);
    build.jump(join);
    build.block = join;
    const phi = build.phi(join, 32);
    phi.inputs = [build.scalar, square];
    build.return(phi);
    lower(build.graph);
    expect(outline(build.graph)).toEqual(["SI_RETURN"]);
  });

  it("takes a long chain of branches without recursion", { timeout: 60_000 }, () => {
    const graph = shaped(Array.from({ length: 8000 }, (_, index) => [index + 1, 8000]));
    promoteVariables(graph);
    lowerControlFlow(graph);
    expect(outline(graph).filter((each) => each.includes("SI_END_CF"))).toHaveLength(1);
  });

  it("refuses a loop with too many entrances", () => {
    const count = 600;
    const tests = Array.from({ length: count }, (_, index) => [index + 1, count + index]);
    const cycle = tests.map((_, index) => (index === count - 1 ? [count, 2 * count] : [count + index + 1]));
    expect(() => {
      lowerControlFlow(shaped([...tests, ...cycle]));
    }).toThrow("'f' has a loop with more than 500 entrances");
  });
});

it("keeps a graph's analysis until an edge changes", () => {
  const graph = shaped([[1, 2], [2]]);
  const before = graph.flow();
  expect(graph.flow()).toBe(before);
  expect(before.forest.loops).toEqual([]);
  graph.blocks[2].successors[0] = graph.blocks[1];
  expect(graph.flow().forest.loops.map(({ header }) => header)).toEqual([1]);
});
