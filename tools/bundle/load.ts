/**
 * Loads the bundled command. Build scripts start one process a file, so start-up counts: the bundle
 * is a plain script, which loads faster than a module, and comes with V8's bytecode for it.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type * as cc from "../../packages/cli/src/cc/main.ts";
import type { Core } from "../../packages/cli/src/loadable.ts";

export const BUNDLE_NAME = "command";
export const LAUNCHER_NAME = "wavesmith";
export const CC_NAME = "cc";
export const TABLE_FOLDER = "tables";
export const CACHE_FILE = `${BUNDLE_NAME}.cache`;

/** In a function's first runs, V8 finds a variable far sooner than a global. */
const GLOBALS = "Array, BigInt, Boolean, Int32Array, Map, Math, Number, Object, Set, String, Uint8Array";

/** The bundle is one function expression that opens and closes with these. */
export const BUNDLE_OPENING = `(function (module, require, table, BUILD) { "use strict"; const { ${GLOBALS} } = globalThis;`;
export const BUNDLE_CLOSING = "})";

type Bundle = (
  module: { exports: Core | undefined },
  require: NodeJS.Require,
  table: (name: string) => unknown,
  build: string | undefined,
) => void;

export function loadCommand(
  folder: string,
  require: NodeJS.Require,
  build?: string,
): { command: Core; script: Script } {
  const filename = join(folder, `${BUNDLE_NAME}.js`);
  const cache = join(folder, CACHE_FILE);
  // V8 sets aside bytecode from another version of itself, and compiles the text instead.
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  // The bundle and the tables are ASCII, which this reads without decoding.
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const table = (name: string): unknown =>
    JSON.parse(readFileSync(join(folder, TABLE_FOLDER, name), "latin1"));
  const module: Parameters<Bundle>[0] = { exports: undefined };
  (script.runInThisContext() as Bundle)(module, require, table, build);
  if (!module.exports) throw new Error(`${filename} exports nothing`);
  return { command: module.exports, script };
}

export function loadCc(folder: string, require: NodeJS.Require): typeof cc {
  return require(join(folder, `${CC_NAME}.js`)) as typeof cc;
}
