/** What the page asks of a worker, and what it gets back. All of it is plain data. */
import type { ErrorKind, Diagnostic } from "@wavesmith/diagnostics";
import type { Finding, Verdict } from "@wavesmith/compiler";

/** A text, and how to compile it. */
export interface Job {
  readonly text: string;
  /** Without one, the text's own. */
  readonly cpu?: string;
  /** Attributes for every function, such as `amdgpu-num-vgpr`. */
  readonly budget: Readonly<Record<string, string>>;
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

export interface CheckedFunction {
  readonly name: string;
  readonly verdict: Verdict;
  readonly findings: readonly QuotedFinding[];
  /** Set if it came already allocated, so that there was nothing to compare it with. */
  readonly alone?: true;
}

export interface Compiled {
  readonly cpus: readonly string[];
  readonly verdict: Verdict;
  readonly functions: readonly CheckedFunction[];
  /** Code may be allocated and checked, and yet be for a CPU that there is no assembly for. */
  readonly assembly: string | Failure;
  readonly milliseconds: number;
}

export interface PassChoice {
  readonly functionName: string;
  /** Without one, or if the function did not go through it, the first pass that did anything. */
  readonly label?: string;
}

export interface PassSummary {
  readonly label: string;
  /** Whether the pass gave back the very function that it was given. */
  readonly isIdle: boolean;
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

/** The text of the files that debug info may name, by their names without folders. */
export type Sources = Readonly<Record<string, string>>;

interface Methods {
  compile: { parameters: [Job]; result: Compiled };
  /** Gives a page of HTML. */
  explain: { parameters: [Job, Sources]; result: string };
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
