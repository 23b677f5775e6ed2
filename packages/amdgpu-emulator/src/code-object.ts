import { unsupported } from "@wavesmith/diagnostics";
import type { CodeObject } from "./api.ts";

/** Loads a linked code object (`.hsaco`). Throws a `CompileError` if the bytes are not one. */
export function loadCodeObject(bytes: Uint8Array): CodeObject {
  throw unsupported({ message: `cannot load a code object yet (${bytes.length} bytes)` });
}
