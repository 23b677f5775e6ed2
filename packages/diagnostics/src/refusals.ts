import { CompileError, type Diagnostic, type ErrorKind } from "./diagnostic.ts";

const MAX_CAUSES = 50;
const NO_LINE = Number.MAX_SAFE_INTEGER;

interface Cause {
  readonly kind: ErrorKind;
  readonly diagnostic: Diagnostic;
}

/** Gathers what is wrong with an input, so that one run shows it all. Each cause is kept once, where it first comes. */
export class Refusals {
  /** How many errors there have been, repeats included. */
  count = 0;
  private readonly byMessage = new Map<string, Cause>();

  /** The result of work that goes on past its errors. If it had any, they are thrown as one. */
  static gather<Result>(work: (refusals: Refusals) => Result): Result {
    const refusals = new Refusals();
    try {
      const result = work(refusals);
      if (refusals.count === 0) return result;
    } catch (error) {
      if (refusals.count === 0) throw error;
      refusals.addOrExcuse(error);
    }
    throw refusals.error();
  }

  /** Keeps an error that is the input's fault or a missing feature, and throws any other. At the cap, it throws all. */
  add(error: unknown): void {
    if (!isRefusal(error)) throw error;
    this.count++;
    if (this.byMessage.size >= MAX_CAUSES) throw this.error();
    for (const diagnostic of error.diagnostics) {
      const known = this.byMessage.get(diagnostic.message);
      if (!known || byPlace(diagnostic, known.diagnostic) < 0)
        this.byMessage.set(diagnostic.message, { kind: diagnostic.kind ?? error.kind, diagnostic });
    }
  }

  /** The work's result, or `undefined` if any of it was refused. */
  attempt<Result>(work: () => Result): Result | undefined {
    const before = this.count;
    try {
      const result = work();
      return this.count === before ? result : undefined;
    } catch (error) {
      this.addOrExcuse(error);
      return undefined;
    }
  }

  /** Does the work for each item, and gives the results of those that were not refused. */
  each<Item, Result>(items: Iterable<Item>, work: (item: Item) => Result | undefined): Result[] {
    return Array.from(items, (item) => this.attempt(() => work(item))).filter((each) => each !== undefined);
  }

  throwAll(): void {
    if (this.count > 0) throw this.error();
  }

  /** A crash after a refusal is not reported: the work may have relied on what was refused. */
  private addOrExcuse(error: unknown): void {
    if (this.count === 0 || isRefusal(error)) this.add(error);
  }

  private error(): CompileError {
    const causes = [...this.byMessage.values()].sort((a, b) => byPlace(a.diagnostic, b.diagnostic));
    const whole = causes.some(({ kind }) => kind === "invalid") ? "invalid" : "unsupported";
    return new CompileError(
      whole,
      causes.map(({ kind, diagnostic }) => (kind === whole ? diagnostic : { ...diagnostic, kind })),
    );
  }
}

function isRefusal(error: unknown): error is CompileError {
  return error instanceof CompileError && error.kind !== "internal";
}

/** What has no place is about the whole input, and comes last. */
function byPlace({ location: a }: Diagnostic, { location: b }: Diagnostic): number {
  return (a?.line ?? NO_LINE) - (b?.line ?? NO_LINE) || (a?.column ?? 0) - (b?.column ?? 0);
}
