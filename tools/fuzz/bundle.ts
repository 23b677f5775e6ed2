/** Bundles the long run into `dist/` beside this file. It then runs as fast as the command does. */
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { inlineConstants } from "../bundle/inline-constants.ts";

await build({
  config: false,
  silent: true,
  entry: [fileURLToPath(new URL("main.ts", import.meta.url))],
  outDir: fileURLToPath(new URL("dist", import.meta.url)),
  format: "esm",
  target: "node20",
  noExternal: [/./],
  esbuildPlugins: [inlineConstants],
  esbuildOptions(options) {
    options.conditions = ["@wavesmith/source"];
  },
});
