/** Loads, stores and atomics. A work-item writes only to its own arenas, which start out defined and stay so. */
import type { Builder } from "../builder.ts";
import { ARENA_BYTES, SHARED_BYTES } from "../launch.ts";
import { Spread } from "../program.ts";
import {
  BYTE_BITS,
  fillsItsBytes,
  I1,
  I32,
  I64,
  I8,
  isNumber,
  storable,
  totalBits,
  type NumberType,
  type Type,
} from "../types.ts";
import { free, isAny, making, taking, type StatementKind } from "./kind.ts";

const Space = { flat: 0, global: 1, local: 3, constant: 4, private: 5 } as const;

interface Pointer {
  readonly name: string;
  readonly space: number;
}

const SHAREABLE: readonly Pointer[] = [
  { name: "%own", space: Space.global },
  { name: "%local", space: Space.local },
];
const PRIVATE: Pointer = { name: "%private", space: Space.private };
const BYVAL: Pointer = { name: "%byval", space: Space.private };
const READ_ONLY: readonly Pointer[] = [
  { name: "%in", space: Space.global },
  { name: "%constant", space: Space.constant },
  { name: "@table", space: Space.constant },
];

const ALIGNMENTS = [1, 2, 4, 4, 8, 16];
const WIDEST_ALIGNMENT = 16;
const COMMUTING = ["add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"];
const ANY_ATOMIC = [...COMMUTING, "xchg", "nand", "uinc_wrap", "udec_wrap"];
const ORDERINGS = ["monotonic", "monotonic", "acquire", "release", "seq_cst"];
const SCOPES = ["", 'syncscope("agent") ', 'syncscope("workgroup") '];
const CELL_BYTES = 8;
const ARRAY_LENGTH = 4;

function typeOf({ space }: Pointer): string {
  return space === Space.flat ? "ptr" : `ptr addrspace(${space})`;
}

function spell(pointer: Pointer): string {
  return `${typeOf(pointer)} ${pointer.name}`;
}

function bytesOf(type: NumberType): number {
  return totalBits(type) / BYTE_BITS;
}

function fitsArena(type: Type): type is NumberType {
  return fillsItsBytes(type) && bytesOf(type) <= ARENA_BYTES / 2;
}

function isAtomic(type: Type): type is NumberType {
  return [I8.text, "i16", I32.text, I64.text].includes(type.text);
}

function writable(b: Builder): Pointer[] {
  return [...SHAREABLE, PRIVATE, b.signature?.hasByval ? BYVAL : PRIVATE];
}

/** One of the arenas, or a flat pointer to one, or to either of two. */
function chooseArena(b: Builder, arenas: readonly Pointer[]): Pointer {
  const pick = (): Pointer => {
    const arena = b.random.pick(arenas);
    if (!READ_ONLY.includes(arena)) b.spreads(Spread.divergent);
    return arena;
  };
  if (!b.random.oneIn(4)) return pick();
  // A compiler must assume that a flat pointer leads to private memory, which differs by lane.
  b.spreads(Spread.likelyUniform);
  const flat = (): string => b.op(`addrspacecast ${spell(pick())} to ptr`);
  const name = b.random.oneIn(2) ? flat() : b.op(`select i1 ${b.value(I1)}, ptr ${flat()}, ptr ${flat()}`);
  return { name, space: Space.flat };
}

/** An aligned address with room for so many bytes: a fixed offset, a computed one, or both. */
function inside(b: Builder, arena: Pointer, bytes: number, alignment: number): Pointer {
  const places = Math.floor((ARENA_BYTES - bytes) / alignment) + 1;
  const computed = 2 ** b.random.below(Math.floor(Math.log2(places)) + 1);
  const advance = (from: Pointer, index: string): Pointer => ({
    ...from,
    name: b.op(
      `getelementptr ${b.random.pick(["", "inbounds "])}[${alignment} x i8], ${spell(from)}, i32 ${index}`,
    ),
  });
  const start = computed > 1 ? advance(arena, b.index(computed)) : arena;
  return advance(start, String(b.random.below(places - computed + 1)));
}

function access(b: Builder, arenas: readonly Pointer[], type: NumberType): string {
  const alignment = b.random.pick(ALIGNMENTS);
  return `${spell(inside(b, chooseArena(b, arenas), bytesOf(type), alignment))}, align ${alignment}`;
}

function volatile(b: Builder): string {
  return b.random.oneIn(12) ? "volatile " : "";
}

/** Stores a value where the result shows it, in a form whose every bit is defined. */
export function observe(b: Builder, type: Type, value: string): void {
  b.hasEffect();
  if (!isNumber(type)) {
    for (const [at, field] of type.fields.entries())
      observe(b, field, b.op(`extractvalue ${type.text} ${value}, ${at}`));
    return;
  }
  const whole = storable(type);
  const extension = b.random.pick(["zext", "sext"]);
  const stored =
    whole === type ? b.settled(type, value) : b.op(`${extension} ${type.text} ${value} to ${whole.text}`);
  const alignment = Math.min(2 ** Math.floor(Math.log2(bytesOf(whole))), WIDEST_ALIGNMENT);
  const offset = b.context.slot(bytesOf(whole), alignment);
  const slot = b.op(`getelementptr inbounds i8, ptr addrspace(1) %own, i32 ${offset}`);
  b.line(`store ${whole.text} ${stored}, ptr addrspace(1) ${slot}, align ${alignment}`);
}

/** A small array of any type in private memory, written and read at computed places. */
function throughArray(b: Builder, type: Type): string {
  const memory = b.op(`alloca [${ARRAY_LENGTH} x ${type.text}], addrspace(5)`);
  const element = (index: string | number): string =>
    `ptr addrspace(5) ${b.op(`getelementptr inbounds ${type.text}, ptr addrspace(5) ${memory}, i32 ${index}`)}`;
  for (let at = 0; at < ARRAY_LENGTH; at++) b.line(`store ${type.text} ${b.operand(type)}, ${element(at)}`);
  b.line(`store ${type.text} ${b.value(type)}, ${element(b.index(ARRAY_LENGTH))}`);
  return b.op(`load ${type.text}, ${element(b.index(ARRAY_LENGTH))}`);
}

function transfer(b: Builder): void {
  const operation = b.random.pick(["memcpy", "memcpy", "memmove", "memset"]);
  const bytes = b.random.between(1, ARENA_BYTES / 2);
  const alignment = b.random.pick(ALIGNMENTS);
  const length = ["i32", b.random.oneIn(4) ? b.index(bytes) : bytes] as const;
  const arena = b.random.pick(writable(b));
  const to = inside(b, arena, bytes, alignment);
  const others = [...writable(b), ...READ_ONLY].filter((each) => each !== arena);
  const from =
    operation === "memset"
      ? undefined
      : inside(b, operation === "memmove" ? arena : chooseArena(b, others), bytes, 1);
  const name = `${operation}.p${to.space}${from ? `.p${from.space}` : ""}.i32`;
  const source = from ? ([typeOf(from), from.name] as const) : (["i8", b.operand(I8)] as const);
  b.line(
    b.intrinsic("void", name, [typeOf(to), `align ${alignment} ${to.name}`], source, length, ["i1", "false"]),
  );
  b.hasEffect();
}

function ordering(b: Builder): string {
  return b.random.pick(SCOPES) + b.random.pick(ORDERINGS);
}

/** On a work-item's own memory, where the order is known, so any operation will do and its result counts. */
function ownAtomic(b: Builder, type: NumberType): string {
  const address = spell(inside(b, chooseArena(b, SHAREABLE), bytesOf(type), bytesOf(type)));
  const value = `${type.text} ${b.operand(type)}`;
  b.hasEffect();
  if (!b.random.oneIn(4))
    return b.op(`atomicrmw ${b.random.pick(ANY_ATOMIC)} ${address}, ${value} ${ordering(b)}`);
  const seen = b.op(
    `load atomic ${type.text}, ${address} ${b.random.pick(["monotonic", "acquire"])}, align ${bytesOf(type)}`,
  );
  const expected = b.select(b.value(I1), type, seen, b.value(type));
  const pair = b.op(`cmpxchg ${address}, ${type.text} ${expected}, ${value} ${ordering(b)} monotonic`);
  const [old, isSwapped] = [0, 1].map((field) => b.op(`extractvalue { ${type.text}, i1 } ${pair}, ${field}`));
  return b.select(isSwapped, type, old, b.op(`xor ${type.text} ${old}, -1`));
}

/** Each cell is only ever changed by one operation at one width, and nobody looks at what it held. */
function sharedAtomic(b: Builder): void {
  const type = b.context.features.has("wide") && b.random.oneIn(3) ? I64 : I32;
  const choice = b.random.below(COMMUTING.length);
  const isFloat = b.context.features.has("float") && b.random.oneIn(8);
  const cell = isFloat ? SHARED_BYTES / CELL_BYTES - 1 : 2 * choice + Number(type === I64);
  const address = b.op(`getelementptr inbounds [${CELL_BYTES} x i8], ptr addrspace(1) %shared, i32 ${cell}`);
  const value = isFloat
    ? `float ${b.op(`uitofp i32 ${b.index(8)} to float`)}`
    : `${type.text} ${b.operand(type)}`;
  const scope = b.random.pick(SCOPES.slice(0, 2));
  b.op(
    `atomicrmw ${isFloat ? "fadd" : COMMUTING[choice]} ptr addrspace(1) ${address}, ${value} ${scope}monotonic`,
  );
  b.hasEffect();
}

export const MEMORY_STATEMENTS: readonly StatementKind[] = [
  making(6, "memory", fitsArena, (b, type) => {
    const arenas = b.limit < Spread.divergent || b.random.oneIn(4) ? READ_ONLY : writable(b);
    return b.op(`load ${volatile(b)}${type.text}, ${access(b, arenas, type)}`);
  }),
  taking(5, "memory", fitsArena, (b, type) => [
    undefined,
    () => {
      b.line(
        `store ${volatile(b)}${type.text} ${b.settled(type, b.operand(type))}, ${access(b, writable(b), type)}`,
      );
      b.hasEffect();
      return undefined;
    },
  ]),
  making(1, "memory", isAny, throughArray),
  free(1, "memory", (b) => {
    b.add(
      b.action(() => {
        transfer(b);
      }),
    );
  }),
  making(2, "atomics", isAtomic, ownAtomic),
  free(1, "atomics", (b) => {
    b.add(
      b.action(() => {
        sharedAtomic(b);
      }),
    );
    if (!b.random.oneIn(4)) return;
    b.add({ lines: [`fence ${b.random.pick(SCOPES)}acq_rel`], operands: [], hasEffect: true });
  }),
];
