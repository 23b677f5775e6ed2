import { createHash } from "node:crypto";
import { fill, mixAll, piece, range, u64 } from "../host.ts";
import { BLOCK, FEW, ITEMS, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

const MESSAGE_BYTES = 52;
const DIGEST_BYTES = 20;
const WORDS = ["zero", "one", "two", "three"];

function crcBitByBit(text: Uint8Array): number {
  let crc = ~0;
  for (const byte of text) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

export const hashing: readonly Kernel[] = [
  kernel(
    "sha1",
    (random) => [random.bytes(MESSAGE_BYTES * FEW), new Uint8Array(DIGEST_BYTES * FEW)],
    ([messages, digests]) => {
      for (const item of range(FEW)) {
        digests.set(
          createHash("sha1")
            .update(piece(messages, item, MESSAGE_BYTES))
            .digest(),
          item * DIGEST_BYTES,
        );
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "crc32",
    (random) => [random.bytes(ITEMS + 13), new Uint32Array(ITEMS)],
    ([text, out]) => {
      fill(out, (item) => crcBitByBit(text.subarray(item, item + (item % 13))));
    },
  ),
  kernel(
    "hash_64",
    (random) => [random.longs(ITEMS), random.bits(64)],
    ([data, seed]) => {
      fill(data, (item) => {
        let z = u64(data[item] + seed * BigInt(Math.floor(item / BLOCK) + 1));
        z = u64((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
        z = u64((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
        return (z << (z >> 58n)) | (z >> (64n - (z >> 58n)));
      });
    },
  ),
  kernel(
    "hash_words",
    (random) => [random.words(ITEMS), 3],
    ([data, shared]) => {
      fill(data, (item) =>
        mixAll(Buffer.from(WORDS[data[item] % 4] + WORDS[shared]), 11 * ((data[item] % 4) + 1)),
      );
    },
  ),
];
