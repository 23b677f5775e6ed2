/**
 * The one place that runs passes.
 *
 * Functions go through all the steps one at a time, callees first, so a caller can be compiled
 * against what its callees really clobber. When a run stops before the callees have settled, a
 * second run, which goes further, is advanced just as far as callers ask. Either way a caller sees
 * the same callee, which is why stopping and resuming gives the same code as one run.
 */
import { CompileError, Refusals, type Diagnostic } from "@wavesmith/diagnostics";
import type { MachineFunction, MachineModule } from "../model/function.ts";
import { callGraph, type CallGraph } from "./call-graph.ts";
import type { PassContext } from "./pass.ts";
import type { Schedule, Step } from "./pipeline.ts";

/** What one pass did to one function. */
export interface PassEvent<Info = unknown> {
  readonly label: string;
  readonly before: MachineFunction<Info>;
  readonly after: MachineFunction<Info>;
  /** By `RunOptions.clock`; 0 without one. */
  readonly elapsed: number;
}

/** Ways to watch a run. None changes the result of one that succeeds. */
export interface RunOptions<Info = unknown> {
  /** Judges each function that a pass has changed. A finding is that pass's fault. */
  readonly verify?: (fn: MachineFunction<Info>) => readonly Diagnostic[];
  readonly clock?: () => number;
  readonly afterPass?: (event: PassEvent<Info>) => void;
  /** Takes the errors of single functions, which are then left out of the module. By default, they are thrown as one. */
  readonly refusals?: Refusals;
}

/** Takes a module through a schedule. What a function was between two passes is not kept. */
export function runPasses<Info>(
  module: MachineModule<Info>,
  schedule: Schedule<Info>,
  options: RunOptions<Info> = {},
): MachineModule<Info> {
  const { refusals } = options;
  if (!refusals) return Refusals.gather((own) => runPasses(module, schedule, { ...options, refusals: own }));
  const stepsDone = module.functions.map((fn) => schedule.stepsDone?.(fn) ?? 0);
  if (stepsDone.every((done) => done >= schedule.steps.length)) return module;
  const calls = callGraph(module.functions);
  const run = new Run(module, schedule, stepsDone, calls, options);
  const functions: (MachineFunction<Info> | undefined)[] = [...module.functions];
  for (const index of calls.calleesFirst) {
    functions[index] = refusals.attempt(() => run.finish(index));
    if (!functions[index]) run.forget(index);
  }
  return { ...module, functions: functions.filter((fn) => fn !== undefined) };
}

class Run<Info> {
  private readonly module: MachineModule<Info>;
  /** Whether `steps` begin with all of `calleeSteps`, so that this run settles its own callees. */
  private readonly settlesCallees: boolean;
  private readonly settled = new Map<number, MachineFunction<Info>>();
  private calleeRun: Run<Info> | undefined;
  private nextToSettle = 0;

  constructor(
    private readonly input: MachineModule<Info>,
    private readonly schedule: Schedule<Info>,
    private readonly stepsDone: readonly number[],
    private readonly calls: CallGraph,
    private readonly options: RunOptions<Info>,
  ) {
    const { steps, calleeSteps } = schedule;
    this.settlesCallees = calleeSteps.every((step, place) => step === steps[place]);
    const firstNeeded = this.stepsDone.reduce((a, b) => Math.min(a, b), steps.length);
    this.module = steps.slice(firstNeeded).reduce(prepare, input);
  }

  finish(index: number): MachineFunction<Info> {
    const { steps, calleeSteps } = this.schedule;
    const context: PassContext<Info> = {
      module: this.module,
      compiledCallee: (name) => this.compiledCallee(index, name),
    };
    const keep = this.settlesCallees && this.calls.isCalled[index];
    let fn = this.module.functions[index];
    if (keep) this.settled.set(index, fn);
    for (let place = this.stepsDone[index]; place < steps.length; place++) {
      fn = this.runStep(steps[place], fn, context);
      if (keep && place < calleeSteps.length) this.settled.set(index, fn);
    }
    return fn;
  }

  /** The callers of a function that was refused rely on the ABI. */
  forget(index: number): void {
    this.settled.delete(index);
  }

  private runStep(
    { label, pass }: Step<Info>,
    before: MachineFunction<Info>,
    context: PassContext<Info>,
  ): MachineFunction<Info> {
    const { clock, afterPass, verify } = this.options;
    const culprit = `pass '${label}' on function '${before.name}'`;
    const start = clock?.() ?? 0;
    const after = blame(culprit, before.line, () => pass.run(before, context));
    afterPass?.({ label, before, after, elapsed: (clock?.() ?? 0) - start });
    const findings = verify && after !== before ? verify(after) : [];
    if (findings.length === 0) return after;
    throw new CompileError(
      "internal",
      findings.map((each) => ({ ...each, message: `after ${culprit}: ${each.message}` })),
    );
  }

  private compiledCallee(caller: number, name: string): MachineFunction<Info> | undefined {
    const { indexOf, rank, isCalled, calleesFirst } = this.calls;
    const callee = indexOf.get(name);
    if (callee === undefined || !isCalled[callee] || rank[callee] >= rank[caller]) return undefined;
    if (this.settlesCallees) return this.settled.get(callee);

    const further = { ...this.schedule, steps: this.schedule.calleeSteps };
    this.calleeRun ??= new Run(this.input, further, this.stepsDone, this.calls, {});
    while (!this.calleeRun.settled.has(callee)) {
      const next = calleesFirst[this.nextToSettle++];
      if (isCalled[next]) this.calleeRun.finish(next);
    }
    return this.calleeRun.settled.get(callee);
  }
}

function prepare<Info>(module: MachineModule<Info>, { label, pass }: Step<Info>): MachineModule<Info> {
  return blame(`pass '${label}'`, undefined, () => pass.prepare?.(module) ?? module);
}

/** Turns a crash into an internal error that says where it happened. */
export function blame<Result>(culprit: string, line: number | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof CompileError) throw cause;
    const message = `${culprit} crashed: ${cause instanceof Error ? cause.message : String(cause)}`;
    throw new CompileError("internal", [{ message, location: line ? { line } : undefined }], { cause });
  }
}
