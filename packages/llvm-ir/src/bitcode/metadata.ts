/**
 * Metadata. Bitcode numbers strings, values and nodes together, and each function numbers its own on from the module's.
 * Text numbers only nodes, once for the whole module. Nodes refer forwards, so a block's are numbered before any is spelled.
 */
import { Bitstream, type BitRecord } from "./bitstream.ts";
import { debugExpression, debugNode } from "./debug-nodes.ts";
import { damaged, entryOf, type TextBudget } from "./errors.ts";
import { escaped, quoted } from "./spelling.ts";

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
  /** The attachments of variables and declarations, by value id. */
  readonly ofSymbols = new Map<number, string[]>();
  private readonly kinds = new Map<number, string>();
  /** Equal locations are one node, though bitcode repeats them at each instruction. */
  private readonly locations = new Map<string, string>();

  constructor(private readonly budget: TextBudget) {}

  readonly at = (id: number): string => this.budget.spend(entryOf(this.references, id, "metadata"));

  addKind(record: BitRecord): void {
    this.kinds.set(record.next(), identifier(record.take()));
  }

  /** The rest of a record, as `!kind !node`. */
  attachments(record: BitRecord): string[] {
    return record.repeat(() => {
      const kind = this.kinds.get(record.next());
      if (kind === undefined) throw damaged("an attachment is of no known kind");
      return `${this.budget.spend(kind)} ${this.at(record.next())}`;
    });
  }

  /** An instruction's location. */
  location(record: BitRecord): string {
    const [line, column, scope, inlinedAt, isImplicit, group, rank] = record.operands;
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
    const later: (() => void)[] = [];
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
      else if (code === Code.namedList) {
        const opening = this.budget.spend(name);
        later.push(() => this.namedLists.push(`${opening} = !{${record.take().map(this.at).join(", ")}}`));
      } else if (code === Code.symbolAttachment)
        later.push(() => this.ofSymbols.set(record.next(), this.attachments(record)));
      else if (code !== Code.index && code !== Code.indexOffset) {
        const number = definitions.push("") - 1;
        references.push(`!${number}`);
        later.push(() => (definitions[number] = `!${number} = ${this.node(record, number)}`));
      }
    }
    for (const spell of later) spell();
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
    const count = record.next();
    let offset = record.next();
    for (const length of new Bitstream(blob.subarray(0, offset)).numbers(count)) {
      if (offset + length > blob.length) throw damaged("a metadata string is cut short");
      this.references.push(`!${quoted(blob.subarray(offset, (offset += length)))}`);
    }
  }
}

function identifier(bytes: readonly number[]): string {
  return `!${escaped(bytes).replace(/^\d|[^-\w$.\\]/g, (each) => `\\${each.charCodeAt(0).toString(16).toUpperCase()}`)}`;
}
