/** Loads and stores that convert, by a format in the instruction or in the resource. */
import type { AmdgpuTarget, DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { packHalves, unsignedField } from "../../numbers/integers.ts";
import { operandOf, rowOf, scalarOf } from "../behaviour.ts";
import { formatInResource, formatNumbered, loadedChannel, registerBits, storedChannel } from "./formats.ts";
import type { Access } from "./addressing.ts";

const NAME = /^(T?)BUFFER_(LOAD|STORE)_FORMAT_(D16_)?(X|XY|XYZ|XYZW)(?:_TFE)?$/;
/** A resource picks each result: 0 and 1 are those numbers, and this and the next three are the channels. */
const FIRST_CHANNEL = 4;
const LAST_DWORD = 3;

export function formattedAccess(instruction: DecodedInstruction, context: AmdgpuTarget): Access | undefined {
  const match = NAME.exec(instruction.operation);
  if (!match) return undefined;
  const [isTyped, isStore, isHalf] = [match[1] === "T", match[2] === "STORE", match.at(3) !== undefined];
  const count = match[4].length;
  const first = rowOf(operandOf(instruction, "vdata", "vdst"));
  const resource = scalarOf(operandOf(instruction, "srsrc"));
  return ({ rows, scalars }, lane, space, { address, room }) => {
    const dword = scalars[resource + LAST_DWORD];
    const format = formatNumbered(
      isTyped ? (instruction.fields.format ?? 0) : formatInResource(dword, context),
      context,
    );
    const bytes = format.bits / 8;
    const isInRange = bytes * format.channels <= room;
    if (isStore) {
      for (let channel = 0; isInRange && channel < Math.min(count, format.channels); channel++) {
        const held = isHalf
          ? unsignedField(rows[first + (channel >> 1)][lane], 16 * (channel & 1), 16)
          : rows[first + channel][lane];
        space.store(address + channel * bytes, bytes, storedChannel(held, format, isHalf));
      }
      return;
    }
    const results = Array.from({ length: count }, (_, place) => {
      const pick = isTyped ? FIRST_CHANNEL + place : unsignedField(dword, 3 * place, 3);
      const channel = pick - FIRST_CHANNEL;
      if (channel < 0 || channel >= format.channels)
        return registerBits(Number(pick === 1 || channel === 3), format, isHalf);
      return isInRange ? loadedChannel(space.load(address + channel * bytes, bytes), format, isHalf) : 0;
    });
    for (let place = 0; place < count; place += isHalf ? 2 : 1) {
      const row = rows[first + (isHalf ? place / 2 : place)];
      row[lane] = isHalf
        ? packHalves(results[place], results.at(place + 1) ?? row[lane] >> 16)
        : results[place];
    }
  };
}
