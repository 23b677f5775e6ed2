/**
 * Adds code to a graph whose blocks are final. Its variables belong to the wave: a read gives what was last
 * written on the wave's way, whichever lanes were on.
 */
import type { DominatorTree } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import { isConstant } from "../graph/match.ts";
import { replace, resolve, type Block, type Node } from "../graph/node.ts";
import { BOOL } from "../graph/operations.ts";
import { promoteVariables } from "../graph/variables.ts";
import type { Loops } from "./layout.ts";
import { differsIn } from "./uniformity.ts";

export class WaveCode {
  private readonly divergentVariables = new Set<number>();
  private readonly openings = new Map<Block, Node[]>();
  private readonly logicNodes: Node[] = [];
  private readonly masksOfExec = new Map<Block, Node>();

  constructor(
    readonly build: Builder,
    readonly loops: Loops,
    readonly tree: DominatorTree,
  ) {}

  /** From here on, code goes at the end of this block. */
  moveTo(block: Block): void {
    this.build.block = block;
    this.build.origin = block.exit?.origin;
  }

  /** Code that goes before the block's own. It gets there with `placeOpenings`. */
  atStart<Result>(block: Block, make: () => Result): Result {
    const { block: current } = this.build;
    const { nodes } = block;
    this.moveTo(block);
    block.nodes = this.openings.get(block) ?? [];
    const result = make();
    this.openings.set(block, block.nodes);
    block.nodes = nodes;
    this.moveTo(current);
    return result;
  }

  placeOpenings(): void {
    for (const [block, nodes] of this.openings) block.nodes = nodes.concat(block.nodes);
    this.openings.clear();
  }

  addVariable(bits: number, isDivergent: boolean): number {
    const variable = this.build.addVariable(bits);
    if (isDivergent) this.divergentVariables.add(variable);
    return variable;
  }

  read(variable: number): Node {
    const value = this.build.readVariable(variable);
    value.divergent = this.divergentVariables.has(variable);
    return value;
  }

  /** A variable for a lane mask, which starts anew in each round of the loop that its reader is in. */
  addMask(reader: Block, initial: boolean): number {
    const { build } = this;
    const variable = this.addVariable(BOOL, true);
    this.atStart(this.loops.of(reader)?.header ?? build.graph.blocks[0], () => {
      build.writeVariable(variable, build.boolean(initial));
    });
    return variable;
  }

  /** Exec, as the current block has it. */
  activeLanes(): Node {
    const { build } = this;
    let mask = this.masksOfExec.get(build.block);
    if (!mask) this.masksOfExec.set(build.block, (mask = build.activeLanes()));
    mask.divergent = true;
    return mask;
  }

  logic(op: "and" | "or" | "xor", left: Node, right: Node): Node {
    const firstNew = this.build.graph.nodeCount;
    const node = this.build.op(op, "bool", [left, right]);
    if (node.id >= firstNew && node.block) {
      node.divergent = differsIn(node.block, left, this.loops) || differsIn(node.block, right, this.loops);
      this.logicNodes.push(node);
    }
    return node;
  }

  not(mask: Node): Node {
    return this.logic("xor", mask, this.build.boolean(true));
  }

  /** Turns the variables into SSA, and drops the first step of each mask, which is made from a constant. */
  finish(): void {
    const { graph } = this.build;
    this.placeOpenings();
    let mayHaveDead = graph.variables.length === 0;
    promoteVariables(graph, this.divergentVariables, this.tree);
    for (const node of this.logicNodes) {
      if (node.op !== "and" && node.op !== "or") continue;
      const [left, right] = node.inputs.map(resolve);
      const neutral = node.op === "and" ? -1 : 0;
      if (isConstant(left, neutral)) replace(node, right);
      else if (isConstant(right, neutral)) replace(node, left);
      mayHaveDead ||= node.replacement !== undefined;
    }
    if (mayHaveDead) removeDeadNodes(graph);
  }
}
