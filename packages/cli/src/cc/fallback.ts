/** What happens to device code that Wavesmith does not compile. It is never left to LLVM in silence. */
import { paint, printable } from "@wavesmith/diagnostics";
import { stripVTControlCharacters } from "node:util";
import { ExitStatus } from "../io/failure.ts";
import { STDERR, writeStream } from "../io/files.ts";
import { hasColour } from "../io/terminal.ts";
import type { Settings } from "./settings.ts";

export interface Refusal {
  /** The file, and the CPU if there is one. */
  readonly subject: string;
  /** One line. */
  readonly reason: string;
}

/** Has LLVM do the work, if that is allowed. If LLVM fails too, the program is at fault, and its words are all that is said. */
export async function fallBack(
  refusal: Refusal,
  settings: Settings,
  withLlvm: () => Promise<number>,
): Promise<number> {
  const { subject, reason } = refusal;
  if (!settings.mayFallBack) {
    say("error", `${subject} is refused, and may not be left to LLVM: ${reason}`);
    return ExitStatus.unsupported;
  }
  const status = await withLlvm();
  if (status === ExitStatus.done) say("warning", `${subject} is left to LLVM: ${reason}`);
  return status;
}

export function say(label: "error" | "warning" | "note", message: string): void {
  const shown = hasColour(STDERR) ? paint(label === "error" ? "red" : "cyan", `${label}:`) : `${label}:`;
  writeStream(STDERR, `wavesmith: ${shown} ${printable(message)}\n`);
}

/** The first error among a program's messages, without its place and its colours. */
export function firstError(printed: string): string {
  const lines = stripVTControlCharacters(printed).split("\n");
  return (lines.find((line) => line.includes("error: ")) ?? lines[0]).replace(
    /^.*?: error: (unsupported: )?/,
    "",
  );
}
