import { CompileError, renderError } from "@wavesmith/diagnostics";

const STACK_LINES = 6;

/** A refusal with the line that it names, a crash with the top of its stack, or any other error's message. */
export function describeError(error: unknown, text = ""): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof CompileError) {
    const cause = error.cause === undefined ? "" : describeError(error.cause);
    return (renderError(error, { name: "input", text }) + cause).trimEnd();
  }
  const isCrash =
    error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  return isCrash ? (error.stack ?? "").split("\n", STACK_LINES).join("\n") : error.message.trimEnd();
}
