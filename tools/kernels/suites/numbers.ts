import type { Random } from "../../testing/random.ts";
import { countOnes, fill, fromHalf, piece, range, roundToHalf, toHalf, u64 } from "../host.ts";
import { FEW, ITEMS, kernel, SMALL_LAUNCH, type Kernel } from "../kernel.ts";

const { abs, fround, max, min, trunc } = Math;

/** Of either sign and any size, but never 0 or the lowest. */
function divisor(random: Random, bits: number): bigint {
  return (random.anyMagnitude(bits - 2) + 1n) * random.pick([1n, -1n]);
}

function shorts(random: Random): Int16Array {
  return Int16Array.from(random.words(2 * ITEMS));
}

function settings(): Uint8Array {
  const view = new DataView(new ArrayBuffer(16));
  view.setInt8(0, -7);
  view.setInt16(2, -3000, true);
  view.setInt32(4, 100_000_007, true);
  view.setBigInt64(8, 1n << 50n, true);
  return new Uint8Array(view.buffer);
}

export const numbers: readonly Kernel[] = [
  kernel(
    "blend_bytes",
    (random) => [random.bytes(4 * ITEMS), random.bytes(4 * ITEMS), 200],
    ([a, b, weight]) => {
      fill(b, (at) => min(255, trunc((a[at] * weight + b[at] * (255 - weight)) / 255) + (a[at ^ 3] >> 2)));
    },
  ),
  kernel(
    "packed_shorts",
    (random) => [shorts(random), shorts(random), -1234],
    ([a, b, floor]) => {
      b.set(a.map((value, at) => (max(min(max(value - b[at ^ 1], -32768), 32767) >> 3, floor) * 5) ^ value));
    },
  ),
  kernel(
    "divide_32",
    (random) => [
      random.integers(ITEMS),
      Int32Array.from(range(ITEMS), () => Number(divisor(random, 32))),
      new Int32Array(8 * ITEMS),
      12345,
    ],
    ([a, b, out, shared]) => {
      for (const [item, x] of a.entries()) {
        const y = b[item];
        const narrow = [(x << 16) / ((y | 1) << 16), (x & 255) % ((y | 1) & 255)];
        piece(out, item, 8).set([
          x / y,
          x % y,
          (x >>> 0) / (y >>> 0),
          (x >>> 0) % shared,
          x / 7,
          ...narrow,
          a[0] / shared,
        ]);
      }
    },
  ),
  kernel(
    "divide_64",
    (random) => [
      BigInt64Array.from(range(FEW), () => divisor(random, 64)),
      BigInt64Array.from(range(FEW), () => divisor(random, 48)),
      new BigInt64Array(4 * FEW),
      0x1_2345_6789n,
    ],
    ([a, b, out, shared]) => {
      for (const [item, x] of a.entries()) {
        piece(out, item, 4).set([x / b[item], u64(x) % u64(b[item]), x % 1000003n, u64(a[0]) / shared]);
      }
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "bit_counts",
    (random) => [
      BigUint64Array.from(range(ITEMS), () => random.anyMagnitude(64)),
      new BigUint64Array(6 * ITEMS),
    ],
    ([input, out]) => {
      for (const [item, value] of input.entries()) {
        const digits = value.toString(2).padStart(64, "0");
        const backwards = Array.from(digits).reverse().join("");
        const counts = [countOnes(value), `${digits}1`.indexOf("1"), min(32, `${backwards}1`.indexOf("1"))];
        const shifted = BigInt.asIntN(64, ~value) >> (value % 64n);
        piece(out, item, 6).set([
          ...counts.map(BigInt),
          BigInt(`0b${backwards}`),
          shifted,
          (value * u64(~value)) >> 64n,
        ]);
      }
    },
  ),
  kernel(
    "float_rounding",
    (random) => [random.floats(ITEMS, 30), random.floats(ITEMS, 90), new Float32Array(8 * ITEMS)],
    ([a, b, out]) => {
      for (const [item, x] of a.entries()) {
        const y = b[item];
        piece(out, item, 8).set([
          x / y,
          Math.sqrt(abs(x)),
          Math.floor(x) - Math.ceil(y),
          min(max(x, -10), 10),
          abs(trunc(x)) * Math.sign(y),
          x * y - fround(x * y),
          trunc(x * 2 ** 30) + 1,
          x * 2 ** (trunc(y) - 60),
        ]);
      }
    },
  ),
  kernel(
    "double_newton",
    (random) => [random.doubles(FEW, 5000), 1e-3],
    ([data, tolerance]) => {
      fill(data, (item) => {
        const target = abs(data[item]);
        let root = 1;
        while (abs(root * root - target) > tolerance) root = (root + target / root) * 0.5;
        return root - Math.sqrt(target) + fround(target) + trunc(target * 1e9);
      });
    },
    SMALL_LAUNCH,
  ),
  kernel(
    "half_polynomial",
    (random) => [Uint16Array.from(random.floats(2 * ITEMS, 9), toHalf), new Float32Array(ITEMS), fround(1.3)],
    ([data, out, scale]) => {
      const x = Array.from(data, fromHalf);
      const inner = x.map((value) => roundToHalf(roundToHalf(value * roundToHalf(scale)) + 0.25));
      fill(data, (at) => toHalf(roundToHalf(inner[at] * x[at]) - x[at ^ 1]));
      fill(out, (item) => min(fromHalf(data[2 * item]), fromHalf(data[2 * item + 1])) + (x[2 * item] | 0));
    },
  ),
  kernel(
    "mixed_arguments",
    () => [-100, new BigInt64Array(ITEMS), 60000, -(1n << 40n), settings(), 2.5, 1e10],
    ([a, out, b, c, , d, e]) => {
      fill(out, (item) => BigInt(a * item + b - 7 - 3000 + 100_000_007 * item + 2 ** 50 + d * e) + c);
    },
  ),
];
