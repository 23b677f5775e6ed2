import { fill, piece, range } from "../host.ts";
import { BLOCK, FEW, ITEMS, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

export const sorting: readonly Kernel[] = [
  kernel(
    "sort_bitonic",
    (random) => [random.integers(ITEMS)],
    ([data]) => {
      for (const group of range(ITEMS / BLOCK)) piece(data, group, BLOCK).sort();
    },
  ),
  kernel(
    "sort_by_rank",
    (random) => [Int16Array.from(random.integers(67, 40)), new Int16Array(67), 67],
    ([input, out]) => {
      out.set(input.toSorted());
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "sort_private",
    (random) => [random.floats(12 * FEW)],
    ([data]) => {
      for (const item of range(FEW)) piece(data, item, 12).sort();
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "binary_search",
    (random) => [
      random.words(100, 3).map((jitter, at) => 3 * at + jitter),
      100,
      random.words(ITEMS, 310),
      new Int32Array(ITEMS),
    ],
    ([sorted, , keys, places]) => {
      fill(places, (item) => {
        const smaller = sorted.filter((value) => value < keys[item]).length;
        return sorted.includes(keys[item]) ? smaller : ~smaller;
      });
    },
  ),
];
