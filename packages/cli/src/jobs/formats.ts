/** The kinds of file that the command reads and writes. */
import type { InputOptions } from "@wavesmith/compiler";
import { invalid } from "@wavesmith/diagnostics";
import { extname } from "node:path";

export const EXTENSIONS = { hsaco: ".hsaco", obj: ".o", asm: ".s", mir: ".mir" } as const;
export type Format = keyof typeof EXTENSIONS;
const FORMATS = Object.keys(EXTENSIONS) as Format[];

/** The format of this name, or else the one that the output's extension asks for. */
export function chooseFormat(name: string | undefined, output: string): Format {
  if (name === undefined) return FORMATS.find((format) => EXTENSIONS[format] === extname(output)) ?? "mir";
  const format = FORMATS.find((each) => each === name);
  if (format) return format;
  throw invalid({ message: `--emit takes ${FORMATS.join(" or ")}, not '${name}'` });
}

/** `undefined` leaves it to what the text looks like. */
export function languageOf(file: string, text: string): InputOptions["language"] {
  // MIR always has a document with a name, and has always been taken under any file name.
  return extname(file) === ".ll" && !/^name *:/m.test(text) ? "ir" : undefined;
}
