/** `tool.ts NAME` bundles `tools/NAME/main.ts` into `dist/` beside it. A long run is then as fast as the command. */
import { join } from "node:path";
import { build } from "tsup";
import { ROOT } from "../testing/folders.ts";

const folder = join(ROOT, "tools", process.argv[2]);

await build({
  config: false,
  silent: true,
  entry: [join(folder, "main.ts")],
  outDir: join(folder, "dist"),
  format: "esm",
  target: "node20",
  noExternal: [/./],
  esbuildOptions(options) {
    options.conditions = ["@wavesmith/source"];
  },
});
