import { existsSync } from "node:fs";
import { defineConfig } from "tsup";

/** How each package is built, from its own folder. */
export default defineConfig({
  entry: ["src/index.ts", "src/internal.ts", "src/bin.ts"].filter((file) => existsSync(file)),
  format: "esm",
  target: "es2023",
  platform: "neutral",
  external: [/^node:/],
  removeNodeProtocol: false,
  clean: true,
  // With no custom condition, a package's types come from the packages that were built before it.
  // Node's types supply `TextDecoder` and its like, which browsers have too.
  dts: { compilerOptions: { ignoreDeprecations: "6.0", customConditions: [], types: ["node"] } },
});
