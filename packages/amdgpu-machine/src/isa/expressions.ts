/**
 * Integer arithmetic in assembly, with the GNU assembler's precedences. Values are signed and 64 bits wide.
 * Precedence climbing reads the longest expression at a place, and leaves what follows it, such as a register.
 */
import { parseInteger } from "./modifiers.ts";

export type SymbolValues = ReadonlyMap<string, bigint>;

type Operator = readonly [precedence: number, apply: (left: bigint, right: bigint) => bigint | undefined];

interface Parsed {
  readonly value: bigint;
  readonly end: number;
}

const BITS = 64;
const MAX_NESTING = 64;
const truth = (holds: boolean): bigint => (holds ? -1n : 0n);
const isShift = (count: bigint): boolean => count >= 0n && count < BITS;

const BINARY: Readonly<Record<string, Operator>> = {
  "||": [1, (a, b) => BigInt(a !== 0n || b !== 0n)],
  "&&": [2, (a, b) => BigInt(a !== 0n && b !== 0n)],
  "==": [3, (a, b) => truth(a === b)],
  "!=": [3, (a, b) => truth(a !== b)],
  "<>": [3, (a, b) => truth(a !== b)],
  "<=": [3, (a, b) => truth(a <= b)],
  ">=": [3, (a, b) => truth(a >= b)],
  "<": [3, (a, b) => truth(a < b)],
  ">": [3, (a, b) => truth(a > b)],
  "+": [4, (a, b) => a + b],
  "-": [4, (a, b) => a - b],
  "|": [5, (a, b) => a | b],
  "^": [5, (a, b) => a ^ b],
  "&": [5, (a, b) => a & b],
  "*": [6, (a, b) => a * b],
  "/": [6, (a, b) => (b === 0n ? undefined : a / b)],
  "%": [6, (a, b) => (b === 0n ? undefined : a % b)],
  "<<": [6, (a, b) => (isShift(b) ? a << b : undefined)],
  ">>": [6, (a, b) => (isShift(b) ? BigInt.asUintN(BITS, a) >> b : undefined)],
};
const UNARY: Readonly<Record<string, ((value: bigint) => bigint) | undefined>> = {
  "-": (value) => -value,
  "+": (value) => value,
  "~": (value) => ~value,
  "!": (value) => BigInt(value === 0n),
};
const TOKEN = /\s*([\w.$@]+|\|\||&&|[=!<>]=|<[<>]|>>|\S)/y;
const PLAIN_NUMBER = /^-?\d\w*$/;
/** What an operand, or a part of one, may follow. */
const OPENER = /[\s,:[(]/;

function tokenAt(text: string, at: number): { token: string; end: number } {
  TOKEN.lastIndex = at;
  const token = TOKEN.exec(text)?.[1];
  return token === undefined ? { token: "", end: at } : { token, end: TOKEN.lastIndex };
}

function term(text: string, at: number, symbols: SymbolValues, depth: number): Parsed | undefined {
  if (depth > MAX_NESTING) return undefined;
  const { token, end } = tokenAt(text, at);
  if (token === "(") {
    const inner = expression(text, end, symbols, depth + 1);
    const closing = inner && tokenAt(text, inner.end);
    return inner && closing?.token === ")" ? { value: inner.value, end: closing.end } : undefined;
  }
  const unary = token.length === 1 ? UNARY[token] : undefined;
  if (unary) {
    const operand = term(text, end, symbols, depth + 1);
    return operand && { value: BigInt.asIntN(BITS, unary(operand.value)), end: operand.end };
  }
  const value = /^\d/.test(token) ? parseInteger(token) : symbols.get(token);
  return value === undefined || value >= 1n << BigInt(BITS)
    ? undefined
    : { value: BigInt.asIntN(BITS, value), end };
}

function expression(
  text: string,
  at: number,
  symbols: SymbolValues,
  depth = 0,
  weakest = 1,
): Parsed | undefined {
  let left = term(text, at, symbols, depth);
  while (left) {
    const { token, end } = tokenAt(text, left.end);
    if (!Object.hasOwn(BINARY, token)) break;
    const [precedence, apply] = BINARY[token];
    const right = precedence < weakest ? undefined : expression(text, end, symbols, depth, precedence + 1);
    if (!right) break;
    const value = apply(left.value, right.value);
    left = value === undefined ? undefined : { value: BigInt.asIntN(BITS, value), end: right.end };
  }
  return left;
}

/** `undefined` unless the whole text is an expression with a value. */
export function evaluate(text: string, symbols: SymbolValues): bigint | undefined {
  const parsed = expression(text, 0, symbols);
  return parsed && text.slice(parsed.end).trim() === "" ? parsed.value : undefined;
}

/** An instruction's line, with each expression among its operands replaced by its value. */
export function foldExpressions(line: string, symbols: SymbolValues): string {
  let at = tokenAt(line, 0).end;
  let folded = line.slice(0, at);
  let isInBrackets = false;
  while (at < line.length) {
    const parsed =
      OPENER.test(line[at - 1]) && /\S/.test(line[at]) ? expression(line, at, symbols) : undefined;
    // A symbol may share its name with a modifier, as in `offset:offset`.
    const isName =
      parsed && (/[([]/.test(line.charAt(parsed.end)) || (line[parsed.end] === ":" && !isInBrackets));
    if (parsed && !isName) {
      const written = line.slice(at, parsed.end);
      folded += PLAIN_NUMBER.test(written) ? written : String(parsed.value);
      at = parsed.end;
    } else {
      if ("[]".includes(line[at])) isInBrackets = line[at] === "[";
      folded += line[at++];
    }
  }
  return folded;
}
