import { fill, mix, mixAll, piece, range } from "../host.ts";
import { FEW, ITEMS, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

function fibonacci(n: number): number {
  return n < 2 ? n : mix(fibonacci(n - 1), fibonacci(n - 2));
}

const twice = (a: number, b: number): number => mix(a + b, b);
const STEPS = [(a: number, b: number): number => (a + b) >>> 0, mix, twice];

function crowd(input: Uint32Array, seed: number): number {
  const held = input.slice(0, 24).map((word) => Math.imul(word, seed));
  return mixAll(held, twice(seed, held[0]));
}

export const calls: readonly Kernel[] = [
  kernel(
    "call_recursive",
    (random) => [random.words(FEW, 8)],
    ([data]) => {
      data.set(data.map(fibonacci));
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "call_stack_arguments",
    (random) => [random.words(16 * (FEW + 1)), new Uint32Array(FEW)],
    ([rows, out]) => {
      fill(out, (item) => {
        const sums = range(16).map((k) => rows[16 * item + k] + 2 * rows[16 * item + 16 + k] + 3 * rows[k]);
        return mixAll(sums, (item * 7) % 256);
      });
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "call_records",
    (random) => [random.words(20 * FEW)],
    ([data]) => {
      for (const item of range(FEW)) {
        const words = piece(data, item, 20);
        const changed = words.slice();
        changed[words[0] % 20] += item;
        fill(words, (at) => changed[19 - at] + 2 * words[at] + item + 1);
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "call_small_struct",
    (random) => [Int8Array.from(random.bytes(ITEMS)), new BigInt64Array(ITEMS)],
    ([factors, out]) => {
      fill(out, (item) => {
        const by = factors[item];
        return (BigInt(item * by) << 33n) + BigInt((item - 100) * by + Math.trunc((item * by) / 2));
      });
    },
  ),
  kernel(
    "call_indirect",
    (random) => [random.words(FEW), 2],
    ([data, shared]) => {
      fill(data, (item) => {
        const own = STEPS[data[item] % 3];
        return range(data[item] % 4).reduce(
          (value, at) => own(value, at),
          STEPS[shared](own(data[item], 5), 9),
        );
      });
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "call_generic_pointers",
    (random) => [random.words(ITEMS)],
    ([data]) => {
      fill(data, (item) => data[item] + 13 + [300, 500, 100][data[item] % 3]);
    },
  ),
  kernel(
    "call_work_item_ids",
    () => [new Uint32Array(12 * 10)],
    ([out]) => {
      fill(out, (at) => (at % 12) + 100 * Math.floor(at / 12) + 10000 * 10);
    },
    { grid: [12, 10], block: [6, 5] },
  ),
  kernel(
    "call_under_pressure",
    (random) => [random.words(FEW + 24), new Uint32Array(FEW)],
    ([input, out]) => {
      fill(out, (item) => {
        const hash = range(item % 3).reduce((seed, round) => crowd(input.subarray(round), seed), item);
        return mixAll(input.subarray(item, item + 24), hash);
      });
    },
    SMALL_LAUNCH,
  ),
];
