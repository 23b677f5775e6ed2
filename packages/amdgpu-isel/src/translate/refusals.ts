/** Gathers what is wrong with a module, so that one run shows it all. Each cause is kept once, where it first comes. */
import { CompileError, type Diagnostic, type ErrorKind } from "@wavesmith/diagnostics";

const MAX_CAUSES = 50;

export class Refusals {
  /** How many errors there have been, repeats included. */
  count = 0;
  private kind: ErrorKind = "unsupported";
  private readonly byMessage = new Map<string, Diagnostic>();

  /** Keeps an error that is the input's fault or a missing feature, and throws any other. */
  add(error: unknown): void {
    if (!(error instanceof CompileError) || error.kind === "internal") throw error;
    this.count++;
    if (error.kind === "invalid") this.kind = "invalid";
    for (const diagnostic of error.diagnostics)
      if (!this.byMessage.has(diagnostic.message)) this.byMessage.set(diagnostic.message, diagnostic);
    if (this.byMessage.size >= MAX_CAUSES) this.throwAll();
  }

  /** The work's result, or `undefined` if any of it was refused. */
  attempt<Result>(work: () => Result): Result | undefined {
    const before = this.count;
    try {
      const result = work();
      return this.count === before ? result : undefined;
    } catch (error) {
      // The stand-in for a refused value may break what a later instruction relies on.
      if (error instanceof CompileError || this.count === before) this.add(error);
      return undefined;
    }
  }

  throwAll(): void {
    if (this.count > 0) throw new CompileError(this.kind, [...this.byMessage.values()]);
  }
}
