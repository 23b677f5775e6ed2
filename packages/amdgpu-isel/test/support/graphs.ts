/** Graphs for tests of control flow. */
import { amdgpuTarget } from "@wavesmith/amdgpu-machine";
import { plainFunction } from "@wavesmith/llvm-ir";
import { emptyFunction } from "../../src/abi/machine-function.ts";
import { Builder } from "../../src/graph/builder.ts";
import { Graph } from "../../src/graph/graph.ts";
import type { Node } from "../../src/graph/node.ts";

export class TestBuilder extends Builder {
  readonly lane = this.liveIn(this.target.vgpr(0));
  readonly scalar = this.liveIn(this.target.sgpr(16));

  constructor() {
    const target = amdgpuTarget({ triple: "amdgcn-amd-amdhsa", cpu: "gfx1200" });
    const graph = new Graph(emptyFunction(plainFunction("f"), target, 1));
    super(graph, graph.addBlock());
  }

  record(value: Node): void {
    this.store(this.constant(0), value, { addressSpace: 3, bytes: 4, alignment: 4, flags: [] });
  }

  return(value: Node): void {
    this.finish(
      this.machine("SI_RETURN", [], { reads: [[this.target.vgpr(0), value]], effect: "clobbers" }),
      [],
    );
  }

  trap(): void {
    this.machine("S_TRAP", [2], { effect: "clobbers" });
    this.unreachable();
  }

  hasBit(value: Node, bit: number): Node {
    return this.int("ne", this.int("and", value, 1 << bit), 0);
  }
}

const NUMBERS = 5;
const BOOLEANS = 3;
/** How often a lane may take each edge that goes back. */
const ROUNDS = 3;

/** Any shape of control flow over variables. `below(n)` gives a random number under n. */
export function randomGraph(below: (limit: number) => number, traps = false): Graph {
  const build = new TestBuilder();
  const { graph } = build;
  const blocks = Array.from({ length: 2 + below(below(3) === 0 ? 24 : 8) }, () => graph.addBlock());
  const divergence = 2 + below(10);
  const loopiness = below(4);
  const reach = 2 + below(6);
  const variable = (value: Node): number => {
    const made = build.addVariable(value.bits);
    build.writeVariable(made, value);
    return made;
  };
  const numbers = Array.from({ length: NUMBERS }, (_, index) =>
    variable(build.int("add", build.scalar, index)),
  );
  const booleans = Array.from({ length: BOOLEANS }, (_, bit) => variable(build.hasBit(build.scalar, bit)));
  const counters = blocks.map(() => variable(build.constant(0)));
  build.jump(blocks[0]);

  const number = (): Node => {
    if (below(divergence) === 0) return build.lane;
    return below(4) === 0 ? build.constant(below(50)) : build.readVariable(numbers[below(NUMBERS)]);
  };
  const boolean = (): Node => {
    const kind = below(8);
    if (kind < 2) return build.readVariable(booleans[below(BOOLEANS)]);
    if (kind === 2) return build.not(boolean());
    return build.hasBit(build.int("add", number(), number()), below(4));
  };
  const statement = (): void => {
    const kind = below(8);
    if (kind < 3)
      build.writeVariable(
        numbers[below(NUMBERS)],
        below(3) ? build.int("add", number(), number()) : number(),
      );
    else if (kind < 5)
      build.writeVariable(booleans[below(BOOLEANS)], below(2) ? boolean() : build.boolean(below(2) === 0));
    else build.record(kind === 5 ? build.select(boolean(), number(), build.constant(77)) : number());
  };
  blocks.forEach((block, index) => {
    build.block = block;
    for (let left = below(4); left > 0; left--) statement();
    const ahead = blocks.length - 1 - index;
    const later = (): typeof block => blocks[index + 1 + below(Math.min(ahead, reach))];
    if (traps && index > 0 && below(ahead > 1 ? 6 : 3) === 0) build.trap();
    else if (ahead === 0 || (index > 1 && below(14) === 0)) build.return(number());
    else if (below(8) < loopiness) {
      const count = build.int("add", build.readVariable(counters[index]), 1);
      build.writeVariable(counters[index], count);
      const mayRepeat = build.int("slt", count, ROUNDS + 1);
      const repeats = below(3) ? build.op("and", "bool", [mayRepeat, boolean()]) : mayRepeat;
      build.branch(repeats, blocks[Math.max(0, index - below(reach))], later());
    } else if (below(4) === 0) build.jump(later());
    else if (below(2) === 0) build.branch(boolean(), blocks[index + 1], later());
    else build.branch(boolean(), later(), later());
  });
  return graph;
}
