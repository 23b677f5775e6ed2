/** The text that is being parsed, and the errors that have been found in it. */
import {
  CompileError,
  invalid,
  plainText,
  type Diagnostic,
  type ErrorKind,
  type Location,
} from "@wavesmith/diagnostics";
import { MAX_ERRORS } from "./limits.ts";

const ODD_SPACE = /[\u00A0\u2000-\u200B\u202F\u3000]/;
const STRING_OR_COMMENT = /"[^"]*"|'[^']*'|[;#].*/g;
const MAX_QUOTED_LENGTH = 80;

export const NOT_MIR_HINT = "MIR is what llc writes with -stop-before or -stop-after";

/** A mistake at an offset of the text. It is thrown as far as the nearest place where reading can go on. */
export class TextError extends Error {
  override readonly name = "TextError";

  constructor(
    readonly offset: number,
    message: string,
    readonly hint?: string,
    readonly length?: number,
  ) {
    super(message);
  }

  /** A target's codecs may throw it from their own copy of this library. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "TextError";
  }
}

/** Users' text as an error message shows it. */
export function quoted(text: string): string {
  return `'${text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}...` : text}'`;
}

export class Source {
  /** Every line ends in `\n`, the last included, so that scanners need no other bound. */
  readonly text: string;
  private readonly diagnostics: Diagnostic[] = [];
  private kind: ErrorKind = "unsupported";
  // Offsets are asked for mostly in rising order, so the last line found is the place to search from.
  private line = 1;
  private lineStart = 0;

  constructor(raw: string) {
    const text = plainText(raw);
    this.text = text.endsWith("\n") ? text : `${text}\n`;
  }

  get errorCount(): number {
    return this.diagnostics.length;
  }

  lineAt(offset: number): number {
    const { text } = this;
    const wanted = Math.min(offset, text.length - 1);
    while (wanted < this.lineStart) {
      this.lineStart = this.lineStart < 2 ? 0 : text.lastIndexOf("\n", this.lineStart - 2) + 1;
      this.line--;
    }
    if (wanted === this.lineStart) return this.line;
    for (let end = text.indexOf("\n", this.lineStart); end < wanted; end = text.indexOf("\n", end + 1)) {
      this.lineStart = end + 1;
      this.line++;
    }
    return this.line;
  }

  /** Spares `lineAt` the count of lines that a reader has already counted. */
  noteLine(lineStart: number, line: number): void {
    if (lineStart >= this.text.length) return;
    this.lineStart = lineStart;
    this.line = line;
  }

  report(offset: number, message: string, hint?: string, length?: number): void {
    this.add("invalid", { message, hint, location: { ...this.locate(offset), length } });
  }

  /** Records an error that was thrown. One that has no place of its own is put at `offset`. */
  recover(error: unknown, offset: number): void {
    if (error instanceof TextError) {
      this.report(error.offset, error.message, error.hint, error.length);
    } else if (error instanceof CompileError && this.errorCount < MAX_ERRORS) {
      for (const each of error.diagnostics) {
        this.add(error.kind, { ...each, location: each.location ?? this.locate(offset) });
      }
    } else {
      throw error;
    }
  }

  /** Throws every error so far, in the order of the text, if there is any. */
  throwErrors(): void {
    if (this.errorCount > 0) throw this.failure(this.sorted());
  }

  /** A space that only looks like one can cause errors far from it, so it is reported in their place. */
  private failure(diagnostics: Diagnostic[]): CompileError {
    const offset = findOddSpace(this.text);
    if (offset === undefined) return new CompileError(this.kind, diagnostics);
    const code = this.text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, "0");
    return invalid({
      message: `this is a no-break or other special space (U+${code}), which MIR does not allow`,
      location: this.locate(offset),
      hint: "replace it, and any others, with plain spaces",
    });
  }

  private add(kind: ErrorKind, diagnostic: Diagnostic): void {
    if (kind !== "unsupported") this.kind = kind;
    if (this.diagnostics.push(diagnostic) < MAX_ERRORS) return;
    const last = { message: `stopped after ${MAX_ERRORS} errors`, location: diagnostic.location };
    throw this.failure([...this.sorted(), last]);
  }

  private sorted(): Diagnostic[] {
    return this.diagnostics.toSorted(
      ({ location: a }, { location: b }) =>
        (a?.line ?? 0) - (b?.line ?? 0) || (a?.column ?? 0) - (b?.column ?? 0),
    );
  }

  private locate(offset: number): Location {
    const line = this.lineAt(offset);
    return { line, column: Math.min(offset, this.text.length - 1) - this.lineStart + 1 };
  }
}

/** The offset of the first such space outside strings and comments. */
function findOddSpace(text: string): number | undefined {
  for (const { 0: line, index } of text.matchAll(new RegExp(`^.*${ODD_SPACE.source}.*`, "gm"))) {
    const column = line.replace(STRING_OR_COMMENT, (each) => " ".repeat(each.length)).search(ODD_SPACE);
    if (column >= 0) return index + column;
  }
  return undefined;
}
