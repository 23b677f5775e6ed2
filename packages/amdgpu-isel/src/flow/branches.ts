/**
 * Turns a plan's divergent branches into changes of exec.
 *
 * A region saves exec once, at its start. Each of its branches then only switches lanes off, and jumps to the
 * join if none is left; the join switches the saved lanes on again. So a loop needs no mask of the lanes that
 * have left. Only a region with a side entrance has no one start, and collects its masked-off lanes as it goes.
 */
import { negated } from "../graph/match.ts";
import type { Block, Node } from "../graph/node.ts";
import { COMPARISONS, isPredicate } from "../graph/operations.ts";
import { ExecSaves } from "./exec-saves.ts";
import { onlyEndsWave } from "./exits.ts";
import { edgeBetween, lanesFrom, leavesOf, type Edge } from "./lane-masks.ts";
import type { EdgeBundle, PlannedBlock, Region } from "./regions.ts";
import { blockOf } from "./reroute.ts";
import type { WaveCode } from "./wave-code.ts";

/** For each flow block, the edges whose lanes take one of its ways. */
export type Choices = Map<PlannedBlock, { readonly way: number; readonly edges: readonly Edge[] }>;

/** Where it costs nothing, turns each divergent branch so that its condition holds for the lanes that stay. */
export function orientBranches(plannedBlocks: readonly PlannedBlock[]): void {
  for (const { block, exits } of plannedBlocks) {
    if (!block?.exit || !exits.some(({ masksOff }) => masksOff)) continue;
    const { inputs } = block.exit;
    const turn = (): void => {
      block.successors.reverse();
      exits.reverse();
    };
    const opposite = negated(inputs[0]);
    if (opposite) {
      if (inputs[0].uses > 1) opposite.uses++;
      inputs[0] = opposite;
      turn();
    }
    const [condition] = inputs;
    if (exits[0].masksOff && isPredicate(condition.op) && condition.uses === 1) {
      condition.variables = undefined;
      condition.op = COMPARISONS[condition.op].inverse;
      turn();
    }
  }
}

/** Must see the graph before it is rerouted. Of a flow block's two ways, it describes the one with fewer edges. */
export function findChoices(plannedBlocks: readonly PlannedBlock[]): Choices {
  const choices: Choices = new Map();
  const edgeOf = ({ from, target }: EdgeBundle): Edge => edgeBetween(blockOf(from), target);
  for (const planned of plannedBlocks) {
    if (planned.block || planned.exits.length < 2) continue;
    const [near, far] = planned.exits.map(({ bundles }) => bundles);
    const way = far.length === 1 && far[0].edgeCount < near[0].edgeCount ? 1 : 0;
    choices.set(planned, { way, edges: leavesOf(planned.exits[way].bundles[0]).map(edgeOf) });
  }
  return choices;
}

export function lowerBranches(
  code: WaveCode,
  plannedBlocks: readonly PlannedBlock[],
  choices: Choices,
): void {
  const { build } = code;
  const saves = new ExecSaves(code, plannedBlocks);
  /** Exec at each region's start, or the variable that collects its masked-off lanes. */
  const masks = new Map<Region, Node | number>();
  for (const planned of plannedBlocks) {
    const region = planned.ends;
    const join = blockOf(planned);
    if (!region || onlyEndsWave(join)) continue;
    const mask = region.hasSideEntrance ? code.addMask(join, false) : saves.at(region.start);
    masks.set(region, mask);
    code.atStart(join, () =>
      build.machine("SI_END_CF", [typeof mask === "number" ? code.read(mask) : mask], { effect: "kept" }),
    );
  }
  for (const planned of plannedBlocks) {
    const block = blockOf(planned);
    const maskedWay = planned.exits.findIndex(({ masksOff }) => masksOff);
    if (maskedWay < 0 || block.successors.length < 2) continue;
    const choice = choices.get(planned);
    const condition = choice ? lanesFrom(code, choice.edges, block) : block.exit?.inputs[0];
    if (!condition) throw new Error("a divergent branch has no condition");
    code.moveTo(block);
    const leaving = (choice?.way ?? 0) === maskedWay ? condition : code.not(condition);
    const region = planned.exits[maskedWay].to?.ends;
    const mask = region && masks.get(region);
    if (typeof mask === "number") {
      const lanes = code.logic("and", leaving, code.activeLanes());
      build.writeVariable(mask, code.logic("or", code.read(mask), lanes));
    }
    switchOff(code, leaving, block.successors[1 - maskedWay], block.successors[maskedWay]);
  }
}

/** Ends the current block. SI_IF keeps the lanes of its mask, and SI_LOOP those of all others. */
function switchOff({ build }: WaveCode, leaving: Node, next: Block, join: Block): void {
  const { block } = build;
  const staying = negated(leaving);
  if (staying) build.machine("SI_IF", [staying], { results: [staying.bits] });
  else build.machine("SI_LOOP", [leaving]);
  block.exit = block.nodes.pop();
  block.successors = staying ? [next, join] : [join, next];
}
