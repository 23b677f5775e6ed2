/** Writes trees of debugging information entries, and the abbreviations that they share. */
import { DwarfForm } from "@wavesmith/amdgpu-machine";
import { ADDRESS_BYTES, DebugSection, DWARF_VERSION, type Place } from "./section.ts";

const FULL_UNIT = 1;

/** Its kind chooses its form: a bigint is signed, and bytes are an expression. An attribute that is `undefined` is left out. */
export type Value =
  | string
  | number
  | bigint
  | true
  | Uint8Array
  | Entry
  | { readonly address: Place }
  | { readonly offset: Place }
  | undefined;

export type Attributes = readonly (readonly [attribute: number, value: Value])[];

export class Entry {
  readonly children: Entry[] = [];

  constructor(
    readonly tag: number,
    public attributes: Attributes,
  ) {}

  /** Gives the new child. */
  add(tag: number, attributes: Attributes): Entry {
    const child = new Entry(tag, attributes);
    this.children.push(child);
    return child;
  }
}

export class EntryWriter {
  readonly info = new DebugSection("info");
  readonly abbreviations = new DebugSection("abbrev");

  writeUnit(root: Entry): void {
    const { info, abbreviations } = this;
    const start = info.length;
    const codes = new Map<string, number>();
    const offsets = new Map<Entry, number>();
    const references = new Map<number, Entry>();
    info.sized(() => {
      info.u16(DWARF_VERSION).u8(FULL_UNIT).u8(ADDRESS_BYTES).offset(abbreviations.here);
      const pending: (Entry | "end")[] = [root];
      for (let entry = pending.pop(); entry; entry = pending.pop()) {
        if (entry === "end") {
          info.u8(0);
          continue;
        }
        offsets.set(entry, info.length - start);
        info.unsigned(this.abbreviate(entry, codes));
        for (const [, value] of entry.attributes) this.writeValue(value, references);
        if (entry.children.length > 0) pending.push("end");
        for (const child of entry.children.toReversed()) pending.push(child);
      }
    });
    abbreviations.u8(0);
    for (const [at, entry] of references) info.setU32(at, offsets.get(entry) ?? 0);
  }

  private abbreviate({ tag, children, attributes }: Entry, codes: Map<string, number>): number {
    const numbers = [tag, Number(children.length > 0)];
    for (const [attribute, value] of attributes)
      if (value !== undefined) numbers.push(attribute, formOf(value));
    const key = numbers.join();
    let code = codes.get(key);
    if (code !== undefined) return code;
    codes.set(key, (code = codes.size + 1));
    for (const number of [code, ...numbers, 0, 0]) this.abbreviations.unsigned(number);
    return code;
  }

  private writeValue(value: Value, references: Map<number, Entry>): void {
    const { info } = this;
    if (value === undefined || value === true) return;
    if (typeof value === "string") info.string(value);
    else if (typeof value === "number") info.unsigned(value);
    else if (typeof value === "bigint") info.signed(value);
    else if (value instanceof Uint8Array) info.unsigned(value.length).append(value);
    else if (value instanceof Entry) {
      references.set(info.length, value);
      info.u32(0);
    } else if ("address" in value) info.address(value.address);
    else info.offset(value.offset);
  }
}

function formOf(value: NonNullable<Value>): number {
  if (value === true) return DwarfForm.Present;
  if (typeof value === "string") return DwarfForm.String;
  if (typeof value === "number") return DwarfForm.Unsigned;
  if (typeof value === "bigint") return DwarfForm.Signed;
  if (value instanceof Uint8Array) return DwarfForm.Expression;
  if (value instanceof Entry) return DwarfForm.Reference4;
  return "address" in value ? DwarfForm.Address : DwarfForm.SectionOffset;
}
