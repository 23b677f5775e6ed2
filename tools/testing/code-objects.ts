/** Objects and code objects from LLVM's programs, for comparing with ours and linking with them. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runLlvm } from "./llvm.ts";

/** Gives the file that the work writes into a fresh folder. */
function fileFrom(work: (output: string) => void): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
  try {
    work(join(folder, "out"));
    return readFileSync(join(folder, "out"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function cpuNamedIn(text: string): string {
  return /"target-cpu"="([\w-]+)"/.exec(text)?.[1] ?? "";
}

/** llc needs to be told the CPU even if every function names it. */
export function cpuFlag(text: string): string {
  return `-mcpu=${cpuNamedIn(text)}`;
}

/** As llc leaves the IR before register allocation. */
export function llcScheduledMir(ir: string): string {
  return runLlvm("llc", [cpuFlag(ir), "-stop-before=greedy", "-simplify-mir"], ir);
}

export function llcObject(ir: string, flags: readonly string[] = [], timeout?: number): Uint8Array {
  return fileFrom((output) =>
    runLlvm("llc", [cpuFlag(ir), ...flags, "-filetype=obj", "-o", output], ir, timeout),
  );
}

export function linkWithLld(...objects: readonly Uint8Array[]): Uint8Array {
  return fileFrom((output) => {
    const paths = objects.map((_, index) => `${output}-${index}.o`);
    for (const [index, path] of paths.entries()) writeFileSync(path, objects[index]);
    runLlvm("ld.lld", ["-shared", "--no-undefined", "--threads=1", ...paths, "-o", output]);
  });
}
