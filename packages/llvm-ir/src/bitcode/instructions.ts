/** Takes each instruction's record apart. The rules that text has too check it later, and work out its type. */
import { ruleOf } from "../check/instructions.ts";
import type { IrAtomicity, IrOrdering, IrValue } from "../model/code.ts";
import { IrFlag, type IrOpcode } from "../model/opcodes.ts";
import { ATOMIC_UPDATES, FAST_MATH, NONE, ORDERINGS, type Operation } from "../model/operation.ts";
import { scalarTypeOf } from "../model/types.ts";
import type { BitRecord } from "./bitstream.ts";
import { damaged, entryOf, unknown } from "./errors.ts";
import type { Operands } from "./operands.ts";
import { binaryOpcode, castOpcode, comparisonOpcode, flagsOf, predicateOf } from "./operations.ts";
import { alignmentOf } from "./spelling.ts";

type Reader = (record: BitRecord, from: Operands) => Operation;

const CallBit = { tail: 1, mustTail: 1 << 14, noTail: 1 << 16, fastMath: 1 << 17 } as const;
const CONVENTION_MASK = 1023;
const Code = { load: 20, atomicLoad: 41, atomicStore: 45, oldUpdate: 38 } as const;

const READERS: Readonly<Record<number, Reader | undefined>> = {
  2: binary,
  3: cast,
  6: extractElement,
  7: insertElement,
  8: shuffle,
  10: (record, from) => withoutResult("ret", from, record.left > 0 ? [from.value(record)] : NONE),
  11: branch,
  12: multiwayBranch,
  15: (_, from) => withoutResult("unreachable", from, NONE),
  16: phi,
  19: alloca,
  [Code.load]: load,
  23: variadicArgument,
  26: (record, from) => member("extractvalue", record, from, [from.value(record)]),
  27: (record, from) => member("insertvalue", record, from, [from.value(record), from.value(record)]),
  28: compare,
  29: select,
  34: call,
  36: fence,
  [Code.oldUpdate]: atomicUpdate,
  [Code.atomicLoad]: load,
  43: address,
  44: store,
  [Code.atomicStore]: store,
  46: compareExchange,
  56: negate,
  58: (record, from) => withResult("freeze", from, [from.value(record)]),
  59: atomicUpdate,
};
const PLAIN_READERS: readonly (Reader | undefined)[] = [
  binary,
  cast,
  extractElement,
  insertElement,
  shuffle,
  compare,
  select,
  address,
];
const PLAIN_VALUES = Array.from(
  { length: 64 },
  (_, code) => code === Code.load || PLAIN_READERS.includes(READERS[code]),
);
const REFUSED: Readonly<Record<number, string | undefined>> = {
  13: "invoke",
  31: "indirectbr",
  39: "resume",
  47: "landingpad",
  57: "callbr",
};

/** Whether the record gives a value, and holds no scope, callee or absolute number of a value. */
export function isPlainValue({ code }: BitRecord): boolean {
  return code < PLAIN_VALUES.length && PLAIN_VALUES[code];
}

/** Its type is `void` exactly if it gives no value. */
export function readInstruction(record: BitRecord, from: Operands): Operation {
  const read = READERS[record.code];
  if (!read) throw unknown(`the instruction ${REFUSED[record.code] ?? `code ${record.code}`}`);
  return read(record, from);
}

function withoutResult(opcode: IrOpcode, from: Operands, operands: readonly IrValue[]): Operation {
  return withResult(opcode, from, operands, from.types.void);
}

/** The type that is left out is only a start. */
function withResult(
  opcode: IrOpcode,
  from: Operands,
  operands: readonly IrValue[],
  type = from.types.boolean,
): Operation {
  const operation = from.start(opcode, type);
  operation.operands = operands;
  return operation;
}

function flagged(operation: Operation, bits: number): Operation {
  if (bits !== 0) operation.flags = flagsOf(bits, ruleOf(operation.opcode).flags);
  return operation;
}

function pair(record: BitRecord, from: Operands): IrValue[] {
  const first = from.value(record);
  return [first, from.plain(record, first.type)];
}

function binary(record: BitRecord, from: Operands): Operation {
  const operands = pair(record, from);
  const opcode = binaryOpcode(record.next(), scalarTypeOf(operands[0].type).kind === "float");
  return flagged(withResult(opcode, from, operands), record.optional());
}

function negate(record: BitRecord, from: Operands): Operation {
  const operands = [from.value(record)];
  if (record.next() !== 0) throw unknown("a unary operation other than fneg");
  return flagged(withResult("fneg", from, operands), record.optional());
}

function cast(record: BitRecord, from: Operands): Operation {
  const operands = [from.value(record)];
  const type = from.type(record);
  return flagged(withResult(castOpcode(record.next()), from, operands, type), record.optional());
}

function compare(record: BitRecord, from: Operands): Operation {
  const operands = pair(record, from);
  const code = record.next();
  const operation = withResult(comparisonOpcode(code), from, operands);
  operation.predicate = predicateOf(code);
  return flagged(operation, record.optional());
}

function select(record: BitRecord, from: Operands): Operation {
  const values = pair(record, from);
  return flagged(withResult("select", from, [from.value(record), values[0], values[1]]), record.optional());
}

function extractElement(record: BitRecord, from: Operands): Operation {
  return withResult("extractelement", from, [from.value(record), from.value(record)]);
}

function insertElement(record: BitRecord, from: Operands): Operation {
  const vector = from.value(record);
  return withResult("insertelement", from, [
    vector,
    from.plain(record, scalarTypeOf(vector.type)),
    from.value(record),
  ]);
}

function shuffle(record: BitRecord, from: Operands): Operation {
  const first = from.value(record);
  return withResult("shufflevector", from, [first, from.plain(record, first.type), from.value(record)]);
}

function member(
  opcode: IrOpcode,
  record: BitRecord,
  from: Operands,
  operands: readonly IrValue[],
): Operation {
  const operation = withResult(opcode, from, operands);
  operation.indices = record.take();
  return operation;
}

function address(record: BitRecord, from: Operands): Operation {
  const bits = record.next();
  const elementType = from.type(record);
  const operands = [from.value(record)];
  while (record.left > 0) operands.push(from.value(record));
  const operation = withResult("getelementptr", from, operands);
  operation.elementType = elementType;
  return flagged(operation, bits);
}

function branch(record: BitRecord, from: Operands): Operation {
  const targets = record.take(record.left > 1 ? 2 : 1);
  const operation = withoutResult(
    "br",
    from,
    targets.length > 1 ? [from.plain(record, from.types.boolean)] : NONE,
  );
  operation.targets = targets;
  return operation;
}

function multiwayBranch(record: BitRecord, from: Operands): Operation {
  const type = from.type(record);
  const operands = [from.plain(record, type)];
  const targets = [record.next()];
  while (record.left > 0) {
    operands.push(from.valueAt(record.next(), type));
    targets.push(record.next());
  }
  const operation = withoutResult("switch", from, operands);
  operation.targets = targets;
  return operation;
}

function phi(record: BitRecord, from: Operands): Operation {
  const type = from.type(record);
  const operands: IrValue[] = [];
  const targets: number[] = [];
  while (record.left > 1) {
    operands.push(from.valueAt(from.id(record.nextSmallSigned()), type));
    targets.push(record.next());
  }
  const operation = withResult("phi", from, operands, type);
  operation.targets = targets;
  return flagged(operation, record.optional());
}

function alloca(record: BitRecord, from: Operands): Operation {
  const elementType = from.type(record);
  const countType = from.type(record);
  const count = from.valueAt(record.next(), countType);
  // The alignment's five low bits and three high bits lie on either side of three flags.
  const packed = record.next();
  const type = from.types.pointer(record.left > 0 ? record.next() : from.tables.stackSpace);
  const isSingle = count.kind === "number" && count.bits === 1n && countType.text === "i32";
  const operation = withResult("alloca", from, isSingle ? NONE : [count], type);
  operation.elementType = elementType;
  operation.align = alignmentOf((packed & 31) | (((packed >>> 8) & 7) << 5));
  return operation;
}

function ordering(record: BitRecord): IrOrdering {
  return entryOf(ORDERINGS, record.next() - 1, "ordering");
}

function atomicity(record: BitRecord, { tables }: Operands): IrAtomicity {
  return {
    ordering: ordering(record),
    failureOrdering: undefined,
    scope: entryOf(tables.syncScopes, record.next(), "scope"),
  };
}

function volatility(record: BitRecord): number {
  return record.next() ? IrFlag.volatile : 0;
}

function access(operation: Operation, record: BitRecord, from: Operands): Operation {
  operation.align = alignmentOf(record.next());
  operation.flags = volatility(record);
  if (record.code === Code.atomicLoad || record.code === Code.atomicStore)
    operation.atomicity = atomicity(record, from);
  return operation;
}

function load(record: BitRecord, from: Operands): Operation {
  return access(withResult("load", from, [from.value(record)], from.type(record)), record, from);
}

function store(record: BitRecord, from: Operands): Operation {
  const pointer = from.value(record);
  return access(withoutResult("store", from, [from.value(record), pointer]), record, from);
}

function fence(record: BitRecord, from: Operands): Operation {
  const operation = withoutResult("fence", from, NONE);
  operation.atomicity = atomicity(record, from);
  return operation;
}

function atomicUpdate(record: BitRecord, from: Operands): Operation {
  const pointer = from.value(record);
  const value = record.code === Code.oldUpdate ? from.valueAt(from.id(record.next())) : from.value(record);
  const operation = withResult("atomicrmw", from, [pointer, value]);
  operation.predicate = entryOf(ATOMIC_UPDATES, record.next(), "atomic operation");
  operation.flags = volatility(record);
  operation.atomicity = atomicity(record, from);
  operation.align = alignmentOf(record.optional());
  return operation;
}

function compareExchange(record: BitRecord, from: Operands): Operation {
  const operation = withResult("cmpxchg", from, [from.value(record), ...pair(record, from)]);
  operation.flags = volatility(record);
  operation.atomicity = { ...atomicity(record, from), failureOrdering: ordering(record) };
  if (record.next()) operation.flags |= IrFlag.weak;
  operation.align = alignmentOf(record.optional());
  return operation;
}

function variadicArgument(record: BitRecord, from: Operands): Operation {
  const list = from.plain(record, from.type(record));
  return withResult("va_arg", from, [list], from.type(record));
}

function call(record: BitRecord, from: Operands): Operation {
  const attributes = from.tables.attributes.at(record.next());
  const bits = record.next();
  const fastMath = bits & CallBit.fastMath ? flagsOf(record.next(), FAST_MATH) : 0;
  const signature = from.tables.types.at(record.next());
  if (signature.kind !== "function") throw damaged("a call's type is no function's");
  const { members } = signature;
  const callee = from.value(record);
  const operands: IrValue[] = [];
  for (let slot = 1; slot < members.length; slot++) {
    const id = from.id(record.next());
    const type = members[slot];
    operands.push(type.text === "metadata" ? from.metadataAt(id) : from.valueAt(id, from.typeOf(type)));
  }
  while (record.left > 0) operands.push(from.value(record));
  const operation = withResult("call", from, operands, from.typeOf(members[0]));
  operation.call = from.callSite(attributes, (bits >>> 1) & CONVENTION_MASK, operands.length);
  operation.elementType = from.typeOf(signature);
  operation.flags = fastMath | tailFlag(bits);
  operands.push(callee);
  return operation;
}

function tailFlag(bits: number): number {
  if (bits & CallBit.mustTail) return IrFlag.musttail;
  return bits & CallBit.tail ? IrFlag.tail : bits & CallBit.noTail ? IrFlag.notail : 0;
}
