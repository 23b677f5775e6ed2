/** Making new blocks after registers are allocated. */
import { amdgpu, reservedRegisters, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { liveOut, stepBackward, type Block, type Instruction } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { CERTAIN } from "./flow-graph.ts";
import { liveInList } from "./moves.ts";

/** Makes blocks with ids that the function does not use yet. */
export class BlockMaker {
  private nextId: number;

  constructor(private readonly fn: AmdgpuFunction) {
    this.nextId = fn.blocks.reduce((most, { id }) => Math.max(most, id), 0) + 1;
  }

  /** A block that goes on to this one, if any, and has the same live-ins. */
  make(instructions: readonly Instruction[], successor?: Block): Block {
    const successors = successor ? [{ block: successor.id, probability: CERTAIN }] : [];
    const liveIns = successor?.liveIns ?? [];
    return {
      id: this.nextId++,
      irBlock: undefined,
      attributes: undefined,
      successors,
      liveIns,
      instructions,
      line: 0,
    };
  }

  /** Cuts a block before each of these instructions, given by rising indices. Each piece falls into the next. */
  split(block: Block, cuts: readonly number[]): Block[] {
    if (cuts.length === 0) return [block];
    const { fn } = this;
    const live = liveOut(fn, block);
    const reserved = reservedRegisters(fn);
    const pieces: Block[] = [];
    let { successors } = block;
    for (let index = cuts.length - 1; index >= 0; index--) {
      const instructions = block.instructions.slice(cuts[index], cuts.at(index + 1));
      for (const each of instructions.toReversed()) stepBackward(live, each);
      const liveIns = liveInList(amdgpu(fn), live.deleteAll(reserved));
      const piece = changeBlock(this.make(instructions), { successors, liveIns });
      pieces.push(piece);
      successors = [{ block: piece.id, probability: CERTAIN }];
    }
    pieces.push(changeBlock(block, { instructions: block.instructions.slice(0, cuts[0]), successors }));
    return pieces.reverse();
  }
}
