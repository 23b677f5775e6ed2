/** Reads the top level of a module. Function bodies are passed over, with only their globals noted. */
import type { IrFunction, IrModule } from "./model/summary.ts";
import { nameOf } from "./names.ts";
import { Scanner } from "./scanner.ts";
import {
  emptyAttributes,
  readAttribute,
  readSignature,
  type AttributeTable,
  type Signature,
} from "./signature.ts";

// Each starts with a fixed character, which makes the search many times faster.
const NAMED_VALUE = /%([-a-zA-Z$._][-\w$.]*|"[^"\n]*")[ \t]*=/g;
const LABEL = /:(?<=([-\w$.]+|"[^"\n]*"):)/g;

const UNREACHABLE = /unreachable(?<=[\s{]unreachable)(?![-\w$.:])/;

export interface ReadIrOptions {
  /** The number that errors give the text's first line, for IR that is part of a larger file. Default 1. */
  readonly firstLine?: number;
}

/** Reads a module's signatures, attributes and names. Throws a located `CompileError` if they are malformed. */
export function readIrModule(text: string, { firstLine = 1 }: ReadIrOptions = {}): IrModule {
  return new ModuleReader(new Scanner(text, firstLine)).read();
}

/** The function `define void @name()`. */
export function plainFunction(name: string): IrFunction {
  return {
    name,
    isDeclaration: false,
    linkage: "external",
    callingConvention: "ccc",
    returnType: "void",
    parameters: [],
    isVariadic: false,
    attributes: emptyAttributes(),
    isAddressTaken: false,
    hasUnreachable: false,
  };
}

class ModuleReader {
  private triple: string | undefined;
  private readonly signatures: Signature[] = [];
  private readonly bodies = new Map<string, string>();
  private readonly groups = new Map<string, AttributeTable>();
  /** Functions with the same attributes share one table of them. */
  private readonly attributeSets = new Map<string, AttributeTable>();
  private readonly aliases = new Map<string, string>();
  private readonly globals = new Set<string>();
  private readonly metadata = new Set<number>();

  constructor(private readonly scanner: Scanner) {}

  read(): IrModule {
    while (!this.scanner.at("")) this.readEntity();
    const { triple, aliases, globals, metadata, bodies } = this;
    const addressTaken = new Set(Array.from(this.scanner.addressTaken, nameOf));
    const functions = new Map(this.signatures.map((each) => [each.name, this.resolve(each, addressTaken)]));
    const localNames = (name: string): Set<string> => findLocals(functions.get(name), bodies.get(name) ?? "");
    return { triple, functions, aliases, globals, metadata, localNames };
  }

  private readEntity(): void {
    const { scanner } = this;
    if (scanner.at("define") || scanner.at("declare")) this.readFunction();
    else if (scanner.accept("attributes")) this.readGroup();
    else if (scanner.accept("target")) this.readTarget();
    else if (scanner.token.startsWith("@")) this.readGlobal();
    else if (/^!\d/.test(scanner.token)) this.readMetadata();
    else if (/^(?:[%!$^].|source_filename$|module$|uselistorder)/.test(scanner.token)) this.skipEntity();
    else throw scanner.error("expected a definition or a declaration of LLVM IR");
  }

  private readFunction(): void {
    const { scanner } = this;
    const { start } = scanner;
    const signature = readSignature(scanner, scanner.next() === "declare");
    this.define(signature.name, start);
    this.signatures.push(signature);
    if (signature.isDeclaration) return;
    if (!scanner.at("{")) throw scanner.error(`expected '{' to open the body of @${signature.name}`);
    this.bodies.set(signature.name, scanner.body());
  }

  private readGroup(): void {
    const { scanner } = this;
    if (!scanner.token.startsWith("#")) throw scanner.error("expected a group's number, such as '#0'");
    const id = scanner.next();
    const attributes = this.groups.get(id) ?? emptyAttributes();
    this.groups.set(id, attributes);
    scanner.expect("=");
    scanner.expect("{");
    while (!scanner.accept("}")) readAttribute(scanner, attributes);
  }

  private readTarget(): void {
    const { scanner } = this;
    const key = scanner.next();
    scanner.expect("=");
    if (!scanner.token.startsWith('"')) throw scanner.error("expected a string");
    const value = nameOf(scanner.next());
    if (key === "triple") this.triple = value;
  }

  private readGlobal(): void {
    const { scanner } = this;
    const { start } = scanner;
    const name = nameOf(scanner.next());
    this.define(name, start);
    scanner.expect("=");
    let isAlias = false;
    let previous = "=";
    while (!this.atEntity(previous)) {
      previous = scanner.group();
      isAlias ||= previous === "alias";
      if (!previous.startsWith("@")) continue;
      scanner.addressTaken.add(previous);
      if (isAlias) this.aliases.set(name, nameOf(previous));
    }
  }

  private readMetadata(): void {
    const { scanner } = this;
    this.metadata.add(Number(scanner.token.slice(1)));
    // Debug info is most of a module that has it, and nearly always has a line to each node.
    if (isWholeLine(scanner)) scanner.skipLine();
    else this.skipEntity();
  }

  private skipEntity(): void {
    let previous = this.scanner.next();
    while (!this.atEntity(previous)) previous = this.scanner.group();
  }

  /** Whether the current token starts a new entity, rather than continuing one on a new line. */
  private atEntity(previous: string): boolean {
    const { token, startsLine } = this.scanner;
    if (token === "" || token === "define" || token === "declare" || token === "attributes") return true;
    return (
      startsLine &&
      previous !== "," &&
      previous !== "=" &&
      /^(?:[@%!$^].|target$|source_|module$)/.test(token)
    );
  }

  private define(name: string, start: number): void {
    if (this.globals.has(name)) throw this.scanner.error(`@${name} is defined twice`, start);
    this.globals.add(name);
  }

  private resolve({ groups, ...signature }: Signature, addressTaken: ReadonlySet<string>): IrFunction {
    const key = JSON.stringify([signature.attributes, groups]);
    let attributes = this.attributeSets.get(key);
    if (!attributes) {
      attributes = Object.assign(emptyAttributes(), signature.attributes);
      for (const id of groups) Object.assign(attributes, this.groups.get(id));
      this.attributeSets.set(key, attributes);
    }
    const hasUnreachable = UNREACHABLE.test(this.bodies.get(signature.name) ?? "");
    return { ...signature, attributes, isAddressTaken: addressTaken.has(signature.name), hasUnreachable };
  }
}

const SPECIALISED_NODE = /!\d+ = (?:distinct )?!DI\w+\([^\n]{0,2000}\)\n/y;

function isWholeLine({ text, start }: Scanner): boolean {
  SPECIALISED_NODE.lastIndex = start;
  return SPECIALISED_NODE.test(text);
}

function findLocals(fn: IrFunction | undefined, body: string): Set<string> {
  const names = new Set<string>();
  for (const { name } of fn?.parameters ?? []) if (name !== undefined) names.add(name);
  for (const pattern of [NAMED_VALUE, LABEL]) {
    for (let match = pattern.exec(body); match; match = pattern.exec(body)) {
      names.add(match[1].startsWith('"') ? nameOf(match[1]) : match[1]);
    }
  }
  return names;
}
