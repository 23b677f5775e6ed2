/** Bundles the long run into `dist/` beside this file. It then runs as fast as the command does. */
import { fileURLToPath } from "node:url";
import { build } from "tsup";

const entry = fileURLToPath(new URL("main.ts", import.meta.url));

await build({
  config: false,
  silent: true,
  entry: [entry],
  outDir: fileURLToPath(new URL("dist", import.meta.url)),
  format: "esm",
  target: "node20",
  noExternal: [/./],
  esbuildOptions(options) {
    options.conditions = ["@wavesmith/source"];
  },
});
