/** What instructions and constant expressions are made in. */
import type { IrAtomicity, IrCallSite, IrDebugRecord, IrInstruction, IrValue } from "../model/code.ts";
import type { IrAttachments, IrMetadataNode } from "../model/metadata.ts";
import { IrFlag, type IrOpcode } from "../model/opcodes.ts";
import type { IrType } from "../model/types.ts";
import type { Cursor } from "./cursor.ts";
import { readType } from "./types.ts";

export const NONE: readonly never[] = [];
const NO_ATTACHMENTS: IrAttachments = new Map();

/** One class for all opcodes, so that code that walks instructions sees one shape. */
export class Operation implements IrInstruction {
  readonly kind = "instruction";
  id = 0;
  name: string | undefined = undefined;
  block = 0;
  operands: readonly IrValue[] = NONE;
  targets: readonly number[] = NONE;
  flags = 0;
  predicate = "";
  elementType: IrType | undefined = undefined;
  indices: readonly number[] = NONE;
  align: number | undefined = undefined;
  atomicity: IrAtomicity | undefined = undefined;
  call: IrCallSite | undefined = undefined;
  debugLocation: IrMetadataNode | undefined = undefined;
  metadata: IrAttachments = NO_ATTACHMENTS;
  debugRecords: readonly IrDebugRecord[] = NONE;
  line = 0;
  column = 0;

  constructor(
    readonly opcode: IrOpcode,
    public type: IrType,
  ) {}
}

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

export const FAST_MATH =
  IrFlag.nnan | IrFlag.ninf | IrFlag.nsz | IrFlag.arcp | IrFlag.contract | IrFlag.afn | IrFlag.reassoc;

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
