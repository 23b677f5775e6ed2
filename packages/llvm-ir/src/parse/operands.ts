/** Reads the operands and the flags of instructions and constant expressions. */
import type { IrValue } from "../model/code.ts";
import { IrFlag } from "../model/opcodes.ts";
import { FAST_MATH } from "../model/operation.ts";
import type { IrType } from "../model/types.ts";
import type { Cursor } from "./cursor.ts";
import { readType } from "./types.ts";

/** Where operands come from: a function's body, or a constant expression. */
export interface OperandReader {
  readonly cursor: Cursor;
  value(type: IrType): IrValue;
}

export function readTypedValue(reader: OperandReader): IrValue {
  return reader.value(readType(reader.cursor));
}

/** A comma, then a type and a value. */
export function readNextValue(reader: OperandReader): IrValue {
  reader.cursor.expect(",");
  return readTypedValue(reader);
}

/** Consumes a comma that leads to another operand, and not one that leads to an attachment. */
export function acceptOperandComma(cursor: Cursor): boolean {
  return cursor.token === "," && cursor.text[cursor.skipBlanks(cursor.end)] !== "!" && cursor.accept(",");
}

const FLAGS = new Map([
  ...Object.entries(IrFlag),
  ["fast", FAST_MATH],
  ["inbounds", IrFlag.inbounds | IrFlag.nusw],
]);

/** Any of the `allowed` flags, in any order. */
export function readFlags(cursor: Cursor, allowed: number): number {
  let flags = 0;
  for (;;) {
    const flag = (FLAGS.get(cursor.word) ?? 0) & allowed;
    if (flag === 0) return flags;
    flags |= flag;
    cursor.next();
  }
}
