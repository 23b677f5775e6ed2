/** Reads the top level of a module. Bodies, initializers and metadata nodes are passed over, to be read on demand. */
import { CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import { DataLayout } from "../data-layout.ts";
import type { IrMetadata, IrMetadataNode } from "../model/metadata.ts";
import type { IrSymbol, IrVariable, ParsedModule } from "../model/module.ts";
import { nameOf } from "../names.ts";
import { readAttributeGroup } from "./attributes.ts";
import { isImplicitlyDeclared, undefinedGlobal } from "./constants.ts";
import { Cursor, ModuleScope, type PackedParts } from "./cursor.ts";
import { readFunction, type FunctionText } from "./functions.ts";
import type { Key } from "./lexer.ts";
import { numberedNode, readNodeDefinition, readNodeList } from "./metadata.ts";
import { refuseDecodedBitcode, Source } from "./source.ts";
import { readGlobal } from "./symbols.ts";
import { checkNamedTypes, readTypeDefinition } from "./types.ts";

// Each starts with a fixed character, which makes the search many times faster.
const NAMED_VALUE = /%([-a-zA-Z$._][-\w$.]*|"[^"\n]*")[ \t]*=/g;
const LABEL = /:(?<=([-\w$.]+|"[^"\n]*"):)/g;

export interface ModuleOptions {
  readonly firstLine: number;
  readonly dataLayout: string | undefined;
  /** Whether unknown attributes and undefined names are errors. */
  readonly isStrict: boolean;
}

export function readModule(
  text: string,
  options: ModuleOptions,
  unpack?: (scope: ModuleScope) => PackedParts,
): ParsedModule {
  refuseDecodedBitcode(text);
  const scope = new ModuleScope(new Source(text, options.firstLine), options.isStrict);
  scope.packed = unpack?.(scope);
  return new ModuleReader(new Cursor(scope, 0), options).read();
}

class ModuleReader {
  private triple: string | undefined;
  private sourceFileName: string | undefined;
  private layout = { text: "", offset: 0 };
  private readonly functions = new Map<string, FunctionText>();
  private readonly variables = new Map<string, IrVariable>();
  private readonly aliases = new Map<string, string>();
  private readonly namedMetadata = new Map<string, IrMetadataNode[]>();
  private readonly typeOffsets = new Map<Key, number>();
  private readonly assembly: string[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly options: ModuleOptions,
  ) {}

  read(): ParsedModule {
    const { cursor, functions, variables, aliases, namedMetadata, assembly } = this;
    const { scope } = cursor;
    while (!cursor.at("end")) this.readEntity();
    scope.isComplete = true;
    const mayInlineUnreachable =
      [...functions.values()].some(({ fn }) => fn.hasUnreachable) && cursor.text.includes("alwaysinline");
    for (const each of functions.values()) each.complete(mayInlineUnreachable);
    if (scope.isStrict) this.checkNames();
    return {
      text: scope.source.text,
      triple: this.triple,
      sourceFileName: this.sourceFileName,
      dataLayout: this.dataLayout(),
      functions: new Map(Array.from(functions, ([name, { fn }]) => [name, fn])),
      variables,
      aliases,
      symbols: scope.symbols,
      globals: new Set(scope.symbols.keys()),
      metadata: nodeIds(scope),
      namedMetadata,
      metadataNode: (id) => numberedNode(scope, id),
      flags: flagsOf(scope.isStrict ? (namedMetadata.get("llvm.module.flags") ?? []) : []),
      assembly,
      localNames: (name) => findLocals(functions.get(name), scope.packed?.localNames(name)),
      withBodies: (text) => scope.packed?.fillIn(text) ?? text,
    };
  }

  private readEntity(): void {
    const { cursor } = this;
    const { word, key, start } = cursor;
    if (cursor.at("!")) {
      if (typeof key === "number") readNodeDefinition(cursor, key);
      else this.readNamedMetadata(key);
    } else if (word === "define" || word === "declare") {
      const text = readFunction(cursor);
      this.define(text.fn, start);
      this.functions.set(text.fn.name, text);
    } else if (cursor.at("@")) this.readGlobal();
    else if (cursor.at("%")) {
      this.typeOffsets.set(key, start);
      readTypeDefinition(cursor);
    } else if (word === "attributes") readAttributeGroup(cursor);
    else if (cursor.acceptWord("target")) this.readTarget();
    else if (cursor.acceptWord("source_filename")) this.sourceFileName = this.readSetting();
    else if (cursor.acceptWord("module")) {
      cursor.expectWord("asm");
      this.assembly.push(cursor.takeString());
    } else this.skipEntity();
  }

  /** Comdats, summaries and the orders of uses say nothing that we keep. */
  private skipEntity(): void {
    const { cursor } = this;
    if (cursor.accept("$")) {
      cursor.expect("=");
      cursor.expectWord("comdat");
      cursor.takeKey("word", "a comdat's kind");
    } else if (cursor.accept("^")) {
      cursor.expect("=");
      cursor.takeKey("label", "a summary's kind");
      if (cursor.at("(")) cursor.skipBrackets();
      else cursor.next();
    } else if (cursor.word.startsWith("uselistorder")) {
      while (!cursor.accept(",") || !cursor.at("{")) {
        if (cursor.at("end")) throw cursor.error("expected '{'");
        cursor.next();
      }
      cursor.skipBrackets();
    } else throw cursor.error("expected a definition or a declaration of LLVM IR");
  }

  private readSetting(): string {
    this.cursor.expect("=");
    return this.cursor.takeString();
  }

  private readTarget(): void {
    const { cursor } = this;
    const offset = cursor.start;
    if (cursor.acceptWord("triple")) this.triple = this.readSetting();
    else if (cursor.acceptWord("datalayout")) this.layout = { text: this.readSetting(), offset };
    else throw cursor.error("expected 'triple' or 'datalayout'");
  }

  private readNamedMetadata(name: string): void {
    this.cursor.next();
    this.cursor.expect("=");
    this.namedMetadata.set(name, (this.namedMetadata.get(name) ?? []).concat(readNodeList(this.cursor)));
  }

  private readGlobal(): void {
    const { start } = this.cursor;
    const references = new Set<string>();
    const symbol = readGlobal(this.cursor, references);
    this.define(symbol, start);
    if (symbol.kind === "variable") this.variables.set(symbol.name, symbol);
    else if (symbol.kind === "alias") for (const target of references) this.aliases.set(symbol.name, target);
  }

  private define(symbol: IrSymbol, offset: number): void {
    const { symbols } = this.cursor.scope;
    if (symbols.has(symbol.name)) throw this.clash(symbol, offset);
    symbols.set(symbol.name, symbol);
  }

  private clash({ name, location }: IrSymbol, offset: number): CompileError {
    const isNameAndNumber = /^\d*$/.test(name) && this.cursor.scope.source.text.includes(`@"${name}"`);
    return isNameAndNumber
      ? unsupported({
          message: `the name @"${name}" beside an unnamed global of the same spelling`,
          location,
        })
      : this.cursor.error(`@${name} is defined twice`, offset);
  }

  private dataLayout(): DataLayout {
    if (this.options.dataLayout !== undefined) return new DataLayout(this.options.dataLayout);
    try {
      return new DataLayout(this.layout.text);
    } catch (error) {
      throw error instanceof CompileError ? this.cursor.error(error.message, this.layout.offset) : error;
    }
  }

  private checkNames(): void {
    const { cursor } = this;
    const { mentions, symbols, forwardNodes } = cursor.scope;
    checkNamedTypes(cursor, this.typeOffsets);
    for (const [name, offset] of mentions) {
      if (!symbols.has(name) && !isImplicitlyDeclared(name)) throw undefinedGlobal(cursor, name, offset);
    }
    for (const [id, offset] of forwardNodes)
      if (!cursor.scope.hasNode(id)) throw cursor.error(`!${id} is not defined`, offset);
    this.checkAliases();
  }

  private checkAliases(): void {
    /** For each alias, the one from which it was first reached. */
    const reachedFrom = new Map<string, string>();
    for (const first of this.aliases.keys()) {
      let name: string | undefined = first;
      for (; name !== undefined && !reachedFrom.has(name); name = this.aliases.get(name))
        reachedFrom.set(name, first);
      if (name === undefined || reachedFrom.get(name) !== first) continue;
      throw invalid({
        message: `the alias @${name} stands for itself`,
        location: this.cursor.scope.symbols.get(name)?.location,
      });
    }
  }
}

function nodeIds({ nodeOffsets, packed }: ModuleScope): Set<number> {
  const ids = new Set(nodeOffsets.keys());
  for (let id = 0; id < (packed?.nodeCount ?? 0); id++) ids.add(id);
  return ids;
}

function flagsOf(nodes: readonly IrMetadataNode[]): Map<string, IrMetadata> {
  const flags = new Map<string, IrMetadata>();
  for (const { operands } of nodes)
    if (operands[1]?.kind === "string") flags.set(operands[1].text, operands[2]);
  return flags;
}

function findLocals(text: FunctionText | undefined, packed: readonly string[] | undefined): Set<string> {
  const names = new Set(packed);
  if (!text) return names;
  for (const { name } of text.fn.parameters) if (name !== undefined) names.add(name);
  for (const pattern of [NAMED_VALUE, LABEL]) {
    for (let match = pattern.exec(text.body); match; match = pattern.exec(text.body)) {
      names.add(match[1].startsWith('"') ? nameOf(match[1]) : match[1]);
    }
  }
  return names;
}
