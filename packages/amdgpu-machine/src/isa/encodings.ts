/** One CPU's encodings, each unpacked when it is first asked for. */
import { Dictionary, readRow, type PackedDictionary } from "@wavesmith/mir-core/internal";
import type { EncodingRules } from "../processors/encoding.ts";
import type { Processor } from "../processors/processor.ts";
import { busOf, type Bus } from "./constant-bus.ts";
import {
  Column,
  MASK_DWORDS,
  RUN_LENGTH,
  type FieldKind,
  type PackedEncodings,
  type ValueType,
} from "./format.ts";
import type { DecodedInstruction, Form } from "./model.ts";

/** In place of an index that is absent. */
export const NONE = -1;
export const DWORD_BITS = 32;

/** What decides how instructions are encoded and spelled. */
export interface Isa {
  readonly cpu: string;
  readonly processor: Processor;
  readonly rules: EncodingRules;
  readonly waveSize: 32 | 64;
  /** Whether 16-bit operands are named as halves of registers. */
  readonly hasTrue16: boolean;
}

export interface Field {
  readonly name: string;
  readonly kind: FieldKind;
  readonly type: ValueType;
  readonly dwords: number;
  /** `Accepts` bits. */
  readonly accepts: number;
  /** Bits that every value has, and that therefore have no place. */
  readonly implied: number;
  readonly tiedTo: number;
  readonly runs: readonly number[];
  /** The bits of a value that have a place. */
  readonly placed: number;
}

/** One of the words that follow the operands. */
export type Modifier =
  | { readonly kind: "word"; readonly word: string }
  | { readonly kind: "field"; readonly style: string; readonly field: number }
  /** Such as `op_sel:[0,1]`. Each item is one bit of a source's modifiers, or `undefined` if it is fixed. */
  | {
      readonly kind: "list";
      readonly name: string;
      readonly usual: number;
      readonly items: readonly (ListItem | undefined)[];
    };

export interface ListItem {
  readonly field: number;
  readonly bit: number;
}

/** What the encodings of similar instructions share. */
export interface Layout {
  readonly form: Form;
  readonly extension: DecodedInstruction["extension"];
  readonly fields: readonly Field[];
  /** The text before each of `printed`, and after the last. */
  readonly texts: readonly string[];
  /** The fields that are printed as operands, in order. */
  readonly printed: readonly number[];
  readonly modifiers: readonly Modifier[];
  /** For each field, the index of the one that holds its source modifiers, or `NONE`. */
  readonly modifiersOf: readonly number[];
  /** For each field, the bits that lists show. */
  readonly listed: readonly number[];
  /** Whether the text names `vcc` after the sources: a carry or a condition that has no field. */
  readonly readsVcc: boolean;
  /** Whether the text names `vcc` before the sources. */
  readonly writesVcc: boolean;
}

export interface Encoding {
  readonly index: number;
  /** MIR's name. */
  readonly key: string;
  /** Without the suffix that names the form. */
  readonly mnemonic: string;
  readonly operation: string;
  /** Whether another encoding has the same bits, and stands for them in decoding and assembly. */
  readonly isAlias: boolean;
  readonly base: readonly number[];
  readonly layout: Layout;
  /** Only a vector instruction has one. */
  readonly bus: Bus | undefined;
}

export class EncodingTable {
  readonly isa: Isa;
  private readonly packed: PackedEncodings;
  private readonly keys: Dictionary;
  /** The bit that marks this CPU's entries, among those of the CPUs that share the dictionary. */
  private readonly member: number;
  private readonly encodings = new Map<number, Encoding>();
  private readonly layouts = new Map<number, Layout>();
  private readonly fields = new Map<number, Field>();

  constructor(packed: PackedEncodings, keys: PackedDictionary, member: number, isa: Isa) {
    this.isa = isa;
    this.packed = packed;
    this.keys = new Dictionary(keys);
    this.member = member;
  }

  named(key: string): Encoding | undefined {
    const index = this.keys.indexOf(key);
    return index === NONE || !this.has(index) ? undefined : this.at(index);
  }

  private has(index: number): boolean {
    return (this.keys.row(index)[Column.Members] & this.member) !== 0;
  }

  at(index: number): Encoding {
    let encoding = this.encodings.get(index);
    if (!encoding) this.encodings.set(index, (encoding = this.unpack(index)));
    return encoding;
  }

  /**
   * One encoding for each way to write an instruction at this wave size. A 16-bit instruction may be
   * written with halves of registers or with whole ones, and the way that the CPU prefers comes first.
   */
  distinct(): Encoding[] {
    const { waveSize, hasTrue16 } = this.isa;
    const otherWave = waveSize === 32 ? "_w64" : "_w32";
    const keys = [...this.keys.names()];
    const all = keys.flatMap((key, index) =>
      key.includes(otherWave) || !this.has(index) || this.at(index).isAlias ? [] : [this.at(index)],
    );
    const rest = all.filter(({ key }) => !key.includes("_t16"));
    return hasTrue16 ? [...all.filter(({ key }) => key.includes("_t16")), ...rest] : rest;
  }

  private unpack(index: number): Encoding {
    const row = this.keys.row(index);
    const names = this.packed.names[row[Column.Name]].split(" ");
    const operation = names.length > 1 ? names[1] : names[0].toUpperCase();
    const layout = this.layout(row[Column.Layout]);
    const { waveSize, processor } = this.isa;
    const vccDwords = layout.readsVcc ? waveSize / DWORD_BITS : 0;
    return {
      index,
      key: this.keys.name(index),
      mnemonic: names[0],
      operation,
      isAlias: row[Column.IsAlias] === 1,
      base: row.slice(Column.Base),
      layout,
      bus: operation.startsWith("V_")
        ? busOf(
            operation,
            layout.fields.map(({ name }) => name),
            vccDwords,
            processor.alu,
          )
        : undefined,
    };
  }

  private layout(index: number): Layout {
    let layout = this.layouts.get(index);
    if (layout) return layout;
    const [form, extension, fieldRow, template, modifierText] = this.packed.layouts[index].split(";");
    const fields = Array.from(readRow(fieldRow), (field) => this.field(field));
    const pieces = (this.isa.waveSize === 32 ? template.replaceAll("vcc", "vcc_lo") : template).split(/[{}]/);
    const texts = pieces.filter((_, at) => at % 2 === 0);
    const modifiers = modifierText === "" ? [] : modifierText.split(" ").map(readModifier);
    layout = {
      form: form as Form,
      extension: extension === "" ? undefined : (extension as Layout["extension"]),
      fields,
      texts,
      printed: pieces.filter((_, at) => at % 2 === 1).map(Number),
      modifiers,
      modifiersOf: fields.map((_, at) => (at > 0 && fields[at - 1].kind === "modifiers" ? at - 1 : NONE)),
      listed: listedBits(fields, modifiers),
      readsVcc: texts[texts.length - 1].includes("vcc"),
      writesVcc: texts.slice(0, -1).some((text) => text.includes("vcc")),
    };
    this.layouts.set(index, layout);
    return layout;
  }

  private field(index: number): Field {
    let field = this.fields.get(index);
    if (field) return field;
    const [name, kind, type, row] = this.packed.fields[index].split(" ");
    const [dwords, accepts, implied, tiedTo, ...runs] = readRow(row);
    let placed = 0;
    for (let at = 0; at < runs.length; at += RUN_LENGTH) placed |= lowBits(runs[at + 2]) << runs[at];
    field = {
      name,
      kind: FIELD_KINDS[kind as FieldKind],
      type: type as ValueType,
      dwords: dwords === MASK_DWORDS ? this.isa.waveSize / DWORD_BITS : dwords,
      accepts,
      implied,
      tiedTo,
      runs,
      placed,
    };
    this.fields.set(index, field);
    return field;
  }
}

/** The engine's own copy of each word, which a `switch` compares by address. */
const FIELD_KINDS: { readonly [Kind in FieldKind]: Kind } = {
  register: "register",
  source: "source",
  literal: "literal",
  "sdwa-mask": "sdwa-mask",
  unsigned: "unsigned",
  signed: "signed",
  bits: "bits",
  branch: "branch",
  modifiers: "modifiers",
  unused: "unused",
};

function readModifier(text: string): Modifier {
  if (!text.includes("=")) return { kind: "word", word: text };
  const [name, value] = text.split("=");
  if (!value.includes("/")) return { kind: "field", style: name, field: Number(value) };
  const [usual, ...items] = value.split("/");
  return { kind: "list", name, usual: Number(usual), items: items.map(readListItem) };
}

function readListItem(text: string): ListItem | undefined {
  const [field, bit] = text.split(".").map(Number);
  return text === "-" ? undefined : { field, bit };
}

function listedBits(fields: readonly Field[], modifiers: readonly Modifier[]): number[] {
  const listed = fields.map(() => 0);
  for (const modifier of modifiers) {
    if (modifier.kind !== "list") continue;
    for (const item of modifier.items) if (item) listed[item.field] |= item.bit;
  }
  return listed;
}

export function lowBits(count: number): number {
  return -1 >>> (DWORD_BITS - count);
}

/** Sets the bits of a value at the field's places. */
export function place(words: number[], { runs }: Field, value: number): void {
  for (let at = 0; at < runs.length; at += RUN_LENGTH) {
    const position = runs[at + 1];
    words[position >> 5] |= ((value >> runs[at]) & lowBits(runs[at + 2])) << position;
  }
}

/** The value that the field's places hold, with its implied bits. */
export function extract(words: readonly number[], { runs, implied }: Field): number {
  let value = implied;
  for (let at = 0; at < runs.length; at += RUN_LENGTH) {
    const position = runs[at + 1];
    value |= ((words[position >> 5] >>> position) & lowBits(runs[at + 2])) << runs[at];
  }
  return value;
}

export function fieldIndex({ fields }: Layout, name: string): number {
  return fields.findIndex((field) => field.name === name);
}
