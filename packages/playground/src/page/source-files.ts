/** The source files that a text's debug info names, and what is known of their text. */
import { findSourceFiles } from "@wavesmith/llvm-ir";
import type { Sources } from "../protocol.ts";
import { exampleSourcesFor } from "./examples.ts";

const MOST_FILES = 1000;

export interface SourceFile {
  readonly name: string;
  /** Set if the IR holds the text, or is an example's. Otherwise, only the user can give it. */
  readonly ownText?: string;
}

export function sourceFilesOf(text: string): SourceFile[] {
  const ofExample = exampleSourcesFor(text);
  return findSourceFiles(text)
    .slice(0, MOST_FILES)
    .map(({ name, text: embedded }) => ({ name, ownText: embedded ?? ofExample.get(name) }));
}

/** Those of the user's sources that a text needs. No other goes into a link. */
export function neededSources(text: string, given: Sources): Sources {
  const needed = new Set(
    sourceFilesOf(text).flatMap(({ name, ownText }) => (ownText === undefined ? name : [])),
  );
  return Object.fromEntries(Object.entries(given).filter(([name]) => needed.has(name)));
}
