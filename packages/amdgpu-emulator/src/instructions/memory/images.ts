/** Hands two-dimensional image instructions to a stand-in. Without one, they are unknown. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { NO_LANE } from "../../machine/wave.ts";
import { type Builder, operandOf, rowOf, scalarOf } from "../behaviour.ts";
import { dwordOf, wideValue } from "../../numbers/integers.ts";
import { type Atomic, atomicNamed } from "./atomics.ts";

const TRANSFERS = ["IMAGE_LOAD", "IMAGE_STORE", "IMAGE_SAMPLE", "IMAGE_SAMPLE_LZ"];
/** The bit of its cache policy with which an atomic gives back the old value. */
const RETURNS = 1;
const DESCRIPTOR_DWORDS = 8;
const CHANNELS = [0, 1, 2, 3];

function addressRows({ operands }: DecodedInstruction): number[] {
  return [operands.vaddr, operands.vaddr0, operands.vaddr1].flatMap((operand) =>
    operand ? Array.from({ length: Math.ceil(operand.bits / 32) }, (_, dword) => rowOf(operand) + dword) : [],
  );
}

/** One lane's view of the texel that it addresses. */
interface Texel {
  read(channel: number): number;
  write(channel: number, value: number): void;
}

/** `data` are the rows from the instruction's first data register on. */
type TexelAccess = (texel: Texel, data: readonly Int32Array[], lane: number) => void;

/** The mask covers the operands, which for a compare-and-swap are twice the texel. */
function updating(
  { operation, fields }: DecodedInstruction,
  { update }: Atomic,
  channels: readonly number[],
): TexelAccess {
  const own = channels.slice(0, operation.includes("CMPSWAP") ? channels.length / 2 : undefined);
  const join = (dword: (index: number) => number): bigint =>
    wideValue(dword(0), own.length > 1 ? dword(1) : 0);
  const returns = ((fields.cpol ?? 0) & RETURNS) !== 0;
  return (texel, data, lane) => {
    const operand = (first: number): bigint =>
      first < channels.length ? join((index) => data[first + index][lane]) : 0n;
    const old = join((channel) => texel.read(channel));
    const next = update(old, operand(0), operand(own.length), 32 * own.length);
    for (const channel of own) {
      texel.write(channel, dwordOf(next, channel));
      if (returns) data[channel][lane] = dwordOf(old, channel);
    }
  };
}

/** Every texel is resident, so the dword in which TFE and LWE report a failure is never written. */
function accessOf(instruction: DecodedInstruction): TexelAccess | undefined {
  const { operation, fields } = instruction;
  const channels = CHANNELS.filter((channel) => ((fields.dmask ?? 0) >> channel) & 1);
  const atomic = atomicNamed(operation.replace("_NORTN", ""));
  if (atomic) return updating(instruction, atomic, channels);
  if (!TRANSFERS.includes(operation) || fields.d16) return undefined;
  return (texel, data, lane) => {
    for (const [index, channel] of channels.entries()) {
      if (operation === "IMAGE_STORE") texel.write(channel, data[index][lane]);
      else data[index][lane] = texel.read(channel);
    }
  };
}

export const image: Builder = (instruction) => {
  const { operation, fields } = instruction;
  const access = accessOf(instruction);
  if (!access) return undefined;
  const first = rowOf(operandOf(instruction, "vdata", "vdst"));
  const descriptorAt = scalarOf(operandOf(instruction, "srsrc"));
  const [x, y = x] = addressRows(instruction);
  const isSampled = operation.startsWith("IMAGE_SAMPLE");
  // gfx9 encodes `a16` in the bit that used to be `r128`.
  const isPacked = Boolean(fields.a16) || Boolean(fields.r128);
  return (wave) => {
    const { rows, surroundings } = wave;
    const { images } = surroundings;
    if (!images) throw notEmulated("images");
    const descriptor = wave.scalars.subarray(descriptorAt, descriptorAt + DESCRIPTOR_DWORDS);
    const data = rows.slice(first, first + CHANNELS.length);
    const { count, list } = wave.activeLanes();
    for (const lane of list.subarray(0, count)) {
      wave.lane = lane;
      const coordinates = isPacked
        ? [rows[x][lane] & 0xffff, rows[x][lane] >>> 16]
        : [rows[x][lane], rows[y][lane]];
      const texel: Texel = {
        read: (channel) => images.read(descriptor, coordinates, isSampled, channel),
        write: (channel, value) => {
          images.write(descriptor, coordinates, channel, value);
        },
      };
      access(texel, data, lane);
    }
    wave.lane = NO_LANE;
  };
};
