/**
 * Which blocks dominate which. Semidominators are found as Lengauer and Tarjan do; a block's immediate dominator is
 * then its nearest ancestor that is not below its semidominator. All arrays are indexed by preorder number.
 */
import type { IrBlock } from "../model/code.ts";

const UNREACHED = -1;

export class Dominance {
  /** The blocks that can be reached, in reverse postorder. */
  readonly order: number[] = [];
  private readonly numberOf: Int32Array;
  /** A block dominates those whose `enter` lies in its own `size` places from its own. */
  private readonly enter: Int32Array;
  private readonly size: Int32Array;

  constructor(private readonly blocks: readonly IrBlock[]) {
    this.numberOf = new Int32Array(blocks.length).fill(UNREACHED);
    const { preorder, parent } = this.search();
    const dominator = this.findDominators(preorder, parent);
    const count = preorder.length;
    this.size = new Int32Array(count).fill(1);
    this.enter = new Int32Array(count);
    const used = new Int32Array(count).fill(1);
    for (let node = count - 1; node > 0; node--) this.size[dominator[node]] += this.size[node];
    for (let node = 1; node < count; node++) {
      this.enter[node] = this.enter[dominator[node]] + used[dominator[node]];
      used[dominator[node]] += this.size[node];
    }
  }

  isReached(block: number): boolean {
    return this.numberOf[block] !== UNREACHED;
  }

  /** `block` must be reached. */
  dominates(dominator: number, block: number): boolean {
    const node = this.numberOf[dominator];
    if (node === UNREACHED) return false;
    const distance = this.enter[this.numberOf[block]] - this.enter[node];
    return distance >= 0 && distance < this.size[node];
  }

  /** Successors are taken last first, so that the order keeps them as they are written. */
  private search(): { preorder: number[]; parent: number[] } {
    const { blocks, numberOf, order } = this;
    const preorder = [0];
    const parent = [0];
    const taken = new Int32Array(blocks.length);
    const path = [0];
    numberOf[0] = 0;
    while (path.length > 0) {
      const block = path[path.length - 1];
      const { successors } = blocks[block];
      if (taken[block] === successors.length) {
        order.push(block);
        path.pop();
        continue;
      }
      const successor = successors[successors.length - ++taken[block]];
      if (numberOf[successor] !== UNREACHED) continue;
      numberOf[successor] = preorder.push(successor) - 1;
      parent.push(numberOf[block]);
      path.push(successor);
    }
    order.reverse();
    return { preorder, parent };
  }

  private findDominators(preorder: readonly number[], parent: readonly number[]): number[] {
    const semi = preorder.map((_, node) => node);
    const least = semi.slice();
    const ancestor = parent.slice();
    const path: number[] = [];
    for (let node = preorder.length - 1; node > 0; node--) {
      for (const predecessor of this.blocks[preorder[node]].predecessors) {
        const from = this.numberOf[predecessor];
        if (from === UNREACHED) continue;
        for (let step = from; ancestor[step] > node; step = ancestor[step]) path.push(step);
        for (let step = path.pop(); step !== undefined; step = path.pop()) {
          least[step] = Math.min(least[step], least[ancestor[step]]);
          ancestor[step] = ancestor[ancestor[step]];
        }
        semi[node] = Math.min(semi[node], least[from]);
      }
      least[node] = semi[node];
    }
    const dominator = parent.slice();
    for (let node = 1; node < preorder.length; node++) {
      while (dominator[node] > semi[node]) dominator[node] = dominator[dominator[node]];
    }
    return dominator;
  }
}
