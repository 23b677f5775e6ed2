/** The source files that a text's debug info names, and what is known of their text. */
import { unescapeString } from "@wavesmith/llvm-ir";
import { baseName, type Sources } from "../protocol.ts";
import { exampleSourcesFor } from "./examples.ts";

const FILE = /^ *!(\d+) = (?:distinct )?!DIFile\(filename: "([^"\n]*)"(?:.*?, source: "([^"\n]*)")?/gm;
/** Files that hold only declarations, as most headers do, are left out. */
const FILE_OF_CODE =
  /^ *!\d+ = (?:distinct !DISubprogram|(?:distinct )?!DILexicalBlockFile)\(.*?file: !(\d+)/gm;
const MOST_FILES = 1000;

export interface SourceFile {
  readonly name: string;
  /** Set if the IR holds the text, or is an example's. Otherwise, only the user can give it. */
  readonly ownText?: string;
}

export function sourceFilesOf(text: string): SourceFile[] {
  const withCode = new Set(Array.from(text.matchAll(FILE_OF_CODE), ([, id]) => id));
  const ofExample = exampleSourcesFor(text);
  const files = new Map<string, SourceFile>();
  for (const match of text.matchAll(FILE)) {
    if (!withCode.has(match[1]) || files.size === MOST_FILES) continue;
    const name = baseName(unescapeString(match[2]));
    const embedded = match.at(3);
    if (!files.has(name))
      files.set(name, { name, ownText: embedded ? unescapeString(embedded) : ofExample.get(name) });
  }
  return [...files.values()];
}

/** Those of the user's sources that a text needs. No other goes into a link. */
export function neededSources(text: string, given: Sources): Sources {
  const needed = new Set(
    sourceFilesOf(text).flatMap(({ name, ownText }) => (ownText === undefined ? name : [])),
  );
  return Object.fromEntries(Object.entries(given).filter(([name]) => needed.has(name)));
}
