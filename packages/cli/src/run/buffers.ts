import type { Interior } from "@wavesmith/amdgpu-emulator";
import type { Tensor } from "./npy.ts";
import { readTensor, type Types } from "./tensors.ts";

const INTERIOR = /^at:(\d+):(.*)$/s;

/** The buffers of a launch. The kernel changes them in place. */
export class Buffers {
  /** By the place of each pointer: `2` for an argument, and `2.0` for its first field. */
  readonly byPlace = new Map<string, Tensor>();
  /** By what follows `at:OFFSET:`. */
  readonly #shared = new Map<string, Tensor>();

  /** Reads the buffer that a word stands for, and gives the pointer into it. */
  add(place: string, what: string, types: Types): Interior {
    const interior = INTERIOR.exec(what);
    const [, offset, whole] = interior ?? ["", "0", what];
    const buffer = (interior && this.#shared.get(whole)) ?? readTensor(whole, types);
    if (interior) this.#shared.set(whole, buffer);
    this.byPlace.set(place, buffer);
    return { bytes: buffer.bytes, offset: Number(offset) };
  }
}
