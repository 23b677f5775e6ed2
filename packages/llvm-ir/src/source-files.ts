/** The source files that a text's debug info names. They are found without parsing it, so it may be MIR, or half written. */
import { unescapeString } from "./names.ts";

const FILE =
  /^ *!(\d+) = (?:distinct )?!DIFile\(filename: "([^"\n]*)"(?:, directory: "([^"\n]*)")?(?:.*?, source: "([^"\n]*)")?/gm;
const FILE_OF_CODE =
  /^ *!\d+ = (?:distinct !DISubprogram|(?:distinct )?!DILexicalBlockFile)\(.*?file: !(\d+)/gm;

export interface IrSourceFile {
  readonly path: string;
  /** Without its folders, unless another of the files would then have the same name. */
  readonly name: string;
  /** Set if the IR holds it. */
  readonly text: string | undefined;
}

/** Files that hold only declarations, as most headers do, are left out. */
export function findSourceFiles(text: string): IrSourceFile[] {
  const withCode = new Set(Array.from(text.matchAll(FILE_OF_CODE), ([, id]) => id));
  const texts = new Map<string, string | undefined>();
  for (const match of text.matchAll(FILE)) {
    if (!withCode.has(match[1])) continue;
    const [name, folder, embedded] = [2, 3, 4].map((group) => unescapeString(match.at(group) ?? ""));
    const path = sourcePath(folder, name);
    texts.set(path, embedded || texts.get(path));
  }
  const uses = new Map<string, number>();
  for (const path of texts.keys()) uses.set(baseName(path), (uses.get(baseName(path)) ?? 0) + 1);
  return Array.from(texts, ([path, text]) => ({
    path,
    name: uses.get(baseName(path)) === 1 ? baseName(path) : path,
    text,
  }));
}

/** Joins the `directory` and the `filename` of a `DIFile`. */
export function sourcePath(folder: string, name: string): string {
  const path = folder && !/^(?:[/\\]|[a-z]:)/i.test(name) ? `${folder}/${name}` : name;
  return path.replace(/\/\.(?=\/)/g, "");
}

function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}
