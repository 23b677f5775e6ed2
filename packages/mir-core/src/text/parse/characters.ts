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
  Digit: 1 << 0,
  Hex: 1 << 1,
  Word: 1 << 2,
  /** A word without dots, which would start the name of a part. */
  RegisterName: 1 << 3,
  /** All that a physical register and its flags are made of. */
  PhysicalOperand: 1 << 4,
} as const;

const MEMBERS = [
  [CharClass.Digit, /\d/],
  [CharClass.Hex, /[\da-fA-F]/],
  [CharClass.Word, /[-\w$.]/],
  [CharClass.RegisterName, /[-\w$]/],
  [CharClass.PhysicalOperand, /[-\w$ ]/],
] as const;

const ASCII_COUNT = 128;
const CLASSES = Uint8Array.from({ length: ASCII_COUNT }, (_, code) =>
  MEMBERS.reduce((bits, [bit, members]) => (members.test(String.fromCharCode(code)) ? bits | bit : bits), 0),
);

export function isIn(characters: number, code: number): boolean {
  return code < ASCII_COUNT && (CLASSES[code] & characters) !== 0;
}

export function isDigit(code: number): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

export function isLowerCase(code: number): boolean {
  return code >= Char.LowerA && code <= Char.LowerZ;
}
