import { fill, piece, range, sum } from "../host.ts";
import { BLOCK, ITEMS, kernel, type Kernel } from "../kernel.ts";

const GROUPS = ITEMS / BLOCK;

function sumInPairs(values: readonly number[]): number {
  const half = values.length / 2;
  return half < 1 ? values[0] : sumInPairs(values.slice(0, half)) + sumInPairs(values.slice(half));
}

export const reductions: readonly Kernel[] = [
  kernel(
    "sum_tree",
    (random) => [random.words(1000), new Uint32Array(GROUPS), 1000],
    ([input, sums]) => {
      fill(sums, (group) => sum(input.filter((_, at) => Math.floor(at / BLOCK) % GROUPS === group)));
    },
  ),
  kernel(
    "arg_max",
    (random) => [random.floats(ITEMS), new Uint32Array(GROUPS), { localBytes: 4 * BLOCK }],
    ([input, places]) => {
      fill(places, (group) => piece(input, group, BLOCK).indexOf(Math.max(...piece(input, group, BLOCK))));
    },
  ),
  kernel(
    "dot_double",
    (random) => [random.doubles(ITEMS), random.doubles(ITEMS), new Float64Array(GROUPS)],
    ([a, b, out]) => {
      const products = a.map((value, at) => value * b[at]);
      fill(out, (group) => sumInPairs([...piece(products, group, BLOCK)]));
    },
  ),
  kernel(
    "scan_inclusive",
    (random) => [random.words(ITEMS)],
    ([data]) => {
      fill(data, (at) => data[at] + (at % BLOCK === 0 ? 0 : data[at - 1]));
    },
  ),
  kernel(
    "scan_sweeps",
    (random) => [random.longs(2 * ITEMS)],
    ([data]) => {
      const input = data.slice();
      fill(data, (at) => (at % (2 * BLOCK) === 0 ? 0n : data[at - 1] + input[at - 1]));
    },
  ),
  kernel(
    "compact",
    (random) => [random.integers(ITEMS, 100), new Int32Array(ITEMS), -20],
    ([input, out, threshold]) => {
      for (const group of range(GROUPS)) {
        piece(out, group, BLOCK).set(piece(input, group, BLOCK).filter((value) => value > threshold));
      }
    },
  ),
];
