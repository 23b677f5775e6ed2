/** How wide an image instruction's registers are. Its bits say so only through its mask and dimension. */
import { fieldIndex, NONE, type Encoding, type Isa } from "./encodings.ts";
import { IMAGE_DWORDS } from "./format.ts";
import type { MachineOperand } from "./model.ts";

/** By the value of `dim`. */
export const DIMENSIONS = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
const COORDINATES = [1, 2, 3, 3, 2, 3, 3, 4];
const GRADIENTS = [2, 4, 6, 4, 2, 4, 4, 4];
const CHANNELS = [1, 2, 4, 8];
const MOST_ADDRESS_OPERANDS = 5;

type Setting = (name: string) => number;

/**
 * The dwords of each field; `undefined` if this encoding has the wrong count of addresses. gfx9 does not
 * encode the dimension, so there the address is taken to be as short as it can be.
 */
export function imageWidths(
  encoding: Encoding,
  operands: readonly MachineOperand[],
  { rules: { imageAddresses } }: Isa,
): number[] | undefined {
  const { layout, operation } = encoding;
  const setting: Setting = (name) => {
    const value = operands[fieldIndex(layout, name)];
    return typeof value === "number" ? value : 0;
  };
  const widths = layout.fields.map(({ dwords }) => dwords);
  if (!widths.includes(IMAGE_DWORDS)) return suitsRay(encoding, setting) ? widths : undefined;
  // A sample that returns nothing differs from one into v0 only by its empty mask.
  if (fieldIndex(layout, "vdata") === NONE && setting("dmask") !== 0) return undefined;
  const addresses = [...layout.fields.keys()].filter((index) =>
    layout.fields[index].name.startsWith("vaddr"),
  );
  const total = addressDwords(operation.split("_"), setting, imageAddresses !== "tuple");
  const isAlwaysSeparate = imageAddresses === "always";
  const most =
    imageAddresses === "separate"
      ? Infinity
      : MOST_ADDRESS_OPERANDS - Number(isAlwaysSeparate && fieldIndex(layout, "ssamp") >= 0);
  const isOneTuple = addresses.length === 1 && !isAlwaysSeparate;
  if (!isOneTuple && addresses.length !== Math.min(total, most)) return undefined;
  for (const index of addresses)
    widths[index] = index === addresses.at(-1) ? total - addresses.length + 1 : 1;
  return widths.map((dwords) => (dwords === IMAGE_DWORDS ? dataDwords(operation, setting) : dwords));
}

/** A ray's shorter form is an opcode of its own, which may also have a field for saying so. */
function suitsRay({ key, layout }: Encoding, setting: Setting): boolean {
  const isChosen = layout.fields.some(({ name, placed }) => name === "a16" && placed !== 0);
  return !isChosen || key.includes("_a16") === (setting("a16") === 1);
}

function dataDwords(operation: string, setting: Setting): number {
  const isGather = operation.includes("GATHER4") || operation.endsWith("MSAA_LOAD");
  const channels = isGather ? CHANNELS.length : CHANNELS.filter((bit) => setting("dmask") & bit).length || 1;
  return (setting("d16") ? Math.ceil(channels / 2) : channels) + setting("tfe");
}

function addressDwords(words: readonly string[], setting: Setting, hasA16: boolean): number {
  const count = (...wanted: string[]): number => wanted.filter((word) => words.includes(word)).length;
  const isShort = setting(hasA16 ? "a16" : "r128") === 1;
  const dim = setting("dim");
  const position = words.includes("RESINFO") ? 1 : COORDINATES[dim] + count("L", "CL", "MIP");
  const hasShortGradients = hasA16 ? words.includes("G16") : isShort;
  const gradients = hasShortGradients ? 2 * Math.ceil(GRADIENTS[dim] / 4) : GRADIENTS[dim];
  return count("O", "B", "C") + count("D", "CD") * gradients + (isShort ? Math.ceil(position / 2) : position);
}
