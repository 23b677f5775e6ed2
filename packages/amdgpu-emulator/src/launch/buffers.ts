import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
import type { Interior, Struct } from "../api.ts";
import { bufferAddress, MAX_BUFFERS } from "../machine/address-map.ts";
import { region, type Region } from "../machine/memory.ts";

const POINTER_BYTES = 8;

export function bytesOf(value: ArrayBufferView | Interior | Struct): ArrayBufferView {
  return ArrayBuffer.isView(value) ? value : value.bytes;
}

/** Gives each buffer of a launch its address. A typed array that is passed twice is one buffer. */
export class Buffers {
  readonly #regions = new Map<ArrayBufferView, Region>();

  get regions(): Region[] {
    return [...this.#regions.values()];
  }

  addressOf(bytes: ArrayBufferView, name: string): number {
    const buffer = this.#regions.get(bytes) ?? region(name, bufferAddress(this.#regions.size), bytes, true);
    if (this.#regions.set(bytes, buffer).size > MAX_BUFFERS)
      throw unsupported({ message: `a launch may have at most ${MAX_BUFFERS} buffers` });
    return buffer.start;
  }

  /** Fills in the pointers of a struct, and of all that it leads to. They may form a cycle. */
  link(root: Struct, label: string): void {
    const structs = new Set([root]);
    for (const { bytes, pointers } of structs) {
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
      for (const { offset, to, name = `a buffer of ${label}` } of pointers) {
        if (!Number.isInteger(offset) || offset < 0 || offset + POINTER_BYTES > view.byteLength)
          throw invalid({
            message: `${label} has a pointer at byte ${offset} of a struct of ${view.byteLength} bytes`,
          });
        view.setBigUint64(offset, BigInt(this.addressOf(bytesOf(to), printable(name))), true);
        if (!ArrayBuffer.isView(to)) structs.add(to);
      }
    }
  }
}
