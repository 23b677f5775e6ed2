/** Checks callees before their callers, so that each call is judged by what its callee really changes. */
import type { MachineFunction, MachineModule } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { calleeNames } from "@wavesmith/mir-core/internal";
import type { Clobbers } from "./execute/calls.ts";
import { prove, type Outcome } from "./prove.ts";
import type { FunctionCheck, ModuleCheck, Verdict } from "./report.ts";
import type { CheckTarget, FunctionModel } from "./target.ts";

const LOCAL_LINKAGES = ["internal", "private"];
/** With any other linkage, the linker may pick another body. */
const EXACT_LINKAGES = [...LOCAL_LINKAGES, "external"];
const WORST_FIRST: readonly Verdict[] = ["wrong", "undecided"];

/** What to check a module against. */
export interface CheckOptions<Info = unknown> {
  readonly target: CheckTarget<Info>;
  /** The module before allocation. Without it, only what needs no original is checked. */
  readonly original?: MachineModule<Info>;
  /** The functions to check as if there were no original. */
  readonly alone?: ReadonlySet<string>;
}

/** Checks every function of a module whose registers are allocated and whose frames are lowered. */
export function checkModule<Info>(
  module: MachineModule<Info>,
  { target, original, alone }: CheckOptions<Info>,
): ModuleCheck {
  const functions = new Map(module.functions.map((fn) => [fn.name, fn]));
  const originals = new Map(original?.functions.map((fn) => [fn.name, fn]));
  const originalOf = ({ name }: MachineFunction): MachineFunction<Info> | undefined =>
    alone?.has(name) ? undefined : originals.get(name);
  const models = new Map(module.functions.map((fn) => [fn, target.checkModel(fn, originalOf(fn))]));
  const { calleesFirst, recursive } = orderByCalls(functions);
  const isPrivate = ({ name, ir }: MachineFunction): boolean =>
    LOCAL_LINKAGES.includes(ir.linkage) && !ir.isAddressTaken && !recursive.has(name);

  const outcomes = new Map<string, Outcome>();
  const clobbersOf = (name: string, hasOwnMask: boolean): Clobbers | "unknown" | undefined => {
    const callee = functions.get(name);
    const model = callee && models.get(callee);
    if (!callee || !model) return undefined;
    const shown = outcomes.get(name)?.clobbers;
    if (shown && EXACT_LINKAGES.includes(callee.ir.linkage)) return shown;
    const wasStopped = outcomes.has(name) && !shown;
    return isPrivate(callee) || (wasStopped && hasOwnMask) ? "unknown" : allowedClobbers(model);
  };
  for (const fn of calleesFirst) {
    const model = models.get(fn);
    if (!model || (original && !originals.has(fn.name))) continue;
    const { check, clobbers } = prove(fn, originalOf(fn), model, { isPrivate: isPrivate(fn), clobbersOf });
    outcomes.set(fn.name, { check: alone?.has(fn.name) ? { ...check, alone: true } : check, clobbers });
  }

  const checks = [
    ...module.functions.map(
      ({ name, line }) => outcomes.get(name)?.check ?? unpaired(name, line, "the original lacks it"),
    ),
    ...[...originals.keys()]
      .filter((name) => !functions.has(name))
      .map((name) => unpaired(name, 0, "only the original has it")),
  ];
  const verdict = WORST_FIRST.find((worst) => checks.some((each) => each.verdict === worst)) ?? "proved";
  return { verdict, functions: checks };
}

function unpaired(name: string, line: number, message: string): FunctionCheck {
  return { name, verdict: "undecided", findings: [{ line, message }] };
}

function allowedClobbers({ calls }: FunctionModel): Clobbers {
  const active = calls.clobberable.clone().deleteAll(calls.calleeSaved).deleteAll(calls.alwaysRestored);
  return { active, inactive: new RegisterSet(active.unitCount) };
}

/** A depth-first order. `recursive` holds the functions that some caller comes before. */
function orderByCalls<Fn extends MachineFunction>(
  functions: ReadonlyMap<string, Fn>,
): { calleesFirst: Set<Fn>; recursive: Set<string> } {
  const calleesFirst = new Set<Fn>();
  const recursive = new Set<string>();
  const entered = new Set<Fn>();
  const path: { fn: Fn | undefined; callees: string[] }[] = [
    { fn: undefined, callees: [...functions.keys()].reverse() },
  ];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const name = top.callees.pop();
    const callee = name === undefined ? undefined : functions.get(name);
    if (name === undefined) {
      path.pop();
      if (top.fn) calleesFirst.add(top.fn);
    } else if (callee && !entered.has(callee)) {
      entered.add(callee);
      path.push({ fn: callee, callees: calleeNames(callee) });
    } else if (callee && !calleesFirst.has(callee)) recursive.add(name);
  }
  return { calleesFirst, recursive };
}
