/** Turns the `passes` option into schedules. */
import {
  schedulePasses,
  scheduleRange,
  type Backend,
  type MachineFunction,
  type MachineModule,
  type Pass,
  type PassRange,
  type Schedule,
} from "@wavesmith/mir-core";
import type { PassOptions } from "./options.ts";

export interface Plan<Info> {
  readonly asked: Schedule<Info>;
  /** What leads on from there to the end of the pipeline. */
  readonly rest: Schedule<Info>;
}

export function planPasses<Info>(
  backend: Backend<Info>,
  passes: PassOptions<Info>["passes"] = {},
): Plan<Info> {
  if (isList(passes)) return { asked: schedulePasses(backend.pipeline, passes), rest: toEnd(backend, {}) };
  const whole = toEnd(backend, passes);
  const hasStop = passes.stopBefore !== undefined || passes.stopAfter !== undefined;
  const { length } = hasStop ? scheduleRange(backend.pipeline, passes).steps : whole.calleeSteps;
  return {
    asked: { ...whole, steps: whole.steps.slice(0, length) },
    rest: {
      ...whole,
      stepsDone: (fn) =>
        length >= whole.calleeSteps.length ? length : Math.max(length, whole.stepsDone?.(fn) ?? 0),
    },
  };
}

/** From the range's start or, if it has none, from where each function stands. */
function toEnd<Info>(backend: Backend<Info>, { startBefore, startAfter }: PassRange): Schedule<Info> {
  const schedule = scheduleRange(backend.pipeline, { startBefore, startAfter });
  if (hasStart({ startBefore, startAfter })) return schedule;
  const { calleeSteps } = schedule;
  const stepsDone = (fn: MachineFunction<Info>): number => {
    const next = backend.nextPass(fn);
    const place = calleeSteps.findIndex(({ label }) => label === next);
    return place < 0 ? calleeSteps.length : place;
  };
  return { ...schedule, stepsDone };
}

/** Two schedules that together do to the module what one does. The first is empty unless it passes the boundary. */
export function splitBefore<Info>(
  schedule: Schedule<Info>,
  label: string | undefined,
  { functions }: MachineModule<Info>,
): [Schedule<Info>, Schedule<Info>] {
  const { steps, calleeSteps } = schedule;
  const cut = calleeSteps.findIndex((step) => step.label === label);
  const isOnTheWay = cut > 0 && steps.slice(0, cut).every((step, place) => step === calleeSteps[place]);
  if (!isOnTheWay) return [{ steps: [], calleeSteps: [] }, schedule];
  const done = new Map(functions.map((fn) => [fn.name, schedule.stepsDone?.(fn) ?? 0]));
  const doneAfter =
    (skipped: number) =>
    (fn: MachineFunction<Info>): number =>
      Math.max(0, (done.get(fn.name) ?? 0) - skipped);
  return [
    { steps: steps.slice(0, cut), calleeSteps, stepsDone: doneAfter(0) },
    { steps: steps.slice(cut), calleeSteps: calleeSteps.slice(cut), stepsDone: doneAfter(cut) },
  ];
}

export function hasStart<Info>(passes: PassOptions<Info>["passes"] = {}): boolean {
  return !isList(passes) && (passes.startBefore !== undefined || passes.startAfter !== undefined);
}

function isList<Info>(passes: PassOptions<Info>["passes"]): passes is readonly (string | Pass<Info>)[] {
  return Array.isArray(passes);
}
