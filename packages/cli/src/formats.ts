/** The kinds of file that the command reads and writes. */
import type { CompileResult, InputOptions } from "@wavesmith/compiler";
import { invalid } from "@wavesmith/diagnostics";
import { extname } from "node:path";

export interface Format {
  readonly name: string;
  readonly extension: string;
  write(result: CompileResult): Iterable<string | Uint8Array>;
}

export const MIR: Format = { name: "mir", extension: ".mir", write: (result) => result.chunks() };
export const ASSEMBLY: Format = { name: "asm", extension: ".s", write: (result) => result.assemblyChunks() };
export const OBJECT: Format = { name: "obj", extension: ".o", write: (result) => [result.object()] };
const CODE_OBJECT: Format = { name: "hsaco", extension: ".hsaco", write: (result) => [result.codeObject()] };
const FORMATS = [CODE_OBJECT, OBJECT, ASSEMBLY, MIR];

/** The format of this name, or else the one that the output's extension asks for. */
export function chooseFormat(name: string | undefined, output: string): Format {
  if (name === undefined) return FORMATS.find(({ extension }) => extension === extname(output)) ?? MIR;
  const format = FORMATS.find((each) => each.name === name);
  if (format) return format;
  throw invalid({ message: `--emit takes ${FORMATS.map((each) => each.name).join(" or ")}, not '${name}'` });
}

/** `undefined` leaves it to what the text looks like. */
export function languageOf(file: string, text: string): InputOptions["language"] {
  // MIR always has a document with a name, and has always been taken under any file name.
  return extname(file) === ".ll" && !/^name *:/m.test(text) ? "ir" : undefined;
}
