/** The half of the builder that makes values without effects, and simplifies them as it goes. */
import { floatBits } from "./float-bits.ts";
import type { Graph } from "./graph.ts";
import { inferBits } from "./known-bits.ts";
import { accessLike, type Block, type Node, type Origin } from "./node.ts";
import {
  BOOL,
  BYTE,
  DWORD,
  isFloat,
  QWORD,
  resultWidth,
  type Arithmetic,
  type Operation,
  type Type,
} from "./operations.ts";

/** Gives a simpler node with the same value, if there is one. It may reorder the inputs of the one given. */
export type Simplifier = (build: ValueBuilder, node: Node) => Node | undefined;

/** A rule builds nodes that are simplified in turn. Past this depth they are left as they are, where they may be. */
const MAX_RULE_DEPTH = 24;

export class ValueBuilder {
  /** Given to each new node. */
  origin: Origin | undefined = undefined;
  /** How many rules are at work. */
  private depth = 0;

  constructor(
    readonly graph: Graph,
    /** Where new nodes go. */
    public block: Block,
    private readonly simplifier: Simplifier,
  ) {}

  /** Whether rules that only improve the code should hold back, as others are already nested deeply. */
  get isDeep(): boolean {
    return this.depth > MAX_RULE_DEPTH;
  }

  /** 32 bits, signed or not. */
  constant(value: number): Node {
    const bits = value | 0;
    let node = this.graph.constants.get(bits);
    if (!node) {
      node = this.graph.createNode("constant", "bits", DWORD, []);
      node.value = bits;
      inferBits(node);
      this.graph.constants.set(bits, node);
    }
    return node;
  }

  /** 64 bits. Its inputs are its two halves. */
  constant64(low: number, high: number): Node {
    const { wideConstants } = this.graph;
    let byLow = wideConstants.get(high | 0);
    if (!byLow) wideConstants.set(high | 0, (byLow = new Map<number, Node>()));
    let node = byLow.get(low | 0);
    if (!node) {
      byLow.set(low | 0, (node = this.graph.createNode("constant", "bits", QWORD, [])));
      node.inputs = [this.constant(low), this.constant(high)];
      inferBits(node);
    }
    return node;
  }

  bigConstant(value: bigint): Node {
    return this.constant64(Number(BigInt.asIntN(DWORD, value)), Number(BigInt.asIntN(DWORD, value >> 32n)));
  }

  /** The float nearest to a number. */
  float(type: "f16" | "f32" | "f64", value: number): Node {
    const [low, high] = floatBits(type, value);
    return type === "f64" ? this.constant64(low, high) : this.constant(low);
  }

  boolean(value: boolean): Node {
    const node = this.placeless("constant", value ? "true" : "false", BOOL);
    node.value = value ? -1 : 0;
    return node;
  }

  /** Of any width. */
  zero(bits: number): Node {
    return bits === BOOL
      ? this.boolean(false)
      : this.pack(new Array<Node>(bits / DWORD).fill(this.constant(0)));
  }

  /** Any value at all, and not always the same one. */
  undefined(bits: number): Node {
    return this.placeless("undefined", bits, bits);
  }

  /** One plain value, even if its input is poison or undefined. No rule looks through it, and `optimize` takes it out. */
  freeze(value: Node): Node {
    if (value.op === "undefined") return this.zero(value.bits);
    if (value.op === "constant" || value.op === "liveIn") return value;
    if (value.op === "load" && value.access) {
      value.access = accessLike({ ...value.access, isFrozen: true });
      return value;
    }
    return this.add(this.graph.createNode("freeze", "bits", value.bits, [value]));
  }

  /** The node owns `inputs` from here on. `flags` are `InstructionFlag` bits. */
  op(op: Arithmetic, type: Type, inputs: Node[], flags = 0): Node {
    const node = this.graph.createNode(op, type, resultWidth(op, type), inputs);
    node.flags = flags;
    return this.add(node);
  }

  /** A 32-bit operation, with numbers for constants. */
  int(op: Arithmetic, left: Node | number, right: Node | number, flags = 0): Node {
    return this.op(op, "i32", [this.lift(left), this.lift(right)], flags);
  }

  not(value: Node): Node {
    if (value.bits === BOOL) return this.op("xor", "bool", [value, this.boolean(true)]);
    return value.bits === DWORD
      ? this.int("xor", value, -1)
      : this.op("xor", "i64", [value, this.constant64(-1, -1)]);
  }

  /** Of any width. */
  select(condition: Node, ifTrue: Node, ifFalse: Node): Node {
    return this.add(this.graph.createNode("select", "bits", ifTrue.bits, [condition, ifTrue, ifFalse]));
  }

  /** Values side by side in one register tuple, the first lowest. */
  pack(values: readonly Node[]): Node {
    const dwords: Node[] = [];
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (value.bits === DWORD) dwords.push(value);
      else for (let dword = 0; dword * DWORD < value.bits; dword++) dwords.push(this.part(value, dword));
    }
    if (dwords.length === 1) return dwords[0];
    return this.add(this.graph.createNode("pack", "bits", dwords.length * DWORD, dwords));
  }

  /** Some dwords of a wider value. */
  part(value: Node, firstDword: number, dwords = 1): Node {
    if (dwords * DWORD === value.bits) return value;
    if (dwords === 1 && (value.op === "pack" || value.op === "constant")) return value.inputs[firstDword];
    const node = this.graph.createNode("part", "bits", dwords * DWORD, [value]);
    node.value = firstDword;
    return this.add(node);
  }

  dwordsOf(value: Node): Node[] {
    if (value.bits === DWORD) return [value];
    const dwords: Node[] = [];
    for (let dword = 0; dword * DWORD < value.bits; dword++) dwords.push(this.part(value, dword));
    return dwords;
  }

  /** The dword of a tuple that an index picks. An index past its end gives one of them. */
  extract(tuple: Node, index: Node): Node {
    return this.add(this.graph.createNode("extract", "bits", DWORD, [tuple, index]));
  }

  /** The tuple with another value in the dword that an index picks. An index past its end changes one or none. */
  insert(tuple: Node, index: Node, value: Node): Node {
    return this.add(this.graph.createNode("insert", "bits", tuple.bits, [tuple, index, value]));
  }

  /** The low `bits` of a 32-bit value, with zeros or their sign above them. */
  extend(value: Node, bits: number, signed: boolean): Node {
    if (bits >= DWORD) return value;
    return signed ? this.int("signExtend", value, bits) : this.int("and", value, 2 ** bits - 1);
  }

  /** Some bytes of a dword, extended as a load of them would be. */
  bytesOf(dword: Node, first: number, count: number, signed = false): Node {
    return this.extend(this.int("lshr", dword, first * BYTE), count * BYTE, signed);
  }

  /** From 32 bits to 64. */
  widen(value: Node, signed: boolean): Node {
    return this.pack([value, signed ? this.int("ashr", value, DWORD - 1) : this.constant(0)]);
  }

  /**
   * Builds a block again, node by node. What `visit` builds comes just before the node that it is shown, and has that
   * node's origin. `visit` tells whether the node itself stays.
   */
  rebuild(block: Block, visit: (node: Node) => boolean): void {
    const { nodes } = block;
    block.nodes = [];
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      this.block = block;
      this.origin = node.origin;
      if (visit(node)) block.nodes.push(node);
    }
  }

  /** Puts a node at the end of the block, unless a simpler one will do. */
  add(node: Node): Node {
    inferBits(node);
    this.depth++;
    const simpler = this.simplifier(this, node);
    this.depth--;
    return simpler ?? this.append(node);
  }

  protected append(node: Node): Node {
    node.block = this.block;
    node.origin ??= this.origin;
    if (this.graph.changesMode && this.isHeldByMode(node)) node.effect = "pinned";
    this.block.nodes.push(node);
    return node;
  }

  /** The key of an undefined value is its width. The others are names, which differ between operations too. */
  protected placeless(op: Operation, key: string | number, bits: number): Node {
    let node = this.graph.placeless.get(key);
    if (!node) this.graph.placeless.set(key, (node = this.graph.createNode(op, "bits", bits, [])));
    return node;
  }

  private isHeldByMode({ op, type }: Node): boolean {
    if (!isFloat(type) || op === "fneg" || op === "fabs") return false;
    return op === "fptrunc" || this.graph.changesModeOf(type);
  }

  private lift(value: Node | number): Node {
    return typeof value === "number" ? this.constant(value) : value;
  }
}
