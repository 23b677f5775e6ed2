import { demangle } from "./demangle/demangle.ts";
import type { CompileError, Diagnostic, ErrorKind, Location } from "./diagnostic.ts";
import { plainText } from "./text.ts";

/** An input, for quoting in messages. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

const MAX_QUOTED_COLUMNS = 160;
const COLUMNS_BEFORE_CARET = 60;
const MAX_MESSAGE_LENGTH = 2000;
const MAX_DIAGNOSTICS = 20;
const ELLIPSIS = "...";

const LABELS: Record<ErrorKind, string> = {
  invalid: "error",
  unsupported: "error: unsupported",
  internal: "internal error",
};

/** An error as a terminal shows it: for each fault its place and cause, the line, a caret and the hint. */
export function renderError({ kind, diagnostics }: CompileError, source: Source): string {
  const plain = { ...source, text: plainText(source.text) };
  const shown = diagnostics
    .slice(0, MAX_DIAGNOSTICS)
    .map((each) => render(each, LABELS[each.kind ?? kind], plain));
  const more = diagnostics.length - shown.length;
  if (more > 0) shown.push(`${printable(source.name)}: and ${more} more\n`);
  return shown.join("");
}

function render({ message, location, hint }: Diagnostic, label: string, source: Source): string {
  const text = location && lineAt(source.text, location.line);
  const span = location && spanOf(location, text ?? "");
  const place = span ? `${source.name}:${span.line}:${span.column}` : source.name;
  const lines = [`${place}: ${label}: ${clip(withCppNames(message))}`];
  if (span && text !== undefined) lines.push(...quote(text, span));
  if (hint !== undefined) lines.push(`  hint: ${clip(hint)}`);
  return lines.map((line) => `${printable(line)}\n`).join("");
}

/** A symbol after an `@` is a piece of the IR's text, and stays. */
function withCppNames(message: string): string {
  return message.replace(/(?<=^|[ '])_Z[\w$]+/g, (symbol) => demangle(symbol));
}

function lineAt(text: string, line: number): string | undefined {
  if (line < 1) return undefined;
  let start = 0;
  for (let skipped = 1; skipped < line; skipped++) {
    start = text.indexOf("\n", start) + 1;
    if (start === 0) return undefined;
  }
  const end = text.indexOf("\n", start);
  return text.slice(start, end < 0 ? text.length : end).trimEnd();
}

/** A location without a column means the line from its first word on. */
function spanOf({ line, column, length = 1 }: Location, text: string): Required<Location> {
  return { line, column: column ?? text.length - text.trimStart().length + 1, length };
}

function quote(text: string, { line, column, length }: Required<Location>): string[] {
  const caret = Math.min(Math.max(column - 1, 0), text.length);
  const start = text.length > MAX_QUOTED_COLUMNS ? Math.max(caret - COLUMNS_BEFORE_CARET, 0) : 0;
  const end = Math.min(start + MAX_QUOTED_COLUMNS, text.length);
  const before = (start > 0 ? ELLIPSIS : "") + text.slice(start, caret);
  const after = text.slice(caret, end) + (end < text.length ? ELLIPSIS : "");
  const underline = "^".padEnd(Math.min(length, end - caret), "~");
  const gutter = " ".repeat(String(line).length);
  return [` ${line} | ${before}${after}`, ` ${gutter} | ${" ".repeat(before.length)}${underline}`];
}

function clip(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH ? text.slice(0, MAX_MESSAGE_LENGTH) + ELLIPSIS : text;
}

/** Text that cannot steer a terminal. Each character stays one character, so carets line up. */
export function printable(text: string): string {
  return text.replaceAll("\t", " ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}
