/**
 * A kernel loads its arguments at its start, where few wide loads fetch them all. If they would take too many of its
 * SGPRs, each is loaded later instead.
 *
 * Its latest place is the last block that comes before all its uses and is in no loop. The wave would wait for it
 * there, so it goes back up the dominator tree for as long as the arguments keep to their share in the blocks between.
 * Those that are needed first choose first.
 */
import {
  amdgpu,
  isInvariant,
  registerBudget,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  dominators,
  findLoops,
  isDebug,
  isPhi,
  mapBlocks,
  NO_BLOCK,
  readsValue,
  withInstructions,
  type ControlFlow,
  type DominatorTree,
  type Instruction,
} from "@wavesmith/mir-core";
import { addTo } from "../../lists.ts";
import { isPure } from "../code.ts";

/** The share of the SGPRs that arguments may fill. */
const GREATEST_SHARE = 0.33;
/** A load rises past at most this many blocks, which keeps the time linear. */
const FURTHEST_RISE = 64;
const ENTRY = 0;

/** The blocks, by their indexes, across which an argument must be live. */
interface Life {
  readonly load: Instruction;
  readonly units: number;
  start: number;
  end: number;
}

export function sinkArguments(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.blocks.length <= 1) return fn;
  const loads = constantLoads(fn);
  const room = registerBudget(fn).sgprs * UNITS_PER_DWORD * GREATEST_SHARE;
  if ([...loads.keys()].reduce((sum, register) => sum + unitsOf(fn, register), 0) <= room) return fn;

  const cfg = controlFlow(fn);
  const tree = dominators(cfg);
  const { depth } = findLoops(cfg);
  const lives = shortestLives(fn, loads, cfg, tree, depth);
  startEarlier(lives, tree, depth, room);

  const arriving = new Map<number, Instruction[]>();
  for (const { load, start } of lives) if (start !== ENTRY) addTo(arriving, start, load);
  const leaving = new Set([...arriving.values()].flat());
  return mapBlocks(fn, (block, index) => {
    const { instructions } = block;
    if (index === ENTRY)
      return withInstructions(
        block,
        instructions.filter((each) => !leaving.has(each)),
      );
    const added = arriving.get(index);
    if (!added) return block;
    const rest = instructions.filter((each) => !isPhi(each));
    return withInstructions(block, instructions.filter(isPhi).concat(added, rest));
  });
}

function unitsOf({ virtualRegisters }: AmdgpuFunction, register: number): number {
  return virtualRegisters[register]?.class?.width ?? 0;
}

/** The entry block's scalar loads of what never changes, by their results. */
function constantLoads(fn: AmdgpuFunction): Map<number, Instruction> {
  const target = amdgpu(fn);
  const loads = new Map<number, Instruction>();
  for (const each of fn.blocks[ENTRY].instructions) {
    if (!each.opcode.startsWith("S_LOAD_") || !isPure(target, each) || !each.memory.every(isInvariant))
      continue;
    const [result, ...inputs] = each.operands;
    if (result.kind === "virtual" && inputs.every(({ kind }) => kind !== "physical"))
      loads.set(result.register, each);
  }
  return loads;
}

function shortestLives(
  fn: AmdgpuFunction,
  loads: ReadonlyMap<number, Instruction>,
  cfg: ControlFlow,
  tree: DominatorTree,
  depth: ArrayLike<number>,
): Life[] {
  const lives = new Map<number, Life>();
  const use = (register: number, load: Instruction, block: number): void => {
    const life = lives.get(register) ?? { load, units: unitsOf(fn, register), start: block, end: block };
    life.start = tree.commonDominator(life.start, block);
    life.end = Math.max(life.end, block);
    lives.set(register, life);
  };
  fn.blocks.forEach(({ instructions }, block) => {
    for (const each of instructions) {
      if (isDebug(each)) continue;
      const { operands } = each;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind !== "virtual" || !readsValue(operand)) continue;
        const load = loads.get(operand.register);
        const from = load && isPhi(each) ? operands[at + 1] : undefined;
        if (load) use(operand.register, load, from?.kind === "block" ? cfg.indexOf(from.block) : block);
      }
    }
  });
  const pastLoops = new Int32Array(depth.length + 1).fill(depth.length);
  for (let block = depth.length - 1; block >= 0; block--)
    pastLoops[block] = depth[block] > 0 ? pastLoops[block + 1] : block;
  for (const life of lives.values()) {
    life.start = outsideLoops(life.start, tree, depth);
    life.end = pastLoops[life.end];
  }
  return [...lives.values()];
}

/** The block itself, or its nearest dominator that is in no loop. */
function outsideLoops(block: number, { parent }: DominatorTree, depth: ArrayLike<number>): number {
  let found = block;
  while (found !== NO_BLOCK && depth[found] > 0) found = parent[found];
  return found === NO_BLOCK ? ENTRY : found;
}

/** It goes by the order of the blocks, which is only a guess at what is live together. */
function startEarlier(
  lives: readonly Life[],
  tree: DominatorTree,
  depth: ArrayLike<number>,
  room: number,
): void {
  /** The units of arguments that are live at the end of each block. */
  const taken = new Int32Array(depth.length + 1);
  for (const { start, end, units } of lives) {
    taken[start] += units;
    taken[Math.max(start, end)] -= units;
  }
  for (let block = 1; block < taken.length; block++) taken[block] += taken[block - 1];

  for (const life of lives.toSorted((a, b) => a.start - b.start)) {
    const earliest = life.start - FURTHEST_RISE;
    while (life.start !== ENTRY) {
      const above = outsideLoops(tree.parent[life.start], tree, depth);
      const passed = taken.subarray(above, life.start);
      if (above < earliest || above > life.start || passed.some((units) => units + life.units > room)) break;
      for (let at = 0; at < passed.length; at++) passed[at] += life.units;
      life.start = above;
    }
  }
}
