/**
 * HIP's usual `printf`, and its `assert`. A lane sends a message in host calls of up to seven qwords, each after a
 * descriptor. The message is a qword that picks the stream, the format, and the arguments.
 */
import type { Stream } from "../api.ts";
import { outOfBounds } from "../fault.ts";
import { formatPacked } from "./format.ts";

/** Each character is a byte. */
export type Write = (text: string, stream: Stream) => void;

const Descriptor = { Begins: 1n, Ends: 2n, lengthShift: 5n, lengthMask: 7n, idShift: 8n };

export class Messages {
  readonly #open = new Map<bigint, bigint[]>();
  #begun = 0n;

  constructor(private readonly write: Write) {}

  /** Gives the descriptor to go on with or, after the last piece, what `printf` returns. */
  receive(qwords: BigUint64Array): bigint {
    const [descriptor] = qwords;
    const begins = (descriptor & Descriptor.Begins) !== 0n;
    const id = begins ? ++this.#begun : descriptor >> Descriptor.idShift;
    const message = begins ? [] : this.#open.get(id);
    if (!message) throw outOfBounds("printf goes on with a message that it has not begun");
    message.push(
      ...qwords.subarray(1, 1 + Number((descriptor >> Descriptor.lengthShift) & Descriptor.lengthMask)),
    );
    if ((descriptor & Descriptor.Ends) === 0n) {
      this.#open.set(id, message);
      return id << Descriptor.idShift;
    }
    this.#open.delete(id);
    const [stream = 0n, ...packed] = message;
    const text = formatPacked(new Uint8Array(BigUint64Array.from(packed).buffer));
    this.write(text, stream & 1n ? "stderr" : "stdout");
    return BigInt(text.length);
  }
}
