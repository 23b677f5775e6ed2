/** Works out which memory each lane of a vector access reaches, and where. */
import { hex, Scalar, type AmdgpuTarget, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated, outOfBounds } from "../../fault.ts";
import { PRIVATE_APERTURE, SHARED_APERTURE } from "../../machine/address-map.ts";
import type { Space } from "../../machine/memory.ts";
import { Queue } from "../../machine/waits.ts";
import { HIDDEN_FLAT_SCRATCH, type Wave } from "../../machine/wave.ts";
import { joinDwords } from "../../numbers/integers.ts";
import { operandOf, rowOf, scalarOf, scalarReader, type Table } from "../behaviour.ts";
import { bufferBase, bufferRecords, bufferStride, isScratchDescriptor } from "./buffer-descriptor.ts";

/** Where one lane's access goes. */
export class LaneAddress {
  address = 0;
  /** How many bytes from there are within a buffer's range. Past them, loads give zero and stores are dropped. */
  room = Infinity;
}

/** Gives the memory, and fills in the address. */
export type Locator = (wave: Wave, lane: number, reached: LaneAddress) => Space;

type LocatorBuilder = (instruction: DecodedInstruction, context: AmdgpuTarget) => Locator;

const NO_ROW = -1;

function optionalRow({ operands }: DecodedInstruction, name: string): number {
  const operand = operands[name];
  return operand ? rowOf(operand) : NO_ROW;
}

function scratchOf(wave: Wave, lane: number): Space {
  wave.scratch.lane = lane;
  return wave.scratch;
}

const global: LocatorBuilder = (instruction) => {
  const { offset = 0 } = instruction.fields;
  const { saddr } = instruction.operands;
  const row = rowOf(operandOf(instruction, "vaddr"));
  const base = saddr && scalarOf(saddr);
  return (wave, lane, reached) => {
    const low = wave.rows[row][lane];
    reached.address =
      offset +
      (base === undefined ? joinDwords(low, wave.rows[row + 1][lane]) : wave.addressIn(base) + (low >>> 0));
    return wave.surroundings.global;
  };
};

/** The index in `Wave.scalars` of the address of flat scratch; `undefined` if the hardware knows it by itself. */
export function flatScratchRegister(context: AmdgpuTarget): number | undefined {
  if (context.has("architected-flat-scratch")) return undefined;
  return context.processor.launch.flatScratch === "hardware-registers"
    ? HIDDEN_FLAT_SCRATCH
    : Scalar.FlatScratch;
}

function checkFlatScratch(wave: Wave, register: number | undefined): void {
  if (register === undefined || wave.addressIn(register) === wave.scratchBase) return;
  throw outOfBounds("flat_scratch does not point to this wave's scratch");
}

const scratch: LocatorBuilder = (instruction, context) => {
  const { offset = 0 } = instruction.fields;
  const row = optionalRow(instruction, "vaddr");
  const readBase = scalarReader(instruction.operands.saddr);
  const flatScratch = flatScratchRegister(context);
  return (wave, lane, reached) => {
    checkFlatScratch(wave, flatScratch);
    reached.address = (readBase(wave) + (row === NO_ROW ? 0 : wave.rows[row][lane]) + offset) | 0;
    return scratchOf(wave, lane);
  };
};

/** The aperture is chosen before the offset is added. */
const flat: LocatorBuilder = (instruction, context) => {
  const { offset = 0 } = instruction.fields;
  const row = rowOf(operandOf(instruction, "vaddr"));
  const flatScratch = flatScratchRegister(context);
  const globalOffset = context.hasErratum("flat-segment-offset-bug") ? 0 : offset;
  return (wave, lane, reached) => {
    const low = wave.rows[row][lane];
    const high = wave.rows[row + 1][lane];
    wave.flatQueues |= 1 << (high === SHARED_APERTURE ? Queue.Lds : Queue.Vector);
    reached.address = (low + offset) | 0;
    if (high === SHARED_APERTURE) return wave.surroundings.lds;
    if (high === PRIVATE_APERTURE) {
      checkFlatScratch(wave, flatScratch);
      return scratchOf(wave, lane);
    }
    reached.address = joinDwords(low, high) + globalOffset;
    return wave.surroundings.global;
  };
};

const lds: LocatorBuilder = (instruction) => {
  const { offset = 0, gds } = instruction.fields;
  const row = rowOf(operandOf(instruction, "addr"));
  if (gds) {
    // M0 has the start of the wave's range in its high half, and the size in its low half.
    return (wave, lane, reached) => {
      const range = wave.scalars[Scalar.M0];
      const within = (wave.rows[row][lane] + offset) >>> 0;
      reached.address = (range >>> 16) + within;
      reached.room = (range & 0xffff) - within;
      return wave.surroundings.gds;
    };
  }
  return (wave, lane, reached) => {
    reached.address = (wave.rows[row][lane] + offset) | 0;
    return wave.surroundings.lds;
  };
};

/** The scalar offset into scratch counts the bytes of all lanes. */
function scratchOffset(wave: Wave, address: number): number {
  const offset = address - wave.scratchBase;
  if (offset % (4 * wave.size) === 0) return offset / wave.size;
  throw outOfBounds(`the offset ${hex(offset)} into the wave's scratch would reach another lane's`);
}

const buffer: LocatorBuilder = (instruction) => {
  const { offset = 0, offen, idxen } = instruction.fields;
  const row = optionalRow(instruction, "vaddr");
  const descriptor = scalarOf(operandOf(instruction, "srsrc"));
  const readOffset = scalarReader(instruction.operands.soffset);
  return (wave, lane, reached) => {
    const base = bufferBase(wave, descriptor) + (readOffset(wave) >>> 0);
    const within = (offen ? wave.rows[idxen ? row + 1 : row][lane] : 0) + offset;
    reached.room = Infinity;
    if (isScratchDescriptor(wave, descriptor)) {
      reached.address = scratchOffset(wave, base) + (within | 0);
      return scratchOf(wave, lane);
    }
    const index = idxen ? wave.rows[row][lane] >>> 0 : 0;
    const [stride, records] = [bufferStride(wave, descriptor), bufferRecords(wave, descriptor)];
    reached.address = base + index * stride + (within >>> 0);
    if (stride === 0) reached.room = records - (within >>> 0);
    else if (index >= records) reached.room = 0;
    return wave.surroundings.global;
  };
};

const LOCATORS: Table<LocatorBuilder> = {
  GLOBAL: global,
  SCRATCH: scratch,
  FLAT: flat,
  DS: lds,
  BUFFER: buffer,
  TBUFFER: buffer,
};

export function locatorOf(instruction: DecodedInstruction, context: AmdgpuTarget): Locator {
  const build = LOCATORS[instruction.operation.split("_", 1)[0]];
  if (!build) throw notEmulated("this kind of memory");
  return build(instruction, context);
}

/** What one lane does at the address that it has reached. */
export type Access = (wave: Wave, lane: number, space: Space, reached: LaneAddress) => void;
