/** Integers that may be poison or undefined. None may leave its statement as it is: see `poison.ts`. */
import type { Builder } from "../builder.ts";
import { splat } from "../constants.ts";
import { INSTEAD } from "../defined.ts";
import { Spread } from "../program.ts";
import { I1, I32, integersLike, mangled, withLength, type NumberType } from "../types.ts";
import { guarded, GUARDED_WORDS } from "./guards.ts";

export interface Doubtful {
  readonly value: string;
  /** For each element, true at least wherever the language leaves the value open. It is itself defined. */
  readonly isOpen: string;
}

type Maker = (b: Builder, type: NumberType) => Doubtful;

function everywhere(type: NumberType): string {
  return splat(integersLike(type, 1), "true");
}

function nothing(b: Builder): string {
  return b.random.pick(["undef", "poison"]);
}

/** A word whose low bits take every value among the work-items, if the limit allows. */
function varied(b: Builder): string {
  if (b.limit < Spread.divergent) return b.value(I32);
  b.spreads(Spread.divergent);
  return b.op(`add i32 ${b.value(I32)}, %item`);
}

function wrapping(b: Builder, type: NumberType): Doubtful {
  const operation = b.random.pick(["add", "sub", "mul"]);
  const sign = b.random.pick(["u", "s"]);
  const operands = [b.value(type), b.operand(type)];
  const pair = `{ ${type.text}, ${integersLike(type, 1).text} }`;
  const name = `${sign}${operation}.with.overflow.${mangled(type)}`;
  const both = b.op(b.intrinsic(pair, name, ...operands.map((each) => [type.text, each] as const)));
  return {
    value: b.op(`${operation} n${sign}w ${type.text} ${operands.join(", ")}`),
    isOpen: b.op(`extractvalue ${pair} ${both}, 1`),
  };
}

function shifting(b: Builder, type: NumberType): Doubtful {
  const [there, flag, back] = b.random.pick([
    ["shl", "nuw", "lshr"],
    ["shl", "nsw", "ashr"],
    ["lshr", "exact", "shl"],
    ["ashr", "exact", "shl"],
  ]);
  const [value, amount] = [b.value(type), splat(type, b.random.below(type.bits))];
  const restored = b.op(
    `${back} ${type.text} ${b.op(`${there} ${type.text} ${value}, ${amount}`)}, ${amount}`,
  );
  return {
    value: b.op(`${there} ${flag} ${type.text} ${value}, ${amount}`),
    isOpen: b.compare("ne", type, restored, value),
  };
}

function shiftingTooFar(b: Builder, type: NumberType): Doubtful {
  const amount = b.operand(type);
  const isOpen = b.compare("ugt", type, amount, splat(type, type.bits - 1));
  const safe = b.select(isOpen, type, splat(type, 0), amount);
  const shift = `${b.random.pick(["shl", "lshr", "ashr"])} ${type.text} ${b.value(type)}`;
  return { value: b.op(`${shift}, ${amount} ${INSTEAD} ${shift}, ${safe}`), isOpen };
}

function dividingExactly(b: Builder, type: NumberType): Doubtful {
  const sign = b.random.pick(["u", "s"]);
  const operands = `${type.text} ${b.value(type)}, ${splat(type, b.random.pick([3, 4, 6]))}`;
  return {
    value: b.op(`${sign}div exact ${operands}`),
    isOpen: b.compare("ne", type, b.op(`${sign}rem ${operands}`), splat(type, 0)),
  };
}

function disjoint(b: Builder, type: NumberType): Doubtful {
  const operands = `${type.text} ${b.value(type)}, ${b.operand(type)}`;
  return {
    value: b.op(`or disjoint ${operands}`),
    isOpen: b.compare("ne", type, b.op(`and ${operands}`), splat(type, 0)),
  };
}

function resizing(b: Builder, type: NumberType): Doubtful {
  const narrow = integersLike(type, b.random.pick([1, type.bits >> 1]));
  const [cut, extension, plain] = b.random.pick([
    ["trunc nuw", "zext", "zext"],
    ["trunc nsw", "sext", "sext"],
    ["trunc nsw", "zext nneg", "zext"],
  ]);
  const value = b.value(type);
  const through = (down: string, up: string): string =>
    b.op(`${up} ${narrow.text} ${b.op(`${down} ${type.text} ${value} to ${narrow.text}`)} to ${type.text}`);
  const changes = (up: string): string => b.compare("ne", type, through("trunc", up), value);
  const isOpen = b.op(
    `or ${integersLike(type, 1).text} ${changes(plain)}, ${changes(cut === "trunc nsw" ? "sext" : "zext")}`,
  );
  return { value: through(cut, extension), isOpen };
}

function sameSign(b: Builder, type: NumberType): Doubtful {
  const [x, y] = [b.value(type), b.operand(type)];
  return {
    value: b.select(b.compare(`samesign ${b.random.pick(["ult", "sgt"])}`, type, x, y), type, x, y),
    isOpen: b.compare("slt", type, b.op(`xor ${type.text} ${x}, ${y}`), splat(type, 0)),
  };
}

function fromNothing(b: Builder, type: NumberType): Doubtful {
  const operation = b.random.pick(["add", "xor", "mul", "or"]);
  const value = b.random.oneIn(3)
    ? nothing(b)
    : b.op(`${operation} ${type.text} ${nothing(b)}, ${b.value(type)}`);
  return { value, isOpen: everywhere(type) };
}

function unsetVariable(b: Builder, type: NumberType): string {
  const variable = `ptr addrspace(5) ${b.op(`alloca ${type.text}, addrspace(5)`)}`;
  b.line(`${INSTEAD} store ${type.text} zeroinitializer, ${variable}`);
  return variable;
}

/** A phi or a variable that gets a value on only one path. */
function halfSet(b: Builder, type: NumberType): Doubtful {
  const isSet = b.value(I1);
  const flags = integersLike(type, 1);
  const isOpen = b.op(`select i1 ${isSet}, ${flags.text} zeroinitializer, ${flags.text} ${everywhere(type)}`);
  const made = (): string => b.op(`add ${type.text} ${b.value(type)}, ${b.operand(type)}`);
  if (b.random.oneIn(2)) return { value: guarded(b, isSet, type, nothing(b), made), isOpen };
  const variable = unsetVariable(b, type);
  guarded(b, isSet, I32, "0", () => {
    b.line(`store ${type.text} ${made()}, ${variable}`);
    return "1";
  });
  return { value: b.op(`load ${type.text}, ${variable}`), isOpen };
}

function unset(b: Builder, type: NumberType): Doubtful {
  return { value: b.op(`load ${type.text}, ${unsetVariable(b, type)}`), isOpen: everywhere(type) };
}

/** A sum that passes the end of the signed or the unsigned numbers about every other time, and lands near `start`. */
export function nearEdge(b: Builder, flag: "nuw" | "nsw", start: number): Doubtful {
  const step = GUARDED_WORDS / 2;
  const near = b.op(
    `or i32 ${b.op(`and i32 ${varied(b)}, ${GUARDED_WORDS - 1}`)}, ${(start - GUARDED_WORDS) | 0}`,
  );
  return {
    value: b.op(`add ${flag} i32 ${near}, ${step}`),
    isOpen: b.compare("uge", I32, near, String((start - step) | 0)),
  };
}

function outOfRange(b: Builder): Doubtful {
  const place = `ptr addrspace(1) ${b.inputAddress(Uint32Array.BYTES_PER_ELEMENT)}`;
  const limit = b.random.pick([2, 256, 65_536]);
  return {
    value: b.op(`load i32, ${place}, !range !{i32 0, i32 ${limit}}`),
    isOpen: b.compare("uge", I32, b.op(`load i32, ${place}`), String(limit)),
  };
}

function pastLastElement(b: Builder): Doubtful {
  const vector = withLength(I32, b.random.pick([3, 5, 8, 13]));
  const index = b.op(`and i32 ${b.value(I32)}, ${b.random.pick([15, -1])}`);
  const isOpen = b.compare("uge", I32, index, String(vector.length));
  const safe = b.select(isOpen, I32, "0", index);
  const extract = `extractelement ${vector.text} ${b.value(vector)}`;
  return { value: b.op(`${extract}, i32 ${index} ${INSTEAD} ${extract}, i32 ${safe}`), isOpen };
}

function outOfBounds(b: Builder): Doubtful {
  const offset = b.value(I32);
  const pointer = b.op(`getelementptr inbounds i8, ptr addrspace(1) %in, i32 ${offset}`);
  const [to, from] = [pointer, "%in"].map((each) => b.op(`ptrtoint ptr addrspace(1) ${each} to i32`));
  return {
    value: b.op(`sub i32 ${to}, ${from}`),
    isOpen: b.compare("uge", I32, offset, String(GUARDED_WORDS)),
  };
}

/** A counter that starts at 0, and overflows in its third round. Another one ends the loop. */
export function overflowingCounter(b: Builder): Doubtful {
  const last = b.op(`and i32 ${varied(b)}, 3`);
  const [head, loop, end, next, nextRound] = Array.from({ length: 5 }, () => b.newName());
  b.line(`br label ${head}`);
  b.label(head);
  b.line(`br label ${loop}`);
  b.label(loop);
  const [value, round] = [next, nextRound].map((each) =>
    b.op(`phi i32 [ 0, ${head} ], [ ${each}, ${loop} ]`),
  );
  b.line(`${next} = add nsw i32 ${value}, ${2 ** 30 + 1}`);
  b.line(`${nextRound} = add i32 ${round}, 1`);
  b.line(`br i1 ${b.compare("ult", I32, round, last)}, label ${loop}, label ${end}`);
  b.label(end);
  return { value, isOpen: b.compare("uge", I32, last, "2") };
}

const OF_ANY_TYPE: readonly Maker[] = [
  ...[wrapping, wrapping, shifting, shiftingTooFar, dividingExactly, disjoint, resizing, sameSign],
  ...[fromNothing, halfSet, halfSet, unset, unset],
];
const OF_WORDS: readonly Maker[] = [outOfRange, pastLastElement, outOfBounds, overflowingCounter];

/** The type has at least four bits. */
export function doubtful(b: Builder, type: NumberType): Doubtful {
  return b.random.pick(type.text === I32.text && b.random.oneIn(2) ? OF_WORDS : OF_ANY_TYPE)(b, type);
}
