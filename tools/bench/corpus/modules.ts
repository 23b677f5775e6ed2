import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Cpu } from "../cpus.ts";
import { writeWhole } from "../process.ts";
import type { ProgramSet } from "./sets.ts";

/** One program, built for one CPU. */
export interface Module {
  readonly name: string;
  readonly cpu: Cpu;
  readonly path: string;
}

export type Filter = (name: string) => boolean;

function moduleIn(folder: string, cpu: Cpu, name: string): Module {
  return { name, cpu, path: join(folder, cpu, `${name}.ll`) };
}

/** The modules of a corpus that is built: `CPU/NAME.ll`. */
export function findModules(folder: string, cpu: Cpu, isWanted: Filter): Module[] {
  const files = existsSync(join(folder, cpu)) ? readdirSync(join(folder, cpu)).sort() : [];
  const names = files.filter((file) => file.endsWith(".ll")).map((file) => basename(file, ".ll"));
  return names.filter((name) => isWanted(name)).map((name) => moduleIn(folder, cpu, name));
}

/** Where a corpus keeps what its sets download. */
export function packagesOf(folder: string): string {
  return join(folder, ".packages");
}

/** Builds the wanted modules that the folder lacks. */
export function buildModules(folder: string, set: ProgramSet, cpu: Cpu, isWanted: Filter): void {
  const packages = packagesOf(folder);
  for (const name of set.programs(cpu, packages)) {
    const { path } = moduleIn(folder, cpu, name);
    if (!isWanted(name) || existsSync(path)) continue;
    console.log(`build ${cpu}/${name}`);
    mkdirSync(dirname(path), { recursive: true });
    writeWhole(path, set.build(name, cpu, packages));
  }
}
