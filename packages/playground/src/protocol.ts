/** What the page asks of a worker, and what it gets back. All of it is plain data. */
import type { ErrorKind, Diagnostic } from "@wavesmith/diagnostics";
import type { Finding, FunctionReport, Verdict } from "@wavesmith/compiler";
import type { LaunchReport } from "@wavesmith/explain";

/** A text, and how to compile it. */
export interface Job {
  readonly text: string;
  /** Without one, the text's own. */
  readonly cpu?: string;
  /** Attributes for every function, such as `amdgpu-num-vgpr`. */
  readonly budget: Readonly<Record<string, string>>;
  /** The bytes of LDS that a launch adds. They change occupancy, and not the code. */
  readonly dynamicLds?: number;
}

/** Whether the two give the same code. */
export function isSameJob(a: Job, b: Job): boolean {
  return a.text === b.text && a.cpu === b.cpu && JSON.stringify(a.budget) === JSON.stringify(b.budget);
}

/** Why there is no answer. */
export interface Failure {
  readonly kind: ErrorKind;
  readonly diagnostics: readonly Diagnostic[];
}

export interface QuotedFinding extends Finding {
  /** The line of the input that is at fault. */
  readonly code?: string;
}

/** Only AMDGPU's functions have a launch. */
export type Figures = FunctionReport & Partial<LaunchReport>;

export interface CompiledFunction {
  readonly name: string;
  /** The name, demangled. */
  readonly title: string;
  /** Absent for what the report leaves out too: the second copy that clang makes of an OpenCL kernel. */
  readonly figures?: Figures;
  readonly verdict: Verdict;
  readonly findings: readonly QuotedFinding[];
  /** Set if it came already allocated, so that there was nothing to compare it with. */
  readonly alone?: true;
}

export interface Compiled {
  readonly cpus: readonly string[];
  readonly verdict: Verdict;
  /** Kernels first: those with most scratch, then those with fewest waves. */
  readonly functions: readonly CompiledFunction[];
  /** Code may be allocated and checked, and yet be for a CPU that there is no assembly for. */
  readonly assembly: string | Failure;
  readonly milliseconds: number;
}

export interface PassChoice {
  readonly functionName: string;
  /** If the function did not go through it: the pass that spilled, or else the first that did anything. */
  readonly label: string;
}

export interface PassSummary {
  readonly label: string;
  /** Whether the pass gave back the very function that it was given. */
  readonly isIdle: boolean;
  readonly hasSpilled: boolean;
}

/** A unified diff of MIR: each line starts with one of the `MARKS`. */
export interface Changes {
  readonly text: string;
  readonly added: number;
  readonly removed: number;
}

export const MARKS = { kept: " ", added: "+", removed: "-", folded: "⋯" } as const;

export interface PassDetail {
  readonly passes: readonly PassSummary[];
  readonly chosen?: { readonly label: string; readonly changes: Changes };
}

/** The text of the files that debug info may name, by the names that `findSourceFiles` gives them. */
export type Sources = Readonly<Record<string, string>>;

export interface ReportRequest {
  readonly sources: Sources;
  /** Advice takes up to three more compilations. */
  readonly advice: boolean;
}

interface Methods {
  compile: { parameters: [Job]; result: Compiled };
  codeObject: { parameters: [Job]; result: Uint8Array };
  /** Gives a page of HTML. */
  explain: { parameters: [Job, ReportRequest]; result: string };
  inspectPass: { parameters: [Job, PassChoice]; result: PassDetail };
}

export type Method = keyof Methods;

export type Service = {
  [Name in Method]: (...parameters: Methods[Name]["parameters"]) => Methods[Name]["result"];
};

export interface Request<Name extends Method = Method> {
  readonly method: Name;
  readonly parameters: Methods[Name]["parameters"];
}

export type Reply<Name extends Method = Method> =
  { readonly value: Methods[Name]["result"] } | { readonly failure: Failure };

/** For a crash, which is never the input's fault. */
export function internalFailure(message: string): Failure {
  return { kind: "internal", diagnostics: [{ message }] };
}
