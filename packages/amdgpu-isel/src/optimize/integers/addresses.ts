/**
 * Strength reduction of 64-bit addresses, which takes their arithmetic off the vector unit where it can.
 *
 * Each address is expanded into a polynomial, and gets the first of these forms that fits:
 *
 * 1. If 32 bits hold its vector terms, they are the offset from a scalar base, and the access itself adds the two.
 * 2. If an access that dominates it has the same vector terms, it is that address plus a scalar.
 * 3. If its vector terms are the same in each round of a loop, or grow by the same step, they are computed before it.
 * 4. If it has one vector term, that is added to the sum of the others.
 *
 * An access to a poison address is undefined behaviour, so the polynomial is exact wherever the access runs, and so is
 * that of an access that dominates it.
 */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { DominatorTree, LoopForest } from "@wavesmith/mir-core";
import type { Block, Node } from "../../graph/node.ts";
import { DWORD, QWORD } from "../../graph/operations.ts";
import { offsetRange } from "../memory/offsets.ts";
import { AddressCosts } from "./address-costs.ts";
import type { SimpleLoop } from "./counters.ts";
import type { IntegerBuilder } from "./integer-builder.ts";
import {
  buildSum,
  constantTerm,
  Expander,
  rangeOf,
  sumOf,
  textOf,
  variableTerms,
  type Factor,
  type Polynomial,
  type Term,
} from "./polynomials.ts";
import { unwrap, WRAP_INSTRUCTIONS } from "./wraps.ts";

/** How many earlier addresses with the same vector terms are tried as a start. */
const MAX_ANCHORS = 4;
const MAX_DISTANCE_TERMS = 3;
/** The scalar instructions that extend, scale and add a term. */
const SCALED_TERM_COST = 4;

/** A computed address, or the scalar base of one, from which others can be reached. */
interface Anchor {
  readonly node: Node;
  /** The terms of `node` that are not in the key under which it is kept. */
  readonly scalars: Polynomial;
  /** Where it is known to be exact. */
  readonly block: Block;
}

/** Tells whether it has changed anything. */
export function reduceAddresses(build: IntegerBuilder, tree: DominatorTree, forest: LoopForest): boolean {
  const reducer = new Reducer(build, tree, forest);
  let hasChanged = false;
  build.rewrite((node) => {
    if (node.access && !node.machine && reducer.reduce(node)) hasChanged = true;
  });
  return hasChanged;
}

class Reducer {
  private readonly plain: Expander;
  private readonly anchors = new Map<string, Anchor[]>();
  /** What has become of each address, and what that added to the offset of its access. */
  private readonly done = new Map<Node, { node: Node; offset: number; block: Block }>();
  private readonly expanders = new Map<SimpleLoop, Expander>();
  private readonly paid = new Set<string>();
  private readonly costs: AddressCosts;

  constructor(
    private readonly build: IntegerBuilder,
    private readonly tree: DominatorTree,
    private readonly forest: LoopForest,
  ) {
    this.plain = new Expander(build.banks);
    this.costs = new AddressCosts(build, forest);
  }

  reduce(access: Node): boolean {
    const { build } = this;
    const [address] = access.inputs;
    if (address.bits !== QWORD || !build.banks.isVector(address)) return false;
    const earlier = this.done.get(address);
    if (
      earlier &&
      this.tree.dominates(earlier.block.index, build.block.index) &&
      this.addToOffset(access, earlier.offset)
    ) {
      access.inputs[0] = earlier.node;
      return earlier.node !== address;
    }
    const offset = access.value;
    const loop = build.counters.loopAt(build.block);
    const counted = loop && this.expanderFor(loop).expand(address);
    const reduced =
      (counted?.some(({ perRound }) => perRound) ? this.choose(access, counted, loop) : undefined) ??
      this.choose(access, this.plain.expand(address), loop);
    access.inputs[0] = reduced ?? address;
    this.done.set(address, { node: access.inputs[0], offset: access.value - offset, block: build.block });
    return access.inputs[0] !== address;
  }

  private expanderFor(loop: SimpleLoop): Expander {
    let expander = this.expanders.get(loop);
    if (!expander)
      this.expanders.set(loop, (expander = new Expander(this.build.banks, { loop, plain: this.plain })));
    return expander;
  }

  /** Gives nothing only if the sum needs a counter that it cannot have. */
  private choose(access: Node, sum: Polynomial, loop: SimpleLoop | undefined): Node | undefined {
    const { build, costs } = this;
    const [address] = access.inputs;
    const vectors = sum.filter((term) => this.isVector(term));
    const [least, greatest] = rangeOf(vectors);
    const isNarrow = greatest - least < 2 ** DWORD && !vectors.some(({ perRound }) => perRound);
    const cost = costs.ofAddress(address);
    if (isNarrow && this.takesScalarBase(access)) {
      const bias = constantTerm(Math.min(least, 0));
      const scalars = sumOf(sumOf(sum, vectors, -1), bias);
      // The high half of a lone offset is no use as a base.
      const base = scalars.some(({ key }) => key !== "")
        ? this.scalarBase(access, scalars, loop, cost - costs.plain)
        : undefined;
      const offset = base && build.widen(buildSum(build, sumOf(vectors, bias, -1), DWORD), false);
      if (base && offset) return build.op("add", "i64", [base, offset]);
    }
    const shared = sum.filter((term) => term.perRound || this.isVector(term));
    const scalars = sumOf(sum, shared, -1);
    const key = keyOf(shared, loop);
    const near = this.nearest(key, scalars);
    // Where a sum takes two instructions, saving one more is not worth the scalar ones and the registers.
    const gain = cost - costs.wideSum - (costs.wideSum - costs.plain);
    if (near && (variableTerms(near.distance) === 0 || (gain > 0 && this.pays(near.distance, loop, gain))))
      return this.reach(access, key, near.anchor, near.distance);
    const wrapped = cost > WRAP_INSTRUCTIONS * costs.plain ? this.pastWrap(access, sum, loop) : undefined;
    if (wrapped) return wrapped;
    // A step costs the vector unit one sum too, but spares the scalar unit the scaling of a counter.
    const hasScaledCounter = shared.some((term) => term.perRound && !this.isVector(term) && term.scale !== 1);
    const isCheaper = cost > costs.wideSum || (cost === costs.wideSum && hasScaledCounter);
    const isWorthIt = isCheaper && loop !== undefined && loop.vectorRoom >= 2;
    if (isWorthIt && shared.every((term) => isInvariant(term, loop))) {
      loop.vectorRoom -= 2;
      return this.carry(access, key, sum, scalars, loop);
    }
    const isCounted = shared.some(({ perRound }) => perRound);
    const isOneTerm = !isCounted && vectors.length === 1 && vectors[0].factors.length === 1;
    const node =
      isOneTerm &&
      scalars.length > 0 &&
      cost > costs.ofTerm(vectors[0]) &&
      this.pays(scalars.slice(1), loop, cost - costs.ofTerm(vectors[0]))
        ? buildSum(build, vectors, QWORD, buildSum(build, scalars, QWORD))
        : address;
    this.remember(key, node, scalars);
    return isCounted ? undefined : node;
  }

  private pastWrap(access: Node, sum: Polynomial, loop: SimpleLoop | undefined): Node | undefined {
    const unwrapped = unwrap(sum, this.plain);
    if (!unwrapped) return undefined;
    const shared = unwrapped.sum.filter((term) => term.perRound || this.isVector(term));
    const near = this.nearest(keyOf(shared, loop), sumOf(unwrapped.sum, shared, -1));
    if (
      !near ||
      variableTerms(near.distance) > 0 ||
      !this.addToOffset(access, near.distance.at(0)?.scale ?? 0)
    )
      return undefined;
    return unwrapped.correct(this.build, near.anchor.node);
  }

  private scalarBase(
    access: Node,
    sum: Polynomial,
    loop: SimpleLoop | undefined,
    gain: number,
  ): Node | undefined {
    const steps = sum.filter(({ perRound }) => perRound);
    const scalars = sumOf(sum, steps, -1);
    const key = `scalar ${keyOf(steps, loop)}`;
    const near = this.nearest(key, scalars);
    const { build } = this;
    const above = steps.length === 0 && scalars[0].key === "" ? this.blockAbove(scalars) : undefined;
    if (near && (steps.length > 0 || variableTerms(near.distance) < variableTerms(scalars))) {
      const rises = above && variableTerms(near.distance) === 0 && near.anchor.block !== build.block;
      return build.at(rises ? above : build.block, () => this.reach(access, key, near.anchor, near.distance));
    }
    if (steps.length === 0) {
      const hasScalarSum = access.inputs[0].inputs.some(
        (each) => each.op === "add" && !build.banks.isVector(each),
      );
      if (!(above && hasScalarSum) && !this.pays(scalars.slice(1), loop, gain)) return undefined;
      const base = build.at(above ?? build.block, () => buildSum(build, scalars, QWORD));
      return this.remember(key, base, scalars, above).node;
    }
    if (!loop || loop.scalarRoom < 2 || !steps.every((term) => isInvariant(term, loop))) return undefined;
    loop.scalarRoom -= 2;
    return this.carry(access, key, sum, scalars, loop);
  }

  /**
   * The block before this one, if it can compute a base. There the base also serves the guarded accesses that follow,
   * and it sinks back if there are none.
   */
  private blockAbove(base: Polynomial): Block | undefined {
    const { build, tree, forest } = this;
    const here = build.block.index;
    const above = tree.parent[here];
    if (build.block.predecessors.length !== 1 || forest.innermost[above] !== forest.innermost[here])
      return undefined;
    const isAvailable = ({ node }: Factor): boolean => !node.block || tree.dominates(node.block.index, above);
    return base.every(({ factors }) => factors.every(isAvailable)) ? build.graph.blocks[above] : undefined;
  }

  /** Computes before the loop what does not change in it, as a counter if it has steps, and adds the rest here. */
  private carry(access: Node, key: string, sum: Polynomial, scalars: Polynomial, loop: SimpleLoop): Node {
    const { build } = this;
    const steps = sum.filter(({ perRound }) => perRound);
    const fixed = sum.filter((term) => !term.perRound && isInvariant(term, loop));
    const start = build.at(loop.entry, () => this.scalarsFirst(fixed));
    const step = steps.length > 0 ? build.at(loop.entry, () => this.scalarsFirst(steps)) : undefined;
    const node = step ? build.counters.add(loop, start, step) : start;
    const varying = scalars.filter((term) => !isInvariant(term, loop));
    const anchor = this.remember(key, node, sumOf(scalars, varying, -1), loop.header);
    return this.reach(access, key, anchor, varying);
  }

  private scalarsFirst(sum: Polynomial): Node {
    const vectors = sum.filter((term) => this.isVector(term));
    return buildSum(this.build, vectors, QWORD, buildSum(this.build, sumOf(sum, vectors, -1), QWORD));
  }

  /** The constant of the distance goes to the access's offset, if that can hold it. */
  private reach(access: Node, key: string, anchor: Anchor, distance: Polynomial): Node {
    const { build } = this;
    const constant = distance.at(0)?.key === "" ? distance[0].scale : 0;
    const rest = this.addToOffset(access, constant) ? sumOf(distance, constantTerm(constant), -1) : distance;
    if (rest.length === 0) return anchor.node;
    // A step back can share the scalar of a step forwards.
    const goesBack = rest.every(({ scale }) => scale < 0) && this.costs.wideSum > this.costs.plain;
    const step = buildSum(build, goesBack ? sumOf([], rest, -1) : rest, QWORD);
    const node = build.op(goesBack ? "sub" : "add", "i64", [anchor.node, step]);
    return this.remember(key, node, sumOf(anchor.scalars, rest)).node;
  }

  private addToOffset(access: Node, constant: number): boolean {
    const { least, limit } = offsetRange(this.build.target, AddressSpace.Global);
    const offset = access.value + constant;
    const fits = constant === 0 || (this.takesScalarBase(access) && offset >= least && offset < limit);
    if (fits) access.value = offset | 0;
    return fits;
  }

  /** Whether the scalar unit has time for these terms, which save the vector unit `gain` cycles. */
  private pays(terms: Polynomial, loop: SimpleLoop | undefined, gain: number): boolean {
    const { build } = this;
    const text = textOf(terms);
    const fresh = this.paid.has(text) ? [] : terms.filter((term) => !loop || !isInvariant(term, loop));
    const count = fresh.reduce(
      (total, { scale }) => total + (Math.abs(scale) === 1 ? 1 : SCALED_TERM_COST),
      0,
    );
    const pays = build.balance.trade(build.block, count, Math.max(0, gain) / this.costs.plain);
    if (pays) this.paid.add(text);
    return pays;
  }

  /** Of two that are as near, the later holds its registers for less time, and often repeats the last distance. */
  private nearest(key: string, scalars: Polynomial): { anchor: Anchor; distance: Polynomial } | undefined {
    let best: { anchor: Anchor; distance: Polynomial } | undefined;
    for (const anchor of this.anchors.get(key) ?? []) {
      if (!this.tree.dominates(anchor.block.index, this.build.block.index)) continue;
      const distance = sumOf(scalars, anchor.scalars, -1);
      if (variableTerms(distance) <= (best ? variableTerms(best.distance) : MAX_DISTANCE_TERMS))
        best = { anchor, distance };
    }
    return best;
  }

  private remember(key: string, node: Node, scalars: Polynomial, block = this.build.block): Anchor {
    const anchor = { node, scalars, block };
    const others = (this.anchors.get(key) ?? []).filter(
      (each) => each.node !== node && this.tree.dominates(each.block.index, this.build.block.index),
    );
    // The first stays, as it dominates the most.
    if (others.length === MAX_ANCHORS) others.splice(1, 1);
    this.anchors.set(key, [...others, anchor]);
    return anchor;
  }

  private isVector({ factors }: Term): boolean {
    return factors.some(({ node }) => this.build.banks.isVector(node));
  }

  private takesScalarBase({ access }: Node): boolean {
    const isGlobal =
      access?.addressSpace === AddressSpace.Global || access?.addressSpace === AddressSpace.Constant;
    return isGlobal && this.build.target.processor.addressing.globalAccess === "global";
  }
}

function isInvariant({ factors }: Term, loop: SimpleLoop): boolean {
  return factors.every(({ node }) => loop.isInvariant(node));
}

/** Each loop counts its own rounds. */
function keyOf(sum: Polynomial, loop: SimpleLoop | undefined): string {
  return sum.some(({ perRound }) => perRound) ? `${loop?.header.index ?? ""} ${textOf(sum)}` : textOf(sum);
}
