/** Makes nodes at the end of a block. What it returns may be an older or a simpler node with the same value. */
import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { DebugVariable, Operand, StackOperand } from "@wavesmith/mir-core";
import { UNIT_BITS, type PhysicalRegister } from "@wavesmith/register-info";
import type { Graph } from "./graph.ts";
import {
  accessLike,
  isOrdered,
  Node,
  type Access,
  type Block,
  type Effect,
  type MachineDetail,
  type MachineOptions,
} from "./node.ts";
import { readsMode } from "./opcodes.ts";
import { BOOL, BYTE, DWORD } from "./operations.ts";
import { simplify } from "./simplify/simplify.ts";
import { ValueBuilder } from "./value-builder.ts";

const NONE: readonly never[] = [];

export class Builder extends ValueBuilder {
  readonly target: AmdgpuTarget;

  constructor(graph: Graph, block: Block) {
    super(graph, block, simplify);
    this.target = graph.target;
  }

  /** An empty phi. Give it one input for each of the block's predecessors, in their order. */
  phi(block: Block, bits: number): Node {
    const node = this.graph.createNode("phi", "bits", bits, []);
    node.block = block;
    node.origin = this.origin;
    node.effect = "pinned";
    block.phis.push(node);
    return node;
  }

  /** What a register holds on entry. It is divergent if that is a VGPR. */
  liveIn(register: PhysicalRegister): Node {
    const node = this.placeless("liveIn", `liveIn ${register.name}`, register.width * UNIT_BITS);
    node.place = register;
    return node;
  }

  /** A reserved register, such as the stack pointer, as it is wherever the node is used. */
  reserved(register: PhysicalRegister): Node {
    const node = this.placeless("reserved", register.name, register.width * UNIT_BITS);
    node.place = register;
    return node;
  }

  /** The private address of a stack object. */
  stackAddress(slot: StackOperand, alignment: number): Node {
    const node = this.placeless("stackAddress", `${slot.fixed ? "fixed" : ""}${slot.object}`, DWORD);
    node.place = slot;
    node.zeros = (alignment - 1) | (1 << (DWORD - 1));
    return node;
  }

  /** The bool that is true in just the lanes that are active here: exec, as a lane mask. */
  activeLanes(): Node {
    return this.withEffect("activeLanes", BOOL, [], "pinned");
  }

  /** A copy in a VGPR, made here, so that a lane keeps it after it has left a loop. */
  perLane(value: Node): Node {
    return this.withEffect("perLane", value.bits, [value], "pinned");
  }

  /** The uniform value that the first active lane has. */
  readFirstLane(value: Node): Node {
    const options = { divergence: "never", effect: "pinned" } as const;
    return this.pack(
      this.dwordsOf(value).map((dword) => this.machine("V_READFIRSTLANE_B32", [dword], options)),
    );
  }

  /** A place that can be written many times. `promoteVariables` turns all of them into SSA. */
  addVariable(bits: number): number {
    return this.graph.variables.push(bits) - 1;
  }

  /** What was last written to the variable; undefined if nothing was. */
  readVariable(variable: number): Node {
    const node = this.withEffect("readVariable", this.graph.variables[variable], [], "pinned");
    node.value = variable;
    return node;
  }

  writeVariable(variable: number, value: Node): void {
    this.withEffect("writeVariable", 0, [value], "kept").value = variable;
  }

  /** Fewer than 4 bytes are extended to 32 bits. */
  load(address: Node, access: Access): Node {
    const bits = access.bytes * BYTE;
    const node = this.graph.createNode("load", "bits", Math.max(bits, DWORD), [address]);
    node.effect = isOrdered(access) ? "clobbers" : "pinned";
    node.access = accessLike(access);
    if (bits < DWORD) {
      node.zeros = access.signed ? 0 : -1 << bits;
      node.signBits = DWORD - bits + (access.signed ? 1 : 0);
    }
    return this.append(node);
  }

  /** Fewer than 4 bytes come from the low end of 32 bits. */
  store(address: Node, value: Node, access: Access): Node {
    const node = this.withEffect("store", 0, [address, value], "clobbers");
    node.access = accessLike(access);
    return node;
  }

  /** Does `access.operation`, and gives what was there before. `expected` is for `cmpxchg`. */
  atomic(address: Node, value: Node, access: Access, expected?: Node): Node {
    const inputs = expected ? [address, value, expected] : [address, value];
    const node = this.withEffect("atomic", value.bits, inputs, "clobbers");
    node.access = accessLike(access);
    return node;
  }

  /**
   * One machine instruction, as its first result. `operands` are its explicit uses in order, without
   * the `src_modifiers`; those left off the end are 0. A number is an immediate. Selection puts each
   * node in the kind of register that its operand needs, or makes it an immediate where it may be one.
   */
  machine(
    opcode: string,
    operands: readonly (Node | number | Operand)[],
    options: MachineOptions = {},
  ): Node {
    const description = this.target.describe(opcode);
    const { reads = NONE, writes = NONE, fixedResults, access } = options;
    const results = fixedResults ? [] : (options.results?.slice() ?? resultWidths(description));
    for (const { width } of writes) results.push(width * UNIT_BITS);
    const inputs: Node[] = [];
    for (const each of operands) if (each instanceof Node) inputs.push(each);
    for (const read of reads) inputs.push(read[1]);
    const effect = options.effect ?? effectOf(description);
    const isHeldByMode = effect === "none" && this.graph.changesMode && readsMode(description);
    const node = this.withEffect("machine", results.at(0) ?? 0, inputs, isHeldByMode ? "pinned" : effect);
    node.flags = options.flags ?? 0;
    node.access = access && accessLike(access);
    // Every field is named, so that all these objects have one shape.
    node.machine = {
      opcode,
      operands: operands.map((each) => (each instanceof Node ? undefined : each)),
      reads: reads.map((read) => read[0]),
      results,
      writes,
      fixedResults,
      type: options.type,
      modifiers: options.modifiers,
      startsAsZero: options.startsAsZero,
      extra: options.extra,
      divergence: options.divergence,
      sparesGlobalMemory: options.sparesGlobalMemory,
      fence: options.fence,
      tail: options.tail,
      assembly: options.assembly,
    } satisfies Record<keyof MachineDetail, unknown>;
    return node;
  }

  /** Another result of a machine node. Ask for it straight after making that node. */
  result(machine: Node, index: number): Node {
    if (index === 0) return machine;
    const effect = machine.effect === "none" ? "none" : "pinned";
    const node = this.withEffect("result", machine.machine?.results[index] ?? 0, [machine], effect);
    node.value = index;
    return node;
  }

  /** Notes that a source variable has this value. */
  describe(value: Node, variable: DebugVariable): void {
    if (value.block || value.op === "liveIn") (value.variables ??= []).push(variable);
  }

  jump(to: Block): void {
    this.finish(this.withEffect("jump", 0, [], "kept"), [to]);
  }

  /** With one block for both ways it is a jump, so that block's phis get one input from here. */
  branch(condition: Node, ifTrue: Block, ifFalse: Block): void {
    if (ifTrue === ifFalse) this.jump(ifTrue);
    else this.finish(this.withEffect("branch", 0, [condition], "kept"), [ifTrue, ifFalse]);
  }

  unreachable(): void {
    this.finish(this.withEffect("unreachable", 0, [], "kept"), []);
  }

  /**
   * Makes the node that was made last the block's exit. A machine terminator with two successors
   * gets the second as its last operand, and is followed by a branch to the first.
   */
  finish(exit: Node, successors: Block[]): void {
    const { block } = this;
    if (block.nodes.pop() !== exit) throw new Error("an exit must be the last node of its block");
    block.exit = exit;
    block.successors = successors;
    for (const successor of successors) successor.predecessors.push(block);
  }

  private withEffect(op: Node["op"], bits: number, inputs: Node[], effect: Effect): Node {
    const node = this.append(this.graph.createNode(op, "bits", bits, inputs));
    node.effect = effect;
    return node;
  }
}

function resultWidths({ operands, defCount }: AmdgpuOpcode): number[] {
  return operands.slice(0, defCount).map((each) => Math.max(DWORD, (each.class?.width ?? 0) * UNIT_BITS));
}

function effectOf(opcode: AmdgpuOpcode): Effect {
  if (opcode.mayStore || opcode.isCall) return "clobbers";
  if (opcode.hasSideEffects || opcode.isTerminator || opcode.defCount === 0) return "kept";
  return opcode.mayLoad || opcode.isConvergent ? "pinned" : "none";
}
