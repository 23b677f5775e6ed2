/** The text that is being parsed, and the errors that have been found in it. */
import { CompileError, type Diagnostic, type ErrorKind, type Location } from "@wavesmith/diagnostics";
import { MAX_ERRORS } from "./limits.ts";

const BYTE_ORDER_MARK = "\uFEFF";
/** From the start of a line to such a space, outside strings and comments. */
const ODD_SPACE = /[^\n";#]*?[\u00A0\u2000-\u200B\u202F\u3000]/y;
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
    const bare = raw.startsWith(BYTE_ORDER_MARK) ? raw.slice(1) : raw;
    const text = bare.includes("\r") ? bare.replace(/\r\n?/g, "\n") : bare;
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
      const { offset, message, hint, length } = this.findOddSpace(error.offset) ?? error;
      this.report(offset, message, hint, length);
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
    if (this.errorCount > 0) throw new CompileError(this.kind, this.sorted());
  }

  /** A space that only looks like one explains whatever else went wrong on its line. */
  private findOddSpace(offset: number): TextError | undefined {
    const start = Math.min(offset, this.text.length - 1) - (this.locate(offset).column ?? 1) + 1;
    ODD_SPACE.lastIndex = start;
    if (!ODD_SPACE.test(this.text)) return undefined;
    const at = ODD_SPACE.lastIndex - 1;
    const code = this.text.charCodeAt(at).toString(16).toUpperCase().padStart(4, "0");
    const message = `this is a no-break or other special space (U+${code}), which MIR does not allow`;
    return new TextError(at, message, "replace it with a plain space");
  }

  private add(kind: ErrorKind, diagnostic: Diagnostic): void {
    if (kind !== "unsupported") this.kind = kind;
    if (this.diagnostics.push(diagnostic) < MAX_ERRORS) return;
    const last = { message: `stopped after ${MAX_ERRORS} errors`, location: diagnostic.location };
    throw new CompileError(this.kind, [...this.sorted(), last]);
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
