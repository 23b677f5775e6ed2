/** The debug locations of inlined code. MIR refers to a location by its number, so each is added to the module. */
import type { IrMetadataField, IrMetadataNode, ParsedModule } from "@wavesmith/llvm-ir";

type Location = IrMetadataNode | undefined;

export class InlinedLocations {
  private readonly added = new Map<number, IrMetadataNode>();
  private nextId = 0;

  constructor(private readonly ir: ParsedModule) {
    for (const id of ir.metadata) this.nextId = Math.max(this.nextId, id + 1);
  }

  /** Maps a callee's locations to those of its copy at one call. Code that has none gets the call's. */
  at(call: Location): (location: Location) => Location {
    if (!call || !isWritable(call)) return () => undefined;
    // Two calls at one place are still two frames.
    const site = this.add(call, inlinedAtOf(call));
    const copies = new Map<Location, IrMetadataNode>([[undefined, site]]);
    return (location) => {
      if (!location) return call;
      const chain = new Set<IrMetadataNode>();
      let link: Location = location;
      for (; link && !copies.has(link); link = inlinedAtOf(link)) {
        if (chain.has(link) || !isWritable(link)) return undefined;
        chain.add(link);
      }
      let copy = copies.get(link);
      for (const each of [...chain].reverse()) copies.set(each, (copy = this.add(each, copy)));
      return copy;
    };
  }

  extendedModule(): ParsedModule {
    const { ir, added } = this;
    const metadata = new Set([...ir.metadata, ...added.keys()]);
    return {
      ...ir,
      text: ir.text + this.text(),
      metadata,
      metadataNode: (id) => added.get(id) ?? ir.metadataNode(id),
    };
  }

  /** The definitions to append to the module's text. */
  private text(): string {
    const definitions = Array.from(this.added, ([id, { fields }]) => {
      const list = Array.from(fields, ([name, value]) => `${name}: ${fieldText(value) ?? "null"}`);
      return `\n!${id} = distinct !DILocation(${list.join(", ")})`;
    });
    return definitions.length > 0 ? `${definitions.join("")}\n` : "";
  }

  private add(model: IrMetadataNode, inlinedAt: Location): IrMetadataNode {
    const fields = new Map(model.fields);
    if (inlinedAt) fields.set("inlinedAt", inlinedAt);
    const id = this.nextId++;
    const node: IrMetadataNode = { kind: "node", id, tag: "DILocation", operands: [], fields };
    this.added.set(id, node);
    return node;
  }
}

function inlinedAtOf({ fields }: IrMetadataNode): Location {
  const field = fields.get("inlinedAt");
  return typeof field === "object" && field.kind === "node" ? field : undefined;
}

function isWritable({ tag, fields }: IrMetadataNode): boolean {
  return tag === "DILocation" && [...fields.values()].every((field) => fieldText(field) !== undefined);
}

/** `undefined` for what a location's field cannot refer to by a number or a word. */
function fieldText(field: IrMetadataField): string | undefined {
  if (field === undefined) return "null";
  if (typeof field === "string") return /^\w+$/.test(field) ? field : undefined;
  return field.kind === "node" && field.id !== undefined ? `!${field.id}` : undefined;
}
