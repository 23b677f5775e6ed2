/** Runs a graph: lane by lane before its control flow is lowered, and as one wave after. */
import type { Graph } from "../../src/graph/graph.ts";
import { resolve, type Block, type Node } from "../../src/graph/node.ts";
import { BOOL } from "../../src/graph/operations.ts";

export const LANES = 8;
const ALL = Array.from({ length: LANES }, (_, lane) => lane);
const JUNK = 0x5a5a5a5a;
/** Ends the trace of a lane that traps. */
export const TRAPPED = Infinity;
const MAX_STEPS = 1_000_000;

/** For each lane, what it stored and then what it returned. */
export type Traces = number[][];

function compute({ op }: Node, [a, b, c]: number[]): number {
  const results: Partial<Record<Node["op"], number | boolean>> = {
    add: a + b,
    sub: a - b,
    mul: Math.imul(a, b),
    and: a & b,
    or: a | b,
    xor: a ^ b,
    shl: a << b,
    lshr: a >>> b,
    eq: a === b,
    ne: a !== b,
    slt: a < b,
    sge: a >= b,
    sgt: a > b,
    sle: a <= b,
    ugt: a >>> 0 > b >>> 0,
    ule: a >>> 0 <= b >>> 0,
    ult: a >>> 0 < b >>> 0,
    uge: a >>> 0 >= b >>> 0,
    select: a ? b : c,
    perLane: a,
  };
  const result = results[op];
  if (result === undefined) throw new Error(`cannot run ${op}`);
  return typeof result === "boolean" ? -Number(result) : result | 0;
}

/** A VGPR holds a number that depends on the lane, and an SGPR one that does not. */
function given({ op, value, place, bits }: Node, lane: number): number {
  if (op === "constant") return value;
  if (op === "undefined") return bits === BOOL ? -(lane & 1) : JUNK;
  return place && "name" in place && place.name.startsWith("v") ? lane * 5 + 1 : 11;
}

export function runLanes(graph: Graph): Traces {
  return ALL.map((lane) => {
    const trace: number[] = [];
    const values = new Map<Node, number>();
    const variables: number[] = [];
    const read = (node: Node): number => values.get(resolve(node)) ?? given(resolve(node), lane);
    let from: Block | undefined;
    for (let block = graph.blocks.at(0); block?.exit;) {
      const place = from ? block.predecessors.indexOf(from) : 0;
      const incoming = block.phis.map((phi) => [phi, read(phi.inputs[place])] as const);
      for (const [phi, value] of incoming) values.set(phi, value);
      for (const node of block.nodes) {
        if (node.op === "store") trace.push(read(node.inputs[1]));
        else if (node.machine?.opcode === "S_TRAP") return [...trace, TRAPPED];
        else if (node.op === "writeVariable") variables[node.value] = read(node.inputs[0]);
        else if (node.op === "readVariable") values.set(node, variables[node.value]);
        else values.set(node, compute(node, node.inputs.map(read)));
      }
      const exit: Node = block.exit;
      if (block.successors.length === 0) trace.push(...exit.inputs.map(read));
      from = block;
      block = block.successors.at(exit.op === "branch" && !read(exit.inputs[0]) ? 1 : 0);
    }
    return trace;
  });
}

/** Holds values as the hardware does, and throws if something that is marked uniform is not. */
class Wave {
  readonly traces: Traces = ALL.map(() => []);
  private exec = ALL;
  private readonly registers = new Map<Node, number[]>();
  /** What the predecessors have copied for each phi. */
  private readonly incoming = new Map<Node, number[]>();

  run(graph: Graph): void {
    let block = graph.blocks.at(0);
    for (let steps = 0; block; steps++) {
      if (steps > MAX_STEPS) throw new Error("the wave does not end");
      this.enter(block);
      for (const node of block.nodes) {
        if (node.machine?.opcode !== "S_TRAP") this.execute(node);
        else {
          for (const lane of this.exec) this.traces[lane].push(TRAPPED);
          return;
        }
      }
      block = this.leave(block);
    }
  }

  private read(node: Node): number[] {
    if (!node.block) return ALL.map((lane) => given(node, lane));
    const values = this.registers.get(node);
    if (!values) throw new Error(`%${node.id} is read before it is written`);
    return values;
  }

  private write(file: Map<Node, number[]>, node: Node, values: number[], isWholeMask: boolean): void {
    const old = file.get(node);
    let next = values;
    if (node.bits === BOOL) {
      if (!isWholeMask) next = ALL.map((lane) => (this.exec.includes(lane) ? values[lane] : 0));
    } else if (node.divergent)
      next = ALL.map((lane) => (this.exec.includes(lane) ? values[lane] : (old?.[lane] ?? JUNK)));
    else next = ALL.map(() => this.uniform(node, values));
    file.set(node, next);
  }

  private uniform(node: Node, values: number[]): number {
    const first = values[this.exec[0]];
    if (this.exec.some((lane) => values[lane] !== first)) throw new Error(`%${node.id} is not uniform`);
    return first;
  }

  private enter({ phis, nodes }: Block): void {
    const copy = (phi: Node): void => {
      this.write(this.registers, phi, this.incoming.get(phi) ?? [], true);
    };
    phis.filter(({ bits }) => bits === BOOL).forEach(copy);
    for (const { machine, inputs } of nodes) {
      if (machine?.opcode === "SI_END_CF")
        this.exec = ALL.filter((lane) => this.exec.includes(lane) || this.read(inputs[0])[lane]);
    }
    if (this.exec.length === 0) throw new Error("a block runs with no lane on");
    phis.filter(({ bits }) => bits !== BOOL).forEach(copy);
  }

  private execute(node: Node): void {
    const inputs = node.inputs.map((input) => this.read(input));
    if (!node.divergent && node.bits > 0 && node.inputs.some(({ divergent }) => divergent))
      throw new Error(`%${node.id} is uniform, but an input is not`);
    if (node.op === "store") for (const lane of this.exec) this.traces[lane].push(inputs[1][lane]);
    else if (node.machine?.opcode === "S_AND_B32") this.exec = this.exec.filter((lane) => inputs[1][lane]);
    else if (node.op === "activeLanes")
      this.write(
        this.registers,
        node,
        ALL.map(() => -1),
        false,
      );
    else if (node.op !== "machine") {
      const values = ALL.map((lane) =>
        compute(
          node,
          inputs.map((input) => input[lane]),
        ),
      );
      this.write(this.registers, node, values, node.type === "bool");
    }
  }

  private leave(block: Block): Block | undefined {
    const { exit, successors } = block;
    for (const { phis, predecessors } of successors) {
      for (const phi of phis)
        this.write(this.incoming, phi, this.read(phi.inputs[predecessors.indexOf(block)]), true);
    }
    if (!exit || successors.length === 1) return successors[0];
    const [mask] = exit.inputs.map((input) => this.read(input));
    if (exit.op === "branch") return successors[this.uniform(exit, mask) ? 0 : 1];
    if (exit.op === "branchIfAny") return successors[this.exec.some((lane) => mask[lane]) ? 0 : 1];
    if (successors.length === 0) {
      for (const lane of this.exec) this.traces[lane].push(mask[lane]);
      return undefined;
    }
    const keeps = exit.machine?.opcode === "SI_IF";
    this.exec = this.exec.filter((lane) => (mask[lane] !== 0) === keeps);
    return successors[this.exec.length > 0 === keeps ? 0 : 1];
  }
}

export function runWave(graph: Graph): Traces {
  const wave = new Wave();
  wave.run(graph);
  return wave.traces;
}
