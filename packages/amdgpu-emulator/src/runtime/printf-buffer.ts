/**
 * OpenCL's `printf`, and HIP's with `-mprintf-kind=buffered`. A lane takes room in a buffer and writes a record there,
 * and the formats are in the metadata.
 * - OpenCL's record is a format's number and the arguments. Its format is `NUMBER:COUNT:SIZE:...:TEXT`.
 * - HIP's is a dword of flags and length, a format or its hash, and the arguments. Its format is `0:0:HASH,TEXT`.
 */
import { outOfBounds } from "../fault.ts";
import { Reader } from "../loader/reader.ts";
import { PRINTF_ADDRESS } from "../machine/address-map.ts";
import { lazyRegion } from "../machine/memory.ts";
import { byteString, format, formatPacked, packedArguments } from "./format.ts";
import type { Write } from "./messages.ts";

const MEBIBYTE = 1 << 20;
const BUFFER_BYTES = 16 * MEBIBYTE;
/** The device drops a record that does not fit, and says nothing. So to come this near to the end is a fault. */
const RESERVE_BYTES = MEBIBYTE;
const Header = { used: 0, capacity: 4, size: 8 };
const Control = { Stderr: 1, HasHash: 2, lengthShift: 2, size: 4 };
const [NUMBER_BYTES, HASH_BYTES] = [4, 8];
const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  v: "\v",
  72: ":",
};

interface NumberedFormat {
  readonly text: string;
  readonly sizes: readonly number[];
}

export class PrintfBuffer {
  readonly region = lazyRegion("printf's buffer", PRINTF_ADDRESS, BUFFER_BYTES + RESERVE_BYTES, (view) => {
    view.setUint32(Header.capacity, view.byteLength, true);
  });
  readonly #byNumber = new Map<number, NumberedFormat>();
  readonly #byHash = new Map<bigint, string>();

  constructor(
    formats: readonly string[],
    private readonly write: Write,
  ) {
    for (const entry of formats.map((each) => byteString(new TextEncoder().encode(each)))) {
      const hashed = /^0:0:([\da-f]{1,16}),(.*)$/s.exec(entry);
      if (hashed) this.#byHash.set(BigInt(`0x${hashed[1]}`), hashed[2]);
      else {
        const [number, , ...sizes] = entry.split(":");
        const text = (sizes.pop() ?? "").replace(/\\([abfnrv]|72)/g, (_, name: string) => ESCAPES[name]);
        this.#byNumber.set(Number(number), { text, sizes: sizes.map((size) => Number(size) >>> 0) });
      }
    }
  }

  /** Prints the records and empties the buffer. One that a stopped kernel has left unwritten ends them. */
  flush(): void {
    if (this.#byHash.size + this.#byNumber.size === 0) return;
    const { view } = this.region;
    const used = view.getUint32(Header.used, true);
    const records = new Uint8Array(view.buffer).subarray(Header.size, Header.size + used);
    view.setUint32(Header.used, 0, true);
    for (let at = 0; at + NUMBER_BYTES <= records.length;) {
      const rest = new Reader(records.subarray(at));
      const length = this.#byHash.size > 0 ? this.#printHashed(rest) : this.#printNumbered(rest);
      if (length === undefined) break;
      at += length;
    }
    records.fill(0);
    if (used > BUFFER_BYTES)
      throw outOfBounds(`the work-group fills printf's buffer of ${BUFFER_BYTES / MEBIBYTE} MiB`);
  }

  /** Gives the record's length. So does the next. */
  #printHashed({ view, bytes }: Reader): number | undefined {
    const control = view.getUint32(0, true);
    const length = control >>> Control.lengthShift;
    if (length < Control.size + HASH_BYTES || length > bytes.length) return undefined;
    const packed = bytes.subarray(Control.size, length);
    const stream = control & Control.Stderr ? "stderr" : "stdout";
    if (control & Control.HasHash) {
      const text = this.#byHash.get(view.getBigUint64(Control.size, true));
      if (text === undefined) return undefined;
      this.write(format(text, packedArguments(packed.subarray(HASH_BYTES))), stream);
    } else this.write(formatPacked(packed), stream);
    return length;
  }

  #printNumbered({ view, bytes }: Reader): number | undefined {
    const found = this.#byNumber.get(view.getUint32(0, true));
    if (!found) return undefined;
    let end = NUMBER_BYTES;
    const values = found.sizes.map((size) => bytes.subarray(end, (end += size)));
    this.write(
      format(found.text, () => values.shift()),
      "stdout",
    );
    return end;
  }
}
