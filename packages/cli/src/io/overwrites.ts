/** Keeps a command from writing over its own inputs, or twice to one file, whatever names they go by. */
import { invalid, printable } from "@wavesmith/diagnostics";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { inputName, isStandardOutput, outputName, STANDARD_STREAM, STDIN, STDOUT } from "./files.ts";

/** Throws if an output is one of the inputs, or another of the outputs. */
export function refuseOverwrites(inputs: readonly string[], outputs: readonly string[]): void {
  const read = new Map(inputs.map((path) => [identify(path === STANDARD_STREAM ? STDIN : path), path]));
  const written = new Map<string, string>();
  for (const output of outputs) {
    const identity = identify(isStandardOutput(output) ? STDOUT : output);
    if (identity === undefined) continue;
    const name = printable(outputName(output));
    const input = read.get(identity);
    if (input !== undefined) {
      throw invalid({
        message: `the input '${printable(inputName(input))}' would be overwritten by the output '${name}'`,
        hint: "write to another file",
      });
    }
    const earlier = written.get(identity);
    if (earlier !== undefined) {
      const alias = earlier === name ? "" : `, which is also '${earlier}'`;
      throw invalid({ message: `two outputs would both be written to '${name}'${alias}` });
    }
    written.set(identity, name);
  }
}

/**
 * What all names of one file have in common. A device or a pipe has no contents to lose, and gives
 * `undefined`. So does a name that cannot be looked up, since reading or writing it will say why.
 */
function identify(file: string | number): string | undefined {
  try {
    if (typeof file === "string" && !fs.existsSync(file))
      return join(fs.realpathSync.native(dirname(file)), basename(file));
    const stats =
      typeof file === "string" ? fs.statSync(file, { bigint: true }) : fs.fstatSync(file, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}
