import type { Instruction } from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import { countWrites, type View } from "../analysis/view.ts";
import type { AllocationRequest } from "../contract.ts";

/** For each atom that can be computed again instead of spilled, the instruction that computes it. */
export type Recipes = readonly (Instruction | undefined)[];

/** An atom has a recipe if one pure instruction is its only write, and writes nothing else. */
export function findRecipes({ steps, atoms, events }: View, request: AllocationRequest): Recipes {
  const writes = countWrites(events, atoms);
  const recipes = new Array<Instruction | undefined>(atoms.count).fill(undefined);
  for (let event = 0; event < events.count; event++) {
    const atom = events.atoms[event];
    if (events.kinds[event] !== EventKind.Write || writes[atom] !== 1) continue;
    const access = events.accesses[event];
    const step = events.accessSteps[access];
    const instruction = steps.isExit(step) ? undefined : steps.soleInstruction(step);
    if (instruction?.operands[0] !== events.operands[access] || !request.isRematerializable(instruction))
      continue;
    const { part } = events.operands[access];
    if (part ? part.width === atoms.width(atom) : atoms.value(atom).width === atoms.width(atom)) {
      recipes[atom] = instruction;
    }
  }
  return recipes;
}
