/**
 * Mends the uses of values that divergence has cut off from their definitions.
 *
 * After a loop that lanes leave in different rounds, each lane needs the value of its own last round. A VGPR
 * keeps that by itself; a scalar is copied to one, and a boolean is merged into a mask, in every round.
 * A flow block gives the wave a way round some definitions. No lane that needs the value goes that way, so
 * phis with undefined inputs are all that it takes, and a uniform value stays uniform.
 */
import type { Block, Node } from "../graph/node.ts";
import { BOOL } from "../graph/operations.ts";
import type { Loop } from "./layout.ts";
import type { WaveCode } from "./wave-code.ts";

export function repairUses(code: WaveCode): void {
  code.placeOpenings();
  const repair = new Repair(code);
  const firstNew = code.build.graph.nodeCount;
  const mend = ({ id, inputs }: Node, block: Block): void => {
    for (let place = 0; place < inputs.length && id < firstNew; place++) {
      const { block: home } = inputs[place];
      if (home && home !== block) inputs[place] = repair.valueIn(block, inputs[place], home, false);
    }
  };
  for (const block of code.build.graph.blocks) {
    for (const { inputs } of block.phis) {
      block.predecessors.forEach((from, place) => {
        const { block: home } = inputs[place];
        if (home && home !== from) inputs[place] = repair.valueIn(from, inputs[place], home, true);
      });
    }
    for (const node of block.nodes) mend(node, block);
    if (block.exit) mend(block.exit, block);
  }
}

class Repair {
  /** The variable that carries each value past flow blocks. */
  private readonly carriers = new Map<Node, number>();
  /** The variable that collects each boolean, by the outermost loop that it must outlast. */
  private readonly collectors = new Map<Loop, Map<Node, number>>();
  private readonly vectorCopies = new Map<Node, Node>();
  private readonly lastCopies = new Map<Node, Node>();

  constructor(private readonly code: WaveCode) {}

  valueIn(block: Block, value: Node, home: Block, isForPhi: boolean): Node {
    const { code } = this;
    const left = code.loops.leftDivergently(home, block);
    if (!left) return this.reaching(block, value, home);
    if (value.bits === BOOL) {
      const variable = this.collector(value, home, left);
      return code.atStart(block, () => code.read(variable));
    }
    if (!value.divergent) return this.reaching(block, this.vectorCopy(value, home), home);
    if (isForPhi) return this.reaching(block, value, home);
    // The copy costs nothing, and keeps selection from folding the loop's scalars into the user.
    let copy = this.lastCopies.get(value);
    if (copy?.block !== block) {
      const reached = this.reaching(block, value, home);
      this.lastCopies.set(value, (copy = code.atStart(block, () => this.perLane(reached))));
    }
    return copy;
  }

  private reaching(block: Block, value: Node, home: Block): Node {
    const { code } = this;
    if (code.tree.dominates(home.index, block.index)) return value;
    const variable = this.carriers.get(value) ?? this.addCarrier(value, home);
    return code.atStart(block, () => code.read(variable));
  }

  private addCarrier(value: Node, home: Block): number {
    const { code } = this;
    const variable = code.addVariable(value.bits, value.divergent);
    this.carriers.set(value, variable);
    this.forgetAtHeaders(variable, value.bits, code.loops.of(home));
    code.moveTo(home);
    code.build.writeVariable(variable, value);
    return variable;
  }

  /** Without this, the variable would stay live from one round to the next. */
  private forgetAtHeaders(variable: number, bits: number, innermost: Loop | undefined): void {
    const { build } = this.code;
    for (let loop = innermost; loop; loop = loop.parent) {
      this.code.atStart(loop.header, () => {
        build.writeVariable(variable, build.undefined(bits));
      });
    }
  }

  private vectorCopy(value: Node, home: Block): Node {
    let copy = this.vectorCopies.get(value);
    if (!copy) {
      this.code.moveTo(home);
      this.vectorCopies.set(value, (copy = this.perLane(value)));
    }
    return copy;
  }

  private perLane(value: Node): Node {
    const copy = this.code.build.perLane(value);
    copy.divergent = true;
    copy.zeros = value.zeros;
    copy.highZeros = value.highZeros;
    copy.signBits = value.signBits;
    return copy;
  }

  private collector(value: Node, home: Block, left: Loop): number {
    const { code } = this;
    const known = this.collectors.get(left) ?? new Map<Node, number>();
    let variable = known.get(value);
    if (variable !== undefined) return variable;
    variable = code.addVariable(BOOL, true);
    this.collectors.set(left, known.set(value, variable));
    this.forgetAtHeaders(variable, BOOL, left.parent);
    code.moveTo(home);
    const active = code.activeLanes();
    const others = code.logic("and", code.read(variable), code.not(active));
    code.build.writeVariable(variable, code.logic("or", others, code.logic("and", value, active)));
    return variable;
  }
}
