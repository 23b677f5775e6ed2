import { CompileError, paint, renderError } from "@wavesmith/diagnostics";
import { placeInBitcode } from "@wavesmith/llvm-ir";
import { tuneEngine } from "./engine.ts";
import { readSource, STDERR, writeStream, type Input } from "./files.ts";
import { hasColour } from "./terminal.ts";

export const ExitStatus = { done: 0, invalid: 1, unsupported: 2, internal: 70 } as const;

const COMMAND_LINE: Input = { name: "wavesmith", text: "" };
const BUG_NOTE = "This is a bug in Wavesmith. Please report it, with the input and the command.\n";

/** Tells the user what went wrong, and gives the exit status for it. */
export function reportFailure(thrown: unknown, source: Input = COMMAND_LINE, say = writeStream): number {
  const error = thrown instanceof CompileError ? thrown : asInternal(thrown);
  const text = renderError(source.isBitcode ? placeInBitcode(error, source.text) : error, source);
  say(STDERR, hasColour(STDERR) ? text.split("\n").map(colourLine).join("\n") : text);
  if (error.kind === "internal") {
    if (error.cause instanceof Error) say(STDERR, `${error.cause.stack ?? ""}\n`);
    say(STDERR, BUG_NOTE);
  }
  return ExitStatus[error.kind];
}

/** Colours one line of `renderError`'s: a quotation of the input stays as it is. */
function colourLine(line: string): string {
  if (/^ \d+ \| /.test(line)) return line;
  if (/^ +\| /.test(line)) return line.replace(/\^~*/, (caret) => paint("green", caret));
  if (line.startsWith("  hint:")) return line.replace("hint:", paint("cyan", "hint:"));
  return line.replace(
    /^(.*?:) ((?:internal )?error:)/,
    (_, place: string, label: string) => `${paint("bold", place)} ${paint("red", label)}`,
  );
}

/** Reads a file and works on its text. What goes wrong is reported against that text. */
export function withSource(path: string, work: (text: string) => void, say = writeStream): number {
  let source: Input | undefined;
  try {
    source = readSource(path);
    tuneEngine(source.text.length);
    work(source.text);
    return ExitStatus.done;
  } catch (error) {
    return reportFailure(error, source, say);
  }
}

function asInternal(cause: unknown): CompileError {
  const message = cause instanceof Error ? cause.message : String(cause);
  return new CompileError("internal", [{ message }], { cause });
}
