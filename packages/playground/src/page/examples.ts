/** The files of `examples/`. */
import type { Sources } from "../protocol.ts";

/** The build fills this in. */
declare const EXAMPLES: Sources;

const INPUT_FILE = /\.(?:ll|mir)$/;
const DEBUG_NODE = /^ *!\d+ = (?:distinct )?!DI.*/gm;
/** It spills, so every panel has something to show. */
export const FIRST_EXAMPLE = "moments.ll";

const files = new Map(Object.entries(EXAMPLES));
/** The IR and MIR, by name. */
export const examples: ReadonlyMap<string, string> = new Map(
  [...files].filter(([name]) => INPUT_FILE.test(name)),
);
const ownDebugInfo = new Set(Array.from(examples.values(), debugInfoOf));

export function exampleNamed(text: string): string | undefined {
  return [...examples].find(([, each]) => each === text)?.[0];
}

/** An example's sources fit a text only while it has all that example's debug info. A name proves nothing. */
export function exampleSourcesFor(text: string): ReadonlyMap<string, string> {
  return ownDebugInfo.has(debugInfoOf(text)) ? files : new Map();
}

function debugInfoOf(text: string): string {
  return text.match(DEBUG_NODE)?.join("\n") ?? "";
}
