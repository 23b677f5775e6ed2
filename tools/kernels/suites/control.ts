import { fill, mix, mixAll, piece, range } from "../host.ts";
import { FEW, ITEMS, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

const { fround } = Math;

function collatz(start: number): number {
  let steps = 0;
  for (let n = start; n !== 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

function escapeTime([cx, cy]: Float32Array, limit: number): number {
  let [x, y, steps] = [0, 0, 0];
  for (; steps < limit && fround(fround(x * x) + fround(y * y)) <= 4; steps++) {
    [x, y] = [fround(fround(fround(x * x) - fround(y * y)) + cx), fround(fround(2 * x * y) + cy)];
  }
  return steps;
}

function interpret(code: Uint8Array): number {
  const stack = Uint32Array.of(1, 2, 3, 4, 5, 6, 7, 8);
  let [top, hash] = [0, 0];
  for (let at = 0; at < code.length; at++) {
    const [operation, operand] = [code[at] % 16, code[at] >> 4];
    if (operation === 13 && operand < 4) break;
    if (operation === 8) {
      at += operand % 4;
      continue;
    }
    if (operation === 2) top--;
    if (operation < 2) stack[++top & 7] = operand;
    else if (operation < 4) stack[top & 7] += stack[(top + 1) & 7];
    else if (operation === 5) stack[top & 7] *= operand;
    else if (operation !== 13) stack[operand & 7] ^= at;
    hash = mix(hash, stack[top & 7]);
  }
  return hash;
}

function search(table: Uint32Array, size: number, key: number): number {
  let [column, odd] = [0, 0];
  for (const row of range(size).filter((each) => (key + each) % 3 !== 0)) {
    for (column = 0; column < size; column++) {
      const entry = table[row * size + column];
      if (entry === key) return row * 1000 + column * 10 + odd;
      if (entry + 1 === key) break;
      odd ^= Number(entry < key);
    }
  }
  return size * 1000 + column * 10 + odd;
}

function bounce(start: number): number {
  let [value, fuel] = [start, start % 11];
  for (let isFirst = !(start & 16); ; isFirst = !isFirst && (value & 64) !== 0) {
    value = mix(value, isFirst ? 1 : fuel);
    if ((isFirst || !(value & 64)) && fuel-- === 0) return value;
  }
}

export const control: readonly Kernel[] = [
  kernel(
    "collatz",
    (random) => [random.words(FEW, 1000)],
    ([data]) => {
      fill(data, (item) => collatz(data[item] + 1));
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "mandelbrot",
    (random) => [random.floats(2 * ITEMS, 1.25), new Uint8Array(ITEMS), 24],
    ([points, out, limit]) => {
      fill(out, (item) => escapeTime(piece(points, item, 2), limit));
    },
  ),
  kernel(
    "interpreter",
    (random) => [random.bytes(16 * FEW), new Uint32Array(FEW)],
    ([code, out]) => {
      fill(out, (item) => interpret(piece(code, item, 16)));
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "nested_exits",
    (random) => [random.words(36, 40), random.words(ITEMS, 40), 6],
    ([table, data, size]) => {
      fill(data, (item) => search(table, size, data[item]));
    },
  ),
  kernel(
    "irreducible",
    (random) => [random.words(ITEMS)],
    ([data]) => {
      data.set(data.map(bounce));
    },
  ),
  kernel(
    "private_counts",
    (random) => [random.bytes(FEW + 30), new Uint32Array(FEW), 17],
    ([text, out, shared]) => {
      fill(out, (item) => {
        const counts = new Uint16Array(80);
        for (const at of range(30)) counts[text[item + at] % 80] += at;
        counts[shared] += 1000;
        return mixAll(counts);
      });
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "vector_indices",
    (random) => [random.words(8 * ITEMS), 5],
    ([data, shared]) => {
      for (const item of range(ITEMS)) {
        const row = piece(data, item, 8);
        const own = row[shared] % 8;
        row[own] += row[(own + 3) % 8];
        row[(shared + 1) % 8] ^= own;
        row.reverse();
      }
    },
  ),
];
