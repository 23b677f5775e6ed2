/** The `d16` loads and stores, which touch half of a register. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { Node } from "../graph/node.ts";
import { highHalfOf } from "../graph/simplify/integers.ts";
import type { Selection } from "./selection.ts";

export const HIGH_HALF_SUFFIX = "_D16_HI";
const HALF_BYTES = 2;

/** The register whose high half a store of one or two bytes can read in place of its data. */
export function storedHighHalf({ target }: Selection, data: Node): Node | undefined {
  const whole = highHalfOf(data);
  return whole?.inVgpr && target.hasOpcode("DS_WRITE_B16_D16_HI") ? whole : undefined;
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
