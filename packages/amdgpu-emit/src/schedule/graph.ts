/**
 * Builds the graph of a region in one forward walk, with a number of edges in step with its operands.
 *
 * Every dependence is one on a location, whose writes stay in their order with its reads between them. The locations
 * are the dwords of the registers and of the spill slots, the memories, and one more, which every access reads, and
 * which barriers and volatile and atomic accesses write.
 */
import { amdgpu, DWORD_BYTES, isInvariant, isOrdered, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, type Instruction } from "@wavesmith/mir-core";
import { factTable, Kind, type Facts, type FactTable, type OpcodeCache } from "../hardware/facts.ts";
import { Effects } from "../hardware/hazards/effects.ts";
import type { InstructionRecord } from "../hardware/hazards/recent.ts";
import { ruleTables, type RuleTable } from "../hardware/hazards/rule-table.ts";
import { Space, spacesOf } from "../hardware/memory/spaces.ts";
import { SpillSlots } from "../hardware/memory/spill-slots.ts";
import { waitsToOverwrite, type Clock } from "./clock.ts";
import { FIRST_READ, READS_END, WRITES_END } from "./footprints.ts";
import { dwordTotal, rolesOf, type Role } from "./roles.ts";

const SPACES = Object.values(Space);

/** Most lists of a graph have one or two entries, so they are linked. */
interface Edge {
  readonly node: Node;
  /** In cycles from start to start, or for a hazard in wait states. */
  delay: number;
  readonly next: Edge | undefined;
}

export class Node implements InstructionRecord {
  /** The nodes that must come after it, the latest first. */
  after: Edge | undefined = undefined;
  /** The earlier nodes that it needs wait states after. */
  hazards: Edge | undefined = undefined;
  predecessors = 0;

  // Scratch state for the order at hand.
  waiting = 0;
  priority = 0;
  readyAt = 0;
  /** How many wait states had passed once it was issued. */
  statesAfter = 0;

  constructor(
    readonly instruction: Instruction,
    readonly facts: Facts,
    readonly kind: number,
    readonly role: Role,
    readonly footprint: number,
    /** Its place in the region as that was given. */
    readonly index: number,
  ) {}
}

export class GraphBuilder {
  private readonly table: FactTable;
  private readonly roles: OpcodeCache<Role>;
  private readonly rules: RuleTable;
  private readonly effects: Effects;
  private readonly slots: SpillSlots;
  /** The location that orders memory. Those of the memories follow it, and then those of the spill slots. */
  private readonly order: number;
  private readonly slotLocations = new Map<number, number>();
  private readonly writers: (Node | undefined)[];
  private readonly readers: (Edge | undefined)[];
  private touched: number[] = [];

  constructor(
    fn: AmdgpuFunction,
    private readonly clock: Clock,
  ) {
    const target = amdgpu(fn);
    this.table = factTable(target);
    this.roles = rolesOf(target);
    this.rules = ruleTables(target);
    this.effects = new Effects(target);
    this.slots = new SpillSlots(fn);
    this.order = dwordTotal(target);
    this.writers = new Array<Node | undefined>(this.order + 1 + SPACES.length).fill(undefined);
    this.readers = new Array<Edge | undefined>(this.writers.length).fill(undefined);
  }

  /** The nodes in their given order. Debug instructions get none. They last until the clock's next `step`. */
  build(instructions: readonly Instruction[]): Node[] {
    const nodes: Node[] = [];
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const facts = this.table.of(instruction);
      if (!facts.opcode.isMeta || !isDebug(instruction)) nodes.push(this.add(instruction, facts, index));
    }
    for (const location of this.touched) this.writers[location] = this.readers[location] = undefined;
    this.touched = [];
    return nodes;
  }

  private add(instruction: Instruction, facts: Facts, index: number): Node {
    const kind = this.rules.from === 0 ? 0 : this.effects.of(instruction, facts);
    const { footprints } = this.clock;
    const footprint = footprints.add(instruction);
    const node = new Node(instruction, facts, kind, this.roles.of(facts), footprint, index);
    const { entries } = footprints;
    let at = footprint + FIRST_READ;
    for (const end = entries[footprint + READS_END]; at < end; at++) {
      const writer = this.writers[entries[at]];
      this.read(node, entries[at], writer ? writer.role.latency : 0);
    }
    for (const end = entries[footprint + WRITES_END]; at < end; at++) {
      const writer = this.writers[entries[at]];
      const waits = writer && waitsToOverwrite(writer.role.unit, node.role.unit);
      this.write(node, entries[at], waits ? writer.role.latency : 0);
    }
    if (node.role.isBarrier) this.write(node, this.order);
    else if (facts.opcode.mayLoad || facts.opcode.mayStore) this.orderAccess(node);
    return node;
  }

  private orderAccess(node: Node): void {
    const { instruction, facts } = node;
    if (isOrdered(instruction)) {
      this.write(node, this.order);
      return;
    }
    this.read(node, this.order);
    const stores = facts.opcode.mayStore || (facts.kind & Kind.LdsDma) !== 0;
    if (!stores && instruction.memory.every(isInvariant)) return;
    for (const location of this.locationsOf(node))
      if (stores) this.write(node, location);
      else this.read(node, location);
  }

  private locationsOf({ instruction, facts }: Node): number[] {
    const locations: number[] = [];
    const extent = this.slots.extentOf(instruction);
    if (extent) {
      for (let dword = Math.floor(extent.start / DWORD_BYTES); dword * DWORD_BYTES < extent.end; dword++)
        locations.push(this.slotLocation(dword));
    } else {
      const spaces = spacesOf(instruction) | (facts.kind & Kind.LdsDma ? Space.Lds | Space.Global : 0);
      for (let at = 0; at < SPACES.length; at++) if (spaces & SPACES[at]) locations.push(this.order + 1 + at);
    }
    return locations;
  }

  private slotLocation(dword: number): number {
    let location = this.slotLocations.get(dword);
    if (location === undefined) {
      this.readers.push(undefined);
      this.slotLocations.set(dword, (location = this.writers.push(undefined) - 1));
    }
    return location;
  }

  private read(node: Node, location: number, delay = 0): void {
    const next = this.follow(node, location, delay);
    this.readers[location] = { node, delay: 0, next };
  }

  private write(node: Node, location: number, delay = 0): void {
    for (let edge = this.follow(node, location, delay); edge; edge = edge.next) {
      const reader = edge.node;
      const isAwaited = node.role.isFence && this.clock.isFenced(reader.role.unit);
      this.link(reader, node, isAwaited ? reader.role.latency : 0);
    }
    this.writers[location] = node;
    this.readers[location] = undefined;
  }

  /** Puts a node after the last write of a location, and gives the reads since. */
  private follow(node: Node, location: number, delay: number): Edge | undefined {
    const writer = this.writers[location];
    const readers = this.readers[location];
    if (writer) this.link(writer, node, delay);
    else if (!readers) this.touched.push(location);
    return readers;
  }

  private link(earlier: Node, later: Node, delay: number): void {
    if (earlier === later) return;
    const { after } = earlier;
    if (after?.node === later) {
      if (delay > after.delay) after.delay = delay;
      return;
    }
    const states = earlier.kind === 0 ? 0 : this.rules.statesBetween(earlier, later);
    if (states > 0) later.hazards = { node: earlier, delay: states, next: later.hazards };
    const least = earlier.role.issue + states * later.role.issue;
    earlier.after = { node: later, delay: Math.max(delay, least), next: after };
    later.predecessors++;
  }
}
