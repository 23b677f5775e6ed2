/**
 * Computes two 16-bit values at once where they end up in one register.
 *
 * It starts at each join of two halves. If both come from the same operation and have no other use, one packed
 * operation on the joins of their inputs does as well, and so on upwards while that takes fewer instructions. A join of
 * two phis becomes a phi of joins, so blocks are taken last to first.
 */
import { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { signedBits, unsignedBits } from "../../graph/known-bits.ts";
import { constantOf, highHalfOf } from "../../graph/match.ts";
import { replace, resolve, type Block, type Node } from "../../graph/node.ts";
import { BYTE, DWORD, LOW_HALF, type Arithmetic } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";

const FLOATS: readonly Arithmetic[] = ["fadd", "fmul", "fma", "fmin", "fmax", "fcanonicalize", "fneg"];
const MASKS: readonly Arithmetic[] = ["and", "or", "xor"];
const MAX_DEPTH = 8;
const MANTISSA_BITS = 10;
/** From this number on, a half's mantissa counts whole numbers. A signed integer starts from the middle. */
const BIAS = { unsigned: 1024, signed: 1536 } as const;
const MAX_OFFSET = 512;
const BYTE_SIGN = 0x80;
const LOW_BYTES = 0x00ff00ff;

/** A way to get two values into one register. */
interface Plan {
  /** How many instructions it adds to those that give the values singly. */
  readonly cost: number;
  readonly make: () => Node;
}

/** The graph must have no dead nodes, and has none afterwards. */
export function pairHalves(graph: Graph): void {
  if (!graph.target.has("vop3p") || graph.changesMode) return;
  let hasChanged = false;
  for (const block of graph.blocks.toReversed()) {
    if (block.nodes.some(({ op }) => op === "packHalves") && new Pairing(graph, block).run())
      hasChanged = true;
  }
  if (hasChanged) removeDeadNodes(graph);
}

class Pairing {
  private readonly build: Builder;
  /** The block's joins so far, by their low halves. */
  private readonly joins = new Map<Node, Node>();
  private readonly phis: (readonly [joined: Node, low: Node, high: Node])[] = [];

  constructor(
    graph: Graph,
    private readonly block: Block,
  ) {
    this.build = new Builder(graph, block);
  }

  run(): boolean {
    const { block, build } = this;
    let hasChanged = false;
    build.rebuild(block, (node) => {
      if (node.op !== "packHalves") return true;
      const [low, high] = node.inputs;
      const plan = this.together(low, high, 0);
      if (plan && plan.cost < 1) {
        build.origin = high.origin;
        replace(node, plan.make());
        hasChanged = true;
      } else this.joins.set(low, node);
      return true;
    });
    for (const [joined, low, high] of this.phis) {
      build.origin = joined.origin;
      joined.inputs = (joined.block?.predecessors ?? []).map((from, place) => {
        build.block = from;
        return build.int("packHalves", resolve(low.inputs[place]), resolve(high.inputs[place]));
      });
    }
    return hasChanged;
  }

  /** A packed instruction reads one value for both halves at no cost, which `isPacked` tells of. */
  private best(low: Node, high: Node, depth: number, isPacked: boolean): Plan {
    const known = this.joins.get(low);
    if (known?.inputs[1] === high) return { cost: 0, make: () => known };
    const modifiers = [low, high].filter(({ op }) => op === "fabs" || op === "fneg").length;
    const isFree = joinsFreely(low, high) || (isPacked && low === high);
    const plan = this.together(low, high, depth);
    const cost = modifiers + (isFree ? 0 : 1);
    return plan && plan.cost < cost ? plan : { cost, make: () => this.join(low, high) };
  }

  private join(low: Node, high: Node): Node {
    const joined = this.build.int("packHalves", low, high);
    if (joined.op === "packHalves" && joined.inputs[0] === low) this.joins.set(low, joined);
    return joined;
  }

  private together(low: Node, high: Node, depth: number): Plan | undefined {
    if (low.op !== high.op || low.type !== high.type || low === high || depth > MAX_DEPTH) return undefined;
    if (low.op === "phi") return this.ofPhis(low, high);
    if (!this.isOwn(low) || !this.isOwn(high)) return undefined;
    if (low.op === "fptrunc") return this.ofSmallIntegers(low, high, depth);
    const isFloat = low.type === "f16";
    const op = (isFloat ? FLOATS : MASKS).find((each) => each === low.op);
    if (!op || (!isFloat && [low, high].some((each) => constantOf(each, op) === undefined))) return undefined;
    const inputs = low.inputs.map((each, place) =>
      this.best(lowHalfOf(each), lowHalfOf(high.inputs[place]), depth + 1, isFloat),
    );
    return {
      cost: inputs.reduce((sum, { cost }) => sum + cost, op === "fneg" ? 0 : -1),
      make: () => {
        const pairs = inputs.map(({ make }) => make());
        return this.build.op(op, isFloat ? "v2f16" : "i32", pairs, isFloat ? low.flags & high.flags : 0);
      },
    };
  }

  private isOwn({ uses, block, effect }: Node): boolean {
    return uses === 1 && block === this.block && effect === "none";
  }

  /** The joins must run no more often than this one did. */
  private ofPhis(low: Node, high: Node): Plan | undefined {
    const { block } = low;
    if (!block || block !== high.block || low.uses !== 1 || high.uses !== 1) return undefined;
    const isNoBusier = block.predecessors.every(
      (from, place) =>
        joinsFreely(low.inputs[place], high.inputs[place]) ||
        (from.successors.length === 1 && (block === this.block || from.index < block.index)),
    );
    if (!isNoBusier) return undefined;
    const make = (): Node => {
      const joined = this.build.phi(block, DWORD);
      this.phis.push([joined, low, high]);
      return joined;
    };
    return { cost: 0, make };
  }

  /** Small integers become halves by being put in a mantissa, from which the rest of that half is then subtracted. */
  private ofSmallIntegers(low: Node, high: Node, depth: number): Plan | undefined {
    const [first, second] = [low, high].map((each) => this.convertedInteger(each));
    if (!first || !second) return undefined;
    const [lowByte, highByte] = [first, second].map(({ value }) => signedByteOf(value));
    if (lowByte && highByte) {
      // With its sign turned over, a byte is unsigned and 128 larger.
      const make = (): Node => {
        const bytes = this.build.int("and", this.join(lowByte, highByte), LOW_BYTES);
        const bias = BIAS.unsigned + BYTE_SIGN;
        return this.unbiased(
          this.build.int("xor", bytes, this.halves(bias, bias)),
          first.offset - bias,
          second.offset - bias,
        );
      };
      return { cost: -1, make };
    }
    const fit = (width: (node: Node) => number): boolean =>
      Math.max(width(first.value), width(second.value)) <= MANTISSA_BITS;
    const isUnsigned = fit(unsignedBits);
    if (!isUnsigned && !fit(signedBits)) return undefined;
    const bias = isUnsigned ? BIAS.unsigned : BIAS.signed;
    const integers = this.best(first.value, second.value, depth + 1, false);
    const { build } = this;
    const make = (): Node => {
      const inputs = [integers.make(), this.halves(bias, bias)];
      const biased = isUnsigned ? build.op("or", "i32", inputs) : build.op("add", "v2i16", inputs);
      return this.unbiased(biased, first.offset - bias, second.offset - bias);
    };
    return { cost: integers.cost - 1, make };
  }

  private unbiased(pair: Node, low: number, high: number): Node {
    return this.build.op("fadd", "v2f16", [pair, this.halves(low, high)]);
  }

  private halves(low: number, high: number): Node {
    const { build } = this;
    return build.int("packHalves", build.float("f16", low), build.float("f16", high));
  }

  /** The signed integer that a half is converted from, as a value and a constant that is added to it. */
  private convertedInteger({ type, inputs: [float] }: Node): { value: Node; offset: number } | undefined {
    if (type !== "f32" || (float.op !== "sitofp" && float.op !== "uitofp") || !this.isOwn(float))
      return undefined;
    const [integer] = float.inputs;
    if (float.op === "uitofp" && unsignedBits(integer) === DWORD) return undefined;
    const offset = constantOf(integer, "add");
    return offset !== undefined && Math.abs(offset) <= MAX_OFFSET && this.isOwn(integer)
      ? { value: integer.inputs[0], offset }
      : { value: integer, offset: 0 };
  }
}

/** A value whose low byte this one extends with its sign. */
function signedByteOf(node: Node): Node | undefined {
  if (constantOf(node, "signExtend") === BYTE) return node.inputs[0];
  return constantOf(node, "ashr") === DWORD - BYTE ? node : undefined;
}

function lowHalfOf(node: Node): Node {
  return withBits(resolve(node), LOW_HALF);
}

/** Whether they are constants, or are in one register already. */
function joinsFreely(low: Node, high: Node): boolean {
  return [low, high].every(({ op }) => op === "constant" || op === "undefined") || highHalfOf(high) === low;
}
