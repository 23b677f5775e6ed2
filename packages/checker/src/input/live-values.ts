/**
 * Which parts of the original's virtual registers are live into each block. A dead one is undefined
 * in the lanes that are active there, which keeps states small. Each location is traced backwards
 * from its uses, so the cost is that of the answer.
 */
import {
  isDebug,
  isDef,
  readsValue,
  RegisterFlag,
  type ControlFlow,
  type MachineFunction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import type { Locations, LocationRange } from "./locations.ts";

export class LiveValues {
  readonly #liveIn: number[][];
  readonly #marks: Int32Array;
  #mark = 0;

  constructor(
    fn: MachineFunction,
    { predecessors }: ControlFlow,
    private readonly locations: Locations,
  ) {
    this.#liveIn = fn.blocks.map(() => []);
    this.#marks = new Int32Array(locations.firstSlot);
    const { usedIn, definedIn } = findMentions(fn, locations);
    const lastDefined = new Int32Array(fn.blocks.length).fill(-1);
    for (const [location, pending] of usedIn) {
      for (const block of definedIn.get(location) ?? []) lastDefined[block] = location;
      for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
        if (this.#liveIn[block].at(-1) === location) continue;
        this.#liveIn[block].push(location);
        for (const from of predecessors[block]) if (lastDefined[from] !== location) pending.push(from);
      }
    }
  }

  /** A test for the locations that matter on entry to any of these blocks. It holds until the next call. */
  neededIn(blocks: readonly number[]): (location: number) => boolean {
    const { firstVirtual, firstSlot } = this.locations;
    const marks = this.#marks;
    const mark = ++this.#mark;
    for (const block of blocks) for (const location of this.#liveIn[block]) marks[location] = mark;
    return (location) => location < firstVirtual || location >= firstSlot || marks[location] === mark;
  }
}

/** The range whose life a definition ends: with `undef`, the other parts' too. */
function definedRange(locations: Locations, operand: VirtualOperand): LocationRange {
  return operand.flags & RegisterFlag.Undef ? locations.ofVirtual(operand.register) : locations.of(operand);
}

type BlocksByLocation = Map<number, number[]>;

/** For each location that some block reads before it writes it: those blocks, and the blocks that write it. */
function findMentions(
  { blocks }: MachineFunction,
  locations: Locations,
): { usedIn: BlocksByLocation; definedIn: BlocksByLocation } {
  const usedIn: BlocksByLocation = new Map();
  const definitions: number[][] = blocks.map(() => []);
  const lastRead = new Int32Array(locations.firstSlot).fill(-1);
  const lastWritten = new Int32Array(locations.firstSlot).fill(-1);
  const { subrangeWidth } = locations;
  blocks.forEach(({ instructions }, block) => {
    for (const instruction of instructions) {
      if (isDebug(instruction)) continue;
      for (const operand of instruction.operands) {
        if (operand.kind !== "virtual" || !readsValue(operand)) continue;
        const { first, count } = locations.of(operand);
        for (let at = first; at < first + count * subrangeWidth; at += subrangeWidth) {
          if (lastWritten[at] !== block && lastRead[at] !== block) append(usedIn, at, block);
          lastRead[at] = block;
        }
      }
      // A bundle's header only sums up the instructions inside it.
      if (instruction.opcode === "BUNDLE") continue;
      for (const operand of instruction.operands) {
        if (operand.kind !== "virtual" || !isDef(operand)) continue;
        const { first, count } = definedRange(locations, operand);
        for (let at = first; at < first + count * subrangeWidth; at += subrangeWidth) {
          if (lastWritten[at] !== block) definitions[block].push(at);
          lastWritten[at] = block;
        }
      }
    }
  });
  const definedIn: BlocksByLocation = new Map();
  definitions.forEach((written, block) => {
    for (const location of written) if (usedIn.has(location)) append(definedIn, location, block);
  });
  return { usedIn, definedIn };
}

function append(lists: BlocksByLocation, location: number, block: number): void {
  const list = lists.get(location);
  if (list) list.push(block);
  else lists.set(location, [block]);
}
