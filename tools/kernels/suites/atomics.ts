import { fill, piece, sum } from "../host.ts";
import { BLOCK, FEW, ITEMS, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

export const atomics: readonly Kernel[] = [
  kernel(
    "histogram",
    (random) => [random.bytes(900), 900, random.words(32, 10)],
    ([input, , bins]) => {
      for (const value of input) bins[value >> 3]++;
    },
  ),
  kernel(
    "global_atomics",
    (random) => [
      random.integers(ITEMS),
      Int32Array.of(0, 0, 0, 0, 0, 0, -1),
      BigInt64Array.of(0n, 1n << 62n),
    ],
    ([input, words, longs]) => {
      words.set([Math.min(0, ...input), Math.max(0, ...input), Math.max(...Uint32Array.from(input))]);
      for (const value of input) {
        words[3] ^= value;
        words[4] -= 3;
        if (value & 1) words[5] |= 1 << (value & 15);
        else words[6] &= ~(1 << (value & 15));
        longs[0] += BigInt(value) * 4096n;
        if (BigInt(value) ** 2n < longs[1]) longs[1] = BigInt(value) ** 2n;
      }
    },
  ),
  kernel(
    "local_atomics",
    (random) => [random.integers(ITEMS), new BigInt64Array(ITEMS)],
    ([input, out]) => {
      fill(out, (item) => {
        const group = piece(input, Math.floor(item / BLOCK), BLOCK);
        return BigInt(sum(group) + Math.max(...group) - Math.min(...group) + input[item]);
      });
    },
  ),
  kernel(
    "tickets",
    (random) => [new Uint32Array(1), random.words(ITEMS)],
    ([next, drawn]) => {
      next[0] = ITEMS;
      fill(drawn, (ticket) => drawn[ticket] + ticket + 1);
    },
  ),
  kernel(
    "compare_and_swap",
    (random) => [random.words(FEW), new Uint32Array(8).fill(1), new Float32Array(1), random.bytes(8)],
    ([input, products, total, counts]) => {
      for (const value of input) {
        products[value % 8] = Math.imul(products[value % 8], value | 1);
        total[0] += value % 100;
        counts[value % 8]++;
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "float_atomics",
    (random) => [random.integers(FEW, 1000), new Float32Array(2), new Float64Array(3)],
    ([input, floats, doubles]) => {
      floats.set([sum(input), Math.max(0, ...input)]);
      doubles.set([sum(input), Math.min(0, ...input), sum(input)]);
    },
    SMALL_LAUNCH,
  ),
];
