/** Hands two-dimensional image instructions to a stand-in. Without one, they are unknown. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { NO_LANE } from "../../machine/wave.ts";
import { type Builder, operandOf, rowOf, scalarOf } from "../behaviour.ts";

const OPERATIONS = ["IMAGE_LOAD", "IMAGE_STORE", "IMAGE_SAMPLE", "IMAGE_SAMPLE_LZ"];
const DESCRIPTOR_DWORDS = 8;
const CHANNELS = [0, 1, 2, 3];

function addressRows({ operands }: DecodedInstruction): number[] {
  return [operands.vaddr, operands.vaddr0, operands.vaddr1].flatMap((operand) =>
    operand ? Array.from({ length: Math.ceil(operand.bits / 32) }, (_, dword) => rowOf(operand) + dword) : [],
  );
}

export const image: Builder = (instruction) => {
  const { operation, fields } = instruction;
  if (!OPERATIONS.includes(operation) || fields.d16) return undefined;
  const channels = CHANNELS.filter((channel) => ((fields.dmask ?? 0) >> channel) & 1);
  const data = rowOf(operandOf(instruction, "vdata", "vdst"));
  const descriptorAt = scalarOf(operandOf(instruction, "srsrc"));
  const [x, y = x] = addressRows(instruction);
  // gfx9 encodes `a16` in the bit that used to be `r128`.
  const isPacked = Boolean(fields.a16) || Boolean(fields.r128);
  return (wave) => {
    const { rows, surroundings } = wave;
    const { images } = surroundings;
    if (!images) throw notEmulated("images");
    const descriptor = wave.scalars.subarray(descriptorAt, descriptorAt + DESCRIPTOR_DWORDS);
    const { count, list } = wave.activeLanes();
    for (const lane of list.subarray(0, count)) {
      wave.lane = lane;
      const coordinates = isPacked
        ? [rows[x][lane] & 0xffff, rows[x][lane] >>> 16]
        : [rows[x][lane], rows[y][lane]];
      for (const [index, channel] of channels.entries()) {
        if (operation === "IMAGE_STORE")
          images.write(descriptor, coordinates, channel, rows[data + index][lane]);
        else
          rows[data + index][lane] = images.read(
            descriptor,
            coordinates,
            operation !== "IMAGE_LOAD",
            channel,
          );
      }
    }
    wave.lane = NO_LANE;
  };
};
