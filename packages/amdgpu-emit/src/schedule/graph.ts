/**
 * Builds the graph of a region in one forward walk, with a number of edges in step with its operands.
 *
 * Every dependence is one on a location, whose writes stay in their order with its reads between them. The locations
 * are the dwords of the registers and of the spill slots, the memories, and one more, which every access reads, and
 * which barriers and volatile and atomic accesses write.
 */
import { amdgpu, DWORD_BYTES, isInvariant, isOrdered, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { factTable, Kind, type Facts, type FactTable, type OpcodeCache } from "../hardware/facts.ts";
import { Effects } from "../hardware/hazards/effects.ts";
import type { InstructionRecord } from "../hardware/hazards/recent.ts";
import { ruleTables, type RuleTable } from "../hardware/hazards/rule-table.ts";
import { Space, spacesOf } from "../hardware/memory/spaces.ts";
import { SpillSlots } from "../hardware/memory/spill-slots.ts";
import { waitsToOverwrite, type Clock } from "./clock.ts";
import { dwordTotal, endDword, firstDword, rolesOf, type Role } from "./roles.ts";

const SPACES = Object.values(Space);

export class Node implements InstructionRecord {
  /** The nodes that must come after it, and for each, the cycles from this one's start to its own. */
  readonly after: Node[] = [];
  readonly delays: number[] = [];
  /** The earlier nodes that it needs wait states after. */
  hazards: { readonly earlier: Node; readonly states: number }[] | undefined;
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
  private readonly readers: (Node[] | undefined)[];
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
    this.readers = new Array<Node[] | undefined>(this.writers.length).fill(undefined);
  }

  /** The nodes in their given order. Debug instructions get none. */
  build(instructions: readonly Instruction[]): Node[] {
    const nodes: Node[] = [];
    instructions.forEach((each, index) => isDebug(each) || nodes.push(this.add(each, index)));
    for (const location of this.touched) this.writers[location] = this.readers[location] = undefined;
    this.touched = [];
    return nodes;
  }

  private add(instruction: Instruction, index: number): Node {
    const facts = this.table.of(instruction);
    const kind = this.rules.from === 0 ? 0 : this.effects.of(instruction, facts);
    const node = new Node(instruction, facts, kind, this.roles.of(facts), index);
    const { operands } = instruction;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "physical") continue;
      const end = endDword(operand.register);
      for (let dword = firstDword(operand.register); dword < end; dword++) {
        const writer = this.writers[dword];
        if (operand.flags & RegisterFlag.Def) {
          const waits = writer && waitsToOverwrite(writer.role.unit, node.role.unit);
          if (waits) this.link(writer, node, writer.role.latency);
        } else {
          if (writer) this.link(writer, node, writer.role.latency);
          this.read(node, dword);
        }
      }
    }
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "physical" || !(operand.flags & RegisterFlag.Def)) continue;
      const end = endDword(operand.register);
      for (let dword = firstDword(operand.register); dword < end; dword++) this.write(node, dword);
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

  private read(node: Node, location: number): void {
    const writer = this.writers[location];
    const readers = this.readers[location];
    if (writer) this.link(writer, node, 0);
    else if (!readers) this.touched.push(location);
    if (readers) readers.push(node);
    else this.readers[location] = [node];
  }

  private write(node: Node, location: number): void {
    const writer = this.writers[location];
    const readers = this.readers[location];
    if (writer) this.link(writer, node, 0);
    else if (!readers) this.touched.push(location);
    if (readers) {
      for (const reader of readers) {
        const isAwaited = node.role.isFence && this.clock.isFenced(reader.role.unit);
        this.link(reader, node, isAwaited ? reader.role.latency : 0);
      }
    }
    this.writers[location] = node;
    this.readers[location] = undefined;
  }

  private link(earlier: Node, later: Node, delay: number): void {
    if (earlier === later) return;
    const { after, delays } = earlier;
    const last = after.length - 1;
    if (last >= 0 && after[last] === later) {
      if (delay > delays[last]) delays[last] = delay;
      return;
    }
    const states = earlier.kind === 0 ? 0 : this.rules.statesBetween(earlier, later);
    if (states > 0) (later.hazards ??= []).push({ earlier, states });
    after.push(later);
    delays.push(Math.max(delay, earlier.role.issue + states * later.role.issue));
    later.predecessors++;
  }
}
