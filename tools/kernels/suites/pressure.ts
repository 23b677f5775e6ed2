import { fill, mix, mixAll, piece, range } from "../host.ts";
import { FEW, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

const LEVELS = 10;

function descend(data: Uint32Array, out: Uint32Array, key: number, level: number, hash: number): number {
  if (level === LEVELS) return hash;
  const enters = (key >>> level) % 8 !== 0;
  out[level] = enters ? mix(hash, level) : ~hash;
  return enters ? mix(descend(data, out, key, level + 1, out[level]), data[level] ^ hash) : hash;
}

export const pressure: readonly Kernel[] = [
  kernel(
    "many_vectors",
    (random) => [random.words(56 * FEW), 2],
    ([data, rounds]) => {
      for (const item of range(FEW)) {
        const state = piece(data, item, 56);
        for (const round of range(rounds + (item % 3)))
          fill(state, (at) => state[at] + (state[(at + 17) % 56] ^ round));
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "many_scalars",
    (random) => [random.words(112), random.words(FEW), 4],
    ([keys, data, rounds]) => {
      const state = keys.slice();
      for (const round of range(rounds)) {
        fill(state, (at) => state[at] + state[(at + 29) % 112]);
        const chosen = state.filter((_, at) => at % 7 === 0);
        data.set(data.map((own) => ((own >>> round) & 1 ? mixAll(chosen, own) : own)));
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "register_tile",
    (random) => [random.doubles(4 * (FEW + 5)), new Float64Array(16 * FEW), 5],
    ([input, out, depth]) => {
      for (const k of range(depth)) {
        fill(out, (at) => {
          const [item, row, column] = [at >> 4, (at >> 2) % 4, at % 4];
          return out[at] + input[4 * (item + k) + row] * input[4 * (2 * k + (item % 2)) + column];
        });
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "deep_nesting",
    (random) => [random.words(FEW), new Uint32Array((LEVELS + 1) * FEW)],
    ([data, out]) => {
      for (const [item, key] of data.entries()) {
        const own = piece(out, item, LEVELS + 1);
        own[LEVELS] = descend(data, own, key, 0, 1);
      }
    },
    SMALL_LAUNCH,
  ),
];
