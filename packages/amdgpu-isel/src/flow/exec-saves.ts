/** Copies of exec for the starts of regions. Regions that start with the same lanes on can share one. */
import type { Block, Node } from "../graph/node.ts";
import type { Step } from "./regions.ts";
import { blockOf } from "./reroute.ts";
import type { WaveCode } from "./wave-code.ts";

export class ExecSaves {
  /** For each block, the first one that surely has the same lanes on. */
  private readonly sameLanes: Block[] = [];
  /** The latest copy for each of those. */
  private readonly saves = new Map<Block, Node>();
  /**
   * A shared copy holds an SGPR for longer. That pays where a comparison can write exec itself, since the
   * copy is then an instruction of its own, and where no call makes SGPRs dear.
   */
  private readonly sharesWidely: boolean;

  constructor(
    private readonly code: WaveCode,
    steps: readonly Step[],
  ) {
    const { target, fn } = code.build.graph;
    this.sharesWidely = target.processor.alu.hasFastCmpx && !fn.frame.hasCalls;
    for (const step of steps) this.sameLanes.push(this.inherited(step) ?? blockOf(step));
  }

  /** Exec as it is at the end of a step, before any lanes are switched off. */
  at(step: Step): Node {
    const { code, sharesWidely } = this;
    let block = blockOf(step);
    const first = this.sameLanes[block.index];
    const saved = this.saves.get(first);
    const hasJustRestored =
      step.ends !== undefined && !block.nodes.some(({ machine }) => machine?.opcode === "SI_CALL");
    if (
      saved?.block &&
      (sharesWidely || hasJustRestored) &&
      code.tree.dominates(saved.block.index, block.index)
    )
      return saved;
    for (let loop = code.loops.of(block); sharesWidely && loop; loop = loop.parent) {
      if (this.sameLanes[loop.preheader.index] === first) block = loop.preheader;
    }
    code.moveTo(block);
    const save = code.activeLanes();
    this.saves.set(first, save);
    return save;
  }

  private inherited(step: Step): Block | undefined {
    const lanesOf = (each: Step): Block => this.sameLanes[blockOf(each).index];
    if (step.ends) return step.ends.hasSideEntrance ? undefined : lanesOf(step.ends.start);
    const loop = this.code.loops.of(blockOf(step));
    if (loop && loop.header === step.block)
      return loop.isDivergent ? undefined : this.sameLanes[loop.preheader.index];
    const brought = step.arrivals.map(({ from }) => {
      const left = this.code.loops.leftDivergently(blockOf(from), blockOf(step));
      return left || from.exits.some(({ parks }) => parks) ? undefined : lanesOf(from);
    });
    return brought.every((each) => each === brought[0]) ? brought.at(0) : undefined;
  }
}
