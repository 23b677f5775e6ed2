/**
 * Gives a node as a register operand of the bank that is asked for.
 *
 * A node with a place of its own is simply named, which is what causes it to be selected. Constants
 * and copies between banks are made on demand, once in a block, or once before a loop.
 */
import { registerBudget, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { physical, virtual, type LoopForest, type Operand, type RegisterOperand } from "@wavesmith/mir-core";
import { indexInBank, type RegisterClass } from "@wavesmith/register-info";
import type { Graph } from "../../graph/graph.ts";
import { registerOf, stackSlotOf, type Block, type Node } from "../../graph/node.ts";
import { BOOL, DWORD, QWORD } from "../../graph/operations.ts";
import { defOf } from "../../mir.ts";
import { encodingOf, immediateOf } from "./constants.ts";
import type { Output, Shared } from "./output.ts";
import type { Registers } from "./registers.ts";

/** Past this many instructions, a shared register costs more by being live than it does to make again. */
const MAX_SHARING_DISTANCE = { scalar: 400, vector: 60 } as const;
/** The share of each bank that may be set up before one loop. */
const HOISTED_SHARE = { scalar: 1 / 5, vector: 1 / 40 } as const;

interface Home {
  readonly all: Shared[];
  readonly scalar: Map<Node, Shared>;
  readonly vector: Map<Node, Shared>;
  readonly hoisted: { scalar: number; vector: number };
}

export class Values {
  /** The block that is being selected. */
  block: Block;
  /** Whether all lanes are on here. What was made elsewhere is then missing in some. */
  isWholeWave = false;
  private readonly homes: (Home | undefined)[];
  private readonly target: AmdgpuTarget;
  private readonly budget: { readonly sgprs: number; readonly vgprs: number };
  /** By loop. */
  private readonly preheaders: (Block | undefined)[];

  constructor(
    graph: Graph,
    private readonly loops: LoopForest,
    private readonly registers: Registers,
    private readonly out: Output,
  ) {
    this.target = graph.target;
    this.budget = registerBudget(graph.fn);
    this.block = graph.blocks[0];
    this.homes = graph.blocks.map(() => undefined);
    this.preheaders = loops.loops.map((loop) =>
      graph.blocks[loop.header].predecessors.find(
        (each) => !loop.contains(each.index) && each.successors.length === 1,
      ),
    );
  }

  /** In the node's own bank. */
  use(node: Node): RegisterOperand {
    return this.inBank(node, node.inVgpr);
  }

  vector(node: Node): RegisterOperand {
    return this.inBank(node, node.bits !== BOOL);
  }

  /** A value in VGPRs gives that of its first active lane. */
  scalar(node: Node): RegisterOperand {
    return this.inBank(node, false);
  }

  /** A node's AGPRs, if it lives there. */
  private accumulator(node: Node): RegisterOperand | undefined {
    return this.registers.isInAgprs(node) ? this.own(node) : undefined;
  }

  /** A sum for a matrix instruction that takes only AGPRs. Its dwords go there one by one, and need no VGPR tuple. */
  inAgprs(node: Node): RegisterOperand {
    const own = this.accumulator(node);
    if (own) return own;
    const register = this.registers.create(this.registers.agprs(node.bits));
    if (node.op === "pack") this.sequence(defOf(register), node.inputs, true);
    else this.out.emitNamed("COPY", [defOf(register), this.unshared(node, true)]);
    return virtual(register);
  }

  /** Like `inBank`, but what must be made is made here, and for this use alone. */
  unshared(node: Node, inVgpr: boolean): RegisterOperand {
    if (this.isIn(node, inVgpr) && node.op !== "reserved") return this.own(node);
    const register = this.registers.create(this.classFor(node, inVgpr));
    this.move(defOf(register), node, inVgpr);
    return virtual(register);
  }

  /** Sets a register of the given bank to the node's value. */
  move(to: RegisterOperand, node: Node, inVgpr: boolean): void {
    const { out } = this;
    const slot = stackSlotOf(node);
    if (node.op === "undefined") out.emitNamed("IMPLICIT_DEF", [to]);
    else if (node.op === "constant")
      out.emitNamed(this.constantMove(node, inVgpr), [to, immediateOf(node, "b32")]);
    else if (slot && (inVgpr || !node.inVgpr))
      out.emitNamed(inVgpr ? "V_MOV_B32_e32" : "S_MOV_B32", [to, slot]);
    else if (to.kind === "virtual" && node.op === "pack" && node.inVgpr !== inVgpr)
      this.sequence(to, node.inputs, inVgpr);
    else if (node.inVgpr && !inVgpr) this.readFirstLane(to, this.unshared(node, true), node.bits);
    else out.emitNamed("COPY", [to, this.own(node)]);
  }

  /** Builds a tuple from dwords. */
  sequence(to: RegisterOperand, dwords: readonly Node[], inVgpr: boolean): void {
    this.join(
      to,
      dwords.map((each) => this.unshared(each, inVgpr)),
    );
  }

  join(to: RegisterOperand, dwords: readonly RegisterOperand[]): void {
    const operands: Operand[] = [to];
    dwords.forEach((each, place) => operands.push(each, { kind: "part", part: this.registers.dword(place) }));
    this.out.emitNamed("REG_SEQUENCE", operands);
  }

  readFirstLane(to: RegisterOperand, from: RegisterOperand, bits: number): void {
    const read = (source: RegisterOperand): RegisterOperand => {
      const register = this.registers.create(this.registers.tuple(DWORD, false));
      this.out.emitNamed("V_READFIRSTLANE_B32", [defOf(register), source]);
      return virtual(register);
    };
    if (bits === DWORD) this.out.emitNamed("COPY", [to, read(from)]);
    else {
      const whole =
        to.kind === "virtual" ? to.register : this.registers.create(this.registers.tuple(bits, false));
      this.join(defOf(whole), this.dwordsOf(from, bits).map(read));
      if (to.kind !== "virtual") this.out.emitNamed("COPY", [to, virtual(whole)]);
    }
  }

  /** Each dword of a virtual register, of a part of one, or of reserved SGPRs. */
  dwordsOf(tuple: RegisterOperand, bits: number): RegisterOperand[] {
    if (tuple.kind === "physical") {
      const index = indexInBank(tuple.register);
      return Array.from({ length: bits / DWORD }, (_, dword) => physical(this.target.sgpr(index + dword)));
    }
    const first = (tuple.part?.offset ?? 0) / this.registers.dword(0).width;
    return Array.from({ length: bits / DWORD }, (_, dword) =>
      virtual(tuple.register, 0, this.registers.dword(first + dword)),
    );
  }

  /** What has been set aside for the current block. */
  takeShared(): Shared[] {
    const shared = this.homes[this.block.index]?.all ?? [];
    this.homes[this.block.index] = undefined;
    return shared;
  }

  private isIn(node: Node, inVgpr: boolean): boolean {
    return node.inVgpr === inVgpr && hasRegister(node) && !this.registers.isInAgprs(node);
  }

  private inBank(node: Node, inVgpr: boolean): RegisterOperand {
    if (this.isIn(node, inVgpr)) return this.own(node);
    return node.op === "undefined" || this.isWholeWave
      ? this.unshared(node, inVgpr)
      : virtual(this.shared(node, inVgpr).register);
  }

  private own(node: Node): RegisterOperand {
    const reserved = node.op === "reserved" && registerOf(node);
    if (reserved) return physical(reserved);
    if (node.op !== "part") return virtual(this.registers.of(node));
    const whole = this.accumulator(node.inputs[0]) ?? this.unshared(node.inputs[0], node.inVgpr);
    const dwords = node.bits / DWORD;
    const part = this.registers.part(node.value, dwords, node.inVgpr);
    if (part && whole.kind === "virtual" && !whole.part) return virtual(whole.register, 0, part);
    const picked = this.dwordsOf(whole, node.inputs[0].bits).slice(node.value, node.value + dwords);
    if (dwords === 1) return picked[0];
    const register = this.registers.create(this.registers.classOf(node));
    this.join(defOf(register), picked);
    return virtual(register);
  }

  private shared(node: Node, inVgpr: boolean): Shared {
    const bank = inVgpr ? "vector" : "scalar";
    const local = this.homeOf(this.block);
    const near = local[bank].get(node);
    if (near && (near.followers === 0 || this.out.time - near.wantedAt < MAX_SHARING_DISTANCE[bank])) {
      this.out.want(near);
      return near;
    }
    const preheader = node.inVgpr && !inVgpr ? undefined : this.preheaderFor(node);
    if (preheader) {
      const home = this.homeOf(preheader);
      const hoisted = home[bank].get(node);
      if (hoisted) return hoisted;
      const dwords = Math.ceil(node.bits / DWORD);
      if (home.hoisted[bank] + dwords <= this.budget[inVgpr ? "vgprs" : "sgprs"] * HOISTED_SHARE[bank]) {
        home.hoisted[bank] += dwords;
        return this.share(home, node, inVgpr);
      }
    }
    const made = this.share(local, node, inVgpr);
    this.out.want(made);
    return made;
  }

  private share(home: Home, node: Node, inVgpr: boolean): Shared {
    const register = this.registers.create(this.classFor(node, inVgpr));
    const instructions = this.out.capture(() => {
      this.move(defOf(register), node, inVgpr);
    });
    const shared = { register, instructions, followers: 0, wantedAt: 0 };
    home.all.push(shared);
    (inVgpr ? home.vector : home.scalar).set(node, shared);
    return shared;
  }

  /** The block before the innermost loop, if the value does not change in that loop. */
  private preheaderFor(node: Node): Block | undefined {
    const loop = this.loops.innermost[this.block.index];
    const source = node.op === "part" ? node.inputs[0] : node;
    if (!loop || node.op === "reserved" || (source.block && loop.contains(source.block.index)))
      return undefined;
    return this.preheaders[loop.index];
  }

  private homeOf({ index }: Block): Home {
    return (this.homes[index] ??= {
      all: [],
      scalar: new Map(),
      vector: new Map(),
      hoisted: { scalar: 0, vector: 0 },
    });
  }

  private classFor({ bits }: Node, inVgpr: boolean): RegisterClass {
    return bits === BOOL ? this.registers.mask : this.registers.tuple(bits, inVgpr);
  }

  private constantMove(node: Node, inVgpr: boolean): string {
    const bits = node.bits === BOOL ? this.target.waveSize : node.bits;
    if (bits !== QWORD) return inVgpr ? "V_MOV_B32_e32" : "S_MOV_B32";
    if (inVgpr) return "V_MOV_B64_PSEUDO";
    return encodingOf(this.target, node, "i64") === "register" ? "S_MOV_B64_IMM_PSEUDO" : "S_MOV_B64";
  }
}

function hasRegister({ op }: Node): boolean {
  return op !== "constant" && op !== "undefined" && op !== "stackAddress";
}
