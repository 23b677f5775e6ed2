/**
 * Brings every branch within reach of its target, which is 128 KiB either way.
 *
 * A branch that falls short goes by way of relays: blocks of one `S_BRANCH` each, which lie in islands
 * between the other blocks and are shared by all branches to one target. Unlike a jump through a
 * register, this needs no SGPRs, leaves SCC alone and makes no hazard, so it can be the last pass.
 */
import { amdgpu, DWORD_BYTES, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { printable, unsupported } from "@wavesmith/diagnostics";
import { isInsideBundle, type Block, type Instruction } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { codeBytes, mostCodeBytes } from "../object/machine-code.ts";
import { alignAssembly } from "./aligned-assembly.ts";
import { avoidFaultyOffsets } from "./branch-offsets.ts";
import { branchTo, retargeted, targetOf } from "./branches.ts";
import { lastCodeBefore } from "./flow-graph.ts";
import { BlockMaker } from "./split.ts";

const REACH = 0x8000 * DWORD_BYTES - DWORD_BYTES;
/** No instruction is longer. */
const LONGEST_INSTRUCTION = 20;
/** There is a place for an island in each stretch of this length. */
const ISLAND_SPACING = REACH / 8;
/** A new hop stays this short, so that it still reaches when the islands on its way have grown. */
const HOP = (3 * REACH) / 4;
const CLAUSE_LENGTH_MASK = 0x3f;

/** A block, or a relay, at its place in the code. */
interface Stretch {
  readonly block: Block;
  readonly bytes: number;
  /** The relays that follow the block, by the block that they lead to in the end. */
  readonly island: Map<Stretch, Stretch>;
  readonly exits: readonly Exit[];
  offset: number;
}

interface Exit {
  /** The index of the branch, and its distance from the start of its block. */
  readonly at: number;
  readonly offset: number;
  readonly target: number;
  /** The relay that it goes to first, if any. */
  via: Stretch | undefined;
}

/** Relays move code, and so does the way round a faulty offset. Each may make work for the other. */
export function relaxBranches(fn: AmdgpuFunction): AmdgpuFunction {
  for (let current = alignAssembly(fn); ;) {
    const relaxed = addRelays(current);
    current = avoidFaultyOffsets(relaxed);
    if (current === relaxed) return current;
  }
}

function addRelays(fn: AmdgpuFunction): AmdgpuFunction {
  // This spares most functions the work of finding their instructions' sizes.
  if (mostCodeBytes(fn, LONGEST_INSTRUCTION) <= REACH) return fn;
  const relaxer = new Relaxer(fn);
  return relaxer.relax() ? relaxer.finish() : fn;
}

class Relaxer {
  private readonly maker: BlockMaker;
  private readonly stretches: readonly Stretch[];
  private readonly byId: ReadonlyMap<number, Stretch>;
  /** The stretches that an island may follow, in order. */
  private anchors: readonly Stretch[] = [];

  constructor(private readonly fn: AmdgpuFunction) {
    this.maker = new BlockMaker(fn);
    this.stretches = fn.blocks.flatMap((block) => this.measure(block));
    this.byId = new Map(this.stretches.map((stretch) => [stretch.block.id, stretch]));
  }

  /** Whether any branch fell short. New relays may put other branches out of reach, so it goes round. */
  relax(): boolean {
    for (let isChanged = false; ; isChanged = true) {
      const all = this.assignOffsets();
      if (!isChanged) this.anchors = this.chooseAnchors();
      const short = all.flatMap((from) =>
        from.exits.filter((exit) => !this.reaches(from, exit)).map((exit) => ({ from, exit })),
      );
      if (short.length === 0) return isChanged;
      for (const { from, exit } of short) this.relay(from, exit);
    }
  }

  finish(): AmdgpuFunction {
    const blocks = this.stretches.flatMap((stretch, index) => {
      const block = redirected(stretch);
      const relays = Array.from(stretch.island.values(), redirected);
      const following = this.stretches.at(index + 1)?.block;
      if (relays.length === 0 || !following || !this.fallsThrough(block)) return [block, ...relays];
      const bridge = this.maker.make([branchTo(this.fn.target, following.id)], following);
      const isAlsoNamed = block.instructions.some((each) => targetOf(each) === following.id);
      const successors = block.successors.flatMap((edge) => {
        if (edge.block !== following.id) return edge;
        return [{ ...edge, block: bridge.id }, ...(isAlsoNamed ? [{ ...edge, probability: 0 }] : [])];
      });
      return [changeBlock(block, { successors }), bridge, ...relays];
    });
    return { ...this.fn, blocks };
  }

  /** A long block is cut into pieces, but not within a bundle or a clause, nor among its terminators. */
  private measure(block: Block): Stretch[] {
    const { fn } = this;
    const pieces = [{ bytes: block.attributes?.alignment ?? 0, exits: new Array<Exit>() }];
    const cuts: number[] = [];
    let clauseLeft = 0;
    let isClosing = false;
    block.instructions.forEach((each, index) => {
      const bytes = codeBytes(fn, each);
      const mayCut = !isClosing && clauseLeft === 0 && !isInsideBundle(each) && bytes > 0;
      isClosing ||= amdgpu(fn).describe(each.opcode).isTerminator;
      if (mayCut && !isClosing && pieces[cuts.length].bytes >= ISLAND_SPACING) {
        cuts.push(index);
        pieces.push({ bytes: 0, exits: [] });
      }
      const piece = pieces[cuts.length];
      const target = isClosing ? targetOf(each) : undefined;
      if (target !== undefined)
        piece.exits.push({ at: index - (cuts.at(-1) ?? 0), offset: piece.bytes, target, via: undefined });
      piece.bytes += bytes;
      clauseLeft = clauseLength(each) ?? Math.max(0, clauseLeft - Math.sign(bytes));
    });
    return this.maker
      .split(block, cuts)
      .map((piece, index) => ({ ...pieces[index], block: piece, island: new Map(), offset: 0 }));
  }

  /** Gives every stretch, relays included. */
  private assignOffsets(): Stretch[] {
    const all: Stretch[] = [];
    let offset = 0;
    const add = (stretch: Stretch): void => {
      all.push(stretch);
      stretch.offset = offset;
      offset += stretch.bytes;
    };
    for (const stretch of this.stretches) {
      add(stretch);
      // Room for the jump across the island.
      if (stretch.island.size > 0) offset += DWORD_BYTES;
      if (stretch.island.size * DWORD_BYTES > ISLAND_SPACING) throw this.refusal("too many distant branches");
      for (const relay of stretch.island.values()) add(relay);
    }
    return all;
  }

  /** One in each stretch of `ISLAND_SPACING`: if possible, where control does not fall through anyway. */
  private chooseAnchors(): Stretch[] {
    const anchors = new Map<number, Stretch>();
    for (const stretch of this.stretches.slice(0, -1)) {
      const window = Math.floor(endOf(stretch) / ISLAND_SPACING);
      if (!anchors.has(window) || !this.fallsThrough(stretch.block)) anchors.set(window, stretch);
    }
    return [...anchors.values()];
  }

  private reaches(from: Stretch, exit: Exit): boolean {
    const to = exit.via ?? this.byId.get(exit.target);
    return !to || Math.abs(to.offset - (from.offset + exit.offset)) <= REACH;
  }

  /** Sends a branch to a relay on its way, and a new relay on in the same manner. */
  private relay(start: Stretch, first: Exit): void {
    const target = this.byId.get(first.target);
    for (let from = start, exit = first; target && !this.reaches(from, exit);) {
      const origin = from.offset + exit.offset;
      const direction = Math.sign(target.offset - origin);
      const gain = (anchor: Stretch): number => (endOf(anchor) - origin) * direction;
      const near = this.anchors.filter((anchor) => gain(anchor) >= ISLAND_SPACING && gain(anchor) <= HOP);
      if (direction < 0) near.reverse();
      const anchor = near.findLast(({ island }) => island.has(target)) ?? near.at(-1);
      if (!anchor) throw this.refusal("a branch across too long a piece of code that cannot be divided");
      from = exit.via = anchor.island.get(target) ?? this.addRelay(anchor, target);
      [exit] = from.exits;
    }
  }

  private addRelay(anchor: Stretch, target: Stretch): Stretch {
    const { id } = target.block;
    const block = this.maker.make([branchTo(this.fn.target, id)], target.block);
    const exits = [{ at: 0, offset: 0, target: id, via: undefined }];
    const relay = { block, bytes: DWORD_BYTES, island: new Map(), exits, offset: endOf(anchor) };
    anchor.island.set(target, relay);
    return relay;
  }

  private fallsThrough({ instructions, successors }: Block): boolean {
    const at = lastCodeBefore(instructions, instructions.length);
    return successors.length > 0 && (at < 0 || !amdgpu(this.fn).describe(instructions[at].opcode).isBarrier);
  }

  private refusal(reason: string): Error {
    return unsupported({
      message: `'${printable(this.fn.name)}' has ${reason}`,
      location: { line: this.fn.line },
    });
  }
}

function endOf({ offset, bytes }: Stretch): number {
  return offset + bytes;
}

/** How many instructions an `S_CLAUSE` holds together. */
function clauseLength({ opcode, operands }: Instruction): number | undefined {
  const length = opcode === "S_CLAUSE" ? operands[0] : undefined;
  return length?.kind === "immediate" ? (Number(length.value) & CLAUSE_LENGTH_MASK) + 1 : undefined;
}

function redirected({ block, exits }: Stretch): Block {
  let { instructions, successors } = block;
  for (const { at, target, via } of exits) {
    if (!via) continue;
    instructions = instructions.with(at, retargeted(instructions[at], via.block.id));
    successors = successors.map((edge) => (edge.block === target ? { ...edge, block: via.block.id } : edge));
  }
  return instructions === block.instructions ? block : changeBlock(block, { instructions, successors });
}
