/** Making new blocks after registers are allocated. */
import { reservedRegisters, type AmdgpuFunction } from "@wavesmith/amdgpu-target/internal";
import { recomputeLiveIns, type Block, type Instruction } from "@wavesmith/mir-core";
import { CERTAIN } from "./flow-graph.ts";

/** Makes blocks with ids that the function does not use yet. */
export class BlockMaker {
  private nextId: number;

  constructor(private readonly fn: AmdgpuFunction) {
    this.nextId = fn.blocks.reduce((most, { id }) => Math.max(most, id), 0) + 1;
  }

  /** A block that goes on to this one, if any. */
  make(instructions: readonly Instruction[], successor?: number): Block {
    const successors = successor === undefined ? [] : [{ block: successor, probability: CERTAIN }];
    return { id: this.nextId++, successors, liveIns: [], instructions, line: 0 };
  }

  /** Cuts a block before each of these instructions, given by rising indices. Each piece falls into the next. */
  split(block: Block, cuts: readonly number[]): Block[] {
    const pieces: Block[] = [];
    let rest = block;
    cuts.forEach((cut, index) => {
      const next = { ...this.make([]), successors: block.successors };
      const instructions = block.instructions.slice(index === 0 ? 0 : cuts[index - 1], cut);
      pieces.push({ ...rest, instructions, successors: [{ block: next.id, probability: CERTAIN }] });
      rest = next;
    });
    pieces.push(cuts.length === 0 ? block : { ...rest, instructions: block.instructions.slice(cuts.at(-1)) });
    return pieces;
  }

  /** The function with these blocks. The new ones get their live-in lists here. */
  finish(blocks: readonly Block[]): AmdgpuFunction {
    const fn = { ...this.fn, blocks };
    return fn.properties.tracksRegLiveness ? recomputeLiveIns(fn, reservedRegisters(fn)) : fn;
  }
}
