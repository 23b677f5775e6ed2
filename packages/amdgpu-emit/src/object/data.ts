/** Writes a module's global variables and aliases. */
import { AddressSpace, nullPointerOf } from "@wavesmith/amdgpu-machine";
import { printable, unsupported, type Refusals } from "@wavesmith/diagnostics";
import {
  layOutConstant,
  type ConstantImage,
  type IrAlias,
  type IrConstant,
  type IrSymbol,
  type IrVariable,
  type ParsedModule,
} from "@wavesmith/llvm-ir";
import { BSS, DATA, RELRO, RODATA, TEXT, type Output, type Section } from "./output.ts";
import { requireWritable, type Symbols } from "./symbols.ts";

/** An object that is larger than this and states no alignment gets this one, which allows the widest loads. */
const WIDE_ALIGNMENT = 16;
const ADDRESS_SIZES = [4, 8];

interface Placed {
  readonly variable: IrVariable;
  readonly size: number;
  /** `undefined` if it is all zeros. */
  readonly image: ConstantImage | undefined;
  readonly section: Section;
}

export function writeVariables(ir: ParsedModule, symbols: Symbols, output: Output, refusals: Refusals): void {
  const placed = refusals.each(ir.variables.values(), (each) => place(each, ir));
  const sections = mergeSections(placed);
  for (const { variable, size, image, section } of placed) {
    const symbol = symbols.define(variable.name);
    const natural = ir.dataLayout.alignOf(variable.valueType);
    const alignment = variable.align ?? Math.max(natural, size > WIDE_ALIGNMENT ? WIDE_ALIGNMENT : 1);
    if (variable.linkage === "common") {
      output.common(symbol, size, alignment);
      continue;
    }
    output.switchTo(sections.get(section.name) ?? section);
    output.align(variable.section === undefined ? Math.max(alignment, natural) : alignment);
    output.define(symbol, () => {
      if (image) writeImage(image, symbols, output);
      else output.zeros(size);
    });
  }
}

/** `undefined` for a variable that takes no room in the object. */
function place(variable: IrVariable, ir: ParsedModule): Placed | undefined {
  const { name, linkage, addressSpace, location } = variable;
  if (variable.section === "llvm.metadata" || linkage === "available_externally") return undefined;
  const { initializer } = variable;
  if (!initializer) return undefined;
  const size = ir.dataLayout.sizeOf(variable.valueType);
  if (linkage === "appending") return undefined;
  if (variable.isThreadLocal) throw refusal(variable, "is thread-local");
  const isUndefined = initializer.kind === "undef" || initializer.kind === "poison";
  if (addressSpace === AddressSpace.Local || addressSpace === AddressSpace.Region) {
    if (isUndefined) return undefined;
    throw unsupported({
      message: `'${printable(name)}' is in LDS or GDS, so it can have no initializer`,
      location,
    });
  }
  const image = isUndefined || initializer.kind === "zero" ? undefined : imageOf(initializer, variable, ir);
  const isZeros = !image || (image.relocations.length === 0 && image.bytes.every((byte) => byte === 0));
  return {
    variable,
    size,
    image: isZeros ? undefined : image,
    section: sectionFor(variable, image, isZeros),
  };
}

function imageOf(constant: IrConstant, owner: IrSymbol, ir: ParsedModule): ConstantImage {
  const nullPointer = (addressSpace: number): bigint => BigInt(nullPointerOf(addressSpace));
  const image = layOutConstant(constant, ir.dataLayout, { nullPointer, location: owner.location });
  for (const { size } of image.relocations) {
    if (!ADDRESS_SIZES.includes(size)) throw refusal(owner, `holds an address in ${size} bytes`);
  }
  return image;
}

function sectionFor(variable: IrVariable, image: ConstantImage | undefined, isZeros: boolean): Section {
  const { isConstant, section: name, location } = variable;
  // The loader writes addresses into a constant, and protects it afterwards.
  const constants = image && image.relocations.length > 0 ? RELRO : RODATA;
  if (name === undefined) return isConstant ? constants : isZeros ? BSS : DATA;
  requireWritable(name, location);
  const kind = isConstant ? constants.kind : DATA.kind;
  const standard = [TEXT, RODATA, DATA, BSS].find((each) => `${name}.`.startsWith(`${each.name}.`));
  if (!standard) return { name, kind };
  if (standard === BSS ? isZeros : standard === DATA || kind === "constants")
    return { name, kind: standard.kind };
  throw refusal(variable, `does not suit the section '${printable(name)}'`);
}

/** A section is writable if any of its variables needs that. */
function mergeSections(placed: readonly Placed[]): Map<string, Section> {
  return new Map(placed.flatMap(({ section }) => (section.kind === "data" ? [[section.name, section]] : [])));
}

function writeImage({ bytes, relocations }: ConstantImage, symbols: Symbols, output: Output): void {
  let done = 0;
  for (const { offset, size, symbol, addend } of relocations) {
    output.bytes(bytes.subarray(done, offset));
    output.address(symbols.use(symbol), addend, size);
    done = offset + size;
  }
  output.bytes(bytes.subarray(done));
}

/** Comes after all that an alias can stand for. */
export function writeAliases(ir: ParsedModule, symbols: Symbols, output: Output, refusals: Refusals): void {
  const resolved = new Map<IrAlias, SymbolOffset>();
  refusals.each(ir.symbols.values(), (alias) => {
    if (alias.kind === "ifunc") throw refusal(alias, "is an ifunc");
    if (alias.kind !== "alias") return;
    const { symbol, offset } = resolveAlias(alias, ir, resolved);
    if (!symbols.isDefined(symbol)) {
      // It may be missing only because it was refused.
      if (refusals.count > 0) return;
      throw refusal(alias, "stands for something that is not in the code object");
    }
    const size = alias.valueType.kind === "function" ? undefined : ir.dataLayout.sizeOf(alias.valueType);
    output.alias(symbols.define(alias.name), symbols.use(symbol), offset, size);
  });
}

interface SymbolOffset {
  readonly symbol: string;
  readonly offset: number;
}

function resolveAlias(first: IrAlias, ir: ParsedModule, resolved: Map<IrAlias, SymbolOffset>): SymbolOffset {
  const chain = new Map<IrAlias, number>();
  let place: SymbolOffset | undefined;
  for (let alias = first; !place;) {
    const target = imageOf(alias.target, alias, ir).relocations.at(0);
    if (!target || chain.has(alias)) throw refusal(first, "stands for no function or variable");
    chain.set(alias, Number(target.addend));
    const next = ir.symbols.get(target.symbol);
    if (next?.kind === "alias") place = resolved.get((alias = next));
    else place = { symbol: target.symbol, offset: 0 };
  }
  for (const [alias, addend] of [...chain].reverse()) {
    place = { symbol: place.symbol, offset: place.offset + addend };
    resolved.set(alias, place);
  }
  return place;
}

function refusal({ name, location }: IrSymbol, reason: string): Error {
  return unsupported({
    message: `'${printable(name)}' cannot be written to a code object: it ${reason}`,
    location,
  });
}
