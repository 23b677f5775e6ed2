/** Copies of exec for the starts of regions. Regions that start with the same lanes on can share one. */
import type { Block, Node } from "../graph/node.ts";
import { checkBefore } from "./failures.ts";
import type { PlannedBlock } from "./regions.ts";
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
    plannedBlocks: readonly PlannedBlock[],
  ) {
    const { target, fn } = code.build.graph;
    this.sharesWidely = target.processor.alu.hasFastCmpx && !fn.frame.hasCalls;
    for (const planned of plannedBlocks) this.sameLanes.push(this.inherited(planned) ?? blockOf(planned));
  }

  /** Exec as it is at the end of a block, before any lanes are switched off. */
  at(planned: PlannedBlock): Node {
    const { code, sharesWidely } = this;
    let block = blockOf(planned);
    const first = this.sameLanes[block.index];
    const saved = this.saves.get(first);
    const hasJustRestored =
      planned.ends !== undefined && !block.nodes.some(({ machine }) => machine?.opcode === "SI_CALL");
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

  private inherited(planned: PlannedBlock): Block | undefined {
    const lanesOf = (each: PlannedBlock): Block => this.sameLanes[blockOf(each).index];
    if (checkBefore(blockOf(planned))) return undefined;
    if (planned.ends) return planned.ends.hasSideEntrance ? undefined : lanesOf(planned.ends.start);
    const loop = this.code.loops.of(blockOf(planned));
    if (loop && loop.header === planned.block)
      return loop.isDivergent ? undefined : this.sameLanes[loop.preheader.index];
    const brought = planned.arrivals.map(({ from }) => {
      const left = this.code.loops.leftDivergently(blockOf(from), blockOf(planned));
      return left || from.exits.some(({ masksOff }) => masksOff) ? undefined : lanesOf(from);
    });
    return brought.every((each) => each === brought[0]) ? brought.at(0) : undefined;
  }
}
