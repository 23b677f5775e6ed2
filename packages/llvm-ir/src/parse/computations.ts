/**
 * Reads and checks the operations that compute a value from their operands alone. They are written alike as
 * instructions and as constant expressions, but for the latter's parentheses and repeated types.
 */
import type { IrValue } from "../model/code.ts";
import { IrFlag, type IrCastOpcode, type IrOpcode } from "../model/opcodes.ts";
import { memberTypeOf, scalarTypeOf, type IrType } from "../model/types.ts";
import type { Cursor } from "./cursor.ts";
import {
  acceptOperandComma,
  FAST_MATH,
  Operation,
  readFlags,
  readNextValue,
  readTypedValue,
  type OperandReader,
} from "./operation.ts";
import { isSized, readType } from "./types.ts";

export interface Computation {
  readonly opcode: IrOpcode;
  /** The flags that may follow the opcode. */
  readonly flags: number;
  readonly predicates?: ReadonlySet<string>;
  /** Reads the operands and sets the result's type. Gives what is wrong with them, if anything. */
  readonly read: (reader: OperandReader, operation: Operation, isConstant: boolean) => string | undefined;
}

type Kind = IrType["kind"];

const WRAPS = IrFlag.nuw | IrFlag.nsw;
const INTEGER_PREDICATES = new Set("eq ne ugt uge ult ule sgt sge slt sle".split(" "));
const FLOAT_PREDICATES = new Set(
  "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(" "),
);

function readPair(reader: OperandReader, operation: Operation, isConstant: boolean): IrType | undefined {
  const first = readTypedValue(reader);
  reader.cursor.expect(",");
  const second = isConstant ? readTypedValue(reader) : reader.value(first.type);
  operation.operands = [first, second];
  return first.type === second.type ? first.type : undefined;
}

function binary(opcode: IrOpcode, kind: Kind, flags: number): Computation {
  const read: Computation["read"] = (reader, operation, isConstant) => {
    const type = readPair(reader, operation, isConstant);
    if (!type || scalarTypeOf(type).kind !== kind)
      return `'${opcode}' needs two ${kind} operands of one type`;
    operation.type = type;
    return undefined;
  };
  return { opcode, flags, read };
}

function comparison(
  opcode: IrOpcode,
  kinds: readonly Kind[],
  flags: number,
  predicates: ReadonlySet<string>,
): Computation {
  const read: Computation["read"] = (reader, operation, isConstant) => {
    const type = readPair(reader, operation, isConstant);
    if (!type || !kinds.includes(scalarTypeOf(type).kind))
      return `'${opcode}' needs two ${kinds.join(" or ")} operands of one type`;
    const { types } = reader.cursor;
    operation.type = types.shapedLike(type, types.boolean);
    return undefined;
  };
  return { opcode, flags, predicates, read };
}

function lengthOf(type: IrType): number {
  return type.kind === "vector" ? type.length : 0;
}

/** An integer's or a float's width; a pointer's address space. */
function measureOf(type: IrType): number {
  return type.kind === "pointer" ? type.addressSpace : "bits" in type ? type.bits : NaN;
}

function cast(
  opcode: IrCastOpcode,
  flags: number,
  isValid: (from: IrType, to: IrType) => boolean,
): Computation {
  const read: Computation["read"] = (reader, operation) => {
    const value = readTypedValue(reader);
    reader.cursor.expectWord("to");
    operation.operands = [value];
    operation.type = readType(reader.cursor);
    return isValid(value.type, operation.type)
      ? undefined
      : `'${opcode}' cannot turn '${value.type.text}' into '${operation.type.text}'`;
  };
  return { opcode, flags, read };
}

/** A cast of each element, whose widths or address spaces must stand in the given relation. */
function elementCast(
  opcode: IrCastOpcode,
  source: Kind,
  result: Kind,
  flags = 0,
  relation?: (from: number, to: number) => boolean,
): Computation {
  return cast(opcode, flags, (fromType, toType) => {
    const from = scalarTypeOf(fromType);
    const to = scalarTypeOf(toType);
    return (
      lengthOf(fromType) === lengthOf(toType) &&
      from.kind === source &&
      to.kind === result &&
      (!relation || relation(measureOf(from), measureOf(to)))
    );
  });
}

function isBitCast(fromType: IrType, toType: IrType): boolean {
  const from = scalarTypeOf(fromType);
  const to = scalarTypeOf(toType);
  const fromCount = lengthOf(fromType) || 1;
  const toCount = lengthOf(toType) || 1;
  if (from.kind === "pointer" || to.kind === "pointer") return from === to && fromCount === toCount;
  return fromCount * measureOf(from) === toCount * measureOf(to);
}

function readNegation(reader: OperandReader, operation: Operation): string | undefined {
  readFreeze(reader, operation);
  return scalarTypeOf(operation.type).kind === "float" ? undefined : "'fneg' needs a float operand";
}

function readFreeze(reader: OperandReader, operation: Operation): undefined {
  const value = readTypedValue(reader);
  operation.operands = [value];
  operation.type = value.type;
}

function readSelect(reader: OperandReader, operation: Operation): string | undefined {
  const operands = [readTypedValue(reader), readNextValue(reader), readNextValue(reader)];
  const { types } = reader.cursor;
  const { type } = operands[1];
  operation.operands = operands;
  operation.type = type;
  if (operands[2].type !== type) return "the two values of a 'select' must have one type";
  const isCondition =
    operands[0].type === types.boolean || operands[0].type === types.shapedLike(type, types.boolean);
  return isCondition
    ? undefined
    : "the condition of a 'select' must be 'i1', or a vector of it as long as the values";
}

function readElementPointer(reader: OperandReader, operation: Operation): string | undefined {
  const { cursor } = reader;
  const elementType = readType(cursor);
  const base = readNextValue(reader);
  const operands = [base];
  operation.operands = operands;
  operation.elementType = elementType;
  if (scalarTypeOf(base.type).kind !== "pointer") return "'getelementptr' needs a pointer";
  let shape = base.type;
  let indexed: IrType | undefined = elementType;
  while (acceptOperandComma(cursor)) {
    cursor.acceptWord("inrange");
    const index = readTypedValue(reader);
    if (scalarTypeOf(index.type).kind !== "integer") return "an index must be an integer";
    if (index.type.kind === "vector") {
      if (shape.kind === "vector" && shape.length !== index.type.length)
        return "these vectors differ in length";
      shape = index.type;
    }
    if (operands.push(index) > 2) indexed = indexInto(indexed, index);
    if (!indexed || !isSized(indexed)) return `these indices do not fit '${elementType.text}'`;
  }
  operation.type = shape === base.type ? shape : cursor.types.shapedLike(shape, scalarTypeOf(base.type));
  return undefined;
}

function indexInto(type: IrType, index: IrValue): IrType | undefined {
  if (type.kind !== "struct") return "element" in type ? type.element : undefined;
  const field = index.kind === "aggregate" ? index.elements[0] : index;
  return field.kind === "number"
    ? type.fields[Number(field.bits)]
    : field.kind === "zero"
      ? type.fields[0]
      : undefined;
}

function readExtractElement(reader: OperandReader, operation: Operation): string | undefined {
  const vector = readTypedValue(reader);
  const index = readNextValue(reader);
  operation.operands = [vector, index];
  operation.type = scalarTypeOf(vector.type);
  return vector.type.kind === "vector" && index.type.kind === "integer"
    ? undefined
    : "'extractelement' needs a vector and an integer";
}

function readInsertElement(reader: OperandReader, operation: Operation): string | undefined {
  const operands = [readTypedValue(reader), readNextValue(reader), readNextValue(reader)];
  const { type } = operands[0];
  operation.operands = operands;
  operation.type = type;
  const fits =
    type.kind === "vector" && type.element === operands[1].type && operands[2].type.kind === "integer";
  return fits ? undefined : "'insertelement' needs a vector, an element of it and an integer";
}

function readShuffle(reader: OperandReader, operation: Operation): string | undefined {
  const first = readTypedValue(reader);
  const second = readNextValue(reader);
  const mask = readMask(reader);
  const { type } = first;
  if (type.kind !== "vector" || second.type !== type) return "'shufflevector' needs two vectors of one type";
  const indices = maskIndices(mask);
  if (!indices?.every((index) => index < 2 * type.length))
    return "a shuffle's mask must be a constant vector of indices into its operands";
  operation.operands = [first, second];
  operation.indices = indices;
  operation.type = reader.cursor.types.shapedLike(mask.type, type.element);
  return undefined;
}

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

function maskIndices(mask: IrValue): number[] | undefined {
  const { type, kind } = mask;
  if (type.kind !== "vector" || type.element.text !== "i32") return undefined;
  if (kind === "aggregate")
    return mask.elements.map((each) => (each.kind === "number" ? Number(each.bits) : -1));
  if (kind !== "zero" && kind !== "undef" && kind !== "poison") return undefined;
  return new Array<number>(type.length).fill(kind === "zero" ? 0 : -1);
}

/** Reads the indices of a member, and gives its type. */
function readMemberPath(cursor: Cursor, operation: Operation, aggregate: IrType): IrType | undefined {
  const indices: number[] = [];
  let type: IrType | undefined = aggregate;
  while (type && acceptOperandComma(cursor)) {
    const index = cursor.takeCount();
    indices.push(index);
    type = type.kind === "vector" ? undefined : memberTypeOf(type, index);
  }
  operation.indices = indices;
  return indices.length > 0 ? type : undefined;
}

function readExtractValue(reader: OperandReader, operation: Operation): string | undefined {
  const aggregate = readTypedValue(reader);
  const member = readMemberPath(reader.cursor, operation, aggregate.type);
  if (!member) return `'${aggregate.type.text}' has no such member`;
  operation.operands = [aggregate];
  operation.type = member;
  return undefined;
}

function readInsertValue(reader: OperandReader, operation: Operation): string | undefined {
  const aggregate = readTypedValue(reader);
  const value = readNextValue(reader);
  operation.operands = [aggregate, value];
  operation.type = aggregate.type;
  const fits = readMemberPath(reader.cursor, operation, aggregate.type) === value.type;
  return fits ? undefined : `'${aggregate.type.text}' has no '${value.type.text}' at these indices`;
}

const narrower = (from: number, to: number): boolean => to < from;
const wider = (from: number, to: number): boolean => to > from;

const ALL: readonly Computation[] = [
  ...(["add", "sub", "mul", "shl"] as const).map((opcode) => binary(opcode, "integer", WRAPS)),
  ...(["udiv", "sdiv", "lshr", "ashr"] as const).map((opcode) => binary(opcode, "integer", IrFlag.exact)),
  ...(["urem", "srem", "and", "xor"] as const).map((opcode) => binary(opcode, "integer", 0)),
  binary("or", "integer", IrFlag.disjoint),
  ...(["fadd", "fsub", "fmul", "fdiv", "frem"] as const).map((opcode) => binary(opcode, "float", FAST_MATH)),
  comparison("icmp", ["integer", "pointer"], IrFlag.samesign, INTEGER_PREDICATES),
  comparison("fcmp", ["float"], FAST_MATH, FLOAT_PREDICATES),
  elementCast("trunc", "integer", "integer", WRAPS, narrower),
  elementCast("zext", "integer", "integer", IrFlag.nneg, wider),
  elementCast("sext", "integer", "integer", 0, wider),
  elementCast("fptrunc", "float", "float", FAST_MATH, narrower),
  elementCast("fpext", "float", "float", FAST_MATH, wider),
  elementCast("fptoui", "float", "integer"),
  elementCast("fptosi", "float", "integer"),
  elementCast("uitofp", "integer", "float", IrFlag.nneg),
  elementCast("sitofp", "integer", "float"),
  elementCast("ptrtoint", "pointer", "integer"),
  elementCast("ptrtoaddr", "pointer", "integer"),
  elementCast("inttoptr", "integer", "pointer"),
  elementCast("addrspacecast", "pointer", "pointer", 0, (from, to) => from !== to),
  cast("bitcast", 0, isBitCast),
  { opcode: "fneg", flags: FAST_MATH, read: readNegation },
  { opcode: "freeze", flags: 0, read: readFreeze },
  { opcode: "select", flags: FAST_MATH, read: readSelect },
  { opcode: "getelementptr", flags: IrFlag.inbounds | IrFlag.nusw | IrFlag.nuw, read: readElementPointer },
  { opcode: "extractelement", flags: 0, read: readExtractElement },
  { opcode: "insertelement", flags: 0, read: readInsertElement },
  { opcode: "shufflevector", flags: 0, read: readShuffle },
  { opcode: "extractvalue", flags: 0, read: readExtractValue },
  { opcode: "insertvalue", flags: 0, read: readInsertValue },
];

export const COMPUTATIONS: ReadonlyMap<string, Computation> = new Map(ALL.map((each) => [each.opcode, each]));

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
    if (!computation.predicates.has(cursor.word))
      throw cursor.error(`expected a predicate of '${computation.opcode}'`);
    operation.predicate = cursor.takeWord();
  }
  if (isConstant) {
    if (cursor.acceptWord("inrange") && cursor.at("(")) cursor.skipBrackets();
    cursor.expect("(");
  }
  const fault = computation.read(reader, operation, isConstant);
  if (fault !== undefined) throw cursor.error(fault, start);
  if (isConstant) cursor.expect(")");
  return operation;
}
