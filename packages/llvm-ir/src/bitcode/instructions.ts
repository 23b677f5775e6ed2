/** Spells each instruction's record, and works out the type of its result. */
import { conventionName } from "../parse/attributes.ts";
import type { BitRecord } from "./bitstream.ts";
import { damaged, entryOf, unknown } from "./errors.ts";
import type { Locals } from "./locals.ts";
import {
  addressSpace,
  alignment,
  binaryOperation,
  CASTS,
  comparison,
  elementPointer,
  fastMath,
  flagWords,
  words,
  WRAP_FLAGS,
} from "./spelling.ts";
import { BOOLEAN, memberOf, pointerType, scalarOf, shapedLike, VOID, type Type } from "./types.ts";
import { typed, type Value } from "./values.ts";

export interface Instruction extends Value {
  readonly isTerminator?: boolean;
}

/** What else an instruction's text depends on. */
export interface Surroundings {
  /** The operand bundles that came before a call. */
  readonly bundles: readonly string[];
  /** The address space of an `alloca` that names none, by the data layout. */
  readonly stackSpace: number;
}

type Reader = (record: BitRecord, locals: Locals, surroundings: Surroundings) => Instruction;

const ORDERINGS = words("- unordered monotonic acquire release acq_rel seq_cst");
const UPDATES = words(
  "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum",
);
const SYSTEM_SCOPE = 1;
const CallBit = { tail: 1, mustTail: 1 << 14, noTail: 1 << 16, fastMath: 1 << 17 } as const;
const Code = { atomicLoad: 41, atomicStore: 45, oldUpdate: 38 } as const;

const READERS: Readonly<Record<number, Reader | undefined>> = {
  2: binary,
  3: cast,
  6: extractElement,
  7: insertElement,
  8: shuffle,
  10: (record, locals) => terminator(`ret ${record.left > 0 ? typed(locals.value(record)) : "void"}`),
  11: branch,
  12: multiwayBranch,
  15: () => terminator("unreachable"),
  16: phi,
  19: alloca,
  20: load,
  23: variadicArgument,
  26: extractValue,
  27: insertValue,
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
  58: freeze,
  59: atomicUpdate,
};
const REFUSED: Readonly<Record<number, string | undefined>> = {
  13: "invoke",
  31: "indirectbr",
  39: "resume",
  47: "landingpad",
  57: "callbr",
};

export function readInstruction(record: BitRecord, locals: Locals, surroundings: Surroundings): Instruction {
  const read = READERS[record.code];
  if (!read) throw unknown(`the instruction ${REFUSED[record.code] ?? `code ${record.code}`}`);
  return read(record, locals, surroundings);
}

function terminator(text: string): Instruction {
  return { type: VOID, text, isTerminator: true };
}

function binary(record: BitRecord, locals: Locals): Instruction {
  const left = locals.value(record);
  const right = locals.plain(record);
  const operation = binaryOperation(record.next(), scalarOf(left.type).kind === "float", record.optional());
  return { type: left.type, text: `${operation} ${typed(left)}, ${right}` };
}

function negate(record: BitRecord, locals: Locals): Instruction {
  const value = locals.value(record);
  if (record.next() !== 0) throw unknown("a unary operation other than fneg");
  return { type: value.type, text: `fneg${fastMath(record.optional())} ${typed(value)}` };
}

function freeze(record: BitRecord, locals: Locals): Instruction {
  const value = locals.value(record);
  return { type: value.type, text: `freeze ${typed(value)}` };
}

function cast(record: BitRecord, locals: Locals): Instruction {
  const value = locals.value(record);
  const type = locals.type(record);
  const name = entryOf(CASTS, record.next(), "cast");
  const bits = record.optional();
  const flags = name.startsWith("fp")
    ? fastMath(bits)
    : flagWords(name === "trunc" ? WRAP_FLAGS : ["nneg"], bits);
  return { type, text: `${name}${flags} ${typed(value)} to ${type.text}` };
}

function compare(record: BitRecord, locals: Locals): Instruction {
  const left = locals.value(record);
  const right = locals.plain(record);
  return {
    type: shapedLike(left.type, BOOLEAN),
    text: `${comparison(record.next(), record.optional())} ${typed(left)}, ${right}`,
  };
}

function select(record: BitRecord, locals: Locals): Instruction {
  const chosen = locals.value(record);
  const operands = `${typed(chosen)}, ${chosen.type.text} ${locals.plain(record)}`;
  const condition = typed(locals.value(record));
  return { type: chosen.type, text: `select${fastMath(record.optional())} ${condition}, ${operands}` };
}

function extractElement(record: BitRecord, locals: Locals): Instruction {
  const vector = locals.value(record);
  return {
    type: scalarOf(vector.type),
    text: `extractelement ${typed(vector)}, ${typed(locals.value(record))}`,
  };
}

function insertElement(record: BitRecord, locals: Locals): Instruction {
  const vector = locals.value(record);
  const element = `${scalarOf(vector.type).text} ${locals.plain(record)}`;
  return {
    type: vector.type,
    text: `insertelement ${typed(vector)}, ${element}, ${typed(locals.value(record))}`,
  };
}

function shuffle(record: BitRecord, locals: Locals): Instruction {
  const first = locals.value(record);
  const second = `${first.type.text} ${locals.plain(record)}`;
  const mask = locals.value(record);
  return {
    type: shapedLike(mask.type, scalarOf(first.type)),
    text: `shufflevector ${typed(first)}, ${second}, ${typed(mask)}`,
  };
}

function extractValue(record: BitRecord, locals: Locals): Instruction {
  const whole = locals.value(record);
  const indices = record.take();
  return {
    type: indices.reduce<Type>(memberOf, whole.type),
    text: `extractvalue ${typed(whole)}, ${indices.join(", ")}`,
  };
}

function insertValue(record: BitRecord, locals: Locals): Instruction {
  const whole = locals.value(record);
  return {
    type: whole.type,
    text: `insertvalue ${typed(whole)}, ${typed(locals.value(record))}, ${record.take().join(", ")}`,
  };
}

function address(record: BitRecord, locals: Locals): Instruction {
  const opening = `${elementPointer(record.next())} ${locals.type(record).text}`;
  const base = locals.value(record);
  let text = `${opening}, ${typed(base)}`;
  let { type } = base;
  while (record.left > 0) {
    const index = locals.value(record);
    text += `, ${locals.tables.budget.spend(typed(index))}`;
    if (type.kind !== "vector") type = shapedLike(index.type, type);
  }
  return { type, text };
}

function branch(record: BitRecord, locals: Locals): Instruction {
  const first = `label ${locals.block(record.next())}`;
  if (record.left === 0) return terminator(`br ${first}`);
  const second = `label ${locals.block(record.next())}`;
  return terminator(`br i1 ${locals.plain(record)}, ${first}, ${second}`);
}

function multiwayBranch(record: BitRecord, locals: Locals): Instruction {
  const { budget, values } = locals.tables;
  const opening = `switch ${locals.type(record).text} ${locals.plain(record)}, label ${locals.block(record.next())}`;
  const cases = record.repeat(() =>
    budget.spend(`    ${typed(values.at(record.next()))}, label ${locals.block(record.next())}\n`),
  );
  return terminator(`${opening} [\n${cases.join("")}  ]`);
}

function phi(record: BitRecord, locals: Locals): Instruction {
  const type = locals.type(record);
  const edges: string[] = [];
  while (record.left > 1)
    edges.push(`[ ${locals.text(locals.id(record.nextSmallSigned()))}, ${locals.block(record.next())} ]`);
  return {
    type,
    text: `phi${fastMath(record.optional())} ${type.text} ${locals.tables.budget.list(edges, String)}`,
  };
}

function alloca(record: BitRecord, locals: Locals, { stackSpace }: Surroundings): Instruction {
  const allocated = locals.type(record);
  const count = `, ${locals.type(record).text} ${locals.text(record.next())}`;
  // The alignment's five low bits and three high bits lie on either side of three flags.
  const packed = record.next();
  const align = alignment((packed & 31) | (((packed >>> 8) & 7) << 5));
  const space = record.left > 0 ? record.next() : stackSpace;
  const text = `alloca ${allocated.text}${count === ", i32 1" ? "" : count}${align}${space ? `,${addressSpace(space)}` : ""}`;
  return { type: pointerType(space), text };
}

function ordering(record: BitRecord): string {
  return ` ${entryOf(ORDERINGS, record.next(), "ordering")}`;
}

/** An ordering and a scope, which text has the other way round. */
function atomicity(record: BitRecord, { tables }: Locals): string {
  const order = ordering(record);
  const scope = record.next();
  return scope === SYSTEM_SCOPE ? order : ` syncscope(${entryOf(tables.syncScopes, scope, "scope")})${order}`;
}

function volatility(record: BitRecord): string {
  return record.next() ? " volatile" : "";
}

function access(name: string, operands: string, record: BitRecord, locals: Locals): string {
  const align = alignment(record.next());
  const rest = `${volatility(record)} ${operands}`;
  const isAtomic = record.code === Code.atomicLoad || record.code === Code.atomicStore;
  return isAtomic ? `${name} atomic${rest}${atomicity(record, locals)}${align}` : name + rest + align;
}

function load(record: BitRecord, locals: Locals): Instruction {
  const pointer = typed(locals.value(record));
  const type = locals.type(record);
  return { type, text: access("load", `${type.text}, ${pointer}`, record, locals) };
}

function store(record: BitRecord, locals: Locals): Instruction {
  const pointer = typed(locals.value(record));
  return { type: VOID, text: access("store", `${typed(locals.value(record))}, ${pointer}`, record, locals) };
}

function fence(record: BitRecord, locals: Locals): Instruction {
  return { type: VOID, text: `fence${atomicity(record, locals)}` };
}

function atomicUpdate(record: BitRecord, locals: Locals): Instruction {
  const pointer = typed(locals.value(record));
  const value =
    record.code === Code.oldUpdate ? locals.tables.values.at(locals.id(record.next())) : locals.value(record);
  const operation = entryOf(UPDATES, record.next(), "atomic operation");
  const text = `atomicrmw${volatility(record)} ${operation} ${pointer}, ${typed(value)}`;
  return { type: value.type, text: text + atomicity(record, locals) + alignment(record.optional()) };
}

function compareExchange(record: BitRecord, locals: Locals): Instruction {
  const pointer = typed(locals.value(record));
  const expected = locals.value(record);
  const operands = `${pointer}, ${typed(expected)}, ${expected.type.text} ${locals.plain(record)}`;
  const rest = `${volatility(record)} ${operands}${atomicity(record, locals)}${ordering(record)}`;
  return {
    type: {
      kind: "struct",
      text: `{ ${expected.type.text}, i1 }`,
      size: 0,
      members: [expected.type, BOOLEAN],
    },
    text: `cmpxchg${record.next() ? " weak" : ""}${rest}${alignment(record.optional())}`,
  };
}

function variadicArgument(record: BitRecord, locals: Locals): Instruction {
  const list = `${locals.type(record).text} ${locals.plain(record)}`;
  const type = locals.type(record);
  return { type, text: `va_arg ${list}, ${type.text}` };
}

export function convention(number: number): string {
  return number === 0 ? "" : ` ${conventionName(number)}`;
}

function fixedArgument(record: BitRecord, locals: Locals, type: Type): Value {
  const id = locals.id(record.next());
  return { type, text: type.text === "metadata" ? locals.tables.metadata.at(id) : locals.text(id) };
}

function call(record: BitRecord, locals: Locals, { bundles }: Surroundings): Instruction {
  const { attributes, budget } = locals.tables;
  const list = attributes.at(record.next());
  const bits = record.next();
  const flags = bits & CallBit.fastMath ? fastMath(record.next()) : "";
  const signature = locals.type(record);
  if (signature.kind !== "function") throw damaged("a call's type is no function's");
  const callee = locals.value(record);
  const { members } = signature;
  const type = members[0];
  let passed = "";
  for (let slot = 1; slot < members.length || record.left > 0; slot++) {
    const argument =
      slot < members.length ? fixedArgument(record, locals, members[slot]) : locals.value(record);
    passed += budget.spend(`${slot > 1 ? ", " : ""}${argument.type.text}${list.of(slot)} ${argument.text}`);
  }
  const tail =
    bits & CallBit.mustTail
      ? "musttail "
      : bits & CallBit.tail
        ? "tail "
        : bits & CallBit.noTail
          ? "notail "
          : "";
  const opening = `${tail}call${flags}${convention((bits >>> 1) & 1023)}${list.of(0)}${addressSpace(callee.type.size)}`;
  const ending = list.ofFunction + (bundles.length > 0 ? ` [ ${bundles.join(", ")} ]` : "");
  return {
    type,
    text: `${opening} ${(signature.size ? signature : type).text} ${callee.text}(${passed})${ending}`,
  };
}
