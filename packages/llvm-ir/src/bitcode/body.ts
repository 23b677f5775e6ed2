/** Spells a function's body. An instruction's location and debug records come after it in bitcode. */
import type { BitRecord, Block } from "./bitstream.ts";
import { damaged, entryOf } from "./errors.ts";
import { readInstruction, type Surroundings } from "./instructions.ts";
import { Locals } from "./locals.ts";
import { BlockId, type Tables } from "./tables.ts";
import type { Type } from "./types.ts";
import { typed } from "./values.ts";

const Code = {
  blockCount: 1,
  sameLocation: 33,
  location: 35,
  bundle: 55,
  addressUsers: 60,
  simpleValue: 64,
} as const;
const DEBUG_RECORDS = new Map([
  [61, "value"],
  [62, "declare"],
  [63, "assign"],
  [Code.simpleValue, "value"],
  [65, "label"],
  [66, "declare_value"],
]);
const METADATA_OPERAND = 0x80000000;

export interface Body {
  readonly parameterNames: readonly string[];
  /** The function's own. */
  readonly attachments: string;
  readonly text: string;
}

export function readBody(
  tables: Tables,
  block: Block,
  parameters: readonly Type[],
  stackSpace: number,
): Body {
  const { stream, values, metadata, types } = tables;
  const valueCount = values.values.length;
  const metadataCount = metadata.references.length;
  const { records, blocks } = stream.read(block);
  const inner = (id: number): BitRecord[] => stream.records(blocks, id);

  const locals = new Locals(tables, inner(BlockId.names));
  const parameterNames = parameters.map((type) => locals.defineValue(type));
  values.addConstants(inner(BlockId.constants));
  metadata.addBlock(inner(BlockId.metadata), (type, id) => `${types.at(type).text} ${locals.text(id)}`);
  const code = new CodeReader(locals, stackSpace);
  for (const record of records) code.add(record);
  let attachments = "";
  for (const record of inner(BlockId.attachments)) {
    if (record.left % 2 === 0) attachments = metadata.attachments(record, " ");
    else code.attach(record.next(), metadata.attachments(record, ", "));
  }
  const text = locals.resolve(code.text());

  values.values.length = valueCount;
  metadata.references.length = metadataCount;
  return { parameterNames, attachments, text };
}

class CodeReader implements Surroundings {
  /** For each instruction, its label if it starts a block, its debug records, and its own line. */
  private readonly statements: { before: string; line: string }[] = [];
  bundles: string[] = [];
  private location = "";
  private isBlockOpen = false;

  constructor(
    private readonly locals: Locals,
    readonly stackSpace: number,
  ) {}

  add(record: BitRecord): void {
    const { code } = record;
    const debugKind = DEBUG_RECORDS.get(code);
    if (code === Code.location) this.location = `, !dbg ${this.locals.tables.metadata.location(record)}`;
    if (code === Code.location || code === Code.sameLocation)
      this.attach(this.statements.length - 1, this.location);
    else if (debugKind !== undefined) this.addDebugRecord(debugKind, record);
    else if (code === Code.bundle) this.bundles.push(this.bundle(record));
    else if (code !== Code.blockCount && code !== Code.addressUsers) this.addInstruction(record);
  }

  attach(index: number, attachments: string): void {
    entryOf(this.statements, index, "instruction").line += attachments;
  }

  text(): string {
    if (this.isBlockOpen) throw damaged("the last block has no terminator");
    return this.statements.map(({ before, line }) => before + line).join("\n");
  }

  private addInstruction(record: BitRecord): void {
    const { locals } = this;
    const before = this.isBlockOpen ? "" : `${locals.defineBlock()}:\n`;
    const { type, text, isTerminator } = readInstruction(record, locals, this);
    const line = type.text === "void" ? `  ${text}` : `  ${locals.defineValue(type)} = ${text}`;
    this.statements.push({ before, line: locals.tables.budget.spend(line) });
    this.isBlockOpen = isTerminator !== true;
    if (this.bundles.length > 0) this.bundles = [];
  }

  private addDebugRecord(kind: string, record: BitRecord): void {
    const text = `    #dbg_${kind}(${this.debugOperands(record)})\n`;
    entryOf(this.statements, this.statements.length - 1, "instruction").before +=
      this.locals.tables.budget.spend(text);
  }

  private bundle(record: BitRecord): string {
    const { locals } = this;
    const { bundleTags, metadata, budget } = locals.tables;
    const tag = budget.spend(entryOf(bundleTags, record.next(), "bundle tag"));
    const operands = record.repeat(() => {
      if (record.operands[record.position] !== METADATA_OPERAND) return typed(locals.value(record));
      record.next();
      return `metadata ${metadata.at(locals.id(record.next()))}`;
    });
    return `${tag}(${budget.list(operands, String)})`;
  }

  /** Bitcode has the location, the variable, the expression and then the value. Text has the value first and the location last. */
  private debugOperands(record: BitRecord): string {
    const { at } = this.locals.tables.metadata;
    const location = at(record.next());
    const variable = at(record.next());
    if (record.left === 0) return `${variable}, ${location}`;
    const expression = at(record.next());
    const value = record.code === Code.simpleValue ? typed(this.locals.value(record)) : at(record.next());
    if (record.left === 0) return `${value}, ${variable}, ${expression}, ${location}`;
    // An assignment goes on with its id, its address's expression and its address.
    const id = at(record.next());
    const addressExpression = at(record.next());
    return `${value}, ${variable}, ${expression}, ${id}, ${at(record.next())}, ${addressExpression}, ${location}`;
  }
}
