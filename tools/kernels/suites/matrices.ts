import type { Random } from "../../testing/random.ts";
import { fill, fromHalf, range, sum, toHalf } from "../host.ts";
import { ITEMS, kernel, type Kernel } from "../kernel.ts";

const { fround } = Math;
const SIDE = 16;
const DEPTH = 48;
const BOX = [8, 6, 4];
const CELLS = BOX[0] * BOX[1] * BOX[2];

/** Sums of their products are exact, so the order in which a matrix core adds them does not show. */
function smallHalves(random: Random, side: number): Uint16Array {
  return Uint16Array.from(random.integers(side * DEPTH, 32), (quarters) => toHalf(quarters / 4));
}

function productOfHalves(name: string, side: number): Kernel {
  return kernel(
    name,
    (random) => [smallHalves(random, side), smallHalves(random, side), new Float32Array(side ** 2), DEPTH],
    ([a, b, c]) => {
      fill(c, (at) => {
        const [row, column] = [Math.floor(at / side), at % side];
        return sum(range(DEPTH).map((k) => fromHalf(a[row * DEPTH + k]) * fromHalf(b[column * DEPTH + k])));
      });
    },
    { grid: [64], block: [64] },
  );
}

/** Of two words, as unsigned fields of so many bits. */
function dot(a: number, b: number, bits: number): number {
  const field = (word: number, index: number): number => (word >>> (index * bits)) % 2 ** bits;
  return sum(range(32 / bits).map((index) => field(a, index) * field(b, index)));
}

export const matrices: readonly Kernel[] = [
  kernel(
    "saxpy",
    (random) => [1.375, random.floats(250), random.floats(250), 250],
    ([a, x, y]) => {
      fill(y, (at) => fround(a * x[at]) + y[at]);
    },
  ),
  kernel(
    "matmul_tiled",
    (random) => [random.floats(SIDE ** 2), random.floats(SIDE ** 2), new Float32Array(SIDE ** 2), SIDE],
    ([a, b, c]) => {
      for (const k of range(SIDE)) {
        fill(c, (at) => c[at] + fround(a[at - (at % SIDE) + k] * b[k * SIDE + (at % SIDE)]));
      }
    },
    { grid: [SIDE, SIDE], block: [8, 8] },
  ),
  productOfHalves("matmul_cores", SIDE),
  productOfHalves("matmul_wide", 2 * SIDE),
  productOfHalves("matmul_doubles", SIDE),
  kernel(
    "dot_products",
    (random) => [random.words(ITEMS), random.words(ITEMS), new Uint32Array(ITEMS)],
    ([a, b, out]) => {
      fill(out, (at) => b[at] + dot(a[at], a[at] + dot(a[at], b[at], 8), 4));
    },
  ),
  kernel(
    "sparse_product",
    (random) => {
      const starts = new Uint32Array(ITEMS + 1);
      fill(starts, (row) => (row === 0 ? 0 : starts[row - 1] + random.below(7)));
      const columns = Uint16Array.from(random.words(starts[ITEMS], 90));
      return [
        starts,
        columns,
        random.integers(columns.length),
        random.integers(90, 1 << 28),
        new BigInt64Array(ITEMS),
      ];
    },
    ([starts, columns, values, x, y]) => {
      for (const row of range(ITEMS)) {
        for (let at = starts[row]; at < starts[row + 1]; at++)
          y[row] += BigInt(values[at]) * BigInt(x[columns[at]]);
      }
    },
  ),
  kernel(
    "stencil_3d",
    (random) => [random.integers(CELLS, 1 << 20), new Int32Array(CELLS)],
    ([input, out]) => {
      const strides = [1, BOX[0], BOX[0] * BOX[1]];
      fill(out, (at) => {
        const neighbours = strides.map((stride, axis) => {
          const place = Math.floor(at / stride) % BOX[axis];
          return (place > 0 ? input[at - stride] : 0) + (place + 1 < BOX[axis] ? input[at + stride] : 0);
        });
        return sum(neighbours) - 6 * input[at];
      });
    },
    { grid: BOX, block: [4, 3, 2] },
  ),
];
