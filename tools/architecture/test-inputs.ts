/**
 * nx reruns a package's tests when one of their inputs changes. Tests may import more than their package
 * depends on, such as the whole compiler, so each package lists that too. This finds what a list lacks.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { importsOf, packagesOf } from "./rules.ts";

interface Manifest {
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly nx?: { readonly targets: { readonly test?: { readonly inputs?: readonly string[] } } };
}

type NamedInputs = Readonly<Record<string, readonly string[] | undefined>>;

const WORKSPACE_FOLDER = /^\{workspaceRoot\}\/(.*\/)\*\*\/\*$/;

/** One message for each package whose tests import a file that nx does not watch for them. */
export function unwatchedTestInputs(root: string): string[] {
  const { namedInputs } = readJson(join(root, "nx.json")) as { namedInputs: NamedInputs };
  return packagesOf(root).flatMap((name) => {
    const target = manifestOf(root, name).nx?.targets.test;
    if (!target) return `${name} has no test target`;
    const watched = [
      `packages/${name}/`,
      ...dependenciesOf(root, name).map((each) => `packages/${each}/src/`),
      ...foldersIn(target.inputs ?? ["tests"], namedInputs),
    ];
    const unwatched = importedByTests(root, name).find(
      (file) => !watched.some((folder) => file.startsWith(folder)),
    );
    return unwatched === undefined
      ? []
      : `the tests of ${name} import ${unwatched}, which is none of their inputs`;
  });
}

function readJson(path: string): unknown {
  return JSON.parse(readFileSync(path, "utf8"));
}

function manifestOf(root: string, name: string): Manifest {
  return readJson(join(root, "packages", name, "package.json")) as Manifest;
}

function dependenciesOf(root: string, name: string): string[] {
  const all = new Set([name]);
  for (const each of all) {
    for (const dependency of Object.keys(manifestOf(root, each).dependencies ?? {}))
      if (dependency.startsWith("@wavesmith/")) all.add(dependency.split("/")[1]);
  }
  return [...all];
}

function foldersIn(inputs: readonly string[], named: NamedInputs): string[] {
  return inputs.flatMap((input) => WORKSPACE_FOLDER.exec(input)?.[1] ?? foldersIn(named[input] ?? [], named));
}

function importedByTests(root: string, name: string): string[] {
  const folder = join(root, "packages", name, "test");
  const tests = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".ts"),
  );
  const all = new Set(tests.map((file) => join(folder, file)));
  for (const file of all) for (const imported of importsOf(root, file)) all.add(imported);
  return [...all].map((file) => relative(root, file));
}
