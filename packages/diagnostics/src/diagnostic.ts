/** A place in an input text. Lines and columns count from 1. */
export interface Location {
  readonly line: number;
  readonly column?: number;
  /** How many characters to underline. */
  readonly length?: number;
}

/** One thing that is wrong with an input. */
export interface Diagnostic {
  readonly message: string;
  readonly location?: Location;
  /** A way out, for the person who reads the message. */
  readonly hint?: string;
  /** Only where it differs from the kind of the error that lists it. */
  readonly kind?: ErrorKind;
}

/** Whose fault an error is: the input's, a feature that we lack, or our own. */
export type ErrorKind = "invalid" | "unsupported" | "internal";

/** The one error that Wavesmith's libraries throw on purpose. */
export class CompileError extends Error {
  override readonly name = "CompileError";

  constructor(
    readonly kind: ErrorKind,
    readonly diagnostics: readonly Diagnostic[],
    options?: ErrorOptions,
  ) {
    super(diagnostics.map(summary).join("\n"), options);
  }

  /** A target that is loaded at run time may bring its own copy of this class, so the name is what counts. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (this !== CompileError) return super[Symbol.hasInstance](value);
    return value instanceof Error && value.name === "CompileError" && "diagnostics" in value;
  }
}

function summary({ message, location }: Diagnostic): string {
  return location ? `line ${location.line}: ${message}` : message;
}

/** The input is wrong. */
export function invalid(diagnostic: Diagnostic): CompileError {
  return new CompileError("invalid", [diagnostic]);
}

/** The input is valid, but needs something that Wavesmith lacks. */
export function unsupported(diagnostic: Diagnostic): CompileError {
  return new CompileError("unsupported", [diagnostic]);
}
