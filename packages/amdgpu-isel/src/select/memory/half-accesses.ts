/** The `d16` loads and stores, which touch half of a register. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import { highHalfOf } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE, HALF_BYTES } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";
import type { Selection } from "../selection.ts";
import { packShiftedBytes } from "./shifted-bytes.ts";

const NARROW_BUFFER_STORE = /^(BUFFER_STORE_(BYTE|SHORT))(_(?!D16|TFE).*)$/;
const HIGH_HALF_SUFFIX = "_D16_HI";

export interface StoredData {
  readonly value: Node;
  /** Of the opcode's name. */
  readonly suffix: string;
}

/** What a store of one or two bytes reads. It ignores the high bits, so nothing need clear them. */
export function narrowData(selection: Selection, data: Node, bytes: number, mayBeHigh: boolean): StoredData {
  const value = withBits(data, 2 ** (bytes * BYTE) - 1);
  const packed = bytes === HALF_BYTES ? packShiftedBytes(selection, value) : undefined;
  if (packed) return { value: packed, suffix: "" };
  const whole =
    mayBeHigh && selection.target.hasOpcode("DS_WRITE_B16_D16_HI") ? highHalfOf(value) : undefined;
  return whole?.inVgpr ? { value: whole, suffix: HIGH_HALF_SUFFIX } : { value, suffix: "" };
}

/** For a machine node that stores one or two bytes to a buffer: its opcode, and what stands for its first input. */
export function narrowBufferStore(
  selection: Selection,
  { machine, inputs }: Node,
): { name: string; value: Node } | undefined {
  const [, stem, size, mode] = NARROW_BUFFER_STORE.exec(machine?.opcode ?? "") ?? [];
  if (!stem) return undefined;
  const { value, suffix } = narrowData(selection, inputs[0], size === "BYTE" ? 1 : HALF_BYTES, true);
  return { name: stem + suffix + mode, value };
}

/**
 * For a join of two loads from LDS: the later one writes its half beside the earlier one's. Tells whether it has
 * arranged that. With error correction, the hardware would clear the other half.
 */
export function joinByLoading(selection: Selection, node: Node): boolean {
  const { target, halfLoads, build } = selection;
  const isNarrowLoad = (each: Node): boolean =>
    each.op === "load" &&
    each.effect === "pinned" &&
    each.uses === 1 &&
    each.block === node.block &&
    each.access?.addressSpace === AddressSpace.Local &&
    each.access.bytes <= HALF_BYTES;
  if (!node.inputs.every(isNarrowLoad)) return false;
  if (target.has("sramecc-support") || !target.hasOpcode("DS_READ_U16_D16_HI")) return false;
  const [low, high] = node.inputs;
  const isInOrder = selection.placeOf(low) < selection.placeOf(high);
  if (isInOrder) halfLoads.set(high, { suffix: HIGH_HALF_SUFFIX, rest: low });
  else {
    halfLoads.set(high, { suffix: HIGH_HALF_SUFFIX, rest: build.undefined(node.bits) });
    halfLoads.set(low, { suffix: "_D16", rest: high });
  }
  (isInOrder ? high : low).register = node.register;
  return true;
}
