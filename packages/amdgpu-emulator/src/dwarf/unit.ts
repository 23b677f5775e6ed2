/** Reads a compile unit's entries for functions and inlined calls. */
import { DwarfAttribute as At, DwarfForm, DwarfTag, RangeEntry } from "@wavesmith/amdgpu-machine";
import { Cursor, type DebugSections, type Stored } from "./cursor.ts";

const KEPT_TAGS: readonly number[] = Object.values(DwarfTag);
/** From an inlined call to its function, and from there to a declaration. */
const MOST_LINKS_TO_A_NAME = 3;
const MOST_ATTRIBUTES = 64;

export interface Entry {
  readonly tag: number;
  readonly attributes: ReadonlyMap<number, Stored>;
}

interface Abbreviation {
  readonly tag: number;
  readonly attributes: readonly (readonly [attribute: number, form: number, constant: number])[];
}

export class Unit {
  /** By offset in the section. An entry comes before those within it. */
  private readonly entries = new Map<number, Entry>();
  private readonly start: number;
  private readonly root: Entry | undefined;

  /** Leaves the cursor after the unit. */
  constructor(
    private readonly sections: DebugSections,
    private readonly cursor: Cursor,
  ) {
    this.start = cursor.at;
    const end = cursor.startUnit();
    cursor.at += 2; // The kind of unit, and the size of an address.
    const abbreviations = readAbbreviations(new Cursor(sections, "abbrev", cursor.fixed(4)));
    while (cursor.at < end) {
      const offset = cursor.at;
      const code = cursor.unsigned();
      if (code === 0) continue;
      const abbreviation = abbreviations.get(code);
      if (!abbreviation) throw new RangeError();
      const attributes = new Map<number, Stored>();
      for (const [attribute, form, value] of abbreviation.attributes)
        attributes.set(
          attribute,
          form === DwarfForm.ImplicitConstant ? { form, value } : cursor.stored(form),
        );
      const entry = { tag: abbreviation.tag, attributes };
      this.root ??= entry;
      if (KEPT_TAGS.includes(entry.tag)) this.entries.set(offset, entry);
    }
  }

  /** An attribute of the unit itself. */
  own(attribute: number): number {
    return this.root?.attributes.get(attribute)?.value ?? 0;
  }

  /** The function that holds the address, and the inlined calls that do. The innermost is first. */
  scopesAt(address: number): Entry[] {
    const scopes: Entry[] = [];
    for (const entry of this.entries.values()) {
      const isFunction = entry.tag === DwarfTag.Subprogram;
      if (entry === this.root || isFunction === scopes.length > 0) continue;
      if (this.covers(entry, address)) scopes.push(entry);
    }
    return scopes.reverse();
  }

  nameOf(scope: Entry): string | undefined {
    let entry: Entry | undefined = scope;
    for (let links = 0; entry && links <= MOST_LINKS_TO_A_NAME; links++) {
      const attributes: Entry["attributes"] = entry.attributes;
      const name = attributes.get(At.Name) ?? attributes.get(At.LinkageName);
      if (name) return this.cursor.text(name, this.own(At.StringOffsetsBase));
      const link = attributes.get(At.AbstractOrigin) ?? attributes.get(At.Specification);
      entry = link && this.entries.get(link.value + (link.form === DwarfForm.Reference4 ? this.start : 0));
    }
    return undefined;
  }

  private covers({ attributes }: Entry, address: number): boolean {
    const ranges = attributes.get(At.Ranges);
    if (ranges) return this.listCovers(ranges, address);
    const low = this.address(attributes.get(At.LowPc));
    return address >= low && address < low + (attributes.get(At.HighPc)?.value ?? 0);
  }

  private address(stored: Stored | undefined): number {
    return stored?.form === DwarfForm.AddressIndex ? this.indexedAddress(stored.value) : (stored?.value ?? 0);
  }

  private indexedAddress(index: number): number {
    return new Cursor(this.sections, "addr", this.own(At.AddressBase) + 8 * index).fixed(8);
  }

  private listCovers({ form, value }: Stored, address: number): boolean {
    const list = new Cursor(this.sections, "rnglists", value);
    if (form === DwarfForm.RangeListIndex) {
      const table = this.own(At.RangeListsBase);
      list.at = table + 4 * value;
      list.at = table + list.fixed(4);
    }
    let base = this.address(this.root?.attributes.get(At.LowPc));
    for (let kind = list.byte(); kind !== RangeEntry.End; kind = list.byte()) {
      const isIndexed = kind === RangeEntry.BaseIndex || kind === RangeEntry.IndexAndLength;
      const isRelative = kind === RangeEntry.OffsetPair;
      if (!isIndexed && !isRelative && kind !== RangeEntry.Base && kind !== RangeEntry.StartAndLength)
        throw new RangeError();
      const start = isRelative
        ? base + list.unsigned()
        : isIndexed
          ? this.indexedAddress(list.unsigned())
          : list.fixed(8);
      if (kind === RangeEntry.Base || kind === RangeEntry.BaseIndex) base = start;
      else if (address < (isRelative ? base : start) + list.unsigned() && address >= start) return true;
    }
    return false;
  }
}

function readAbbreviations(cursor: Cursor): Map<number, Abbreviation> {
  const abbreviations = new Map<number, Abbreviation>();
  for (let code = cursor.unsigned(); code !== 0; code = cursor.unsigned()) {
    const tag = cursor.unsigned();
    cursor.byte(); // Whether it has children.
    const attributes: [number, number, number][] = [];
    for (;;) {
      const [attribute, form] = [cursor.unsigned(), cursor.unsigned()];
      if (attribute === 0) break;
      const constant = form === DwarfForm.ImplicitConstant ? cursor.signed() : 0;
      if (attributes.push([attribute, form, constant]) > MOST_ATTRIBUTES) throw new RangeError();
    }
    abbreviations.set(code, { tag, attributes });
  }
  return abbreviations;
}
