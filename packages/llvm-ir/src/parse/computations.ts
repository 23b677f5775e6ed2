/**
 * Reads the operations that compute a value from their operands alone. They are written alike as instructions and
 * as constant expressions, but for the latter's parentheses and repeated types.
 */
import { BINARY_RULES, CAST_RULES, COMPUTATION_RULES } from "../check/computations.ts";
import type { Rule } from "../check/rule.ts";
import type { IrValue } from "../model/code.ts";
import type { IrOpcode } from "../model/opcodes.ts";
import { FLOAT_PREDICATES, INTEGER_PREDICATES, Operation } from "../model/operation.ts";
import type { Cursor } from "./cursor.ts";
import {
  acceptOperandComma,
  readFlags,
  readNextValue,
  readTypedValue,
  type OperandReader,
} from "./operands.ts";
import { readType } from "./types.ts";

type Syntax = (reader: OperandReader, operation: Operation, isConstant: boolean) => IrValue[];
type ComputationOpcode = keyof typeof COMPUTATION_RULES;

export interface Computation extends Rule {
  readonly opcode: IrOpcode;
  readonly predicates: readonly string[] | undefined;
  readonly readOperands: Syntax;
}

const readOne: Syntax = (reader) => [readTypedValue(reader)];
const readTwo: Syntax = (reader) => [readTypedValue(reader), readNextValue(reader)];
const readThree: Syntax = (reader) => [readTypedValue(reader), readNextValue(reader), readNextValue(reader)];

const readPair: Syntax = (reader, _, isConstant) => {
  const first = readTypedValue(reader);
  reader.cursor.expect(",");
  return [first, isConstant ? readTypedValue(reader) : reader.value(first.type)];
};

const readCast: Syntax = (reader, operation) => {
  const value = readTypedValue(reader);
  reader.cursor.expectWord("to");
  operation.type = readType(reader.cursor);
  return [value];
};

const readElementPointer: Syntax = (reader, operation) => {
  const { cursor } = reader;
  operation.elementType = readType(cursor);
  const operands = [readNextValue(reader)];
  while (acceptOperandComma(cursor)) {
    cursor.acceptWord("inrange");
    operands.push(readTypedValue(reader));
  }
  return operands;
};

function readMask(reader: OperandReader): IrValue {
  const { cursor } = reader;
  cursor.expect(",");
  const type = readType(cursor);
  const { start } = cursor;
  if (!cursor.at("<")) return reader.value(type);
  const mask = cursor.readRepeated(cursor.scope.shuffleMasks, ">", () => reader.value(type));
  if (mask.type === type) return mask;
  // The text was seen with another type, so reading it finds the fault.
  cursor.seek(start);
  return reader.value(type);
}

function withIndices(readValues: Syntax): Syntax {
  return (reader, operation, isConstant) => {
    const operands = readValues(reader, operation, isConstant);
    operation.indices = readIndices(reader.cursor);
    return operands;
  };
}

function readIndices(cursor: Cursor): number[] {
  const indices: number[] = [];
  while (acceptOperandComma(cursor)) indices.push(cursor.takeCount());
  return indices;
}

function row(
  opcode: ComputationOpcode,
  readOperands: Syntax,
  predicates?: readonly string[],
): [string, Computation] {
  return [opcode, { opcode, ...COMPUTATION_RULES[opcode], predicates, readOperands }];
}

function rows<Opcode extends ComputationOpcode>(
  rules: Record<Opcode, Rule>,
  readOperands: Syntax,
): [string, Computation][] {
  return (Object.keys(rules) as Opcode[]).map((opcode) => row(opcode, readOperands));
}

export const COMPUTATIONS: ReadonlyMap<string, Computation> = new Map([
  ...rows(BINARY_RULES, readPair),
  ...rows(CAST_RULES, readCast),
  row("icmp", readPair, INTEGER_PREDICATES),
  row("fcmp", readPair, FLOAT_PREDICATES),
  row("fneg", readOne),
  row("freeze", readOne),
  row("select", readThree),
  row("getelementptr", readElementPointer),
  row("extractelement", readTwo),
  row("insertelement", readThree),
  row("shufflevector", (reader) => [readTypedValue(reader), readNextValue(reader), readMask(reader)]),
  row("extractvalue", withIndices(readOne)),
  row("insertvalue", withIndices(readTwo)),
]);

/** Reads a computation, from its opcode on. */
export function readComputation(
  reader: OperandReader,
  computation: Computation,
  isConstant: boolean,
): Operation {
  const { cursor } = reader;
  const { start } = cursor;
  const operation = new Operation(computation.opcode, cursor.types.void);
  cursor.next();
  if (computation.flags !== 0) operation.flags = readFlags(cursor, computation.flags);
  if (computation.predicates) {
    if (!computation.predicates.includes(cursor.word))
      throw cursor.error(`expected a predicate of '${computation.opcode}'`);
    operation.predicate = cursor.takeWord();
  }
  if (isConstant) {
    if (cursor.acceptWord("inrange") && cursor.at("(")) cursor.skipBrackets();
    cursor.expect("(");
  }
  operation.operands = computation.readOperands(reader, operation, isConstant);
  const fault = computation.check(operation, cursor.types);
  if (fault !== undefined) throw cursor.error(fault, start);
  if (isConstant) cursor.expect(")");
  return operation;
}
