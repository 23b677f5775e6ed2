/**
 * A scanner over character codes for MIR's instruction syntax. Between calls it rests on the first
 * character of a token: whatever consumes a token also consumes the blanks after it. It never
 * passes the end of a line unless asked to, and every line ends in `\n`, so nothing checks a bound.
 */
import { unescapeString } from "@wavesmith/llvm-ir";
import { MAX_NUMBER_LENGTH } from "../limits.ts";
import { quoted, TextError } from "../source.ts";
import { Char, CharClass, endOfRun, isDigit } from "./characters.ts";

/** A decimal number of up to this many digits is exact as a `number`. */
const SAFE_DIGITS = 15;
const RADIX = 10;
const WORD_BITS = 64;

export class Cursor {
  /** The character at `position`. */
  code: number = Char.Newline;
  position = 0;

  /** `origin` is the offset of `text` in the file. */
  constructor(
    readonly text: string,
    start: number,
    readonly origin = 0,
  ) {
    this.moveTo(start);
  }

  /** Goes to the first token at or after `target`. */
  moveTo(target: number): void {
    const { text } = this;
    let position = target;
    let code = text.charCodeAt(position);
    while (code === Char.Space || code === Char.Tab) code = text.charCodeAt(++position);
    this.position = position;
    this.code = code;
    if (code === Char.Slash) this.skipComments();
  }

  private skipComments(): void {
    const comment = /\/\*.*?\*\/[ \t]*/y;
    comment.lastIndex = this.position;
    while (comment.test(this.text)) this.position = comment.lastIndex;
    this.code = this.text.charCodeAt(this.position);
  }

  /** Whether the current character is this one. */
  at(code: number): boolean {
    return this.code === code;
  }

  peek(distance: number): number {
    return this.text.charCodeAt(this.position + distance);
  }

  atLineEnd(): boolean {
    return this.code === Char.Newline || this.code === Char.Semicolon || this.code === Char.Hash;
  }

  /** The offset of the `\n` that ends the current line. */
  lineEnd(): number {
    return this.code === Char.Newline ? this.position : this.text.indexOf("\n", this.position);
  }

  expectLineEnd(): void {
    if (!this.atLineEnd()) throw this.expected("the end of the line");
  }

  /** The end of the run of characters of a class that starts at `from`. */
  endOf(characters: number, from: number = this.position): number {
    return endOfRun(characters, this.text, from);
  }

  /** Whether the character at a position is of a class. */
  isIn(characters: number, position: number = this.position): boolean {
    return this.endOf(characters, position) > position;
  }

  accept(code: number): boolean {
    if (this.code !== code) return false;
    this.moveTo(this.position + 1);
    return true;
  }

  expect(code: number): void {
    if (!this.accept(code)) throw this.expected(`'${String.fromCharCode(code)}'`);
  }

  startsWith(prefix: string): boolean {
    return this.text.startsWith(prefix, this.position);
  }

  acceptPrefix(prefix: string): boolean {
    if (!this.startsWith(prefix)) return false;
    this.moveTo(this.position + prefix.length);
    return true;
  }

  /** Consumes the word if it is the whole of the current token. */
  acceptWord(word: string): boolean {
    return (
      this.startsWith(word) &&
      !this.isIn(CharClass.Word, this.position + word.length) &&
      this.acceptPrefix(word)
    );
  }

  /** The current word, which is empty if there is none. It is not consumed. */
  peekWord(): string {
    return this.text.slice(this.position, this.endOf(CharClass.Word));
  }

  /** Consumes a run of characters of a class, which may be empty. */
  word(characters: number = CharClass.Word): string {
    const end = this.endOf(characters);
    const word = this.text.slice(this.position, end);
    this.moveTo(end);
    return word;
  }

  string(): string {
    if (this.code !== Char.Quote) throw this.expected("a string");
    const start = this.position + 1;
    const end = this.text.indexOf('"', start);
    const text = this.text.slice(start, end);
    if (end < 0 || text.includes("\n")) throw this.error("this string has no closing quote");
    this.moveTo(end + 1);
    return unescapeString(text);
  }

  /** A word or a string. */
  name(what: string): string {
    if (this.code === Char.Quote) return this.string();
    if (!this.isIn(CharClass.Word)) throw this.expected(what);
    return this.word();
  }

  /** A decimal number from 0 to `most`. */
  unsigned(what: string, most: number): number {
    const { text, position } = this;
    let end = position;
    let value = 0;
    for (let code = this.code; isDigit(code); code = text.charCodeAt(++end))
      value = value * RADIX + (code - Char.Zero);
    if (end === position) throw this.expected(what);
    if (value > most) throw this.error(`${what} may be at most ${most}`, position, undefined, end - position);
    this.moveTo(end);
    return value;
  }

  /** An integer of any size, in decimal or hexadecimal. */
  bigInteger(what: string): bigint {
    const negative = this.code === Char.Minus;
    const start = this.position + (negative ? 1 : 0);
    const isHex = this.text.startsWith("0x", start);
    const first = isHex ? start + "0x".length : start;
    const end = this.endOf(isHex ? CharClass.Hex : CharClass.Digit, first);
    if (end === first) throw this.expected(what);
    if (end - start > MAX_NUMBER_LENGTH)
      throw this.error(`a number may have at most ${MAX_NUMBER_LENGTH} digits`);
    const magnitude = BigInt(this.text.slice(start, end));
    this.moveTo(end);
    return negative ? -magnitude : magnitude;
  }

  /** An integer that fits 64 bits, signed or not, as a signed one. A `bigint` only if it has to be. */
  integer(what: string): number | bigint {
    const { position } = this;
    if (isDigit(this.code) && this.peek(1) === Char.Comma) return this.unsigned(what, Infinity);
    const first = this.code === Char.Minus ? position + 1 : position;
    const end = this.endOf(CharClass.Digit, first);
    if (end > first && end - first <= SAFE_DIGITS && this.text.charCodeAt(end) !== Char.LowerX) {
      if (first === position) return this.unsigned(what, Infinity);
      this.moveTo(first);
      return 0 - this.unsigned(what, Infinity);
    }
    const value = this.bigInteger(what);
    const signed = BigInt.asIntN(WORD_BITS, value);
    if (signed !== value && BigInt.asUintN(WORD_BITS, value) !== value) {
      throw this.errorFrom(position, "this number does not fit in 64 bits");
    }
    return Number.isSafeInteger(Number(signed)) ? Number(signed) : signed;
  }

  /** Items in parentheses, with commas between them. */
  list<T>(item: () => T): T[] {
    const items: T[] = [];
    this.expect(Char.OpenParen);
    if (this.accept(Char.CloseParen)) return items;
    do items.push(item());
    while (this.accept(Char.Comma));
    this.expect(Char.CloseParen);
    return items;
  }

  error(message: string, start: number = this.position, hint?: string, length?: number): TextError {
    return new TextError(this.origin + start, message, hint, length);
  }

  /** An error that underlines what has been consumed since `start`. */
  errorFrom(start: number, message: string, hint?: string): TextError {
    return this.error(message, start, hint, this.textFrom(start).length || 1);
  }

  /** What has been consumed since `start`. */
  textFrom(start: number): string {
    return this.text.slice(start, this.position).trimEnd();
  }

  expected(what: string, hint?: string): TextError {
    const token = this.text.slice(this.position, this.endOf(CharClass.Word, this.position + 1));
    if (this.atLineEnd()) return this.error(`expected ${what}, but the line ends here`, this.position, hint);
    return this.error(`expected ${what}, not ${quoted(token)}`, this.position, hint, token.length);
  }
}
