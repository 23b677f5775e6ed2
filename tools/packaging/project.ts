/** Empty projects, in which things are installed as a user would install them. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../testing/folders.ts";

export interface Tarball {
  readonly name: string;
  readonly path: string;
}

/** Gives what a program prints. Throws, with all that it said, if it fails. */
export function run(cwd: string, program: string, ...args: readonly string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: "utf8" });
  if (error) throw error;
  if (status !== 0) throw new Error(`${[program, ...args].join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

export function pack(folder: string, ...flags: readonly string[]): Tarball[] {
  const printed = run(
    ROOT,
    "npm",
    "pack",
    "--json",
    "--foreground-scripts=false",
    "--pack-destination",
    folder,
    ...flags,
  );
  const packed = JSON.parse(printed) as { name: string; filename: string }[];
  return packed.map(({ name, filename }) => ({ name, path: join(folder, filename) }));
}

/** It also gets the examples, which the READMEs speak of. */
export function projectWith(folder: string, packages: readonly string[]): string {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }\n');
  cpSync(join(ROOT, "examples"), join(folder, "examples"), { recursive: true });
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...packages);
  return folder;
}
