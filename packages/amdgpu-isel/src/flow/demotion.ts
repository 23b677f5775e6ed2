/**
 * Sends values to the stack at once, where more of them idle across many blocks than any register file holds.
 *
 * Most of those would be spilled anyway, but every later pass would first follow each through each block. A value is
 * idle if it spans many blocks for each of its uses. One sweep over the laid-out blocks keeps a fixed number of idle
 * dwords, those that end soonest. The others are stored where they are made, and loaded in each block that uses them.
 * So the blocks' live-in sets together grow only as the uses and the blocks do.
 *
 * This is done while the graph still says what each lane does, so it only has to keep uniform values uniform.
 */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import { stackSlot, type StackObject } from "@wavesmith/mir-core";
import { Heap } from "@wavesmith/mir-core/internal";
import { IN_MEMORY } from "../abi/stack.ts";
import type { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import { dwordCountOf, type Access, type Block, type Node } from "../graph/node.ts";
import { BOOL } from "../graph/operations.ts";
import { contains, type Loops } from "./layout.ts";
import { differsIn } from "./uniformity.ts";

/** A value is idle if it spans more blocks than this for each of its uses. */
const BLOCKS_PER_USE = 32;
/** As many as there are VGPRs and AGPRs together. */
const MOST_IDLE_DWORDS = 512;

/** The blocks in which a value may be live, by their indexes. */
interface Life {
  readonly value: Node;
  readonly start: number;
  end: number;
  /** Those in other blocks than its own. */
  uses: number;
}

/** The numbers of the stack objects that hold a value's dwords. */
type Slots = ReadonlyMap<Node, readonly number[]>;

/** Says whether it sent any. Divergence must be known. */
export function demoteIdleValues(build: Builder, loops: Loops): boolean {
  const { graph } = build;
  if (graph.blocks.length <= BLOCKS_PER_USE) return false;
  const demoted = surplus(idleLives(graph, loops));
  if (demoted.length === 0) return false;
  const slots = addSlots(graph, demoted);
  for (const block of graph.blocks) rewriteBlock(build, block, slots, loops);
  return true;
}

/** Calls `visit` with each input of the phis of a block's successors that comes from that block. */
function forPhiInputs(block: Block, visit: (phi: Node, place: number) => void): void {
  for (const { phis, predecessors } of block.successors) {
    if (phis.length === 0) continue;
    const place = predecessors.indexOf(block);
    for (const phi of phis) visit(phi, place);
  }
}

/** In the order of their starts. A store saves only the active lanes, so values whose other lanes count are left out. */
function idleLives({ blocks, target }: Graph, loops: Loops): Life[] {
  const lives = new Map<Node, Life>();
  const use = (value: Node, block: Block, seesAllLanes = false): void => {
    const home = value.block;
    if (!home || home === block) return;
    let life = lives.get(value);
    if (!life) lives.set(value, (life = { value, start: home.index, end: home.index, uses: 0 }));
    life.uses += seesAllLanes ? Infinity : 1;
    life.end = Math.max(life.end, block.index);
    for (let loop = loops.of(block); loop && !contains(loop, home); loop = loop.parent)
      life.end = Math.max(life.end, loop.latch.index);
  };
  for (const block of blocks) {
    let inWholeWave = false;
    for (const { inputs, machine } of block.nodes) {
      const opcode = machine && target.describe(machine.opcode);
      inWholeWave =
        opcode?.name === "ENTER_STRICT_WWM" || (inWholeWave && opcode?.name !== "EXIT_STRICT_WWM");
      const seesAllLanes = inWholeWave || (opcode?.isConvergent === true && !opcode.isCall);
      for (const input of inputs) use(input, block, seesAllLanes);
    }
    for (const input of block.exit?.inputs ?? []) use(input, block);
    forPhiInputs(block, (phi, place) => {
      use(phi.inputs[place], block);
    });
  }
  return [...lives.values()]
    .filter(({ start, end, uses }) => end - start > BLOCKS_PER_USE * uses)
    .sort((a, b) => a.start - b.start);
}

/** The lives that must go, so that no block is left with too many. */
function surplus(lives: readonly Life[]): Life[] {
  const soonest = new Heap<Life>((a, b) => a.end < b.end);
  const latest = new Heap<Life>((a, b) => a.end > b.end);
  const gone = new Set<Life>();
  let dwords = 0;
  for (const life of lives) {
    for (let over = soonest.peek(); over && over.end <= life.start; over = soonest.peek()) {
      soonest.pop();
      if (!gone.has(over)) dwords -= dwordCountOf(over.value);
    }
    soonest.push(life);
    latest.push(life);
    dwords += dwordCountOf(life.value);
    while (dwords > MOST_IDLE_DWORDS) {
      const last = latest.pop() ?? life;
      gone.add(last);
      dwords -= dwordCountOf(last.value);
    }
  }
  return lives.filter((life) => gone.has(life));
}

/** Lives that have no block in common share stack objects. */
function addSlots(graph: Graph, lives: readonly Life[]): Slots {
  const { fn } = graph;
  const stack: StackObject[] = fn.stack.slice();
  const taken = new Heap<{ readonly id: number; readonly end: number }>((a, b) => a.end < b.end);
  const take = ({ start, end }: Life): number => {
    const free = (taken.peek()?.end ?? start) < start ? taken.pop() : undefined;
    const id = free?.id ?? stack.length;
    if (!free) stack.push({ ...IN_MEMORY, id, size: DWORD_BYTES, alignment: DWORD_BYTES });
    taken.push({ id, end });
    return id;
  };
  const slots = new Map(
    lives.map((life) => [life.value, Array.from({ length: dwordCountOf(life.value) }, () => take(life))]),
  );
  graph.fn = {
    ...fn,
    stack,
    frame: { ...fn.frame, maxAlignment: Math.max(fn.frame.maxAlignment, DWORD_BYTES) },
  };
  return slots;
}

function rewriteBlock(build: Builder, block: Block, slots: Slots, loops: Loops): void {
  const loaded = new Map<Node, Node>();
  const reload = (user: Node, place: number): void => {
    const value = user.inputs[place];
    const own = slots.get(value);
    if (!own || value.block === block) return;
    build.origin = user.origin;
    user.inputs[place] = loaded.get(value) ?? load(build, value, own, differsIn(block, value, loops));
    loaded.set(value, user.inputs[place]);
  };
  // A store waits for the next node that is no `result`, as those must follow their instruction directly.
  const unstored = block.phis.filter((phi) => slots.has(phi));
  const prepareFor = (user: Node): void => {
    if (user.op === "result") return;
    for (const value of unstored.splice(0)) store(build, value, slots.get(value) ?? []);
    for (const place of user.inputs.keys()) reload(user, place);
  };

  build.block = block;
  for (const node of block.nodes.splice(0)) {
    prepareFor(node);
    block.nodes.push(node);
    if (slots.has(node)) unstored.push(node);
  }
  if (block.exit) prepareFor(block.exit);
  forPhiInputs(block, reload);
}

function addressOf(build: Builder, slot: number): Node {
  return build.stackAddress(stackSlot(slot), DWORD_BYTES);
}

function accessOf(slot: number): Access {
  const pointer = stackSlot(slot);
  return {
    addressSpace: AddressSpace.Private,
    bytes: DWORD_BYTES,
    alignment: DWORD_BYTES,
    flags: [],
    pointer,
  };
}

function store(build: Builder, value: Node, slots: readonly number[]): void {
  build.origin = value.origin;
  const bits = value.bits === BOOL ? build.select(value, build.constant(1), build.constant(0)) : value;
  slots.forEach((slot, dword) =>
    build.store(addressOf(build, slot), build.part(bits, dword), accessOf(slot)),
  );
}

function load(build: Builder, value: Node, slots: readonly number[], isDivergent: boolean): Node {
  const own = build.pack(slots.map((slot) => build.load(addressOf(build, slot), accessOf(slot))));
  const bits = isDivergent ? own : build.readFirstLane(own);
  return value.bits === BOOL ? build.int("ne", bits, 0) : bits;
}
