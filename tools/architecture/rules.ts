/** The rules of the architecture that the linter cannot see: who may depend on whom, and cycles of any kind. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";

const SCOPE = "@wavesmith/";

const CORE = ["diagnostics", "register-info", "mir-core"];
const FOR_TARGETS = [...CORE, "llvm-ir", "regalloc-spill", "frame-lowering", "checker"];
const FOR_STAGES = [...FOR_TARGETS, "amdgpu-machine"];
const FOR_COMPILER = [...FOR_STAGES, "riscv-target", "amdgpu-isel", "amdgpu-target", "amdgpu-emit"];
const FOR_APPLICATIONS = [...FOR_COMPILER, "compiler", "amdgpu-emulator", "explain"];

/** The packages that each package may depend on. */
const ALLOWED: Readonly<Record<string, readonly string[] | undefined>> = {
  diagnostics: [],
  "register-info": [],
  "llvm-ir": ["diagnostics"],
  "mir-core": ["diagnostics", "register-info", "llvm-ir"],
  "regalloc-spill": CORE,
  "frame-lowering": CORE,
  checker: CORE,
  "amdgpu-machine": [...CORE, "llvm-ir"],
  "amdgpu-target": FOR_STAGES,
  "riscv-target": FOR_TARGETS,
  "amdgpu-isel": FOR_STAGES,
  "amdgpu-emit": FOR_STAGES,
  "amdgpu-emulator": [...CORE, "amdgpu-machine"],
  compiler: FOR_COMPILER,
  explain: [...FOR_COMPILER, "compiler"],
  cli: FOR_APPLICATIONS,
  playground: FOR_APPLICATIONS,
};

const DEPENDENCY_FIELDS = ["dependencies", "peerDependencies", "optionalDependencies"] as const;
type Manifest = Partial<Record<(typeof DEPENDENCY_FIELDS)[number], Record<string, string>>>;

export function packagesOf(root: string): string[] {
  return readdirSync(join(root, "packages")).filter((name) =>
    existsSync(join(root, "packages", name, "package.json")),
  );
}

/** One message for each entry of a package.json that the architecture forbids. */
export function forbiddenDependencies(root: string): string[] {
  return packagesOf(root).flatMap((name) => {
    const allowed = ALLOWED[name];
    if (!allowed) return `${name} has no place in the architecture`;
    const manifest = JSON.parse(
      readFileSync(join(root, "packages", name, "package.json"), "utf8"),
    ) as Manifest;
    return DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field] ?? {}))
      .filter(
        (dependency) => dependency.startsWith(SCOPE) && !allowed.includes(dependency.slice(SCOPE.length)),
      )
      .map((dependency) => `${name} may not depend on ${dependency}`);
  });
}

/** One message for each cycle of imports among the packages' sources, imports of types included. */
export function importCycles(root: string): string[] {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) {
      cycles.push([...path.slice(path.indexOf(file)), file].map((each) => relative(root, each)).join(" -> "));
    }
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of importsOf(root, file)) visit(imported, [...path, file]);
  };
  for (const name of packagesOf(root)) {
    const folder = join(root, "packages", name, "src");
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
      file.endsWith(".ts"),
    );
    for (const file of files.sort()) visit(join(folder, file), []);
  }
  return cycles;
}

export function importsOf(root: string, file: string): string[] {
  return ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.flatMap(({ fileName }) => {
    if (fileName.startsWith(SCOPE)) {
      const [name, entry = "index"] = fileName.slice(SCOPE.length).split("/");
      return join(root, "packages", name, "src", `${entry}.ts`);
    }
    return fileName.startsWith(".") && fileName.endsWith(".ts") ? join(dirname(file), fileName) : [];
  });
}
