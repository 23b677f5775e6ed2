/** Does the page's work. It keeps the last compilation, so that looking at a pass compiles nothing. */
import {
  compileAndCheck,
  CompileError,
  compilerFor,
  type CompileResult,
  type Compiler,
  type FunctionCheck,
} from "@wavesmith/compiler";
import { explain, renderHtml } from "@wavesmith/explain";
import type { PassEvent } from "@wavesmith/mir-core";
import {
  internalFailure,
  type CheckedFunction,
  type Compiled,
  type Failure,
  type Job,
  type PassChoice,
  type PassDetail,
  type Service,
  type Sources,
} from "../protocol.ts";
import { describeChanges } from "./changes.ts";
import { applyChoices } from "./choices.ts";

interface Compilation {
  readonly key: string;
  readonly compiler: Compiler;
  readonly compiled: Compiled;
  /** By function. Passes share what they leave alone, so this holds little more than the changes. */
  readonly events: ReadonlyMap<string, readonly PassEvent[]>;
}

export class Workbench implements Service {
  private last: Compilation | undefined;

  compile(job: Job): Compiled {
    return this.compilationOf(job).compiled;
  }

  explain(job: Job, sources: Sources): string {
    const { text, target } = applyChoices(job);
    const byName = new Map(Object.entries(sources));
    const readSource = (path: string): string | undefined =>
      byName.get(path.slice(path.lastIndexOf("/") + 1));
    return renderHtml(explain(text, { ...target, file: "input", timeline: true, readSource }));
  }

  inspectPass(job: Job, { functionName, label }: PassChoice): PassDetail {
    const { compiler, events } = this.compilationOf(job);
    const own = events.get(functionName) ?? [];
    const event = own.find((each) => each.label === label) ?? own.find((each) => each.before !== each.after);
    return {
      passes: own.map((each) => ({ label: each.label, isIdle: each.before === each.after })),
      chosen: event && { label: event.label, changes: describeChanges(compiler, event.before, event.after) },
    };
  }

  private compilationOf(job: Job): Compilation {
    const key = JSON.stringify(job);
    if (this.last?.key !== key) this.last = { key, ...compileJob(job) };
    return this.last;
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof CompileError) return { kind: error.kind, diagnostics: error.diagnostics };
  return internalFailure(String(error));
}

function compileJob(job: Job): Omit<Compilation, "key"> {
  const start = performance.now();
  const { text, target } = applyChoices(job);
  const events = new Map<string, PassEvent[]>();
  const afterPass = (event: PassEvent): void => {
    const own = events.get(event.before.name) ?? [];
    own.push(event);
    events.set(event.before.name, own);
  };
  const result = compileAndCheck(text, { ...target, afterPass });
  const { verdict, functions } = result.inputCheck;
  const lines = verdict === "proved" ? [] : job.text.split("\n");
  const compiled = {
    cpus: [...new Set(result.module.functions.map((fn) => fn.target.cpu))],
    verdict,
    functions: functions.map((fn) => withQuotes(fn, lines)),
    assembly: assemblyOf(result),
    milliseconds: performance.now() - start,
  };
  return { compiler: compilerFor(text, target), compiled, events };
}

function withQuotes(fn: FunctionCheck, lines: readonly string[]): CheckedFunction {
  const quote = (line: number): string | undefined => (line > 0 ? lines.at(line - 1)?.trim() : undefined);
  return { ...fn, findings: fn.findings.map((finding) => ({ ...finding, code: quote(finding.line) })) };
}

function assemblyOf(result: CompileResult): string | Failure {
  try {
    return result.assembly();
  } catch (error) {
    return failureOf(error);
  }
}
