/** `npm run test:packaging [-- libraries|tarball|git]`, after `npm run build`: tries what would be published. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { packagesOf } from "../architecture/rules.ts";
import { ROOT } from "../testing/folders.ts";
import { failingExamples, typeErrors, undeclaredImports } from "./libraries.ts";
import { pack, projectWith, run, type Tarball } from "./project.ts";

/** Each gets an empty folder, and gives one message for each fault. */
const CHECKS = new Map<string, (folder: string) => string[] | Promise<string[]>>([
  ["libraries", tryLibraries],
  ["tarball", tryTarball],
  ["git", (folder) => tryCommand(folder, `git+${pathToFileURL(ROOT).href}`)],
]);

async function tryLibraries(folder: string): Promise<string[]> {
  const workspaces = packagesOf(ROOT).map((name) => `packages/${name}`);
  const tarballs = pack(folder, ...workspaces.filter(isPublished).map((each) => `--workspace=${each}`));
  const project = projectWith(
    join(folder, "project"),
    tarballs.map(({ path }) => path),
  );
  const names = tarballs.map(({ name }) => name);
  return [
    ...(await Promise.all(tarballs.map(lint))).flat(),
    ...names.flatMap((name) => [...undeclaredImports(project, name), ...failingExamples(project, name)]),
    ...typeErrors(project, names),
  ];
}

function isPublished(workspace: string): boolean {
  const manifest = JSON.parse(readFileSync(join(ROOT, workspace, "package.json"), "utf8")) as object;
  return !("private" in manifest);
}

async function lint({ name, path }: Tarball): Promise<string[]> {
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(path)).buffer } });
  return messages.map((each) => `${name}: ${formatMessage(each, pkg, { color: false }) ?? each.code}`);
}

async function tryTarball(folder: string): Promise<string[]> {
  const [tarball] = pack(folder);
  return [...(await lint(tarball)), ...tryCommand(folder, tarball.path)];
}

/** Installs the command, compiles two files at once, and runs one of them. */
function tryCommand(folder: string, source: string): string[] {
  const project = projectWith(join(folder, "project"), [source]);
  const wavesmith = (line: string): string =>
    run(project, join(project, "node_modules/.bin/wavesmith"), ...line.split(" "));
  wavesmith("compile examples/moments.ll examples/saxpy.ll --check --jobs 2 --emit hsaco -o .");
  const printed = wavesmith("run saxpy.hsaco saxpy 2 range:4 1,1,1,1 4 --block 64 --print y");
  return printed === "1 3 5 7\n" ? [] : [`saxpy gives ${printed}`];
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : CHECKS.keys()) {
  const folder = mkdtempSync(join(tmpdir(), "wavesmith-packaging-"));
  try {
    const faults = (await CHECKS.get(name)?.(folder)) ?? [`the checks are: ${[...CHECKS.keys()].join(" ")}`];
    console.log([`${name}: ${faults.length === 0 ? "passed" : "FAILED"}`, ...faults].join("\n  "));
    if (faults.length > 0) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
