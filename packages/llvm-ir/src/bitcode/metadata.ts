/**
 * Metadata. Bitcode numbers strings, values and nodes together, and each function numbers its own on from the module's.
 * Text numbers only nodes, once for the whole module. Nodes refer forwards, so a block's are numbered before any is spelled.
 */
import { Bitstream, type BitRecord } from "./bitstream.ts";
import { debugExpression, debugNode } from "./debug-nodes.ts";
import { damaged, entryOf, type TextBudget } from "./errors.ts";
import { characters, escaped, hexEscape, quoted } from "./spelling.ts";
import type { Type, TypeTable } from "./types.ts";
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

export interface Metadata {
  /** How it is referred to. A value of a function has no text of its own. */
  readonly text: string;
  /** The values that it stands for. */
  readonly values: readonly { readonly type: Type; readonly id: number }[] | undefined;
  /** Whether they are a `DIArgList`. */
  readonly isList: boolean;
}

export class MetadataTable {
  readonly entries: Metadata[] = [];
  readonly definitions: string[] = [];
  readonly namedLists: string[] = [];
  /** By value id, which each record has been read past. */
  private readonly symbolAttachments = new Map<number, BitRecord>();
  private readonly kinds = new Map<number, string>();
  /** Equal locations are one node, though bitcode repeats them at each instruction. */
  private readonly locations = new Map<string, number>();

  constructor(
    private readonly types: TypeTable,
    private readonly values: ValueTable,
    private readonly budget: TextBudget,
  ) {}

  readonly at = (id: number): string => this.budget.spend(entryOf(this.entries, id, "metadata").text);

  /** The attachments of a variable or a declaration. */
  ofSymbol(id: number, separator: string): string {
    const record = this.symbolAttachments.get(id);
    return record ? this.attachments(record, separator) : "";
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
  attachments(record: BitRecord, separator: string): string {
    let text = "";
    while (record.left > 0)
      text += `${separator}!${this.budget.spend(this.kind(record.next()))} ${this.at(record.next())}`;
    return text;
  }

  /** The N of the `!N` that is an instruction's location. */
  location(record: BitRecord): number {
    const line = record.next();
    const column = record.next();
    const scope = record.next();
    const inlinedAt = record.next();
    let text = `!DILocation(line: ${line}${column ? `, column: ${column}` : ""}, scope: ${this.at(scope - 1)}`;
    if (inlinedAt) text += `, inlinedAt: ${this.at(inlinedAt - 1)}`;
    if (record.optional()) text += ", isImplicitCode: true";
    const group = record.optional();
    const rank = record.optional();
    if (group) text += `, atomGroup: ${group}`;
    text += rank ? `, atomRank: ${rank})` : ")";
    let number = this.locations.get(text);
    if (number === undefined) {
      this.locations.set(text, (number = this.definitions.length));
      this.definitions.push(`!${number} = ${text}`);
    }
    return number;
  }

  addBlock(records: readonly BitRecord[]): void {
    const { definitions } = this;
    const firstNumber = definitions.length;
    const nodes: BitRecord[] = [];
    const lists: [name: string, record: BitRecord][] = [];
    let name = "";
    for (const record of records) {
      const { code } = record;
      if (code === Code.strings) this.addStrings(record);
      else if (code === Code.value) this.addValue(record);
      else if (code === Code.expression) this.addText(debugExpression(record));
      else if (code === Code.argumentList) this.addArgumentList(record);
      else if (code === Code.kind) this.addKind(record);
      else if (code === Code.name) name = identifier(record.take());
      else if (code === Code.namedList) lists.push([this.budget.spend(name), record]);
      else if (code === Code.symbolAttachment) this.symbolAttachments.set(record.next(), record);
      else if (code !== Code.index && code !== Code.indexOffset)
        this.addText(`!${firstNumber + nodes.push(record) - 1}`);
    }
    for (const record of nodes)
      definitions.push(`!${definitions.length} = ${this.node(record, definitions.length)}`);
    for (const [opening, record] of lists)
      this.namedLists.push(`!${opening} = !{${record.take().map(this.at).join(", ")}}`);
  }

  private addText(text: string): void {
    this.entries.push({ text, values: undefined, isList: false });
  }

  private addValue(record: BitRecord): void {
    const type = this.types.at(record.next());
    const id = record.next();
    const constant = this.values.values.at(id);
    this.entries.push({ text: constant ? typed(constant) : "", values: [{ type, id }], isList: false });
  }

  private addArgumentList(record: BitRecord): void {
    const values = record.take().map((id) => {
      const { values, isList } = entryOf(this.entries, id, "metadata");
      if (!values || isList) throw damaged("a list of arguments holds what is no value");
      return values[0];
    });
    this.entries.push({ text: "!DIArgList()", values, isList: true });
  }

  private node(record: BitRecord, number: number): string {
    if (record.code === Code.tuple || record.code === Code.distinctTuple) {
      const members = record.take().map((id) => (id === 0 ? "null" : this.at(id - 1)));
      return `${record.code === Code.tuple ? "" : "distinct "}!{${members.join(", ")}}`;
    }
    const text = debugNode(record, this.at);
    if (record.operands[0] & 1) return `distinct ${text}`;
    if (record.code === Code.location) this.locations.set(text, number);
    return text;
  }

  private addStrings(record: BitRecord): void {
    const { blob } = record;
    const all = characters(blob);
    const count = record.next();
    let offset = record.next();
    for (const length of new Bitstream(blob.subarray(0, offset)).numbers(count)) {
      if (offset + length > blob.length) throw damaged("a metadata string is cut short");
      this.addText(`!${quoted(all.slice(offset, (offset += length)))}`);
    }
  }
}

function identifier(bytes: readonly number[]): string {
  return escaped(bytes).replace(/^\d|[^-\w$.\\]/g, hexEscape);
}
