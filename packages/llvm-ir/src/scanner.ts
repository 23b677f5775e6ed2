import { invalid, type CompileError } from "@wavesmith/diagnostics";

const BLANKS = /\s*/y;
const TOKEN = /[@%$!]?"[^"]*"|[@%#!^]?[-\w$.]+|[^]/y;
/** All that matters inside brackets: other brackets, globals, and what may hide either. */
const LANDMARK = /[()[\]{}<>;"@]/g;
const BODY_LANDMARK = /[{};"@]/g;
const CLOSERS: Readonly<Record<string, string | undefined>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** Walks IR text a token at a time, and notes on the way which globals have their address taken. */
export class Scanner {
  /** The current token; empty at the end of the text. */
  token = "";
  start = 0;
  /** Whether a line break comes before the current token. */
  startsLine = true;
  readonly addressTaken = new Set<string>();
  private end = 0;

  constructor(
    readonly text: string,
    private readonly firstLine: number,
  ) {
    this.next();
  }

  /** Moves on, and gives the token that it leaves. */
  next(): string {
    const { token, text } = this;
    this.startsLine = this.end === 0;
    this.start = this.skipBlanks(this.end);
    TOKEN.lastIndex = this.start;
    this.token = TOKEN.exec(text)?.[0] ?? "";
    this.end = this.start + this.token.length;
    if (this.token === '"') throw this.error("this string has no closing quote");
    return token;
  }

  /** Whether the current token is this one. */
  at(token: string): boolean {
    return this.token === token;
  }

  accept(token: string): boolean {
    if (!this.at(token)) return false;
    this.next();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.error(`expected '${token}'`);
  }

  /** Consumes one token, or if it opens a bracket, everything up to the matching one. Gives the text. */
  group(): string {
    return CLOSERS[this.token] ? this.skipBrackets(LANDMARK) : this.next();
  }

  /** Consumes a function's body, which starts at the current token, and gives its text. */
  body(): string {
    return this.skipBrackets(BODY_LANDMARK);
  }

  /** Drops the rest of the current line. */
  skipLine(): void {
    this.end = this.lineEnd(this.start);
    this.next();
  }

  error(message: string, offset: number = this.start): CompileError {
    const lines = this.text.trimEnd().slice(0, offset).split("\n");
    const column = lines[lines.length - 1].length + 1;
    return invalid({ message, location: { line: this.firstLine + lines.length - 1, column } });
  }

  private skipBlanks(from: number): number {
    for (let position = from; ; position = this.lineEnd(position)) {
      BLANKS.lastIndex = position;
      const blanks = BLANKS.exec(this.text)?.[0] ?? "";
      this.startsLine ||= blanks.includes("\n");
      position += blanks.length;
      if (this.text[position] !== ";") return position;
    }
  }

  private lineEnd(from: number): number {
    const end = this.text.indexOf("\n", from);
    return end < 0 ? this.text.length : end;
  }

  private skipBrackets(landmarks: RegExp): string {
    const { text, start, token } = this;
    let depth = 0;
    let position = start;
    do {
      landmarks.lastIndex = position;
      if (!landmarks.test(text)) throw this.error(`this '${token}' is never closed`);
      position = landmarks.lastIndex;
      const mark = text[position - 1];
      if (mark === ";") position = this.lineEnd(position);
      else if (mark === '"' || mark === "@") position = this.skipName(position - 1);
      else depth += CLOSERS[mark] ? 1 : -1;
    } while (depth > 0);
    this.end = position;
    this.next();
    return text.slice(start, position);
  }

  /** Passes a string or a global. A global that is followed by arguments is being called. */
  private skipName(start: number): number {
    TOKEN.lastIndex = start;
    const token = TOKEN.exec(this.text)?.[0] ?? "";
    if (token === '"') throw this.error("this string has no closing quote", start);
    BLANKS.lastIndex = start + token.length;
    BLANKS.test(this.text);
    if (token.startsWith("@") && this.text[BLANKS.lastIndex] !== "(") this.addressTaken.add(token);
    return start + token.length;
  }
}
