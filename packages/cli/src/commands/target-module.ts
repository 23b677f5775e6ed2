/** Loads a target from someone else's file or package. */
import type { Backend } from "@wavesmith/compiler";
import { invalid, printable } from "@wavesmith/diagnostics";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { isServing } from "../io/files.ts";
import type { Flag } from "./flags.ts";

export const TARGET_MODULE_FLAG: Flag = {
  name: "target-module",
  value: "MODULE",
  help: "A file or package whose default export is a target of your own",
};

/** What `typeof` gives for each field that a `Backend` must have. */
const SHAPE: Readonly<
  Record<Exclude<keyof Backend, "cpuNames" | "selector" | "emitter" | "handOver">, string>
> = {
  architectures: "object",
  dialect: "object",
  pipeline: "object",
  readableAnywhere: "function",
  nextPass: "function",
  report: "function",
};

const HINTS = new Map([
  ["MODULE_NOT_FOUND", "paths and packages are looked for from the current folder"],
  ["ERR_REQUIRE_ESM", "use Node 20.19, 22.12 or later, or build the module as CommonJS"],
  ["ERR_REQUIRE_ASYNC_MODULE", "a target's module cannot await at its top level"],
]);

/** The target that the flag names, if it is given. This runs the module's code. */
export function loadBackends(name: string | undefined): Backend[] {
  if (name === undefined) return [];
  if (isServing())
    throw invalid({ message: "a server runs no target module", hint: "run the command itself" });
  const exported = load(name);
  const backend = field(exported, "default") ?? exported;
  const lacking = Object.entries(SHAPE).find(
    ([key, type]) => typeof (field(backend, key) ?? undefined) !== type,
  );
  if (!lacking && Array.isArray(field(backend, "architectures"))) return [backend as Backend];
  throw invalid({
    message: `the default export of '${printable(name)}' is not a target: its '${lacking?.[0] ?? "architectures"}' is missing or wrong`,
    hint: "export a Backend, as docs/internals/adding-a-target.md shows",
  });
}

/** The files that `loadBackends` has read, as far as Node tells: it does not list what an ES module imports. */
export function targetModuleFiles(name: string | undefined): string[] {
  return name === undefined ? [] : Object.keys(loader().cache);
}

function loader(): NodeJS.Require {
  // The file named here need not exist. It only says where the search for packages starts.
  return createRequire(resolve("index.js"));
}

function load(name: string): unknown {
  try {
    const isFile = statSync(name, { throwIfNoEntry: false })?.isFile() === true;
    return loader()(isFile ? resolve(name) : name);
  } catch (error) {
    const [reason] = (error instanceof Error ? error.message : String(error)).split("\n");
    throw invalid({
      message: `the target module '${printable(name)}' cannot be loaded: ${printable(reason)}`,
      hint: HINTS.get(String(field(error, "code"))),
    });
  }
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
}
