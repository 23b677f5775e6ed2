import { readFile } from "node:fs/promises";
import type { Options } from "tsup";

export type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** A top-level `const Name = { ... } as const`, with nothing nested in it. */
const CONSTANT_TABLE = /^(export )?const ([A-Z][a-z]\w*) = \{\n([^{}]*)\n\} as const;/gm;
const NUMERIC_MEMBER = /^ +\w+: (?:0x[\da-f]+|\d+(?: << \d+)?),$/;
const COMMENT = /^ +(?:\/\*\*|\*|\/\/)/;

/** Rewrites tables of named numbers, such as `RegisterFlag`, as enums. */
export function asEnums(source: string): string {
  return source.replace(
    CONSTANT_TABLE,
    (table: string, exported: string | undefined, name: string, body: string) => {
      const members = body.split("\n").filter((line) => !COMMENT.test(line));
      if (!members.every((line) => NUMERIC_MEMBER.test(line))) return table;
      return `${exported ?? ""}enum ${name} {\n${members.map((line) => line.replace(":", " =")).join("\n")}\n}`;
    },
  );
}

/**
 * esbuild puts an enum's numbers in place of its members. Most of a short run is spent in code that
 * V8 has not yet optimized, where looking a member up costs far more than the test that it is for.
 */
export const inlineConstants: Plugin = {
  name: "inline-constants",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: asEnums(await readFile(path, "utf8")),
      loader: "ts",
    }));
  },
};
