import { parseIrModule, type IrMetadataNode } from "../src/index.ts";

/** Where a thing stands in the text, and how its types are written there. */
const OF_THE_TEXT = new Set(["bodyLength", "line", "column", "returnType", "parameters", "references"]);

/** All of a module's model, as lines. Metadata nodes are numbered as they are reached, so any numbering gives the same. */
export function describeModule(input: string | Uint8Array): string[] {
  const { symbols, namedMetadata } = parseIrModule(input);
  const nodes = new Map<IrMetadataNode, number>();
  const show = (whole: unknown) =>
    JSON.stringify(whole, (key, value) => {
      if (typeof value === "bigint") return String(value);
      if (OF_THE_TEXT.has(key)) return undefined;
      if (typeof value !== "object" || value === null) return value;
      if (value instanceof Map) return [...value].sort(([a], [b]) => (a < b ? -1 : 1));
      if (key === "attributes") return Object.entries(value).sort();
      if (key === "type" || key.endsWith("Type")) return value.text;
      if (value.kind === "instruction" && key !== "") return `%${value.id}`;
      if (value.kind !== "node") return value;
      if (!nodes.has(value)) nodes.set(value, nodes.size);
      return `!${nodes.get(value)}`;
    });

  const lines = [show(namedMetadata)];
  for (const symbol of symbols.values()) {
    lines.push(show(symbol));
    if (symbol.kind !== "function") continue;
    for (const { instructions } of symbol.readBody().blocks) lines.push(...instructions.map(show));
  }
  for (const [{ tag, operands, fields }, number] of nodes)
    lines.push(`!${number} = ${tag} ${show(operands)} ${show(fields)}`);
  return lines;
}
