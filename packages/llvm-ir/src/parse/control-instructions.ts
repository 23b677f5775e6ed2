/** Reads terminators, phis and the instructions of exception handling. Each function starts after the opcode. */
import type { IrValue } from "../model/code.ts";
import { FAST_MATH, type Operation } from "../model/operation.ts";
import { readCall } from "./calls.ts";
import type { Locals } from "./locals.ts";
import { acceptOperandComma, readFlags, readTypedValue } from "./operands.ts";
import { readType } from "./types.ts";

function newTargets(operation: Operation): number[] {
  const targets: number[] = [];
  operation.targets = targets;
  return targets;
}

export function readReturn(locals: Locals, operation: Operation): void {
  const type = readType(locals.cursor);
  if (type.kind !== "void") operation.operands = [locals.value(type)];
}

export function readBranch(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const targets = newTargets(operation);
  if (cursor.word !== "label") {
    if (!cursor.acceptWord("i1")) throw cursor.error("expected 'label', or a condition of type 'i1'");
    operation.operands = [locals.value(cursor.types.boolean)];
    cursor.expect(",");
    locals.readLabel(targets);
    cursor.expect(",");
  }
  locals.readLabel(targets);
}

export function readSwitch(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const targets = newTargets(operation);
  const operands = [readTypedValue(locals)];
  cursor.expect(",");
  locals.readLabel(targets);
  cursor.expect("[");
  while (!cursor.accept("]")) {
    operands.push(readTypedValue(locals));
    cursor.expect(",");
    locals.readLabel(targets);
  }
  operation.operands = operands;
}

export function readPhi(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const targets = newTargets(operation);
  const operands: IrValue[] = [];
  operation.flags = readFlags(cursor, FAST_MATH);
  operation.type = readType(cursor);
  operation.operands = operands;
  if (!cursor.at("[")) return;
  do {
    cursor.expect("[");
    operands.push(locals.value(operation.type));
    cursor.expect(",");
    locals.readBlock(targets);
    cursor.expect("]");
  } while (acceptOperandComma(cursor));
}

function readLabelList(locals: Locals, targets: number[]): void {
  const { cursor } = locals;
  cursor.expect("[");
  if (cursor.accept("]")) return;
  do locals.readLabel(targets);
  while (cursor.accept(","));
  cursor.expect("]");
}

export function readIndirectBranch(locals: Locals, operation: Operation): void {
  operation.operands = [readTypedValue(locals)];
  locals.cursor.expect(",");
  readLabelList(locals, newTargets(operation));
}

/** `invoke` and `callbr`. */
export function readBranchingCall(locals: Locals, operation: Operation): void {
  const targets = newTargets(operation);
  readCall(locals, operation);
  locals.cursor.expectWord("to");
  locals.readLabel(targets);
  if (operation.opcode === "invoke") readUnwind(locals, targets);
  else readLabelList(locals, targets);
}

function readUnwind(locals: Locals, targets: number[]): void {
  const { cursor } = locals;
  cursor.expectWord("unwind");
  if (cursor.acceptWord("to")) cursor.expectWord("caller");
  else locals.readLabel(targets);
}

export function readResume(locals: Locals, operation: Operation): void {
  operation.operands = [readTypedValue(locals)];
}

export function readVariadicArgument(locals: Locals, operation: Operation): void {
  operation.operands = [readTypedValue(locals)];
  locals.cursor.expect(",");
  operation.type = readType(locals.cursor);
}

export function readLandingPad(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const clauses: IrValue[] = [];
  operation.type = readType(cursor);
  cursor.acceptWord("cleanup");
  while (cursor.acceptWord("catch") || cursor.acceptWord("filter")) clauses.push(readTypedValue(locals));
  operation.operands = clauses;
}

function readPadToken(locals: Locals, keyword: string): IrValue {
  locals.cursor.expectWord(keyword);
  return locals.value(locals.cursor.types.token);
}

/** `catchpad` and `cleanuppad`. */
export function readPad(locals: Locals, operation: Operation): void {
  const { cursor } = locals;
  const operands = [readPadToken(locals, "within")];
  cursor.expect("[");
  if (!cursor.at("]")) {
    do operands.push(readTypedValue(locals));
    while (cursor.accept(","));
  }
  cursor.expect("]");
  operation.operands = operands;
  operation.type = cursor.types.token;
}

export function readCatchSwitch(locals: Locals, operation: Operation): void {
  const targets = newTargets(operation);
  operation.operands = [readPadToken(locals, "within")];
  operation.type = locals.cursor.types.token;
  readLabelList(locals, targets);
  readUnwind(locals, targets);
}

export function readCatchReturn(locals: Locals, operation: Operation): void {
  operation.operands = [readPadToken(locals, "from")];
  locals.cursor.expectWord("to");
  locals.readLabel(newTargets(operation));
}

export function readCleanupReturn(locals: Locals, operation: Operation): void {
  operation.operands = [readPadToken(locals, "from")];
  readUnwind(locals, newTargets(operation));
}
