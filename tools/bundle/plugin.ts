import type { Options } from "tsup";

/** One of esbuild's. */
export type Plugin = NonNullable<Options["esbuildPlugins"]>[number];
