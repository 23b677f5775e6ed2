import { fill, piece, sum } from "../host.ts";
import { ITEMS, kernel, type Kernel } from "../kernel.ts";

const ROW = 16;
const isOdd = (value: number): boolean => value % 2 === 1;

/** Replaces each work-item's word with a function of its wave's words and its lane. */
function acrossLanes(
  data: Uint32Array,
  size: number,
  result: (wave: Uint32Array, lane: number) => number,
): void {
  const input = data.slice();
  fill(data, (item) => result(piece(input, Math.floor(item / size), size), item % size));
}

export const lanes: readonly Kernel[] = [
  kernel(
    "wave_sum",
    (random) => [random.words(ITEMS)],
    ([data], { waveSize }) => {
      acrossLanes(data, waveSize, sum);
    },
  ),
  kernel(
    "wave_ballot",
    (random) => [random.words(ITEMS)],
    ([data], { waveSize }) => {
      acrossLanes(data, waveSize, (wave, lane) =>
        wave[lane] % 4 === 0
          ? wave[lane]
          : 100 * wave.filter(isOdd).length + wave.slice(0, lane).filter(isOdd).length,
      );
    },
  ),
  kernel(
    "wave_broadcast",
    (random) => [random.words(ITEMS), 21],
    ([data, chosen], { waveSize }) => {
      acrossLanes(
        data,
        waveSize,
        (wave, lane) => wave[chosen] ^ (isOdd(wave[lane]) ? wave.filter(isOdd)[0] : 0),
      );
    },
  ),
  kernel(
    "row_scan",
    (random) => [random.words(ITEMS, 1 << 20)],
    ([data]) => {
      acrossLanes(data, ROW, (row, lane) => sum(row.slice(0, (lane ^ 1) + 1)));
    },
  ),
];
