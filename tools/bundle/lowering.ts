/** Most of a short run is spent in code that V8 has not yet optimized. These rewrites let the source ignore that. */
import { dirname, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import MagicString from "magic-string";
import ts from "typescript";
import { Accessors } from "./accessors.ts";
import { indexLoops } from "./indexed-loops.ts";
import type { Plugin } from "./plugin.ts";

const CONFIG_FILE = fileURLToPath(new URL("../../tsconfig.base.json", import.meta.url));

/** Rewrites the TypeScript that `entry` imports. */
export function lowerForColdRuns(entry: string): Plugin {
  const { config } = ts.readConfigFile(CONFIG_FILE, (path) => ts.sys.readFile(path)) as {
    config: { compilerOptions: unknown };
  };
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, dirname(CONFIG_FILE));
  const program = ts.createProgram([entry], options);
  const checker = program.getTypeChecker();
  const accessors = new Accessors(
    program.getSourceFiles().filter((file) => !file.isDeclarationFile),
    checker,
  );
  return {
    name: "lower-for-cold-runs",
    setup(build) {
      // A field is then set by the constructor, and not by a function of its own that the constructor calls.
      build.initialOptions.tsconfig = undefined;
      build.initialOptions.tsconfigRaw = { compilerOptions: { useDefineForClassFields: false } };
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const file = program.getSourceFile(normalize(path));
        if (!file) return undefined;
        const text = new MagicString(file.text);
        accessors.inline(file, text);
        indexLoops(file, checker, text);
        return { contents: text.toString(), loader: "ts" };
      });
    },
  };
}
