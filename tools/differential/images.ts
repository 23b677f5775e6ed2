/** Stands in for images. A texel is a fixed function of the descriptor and of its whole coordinates. */
import { floatFromBits, floatToBits, type Images } from "@wavesmith/amdgpu-emulator/internal";
import type { MadeUpMemory } from "./made-up-memory.ts";
import { fraction, mix } from "./trial.ts";

const TEXEL_BYTES = 16;
const SIDE = 2 ** 16;
const IMAGES = 2 ** 12;

/** What is stored goes to `stored`, where it is compared as any memory is. */
export function madeUpImages(stored: MadeUpMemory): Images {
  const identity = (descriptor: Int32Array): number =>
    descriptor.reduce((state, dword) => mix(state, dword), 0);
  return {
    read(descriptor, coordinates, isSampled, channel) {
      const [x, y] = coordinates.map((each) => (isSampled ? Math.floor(floatFromBits(each)) | 0 : each));
      return floatToBits(fraction(mix(identity(descriptor), x, y, channel)));
    },
    write(descriptor, [x, y], channel, value) {
      const texel =
        ((identity(descriptor) & (IMAGES - 1)) * SIDE + (y & (SIDE - 1))) * SIDE + (x & (SIDE - 1));
      stored.store(texel * TEXEL_BYTES + 4 * channel, 4, value);
    },
  };
}

export function describeTexel(address: number): string {
  const texel = Math.floor(address / TEXEL_BYTES);
  return `channel ${(address % TEXEL_BYTES) / 4} of an image at (${texel % SIDE}, ${Math.floor(texel / SIDE) % SIDE})`;
}
