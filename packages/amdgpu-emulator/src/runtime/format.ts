/** C's `printf`, with OpenCL's vectors. Widths count bytes, so each character of these strings is one byte. */
import { notEmulated } from "../fault.ts";
import { doubleFromBits, floatFromBits, halfFromBits, isNegative } from "../numbers/floats.ts";
import { dwordOf } from "../numbers/integers.ts";
import { floatText } from "./float-text.ts";

/** Gives the bytes of the next argument, or `undefined` if there is none. A string comes whole, not as a pointer. */
export type NextArgument = (isString: boolean) => Uint8Array | undefined;

interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** Of an integer. */
  readonly bits: number;
  readonly letter: string;
}

const CONVERSION =
  /%([-+ #0']{0,9})(\*|[1-9]\d*)?(?:\.(\*|\d*))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|[ljztL])?([%csdiouxXpnaAeEfFgG])/g;
const INTEGER_BITS: Readonly<Record<string, number | undefined>> = { hh: 8, h: 16, hl: 32, "": 32 };
const RADIXES: Readonly<Record<string, number | undefined>> = { o: 8, x: 16 };
/** C promises a conversion 4095 characters. */
const MAX_WIDTH = 1 << 14;

/** The bytes before the first zero. */
export function byteString(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length && bytes[at] !== 0; at++) text += String.fromCharCode(bytes[at]);
  return text;
}

/** What is no conversion, or has no argument, is printed as it stands. */
export function format(template: string, next: NextArgument): string {
  const count = (field: string): number =>
    field === "*" ? Number(BigInt.asIntN(32, integerIn(next(false) ?? new Uint8Array()))) : Number(field);
  return template.replace(CONVERSION, (whole, ...groups: (string | undefined)[]) => {
    const [flags = "", widthField = "", precisionField, lanes = "1", length = "", letter = ""] = groups;
    if (letter === "%") return "%";
    const [width, precision] = [count(widthField), precisionField === undefined ? -1 : count(precisionField)];
    if (Math.max(Math.abs(width), letter === "s" ? 0 : precision) > MAX_WIDTH)
      throw notEmulated(`how to print with a width or a precision above ${MAX_WIDTH}`);
    const conversion = {
      flags: width < 0 ? `${flags}-` : flags,
      width: Math.abs(width),
      precision: precision < 0 ? undefined : precision,
      bits: INTEGER_BITS[length] ?? 64,
      letter,
    };
    const bytes = next(letter === "s");
    if (!bytes) return whole;
    return elementsOf(bytes, Number(lanes))
      .map((element) => convert(element, conversion))
      .join(",");
  });
}

/** A vector of three takes the room of four. */
function elementsOf(bytes: Uint8Array, lanes: number): Uint8Array[] {
  const size = Math.floor(bytes.length / (lanes === 3 ? 4 : lanes));
  return Array.from({ length: lanes }, (_, lane) => bytes.subarray(lane * size, (lane + 1) * size));
}

function integerIn(bytes: Uint8Array): bigint {
  return bytes.subarray(0, 8).reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
}

function floatIn(bytes: Uint8Array): number {
  const bits = integerIn(bytes);
  const [low, high] = [dwordOf(bits, 0), dwordOf(bits, 1)];
  if (bytes.length === 2) return halfFromBits(low);
  return bytes.length === 4 ? floatFromBits(low) : doubleFromBits(low, high);
}

function convert(bytes: Uint8Array, conversion: Conversion): string {
  const { letter, precision } = conversion;
  if (letter === "n") return "";
  if (letter === "s") return pad("", byteString(bytes).slice(0, precision), conversion, false);
  if (letter === "c") return pad("", String.fromCharCode(bytes.at(0) ?? 0), conversion, false);
  const lower = { ...conversion, letter: letter.toLowerCase() };
  const text = "aefg".includes(lower.letter)
    ? convertFloat(floatIn(bytes), lower)
    : convertInteger(integerIn(bytes), lower);
  return letter === lower.letter ? text : text.toUpperCase();
}

function convertInteger(raw: bigint, conversion: Conversion): string {
  const { flags, precision, bits, letter } = conversion;
  if (letter === "p") return pad("", raw === 0n ? "(nil)" : `0x${raw.toString(16)}`, conversion, false);
  const isSigned = letter === "d" || letter === "i";
  const value = isSigned ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  let digits = value === 0n ? "" : (value < 0n ? -value : value).toString(RADIXES[letter]);
  if (letter === "o" && flags.includes("#")) digits = `0${digits}`;
  const base = letter === "x" && flags.includes("#") && value !== 0n ? "0x" : "";
  const prefix = isSigned ? signOf(value < 0n, flags) : base;
  return pad(prefix, digits.padStart(precision ?? 1, "0"), conversion, precision === undefined);
}

function convertFloat(value: number, conversion: Conversion): string {
  const { flags, precision, letter } = conversion;
  const sign = signOf(isNegative(value), flags);
  if (!Number.isFinite(value)) return pad(sign, Number.isNaN(value) ? "nan" : "inf", conversion, false);
  const text = floatText(Math.abs(value), letter, precision, flags.includes("#"));
  return pad(letter === "a" ? `${sign}0x` : sign, text, conversion, true);
}

function signOf(isMinus: boolean, flags: string): string {
  return isMinus ? "-" : (["+", " "].find((sign) => flags.includes(sign)) ?? "");
}

function pad(prefix: string, body: string, { flags, width }: Conversion, takesZeros: boolean): string {
  if (flags.includes("-")) return (prefix + body).padEnd(width);
  if (takesZeros && flags.includes("0")) return prefix + body.padStart(width - prefix.length, "0");
  return (prefix + body).padStart(width);
}

/** Reads arguments as HIP packs them: each takes a multiple of eight bytes, and a string ends with a zero. */
export function packedArguments(bytes: Uint8Array): NextArgument {
  let at = 0;
  return (isString) => {
    if (at >= bytes.length) return undefined;
    const start = at;
    do at += 8;
    while (isString && at < bytes.length && !bytes.subarray(at - 8, at).includes(0));
    return bytes.subarray(start, at);
  };
}

/** Formats packed arguments, of which the first is the format. */
export function formatPacked(bytes: Uint8Array): string {
  const next = packedArguments(bytes);
  return format(byteString(next(true) ?? new Uint8Array()), next);
}
