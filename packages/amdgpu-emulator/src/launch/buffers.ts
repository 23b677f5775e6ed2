import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
import type { Pointer, Struct } from "../api.ts";
import { bufferAddress, MAX_BUFFERS } from "../machine/address-map.ts";
import { region, type Region } from "../machine/memory.ts";

const POINTER_BYTES = 8;

type Pointee = Pointer["to"];

export function bytesOf(value: Pointee): ArrayBufferView {
  return ArrayBuffer.isView(value) ? value : value.bytes;
}

/** Gives each buffer of a launch its address. A typed array that is passed twice is one buffer. */
export class Buffers {
  readonly #regions = new Map<ArrayBufferView, Region>();

  get regions(): Region[] {
    return [...this.#regions.values()];
  }

  addressOf(to: Pointee, name: string): number {
    const bytes = bytesOf(to);
    const offset = "offset" in to ? to.offset : 0;
    if (!Number.isInteger(offset) || offset < 0 || offset > bytes.byteLength)
      throw invalid({ message: `${name} points to byte ${offset} of a buffer of ${bytes.byteLength} bytes` });
    const buffer = this.#regions.get(bytes) ?? region(name, bufferAddress(this.#regions.size), bytes, true);
    if (this.#regions.set(bytes, buffer).size > MAX_BUFFERS)
      throw unsupported({ message: `a launch may have at most ${MAX_BUFFERS} buffers` });
    return buffer.start + offset;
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
        view.setBigUint64(offset, BigInt(this.addressOf(to, printable(name))), true);
        if ("pointers" in to) structs.add(to);
      }
    }
  }
}
