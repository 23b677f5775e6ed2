/** The stores, copies and reloads that carry split webs between their sites. */
import {
  instruction,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { Insertions } from "../analysis/rebuild.ts";
import { stepAt } from "../analysis/steps.ts";
import type { View } from "../analysis/view.ts";
import type { Web } from "../analysis/webs.ts";
import type { AllocationRequest } from "../contract.ts";
import type { SlotRegisters, Span } from "../slots/slot-registers.ts";
import { recipeOf } from "../spill/recipes.ts";
import type { Board, Route, Site } from "./board.ts";
import { effectsAt } from "./split.ts";

const USE = 0;
const DEF = RegisterFlag.Def;

export function registerAt({ fn }: View, unit: number, width: number): PhysicalRegister {
  const register = fn.target.registers.registerAt(unit, width);
  if (!register) throw new Error(`no register has unit ${unit} and width ${width}`);
  return register;
}

/** Every route of a board, once. */
export function routesOf(board: Board): Route[] {
  return [...board.sitesOfWeb.values()].flat().flatMap((site) => site.routes.filter(({ to }) => to === site));
}

export interface SplitCode {
  readonly insertions: Insertions;
  /** The writes of constants that are computed again for every read. */
  readonly needless: readonly number[];
}

interface Constant {
  readonly write: number;
  readonly recipe: Instruction;
}

/** The atoms that a web writes only once, with an instruction that can be run anywhere. */
function constantsOf(view: View, { accesses }: Web, request: AllocationRequest): Map<number, Constant> {
  const { events } = view;
  const constants = new Map<number, Constant>();
  const written = new Set<number>();
  for (const write of accesses) {
    if (!events.isWrite(write)) continue;
    const recipe = recipeOf(view, write, request);
    for (let atom = events.firstAtom[write]; atom < events.endAtom[write]; atom++) {
      if (recipe && !written.has(atom)) constants.set(atom, { write, recipe });
      else constants.delete(atom);
      written.add(atom);
    }
  }
  return constants;
}

/** In a gap the stores come first and the reloads last, so that each finds its register as planned. */
export function splitCode(board: Board, slots: SlotRegisters, request: AllocationRequest): SplitCode {
  const { view } = board.problem;
  const { atoms } = view;
  const insertions = new Insertions();
  const span = (atom: number): Span => ({
    value: atoms.value(atom),
    offset: atoms.offset(atom),
    width: atoms.width(atom),
  });
  const operand = (atom: number, unit: number, flags: number): RegisterOperand =>
    physical(registerAt(view, unit, Math.min(atoms.width(atom), atoms.value(atom).class.width)), flags);
  const atSite = (atom: number, { base }: Site, flags: number): RegisterOperand =>
    operand(atom, base + atoms.offset(atom), flags);

  // Every write is stored if any read is reloaded. The stores that nothing reads are dropped with their slots.
  const routes = routesOf(board);
  const reloaded = new Set(routes.filter(({ legs }) => !legs).map(({ to }) => to.web));
  const constants = new Map(Array.from(reloaded, (web) => [web, constantsOf(view, web, request)]));
  const needless: number[] = [];
  for (const web of reloaded) {
    for (const site of board.sitesOfWeb.get(web) ?? []) {
      for (const atom of effectsAt(board, web, site.step).writes) {
        const constant = constants.get(web)?.get(atom);
        if (!constant)
          insertions.addBefore(site.step + 1, slots.store(web, span(atom), atSite(atom, site, USE)));
        else if (site.routes.every(({ legs }) => !legs)) needless.push(constant.write);
      }
    }
  }
  for (const { atom, legs = [] } of routes) {
    for (let index = 1; index < legs.length; index++) {
      const from = legs[index - 1];
      const to = legs[index];
      const copy = instruction("COPY", [operand(atom, to.offset, DEF), operand(atom, from.offset, USE)]);
      insertions.addBefore(stepAt(from.end), copy);
    }
  }
  for (const { atom, to, legs } of routes) {
    if (legs) continue;
    const recipe = constants.get(to.web)?.get(atom)?.recipe;
    const result = atSite(atom, to, DEF);
    insertions.addBefore(
      to.step,
      recipe
        ? withOperands(recipe, recipe.operands.with(0, result))
        : slots.reload(to.web, span(atom), result),
    );
  }
  return { insertions, needless };
}
