/** What the runtime puts in memory for a launch: the dispatch packet, the queue and the kernarg segment. */
import { alignUp } from "@wavesmith/mir-core/internal";
import type { Slot } from "../loader/metadata.ts";
import {
  HEAP_ADDRESS,
  HOSTCALL_ADDRESS,
  KERNARG_ADDRESS,
  PACKET_ADDRESS,
  PRINTF_ADDRESS,
  PRIVATE_APERTURE,
  QUEUE_ADDRESS,
  SHARED_APERTURE,
} from "../machine/address-map.ts";
import { region, type Region } from "../machine/memory.ts";
import { integerBytes } from "./arguments.ts";
import { AXES, type Geometry } from "./geometry.ts";

export interface PacketContents {
  readonly geometry: Geometry;
  readonly kernarg: Uint8Array;
  readonly hidden: readonly Slot[];
  readonly ldsBytes: number;
  readonly dynamicLdsBytes: number;
  readonly scratchBytes: number;
}

/** An offset, a size and a value. */
type Field = readonly [number, number, number];

const PACKET_BYTES = 64;
const QUEUE_BYTES = 256;
const KERNEL_DISPATCH = 2;
const Packet = { header: 0, dimensions: 2, block: 4, grid: 12, scratchBytes: 24, ldsBytes: 28, kernarg: 40 };
const QueueField = { sharedAperture: 64, privateAperture: 68 };
/** Compilers merge and widen the loads of arguments, and count on the segment being rounded up. */
const KERNARG_GRANULE = 64;

function filled(bytes: Uint8Array, fields: readonly Field[]): Uint8Array {
  for (const [offset, size, value] of fields) bytes.set(integerBytes(value, size), offset);
  return bytes;
}

/** The rest are zero: remainders, offsets, and what serves grid-wide barriers and launches from the device. */
function hiddenValues({ geometry, dynamicLdsBytes }: PacketContents): Map<string, number> {
  const values = new Map([
    ["hidden_grid_dims", geometry.dimensions],
    ["hidden_dynamic_lds_size", dynamicLdsBytes],
    ["hidden_private_base", PRIVATE_APERTURE],
    ["hidden_shared_base", SHARED_APERTURE],
    ["hidden_queue_ptr", QUEUE_ADDRESS],
    ["hidden_printf_buffer", PRINTF_ADDRESS],
    ["hidden_hostcall_buffer", HOSTCALL_ADDRESS],
    ["hidden_heap_v1", HEAP_ADDRESS],
  ]);
  for (const axis of AXES) {
    values.set(`hidden_block_count_${"xyz"[axis]}`, geometry.grid[axis]);
    values.set(`hidden_group_size_${"xyz"[axis]}`, geometry.block[axis]);
  }
  return values;
}

export function launchRegions(contents: PacketContents): Region[] {
  const { grid, block, dimensions } = contents.geometry;
  const packet = filled(new Uint8Array(PACKET_BYTES), [
    [Packet.header, 2, KERNEL_DISPATCH],
    [Packet.dimensions, 2, dimensions],
    ...AXES.map((axis): Field => [Packet.block + 2 * axis, 2, block[axis]]),
    ...AXES.map((axis): Field => [Packet.grid + 4 * axis, 4, grid[axis] * block[axis]]),
    [Packet.scratchBytes, 4, contents.scratchBytes],
    [Packet.ldsBytes, 4, contents.ldsBytes],
    [Packet.kernarg, 8, KERNARG_ADDRESS],
  ]);
  const queue = filled(new Uint8Array(QUEUE_BYTES), [
    [QueueField.sharedAperture, 4, SHARED_APERTURE],
    [QueueField.privateAperture, 4, PRIVATE_APERTURE],
  ]);
  const kernarg = new Uint8Array(alignUp(contents.kernarg.length, KERNARG_GRANULE) + KERNARG_GRANULE);
  kernarg.set(contents.kernarg);
  const values = hiddenValues(contents);
  filled(
    kernarg,
    contents.hidden.map(({ offset, size, valueKind }): Field => [offset, size, values.get(valueKind) ?? 0]),
  );
  return [
    region("the kernel's arguments", KERNARG_ADDRESS, kernarg, false),
    region("the dispatch packet", PACKET_ADDRESS, packet, false),
    region("the queue", QUEUE_ADDRESS, queue, false),
  ];
}
