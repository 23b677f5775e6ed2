/**
 * The values and blocks of one function. Text numbers those without a name in one sequence, so the number of a later one
 * is not known when an instruction refers to it. A marker stands in for it until the body is complete.
 */
import type { BitRecord } from "./bitstream.ts";
import { entryOf } from "./errors.ts";
import { spelledName } from "./spelling.ts";
import type { Tables } from "./tables.ts";
import type { Type } from "./types.ts";
import type { Value } from "./values.ts";

const BLOCK_NAME = 2;
/** Nothing else has this character, since strings are escaped. */
const MARK = "\u00a7";
const MARKER = /\u00a7([vb])([^\u00a7]*)\u00a7/g;

export class Locals {
  private readonly valueNames = new Map<number, string>();
  private readonly blockNames = new Map<number, string>();
  private readonly labels: string[] = [];
  private readonly values: (Value | undefined)[];
  private unnamedCount = 0;

  constructor(
    readonly tables: Tables,
    names: readonly BitRecord[],
  ) {
    this.values = tables.values.values;
    for (const record of names)
      (record.code === BLOCK_NAME ? this.blockNames : this.valueNames).set(
        record.next(),
        spelledName(record.take()),
      );
  }

  defineValue(type: Type): string {
    const text = `%${this.valueNames.get(this.values.length) ?? this.unnamedCount++}`;
    this.values.push({ type, text });
    return text;
  }

  defineBlock(): string {
    const label = this.blockNames.get(this.labels.length) ?? String(this.unnamedCount++);
    this.labels.push(label);
    return label;
  }

  block(index: number): string {
    return `%${this.labels.at(index) ?? `${MARK}b${index}${MARK}`}`;
  }

  text(id: number): string {
    return this.values[id]?.text ?? `${MARK}v${id}${MARK}`;
  }

  /** An operand counts back from the next value, in 32 bits. */
  id(distance: number): number {
    return (this.values.length - distance) >>> 0;
  }

  /** An operand whose type is known. */
  plain(record: BitRecord): string {
    return this.text(this.id(record.next()));
  }

  /** An operand that is followed by its type if it is defined later. */
  value(record: BitRecord): Value {
    const id = this.id(record.next());
    return this.values[id] ?? { type: this.type(record), text: this.text(id) };
  }

  type(record: BitRecord): Type {
    return this.tables.types.at(record.next());
  }

  resolve(body: string): string {
    const { budget, values } = this.tables;
    return body.replace(MARKER, (_, kind: string, id: string) =>
      budget.spend(kind === "v" ? values.at(Number(id)).text : entryOf(this.labels, Number(id), "block")),
    );
  }
}
