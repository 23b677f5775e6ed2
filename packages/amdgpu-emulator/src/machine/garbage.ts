import { scramble } from "../numbers/integers.ts";

/** A prime, so that the pattern does not repeat from one register or lane to another. */
const PATTERN_DWORDS = 4099;

/** What registers, LDS and scratch hold before they are written: fixed, so that runs repeat, but not zero. */
export class Garbage {
  readonly #pattern: Uint8Array;

  constructor(seed: number) {
    const dwords = new Int32Array(PATTERN_DWORDS).map((_, index) => scramble(scramble(seed + 1) + index));
    this.#pattern = new Uint8Array(dwords.buffer);
  }

  fill({ buffer, byteOffset, byteLength }: ArrayBufferView): void {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let at = 0; at < byteLength; at += this.#pattern.length) {
      bytes.set(this.#pattern.subarray(0, byteLength - at), at);
    }
  }
}
