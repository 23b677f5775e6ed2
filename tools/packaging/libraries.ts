/** What can be wrong with an installed library. Each function gives one message for each fault. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { snippetsOf } from "../docs/snippets.ts";
import { ROOT } from "../testing/folders.ts";

interface Manifest {
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly exports: Readonly<Record<string, unknown>>;
}

function installed(project: string, name: string, file: string): string {
  return join(project, "node_modules", name, file);
}

function manifestOf(project: string, name: string): Manifest {
  return JSON.parse(readFileSync(installed(project, name, "package.json"), "utf8")) as Manifest;
}

/** The libraries share one project, where a dependency that one forgets would be found anyway. */
export function undeclaredImports(project: string, name: string): string[] {
  const { dependencies = {} } = manifestOf(project, name);
  const folder = installed(project, name, "dist");
  const imported = readdirSync(folder)
    .flatMap((file) => ts.preProcessFile(readFileSync(join(folder, file), "utf8")).importedFiles)
    .filter(({ fileName }) => !fileName.startsWith(".") && !isBuiltin(fileName))
    .map(({ fileName }) => fileName.split("/", fileName.startsWith("@") ? 2 : 1).join("/"));
  return [...new Set(imported)]
    .filter((each) => !(each in dependencies))
    .map((each) => `${name} imports ${each}, but does not depend on it`);
}

/** Runs a README's examples, and leaves them in the project for `typeErrors`. */
export function failingExamples(project: string, name: string): string[] {
  const readme = installed(project, name, "README.md");
  const snippets = existsSync(readme) ? snippetsOf(readFileSync(readme, "utf8"), "js", "ts") : [];
  if (snippets.length === 0) return [`${name} has no README with an example`];
  return snippets.flatMap(({ language, code, prints = "" }, index) => {
    const file = `${name.replace(/.*\//, "")}-${index}`;
    writeFileSync(join(project, `${file}.${language}`), code);
    writeFileSync(join(project, `${file}.mjs`), ts.transpile(code, { target: ts.ScriptTarget.ES2023 }));
    const ended = spawnSync(process.execPath, [`${file}.mjs`], { cwd: project, encoding: "utf8" });
    if (ended.status !== 0) return [`${name}'s example fails:\n${ended.stderr}`];
    const printed = ended.stdout.trimEnd();
    return printed === prints
      ? []
      : [`${name}'s example prints:\n${printed}\nbut its README says:\n${prints}`];
  });
}

/** Checks the examples, and the declarations of every entry point of these libraries. */
export function typeErrors(project: string, names: readonly string[]): string[] {
  const entries = names.flatMap((name) =>
    Object.keys(manifestOf(project, name).exports)
      .filter((entry) => !entry.endsWith(".json"))
      .map((entry) => name + entry.slice(1)),
  );
  // An entry without types would be `any`, and the error that is expected would not come.
  const uses = entries.map(
    (entry, index) =>
      `import * as entry${index} from "${entry}";\n// @ts-expect-error\nentry${index}.absent;\n`,
  );
  writeFileSync(join(project, "entries.ts"), uses.join(""));
  const files = readdirSync(project).filter((file) => /\.[jt]s$/.test(file));
  const program = ts.createProgram(
    files.map((file) => join(project, file)),
    {
      // Most examples are JavaScript, which has no way to say that a match was found.
      strict: false,
      allowJs: true,
      checkJs: true,
      noEmit: true,
      module: ts.ModuleKind.NodeNext,
      target: ts.ScriptTarget.ES2023,
      lib: ["lib.es2023.d.ts"],
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    },
  );
  const isOurs = ({ fileName }: ts.SourceFile): boolean => !/node_modules\/(?!@wavesmith\/)/.test(fileName);
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => project, getNewLine: () => "\n" };
  return program
    .getSourceFiles()
    .filter(isOurs)
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map((diagnostic) => ts.formatDiagnostic(diagnostic, host).trimEnd());
}
