/** Does the page's work. It keeps the last compilation, so that the report and a look at a pass compile nothing again. */
import {
  compileAndCheck,
  CompileError,
  compilerFor,
  type CheckedResult,
  type CompileResult,
  type Compiler,
} from "@wavesmith/compiler";
import { explain, renderHtml, type Remedies } from "@wavesmith/explain";
import { findSourceFiles } from "@wavesmith/llvm-ir";
import type { PassEvent } from "@wavesmith/mir-core";
import {
  internalFailure,
  isSameJob,
  type Compiled,
  type Failure,
  type Job,
  type PassChoice,
  type PassDetail,
  type ReportRequest,
  type Service,
} from "../protocol.ts";
import { describeChanges } from "./changes.ts";
import { applyChoices } from "./choices.ts";
import { describeFunctions } from "./functions.ts";
import { hasSpilled, isAllocation } from "./spilling.ts";

const REMEDIES: Remedies = {
  lds: "Give the size of dynamic LDS in the field at the top",
  source: "Open it or paste it under Source",
};

interface Compilation {
  readonly job: Job;
  readonly compiler: Compiler;
  readonly result: CheckedResult;
  readonly assembly: Compiled["assembly"];
  readonly milliseconds: number;
  /** By function. Passes share what they leave alone, so this holds little more than the changes. */
  readonly events: ReadonlyMap<string, readonly PassEvent[]>;
}

export class Workbench implements Service {
  private last: Compilation | undefined;

  compile(job: Job): Compiled {
    const { compiler, result, assembly, milliseconds } = this.compilationOf(job);
    const finished = typeof assembly === "string" ? result.finalModule() : result.module;
    return {
      cpus: [...new Set(result.module.functions.map((fn) => fn.target.cpu))],
      verdict: result.inputCheck.verdict,
      functions: describeFunctions(compiler, result, finished, job),
      assembly,
      milliseconds,
    };
  }

  codeObject(job: Job): Uint8Array {
    return this.compilationOf(job).result.codeObject();
  }

  explain(job: Job, { sources, advice }: ReportRequest): string {
    const { text, target } = applyChoices(job);
    const byName = new Map(Object.entries(sources));
    const byPath = new Map(findSourceFiles(text).map(({ path, name }) => [path, byName.get(name)]));
    const explanation = explain(text, {
      ...target,
      compiled: this.kept(job)?.result,
      dynamicLds: job.dynamicLds,
      advice,
      file: "input",
      timeline: true,
      readSource: (path) => byPath.get(path),
    });
    return renderHtml(explanation, { remedies: REMEDIES });
  }

  inspectPass(job: Job, { functionName, label }: PassChoice): PassDetail {
    const { compiler, events } = this.compilationOf(job);
    const own = events.get(functionName) ?? [];
    const spillers = own.filter(hasSpilled);
    // The vector registers are allocated last, and their spills cost most.
    const event =
      own.find((each) => each.label === label) ??
      spillers.findLast(isAllocation) ??
      spillers.at(0) ??
      own.find((each) => each.before !== each.after);
    return {
      passes: own.map((each) => ({
        label: each.label,
        isIdle: each.before === each.after,
        hasSpilled: spillers.includes(each),
      })),
      chosen: event && { label: event.label, changes: describeChanges(compiler, event.before, event.after) },
    };
  }

  private compilationOf(job: Job): Compilation {
    return (this.last = this.kept(job) ?? compileJob(job));
  }

  private kept(job: Job): Compilation | undefined {
    return this.last && isSameJob(this.last.job, job) ? this.last : undefined;
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof CompileError) return { kind: error.kind, diagnostics: error.diagnostics };
  return internalFailure(String(error));
}

function compileJob(job: Job): Compilation {
  const start = performance.now();
  const { text, target } = applyChoices(job);
  const events = new Map<string, PassEvent[]>();
  const afterPass = (event: PassEvent): void => {
    const own = events.get(event.before.name) ?? [];
    own.push(event);
    events.set(event.before.name, own);
  };
  const result = compileAndCheck(text, { ...target, afterPass });
  const assembly = assemblyOf(result);
  const milliseconds = performance.now() - start;
  return { job, compiler: compilerFor(text, target), result, assembly, milliseconds, events };
}

function assemblyOf(result: CompileResult): string | Failure {
  try {
    return result.assembly();
  } catch (error) {
    return failureOf(error);
  }
}
