/** Loads by the scalar unit. */
import { scramble, signExtend } from "../../numbers/integers.ts";
import { type Builder, operandOf, scalarOf, scalarReader } from "../behaviour.ts";
import { bufferBase, bufferRecords, bufferStride } from "./buffer-descriptor.ts";
import { transferOf } from "./transfers.ts";
import type { Surroundings } from "../../machine/wave.ts";

/**
 * Compilers widen a load up to its alignment, which cannot cross into another page. So a load that starts
 * in a region may end past it, within one aligned block. The bytes there are garbage.
 */
function loadOverhang(global: Surroundings["global"], address: number): number {
  let value = scramble(address);
  for (let byte = 0; byte < 4 && global.has(address + byte); byte++) {
    value = (value & ~(0xff << (8 * byte))) | (global.load(address + byte, 1) << (8 * byte));
  }
  return value;
}

export const scalarLoad: Builder = (instruction) => {
  const transfer = transferOf(instruction);
  if (!transfer || transfer.isStore) return undefined;
  const { bytes, isSigned } = transfer;
  const { offset = 0 } = instruction.fields;
  const destination = scalarOf(operandOf(instruction, "sdst"));
  const base = scalarOf(operandOf(instruction, "sbase"));
  const readOffset = scalarReader(instruction.operands.soffset);
  const isBuffer = instruction.operation.startsWith("S_BUFFER");
  const unit = Math.min(bytes, 4);
  return (wave) => {
    const { global } = wave.surroundings;
    const distance = offset + (readOffset(wave) >>> 0);
    const unaligned = (isBuffer ? bufferBase(wave, base) : wave.addressIn(base)) + distance;
    const address = unaligned - (unaligned % unit);
    const inRange = isBuffer ? bufferRecords(wave, base) * (bufferStride(wave, base) || 1) - distance : bytes;
    const mayOverhang = !isBuffer && address % bytes === 0 && global.has(address);
    for (let at = 0; at < bytes; at += 4) {
      let value = 0;
      if (mayOverhang && !global.has(address + at + unit - 1)) value = loadOverhang(global, address + at);
      else if (at + unit <= inRange) value = global.load(address + at, unit);
      wave.scalars[destination + at / 4] = isSigned ? signExtend(value, 8 * unit) : value;
    }
  };
};
