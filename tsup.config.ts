import { defineConfig } from "tsup";

/** Bundles the command from source, with everything that it imports. */
export default defineConfig({
  entry: { wavesmith: "packages/cli/src/bin.ts" },
  format: "esm",
  target: "node20",
  noExternal: [/./],
  banner: { js: "#!/usr/bin/env node" },
  esbuildOptions(options) {
    options.conditions = ["@wavesmith/source"];
  },
});
