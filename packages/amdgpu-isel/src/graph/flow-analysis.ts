/** What follows from a graph's edges alone. Each part is worked out once, and serves every pass until an edge changes. */
import {
  dominators,
  findLoops,
  type ControlFlow,
  type DominatorTree,
  type LoopForest,
} from "@wavesmith/mir-core";
import { controlFlowOf } from "@wavesmith/mir-core/internal";
import type { Block } from "./node.ts";

/** All is by block index. It goes on describing the edges as they were when it was made. */
export class FlowAnalysis {
  readonly cfg: ControlFlow;
  private readonly edges: number[][];
  private knownTree: DominatorTree | undefined = undefined;
  private knownForest: LoopForest | undefined = undefined;

  constructor(blocks: readonly Block[]) {
    this.edges = blocks.map(({ successors }) => successors.map(({ index }) => index));
    this.cfg = controlFlowOf(this.edges);
  }

  get tree(): DominatorTree {
    return (this.knownTree ??= dominators(this.cfg));
  }

  get forest(): LoopForest {
    return (this.knownForest ??= findLoops(this.cfg));
  }

  /** Comparing the edges costs little, and spares the passes from saying when they change one. */
  describes(blocks: readonly Block[]): boolean {
    if (blocks.length !== this.edges.length) return false;
    for (let index = 0; index < blocks.length; index++) {
      const { successors } = blocks[index];
      const known = this.edges[index];
      if (successors.length !== known.length) return false;
      for (let way = 0; way < known.length; way++) if (successors[way].index !== known[way]) return false;
    }
    return true;
  }
}
