/** From an input's bytes to its text. */
import { CompileError } from "@wavesmith/diagnostics";
import { isBitcode, openInput } from "@wavesmith/llvm-ir";
import { tuneEngine } from "../engine.ts";
import type { Input } from "./failure.ts";
import { inputName, readBytes } from "./files.ts";

/** Roughly, for compilers' output. */
const CHARACTERS_PER_BITCODE_BYTE = 5;

export function readSource(path: string): Input {
  const source = sourceOf(path, readBytes(path));
  return namingErrors(source.name, () => inFull(source));
}

/** Of bitcode, the text is only its outline. */
export function sourceOf(path: string, bytes: Uint8Array): Input {
  const name = inputName(path);
  tuneEngine(bytes.length * (isBitcode(bytes) ? CHARACTERS_PER_BITCODE_BYTE : 1));
  const opened = namingErrors(name, () => openInput(bytes));
  return typeof opened === "string"
    ? { name, text: opened }
    : { name, text: opened.outline, bitcode: opened };
}

export function inFull(source: Input): Input {
  return { ...source, text: source.bitcode?.text() ?? source.text };
}

function namingErrors<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new CompileError(
      error.kind,
      error.diagnostics.map((each) => ({ ...each, message: `${name}: ${each.message}` })),
    );
  }
}
