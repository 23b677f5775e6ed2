import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Of the repository. */
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Gives the work a fresh folder, which lasts until it returns. */
export function inFolder<Result>(work: (folder: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A folder of inputs is often named for their CPU. */
export function cpuOfFolder(file: string): string | undefined {
  return /^gfx[\w-]+$/.exec(basename(dirname(file)))?.[0];
}
