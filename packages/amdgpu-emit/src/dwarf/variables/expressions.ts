/** Says in DWARF expressions, with AMDGPUUsage's extensions, where the bits of a variable are for the lane in focus. */
import { DWORD_BYTES, FrameOp, LlvmFrameOp, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isVectorNumber } from "../registers.ts";
import { STACK } from "../saved-values.ts";
import { signedBytes, unsignedBytes } from "../section.ts";
import { LANE_STEP } from "./holdings.ts";

/** Call-frame information needs fewer operations. */
const Op = { ...FrameOp, ShiftRight: 0x25, Piece: 0x93, ImplicitValue: 0x9e } as const;
const LlvmOp = { ...LlvmFrameOp, PushLane: 0x03, Offset: 0x04, OffsetByConstant: 0x05 } as const;
const BYTE_BITS = 8;
const PRIVATE_LANE_SPACE = 5;
const IN_OWN_LANE = [
  Op.LlvmUser,
  LlvmOp.PushLane,
  Op.Constant,
  DWORD_BYTES,
  Op.Multiply,
  Op.LlvmUser,
  LlvmOp.Offset,
];

export type Expression = readonly number[];

/** Where some bits of a variable are. */
export interface Part {
  readonly offset: number;
  readonly bits: number;
  readonly location: Expression;
}

/** Gives the address at which a kernel's frame starts. */
export const KERNEL_FRAME: Expression = [Op.Constant, 0];

/** Gives the address at which a function's frame starts, from a register that is `addend` past the stack pointer on entry. */
export function frameStart(
  register: number,
  addend: number,
  { usesFlatScratch, waveSize }: AmdgpuTarget,
): Expression {
  const scale = usesFlatScratch ? [] : [Op.Constant, Math.log2(waveSize), Op.ShiftRight];
  return [Op.RegisterPlus, ...unsignedBytes(register), ...signedBytes(-addend), ...scale];
}

export function inFrame(start: Expression, offset: number): Expression {
  return [
    ...start,
    Op.PlusConstant,
    ...unsignedBytes(offset),
    Op.Constant,
    PRIVATE_LANE_SPACE,
    Op.LlvmUser,
    LlvmOp.FormAddress,
  ];
}

/** `undefined` for a spill slot where the frame cannot be found. */
export function inPlace(place: number, frame: Expression | undefined): Expression | undefined {
  if (place >= STACK) return frame && inFrame(frame, place - STACK);
  const register = [Op.Register, ...unsignedBytes(place % LANE_STEP)];
  const lane = Math.floor(place / LANE_STEP) - 1;
  if (lane >= 0)
    return [...register, Op.LlvmUser, LlvmOp.OffsetByConstant, ...unsignedBytes(lane * DWORD_BYTES)];
  return isVectorNumber(place) ? [...register, ...IN_OWN_LANE] : register;
}

export function constant(value: bigint, bits: number): Expression {
  const bytes = Array.from({ length: Math.ceil(bits / BYTE_BITS) }, (_, index) =>
    Number(BigInt.asUintN(BYTE_BITS, value >> BigInt(index * BYTE_BITS))),
  );
  return [Op.ImplicitValue, ...unsignedBytes(bytes.length), ...bytes];
}

/** Of a variable that has so many bits. The parts are in rising order and do not overlap. */
export function composite(parts: readonly Part[], bits: number): Expression {
  if (parts.length === 0) return [];
  if (parts[0].bits === bits) return parts[0].location;
  const expression: number[] = [];
  let done = 0;
  for (const part of parts) {
    expression.push(...piece(part.offset - done), ...part.location, ...piece(part.bits));
    done = part.offset + part.bits;
  }
  expression.push(...piece(bits - done));
  return expression;
}

/** With no location before it, it stands for bits that are nowhere. */
function piece(bits: number): Expression {
  if (bits === 0) return [];
  return bits % BYTE_BITS === 0
    ? [Op.Piece, ...unsignedBytes(bits / BYTE_BITS)]
    : [Op.BitPiece, ...unsignedBytes(bits), 0];
}
