/**
 * A kernel loads its arguments at its start, where few wide loads fetch them all. If they would take too
 * many of its SGPRs, each is loaded instead in the last block that comes before all its uses and is in no loop.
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
  type Instruction,
} from "@wavesmith/mir-core";
import { addTo } from "../../lists.ts";
import { isPure } from "../code.ts";

/** The share of the SGPRs that loads in the entry block may fill. */
const GREATEST_SHARE = 0.33;
const ENTRY = 0;

export function sinkArguments(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.blocks.length <= 1) return fn;
  const loads = constantLoads(fn);
  let units = 0;
  for (const register of loads.keys()) units += fn.virtualRegisters[register]?.class?.width ?? 0;
  if (units === 0 || units <= registerBudget(fn).sgprs * UNITS_PER_DWORD * GREATEST_SHARE) return fn;

  const arriving = new Map<number, Instruction[]>();
  const leaving = new Set<Instruction>();
  for (const [register, home] of findHomes(fn, loads)) {
    const load = loads.get(register);
    if (!load || home === ENTRY) continue;
    leaving.add(load);
    addTo(arriving, home, load);
  }
  return mapBlocks(fn, (block, index) => {
    const { instructions } = block;
    if (index === ENTRY)
      return withInstructions(
        block,
        instructions.filter((each) => !leaving.has(each)),
      );
    const added = arriving.get(index);
    if (!added) return block;
    return withInstructions(
      block,
      instructions.filter(isPhi).concat(
        added,
        instructions.filter((each) => !isPhi(each)),
      ),
    );
  });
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

function findHomes(fn: AmdgpuFunction, loads: ReadonlyMap<number, Instruction>): Map<number, number> {
  const cfg = controlFlow(fn);
  const tree = dominators(cfg);
  const { depth } = findLoops(cfg);
  const homes = new Map<number, number>();
  fn.blocks.forEach(({ instructions }, block) => {
    for (const each of instructions) {
      if (isDebug(each)) continue;
      const { operands } = each;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind !== "virtual" || !readsValue(operand) || !loads.has(operand.register)) continue;
        const from = isPhi(each) ? operands[at + 1] : undefined;
        const user = from?.kind === "block" ? cfg.indexOf(from.block) : block;
        homes.set(operand.register, tree.commonDominator(homes.get(operand.register) ?? user, user));
      }
    }
  });
  for (const [register, latest] of homes) {
    let home = latest;
    while (home !== NO_BLOCK && depth[home] > 0) home = tree.parent[home];
    homes.set(register, home === NO_BLOCK ? ENTRY : home);
  }
  return homes;
}
