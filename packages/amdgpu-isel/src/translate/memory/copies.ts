/** `memcpy`, `memmove` and `memset`: straight code for a short constant length, and otherwise loops. */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { alignmentAt, WIDEST_ACCESS } from "../../graph/accesses.ts";
import { EACH_BYTE } from "../../graph/bytes.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE, DWORD, HALF, QWORD } from "../../graph/operations.ts";
import { either, repeat } from "../../graph/structures.ts";
import type { Context, Value } from "../context.ts";
import { argumentAlignment, signedConstant } from "../operands.ts";
import { resize } from "../widths.ts";
import { arithmetic, constantOfWidth, convertAddress } from "./addresses.ts";
import { loadBytes, placeOf, storeBytes, type MemoryPlace } from "./places.ts";

const MAX_UNROLLED_BYTES = 512;
/** How much is read before it is written, which is how many registers a copy takes. */
const BATCH_BYTES = 64;

/** Writes `bytes` bytes at an offset: a constant one, or one that is a multiple of `bytes`. */
type Transfer = (offset: number | Node, bytes: number) => void;

function placeAt(context: Context, call: IrInstruction, operand: number): MemoryPlace {
  const alignment = argumentAlignment(call, operand);
  const place = placeOf(
    context,
    call.operands[operand],
    1,
    signedConstant(call.operands[3]) === 0 ? [] : ["volatile"],
  );
  return { ...place, alignment: Math.max(place.alignment, alignment) };
}

/** The place and the constant offset from it that an offset leads to. */
function advanced(
  { build }: Context,
  place: MemoryPlace,
  offset: number | Node,
  bytes: number,
): [MemoryPlace, number] {
  if (typeof offset === "number") return [place, offset];
  const [distance] = resize(build, [offset], offset.bits, place.address.bits, false);
  const address = arithmetic(build, "add", place.address, distance);
  return [{ ...place, address, alignment: alignmentAt(place.alignment, bytes), phase: undefined }, 0];
}

function copier(context: Context, to: MemoryPlace, from: MemoryPlace): Transfer {
  return (offset, bytes) => {
    const dwords = loadBytes(context, ...advanced(context, from, offset, bytes), bytes);
    storeBytes(context, ...advanced(context, to, offset, bytes), bytes, dwords);
  };
}

/** The length, if the call is to be straight code. */
function unrolledLength(call: IrInstruction, places: readonly MemoryPlace[]): number | undefined {
  const length = signedConstant(call.operands[2]);
  if (length === undefined || length < 0) return undefined;
  return length <= MAX_UNROLLED_BYTES || places.some(({ registers }) => registers) ? length : undefined;
}

/** The length as a node, no wider than it or the addresses need. */
function lengthOf(context: Context, call: IrInstruction, places: readonly MemoryPlace[]): Node {
  const length = call.operands[2];
  const bits = context.elementBits(length.type);
  const known = signedConstant(length) ?? -1;
  const isNarrow =
    bits <= DWORD ||
    (known >= 0 && known < 2 ** DWORD) ||
    places.some(({ address }) => address.bits === DWORD);
  return resize(context.build, context.value(length), bits, isNarrow ? DWORD : QWORD, false)[0];
}

/** Transfers from `start` to `end` in steps, upwards or downwards. */
function sweep(
  { build }: Context,
  transfer: Transfer,
  start: Node,
  end: Node,
  step: number,
  isUpwards: boolean,
): void {
  const enters = arithmetic(build, "ne", start, end);
  if (enters.op === "constant" && enters.value === 0) return;
  repeat(
    build,
    [isUpwards ? start : end],
    ([offset]) => {
      const next = arithmetic(build, "add", offset, isUpwards ? step : -step);
      transfer(isUpwards ? offset : next, step);
      return { next: [next], again: arithmetic(build, "ne", next, isUpwards ? end : start) };
    },
    enters.op === "constant" ? undefined : enters,
  );
}

/** Whole steps, and the bytes that are left over: after them going upwards, and before them going downwards. */
function loop(context: Context, transfer: Transfer, length: Node, isUpwards: boolean): void {
  const { build } = context;
  const isKnown = length.op === "constant" && length.bits === DWORD && length.value >= 0;
  // Each round waits once for its loads. An unknown length takes short steps, as its rest goes byte by byte.
  const step = isKnown ? BATCH_BYTES : WIDEST_ACCESS;
  const whole = arithmetic(build, "and", length, -step);
  const rest = (): void => {
    if (!isKnown) sweep(context, transfer, whole, length, 1, isUpwards);
    else if (whole !== length) transfer(whole.value, length.value - whole.value);
  };
  if (!isUpwards) rest();
  sweep(context, transfer, constantOfWidth(build, length.bits, 0), whole, step, isUpwards);
  if (isUpwards) rest();
}

function transferAll(
  context: Context,
  call: IrInstruction,
  places: readonly MemoryPlace[],
  transfer: Transfer,
): Value {
  const length = unrolledLength(call, places);
  if (length === undefined) loop(context, transfer, lengthOf(context, call, places), true);
  else
    for (let offset = 0; offset < length; offset += BATCH_BYTES)
      transfer(offset, Math.min(BATCH_BYTES, length - offset));
  return [];
}

export function copyMemory(context: Context, call: IrInstruction): Value {
  const places = [placeAt(context, call, 0), placeAt(context, call, 1)];
  return transferAll(context, call, places, copier(context, places[0], places[1]));
}

export function setMemory(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const place = placeAt(context, call, 0);
  const dword = build.int("mul", build.extend(context.node(call.operands[1]), BYTE, false), EACH_BYTE);
  return transferAll(context, call, [place], (offset, bytes) => {
    storeBytes(
      context,
      ...advanced(context, place, offset, bytes),
      bytes,
      new Array<Node>(Math.ceil(bytes / DWORD_BYTES)).fill(dword),
    );
  });
}

/** The 48 bits that say where a place is, as two buffers, or a buffer and a pointer, may share memory. */
function virtualAddress(context: Context, place: MemoryPlace): Node {
  const { build } = context;
  const base = place.resource ?? convertAddress(context, place, AddressSpace.Flat, false);
  const start = build.pack([build.part(base, 0), build.extend(build.part(base, 1), HALF, false)]);
  return place.resource ? arithmetic(build, "add", start, build.widen(place.address, false)) : start;
}

/** Straight code reads all before it writes. A loop goes downwards if the destination is the higher. */
export function moveMemory(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const places = [placeAt(context, call, 0), placeAt(context, call, 1)];
  const [to, from] = places;
  const transfer = copier(context, to, from);
  const unrolled = unrolledLength(call, places);
  if (unrolled !== undefined) {
    transfer(0, unrolled);
    return [];
  }
  const length = lengthOf(context, call, places);
  const common = to.addressSpace === from.addressSpace ? to.addressSpace : AddressSpace.Flat;
  const [high, low] = [from, to].map((place) =>
    (to.resource ?? from.resource)
      ? virtualAddress(context, place)
      : convertAddress(context, place, common, false),
  );
  const way = (isUpwards: boolean) => (): Value => {
    loop(context, transfer, length, isUpwards);
    return [];
  };
  return either(build, arithmetic(build, "ult", low, high), way(true), way(false));
}
