/**
 * Metadata. Text numbers only nodes, once for the whole module. Debug info is most of a module that has it, so a node gets its
 * number at once, and is spelled when it is first looked into.
 */
import { add } from "../maps.ts";
import { Bitstream, type BitRecord } from "./bitstream.ts";
import { debugExpression, debugNode } from "./debug-nodes.ts";
import { damaged, type TextBudget } from "./errors.ts";
import { MetadataIds } from "./metadata-ids.ts";
import { characters, escaped, hexEscape, quoted } from "./spelling.ts";
import type { TypeTable } from "./types.ts";
import { typed, type ValueTable } from "./values.ts";

const Code = {
  value: 2,
  tuple: 3,
  name: 4,
  distinctTuple: 5,
  kind: 6,
  location: 7,
  namedList: 10,
  expression: 29,
  strings: 35,
  symbolAttachment: 36,
  indexOffset: 38,
  index: 39,
  argumentList: 46,
} as const;

interface PackedNode {
  readonly record: BitRecord;
  readonly ids: MetadataIds;
}

export class MetadataTable {
  /** The module's own. */
  readonly ids: MetadataIds;
  readonly namedLists: string[] = [];
  /** By the N of `!N`. */
  private readonly nodes: (string | PackedNode)[] = [];
  /** By value id, which each record has been read past. */
  private readonly symbolAttachments = new Map<number, BitRecord>();
  private readonly kinds = new Map<number, string>();
  /** Equal locations are one node, though bitcode repeats them at each instruction. */
  private readonly locations = new Map<string, number>();

  constructor(
    private readonly types: TypeTable,
    private readonly values: ValueTable,
    private readonly budget: TextBudget,
  ) {
    this.ids = new MetadataIds(budget);
  }

  get nodeCount(): number {
    return this.nodes.length;
  }

  /** What follows `!N =`. */
  nodeText(number: number): string {
    const node = this.nodes[number];
    return typeof node === "string" ? node : (this.nodes[number] = spellNode(node));
  }

  /** The attachments of a variable or a declaration. */
  ofSymbol(id: number, separator: string): string {
    const record = this.symbolAttachments.get(id);
    return record ? this.attachments(record, this.ids, separator) : "";
  }

  addKind(record: BitRecord): void {
    this.kinds.set(record.next(), identifier(record.take()));
  }

  /** An attachment's name, without its `!`. */
  kind(id: number): string {
    const kind = this.kinds.get(id);
    if (kind === undefined) throw damaged("an attachment is of no known kind");
    return kind;
  }

  /** The rest of a record, as `!kind !node`, each after `separator`. */
  attachments(record: BitRecord, ids: MetadataIds, separator: string): string {
    let text = "";
    while (record.left > 0)
      text += `${separator}!${this.budget.spend(this.kind(record.next()))} ${ids.text(record.next())}`;
    return text;
  }

  /** The N of the `!N` that is an instruction's location. */
  location(record: BitRecord, ids: MetadataIds): number {
    const line = record.next();
    const column = record.next();
    const scope = record.next();
    const inlinedAt = record.next();
    let text = `!DILocation(line: ${line}${column ? `, column: ${column}` : ""}, scope: ${ids.text(scope - 1)}`;
    if (inlinedAt) text += `, inlinedAt: ${ids.text(inlinedAt - 1)}`;
    if (record.optional()) text += ", isImplicitCode: true";
    const group = record.optional();
    const rank = record.optional();
    if (group) text += `, atomGroup: ${group}`;
    text += rank ? `, atomRank: ${rank})` : ")";
    return this.locations.get(text) ?? add(this.locations, text, this.nodes.push(text) - 1);
  }

  addBlock(records: readonly BitRecord[], ids = this.ids): void {
    const { nodes } = this;
    const locations: number[] = [];
    const lists: [name: string, record: BitRecord][] = [];
    let name = "";
    for (const record of records) {
      const { code } = record;
      if (code === Code.strings) addStrings(record, ids);
      else if (code === Code.value) this.addValue(record, ids);
      else if (code === Code.expression) ids.add(debugExpression(record));
      else if (code === Code.argumentList) addArgumentList(record, ids);
      else if (code === Code.kind) this.addKind(record);
      else if (code === Code.name) name = identifier(record.take());
      else if (code === Code.namedList) lists.push([this.budget.spend(name), record]);
      else if (code === Code.symbolAttachment) this.symbolAttachments.set(record.next(), record);
      else if (code !== Code.index && code !== Code.indexOffset) {
        if (code === Code.location && !isDistinct(record)) locations.push(nodes.length);
        ids.add(`!${nodes.push({ record, ids }) - 1}`);
      }
    }
    // These may refer forwards.
    for (const number of locations) this.locations.set(this.nodeText(number), number);
    for (const [opening, record] of lists)
      this.namedLists.push(`!${opening} = !{${record.take().map(ids.text).join(", ")}}`);
  }

  private addValue(record: BitRecord, ids: MetadataIds): void {
    const type = this.types.at(record.next());
    const id = record.next();
    const constant = this.values.values.at(id);
    ids.add(constant ? typed(constant) : "", [{ type, id }]);
  }
}

function addArgumentList(record: BitRecord, ids: MetadataIds): void {
  const values = record.take().map((id) => {
    const { values, isList } = ids.at(id);
    if (!values || isList) throw damaged("a list of arguments holds what is no value");
    return values[0];
  });
  ids.add("!DIArgList()", values, true);
}

function addStrings(record: BitRecord, ids: MetadataIds): void {
  const { blob } = record;
  const all = characters(blob);
  const count = record.next();
  let offset = record.next();
  for (const length of new Bitstream(blob.subarray(0, offset)).numbers(count)) {
    if (offset + length > blob.length) throw damaged("a metadata string is cut short");
    ids.add(`!${quoted(all.slice(offset, (offset += length)))}`);
  }
}

/** Of a specialized node. */
function isDistinct({ operands }: BitRecord): boolean {
  return (operands[0] & 1) !== 0;
}

function spellNode({ record, ids }: PackedNode): string {
  record.position = 0;
  if (record.code !== Code.tuple && record.code !== Code.distinctTuple)
    return (isDistinct(record) ? "distinct " : "") + debugNode(record, ids.text);
  const members = record.take().map((id) => (id === 0 ? "null" : ids.text(id - 1)));
  return `${record.code === Code.tuple ? "" : "distinct "}!{${members.join(", ")}}`;
}

function identifier(bytes: readonly number[]): string {
  return escaped(bytes).replace(/^\d|[^-\w$.\\]/g, hexEscape);
}
