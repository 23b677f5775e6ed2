/** The formats of typed buffers: how an element in memory becomes up to four channels in registers, and back. */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { floatFromBits, floatToBits, halfFromBits, halfToBits, roundToEven } from "../../numbers/floats.ts";
import { saturate, signExtend } from "../../numbers/integers.ts";

const NUMBER_KINDS = ["unorm", "snorm", "uscaled", "sscaled", "uint", "sint", undefined, "float"] as const;
type NumberKind = NonNullable<(typeof NUMBER_KINDS)[number]>;

export interface Format {
  readonly channels: number;
  /** Of each channel. */
  readonly bits: number;
  readonly kind: NumberKind;
}

type Shape = readonly [channels: number, bits: number];

/** By the number of the data format. The gaps are the formats of 10 and 11 bits, which are not emulated. */
const SHAPES: readonly (Shape | undefined)[] = [
  undefined,
  [1, 8],
  [1, 16],
  [2, 8],
  [1, 32],
  [2, 16],
  undefined,
  undefined,
  undefined,
  undefined,
  [4, 8],
  [2, 32],
  [4, 16],
  [3, 32],
  [4, 32],
];
const FIRST_PACKED = 6;

/** One number for each pair of a shape and a kind that exists, with `packed` of them for the gaps. */
function numbered(packed: number): (Format | undefined)[] {
  return SHAPES.flatMap((shape, index): (Format | undefined)[] => {
    if (!shape)
      return new Array<undefined>(index === FIRST_PACKED ? packed : Number(index === 0)).fill(undefined);
    const [channels, bits] = shape;
    const kinds = NUMBER_KINDS.slice(bits === 32 ? 4 : 0, bits === 8 ? 6 : undefined);
    return kinds.flatMap((kind) => (kind ? [{ channels, bits, kind }] : []));
  });
}

const NUMBERINGS = {
  fields: NUMBER_KINDS.flatMap((kind) =>
    Array.from({ length: 16 }, (_, index): Format | undefined => {
      const shape = SHAPES.at(index);
      return kind && shape && { channels: shape[0], bits: shape[1], kind };
    }),
  ),
  unified: numbered(26),
  compact: numbered(12),
};

export function formatNumbered(number: number, { code }: AmdgpuTarget): Format {
  const format = NUMBERINGS[code.behaviour.bufferFormats].at(number);
  if (!format) throw notEmulated(`the buffer format ${number}`);
  return format;
}

/** The format's number in the last dword of a resource, as an instruction would hold it. */
export function formatInResource(dword: number, { code }: AmdgpuTarget): number {
  const { bufferFormats } = code.behaviour;
  const field = (dword >> 12) & (bufferFormats === "compact" ? 0x3f : 0x7f);
  return bufferFormats === "fields" ? (field >> 3) | ((field & 7) << 4) : field;
}

const isInteger = ({ kind }: Format): boolean => kind === "uint" || kind === "sint";
const isSigned = ({ kind }: Format): boolean => kind.startsWith("s");
const largest = (format: Format): number => 2 ** (format.bits - Number(isSigned(format))) - 1;

/** A number as a register holds it for this format: in 16 bits if `isHalf`. */
export function registerBits(value: number, format: Format, isHalf: boolean): number {
  if (isInteger(format)) return value;
  return isHalf ? halfToBits(value) : floatToBits(value);
}

export function loadedChannel(stored: number, format: Format, isHalf: boolean): number {
  const { kind, bits } = format;
  if (kind === "float") {
    if (bits === (isHalf ? 16 : 32)) return stored;
    return registerBits(isHalf ? floatFromBits(stored) : halfFromBits(stored), format, isHalf);
  }
  const value = isSigned(format) ? signExtend(stored, bits) : stored >>> 0;
  return registerBits(kind.endsWith("norm") ? Math.max(-1, value / largest(format)) : value, format, isHalf);
}

export function storedChannel(held: number, format: Format, isHalf: boolean): number {
  const { kind, bits } = format;
  const heldBits = isHalf ? 16 : 32;
  const most = largest(format);
  const least = isSigned(format) ? -most - Number(kind !== "snorm") : 0;
  if (isInteger(format))
    return saturate(isSigned(format) ? signExtend(held, heldBits) : held >>> 0, least, most);
  const value = isHalf ? halfFromBits(held) : floatFromBits(held);
  if (kind === "float") return bits === heldBits ? held : isHalf ? floatToBits(value) : halfToBits(value);
  return saturate(roundToEven((value || 0) * (kind.endsWith("norm") ? most : 1)), least, most);
}
