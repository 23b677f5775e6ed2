/** The rules of the operations that compute a value from their operands alone. */
import type { IrValue } from "../model/code.ts";
import { IrFlag, type IrBinaryOpcode, type IrCastOpcode } from "../model/opcodes.ts";
import { FAST_MATH, type Operation } from "../model/operation.ts";
import { isSized, type TypeTable } from "../model/type-table.ts";
import { memberTypeOf, scalarTypeOf, type IrType } from "../model/types.ts";
import type { Rule } from "./rule.ts";

type Kind = IrType["kind"];

const WRAPS = IrFlag.nuw | IrFlag.nsw;

function hasPairOf(kind: Kind, { operands }: Operation): boolean {
  return operands[0].type === operands[1].type && scalarTypeOf(operands[0].type).kind === kind;
}

function binary(kind: Kind, flags: number): Rule {
  const check: Rule["check"] = (operation) => {
    operation.type = operation.operands[0].type;
    return hasPairOf(kind, operation)
      ? undefined
      : `'${operation.opcode}' needs two ${kind} operands of one type`;
  };
  return { flags, check };
}

function comparison(kinds: readonly Kind[], flags: number): Rule {
  const check: Rule["check"] = (operation, types) => {
    operation.type = types.shapedLike(operation.operands[0].type, types.boolean);
    return kinds.some((kind) => hasPairOf(kind, operation))
      ? undefined
      : `'${operation.opcode}' needs two ${kinds.join(" or ")} operands of one type`;
  };
  return { flags, check };
}

function lengthOf(type: IrType): number {
  return type.kind === "vector" ? type.length : 0;
}

/** An integer's or a float's width; a pointer's address space. */
function measureOf(type: IrType): number {
  return type.kind === "pointer" ? type.addressSpace : "bits" in type ? type.bits : NaN;
}

function cast(flags: number, isValid: (from: IrType, to: IrType) => boolean): Rule {
  const check: Rule["check"] = ({ opcode, operands, type }) =>
    isValid(operands[0].type, type)
      ? undefined
      : `'${opcode}' cannot turn '${operands[0].type.text}' into '${type.text}'`;
  return { flags, check };
}

/** A cast of each element, whose widths or address spaces must stand in the given relation. */
function elementCast(
  source: Kind,
  result: Kind,
  flags = 0,
  relation?: (from: number, to: number) => boolean,
): Rule {
  return cast(flags, (fromType, toType) => {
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

function checkNegation(operation: Operation): string | undefined {
  checkFreeze(operation);
  return scalarTypeOf(operation.type).kind === "float" ? undefined : "'fneg' needs a float operand";
}

function checkFreeze(operation: Operation): undefined {
  operation.type = operation.operands[0].type;
}

function checkSelect(operation: Operation, types: TypeTable): string | undefined {
  const { operands } = operation;
  const { type } = operands[1];
  operation.type = type;
  if (operands[2].type !== type) return "the two values of a 'select' must have one type";
  const isCondition =
    operands[0].type === types.boolean || operands[0].type === types.shapedLike(type, types.boolean);
  return isCondition
    ? undefined
    : "the condition of a 'select' must be 'i1', or a vector of it as long as the values";
}

function checkElementPointer(operation: Operation, types: TypeTable): string | undefined {
  const { operands, elementType = types.void } = operation;
  const base = operands[0].type;
  if (scalarTypeOf(base).kind !== "pointer") return "'getelementptr' needs a pointer";
  let shape = base;
  let indexed: IrType | undefined = elementType;
  for (let place = 1; place < operands.length; place++) {
    const index = operands[place];
    if (scalarTypeOf(index.type).kind !== "integer") return "an index must be an integer";
    if (index.type.kind === "vector") {
      if (shape.kind === "vector" && shape.length !== index.type.length)
        return "these vectors differ in length";
      shape = index.type;
    }
    if (place > 1) indexed = indexInto(indexed, index);
    if (!indexed || !isSized(indexed)) return `these indices do not fit '${elementType.text}'`;
  }
  operation.type = shape === base ? shape : types.shapedLike(shape, scalarTypeOf(base));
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

function checkExtractElement(operation: Operation): string | undefined {
  const { operands } = operation;
  operation.type = scalarTypeOf(operands[0].type);
  return operands[0].type.kind === "vector" && operands[1].type.kind === "integer"
    ? undefined
    : "'extractelement' needs a vector and an integer";
}

function checkInsertElement(operation: Operation): string | undefined {
  const { operands } = operation;
  const { type } = operands[0];
  operation.type = type;
  const fits =
    type.kind === "vector" && type.element === operands[1].type && operands[2].type.kind === "integer";
  return fits ? undefined : "'insertelement' needs a vector, an element of it and an integer";
}

/** The mask, which is read as a third operand, becomes the `indices`. */
function checkShuffle(operation: Operation, types: TypeTable): string | undefined {
  const { 0: first, 1: second, 2: mask } = operation.operands;
  const { type } = first;
  if (type.kind !== "vector" || second.type !== type) return "'shufflevector' needs two vectors of one type";
  const indices = maskIndices(mask);
  if (!indices?.every((index) => index < 2 * type.length))
    return "a shuffle's mask must be a constant vector of indices into its operands";
  operation.operands = [first, second];
  operation.indices = indices;
  operation.type = types.shapedLike(mask.type, type.element);
  return undefined;
}

function maskIndices(mask: IrValue): number[] | undefined {
  const { type, kind } = mask;
  if (type.kind !== "vector" || type.element.text !== "i32") return undefined;
  if (kind === "aggregate")
    return mask.elements.map((each) => (each.kind === "number" ? Number(each.bits) : -1));
  if (kind !== "zero" && kind !== "undef" && kind !== "poison") return undefined;
  return new Array<number>(type.length).fill(kind === "zero" ? 0 : -1);
}

function memberAt(aggregate: IrType, indices: readonly number[]): IrType | undefined {
  let type = indices.length > 0 ? aggregate : undefined;
  for (const index of indices) type = type && type.kind !== "vector" ? memberTypeOf(type, index) : undefined;
  return type;
}

function checkExtractValue(operation: Operation): string | undefined {
  const { type } = operation.operands[0];
  const member = memberAt(type, operation.indices);
  if (!member) return `'${type.text}' has no such member`;
  operation.type = member;
  return undefined;
}

function checkInsertValue(operation: Operation): string | undefined {
  const { 0: aggregate, 1: value } = operation.operands;
  operation.type = aggregate.type;
  const fits = memberAt(aggregate.type, operation.indices) === value.type;
  return fits ? undefined : `'${aggregate.type.text}' has no '${value.type.text}' at these indices`;
}

const narrower = (from: number, to: number): boolean => to < from;
const wider = (from: number, to: number): boolean => to > from;

export const BINARY_RULES: Readonly<Record<IrBinaryOpcode, Rule>> = {
  add: binary("integer", WRAPS),
  sub: binary("integer", WRAPS),
  mul: binary("integer", WRAPS),
  shl: binary("integer", WRAPS),
  udiv: binary("integer", IrFlag.exact),
  sdiv: binary("integer", IrFlag.exact),
  lshr: binary("integer", IrFlag.exact),
  ashr: binary("integer", IrFlag.exact),
  urem: binary("integer", 0),
  srem: binary("integer", 0),
  and: binary("integer", 0),
  xor: binary("integer", 0),
  or: binary("integer", IrFlag.disjoint),
  fadd: binary("float", FAST_MATH),
  fsub: binary("float", FAST_MATH),
  fmul: binary("float", FAST_MATH),
  fdiv: binary("float", FAST_MATH),
  frem: binary("float", FAST_MATH),
};

export const CAST_RULES: Readonly<Record<IrCastOpcode, Rule>> = {
  trunc: elementCast("integer", "integer", WRAPS, narrower),
  zext: elementCast("integer", "integer", IrFlag.nneg, wider),
  sext: elementCast("integer", "integer", 0, wider),
  fptrunc: elementCast("float", "float", FAST_MATH, narrower),
  fpext: elementCast("float", "float", FAST_MATH, wider),
  fptoui: elementCast("float", "integer"),
  fptosi: elementCast("float", "integer"),
  uitofp: elementCast("integer", "float", IrFlag.nneg),
  sitofp: elementCast("integer", "float"),
  ptrtoint: elementCast("pointer", "integer"),
  ptrtoaddr: elementCast("pointer", "integer"),
  inttoptr: elementCast("integer", "pointer"),
  addrspacecast: elementCast("pointer", "pointer", 0, (from, to) => from !== to),
  bitcast: cast(0, isBitCast),
};

export const COMPUTATION_RULES = {
  ...BINARY_RULES,
  ...CAST_RULES,
  icmp: comparison(["integer", "pointer"], IrFlag.samesign),
  fcmp: comparison(["float"], FAST_MATH),
  fneg: { flags: FAST_MATH, check: checkNegation },
  freeze: { flags: 0, check: checkFreeze },
  select: { flags: FAST_MATH, check: checkSelect },
  getelementptr: { flags: IrFlag.inbounds | IrFlag.nusw | IrFlag.nuw, check: checkElementPointer },
  extractelement: { flags: 0, check: checkExtractElement },
  insertelement: { flags: 0, check: checkInsertElement },
  shufflevector: { flags: 0, check: checkShuffle },
  extractvalue: { flags: 0, check: checkExtractValue },
  insertvalue: { flags: 0, check: checkInsertValue },
};
