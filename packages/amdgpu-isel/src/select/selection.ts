/** What the rules for selecting a node have to work with. */
import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import { Block, NO_REGISTER, type Node } from "../graph/node.ts";
import { cpuName, findOpcode } from "../graph/opcodes.ts";
import { DWORD } from "../graph/operations.ts";
import { defOf } from "../mir.ts";
import { findAccumulators } from "./accumulators.ts";
import { assignBank } from "./banks.ts";
import { RuleBook } from "./rules.ts";
import { Output } from "./writing/output.ts";
import { Registers } from "./writing/registers.ts";
import { Values } from "./writing/values.ts";
import { InstructionWriter, type Argument, type WriteOptions } from "./writing/writer.ts";

/** A load that writes half of its register. */
interface HalfLoad {
  readonly suffix: string;
  /** What the register holds before. */
  readonly rest: Node;
}

/** Makes nodes that come just before the one being selected, and are selected next. */
class LateBuilder extends Builder {
  readonly rules: RuleBook = RuleBook.of(this.target);

  protected override append(node: Node): Node {
    for (const input of node.inputs) {
      input.uses++;
      if (input.divergent) node.divergent = true;
    }
    assignBank(this.target, this.rules, node);
    return super.append(node);
  }
}

export class Selection {
  readonly target: AmdgpuTarget;
  readonly rules: RuleBook;
  readonly registers: Registers;
  readonly out: Output;
  readonly values: Values;
  readonly writer: InstructionWriter;
  /** A node that it makes is selected only if something uses its register, like any other. */
  readonly build: Builder;
  /** The results after the first that are used, for each machine node that has not been selected yet. */
  readonly laterResults = new Map<Node, Node[]>();
  /** The loads that are yet to be selected, and are to write half of a register. */
  readonly halfLoads = new Map<Node, HalfLoad>();
  private readonly places = new Map<Node, number>();

  constructor(readonly graph: Graph) {
    this.target = graph.target;
    this.rules = RuleBook.of(this.target);
    this.registers = new Registers(this.target, findAccumulators(graph));
    this.out = new Output(this.target);
    this.values = new Values(graph, graph.flow().forest, this.registers, this.out);
    this.build = new LateBuilder(graph, new Block(0));
    this.writer = new InstructionWriter(this.target, this.build, this.registers, this.values, this.out);
  }

  /** One instruction with one result. `name` is as `findOpcode` takes it. */
  write(name: string, result: Node | undefined, sources: readonly Argument[], options?: WriteOptions): void {
    this.writer.write(this.opcode(name), [result], sources, options);
  }

  has(name: string): boolean {
    return findOpcode(this.target, name) !== undefined;
  }

  opcode(name: string): AmdgpuOpcode {
    return findOpcode(this.target, name) ?? this.refuse(`has no instruction ${name}`);
  }

  /** `problem` follows the CPU's name. */
  refuse(problem: string): never {
    const { origin } = this.build;
    const location = origin ? { line: origin.line, column: origin.column } : { line: this.graph.fn.line };
    throw unsupported({ message: `${cpuName(this.target)} ${problem}`, location });
  }

  /** A value that exists only between two instructions of one group. */
  temporary(bits: number, inVgpr: boolean): Node {
    const node = this.graph.createNode("machine", "bits", bits, []);
    node.block = this.values.block;
    node.inVgpr = inVgpr;
    return node;
  }

  /** Writes an instruction whose result is a temporary in a VGPR. */
  computed(name: string, sources: readonly Argument[]): Node {
    const result = this.temporary(DWORD, true);
    this.write(name, result, sources);
    return result;
  }

  /** Gives a node the value of one that `build` has made for it. */
  alias(node: Node, value: Node): void {
    const isFresh =
      value.id > node.id && value.uses === 0 && value.register === NO_REGISTER && value.block !== undefined;
    if (isFresh && value.op !== "part" && value.inVgpr === node.inVgpr) value.register = node.register;
    else this.values.move(defOf(node.register), value, node.inVgpr);
  }

  /** Where a node that is yet to be selected stands in the current block. */
  placeOf(node: Node): number {
    if (!this.places.has(node))
      this.values.block.nodes.forEach((each, place) => this.places.set(each, place));
    return this.places.get(node) ?? 0;
  }

  /** Whether folding `inner` into `outer` saves an instruction, and moves no work to a busier place or unit. */
  absorbs(outer: Node, inner: Node): boolean {
    return (
      inner.effect === "none" &&
      inner.uses === 1 &&
      inner.block === outer.block &&
      inner.inVgpr === outer.inVgpr
    );
  }
}
