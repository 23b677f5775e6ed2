import type { Random } from "../../testing/random.ts";
import { fill, fromHalf, range, sum, toHalf } from "../host.ts";
import { ITEMS, kernel, type Kernel } from "../kernel.ts";

const { fround } = Math;
const SIDE = 16;
const DEPTH = 48;
const BOX = [8, 6, 4];
const CELLS = BOX[0] * BOX[1] * BOX[2];

/** Sums of their products are exact, so the order in which a matrix core adds them does not show. */
function smallHalves(random: Random): Uint16Array {
  return Uint16Array.from(random.integers(SIDE * DEPTH, 32), (quarters) => toHalf(quarters / 4));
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
  kernel(
    "matmul_cores",
    (random) => [smallHalves(random), smallHalves(random), new Float32Array(SIDE ** 2), DEPTH],
    ([a, b, c]) => {
      fill(c, (at) => {
        const [row, column] = [Math.floor(at / SIDE), at % SIDE];
        return sum(range(DEPTH).map((k) => fromHalf(a[row * DEPTH + k]) * fromHalf(b[column * DEPTH + k])));
      });
    },
    { grid: [64], block: [64] },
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
