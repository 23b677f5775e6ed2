/** Reads the instructions that touch memory. Each function starts after the opcode. */
import type { IrAtomicity, IrOrdering } from "../model/code.ts";
import { IrFlag } from "../model/opcodes.ts";
import { ATOMIC_UPDATES, ORDERINGS, type Operation } from "../model/operation.ts";
import { readAlignment } from "./attributes.ts";
import type { Cursor } from "./cursor.ts";
import type { Locals } from "./locals.ts";
import { acceptOperandComma, readFlags, readNextValue, readTypedValue } from "./operands.ts";
import { readAddressSpace, readType } from "./types.ts";

export function readAlloca(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  let addressSpace = 0;
  cursor.acceptWord("inalloca");
  cursor.acceptWord("swifterror");
  operation.elementType = readType(cursor);
  while (acceptOperandComma(cursor)) {
    if (cursor.acceptWord("align")) operation.align = readAlignment(cursor);
    else if (cursor.word === "addrspace") addressSpace = readAddressSpace(cursor);
    else operation.operands = [readTypedValue(locals)];
  }
  operation.type = cursor.types.pointer(addressSpace);
}

/** A `load` or a `store`. */
export function readAccess(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const isAtomic = cursor.acceptWord("atomic");
  if (cursor.acceptWord("volatile")) operation.flags = IrFlag.volatile;
  if (operation.opcode === "load") {
    operation.type = readType(cursor);
    operation.operands = [readNextValue(locals)];
  } else operation.operands = [readTypedValue(locals), readNextValue(locals)];
  if (isAtomic) operation.atomicity = readAtomicity(cursor);
  readTrailingAlignment(cursor, operation);
}

export function readFence({ cursor }: Locals, operation: Operation): void {
  operation.atomicity = readAtomicity(cursor);
}

export function readCompareExchange(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  operation.flags = readFlags(cursor, IrFlag.weak | IrFlag.volatile);
  operation.operands = [readTypedValue(locals), readNextValue(locals), readNextValue(locals)];
  operation.atomicity = { ...readAtomicity(cursor), failureOrdering: readOrdering(cursor) };
  readTrailingAlignment(cursor, operation);
}

export function readAtomicUpdate(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  operation.flags = readFlags(cursor, IrFlag.volatile);
  if (!ATOMIC_UPDATES.includes(cursor.word)) throw cursor.error("expected an operation of 'atomicrmw'");
  operation.predicate = cursor.takeWord();
  operation.operands = [readTypedValue(locals), readNextValue(locals)];
  operation.atomicity = readAtomicity(cursor);
  readTrailingAlignment(cursor, operation);
}

function readAtomicity(cursor: Cursor): IrAtomicity {
  let scope = "";
  if (cursor.acceptWord("syncscope")) {
    cursor.expect("(");
    scope = cursor.takeString();
    cursor.expect(")");
  }
  return { ordering: readOrdering(cursor), failureOrdering: undefined, scope };
}

function readOrdering(cursor: Cursor): IrOrdering {
  const ordering = ORDERINGS.find((each) => each === cursor.word);
  if (!ordering) throw cursor.error("expected an ordering, such as 'monotonic'");
  cursor.next();
  return ordering;
}

function readTrailingAlignment(cursor: Cursor, operation: Operation): void {
  if (!acceptOperandComma(cursor)) return;
  cursor.expectWord("align");
  operation.align = readAlignment(cursor);
}
