/**
 * Poison, `undef` and `freeze`, in statements whose results are defined all the same.
 *
 * A frozen poison may be any one value. So a statement shows the value only where the language fixes it. Everywhere it asks
 * one question twice, of the value and of a copy that has been through volatile memory, and shows whether the answers differ.
 */
import type { Builder } from "../builder.ts";
import { splat } from "../constants.ts";
import { Spread } from "../program.ts";
import { I32, I8, struct, withLength, type NumberType, type Type } from "../types.ts";
import { doubtful, nearEdge, overflowingCounter, type Doubtful } from "./doubtful.ts";
import { guarded, GUARDED_WORDS } from "./guards.ts";
import { isInteger, making, type StatementKind } from "./kind.ts";

const FEWEST_BITS = 4;
const LOWEST_WORD = -(2 ** 31);
/** With plain words, an index that is wrong by 2^32 would reach the emulator's next buffer, which starts with the same data. */
const ROW = "[4 x i32]";

function hasRoom(type: Type): type is NumberType {
  return isInteger(type) && type.bits >= FEWEST_BITS;
}

function isWord(type: Type): type is NumberType {
  return type.text === I32.text;
}

/** Of a volatile copy a compiler knows nothing. Of a plain one it learns late, once the variable is in a register. */
function copied(b: Builder, kind: "volatile" | "plain", type: NumberType, value: string): string {
  const mark = kind === "volatile" ? "volatile " : "";
  b.spreads(Spread.likelyUniform);
  const place = `ptr addrspace(5) ${b.op(`alloca ${type.text}, addrspace(5)`)}`;
  b.line(`store ${mark}${type.text} ${value}, ${place}`);
  return b.op(`load ${mark}${type.text}, ${place}`);
}

/** Alone, or as part of a struct or a vector whose other part is poison. */
function frozen(b: Builder, type: NumberType, value: string): string {
  if (!b.random.oneIn(3)) return b.op(`freeze ${type.text} ${value}`);
  const isStruct = type.length > 0 || b.random.oneIn(2);
  const { text } = isStruct ? struct([I32, type]) : withLength(type, 2);
  const [kind, place] = isStruct ? ["value", "1"] : ["element", "i32 1"];
  const whole = b.op(`insert${kind} ${text} poison, ${type.text} ${value}, ${place}`);
  return b.op(`extract${kind} ${text} ${b.op(`freeze ${text} ${whole}`)}, ${place}`);
}

function checked(
  b: Builder,
  type: NumberType,
  { value, isOpen }: Doubtful,
  ask: (value: string) => string,
): string {
  const plain = frozen(b, type, value);
  const difference = b.op(`xor ${type.text} ${ask(plain)}, ${ask(copied(b, "volatile", type, plain))}`);
  return b.op(`add ${type.text} ${b.select(isOpen, type, splat(type, 0), plain)}, ${difference}`);
}

/** Questions that a compiler answers from what it believes of a value's bits. */
function aboutBits(b: Builder, type: NumberType): string {
  const source = doubtful(b, type);
  const shift = splat(type, b.random.below(type.bits));
  const mask = splat(type, (1n << BigInt(b.random.between(1, type.bits - 1))) - 1n);
  return checked(b, type, source, (value) =>
    [
      b.op(`lshr ${type.text} ${value}, ${splat(type, type.bits - 1)}`),
      b.op(`ashr ${type.text} ${value}, ${shift}`),
      b.op(`and ${type.text} ${value}, ${mask}`),
      b.select(b.compare("ult", type, value, mask), type, value, mask),
    ].reduce((sum, answer) => b.op(`add ${type.text} ${sum}, ${answer}`)),
  );
}

/** A check of bounds, and the access behind it, must see the same index. */
function asIndex(b: Builder): string {
  const isSigned = b.random.oneIn(2);
  const start = isSigned ? LOWEST_WORD : 0;
  const source = b.random.oneIn(4) ? doubtful(b, I32) : nearEdge(b, isSigned ? "nsw" : "nuw", start);
  return checked(b, I32, source, (index) => {
    const isInside = b.compare("ult", I32, b.op(`sub i32 ${index}, ${start}`), String(GUARDED_WORDS));
    return guarded(b, isInside, I32, "0", () => {
      const wide = b.op(`${isSigned ? "sext" : "zext"} i32 ${index} to i64`);
      const base = b.op(`getelementptr ${ROW}, ptr addrspace(1) %in, i64 ${-start}`);
      return b.op(
        `load i32, ptr addrspace(1) ${b.op(`getelementptr ${ROW}, ptr addrspace(1) ${base}, i64 ${wide}`)}`,
      );
    });
  });
}

/** Poison that a select passes over does no harm. */
function passedOver(b: Builder, type: NumberType): string {
  const { value, isOpen } = doubtful(b, type);
  return b.select(isOpen, type, b.operand(type), value);
}

/** Nor does poison in one element of a vector, to the next. */
function neighbour(b: Builder): string {
  const bytes = withLength(I8, 4);
  // The counter's sign is the first bit that the truncation drops.
  const word = b.random.oneIn(3)
    ? b.op(`lshr i32 ${overflowingCounter(b).value}, 23`)
    : doubtful(b, I32).value;
  const first = copied(b, "plain", I8, b.op(`trunc i32 ${word} to i8`));
  const vector = b.op(`insertelement ${bytes.text} ${b.operand(bytes)}, i8 ${first}, i32 0`);
  return b.op(
    `zext i8 ${b.op(`extractelement ${bytes.text} ${copied(b, "volatile", bytes, vector)}, i32 1`)} to i32`,
  );
}

/** Nor one round of an unrolled loop, to the next. */
function nextRound(b: Builder): string {
  const [counter, stride, base] = [b.value(I32), b.value(I32), b.value(I32)];
  const [first, second] = ["or disjoint", "add"].map((operation, round) => {
    const scaled = b.op(`mul i32 ${b.op(`${operation} i32 ${counter}, ${round + 1}`)}, ${stride}`);
    return b.op(`add i32 ${scaled}, ${base}`);
  });
  return b.select(b.op(`trunc i32 ${counter} to i1`), I32, second, first);
}

export const POISON_STATEMENTS: readonly StatementKind[] = [
  making(6, "poison", hasRoom, aboutBits),
  making(3, "poison", isWord, asIndex),
  making(2, "poison", hasRoom, passedOver),
  making(2, "poison", isWord, neighbour),
  making(1, "poison", isWord, nextRound),
];
