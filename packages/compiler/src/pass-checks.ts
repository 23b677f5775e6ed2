/** Gathers what the passes' own checks find during a run, and adds it to the checker's verdicts. */
import type { ModuleCheck } from "@wavesmith/checker";
import {
  scheduleRange,
  type MachineFunction,
  type Pass,
  type PassEvent,
  type Pipeline,
} from "@wavesmith/mir-core";

interface Fault {
  readonly fn: MachineFunction;
  readonly message: string;
}

export class PassChecks {
  private readonly passes: ReadonlyMap<string, Pass>;
  /** By the function's name. */
  private readonly faults = new Map<string, Fault[]>();

  constructor(pipeline: Pipeline) {
    this.passes = new Map(scheduleRange(pipeline).steps.map(({ label, pass }) => [label, pass]));
  }

  judge({ label, before, after }: PassEvent): void {
    const messages = before === after ? [] : (this.passes.get(label)?.check?.(before, after) ?? []);
    if (messages.length === 0) return;
    const found = messages.map((each) => ({ fn: before, message: `after pass '${label}': ${each}` }));
    this.faults.set(before.name, [...(this.faults.get(before.name) ?? []), ...found]);
  }

  addTo(check: ModuleCheck, lineOf: (fn: MachineFunction) => number): ModuleCheck {
    if (this.faults.size === 0) return check;
    const functions = check.functions.map((each) => {
      const added = this.faults.get(each.name)?.map(({ fn, message }) => ({ line: lineOf(fn), message }));
      if (!added) return each;
      const known = each.verdict === "wrong" ? each.findings : [];
      return { ...each, verdict: "wrong" as const, findings: [...known, ...added] };
    });
    return { verdict: "wrong", functions };
  }
}
