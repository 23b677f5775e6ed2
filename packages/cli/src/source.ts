/** From an input's bytes to its text. */
import { CompileError } from "@wavesmith/diagnostics";
import { isBitcode, placeInBitcode, textOf } from "@wavesmith/llvm-ir";
import { tuneEngine } from "./engine.ts";
import type { Input } from "./failure.ts";
import { inputName, readBytes } from "./files.ts";

/** Roughly, for compilers' output. */
const CHARACTERS_PER_BITCODE_BYTE = 5;

export function readSource(path: string): Input {
  return sourceOf(path, readBytes(path));
}

export function sourceOf(path: string, bytes: Uint8Array): Input {
  const name = inputName(path);
  tuneEngine(bytes.length * (isBitcode(bytes) ? CHARACTERS_PER_BITCODE_BYTE : 1));
  try {
    const text = textOf(bytes);
    return { name, text, place: isBitcode(bytes) ? (error) => placeInBitcode(error, text) : undefined };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new CompileError(
      error.kind,
      error.diagnostics.map((each) => ({ ...each, message: `${name}: ${each.message}` })),
    );
  }
}
