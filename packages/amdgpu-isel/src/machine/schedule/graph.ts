/**
 * Builds a region's graph in one forward walk, with a number of edges in step with its operands.
 *
 * Registers are followed subrange by subrange. The stores to one memory stay in their order, so a load need
 * only follow the last one that it has a conflict with, and only the next store need follow the load.
 */
import {
  amdgpu,
  costOf,
  MEMORY_BARRIERS,
  Unit,
  type AliasScopes,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isRegister,
  readsValue,
  RegisterFlag,
  type Instruction,
  type PhysicalOperand,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { withItem, type Subranges } from "@wavesmith/mir-core/internal";
import { overlaps } from "@wavesmith/register-info";
import { conflict, describeAccess, Memory, type Access } from "../memory/access.ts";
import { isHint, obeyHints } from "./hints.ts";
import { Node, Value } from "./node.ts";
import type { Region } from "./regions.ts";

/** A load is compared with this many stores, and taken to have a conflict with any that came earlier. */
const STORES_COMPARED = 32;
/** Past this many, a write that nothing reads stands for those before it, so that later ones need one edge. */
const MOST_SHARED_USERS = 4;
const MEMORIES = Object.values(Memory);

/** The history of scc, vcc or m0. Writes that nothing reads may come in any order between two that matter. */
class SpecialRegister {
  private users: Node[] = [];
  private writer: Node | undefined;
  private clobbers: Node[] = [];

  read(node: Node): void {
    if (this.writer) node.follow(this.writer);
    for (const each of this.clobbers) node.follow(each);
    this.users.push(node);
  }

  write(node: Node, isDead: boolean): void {
    for (const each of this.users) node.follow(each);
    if (isDead && this.users.length <= MOST_SHARED_USERS) {
      this.clobbers.push(node);
      return;
    }
    for (const each of this.clobbers) node.follow(each);
    this.users = [node];
    this.writer = node;
    this.clobbers = [];
  }
}

class MemoryHistory {
  private readonly stores: { readonly node: Node; readonly access: Access | undefined }[] = [];
  private loads: Node[] = [];

  constructor(private readonly scopes: AliasScopes) {}

  load(node: Node, access: Access): void {
    const { stores } = this;
    for (let at = stores.length - 1; at >= 0; at--) {
      const other = stores[at].access;
      if (other && stores.length - at < STORES_COMPARED && this.areApart(other, access)) continue;
      node.follow(stores[at].node);
      break;
    }
    this.loads.push(node);
  }

  /** Without an access, it is a barrier. */
  store(node: Node, access: Access | undefined): void {
    const last = this.stores.at(-1);
    if (last) node.follow(last.node);
    for (const each of this.loads) node.follow(each);
    this.loads = [];
    this.stores.push({ node, access });
  }

  private areApart(store: Access, load: Access): boolean {
    return (
      !conflict(store, load) ||
      (!store.isOrdered && this.scopes.areApart(load.instruction, store.instruction))
    );
  }
}

export class GraphBuilder {
  private readonly target: AmdgpuTarget;
  /** By subrange. */
  private readonly values: (Value | undefined)[];
  /** The subrange of each value so far. */
  private valueSubranges: number[] = [];
  private special: SpecialRegister[] = [];
  private memories = new Map<number, MemoryHistory>();

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly subranges: Subranges,
    private readonly banks: Readonly<Uint8Array>,
    private readonly scopes: AliasScopes,
  ) {
    this.target = amdgpu(fn);
    this.values = new Array<Value | undefined>(subranges.count).fill(undefined);
  }

  /** The nodes in their given order, as far as the hints allow. */
  build({ block, start, end, escaping, hasHints }: Region): Node[] {
    this.valueSubranges = [];
    this.special = [];
    this.memories = new Map<number, MemoryHistory>();
    const { instructions } = this.fn.blocks[block];
    const nodes: Node[] = [];
    for (let at = start; at < end; at++)
      if (!isDebug(instructions[at])) nodes.push(this.add(instructions[at], at));
    for (const subrange of escaping) this.valueOf(subrange).escapes = true;
    for (const subrange of this.valueSubranges) this.values[subrange] = undefined;
    return hasHints ? obeyHints(this.target, nodes) : nodes;
  }

  private add(instruction: Instruction, index: number): Node {
    const opcode = this.target.describe(instruction.opcode);
    const cost = costOf(this.target, instruction.opcode);
    const node = new Node(instruction, index, cost, cost.unit >= Unit.ScalarMemory && opcode.defCount > 0);
    const { operands } = instruction;
    const { exec } = this.target;
    let defsEnd = 0;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (!isRegister(operand)) continue;
      if (isDef(operand)) defsEnd = at + 1;
      else if (operand.kind === "virtual") {
        if (readsValue(operand)) this.read(node, operand);
      } else if (operand.register !== exec) this.specialRegister(operand)?.read(node);
    }
    if (opcode.mayLoad || opcode.mayStore || (opcode.hasSideEffects && !isHint(instruction)))
      this.orderMemory(node);
    for (let at = 0; at < defsEnd; at++) {
      const operand = operands[at];
      if (!isRegister(operand) || !isDef(operand)) continue;
      if (operand.kind === "virtual") this.write(node, operand);
      else this.specialRegister(operand)?.write(node, (operand.flags & RegisterFlag.Dead) !== 0);
    }
    return node;
  }

  private read(node: Node, operand: VirtualOperand): void {
    for (
      let subrange = this.subranges.first(operand), end = this.subranges.end(operand);
      subrange < end;
      subrange++
    ) {
      const value = this.valueOf(subrange);
      if (value.readers.at(-1) === node) continue;
      value.readers = withItem(value.readers, node);
      node.reads = withItem(node.reads, value);
      if (value.writer) node.follow(value.writer);
    }
  }

  private write(node: Node, operand: VirtualOperand): void {
    for (
      let subrange = this.subranges.first(operand), end = this.subranges.end(operand);
      subrange < end;
      subrange++
    ) {
      const old = this.values[subrange];
      if (old) {
        if (old.writer) node.follow(old.writer);
        for (const reader of old.readers) node.follow(reader);
      }
      node.writes = withItem(node.writes, this.newValue(subrange, node));
    }
  }

  private valueOf(subrange: number): Value {
    return this.values[subrange] ?? this.newValue(subrange, undefined);
  }

  private newValue(subrange: number, writer: Node | undefined): Value {
    const id = this.valueSubranges.push(subrange);
    const value = new Value(id, writer, this.banks[subrange], this.subranges.width(subrange));
    return (this.values[subrange] = value);
  }

  private specialRegister({ register }: PhysicalOperand): SpecialRegister | undefined {
    const { scc, m0, vcc } = this.target;
    const index = register === scc ? 0 : register === m0 ? 1 : overlaps(register, vcc) ? 2 : undefined;
    return index === undefined ? undefined : (this.special[index] ??= new SpecialRegister());
  }

  private orderMemory(node: Node): void {
    const { instruction } = node;
    const access = MEMORY_BARRIERS.has(instruction.opcode)
      ? undefined
      : describeAccess(this.fn, instruction, this.name);
    if (access?.isInvariant) return;
    for (const memory of MEMORIES) {
      if (access && !access.isOrdered && !(access.memories & memory)) continue;
      let history = this.memories.get(memory);
      if (!history) this.memories.set(memory, (history = new MemoryHistory(this.scopes)));
      if (access && !access.isOrdered && !access.stores) history.load(node, access);
      else history.store(node, access);
    }
  }

  private readonly name = (operand: VirtualOperand): string => {
    let name = "";
    for (
      let subrange = this.subranges.first(operand), end = this.subranges.end(operand);
      subrange < end;
      subrange++
    )
      name += `${this.valueOf(subrange).id}.`;
    return name;
  };
}
