/**
 * A forecast of which values will be in vector registers, for passes that run before uniformity is known.
 *
 * It follows the flow of data, and takes a phi to differ between lanes if the branch above it does. It steers only
 * choices between forms with the same value, so a wrong guess costs time and nothing else.
 */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { DominatorTree } from "@wavesmith/mir-core";
import type { Graph } from "../graph/graph.ts";
import { arrivesInVgpr, type Block, type Node } from "../graph/node.ts";
import { isFloat } from "../graph/operations.ts";

/** A node is at least as far down this list as its inputs. */
const Bank = { Scalar: 1, UniformVector: 2, Divergent: 3 } as const;
/** Each round takes a value past one more back edge. */
const MAX_ROUNDS = 3;

export class LikelyBanks {
  /** By node id; 0 for a node that has not been seen. */
  private banks: Uint8Array;

  constructor(
    private readonly graph: Graph,
    { preorder, parent }: DominatorTree,
  ) {
    this.banks = new Uint8Array(2 * graph.nodeCount);
    for (const node of graph.placeless.values()) this.note(node);
    const blocks = preorder.map((index) => graph.blocks[index]);
    const rises = (phi: Node, block: Block): boolean => {
      const fork = block.index === 0 ? undefined : graph.blocks[parent[block.index]];
      const isParted = fork?.exit?.op === "branch" && this.banks[fork.exit.inputs[0].id] === Bank.Divergent;
      const isJoin = isParted && block.predecessors.every(({ index }) => index < block.index);
      const before = this.banks[phi.id];
      this.note(phi);
      if (isJoin) this.banks[phi.id] = Bank.Divergent;
      return this.banks[phi.id] > Math.max(before, Bank.Scalar);
    };
    for (let round = 0; round < MAX_ROUNDS; round++) {
      for (const block of blocks) {
        for (const phi of block.phis) rises(phi, block);
        const { nodes } = block;
        for (let at = 0; at < nodes.length; at++)
          if (this.banks[nodes[at].id] !== Bank.Divergent) this.note(nodes[at]);
      }
      let hasRisen = false;
      for (const block of blocks) for (const phi of block.phis) if (rises(phi, block)) hasRisen = true;
      if (!hasRisen) break;
    }
  }

  isVector({ id }: Node): boolean {
    return this.banks[id] > Bank.Scalar;
  }

  /** To be called for each new node, after its inputs. */
  note(node: Node): void {
    if (node.id >= this.banks.length) {
      const larger = new Uint8Array(2 * this.graph.nodeCount);
      larger.set(this.banks);
      this.banks = larger;
    }
    let bank = this.ownBank(node);
    const { inputs } = node;
    for (let place = 0; place < inputs.length && bank < Bank.Divergent; place++)
      bank = Math.max(bank, this.banks[inputs[place].id]);
    const isReadBack = bank === Bank.UniformVector && (node.op === "fptoui" || node.op === "fptosi");
    this.banks[node.id] = isReadBack || node.machine?.divergence === "never" ? Bank.Scalar : bank;
  }

  private ownBank(node: Node): number {
    const { op, type, access, machine } = node;
    switch (op) {
      case "liveIn":
        return arrivesInVgpr(node) ? Bank.Divergent : Bank.Scalar;
      case "atomic":
        return Bank.Divergent;
      case "machine":
        return machine?.divergence === "always" ? Bank.Divergent : Bank.UniformVector;
      case "load": {
        const space = access?.addressSpace;
        if (space === AddressSpace.Private || space === AddressSpace.Flat) return Bank.Divergent;
        return space === AddressSpace.Constant || access?.isUnclobbered ? Bank.Scalar : Bank.UniformVector;
      }
      default:
        return isFloat(type) ? Bank.UniformVector : Bank.Scalar;
    }
  }
}
