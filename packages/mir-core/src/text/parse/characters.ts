export const Char = {
  Tab: 0x09,
  Newline: 0x0a,
  Space: 0x20,
  Bang: 0x21,
  Quote: 0x22,
  Hash: 0x23,
  Dollar: 0x24,
  Percent: 0x25,
  Ampersand: 0x26,
  OpenParen: 0x28,
  CloseParen: 0x29,
  Plus: 0x2b,
  Comma: 0x2c,
  Minus: 0x2d,
  Dot: 0x2e,
  Slash: 0x2f,
  Zero: 0x30,
  Nine: 0x39,
  Colon: 0x3a,
  Semicolon: 0x3b,
  Less: 0x3c,
  Equals: 0x3d,
  Greater: 0x3e,
  At: 0x40,
  Backtick: 0x60,
  LowerA: 0x61,
  LowerX: 0x78,
  LowerZ: 0x7a,
  OpenBrace: 0x7b,
  CloseBrace: 0x7d,
} as const;

export const CharClass = {
  Digit: 0,
  Hex: 1,
  Word: 2,
  /** A word without dots, which would start the name of a part. */
  RegisterName: 3,
  /** All that a physical register and its flags are made of. */
  PhysicalOperand: 4,
} as const;

/** By class: a run of its characters. */
const RUNS: readonly RegExp[] = [/\d*/y, /[\da-fA-F]*/y, /[-\w$.]*/y, /[-\w$]*/y, /[-\w$ ]*/y];

/** The end of the run of characters of a class that starts at `from`. */
export function endOfRun(characters: number, text: string, from: number): number {
  const run = RUNS[characters];
  run.lastIndex = from;
  return run.test(text) ? run.lastIndex : from;
}

export function isDigit(code: number): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

export function isLowerCase(code: number): boolean {
  return code >= Char.LowerA && code <= Char.LowerZ;
}
