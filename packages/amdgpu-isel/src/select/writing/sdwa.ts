/** SDWA: the form of an instruction that reads a byte or a half of each source, and may write half of its result. */
import { bitFieldOf, highHalfOf } from "../../graph/match.ts";
import { Node, type Block } from "../../graph/node.ts";
import { BYTE, HALF, isFloat, type Type } from "../../graph/operations.ts";

/** The four bytes come first. */
const SdwaPart = { LowHalf: 4, HighHalf: 5, Whole: 6 } as const;
const KEEPS_REST = 2;
/** In the modifiers of an integer source. */
const EXTENDS_SIGN = 16;

interface Field {
  readonly whole: Node;
  readonly part: number;
  readonly isSigned: boolean;
}

/** How an instruction reads its sources, as in the writer's options. */
interface Reading {
  readonly type: Type;
  readonly typedSources: number;
  readonly modifiers: readonly number[] | undefined;
  readonly lowHalf: Node | undefined;
}

interface SdwaOptions {
  readonly modifiers: readonly number[];
  readonly fields: Readonly<Record<string, number>>;
}

function mayBeField(source: unknown): source is Node {
  return source instanceof Node && source.type === "i32";
}

/**
 * Puts whole registers in place of the sources that are their fields. Gives the options that the SDWA form adds, or
 * `undefined` if that is of no use. A field that was taken out in another block is left alone, as it costs nothing here.
 */
export function foldFields(
  block: Block,
  sources: unknown[],
  { type, typedSources, modifiers, lowHalf }: Reading,
): SdwaOptions | undefined {
  if (sources.length > 2 || !(lowHalf ?? sources.some(mayBeField))) return undefined;
  const fields = sources.map((source, place) => {
    if (!mayBeField(source) || source.block !== block) return undefined;
    const field = isFloat(type) && place < typedSources ? floatField(source, type) : integerField(source);
    return field?.whole.inVgpr ? field : undefined;
  });
  if (!lowHalf && !fields.some((field) => field)) return undefined;
  fields.forEach((field, place) => (sources[place] = field?.whole ?? sources[place]));
  return {
    modifiers: fields.map((field, place) => (field?.isSigned ? EXTENDS_SIGN : (modifiers?.[place] ?? 0))),
    fields: {
      dst_sel: lowHalf ? SdwaPart.HighHalf : SdwaPart.Whole,
      dst_unused: lowHalf ? KEEPS_REST : 0,
      src0_sel: fields.at(0)?.part ?? SdwaPart.Whole,
      src1_sel: fields.at(1)?.part ?? SdwaPart.Whole,
    },
  };
}

function floatField(node: Node, type: Type): Field | undefined {
  const whole = type === "f16" ? highHalfOf(node) : undefined;
  return whole && { whole, part: SdwaPart.HighHalf, isSigned: false };
}

/** The byte or the half of which the node is an extension. */
function integerField(node: Node): Field | undefined {
  const field = bitFieldOf(node);
  if (!field || (field.width !== BYTE && field.width !== HALF)) return undefined;
  const { whole, offset, width, signed } = field;
  const first = width === HALF ? SdwaPart.LowHalf : 0;
  // A field that is not aligned is still the lowest part of the shifted value.
  return offset % width === 0
    ? { whole, part: first + offset / width, isSigned: signed }
    : { whole: node.inputs[0], part: first, isSigned: signed };
}
