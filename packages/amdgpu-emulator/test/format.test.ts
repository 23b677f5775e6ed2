import { expect, test } from "vitest";
import { format, formatPacked } from "../src/runtime/format.ts";
import { PrintfBuffer } from "../src/runtime/printf-buffer.ts";
import { scramble } from "../src/numbers/integers.ts";

function bytesOf(value) {
  if (typeof value === "string") return new TextEncoder().encode(value);
  return new Uint8Array((typeof value === "bigint" ? BigInt64Array : Float64Array).of(value).buffer);
}

function sprintf(template, ...values) {
  const rest = values.map(bytesOf);
  return format(template, () => rest.shift());
}

// The answers are glibc's.
test.for([
  ["%d|%u|%hhd|%hu|%lu", [-1n, -1n, 200n, -1n, -1n], "-1|4294967295|-56|65535|18446744073709551615"],
  ["%+05d|% d|%-4d|%06.3d|%.0d", [42n, 42n, 42n, -42n, 0n], "+0042| 42|42  |  -042|"],
  ["%#x|%#X|%#o|%#x|%#.0o|%#06x", [255n, 255n, 8n, 0n, 0n, 10n], "0xff|0XFF|010|0|0|0x000a"],
  ["%*d|%.*f|%.*f", [-3n, 1n, 1n, 0.25, -1n, 0.25], "1  |0.2|0.250000"],
  ["%.0f|%.0f|%.2f|%#.0f|%f", [0.5, 1.5, 1.005, 3, -0], "0|2|1.00|3.|-0.000000"],
  ["%.1f", [1e22], "10000000000000000000000.0"],
  ["%e|%.0E|%.2e|%e", [0, 25, 9.999, 5e-324], "0.000000e+00|2E+01|1.00e+01|4.940656e-324"],
  [
    "%g|%g|%g|%g|%g|%#g|%g",
    [1e5, 999999.5, 1e-4, 1e-5, 0, 1, 100],
    "100000|1e+06|0.0001|1e-05|0|1.00000|100",
  ],
  ["%a|%.1A|%a|%a", [1, 1.96875, 0.1, 0], "0x1p+0|0X2.0P+0|0x1.999999999999ap-4|0x0p+0"],
  ["%05f|%+F|%f", [Infinity, NaN, -Infinity], "  inf|+NAN|-inf"],
  ["%5s|%-3c|%.2s|%p|%p", ["ab", 65n, "abc", 0n, 4096n], "   ab|A  |ab|(nil)|0x1000"],
])("%s", ([template, values, expected]) => {
  expect(sprintf(template, ...values)).toBe(expected);
});

test("what is no conversion, or has no argument, is left as it stands", () => {
  expect(sprintf("%y %d %d %", 1n)).toBe("%y 1 %d %");
});

test("a width that no output needs is refused", () => {
  expect(() => sprintf("%*d", 2n ** 30n, 1n)).toThrow("a width or a precision above");
});

test("any message or buffer gives text or a fault", () => {
  const alphabet = "%%%*.019v3hldsfgap#-\0\0";
  const crashes = [];
  for (let seed = 0; seed < 40; seed++) {
    const bytes = new Uint8Array(64).map((_, at) =>
      alphabet.charCodeAt((scramble(seed * 64 + at) >>> 0) % alphabet.length),
    );
    const text = new TextDecoder().decode(bytes);
    const buffer = new PrintfBuffer(
      [seed % 2 ? `1:2:${seed % 9}:${seed}:${text}` : `0:0:0,${text}`],
      () => {},
    );
    new Uint8Array(buffer.region.view.buffer).set([
      seed % 70,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
      seed % 2 || seed,
      0,
      0,
      0,
    ]);
    try {
      formatPacked(bytes);
      buffer.flush();
    } catch (error) {
      if (error.kind === undefined) crashes.push(`${seed}: ${error.stack}`);
    }
  }
  expect(crashes).toEqual([]);
});
