/**
 * Links one object into a shared one, which is what the HSA runtime loads.
 *
 * Distances within the object are filled in here. Each absolute address, in data or in the global
 * offset table, becomes a dynamic relocation: by name if another object may define the symbol,
 * otherwise relative to where this one is loaded.
 */
import { alignUp } from "@wavesmith/mir-core/internal";
import { CompileError, printable, unsupported } from "@wavesmith/diagnostics";
import { BSS, RELRO, type Section } from "../output.ts";
import { PRIVATE_PREFIX } from "../symbols.ts";
import { ByteWriter, highDword } from "./bytes.ts";
import {
  Bytes,
  fileSection,
  FileType,
  fromObject,
  numberSections,
  placesOf,
  relocationSection,
  SectionFlag,
  SectionType,
  SymbolTable,
  writeElf,
  writeRelocation,
  type FileSection,
} from "./format.ts";
import { gnuHashSection, inHashOrder, systemVHashSection } from "./hash-tables.ts";
import {
  emptySection,
  RelocationType,
  type ObjectFile,
  type ObjectSection,
  type ObjectSymbol,
  type Relocation,
} from "./model.ts";
import { layOutSegments } from "./segments.ts";

const Tag = {
  End: 0,
  Hash: 4,
  Strings: 5,
  Symbols: 6,
  Relocations: 7,
  RelocationsSize: 8,
  RelocationSize: 9,
  StringsSize: 10,
  SymbolSize: 11,
  GnuHash: 0x6ffffef5,
  RelativeCount: 0x6ffffff9,
} as const;
const DYNAMIC_ENTRY_BYTES = 16;
const WRITABLE = { flags: SectionFlag.Allocate | SectionFlag.Write, alignment: Bytes.Address };

/** The relocations that give a distance: to the symbol or to its entry in the table, and which bits of it. */
const DISTANCES: ReadonlyMap<
  number,
  { readonly isIndirect: boolean; readonly bits: "low" | "high" | "all" }
> = new Map([
  [RelocationType.Rel64, { isIndirect: false, bits: "all" }],
  [RelocationType.Rel32Lo, { isIndirect: false, bits: "low" }],
  [RelocationType.Rel32Hi, { isIndirect: false, bits: "high" }],
  [RelocationType.GotPcRel, { isIndirect: true, bits: "low" }],
  [RelocationType.GotPcRel32Lo, { isIndirect: true, bits: "low" }],
  [RelocationType.GotPcRel32Hi, { isIndirect: true, bits: "high" }],
]);

/** Eight bytes that are to hold an address once the object is loaded. */
interface Pointer {
  readonly section: FileSection;
  readonly offset: number;
  readonly symbol: ObjectSymbol;
  readonly addend: bigint;
}

/** Takes the object apart: its sections' contents become those of the result. */
export function link(object: ObjectFile): Uint8Array {
  return new Linker(withCommonsPlaced(object)).link();
}

class Linker {
  private readonly sections: ReadonlyMap<ObjectSection, FileSection>;
  private readonly placed: (section: ObjectSection) => FileSection;
  private readonly got = fileSection({ name: ".got", type: SectionType.Contents, ...WRITABLE });
  private readonly gotOffsets = new Map<string, number>();
  private readonly relativePointers: Pointer[] = [];
  private readonly namedPointers: Pointer[] = [];
  private readonly dynamicSymbols: SymbolTable;
  private readonly gnuHash: FileSection;
  private readonly hash: FileSection;
  private readonly relocations: FileSection;

  constructor(private readonly object: ObjectFile) {
    this.sections = new Map(object.sections.map((section) => [section, fromObject(section)]));
    this.placed = placesOf(this.sections);
    this.findPointers();
    this.dynamicSymbols = new SymbolTable(
      inHashOrder([...object.symbols.values()].filter(isExported)),
      "dynamic",
    );
    this.gnuHash = gnuHashSection(this.dynamicSymbols);
    this.hash = systemVHashSection(this.dynamicSymbols);
    const count = this.relativePointers.length + this.namedPointers.length;
    this.relocations = relocationSection(".rela.dyn", SectionFlag.Allocate, this.dynamicSymbols, count);
  }

  link(): Uint8Array {
    const { dynamicSymbols, got, relocations } = this;
    const description = { name: ".dynamic", type: SectionType.Dynamic, ...WRITABLE };
    const layout = { entryBytes: DYNAMIC_ENTRY_BYTES, link: dynamicSymbols.names };
    const dynamic = fileSection({ ...description, ...layout }, this.dynamicEntries());
    const tables = [dynamicSymbols.section, this.gnuHash, this.hash, dynamicSymbols.names, relocations];
    const isRelro = ({ name }: FileSection): boolean => name === RELRO.name;
    const isUsed = ({ size }: FileSection): boolean => size > 0;
    const loads = {
      constants: [...this.ofKind("note"), ...tables.filter(isUsed), ...this.ofKind("constants")],
      code: this.ofKind("code"),
      relocated: [...this.ofKind("data").filter(isRelro), ...[dynamic, got].filter(isUsed)],
      data: [...this.ofKind("data").filter((each) => !isRelro(each)), ...this.ofKind("zeros")],
    };
    const dynamicSymbol = startOfDynamic();
    const programHeaders = layOutSegments(loads);
    const symbols = new SymbolTable([...this.staticSymbols(), dynamicSymbol], "static");
    const sections = [
      ...Object.values(loads).flat(),
      ...this.ofKind("debug"),
      symbols.section,
      symbols.names,
    ];
    numberSections(sections);

    dynamic.contents = this.dynamicEntries();
    dynamicSymbols.write(this.placed);
    symbols.write((section) => (section === dynamicSymbol.section ? dynamic : this.placed(section)));
    for (const [{ kind, relocations: own }, section] of this.sections) {
      for (const each of own) {
        if (kind === "debug") this.fillAddress(section, each);
        else this.fillDistance(section, each);
      }
    }
    this.writePointers();
    return writeElf({ identity: this.object.identity, type: FileType.Shared, programHeaders, sections });
  }

  private ofKind(wanted: Section["kind"]): FileSection[] {
    return this.object.sections.filter(({ kind }) => kind === wanted).map(this.placed);
  }

  private symbol(name: string): ObjectSymbol {
    const symbol = this.object.symbols.get(name);
    if (!symbol) throw new Error(`${name} is neither defined nor declared`);
    return symbol;
  }

  private findPointers(): void {
    const missing = new Set<string>();
    for (const [{ kind, relocations }, section] of this.sections) {
      if (kind === "debug") continue;
      for (const { type, offset, symbol: name, addend } of relocations) {
        const symbol = this.symbol(name);
        const distance = DISTANCES.get(type);
        if (!distance && type !== RelocationType.Abs64) throw narrowAddress(name);
        if (!distance) this.addPointer({ section, offset, symbol, addend });
        else if (distance.isIndirect) this.addToGot(symbol);
        const mayLack =
          distance?.isIndirect !== false && (isReplaceable(symbol) || symbol.binding === "weak");
        if (symbol.section === "undefined" && !mayLack) missing.add(name);
      }
    }
    if (missing.size > 0) throw undefinedSymbols([...missing]);
  }

  private addToGot(symbol: ObjectSymbol): void {
    if (this.gotOffsets.has(symbol.name)) return;
    const { got } = this;
    this.gotOffsets.set(symbol.name, got.size);
    this.addPointer({ section: got, offset: got.size, symbol, addend: 0n });
    got.size = got.contents.u64(0).length;
  }

  private addPointer(pointer: Pointer): void {
    const { section, offset, symbol, addend } = pointer;
    if (isReplaceable(symbol)) this.namedPointers.push(pointer);
    else if (symbol.section !== "undefined") this.relativePointers.push(pointer);
    // A weak symbol that nothing can define is null.
    else if (addend !== 0n) section.contents.setU64(offset, addend);
  }

  private addressOf({ section, value }: ObjectSymbol): number {
    return typeof section === "string" ? 0 : this.placed(section).address + value;
  }

  /** Debug sections are not loaded, so their addresses count from the start of the object. */
  private fillAddress({ contents }: FileSection, { type, offset, symbol, addend }: Relocation): void {
    const address = this.addressOf(this.symbol(symbol)) + Number(addend);
    if (type === RelocationType.Abs64) contents.setU64(offset, address);
    else contents.setU32(offset, address);
  }

  private fillDistance(
    { address, contents }: FileSection,
    { type, offset, symbol, addend }: Relocation,
  ): void {
    const kind = DISTANCES.get(type);
    if (!kind) return;
    const target = kind.isIndirect
      ? this.got.address + (this.gotOffsets.get(symbol) ?? 0)
      : this.addressOf(this.symbol(symbol));
    const distance = target + Number(addend) - (address + offset);
    if (kind.bits === "all") contents.setU64(offset, distance);
    else contents.setU32(offset, kind.bits === "high" ? highDword(distance) : distance);
  }

  private writePointers(): void {
    for (const { section, offset, symbol, addend } of this.relativePointers) {
      const target = BigInt(this.addressOf(symbol)) + addend;
      writeRelocation(this.relocations, section.address + offset, RelocationType.Relative64, 0, target);
    }
    for (const { section, offset, symbol, addend } of this.namedPointers) {
      const index = this.dynamicSymbols.indexOf(symbol.name);
      writeRelocation(this.relocations, section.address + offset, RelocationType.Abs64, index, addend);
    }
  }

  /** Their number is known before the addresses in them are. */
  private dynamicEntries(): ByteWriter {
    const { relocations, relativePointers, dynamicSymbols } = this;
    const entries = new ByteWriter();
    const add = (tag: number, value: number): void => void entries.u64(tag).u64(value);
    if (relocations.size > 0) {
      add(Tag.Relocations, relocations.address);
      add(Tag.RelocationsSize, relocations.size);
      add(Tag.RelocationSize, Bytes.Relocation);
    }
    if (relativePointers.length > 0) add(Tag.RelativeCount, relativePointers.length);
    add(Tag.Symbols, dynamicSymbols.section.address);
    add(Tag.SymbolSize, Bytes.Symbol);
    add(Tag.Strings, dynamicSymbols.names.address);
    add(Tag.StringsSize, dynamicSymbols.names.size);
    add(Tag.GnuHash, this.gnuHash.address);
    add(Tag.Hash, this.hash.address);
    add(Tag.End, 0);
    return entries;
  }

  /** What only this object can see is local from now on. */
  private staticSymbols(): ObjectSymbol[] {
    return [...this.object.symbols.values()].flatMap((symbol) => {
      if (isExported(symbol) || (symbol.section === "undefined" && symbol.visibility === "protected"))
        return symbol;
      const isDropped = symbol.section === "undefined" || symbol.name.startsWith(PRIVATE_PREFIX);
      return isDropped ? [] : { ...symbol, binding: "local" };
    });
  }
}

/** Debuggers look for the dynamic section under this name. */
function startOfDynamic(): ObjectSymbol {
  const section = emptySection({ name: ".dynamic", kind: "data" });
  return {
    name: "_DYNAMIC",
    type: "none",
    binding: "local",
    visibility: "hidden",
    section,
    value: 0,
    size: 0,
  };
}

function isExported(symbol: ObjectSymbol): boolean {
  if (symbol.section === "undefined") return isReplaceable(symbol);
  return symbol.binding !== "local" && symbol.visibility !== "hidden";
}

/** Whether the loader may bind the name to a definition outside this object. */
function isReplaceable({ binding, visibility }: ObjectSymbol): boolean {
  return binding !== "local" && visibility === "default";
}

function withCommonsPlaced(object: ObjectFile): ObjectFile {
  const commons = [...object.symbols.values()].filter(({ section }) => section === "common");
  if (commons.length === 0) return object;
  const existing = object.sections.find(({ name }) => name === BSS.name);
  const section = existing ?? emptySection(BSS);
  const symbols = new Map(object.symbols);
  for (const symbol of commons) {
    const value = alignUp(section.reserved, symbol.value);
    section.alignment = Math.max(section.alignment, symbol.value);
    section.reserved = value + symbol.size;
    symbols.set(symbol.name, { ...symbol, section, value });
  }
  return { ...object, symbols, sections: existing ? object.sections : [...object.sections, section] };
}

function narrowAddress(name: string): CompileError {
  return unsupported({
    message: `the address of '${printable(name)}' is needed in 32 bits, which no loader fills in`,
  });
}

function undefinedSymbols(names: readonly string[]): CompileError {
  const hint = "link its definition in with llvm-link, or write a .o file and link that with ld.lld -shared";
  return new CompileError(
    "unsupported",
    names.map((name) => ({
      message: `'${printable(name)}' is not defined, and the loader cannot supply it`,
      hint,
    })),
  );
}
