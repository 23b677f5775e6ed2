/** Loads, stores and atomics of the vector unit, for global memory, scratch, LDS and buffers. Lanes go in order. */
import { hex, Scalar, type AmdgpuTarget, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { outOfBounds, Violation } from "../../fault.ts";
import { NO_LANE } from "../../machine/wave.ts";
import { dwordOf, packHalves, signExtend, wideValue } from "../../numbers/integers.ts";
import { type Behaviour, type Builder, operandOf, rowOf } from "../behaviour.ts";
import { type Access, type Locator, locatorOf, LaneAddress } from "./addressing.ts";
import { type Atomic, atomicNamed } from "./atomics.ts";
import { formattedAccess } from "./formatted-accesses.ts";
import { type Transfer, transferOf } from "./transfers.ts";

/** One register's share of a transfer, and how far from the address it is. */
interface Piece {
  readonly row: number;
  readonly offset: number;
}

const BLOCK_BYTES = 128;

export function forEachLane(locate: Locator, access: Access): Behaviour {
  const reached = new LaneAddress();
  return (wave) => {
    const { count, list } = wave.activeLanes();
    wave.flatQueues = 0;
    for (let at = 0; at < count; at++) {
      wave.lane = list[at];
      const space = locate(wave, wave.lane, reached);
      access(wave, wave.lane, space === wave.surroundings.lds ? wave.waits.guarded(space) : space, reached);
    }
    wave.lane = NO_LANE;
  };
}

function piecesOf(instruction: DecodedInstruction, { isStore, bytes, pairUnit }: Transfer): Piece[] {
  const dwords = Math.ceil(bytes / 4);
  const run = (row: number, offset: number): Piece[] =>
    Array.from({ length: dwords }, (_, dword) => ({ row: row + dword, offset: offset + 4 * dword }));
  const first = rowOf(
    isStore ? operandOf(instruction, "vdata", "data0") : operandOf(instruction, "vdst", "vdata"),
  );
  if (pairUnit === undefined) return run(first, 0);
  const { offset0 = 0, offset1 = 0 } = instruction.fields;
  const second = isStore ? rowOf(operandOf(instruction, "data1")) : first + dwords;
  return [...run(first, offset0 * pairUnit), ...run(second, offset1 * pairUnit)];
}

function moving(pieces: readonly Piece[], { isStore, bytes, isSigned, half }: Transfer): Access {
  const unit = Math.min(bytes, 4);
  if (isStore) {
    const shift = half === 1 ? 16 : 0;
    return ({ rows }, lane, space, { address, room }) => {
      for (const { row, offset } of pieces)
        if (offset + unit <= room) space.store(address + offset, unit, rows[row][lane] >> shift);
    };
  }
  return ({ rows }, lane, space, { address, room }) => {
    for (const { row, offset } of pieces) {
      const loaded = offset + unit <= room ? space.load(address + offset, unit) : 0;
      const value = isSigned ? signExtend(loaded, 8 * unit) : loaded;
      const target = rows[row];
      if (half === undefined) target[lane] = value;
      else
        target[lane] = half === 0 ? packHalves(value, target[lane] >> 16) : packHalves(target[lane], value);
    }
  };
}

/** A block of registers, of which M0 says which take part. */
function movingBlock(pieces: readonly Piece[], transfer: Transfer): Access {
  const moves = pieces.map((piece) => moving([piece], transfer));
  return (wave, lane, space, reached) => {
    for (const [index, move] of moves.entries())
      if ((wave.scalars[Scalar.M0] >> index) & 1) move(wave, lane, space, reached);
  };
}

function updating(instruction: DecodedInstruction, { dwords, update }: Atomic): Access {
  const { operation, operands } = instruction;
  const data = operandOf(instruction, "vdata", "data0", "vdata_in");
  const dataRow = rowOf(data);
  const moreRow = operands.data1 ? rowOf(operands.data1) : dataRow + (data.bits > 32 * dwords ? dwords : 0);
  const destination = operands.vdst ?? (operation.includes("_RTN") ? data : undefined);
  const resultRow = destination && rowOf(destination);
  const bytes = 4 * dwords;
  const join = (dword: (index: number) => number): bigint => wideValue(dword(0), dwords > 1 ? dword(1) : 0);
  return ({ rows }, lane, space, { address, room }) => {
    if (address % bytes !== 0)
      throw outOfBounds(`an atomic of ${bytes} bytes is not aligned: its address is ${hex(address)}`);
    const isInRange = bytes <= room;
    const old = isInRange ? join((index) => space.load(address + 4 * index, 4)) : 0n;
    const next = update(
      old,
      join((index) => rows[dataRow + index][lane]),
      join((index) => rows[moreRow + index][lane]),
      8 * bytes,
    );
    for (let index = 0; index < dwords; index++) {
      if (isInRange) space.store(address + 4 * index, 4, dwordOf(next, index));
      if (resultRow !== undefined) rows[resultRow + index][lane] = dwordOf(old, index);
    }
  };
}

function accessOf(instruction: DecodedInstruction): Access | undefined {
  const transfer = transferOf(instruction);
  if (transfer)
    return (transfer.bytes === BLOCK_BYTES ? movingBlock : moving)(piecesOf(instruction, transfer), transfer);
  const atomic = atomicNamed(instruction.operation);
  return atomic && updating(instruction, atomic);
}

/** Stops at a wide access to LDS that is not aligned to its size, where the CPU would get it wrong. */
function withAlignmentCheck(access: Access, instruction: DecodedInstruction, context: AmdgpuTarget): Access {
  const bytes = transferOf(instruction)?.bytes ?? 0;
  if (bytes <= 4 || !context.hasErratum("lds-misaligned-bug") || context.has("cumode")) return access;
  const alignment = 2 ** Math.ceil(Math.log2(bytes));
  return (wave, lane, space, reached) => {
    if (space === wave.surroundings.lds && reached.address % alignment !== 0)
      throw new Violation(
        "hazard",
        `${context.cpu} cannot reach ${bytes} bytes of LDS at ${hex(reached.address)}, which is not aligned`,
      );
    access(wave, lane, space, reached);
  };
}

export const vectorMemory: Builder = (instruction, context) => {
  const access = accessOf(instruction) ?? formattedAccess(instruction, context);
  return (
    access && forEachLane(locatorOf(instruction, context), withAlignmentCheck(access, instruction, context))
  );
};
