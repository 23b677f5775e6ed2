import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { devNull } from "node:os";
import { join } from "node:path";
import { build, type Options } from "tsup";
import { ROOT } from "../testing/folders.ts";
import {
  BUNDLE_CLOSING,
  BUNDLE_NAME,
  BUNDLE_OPENING,
  CACHE_FILE,
  CC_NAME,
  LAUNCHER_NAME,
  loadCommand,
  TABLE_FOLDER,
} from "./load.ts";
import { TableFiles } from "./table-files.ts";

const ENTRY = join(ROOT, "packages/cli/src/core.ts");
const CC_FOLDER = join(ROOT, "packages/cli/src/cc");
const CMAKE_FILE = "wavesmith.cmake";

const BUILD_CHARACTERS = 12;

/** Compiling these makes V8 compile most of the command, which is what the cache then holds. */
const WARM_UP_INPUTS = ["moments.mir", "collatz.mir", "moments.ll", "collatz.ll", "softmax.ll"].map((name) =>
  join(ROOT, "examples", name),
);

/** The same for the reader of bitcode. */
const WARM_UP_BITCODE = join(ROOT, "packages/llvm-ir/test/samples/debug-info.bc");

/** Builds the command from source, with all that it imports, as `wavesmith.js` in a folder. */
export async function bundleCommand(folder: string): Promise<void> {
  const tables = new TableFiles();
  const common: Options = {
    config: false,
    silent: true,
    outDir: folder,
    format: "cjs",
    outExtension: () => ({ js: ".js" }),
    target: "node20",
    noExternal: [/./],
    minifySyntax: true,
    esbuildOptions(options) {
      options.conditions = ["@wavesmith/source"];
      options.charset = "ascii";
      // A plain script has no `import()`, and `require` is sooner done.
      options.supported = { "dynamic-import": false };
    },
  };
  rmSync(join(folder, CACHE_FILE), { force: true });
  await build({
    ...common,
    entry: { [BUNDLE_NAME]: ENTRY },
    esbuildPlugins: [tables.plugin],
    banner: { js: BUNDLE_OPENING },
    footer: { js: BUNDLE_CLOSING },
  });
  const bundle = readFileSync(join(folder, `${BUNDLE_NAME}.js`), "utf8");
  requireAscii([bundle, ...tables.files().values()]);
  // The bundle names each table by its hash, and holds all that the launcher and the server agree on.
  const hash = createHash("sha256").update(bundle).digest("hex").slice(0, BUILD_CHARACTERS);
  const scripts = {
    [LAUNCHER_NAME]: join(ROOT, "tools/bundle/launcher.ts"),
    [CC_NAME]: join(CC_FOLDER, "main.ts"),
  };
  await build({ ...common, entry: scripts, define: { BUILD: JSON.stringify(hash) } });
  copyFileSync(join(CC_FOLDER, CMAKE_FILE), join(folder, CMAKE_FILE));
  writeTables(join(folder, TABLE_FOLDER), tables);
  writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
  writeCache(folder);
}

/** esbuild escapes other characters, but cannot in a raw string or a regular expression. */
function requireAscii(texts: readonly string[]): void {
  for (const text of texts) {
    const found = /\P{ASCII}.*/u.exec(text)?.[0];
    if (found !== undefined) throw new Error(`the bundle must be ASCII, but has: ${found}`);
  }
}

function writeTables(folder: string, tables: TableFiles): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, text] of tables.files()) writeFileSync(join(folder, name), text);
}

function writeCache(folder: string): void {
  const { command, script } = loadCommand(folder, createRequire(import.meta.url));
  for (const input of WARM_UP_INPUTS) {
    command.main(["compile", input, "--quiet", "-o", devNull]);
    for (const format of ["asm", "obj", "hsaco"])
      command.main(["compile", input, "-q", "--emit", format, "-o", devNull]);
    command.main(["llc", "-stop-after=prologepilog", input, "-o", devNull]);
  }
  command.main(["compile", WARM_UP_BITCODE, "-q", "--emit", "hsaco", "-o", devNull]);
  writeFileSync(join(folder, CACHE_FILE), script.createCachedData());
}
