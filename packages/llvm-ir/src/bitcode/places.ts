/** Nobody has seen the text that bitcode is turned into, so an error names a function and a source line instead of a line of it. */
import { CompileError, type Diagnostic } from "@wavesmith/diagnostics";
import { unescapeString } from "../names.ts";

const SYMBOL = /@(?:"[^"]*"|[-\w.]+)/;
const QUOTED_CHARACTERS = 160;

/** The error, with each line of the bitcode's text that it cites put into words. */
export function placeInBitcode<Thrown>(error: Thrown, text: () => string): Thrown | CompileError {
  if (!(error instanceof CompileError)) return error;
  // A subclass marks an error whose lines are those of another input.
  if (
    Object.getPrototypeOf(error) !== CompileError.prototype ||
    !error.diagnostics.some(({ location }) => location)
  )
    return error;
  const lines = text().split("\n");
  return new CompileError(
    error.kind,
    error.diagnostics.map((each) => placed(each, lines)),
    { cause: error.cause },
  );
}

function placed({ location, ...rest }: Diagnostic, lines: readonly string[]): Diagnostic {
  const line = location && lines.at(location.line - 1);
  if (!location || line === undefined) return rest;
  let owner = location.line - 1;
  while (owner > 0 && /^(?:[ }^]|$|[^@]*:$)/.test(lines[owner])) owner--;
  const symbol = /^(?:define|declare|@)/.test(lines[owner]) ? SYMBOL.exec(lines[owner])?.[0] : undefined;
  const statement = line
    .trim()
    .replace(/, ![a-z].*/, "")
    .slice(0, QUOTED_CHARACTERS);
  const source = sourceLine(line, lines);
  const places = [
    symbol && `in ${symbol}`,
    source && `from ${source}`,
    (lines[owner] === line && symbol) || /^(?:;|$)/.test(statement) ? "" : `at '${statement}'`,
  ].filter(Boolean);
  return places.length > 0 ? { ...rest, message: `${rest.message} (${places.join(", ")})` } : rest;
}

function sourceLine(line: string, lines: readonly string[]): string | undefined {
  const firstNode = lines.findIndex((each) => each.startsWith("!0 = "));
  /** Nodes stand in the order of their numbers. */
  const follow = (from: string, label: string): string => {
    const number = new RegExp(`${label} !(\\d+)`).exec(from)?.[1];
    return number === undefined ? "" : (lines.at(firstNode + Number(number)) ?? "");
  };
  const node = follow(line, "!dbg");
  const file = /filename: "([^"]*)"/.exec(
    follow(node, "file:") || follow(follow(node, "scope:"), "file:"),
  )?.[1];
  const place = /\bline: (\d+)(?:, column: (\d+))?/.exec(node);
  return file === undefined || !place
    ? undefined
    : [unescapeString(file), ...place.slice(1)].filter(Boolean).join(":");
}
