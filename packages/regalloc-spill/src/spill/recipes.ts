import type { Instruction } from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import { countWrites, type View } from "../analysis/view.ts";
import type { AllocationRequest } from "../contract.ts";

/** For each atom that can be computed again instead of spilled, the instruction that computes it. */
export type Recipes = readonly (Instruction | undefined)[];

/** An atom has a recipe if one pure instruction is its only write, and writes nothing else. */
export function findRecipes(view: View, request: AllocationRequest): Recipes {
  const { atoms, events } = view;
  const writes = countWrites(events, atoms);
  const recipes = new Array<Instruction | undefined>(atoms.count).fill(undefined);
  for (let event = 0; event < events.count; event++) {
    const atom = events.atoms[event];
    if (events.kinds[event] !== EventKind.Write || writes[atom] !== 1) continue;
    recipes[atom] = recipeOf(view, events.accesses[event], request);
  }
  return recipes;
}

/** The instruction of this write, if it can be run anywhere and defines just one atom. */
export function recipeOf(
  { steps, events }: View,
  write: number,
  request: AllocationRequest,
): Instruction | undefined {
  const step = events.accessSteps[write];
  const operand = events.operands[write];
  const instruction = steps.isExit(step) ? undefined : steps.soleInstruction(step);
  if (instruction?.operands[0] !== operand || !request.isRematerializable(instruction)) return undefined;
  const { width, atomWidth } = events.value(write);
  return (operand.part?.width ?? width) === atomWidth ? instruction : undefined;
}
