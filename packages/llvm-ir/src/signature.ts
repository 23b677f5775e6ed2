/** Reads what follows `define` or `declare`, up to the body. */
import type { IrFunction, IrParameter } from "./model/summary.ts";
import { nameOf } from "./names.ts";
import type { Scanner } from "./scanner.ts";

export type AttributeTable = Record<string, string | undefined>;

/** A function before its attribute groups, which come later in the text, are known. */
export interface Signature extends Omit<IrFunction, "isAddressTaken" | "hasUnreachable"> {
  /** Such as `#0`. */
  readonly groups: readonly string[];
}

const LINKAGES = new Set([
  "private",
  "internal",
  "available_externally",
  "linkonce",
  "linkonce_odr",
  "weak",
  "weak_odr",
  "extern_weak",
  "external",
]);
const CONVENTION = /^(?:\w+cc|(?:amdgpu|spir|ptx)_\w+|cc\d*)$/;
const CONVENTIONS_BY_NUMBER: Readonly<Record<string, string | undefined>> = {
  0: "ccc",
  8: "fastcc",
  9: "coldcc",
  75: "spir_func",
  76: "spir_kernel",
  87: "amdgpu_vs",
  88: "amdgpu_gs",
  89: "amdgpu_ps",
  90: "amdgpu_cs",
  91: "amdgpu_kernel",
  93: "amdgpu_hs",
  95: "amdgpu_ls",
  96: "amdgpu_es",
  100: "amdgpu_gfx",
  104: "amdgpu_cs_chain",
  105: "amdgpu_cs_chain_preserve",
  124: "amdgpu_gfx_whole_wave",
};
/** Attributes whose value follows after a space. */
const SPACED_ATTRIBUTES = new Set(["align", "section", "partition", "gc"]);
/** Words before a type and a constant, which say nothing that we keep. */
const CONSTANT_CLAUSES = new Set(["prefix", "prologue", "personality"]);
const TOP_LEVEL = /^(?:define|declare|attributes|target|source_filename|module|uselistorder|[@%!$^].*)$/;

/** Without a prototype, so that an attribute may have any name. */
export function emptyAttributes(): AttributeTable {
  return Object.create(null) as AttributeTable;
}

export function readSignature(scanner: Scanner, isDeclaration: boolean): Signature {
  let linkage = "external";
  let callingConvention = "ccc";
  let returnType = "";
  while (!scanner.token.startsWith("@")) {
    if (scanner.at("")) throw scanner.error("expected the function's name");
    if (LINKAGES.has(scanner.token)) linkage = scanner.next();
    else if (CONVENTION.test(scanner.token)) callingConvention = readConvention(scanner);
    else returnType = readType(scanner);
  }
  if (returnType === "") throw scanner.error("expected the function's return type before its name");
  const name = nameOf(scanner.next());
  const { parameters, isVariadic } = readParameters(scanner);
  const trailer = readTrailer(scanner, isDeclaration);
  return { name, isDeclaration, linkage, callingConvention, returnType, parameters, isVariadic, ...trailer };
}

function readConvention(scanner: Scanner): string {
  const word = scanner.next();
  if (!/^cc\d*$/.test(word)) return word;
  const number = word === "cc" ? scanner.next() : word.slice("cc".length);
  return CONVENTIONS_BY_NUMBER[Number(number)] ?? `cc${number}`;
}

function readType(scanner: Scanner): string {
  let type = scanner.group();
  for (;;) {
    if (scanner.at("addrspace")) type += ` ${scanner.next()}`;
    else if (scanner.at("(") || scanner.at("*")) type += scanner.group();
    else return type;
  }
}

function readParameters(scanner: Scanner): { parameters: IrParameter[]; isVariadic: boolean } {
  const parameters: IrParameter[] = [];
  let isVariadic = false;
  scanner.expect("(");
  if (scanner.accept(")")) return { parameters, isVariadic };
  do {
    isVariadic = scanner.accept("...");
    if (!isVariadic) parameters.push(readParameter(scanner));
  } while (!isVariadic && scanner.accept(","));
  scanner.expect(")");
  return { parameters, isVariadic };
}

function readParameter(scanner: Scanner): IrParameter {
  const type = readType(scanner);
  const attributes = emptyAttributes();
  while (/^[a-z"]/.test(scanner.token)) readAttribute(scanner, attributes);
  return { type, name: scanner.token.startsWith("%") ? nameOf(scanner.next()) : undefined, attributes };
}

function readTrailer(scanner: Scanner, isDeclaration: boolean): Pick<Signature, "attributes" | "groups"> {
  const attributes = emptyAttributes();
  const groups: string[] = [];
  while (!scanner.at("") && !scanner.at("{")) {
    const isAttachment = !isDeclaration && scanner.token.startsWith("!");
    if (!isAttachment && TOP_LEVEL.test(scanner.token)) break;
    if (scanner.token.startsWith("#")) groups.push(scanner.next());
    else if (isAttachment) skipAttachment(scanner);
    else if (CONSTANT_CLAUSES.has(scanner.token)) skipConstantClause(scanner);
    else readAttribute(scanner, attributes);
  }
  return { attributes, groups };
}

function skipAttachment(scanner: Scanner): void {
  if (scanner.next() === "!" || scanner.at("(")) scanner.group();
}

function skipConstantClause(scanner: Scanner): void {
  scanner.next();
  readType(scanner);
  const value = scanner.group();
  if (value.startsWith("@")) scanner.addressTaken.add(value);
}

export function readAttribute(scanner: Scanner, attributes: AttributeTable): void {
  if (!/^[a-z"]/.test(scanner.token)) throw scanner.error("expected an attribute");
  const key = scanner.next();
  let value = "";
  if (scanner.at("(")) value = scanner.group().slice(1, -1);
  else if (scanner.accept("=") || SPACED_ATTRIBUTES.has(key)) value = unquoted(scanner.next());
  attributes[unquoted(key)] = value;
}

function unquoted(token: string): string {
  return token.startsWith('"') ? nameOf(token) : token;
}
