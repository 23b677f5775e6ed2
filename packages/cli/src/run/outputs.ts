/** The buffers that are printed or saved once the kernel has finished. */
import { invalid } from "@wavesmith/diagnostics";
import { dirname } from "node:path";
import { isFolder, STANDARD_STREAM, STDOUT, writeOutput, writeStream } from "../io/files.ts";
import { refuseOverwrites } from "../io/overwrites.ts";
import type { Buffers } from "./buffers.ts";
import { decode } from "./elements.ts";
import { writeNpy, type Tensor } from "./npy.ts";
import { describeArguments, type Signature } from "./signature.ts";
import { namesNpy } from "./tensors.ts";

export interface Output {
  readonly buffer: Tensor;
  /** Without one, the buffer is printed. */
  readonly path?: string;
}

/** A comma parts two requests only if a name and `=` follow it, so a path may hold commas. */
const BETWEEN_SAVES = /,(?=\w+(?:\.\d+)*=)/;
/** Long rows are written in pieces of this many elements. */
const PRINTED_AT_ONCE = 4096;

/** Checks the requests before the run, which may be long. */
export function planOutputs(signature: Signature, buffers: Buffers, print?: string, save?: string): Output[] {
  const bufferNamed = (word: string): Tensor => {
    const [first, ...fields] = word.split(".");
    const position = signature.arguments.findIndex(({ name }, at) => first === name || first === String(at));
    const buffer = buffers.byPlace.get([position, ...fields].join("."));
    if (buffer) return buffer;
    const held = [...buffers.byPlace.keys()].filter((place) => place.startsWith(`${position}.`));
    throw invalid({
      message: position < 0 ? `there is no argument '${first}'` : `argument ${word} is not a buffer`,
      hint: held.length > 0 ? `the struct's buffers are: ${held.join(" ")}` : describeArguments(signature),
    });
  };
  const saves = (save?.split(BETWEEN_SAVES) ?? []).map(readSave);
  // A buffer may be saved over the file that it came from.
  refuseOverwrites([], [...saves.map(({ path }) => path), ...(print === undefined ? [] : [STANDARD_STREAM])]);
  return [
    ...saves.map(({ word, path }) => ({ buffer: bufferNamed(word), path })),
    ...(print?.split(",") ?? []).map((word) => ({ buffer: bufferNamed(word) })),
  ];
}

function readSave(request: string): { word: string; path: string } {
  const match = /^([\w.]+)=(.+)$/s.exec(request);
  if (!match) {
    throw invalid({
      message: `--save takes ARGUMENT=FILE, not '${request}'`,
      hint: "as in --save 2=out.npy",
    });
  }
  const [, word, path] = match;
  if (isFolder(path)) throw invalid({ message: `cannot write '${path}': it is a folder` });
  if (!isFolder(dirname(path)))
    throw invalid({ message: `cannot write '${path}': its folder does not exist` });
  return { word, path };
}

export function deliver({ buffer, path }: Output): void {
  if (path === undefined) print(buffer);
  else writeOutput(path, namesNpy(path) ? writeNpy(buffer) : [buffer.bytes]);
}

/** One line for each row. */
function print({ type, shape, bytes }: Tensor): void {
  const rowLength = shape.at(-1) ?? 1;
  for (let first = 0; first * type.bytes < bytes.length; first += PRINTED_AT_ONCE) {
    const words = decode(bytes.subarray(first * type.bytes, (first + PRINTED_AT_ONCE) * type.bytes), type);
    writeStream(
      STDOUT,
      words.map((word, at) => word + ((first + at + 1) % rowLength === 0 ? "\n" : " ")).join(""),
    );
  }
}
