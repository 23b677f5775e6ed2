/** The builder for passes that rewrite integer arithmetic. It reuses equal nodes, and forecasts the bank of new ones. */
import type { DominatorTree, LoopForest } from "@wavesmith/mir-core";
import type { Graph } from "../../graph/graph.ts";
import type { Block, Node } from "../../graph/node.ts";
import { QWORD } from "../../graph/operations.ts";
import { Balance } from "./balance.ts";
import { Counters } from "./counters.ts";
import { LikelyBanks } from "../likely-banks.ts";
import { NumberingBuilder } from "../numbering.ts";

export class IntegerBuilder extends NumberingBuilder {
  readonly banks: LikelyBanks;
  readonly balance: Balance;
  readonly counters: Counters;

  constructor(graph: Graph, tree: DominatorTree, forest: LoopForest) {
    super(graph, tree);
    this.banks = new LikelyBanks(graph, tree);
    this.balance = new Balance(graph, this.banks, forest);
    this.counters = new Counters(this, this.banks, tree, forest);
  }

  /** Visits each node after all that dominate it. What `visit` builds comes just before that node. */
  rewrite(visit: (node: Node) => void): void {
    this.forgetValues();
    for (const index of this.tree.preorder) {
      this.rebuild(this.graph.blocks[index], (node) => {
        visit(node);
        if (!node.replacement && isSumOrProduct(node)) this.rememberValue(node);
        return true;
      });
    }
    this.counters.close();
  }

  /** Builds at the end of another block. */
  at(block: Block, make: () => Node): Node {
    const current = this.block;
    this.block = block;
    const node = make();
    this.block = current;
    return node;
  }

  protected override append(node: Node): Node {
    this.banks.note(node);
    return super.append(node);
  }
}

function isSumOrProduct({ op, bits }: Node): boolean {
  return (
    op === "add" ||
    op === "sub" ||
    op === "mul" ||
    op === "shl" ||
    op === "ashr" ||
    (op === "pack" && bits === QWORD)
  );
}
