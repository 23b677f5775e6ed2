/** The rules of the instructions that are no computations. */
import type { IrOrdering, IrValue } from "../model/code.ts";
import { IrFlag, type IrOpcode } from "../model/opcodes.ts";
import { FAST_MATH, type Operation } from "../model/operation.ts";
import { isSized, type TypeTable } from "../model/type-table.ts";
import { scalarTypeOf, type IrFunctionType, type IrType } from "../model/types.ts";
import { COMPUTATION_RULES } from "./computations.ts";
import type { Rule } from "./rule.ts";

type Fault = string | undefined;

const LOAD_ORDERINGS: readonly IrOrdering[] = ["unordered", "monotonic", "acquire", "seq_cst"];
const STORE_ORDERINGS: readonly IrOrdering[] = ["unordered", "monotonic", "release", "seq_cst"];
const FENCE_ORDERINGS: readonly IrOrdering[] = ["acquire", "release", "acq_rel", "seq_cst"];
const UPDATE_ORDERINGS: readonly IrOrdering[] = ["monotonic", ...FENCE_ORDERINGS];
const FAILURE_ORDERINGS: readonly IrOrdering[] = ["monotonic", "acquire", "seq_cst"];
const MIN_ATOMIC_BITS = 8;

function sizeFault(type: IrType): Fault {
  return isSized(type) ? undefined : `'${type.text}' has no size`;
}

function pointerFault({ type }: IrValue): Fault {
  return type.kind === "pointer" ? undefined : `expected a pointer, not '${type.text}'`;
}

function orderingFault(ordering: IrOrdering | undefined, allowed: readonly IrOrdering[]): Fault {
  return ordering && allowed.includes(ordering)
    ? undefined
    : `expected one of these orderings: ${allowed.join(", ")}`;
}

function accessFault(
  { atomicity }: Operation,
  pointer: IrValue,
  type: IrType,
  orderings: readonly IrOrdering[],
): Fault {
  const fault = sizeFault(type) ?? pointerFault(pointer);
  if (fault !== undefined || !atomicity) return fault;
  const element = scalarTypeOf(type);
  const bits = "bits" in element ? element.bits * (type.kind === "vector" ? type.length : 1) : 0;
  const fits = element.kind === "pointer" || (bits >= MIN_ATOMIC_BITS && (bits & (bits - 1)) === 0);
  return fits
    ? orderingFault(atomicity.ordering, orderings)
    : `an atomic access cannot have the type '${type.text}'`;
}

function checkAlloca({ operands, elementType }: Operation, types: TypeTable): Fault {
  if (operands.some(({ type }) => type.kind !== "integer")) return "the count of elements must be an integer";
  return sizeFault(elementType ?? types.void);
}

function checkLoad(operation: Operation): Fault {
  return accessFault(operation, operation.operands[0], operation.type, LOAD_ORDERINGS);
}

function checkStore(operation: Operation): Fault {
  return accessFault(operation, operation.operands[1], operation.operands[0].type, STORE_ORDERINGS);
}

function checkCompareExchange(operation: Operation, types: TypeTable): Fault {
  const { operands, atomicity } = operation;
  const { type } = operands[1];
  if (operands[2].type !== type || (type.kind !== "integer" && type.kind !== "pointer"))
    return "'cmpxchg' needs two integers or pointers of one type";
  operation.type = types.struct([type, types.boolean], false);
  return (
    accessFault(operation, operands[0], type, UPDATE_ORDERINGS) ??
    orderingFault(atomicity?.failureOrdering, FAILURE_ORDERINGS)
  );
}

function checkAtomicUpdate(operation: Operation): Fault {
  const { operands, predicate } = operation;
  const { type } = operands[1];
  const fits = predicate.startsWith("f")
    ? scalarTypeOf(type).kind === "float"
    : predicate === "xchg" || type.kind === "integer";
  if (!fits) return `'atomicrmw ${predicate}' does not work on '${type.text}'`;
  operation.type = type;
  return accessFault(operation, operands[0], type, UPDATE_ORDERINGS);
}

function checkSwitch({ operands }: Operation): Fault {
  const { type } = operands[0];
  if (type.kind !== "integer") return "'switch' needs an integer";
  const seen = new Set<bigint>();
  for (const value of operands.slice(1)) {
    if (value.kind !== "number" || value.type !== type) return `a case must be a constant '${type.text}'`;
    if (seen.has(value.bits)) return `the case ${BigInt.asIntN(type.bits, value.bits)} comes twice`;
    seen.add(value.bits);
  }
  return undefined;
}

/** Whether the first `count` values can be the arguments. */
export function accepts(
  { parameters, isVariadic }: IrFunctionType,
  values: readonly IrValue[],
  count: number,
): boolean {
  const countFits = isVariadic ? count >= parameters.length : count === parameters.length;
  return countFits && parameters.every((type, index) => values[index].type === type);
}

function checkCall({ operands, elementType }: Operation): Fault {
  const count = operands.length - 1;
  if (elementType?.kind === "function" && !accepts(elementType, operands, count))
    return `these arguments do not fit '${elementType.text}'`;
  return pointerFault(operands[count]);
}

export function returnFault({ operands }: Operation, resultType: IrType, types: TypeTable): Fault {
  const type = operands.at(0)?.type ?? types.void;
  return type === resultType ? undefined : `the function returns '${resultType.text}', not '${type.text}'`;
}

const CALL: Rule = { flags: FAST_MATH | IrFlag.tail | IrFlag.musttail | IrFlag.notail, check: checkCall };
const ANYTHING: Rule = { flags: 0, check: () => undefined };

const RULES = new Map<string, Rule>(
  Object.entries({
    ...COMPUTATION_RULES,
    alloca: { flags: 0, check: checkAlloca },
    load: { flags: IrFlag.volatile, check: checkLoad },
    store: { flags: IrFlag.volatile, check: checkStore },
    fence: { flags: 0, check: ({ atomicity }) => orderingFault(atomicity?.ordering, FENCE_ORDERINGS) },
    cmpxchg: { flags: IrFlag.weak | IrFlag.volatile, check: checkCompareExchange },
    atomicrmw: { flags: IrFlag.volatile, check: checkAtomicUpdate },
    phi: { ...ANYTHING, flags: FAST_MATH },
    switch: { flags: 0, check: checkSwitch },
    call: CALL,
    invoke: CALL,
    callbr: CALL,
  } satisfies Partial<Record<IrOpcode, Rule>>),
);

export function ruleOf(opcode: IrOpcode): Rule {
  return RULES.get(opcode) ?? ANYTHING;
}
