/**
 * Metadata. Bitcode numbers strings, values and nodes together, and each function numbers its own on from the module's.
 * Text numbers only nodes, once for the whole module. Nodes refer forwards, so a block's are numbered before any is spelled.
 */
import { Bitstream, type BitRecord } from "./bitstream.ts";
import { debugExpression, debugNode } from "./debug-nodes.ts";
import { damaged, entryOf, type TextBudget } from "./errors.ts";
import { characters, escaped, hexEscape, quoted } from "./spelling.ts";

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

export class MetadataTable {
  /** How each id is referred to. */
  readonly references: string[] = [];
  readonly definitions: string[] = [];
  readonly namedLists: string[] = [];
  /** By value id, which each record has been read past. */
  private readonly symbolAttachments = new Map<number, BitRecord>();
  private readonly kinds = new Map<number, string>();
  /** Equal locations are one node, though bitcode repeats them at each instruction. */
  private readonly locations = new Map<string, string>();

  constructor(private readonly budget: TextBudget) {}

  readonly at = (id: number): string => this.budget.spend(entryOf(this.references, id, "metadata"));

  /** The attachments of a variable or a declaration. */
  ofSymbol(id: number, separator: string): string {
    const record = this.symbolAttachments.get(id);
    return record ? this.attachments(record, separator) : "";
  }

  addKind(record: BitRecord): void {
    this.kinds.set(record.next(), identifier(record.take()));
  }

  /** The rest of a record, as `!kind !node`, each after `separator`. */
  attachments(record: BitRecord, separator: string): string {
    let text = "";
    while (record.left > 0) {
      const kind = this.kinds.get(record.next());
      if (kind === undefined) throw damaged("an attachment is of no known kind");
      text += `${separator}${this.budget.spend(kind)} ${this.at(record.next())}`;
    }
    return text;
  }

  /** An instruction's location. */
  location(record: BitRecord): string {
    const { 0: line, 1: column, 2: scope, 3: inlinedAt, 4: isImplicit, 5: group, 6: rank } = record.operands;
    let text = `!DILocation(line: ${line}${column ? `, column: ${column}` : ""}, scope: ${this.at(scope - 1)}`;
    if (inlinedAt) text += `, inlinedAt: ${this.at(inlinedAt - 1)}`;
    if (isImplicit) text += ", isImplicitCode: true";
    if (group) text += `, atomGroup: ${group}`;
    text += rank ? `, atomRank: ${rank})` : ")";
    let reference = this.locations.get(text);
    if (reference === undefined) {
      this.locations.set(text, (reference = `!${this.definitions.length}`));
      this.definitions.push(`${reference} = ${text}`);
    }
    return reference;
  }

  addBlock(records: readonly BitRecord[], valueText: (type: number, id: number) => string): void {
    const { references, definitions } = this;
    const firstNumber = definitions.length;
    const nodes: BitRecord[] = [];
    const lists: [name: string, record: BitRecord][] = [];
    let name = "";
    for (const record of records) {
      const { code } = record;
      if (code === Code.strings) this.addStrings(record);
      else if (code === Code.value) references.push(valueText(record.next(), record.next()));
      else if (code === Code.expression) references.push(debugExpression(record));
      else if (code === Code.argumentList)
        references.push(`!DIArgList(${record.take().map(this.at).join(", ")})`);
      else if (code === Code.kind) this.addKind(record);
      else if (code === Code.name) name = identifier(record.take());
      else if (code === Code.namedList) lists.push([this.budget.spend(name), record]);
      else if (code === Code.symbolAttachment) this.symbolAttachments.set(record.next(), record);
      else if (code !== Code.index && code !== Code.indexOffset)
        references.push(`!${firstNumber + nodes.push(record) - 1}`);
    }
    for (const record of nodes)
      definitions.push(`!${definitions.length} = ${this.node(record, definitions.length)}`);
    for (const [opening, record] of lists)
      this.namedLists.push(`${opening} = !{${record.take().map(this.at).join(", ")}}`);
  }

  private node(record: BitRecord, number: number): string {
    if (record.code === Code.tuple || record.code === Code.distinctTuple) {
      const members = record.take().map((id) => (id === 0 ? "null" : this.at(id - 1)));
      return `${record.code === Code.tuple ? "" : "distinct "}!{${members.join(", ")}}`;
    }
    const text = debugNode(record, this.at);
    if (record.operands[0] & 1) return `distinct ${text}`;
    if (record.code === Code.location) this.locations.set(text, `!${number}`);
    return text;
  }

  private addStrings(record: BitRecord): void {
    const { blob } = record;
    const all = characters(blob);
    const count = record.next();
    let offset = record.next();
    for (const length of new Bitstream(blob.subarray(0, offset)).numbers(count)) {
      if (offset + length > blob.length) throw damaged("a metadata string is cut short");
      this.references.push(`!${quoted(all.slice(offset, (offset += length)))}`);
    }
  }
}

function identifier(bytes: readonly number[]): string {
  return `!${escaped(bytes).replace(/^\d|[^-\w$.\\]/g, hexEscape)}`;
}
