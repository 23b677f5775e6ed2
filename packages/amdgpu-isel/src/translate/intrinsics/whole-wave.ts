/**
 * Strict whole-wave mode.
 *
 * Invariant: code that runs with all lanes on is one straight stretch, and reads the vector registers of the code
 * around it only in the lanes that were active. To that end `strict.wwm` translates its operand a second time, from
 * the calls of `set.inactive` that it starts at, and pins those nodes between the two changes of exec. The first
 * translation is dropped if nothing else uses it.
 */
import type { IrInstruction, IrValue } from "@wavesmith/llvm-ir";
import { fromBits } from "../bits.ts";
import { compute, TRANSLATORS } from "../computations.ts";
import type { Context, Value } from "../context.ts";
import { calleeName } from "../operands.ts";
import { leaveWholeWave, withAllLanes } from "../wave/lanes.ts";
import { dwordsOfValue, row, rows, type IntrinsicTable } from "./rows.ts";

const SET_INACTIVE = /^llvm\.amdgcn\.set\.inactive\b/;
const WHOLE_WAVE = /^llvm\.amdgcn\.(?:strict\.)?wwm\b/;
/** Each `strict.wwm` repeats all that it depends on, so a long chain of them would take quadratic time. */
const MAX_STEPS = 4096;

/** Gives the translation of a call, if the call only computes a value from its operands. */
type PureCalls = (call: IrInstruction) => ((context: Context) => Value) | undefined;

const calls = (pattern: RegExp, value: IrInstruction): boolean =>
  value.opcode === "call" && pattern.test(calleeName(value));

function refusal(context: Context, call: IrInstruction, what: string): Error {
  return context.unsupported(
    `@${calleeName(call)} of a value that depends on ${what}`,
    "pass such a value through @llvm.amdgcn.set.inactive, in the same block",
  );
}

/** The arguments and instructions that all lanes must evaluate, each after its operands. */
function stepsOf(context: Context, call: IrInstruction, pureCalls: PureCalls): IrValue[] {
  const steps = new Set<IrValue>();
  const pending = [call.operands[0]];
  const isMissing = (value: IrValue): boolean =>
    (value.kind === "instruction" || value.kind === "argument") && !steps.has(value);
  for (let value = pending.at(-1); value; value = pending.at(-1)) {
    const missing =
      value.kind === "instruction" && isMissing(value) ? needsOf(value).find(isMissing) : undefined;
    if (missing) pending.push(missing);
    else {
      if (isMissing(value)) steps.add(value);
      pending.pop();
    }
    if (steps.size > MAX_STEPS) throw refusal(context, call, `over ${MAX_STEPS} instructions`);
  }
  return [...steps];

  function needsOf(step: IrInstruction): readonly IrValue[] {
    if (calls(SET_INACTIVE, step)) {
      if (step.block !== call.block) throw refusal(context, call, "the active lanes of another block");
      return [step.operands[1]];
    }
    if (TRANSLATORS.has(step.opcode) || calls(WHOLE_WAVE, step) || pureCalls(step)) return step.operands;
    throw refusal(context, call, `the '${step.opcode}' in line ${step.line}`);
  }
}

function inWholeWave(context: Context, call: IrInstruction, pureCalls: PureCalls): Value {
  const { build, values } = context;
  const steps = stepsOf(context, call, pureCalls).filter(
    (step) => step.kind === "instruction" || step.kind === "argument",
  );
  // An argument has no value in the inactive lanes unless it is uniform, so they get that of the first lane.
  const entries = steps.map((step) => {
    if (step.kind === "instruction")
      return { active: calls(SET_INACTIVE, step) ? dwordsOfValue(context, step.operands[0]) : undefined };
    const active = dwordsOfValue(context, step);
    return {
      active,
      first: active.map((dword) => build.readFirstLane(dword)),
    };
  });
  const outside = steps.map(({ id }) => values[id]);

  const { block } = build;
  const results = withAllLanes(build, (merge) => {
    steps.forEach((step, place) => {
      const { active, first } = entries[place];
      if (active) {
        const inactive =
          step.kind === "instruction" ? dwordsOfValue(context, step.operands[1]) : (first ?? []);
        const merged = active.map((dword, at) => merge(dword, inactive[at]));
        values[step.id] = fromBits(build, merged, context.field(step.type));
      } else if (step.kind === "instruction")
        values[step.id] =
          compute(context, step) ?? pureCalls(step)?.(context) ?? context.value(step.operands[0]);
    });
    return dwordsOfValue(context, call.operands[0]);
  });
  if (build.block !== block) throw refusal(context, call, "an operation that needs a branch");

  steps.forEach(({ id }, place) => (values[id] = outside[place]));
  const copies = results.map((dword) => leaveWholeWave(build, dword));
  return fromBits(build, copies, context.field(call.type));
}

export const wholeWaveIntrinsics = (pureCalls: PureCalls): IntrinsicTable => ({
  // The active lanes keep their value, and only whole-wave code sees the others.
  "amdgcn.set.inactive": row("T:TT", (context, { operands }) => context.value(operands[0])),
  ...rows(
    ["strict.wwm", "wwm"],
    () => row("T:T", (context, call) => inWholeWave(context, call, pureCalls)),
    "amdgcn.",
  ),
});
