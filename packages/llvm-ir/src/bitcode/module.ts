/** Spells a module's outline, in the order in which LLVM prints a module. */
import { add } from "../maps.ts";
import { TypeTable } from "../model/type-table.ts";
import { nameOf } from "../names.ts";
import { conventionName } from "../parse/attributes.ts";
import type { BitRecord, Block } from "./bitstream.ts";
import { damaged, entryOf, inFunction, unknown } from "./errors.ts";
import { outlinedBody } from "./outline.ts";
import {
  addressSpace,
  alignmentOf,
  convention,
  escaped,
  plainName,
  quoted,
  spelledName,
  words,
} from "./spelling.ts";
import { surveyBody, type SurveyedBody } from "./survey.ts";
import { BlockId, type Tables } from "./tables.ts";
import { pointerType, type Type } from "./types.ts";
import { typed } from "./values.ts";

const Code = {
  version: 1,
  triple: 2,
  dataLayout: 3,
  assembly: 4,
  section: 5,
  variable: 7,
  function: 8,
  comdat: 12,
  alias: 14,
  sourceName: 16,
  ifunc: 18,
} as const;
/** The version whose symbols have their names in the string table. */
const VERSION = 2;
const LINKAGES = words(
  "external - appending internal - - - extern_weak common private - - available_externally - - - weak weak_odr linkonce linkonce_odr",
);
const COMDAT_KINDS = words("- any exactmatch largest nodeduplicate samesize");
const VISIBILITIES = ["", " hidden", " protected"];
const UNNAMED_ADDRESSES = ["", " unnamed_addr", " local_unnamed_addr"];
const THREAD_MODES = [
  "",
  " thread_local",
  " thread_local(localdynamic)",
  " thread_local(initialexec)",
  " thread_local(localexec)",
];
/** Longer than any symbol's record. */
const PADDING = new Array<number>(20).fill(0);

interface SymbolRecord {
  readonly code: number;
  readonly id: number;
  readonly name: string;
  /** After the name, and padded with the zeros that a short record leaves out. */
  readonly fields: readonly number[];
  readonly space: number;
}

export class ModuleReader {
  /** By the function's name. */
  readonly bodies = new Map<string, SurveyedBody>();
  private readonly surveyTypes = new TypeTable();
  private readonly header: string[] = [];
  private readonly comdatLines: string[] = [];
  private readonly comdats: string[] = [];
  private readonly sections: string[] = [];
  private readonly symbols: SymbolRecord[] = [];
  private unnamedCount = 0;

  constructor(
    private readonly tables: Tables,
    private readonly strings: Uint8Array,
  ) {}

  read(module: Block): string {
    const { stream, types, attributes, values, metadata, budget } = this.tables;
    const { records, blocks } = stream.read(module);
    this.readTables(blocks);
    for (const record of records) this.addRecord(record);
    values.addConstants(stream.records(blocks, BlockId.constants));
    metadata.addBlock(stream.records(blocks, BlockId.metadata));
    const bodies = blocks.filter(({ id }) => id === BlockId.function).reverse();
    const symbols = this.symbols.map((symbol) => {
      if (symbol.code === Code.function) return this.function(symbol, bodies);
      return budget.spend(symbol.code === Code.variable ? this.variable(symbol) : this.alias(symbol));
    });
    const parts = [
      this.header,
      types.definitions,
      this.comdatLines,
      symbols,
      attributes.definitions,
      metadata.namedLists,
      floatFormats(types.all),
    ];
    return parts.flatMap((lines) => (lines.length > 0 ? [`${lines.join("\n")}\n`] : [])).join("\n");
  }

  /** Attributes name types, which may come later in the file. */
  private readTables(blocks: readonly Block[]): void {
    const { stream, types, attributes, metadata, bundleTags, syncScopes } = this.tables;
    const records = (id: number): BitRecord[] => stream.records(blocks, id);
    for (const record of records(BlockId.types)) types.add(record);
    for (const record of records(BlockId.attributeGroups)) attributes.addGroup(record);
    for (const record of records(BlockId.attributeLists)) attributes.addList(record);
    for (const record of records(BlockId.metadataKinds)) metadata.addKind(record);
    for (const record of records(BlockId.bundleTags)) bundleTags.push(plainName(quoted(record.take())));
    for (const record of records(BlockId.syncScopes)) syncScopes.push(plainName(quoted(record.take())));
  }

  private addRecord(record: BitRecord): void {
    switch (record.code) {
      case Code.version:
        if (record.next() !== VERSION) throw unknown(`a module of version ${record.operands[0]}`);
        break;
      case Code.triple:
        this.header.push(`target triple = ${quoted(record.take())}`);
        break;
      case Code.dataLayout: {
        const layout = escaped(record.take());
        this.tables.stackSpace = Number(/(?:^|-)A(\d+)/.exec(layout)?.[1] ?? 0);
        this.header.push(`target datalayout = "${layout}"`);
        break;
      }
      case Code.sourceName:
        this.header.unshift(`source_filename = ${quoted(record.take())}`);
        break;
      case Code.assembly:
        for (const line of escaped(record.take())
          .replace(/\\\\|\\0A/g, (each) => (each === "\\0A" ? "\n" : each))
          .trimEnd()
          .split("\n"))
          this.header.push(`module asm "${line}"`);
        break;
      case Code.section:
        this.sections.push(quoted(record.take()));
        break;
      case Code.comdat: {
        const name = `$${this.name(record) ?? '""'}`;
        this.comdats.push(name);
        this.comdatLines.push(`${name} = comdat ${entryOf(COMDAT_KINDS, record.next(), "comdat kind")}`);
        break;
      }
      case Code.variable:
      case Code.function:
      case Code.alias:
      case Code.ifunc:
        this.addSymbol(record);
    }
  }

  private name(record: BitRecord): string | undefined {
    const start = record.next();
    const end = start + record.next();
    if (end > this.strings.length) throw damaged("a name lies outside the string table");
    return end > start ? this.tables.budget.spend(spelledName(this.strings.subarray(start, end))) : undefined;
  }

  private addSymbol(record: BitRecord): void {
    const { code } = record;
    const { values } = this.tables.values;
    const name = `@${this.name(record) ?? this.unnamedCount++}`;
    const fields = record.take().concat(PADDING);
    const space = code === Code.variable ? fields[1] >>> 2 : fields[code === Code.function ? 16 : 1];
    this.symbols.push({ code, id: values.length, name, fields, space });
    values.push({ type: pointerType(space), text: name, namesGlobal: true });
  }

  private placement(name: string, section: number, comdat: number, align: number, separator: string): string {
    const inSection = section ? `${separator} section ${entryOf(this.sections, section - 1, "section")}` : "";
    const group = comdat ? entryOf(this.comdats, comdat - 1, "comdat") : undefined;
    const inComdat = group
      ? `${separator} comdat${group.slice(1) === name.slice(1) ? "" : `(${group})`}`
      : "";
    return inSection + inComdat + (align ? `${separator} align ${alignmentOf(align) ?? 1}` : "");
  }

  private variable({ id, name, fields, space }: SymbolRecord): string {
    const { types, values, metadata, attributes } = this.tables;
    const [
      type,
      bits,
      initializer,
      linkage,
      align,
      section,
      visibility,
      threadMode,
      unnamed,
      isInitializedOutside,
      ,
      comdat,
      list,
      isLocal,
    ] = fields;
    const opening =
      (linkage === 0 && initializer === 0 ? " external" : "") +
      binding(linkage, isLocal, visibility) +
      storage(threadMode, unnamed) +
      addressSpace(space);
    const kind = `${isInitializedOutside ? " externally_initialized" : ""} ${bits & 1 ? "constant" : "global"}`;
    const contents = types.at(type).text + (initializer ? ` ${values.at(initializer - 1).text}` : "");
    const attachments = metadata.ofSymbol(id, ", ");
    return `${name} =${opening}${kind} ${contents}${this.placement(name, section, comdat, align, ",")}${attachments}${attributes.at(list).ofFunction}`;
  }

  private alias({ code, name, fields }: SymbolRecord): string {
    const [type, , target, linkage, visibility, isLocalIfunc, threadMode, unnamed, isLocal] = fields;
    const opening =
      code === Code.ifunc
        ? `${binding(linkage, isLocalIfunc, visibility)} ifunc`
        : `${binding(linkage, isLocal, visibility)}${storage(threadMode, unnamed)} alias`;
    const value = this.tables.values.at(target);
    // Text gives no type before a cast or an address.
    const hasType = !/^(?:bitcast|getelementptr|addrspacecast|inttoptr) /.test(value.text);
    return `${name} =${opening} ${this.tables.types.at(type).text}, ${hasType ? typed(value) : value.text}`;
  }

  /** Takes its body, if it has one, from the end of `bodies`. */
  private function({ id, name, fields, space }: SymbolRecord, bodies: Block[]): string {
    const { types, attributes, metadata, budget, values } = this.tables;
    const [
      type,
      callingConvention,
      isDeclaration,
      linkage,
      listId,
      align,
      section,
      visibility,
      collector,
      unnamed,
      prologue,
      ,
      comdat,
      prefix,
      personality,
      isLocal,
    ] = fields;
    const signature = types.at(type);
    if (signature.kind !== "function") throw damaged(`${name} has no function's type`);
    if (collector) throw unknown(`a garbage collector for ${name}`);
    const [result, ...parameters] = signature.members;
    const list = attributes.at(listId);
    const body = isDeclaration ? undefined : this.survey(nameOf(name), bodies.pop(), parameters.length);
    let unnamedCount = 0;
    const parameterName = (index: number): string =>
      body ? ` %${body.valueNames.get(values.values.length + index) ?? unnamedCount++}` : "";
    const declared = budget.list(
      parameters,
      ({ text }, index) => text + list.of(index + 1) + parameterName(index),
    );
    const variadic = signature.size ? `${declared && ", "}...` : "";
    const data = Object.entries({ prefix, prologue, personality }).map(([word, value]) =>
      value ? ` ${word} ${typed(values.at(value - 1))}` : "",
    );
    const opening = `${binding(linkage, isLocal, visibility)}${convention(conventionName(callingConvention))}${list.of(0)} ${result.text}`;
    const ending =
      storage(0, unnamed) +
      addressSpace(space) +
      list.ofFunction +
      this.placement(name, section, comdat, align, "") +
      data.join("");
    const header = budget.spend(`${opening} ${name}(${declared}${variadic})${ending}`);
    if (!body) return `\ndeclare${metadata.ofSymbol(id, " ")}${header}`;
    return `\ndefine${header}${body.ownAttachments} ${outlinedBody(body, this.bodies.size - 1, budget)}`;
  }

  private survey(name: string, block: Block | undefined, parameterCount: number): SurveyedBody {
    return inFunction(name, () => {
      if (!block) throw damaged("the body is missing");
      return add(this.bodies, name, surveyBody(this.tables, this.surveyTypes, block, parameterCount));
    });
  }
}

/** A comment, so that a search of the outline finds each format that a body may use. */
function floatFormats(types: readonly Type[]): string[] {
  const formats = types.filter(({ kind }) => kind === "float").map(({ text }) => text);
  return formats.length > 0 ? [`; Floats: ${formats.join(", ")}`] : [];
}

function binding(linkage: number, isLocal: number, visibility: number): string {
  const name = linkage === 0 ? "" : ` ${entryOf(LINKAGES, linkage, "linkage")}`;
  return name + (isLocal ? " dso_local" : "") + entryOf(VISIBILITIES, visibility, "visibility");
}

function storage(threadMode: number, unnamed: number): string {
  return (
    entryOf(THREAD_MODES, threadMode, "thread mode") + entryOf(UNNAMED_ADDRESSES, unnamed, "kind of address")
  );
}
