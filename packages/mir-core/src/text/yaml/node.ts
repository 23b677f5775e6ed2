/** YAML as it was read. Each node knows the offset in the file at which it starts. */
export type YamlNode = YamlScalar | YamlSequence | YamlMapping;

export interface YamlScalar {
  readonly kind: "scalar";
  readonly text: string;
  readonly start: number;
}

export interface YamlSequence {
  readonly kind: "sequence";
  readonly items: readonly YamlNode[];
  readonly start: number;
}

export interface YamlMapping {
  readonly kind: "mapping";
  readonly entries: readonly { readonly key: YamlScalar; readonly value: YamlNode }[];
  readonly start: number;
}

/** YAML to be written. A string is a scalar, already quoted. `flow` asks for brackets or braces. */
export type YamlOutput =
  | string
  | { readonly flow: boolean; readonly items: readonly YamlOutput[] }
  | { readonly flow: boolean; readonly entries: readonly YamlEntry[] };

export type YamlEntry = readonly [key: string, value: YamlOutput];

/** The same entries, as if their text stood this much further into the file. */
export function movedEntries(entries: YamlMapping["entries"], by: number): YamlMapping["entries"] {
  if (by === 0) return entries;
  return entries.map(({ key, value }) => ({
    key: { kind: "scalar", text: key.text, start: key.start + by },
    value: moved(value, by),
  }));
}

function moved(node: YamlNode, by: number): YamlNode {
  const start = node.start + by;
  if (node.kind === "scalar") return { kind: "scalar", text: node.text, start };
  if (node.kind === "mapping") return { kind: "mapping", entries: movedEntries(node.entries, by), start };
  return { kind: "sequence", items: node.items.map((each) => moved(each, by)), start };
}
