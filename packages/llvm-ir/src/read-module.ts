import { withOutline, type Bitcode, type IrInput } from "./input.ts";
import type { ParsedFunction, ParsedModule } from "./model/module.ts";
import type { IrFunction, IrModule } from "./model/summary.ts";
import { emptyAttributes } from "./parse/attributes.ts";
import { readModule, type ModuleOptions } from "./parse/module.ts";

export interface ReadIrOptions {
  /** The number that errors give the text's first line, for IR that is part of a larger file. Default 1. */
  readonly firstLine?: number;
}

export interface ParseIrOptions extends ReadIrOptions {
  /** A data layout that takes the place of the module's own. */
  readonly dataLayout?: string;
  /** Where the bodies are, if the input is its outline or a text that was made of that. */
  readonly bitcode?: Bitcode;
}

/**
 * Reads a module, from text or bitcode. Its top level is read and checked at once; a body, an initializer or a metadata node when it is
 * asked for. Each of those may throw a located `CompileError`.
 */
export function parseIrModule(
  input: IrInput,
  { firstLine = 1, dataLayout, bitcode }: ParseIrOptions = {},
): ParsedModule {
  return read(input, { firstLine, dataLayout, isStrict: true }, bitcode);
}

/**
 * Reads a module's signatures, attributes and names, as plain data. Throws a located `CompileError` if they are
 * malformed, but lets unknown attributes and undefined names pass.
 */
export function readIrModule(input: IrInput, { firstLine = 1 }: ReadIrOptions = {}): IrModule {
  const module = read(input, { firstLine, dataLayout: "", isStrict: false });
  const { triple, aliases, globals, metadata } = module;
  const functions = new Map(Array.from(module.functions, ([name, fn]) => [name, summaryOf(fn)]));
  return {
    triple,
    functions,
    aliases,
    globals,
    metadata,
    localNames: (name) => module.localNames(name),
    withBodies: (text) => module.withBodies(text),
  };
}

function read(input: IrInput, options: ModuleOptions, given?: Bitcode): ParsedModule {
  return withOutline(
    input,
    (text, bitcode = given) => bitcode?.parse(text, options) ?? readModule(text, options),
  );
}

function summaryOf(fn: ParsedFunction): IrFunction {
  const { name, isDeclaration, linkage, callingConvention, returnType, parameters, isVariadic } = fn;
  const { attributes, isAddressTaken, hasUnreachable } = fn;
  return {
    name,
    isDeclaration,
    linkage,
    callingConvention,
    returnType,
    parameters,
    isVariadic,
    attributes,
    isAddressTaken,
    hasUnreachable,
  };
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
