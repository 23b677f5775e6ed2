import { CompileError, paint, renderError, type Source } from "@wavesmith/diagnostics";
import type { Bitcode } from "@wavesmith/llvm-ir";
import type { Outcome } from "../jobs/job.ts";
import { STDERR, writeStream } from "./files.ts";
import { hasColour } from "./terminal.ts";

export const ExitStatus = { done: 0, invalid: 1, unsupported: 2, internal: 70 } as const;

export interface Input extends Source {
  /** What the text was made of. Its lines then mean nothing to the user. */
  readonly bitcode?: Bitcode;
}

const COMMAND_LINE: Input = { name: "wavesmith", text: "" };
const BUG_NOTE = "This is a bug in Wavesmith. Please report it, with the input and the command.\n";

/** Tells the user what went wrong, and gives the exit status for it. */
export function reportFailure(thrown: unknown, source?: Input): number {
  return report(failure(thrown, source));
}

export function report({ status, messages }: Outcome): number {
  for (const [stream, text] of messages) writeStream(stream, text);
  return status;
}

export function failure(thrown: unknown, source = COMMAND_LINE, isColoured = hasColour(STDERR)): Outcome {
  const error = thrown instanceof CompileError ? thrown : asInternal(thrown);
  const plain = renderError(source.bitcode?.place(error) ?? error, source);
  let text = isColoured ? plain.split("\n").map(colourLine).join("\n") : plain;
  if (error.kind === "internal")
    text += (error.cause instanceof Error ? `${error.cause.stack ?? ""}\n` : "") + BUG_NOTE;
  return { status: ExitStatus[error.kind], messages: [[STDERR, text]] };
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

function asInternal(cause: unknown): CompileError {
  const message = cause instanceof Error ? cause.message : String(cause);
  return new CompileError("internal", [{ message }], { cause });
}
