/** What a standard stream can show. */
import { fstatSync } from "node:fs";
import { createRequire } from "node:module";
import { isServing, STDERR, type Stream } from "./files.ts";

const DEFAULT_COLUMNS = 80;

/** Loaded only for a device, since it brings all of Node's streams with it. */
function tty(): typeof import("node:tty") {
  return createRequire(process.execPath)("node:tty") as typeof import("node:tty");
}

/** Whether a stream goes to a terminal that obeys escape sequences. */
export function isTerminal(stream: Stream): boolean {
  return (
    !isServing() &&
    process.env.TERM !== "dumb" &&
    fstatSync(stream).isCharacterDevice() &&
    tty().isatty(stream)
  );
}

/** A terminal has colour. `NO_COLOR` takes it away, and `FORCE_COLOR` gives it to a file or a pipe. */
export function hasColour(stream: Stream): boolean {
  const { NO_COLOR = "", FORCE_COLOR = "" } = process.env;
  if (NO_COLOR !== "") return false;
  return FORCE_COLOR === "" ? isTerminal(stream) : FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
}

/** The width of the terminal that standard error goes to. */
export function terminalColumns(): number {
  return (isTerminal(STDERR) && process.stderr.columns) || DEFAULT_COLUMNS;
}
