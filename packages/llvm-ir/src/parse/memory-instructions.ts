/** Reads the instructions that touch memory. Each function starts after the opcode. */
import type { IrAtomicity, IrOrdering, IrValue } from "../model/code.ts";
import { IrFlag } from "../model/opcodes.ts";
import { scalarTypeOf, type IrType } from "../model/types.ts";
import { readAlignment } from "./attributes.ts";
import type { Cursor } from "./cursor.ts";
import type { Locals } from "./locals.ts";
import { acceptOperandComma, readFlags, readNextValue, readTypedValue, type Operation } from "./operation.ts";
import { readAddressSpace, readSizedType } from "./types.ts";

const LOAD_ORDERINGS: readonly IrOrdering[] = ["unordered", "monotonic", "acquire", "seq_cst"];
const STORE_ORDERINGS: readonly IrOrdering[] = ["unordered", "monotonic", "release", "seq_cst"];
const FENCE_ORDERINGS: readonly IrOrdering[] = ["acquire", "release", "acq_rel", "seq_cst"];
const UPDATE_ORDERINGS: readonly IrOrdering[] = ["monotonic", ...FENCE_ORDERINGS];
const FAILURE_ORDERINGS: readonly IrOrdering[] = ["monotonic", "acquire", "seq_cst"];
const INTEGER_UPDATES = new Set(
  "add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split(" "),
);
const FLOAT_UPDATES = new Set(["fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"]);
const MIN_ATOMIC_BITS = 8;

export function readAlloca(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  let addressSpace = 0;
  cursor.acceptWord("inalloca");
  cursor.acceptWord("swifterror");
  operation.elementType = readSizedType(cursor);
  while (acceptOperandComma(cursor)) {
    const { start } = cursor;
    if (cursor.acceptWord("align")) operation.align = readAlignment(cursor);
    else if (cursor.word === "addrspace") addressSpace = readAddressSpace(cursor);
    else {
      operation.operands = [readTypedValue(locals)];
      if (operation.operands[0].type.kind !== "integer")
        throw cursor.error("the count of elements must be an integer", start);
    }
  }
  operation.type = cursor.types.pointer(addressSpace);
}

export function readLoad(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const isAtomic = cursor.acceptWord("atomic");
  if (cursor.acceptWord("volatile")) operation.flags = IrFlag.volatile;
  const { start } = cursor;
  operation.type = readSizedType(cursor);
  cursor.expect(",");
  operation.operands = [readPointer(locals)];
  if (isAtomic) {
    checkAtomicType(cursor, operation.type, start);
    operation.atomicity = readAtomicity(cursor, LOAD_ORDERINGS);
  }
  readTrailingAlignment(cursor, operation);
}

export function readStore(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const isAtomic = cursor.acceptWord("atomic");
  if (cursor.acceptWord("volatile")) operation.flags = IrFlag.volatile;
  const { start } = cursor;
  const value = locals.value(readSizedType(cursor));
  cursor.expect(",");
  operation.operands = [value, readPointer(locals)];
  if (isAtomic) {
    checkAtomicType(cursor, value.type, start);
    operation.atomicity = readAtomicity(cursor, STORE_ORDERINGS);
  }
  readTrailingAlignment(cursor, operation);
}

export function readFence({ cursor }: Locals, operation: Operation): void {
  operation.atomicity = readAtomicity(cursor, FENCE_ORDERINGS);
}

export function readCompareExchange(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  operation.flags = readFlags(cursor, IrFlag.weak | IrFlag.volatile);
  const { start } = cursor;
  const operands = [readPointer(locals), readNextValue(locals), readNextValue(locals)];
  const { type } = operands[1];
  if (operands[2].type !== type || (type.kind !== "integer" && type.kind !== "pointer")) {
    throw cursor.error("'cmpxchg' needs two integers or pointers of one type", start);
  }
  checkAtomicType(cursor, type, start);
  operation.operands = operands;
  operation.type = cursor.types.struct([type, cursor.types.boolean], false);
  operation.atomicity = {
    ...readAtomicity(cursor, UPDATE_ORDERINGS),
    failureOrdering: readOrdering(cursor, FAILURE_ORDERINGS),
  };
  readTrailingAlignment(cursor, operation);
}

export function readAtomicUpdate(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  operation.flags = readFlags(cursor, IrFlag.volatile);
  const { start, word } = cursor;
  if (word !== "xchg" && !INTEGER_UPDATES.has(word) && !FLOAT_UPDATES.has(word))
    throw cursor.error("expected an operation of 'atomicrmw'");
  operation.predicate = cursor.takeWord();
  operation.operands = [readPointer(locals), readNextValue(locals)];
  const { type } = operation.operands[1];
  const fits = FLOAT_UPDATES.has(word)
    ? scalarTypeOf(type).kind === "float"
    : word === "xchg" || type.kind === "integer";
  if (!fits) throw cursor.error(`'atomicrmw ${word}' does not work on '${type.text}'`, start);
  checkAtomicType(cursor, type, start);
  operation.type = type;
  operation.atomicity = readAtomicity(cursor, UPDATE_ORDERINGS);
  readTrailingAlignment(cursor, operation);
}

function readPointer(locals: Locals): IrValue {
  const { start } = locals.cursor;
  const pointer = readTypedValue(locals);
  if (pointer.type.kind !== "pointer")
    throw locals.cursor.error(`expected a pointer, not '${pointer.type.text}'`, start);
  return pointer;
}

function checkAtomicType(cursor: Cursor, type: IrType, offset: number): void {
  const element = scalarTypeOf(type);
  const bits = "bits" in element ? element.bits * (type.kind === "vector" ? type.length : 1) : 0;
  if (element.kind === "pointer" || (bits >= MIN_ATOMIC_BITS && (bits & (bits - 1)) === 0)) return;
  throw cursor.error(`an atomic access cannot have the type '${type.text}'`, offset);
}

function readAtomicity(cursor: Cursor, orderings: readonly IrOrdering[]): IrAtomicity {
  let scope = "";
  if (cursor.acceptWord("syncscope")) {
    cursor.expect("(");
    scope = cursor.takeString();
    cursor.expect(")");
  }
  return { ordering: readOrdering(cursor, orderings), failureOrdering: undefined, scope };
}

function readOrdering(cursor: Cursor, orderings: readonly IrOrdering[]): IrOrdering {
  const ordering = orderings.find((each) => each === cursor.word);
  if (!ordering) throw cursor.error(`expected one of these orderings: ${orderings.join(", ")}`);
  cursor.next();
  return ordering;
}

function readTrailingAlignment(cursor: Cursor, operation: Operation): void {
  if (!acceptOperandComma(cursor)) return;
  cursor.expectWord("align");
  operation.align = readAlignment(cursor);
}
