/**
 * The names within one function. A value or a block may be used before it is defined: such a use is noted, and
 * filled in when the body ends.
 */
import { didYouMean } from "@wavesmith/diagnostics";
import type { IrArgument, IrInstruction, IrValue } from "../model/code.ts";
import { StandIns } from "../model/stand-ins.ts";
import type { IrType } from "../model/types.ts";
import { readConstant } from "./constants.ts";
import { spell, type Cursor } from "./cursor.ts";
import type { Key } from "./lexer.ts";
import type { OperandReader } from "./operands.ts";

interface Use {
  readonly key: Key;
  readonly offset: number;
}

interface BlockUse extends Use {
  readonly targets: number[];
  readonly index: number;
}

export class Locals implements OperandReader {
  readonly standIns = new StandIns<Use>();
  private readonly named = new Map<string, IrArgument | IrInstruction>();
  private readonly numbered: (IrArgument | IrInstruction | undefined)[] = [];
  private readonly blocks = new Map<Key, number>();
  private nextNumber = 0;
  private readonly blockUses: BlockUse[] = [];

  constructor(readonly cursor: Cursor) {}

  value(type: IrType): IrValue {
    const { cursor } = this;
    if (cursor.token !== "%") return readConstant(cursor, type);
    const { key, start } = cursor;
    cursor.next();
    const known = this.defined(key);
    if (known !== undefined)
      return known.type === type ? known : this.mismatch(known, type, { key, offset: start });
    return this.standIns.add(type, { key, offset: start });
  }

  /** Reads a block's name, and appends the block to `targets`. */
  readBlock(targets: number[]): void {
    const { start } = this.cursor;
    const key = this.cursor.takeKey("%", "a block's name");
    this.blockUses.push({ key, offset: start, targets, index: targets.push(0) - 1 });
  }

  /** The same after the word `label`. */
  readLabel(targets: number[]): void {
    this.cursor.expectWord("label");
    this.readBlock(targets);
  }

  defineValue(key: Key | undefined, value: IrArgument | IrInstruction, offset: number): void {
    const claimed = this.claim(key, offset);
    if (typeof claimed === "number") this.numbered[claimed] = value;
    else this.named.set(claimed, value);
  }

  /** Gives the block's name. */
  defineBlock(key: Key | undefined, index: number, offset: number): string {
    const claimed = this.claim(key, offset);
    this.blocks.set(claimed, index);
    return String(claimed);
  }

  /** Fills in the uses that came before their definitions. */
  resolve(): void {
    for (const { key, offset, targets, index } of this.blockUses) {
      const block = this.blocks.get(key);
      if (block === undefined)
        throw this.undefinedName(`the block ${spell("%", key)}`, { key, offset }, this.blocks.keys());
      targets[index] = block;
    }
    this.standIns.resolve((use, type) => this.lookUp(use, type));
  }

  private defined(key: Key): IrArgument | IrInstruction | undefined {
    return typeof key === "number" ? this.numbered[key] : this.named.get(key);
  }

  private lookUp(use: Use, type: IrType): IrValue {
    const value = this.defined(use.key);
    if (!value) throw this.undefinedName(spell("%", use.key), use, this.named.keys());
    return value.type === type ? value : this.mismatch(value, type, use);
  }

  private mismatch(value: IrValue, type: IrType, { key, offset }: Use): never {
    throw this.cursor.error(`${spell("%", key)} is '${value.type.text}', not '${type.text}'`, offset);
  }

  private undefinedName(what: string, { key, offset }: Use, known: Iterable<Key>): Error {
    const names = [...known].filter((each) => typeof each === "string");
    return this.cursor.error(
      `${what} is not defined`,
      offset,
      typeof key === "string" ? didYouMean(key, names) : undefined,
    );
  }

  /** What has no name takes the next number. Numbers may be skipped, but must rise. */
  private claim(key: Key | undefined, offset: number): Key {
    if (key === undefined) return this.nextNumber++;
    const isTaken =
      typeof key === "string" || key < this.nextNumber
        ? this.defined(key) !== undefined || this.blocks.has(key)
        : false;
    if (isTaken) throw this.cursor.error(`${spell("%", key)} is defined twice`, offset);
    if (typeof key === "string") return key;
    if (key < this.nextNumber)
      throw this.cursor.error(`expected a number of at least ${this.nextNumber}`, offset);
    this.nextNumber = key + 1;
    return key;
  }
}
