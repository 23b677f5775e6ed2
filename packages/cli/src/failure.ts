import { CompileError, renderError, type Source } from "@wavesmith/diagnostics";
import { tuneEngine } from "./engine.ts";
import { readSource, STDERR, writeStream } from "./files.ts";

export const ExitStatus = { done: 0, invalid: 1, unsupported: 2, internal: 70 } as const;

const COMMAND_LINE: Source = { name: "wavesmith", text: "" };
const BUG_NOTE = "This is a bug in Wavesmith. Please report it, with the input and the command.\n";

/** Tells the user what went wrong, and gives the exit status for it. */
export function reportFailure(thrown: unknown, source: Source = COMMAND_LINE): number {
  const error = thrown instanceof CompileError ? thrown : asInternal(thrown);
  writeStream(STDERR, renderError(error, source));
  if (error.kind === "internal") {
    if (error.cause instanceof Error) writeStream(STDERR, `${error.cause.stack ?? ""}\n`);
    writeStream(STDERR, BUG_NOTE);
  }
  return ExitStatus[error.kind];
}

/** Reads a file and works on its text. What goes wrong is reported against that text. */
export function withSource(path: string, work: (text: string) => void): number {
  let source: Source | undefined;
  try {
    source = readSource(path);
    tuneEngine(source.text.length);
    work(source.text);
    return ExitStatus.done;
  } catch (error) {
    return reportFailure(error, source);
  }
}

function asInternal(cause: unknown): CompileError {
  const message = cause instanceof Error ? cause.message : String(cause);
  return new CompileError("internal", [{ message }], { cause });
}
