/** Packages of Debian and conda-forge, kept in a folder and never installed. It takes apt's package lists, but not root. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { run } from "../process.ts";

const WANTED_FILE = /\.(cl|h|hpp|bc)$|\/libclblast\.so\.[\d.]+$|\/copyright$/;

/** The folder that holds a Debian package's sources. It is downloaded once. */
export function unpackedPackage(name: string, cache: string): string {
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}.draft`;
  mkdirSync(draft, { recursive: true });
  try {
    run(["apt-get", "download", name], { cwd: draft });
    const [archive] = readdirSync(draft);
    run(["dpkg-deb", "--extract", archive, "."], { cwd: draft });
    for (const file of filesUnder(draft)) if (!WANTED_FILE.test(`/${file}`)) rmSync(join(draft, file));
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** A conda environment, made once. `packages` come with what they depend on, and `alone` without. */
export function condaEnvironment(
  name: string,
  cache: string,
  packages: readonly string[],
  alone: string,
): string {
  const folder = join(cache, name);
  const finished = join(folder, ".finished");
  if (existsSync(finished)) return folder;
  rmSync(folder, { recursive: true, force: true });
  const flags = ["--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge"];
  run(["micromamba", "create", ...flags, ...packages]);
  run(["micromamba", "install", ...flags, "--no-deps", alone]);
  writeFileSync(finished, "");
  return folder;
}

/** The regular files at any depth, by their paths from the folder. */
export function filesUnder(folder: string, within = folder): string[] {
  return readdirSync(within, { withFileTypes: true }).flatMap((entry) => {
    const path = join(within, entry.name);
    if (entry.isDirectory()) return filesUnder(folder, path);
    return entry.isFile() ? [relative(folder, path)] : [];
  });
}
