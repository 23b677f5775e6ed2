import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { FlowAnalysis } from "./flow-analysis.ts";
import { Block, Node, type NodeVariable } from "./node.ts";
import type { Operation, Type } from "./operations.ts";

/** One function, on its way from LLVM IR to MIR. */
export class Graph {
  readonly target: AmdgpuTarget;
  /** The first is the entry, and has no predecessors. */
  blocks: Block[] = [];
  nodeCount = 0;
  /** Whether the floating-point mode may change as it runs. Every node that reads the mode is then pinned. */
  changesMode = false;
  /** Whether all that changes is how narrow floats overflow. */
  changesOnlyOverflow = false;
  /** The width of each variable: see `Builder.readVariable`. */
  variables: number[] = [];
  /** The pieces of the IR values that debug info names. No pass looks at them, and they keep no node alive. */
  readonly pieces: { readonly node: Node; readonly variable: Required<NodeVariable> }[] = [];
  /** The nodes that need no block, so that each exists once: constants by value, the others by a key. */
  readonly constants = new Map<number, Node>();
  /** By the high half, then by the low one. */
  readonly wideConstants = new Map<number, Map<number, Node>>();
  readonly placeless = new Map<string | number, Node>();
  private analysis: FlowAnalysis | undefined = undefined;

  /** All of the machine function but its code: info, frame and stack objects. Selection adds the rest. */
  constructor(public fn: AmdgpuFunction) {
    this.target = amdgpu(fn);
  }

  /** Whether the mode may change in a way that matters to results of this type. */
  changesModeOf(type: Type): boolean {
    return this.changesMode && (!this.changesOnlyOverflow || type === "f16" || type === "v2f16");
  }

  addBlock(): Block {
    const block = new Block(this.blocks.length);
    this.blocks.push(block);
    return block;
  }

  /** A node that is in no block yet. */
  createNode(op: Operation, type: Type, bits: number, inputs: Node[]): Node {
    return new Node(this.nodeCount++, op, type, bits, inputs);
  }

  /** Makes these the blocks, in this order. */
  setBlocks(blocks: Block[]): void {
    this.blocks = blocks;
    blocks.forEach((block, index) => (block.index = index));
  }

  /** The edges, dominators and loops as they are now. */
  flow(): FlowAnalysis {
    if (!this.analysis?.describes(this.blocks)) this.analysis = new FlowAnalysis(this.blocks);
    return this.analysis;
  }
}
