/** Objects and code objects from LLVM's programs, for comparing with ours and linking with them. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inFolder } from "./folders.ts";
import { runLlvm } from "./llvm.ts";

/** Gives the file that the work writes. */
export function fileFrom(work: (output: string) => void): Uint8Array {
  return inFolder((folder) => {
    const path = join(folder, "out");
    work(path);
    return readFileSync(path);
  });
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

export function llcObject(
  ir: string,
  flags: readonly string[] = [],
  timeout?: number,
  cpu = cpuNamedIn(ir),
): Uint8Array {
  return fileFrom((output) =>
    runLlvm("llc", [`-mcpu=${cpu}`, ...flags, "-filetype=obj", "-o", output], ir, timeout),
  );
}

export function linkWithLld(...objects: readonly Uint8Array[]): Uint8Array {
  return fileFrom((output) => {
    const paths = objects.map((_, index) => `${output}-${index}.o`);
    for (const [index, path] of paths.entries()) writeFileSync(path, objects[index]);
    runLlvm("ld.lld", ["-shared", "--no-undefined", "--threads=1", ...paths, "-o", output]);
  });
}

/** Gives `use` the path of a file with these contents, which lasts until it returns. */
export function withFile<Result>(contents: Uint8Array, use: (path: string) => Result): Result {
  return inFolder((folder) => {
    const path = join(folder, "out");
    writeFileSync(path, contents);
    return use(path);
  });
}
