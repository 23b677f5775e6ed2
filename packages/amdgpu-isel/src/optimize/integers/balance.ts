/** Rough sums of the work of the scalar and the vector unit. Moving work to the scalar one gains only while it has less. */
import { costOf } from "@wavesmith/amdgpu-machine";
import type { LoopForest } from "@wavesmith/mir-core";
import type { Graph } from "../../graph/graph.ts";
import type { Block } from "../../graph/node.ts";
import { RuleBook } from "../../select/rules.ts";
import type { LikelyBanks } from "../likely-banks.ts";

/** How often a loop is taken to repeat. */
const ROUNDS = 8;
const MAX_DEPTH = 6;

export class Balance {
  /** How much longer the vector unit works, in scalar instructions. */
  private lead = 0;
  private readonly vectorRate: number;

  constructor(
    { blocks, target }: Graph,
    banks: LikelyBanks,
    private readonly forest: LoopForest,
  ) {
    const rules = RuleBook.of(target);
    const scalarCost = costOf(target, "S_ADD_I32").busy;
    this.vectorRate = costOf(target, "V_ADD_U32_e64").busy / scalarCost;
    for (const block of blocks) {
      let lead = block.exit?.op === "branch" ? -1 : 0;
      for (let at = 0; at < block.nodes.length; at++) {
        const node = block.nodes[at];
        if (node.type === "bits" && node.op !== "select" && (!node.machine || node.access)) continue;
        const isVector = node.type !== "bool" && banks.isVector(node);
        const opcode = isVector ? rules.choose(node.op, node.type).vector : undefined;
        const cost = !isVector
          ? -1
          : opcode
            ? costOf(target, opcode.name).busy / scalarCost
            : this.vectorRate;
        lead += node.type === "i64" && (node.op === "add" || node.op === "sub") ? 2 * cost : cost;
      }
      this.lead += lead * this.weight(block);
    }
  }

  /** Tells whether it pays to run that many more scalar instructions for that many fewer vector ones, and if so counts them. */
  trade(block: Block, scalars: number, vectors: number): boolean {
    const weight = this.weight(block);
    if (scalars > 0 && this.lead <= scalars * weight) return false;
    this.lead -= (scalars + vectors * this.vectorRate) * weight;
    return true;
  }

  private weight({ index }: Block): number {
    return ROUNDS ** Math.min(this.forest.innermost[index]?.depth ?? 0, MAX_DEPTH);
  }
}
