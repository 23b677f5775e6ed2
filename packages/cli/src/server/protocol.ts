/**
 * What a client and its server say. Both are of one build, so nothing here has to last.
 *
 * A connection carries one question. The server sends `working` now and then, then its answer if it has one, and hangs up.
 * A client hangs up to cancel. A frame is two lengths, a JSON header, and the bytes of an input or an output.
 */
import type { Socket } from "node:net";
import type { Job, Outcome } from "../jobs/job.ts";

export type Question =
  { readonly kind: "job"; readonly job: Omit<Job, "input"> } | { readonly kind: "status" | "stop" };

export interface Status {
  readonly kind: "status";
  readonly pid: number;
  readonly threads: number;
  readonly jobs: number;
  readonly memoryBytes: number;
  readonly cpuSeconds: number;
}

export type Answer =
  | { readonly kind: "working" }
  | (Omit<Outcome, "contents"> & { readonly kind: "outcome"; readonly hasContents: boolean })
  | Status;

export const WORKING_MILLISECONDS = 500;
/** A larger input is compiled by its client, and so takes none of the server's memory. */
export const LARGEST_INPUT_BYTES = 64 << 20;

const LENGTH_BYTES = 4;
const LENGTHS_BYTES = 2 * LENGTH_BYTES;

export function send(socket: Socket, header: Question | Answer, body: readonly Uint8Array[] = []): void {
  const text = Buffer.from(JSON.stringify(header));
  const lengths = Buffer.alloc(LENGTHS_BYTES);
  lengths.writeUInt32LE(text.length);
  lengths.writeUInt32LE(
    body.reduce((sum, { length }) => sum + length, 0),
    LENGTH_BYTES,
  );
  socket.write(Buffer.concat([lengths, text, ...body]));
}

/** Hangs up on what is no frame, or if `take` throws. */
export function receive(socket: Socket, take: (header: unknown, body: Buffer) => void): void {
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = LENGTHS_BYTES;
  const takeFrames = (): void => {
    while (held >= needed) {
      const bytes = Buffer.concat(chunks);
      const bodyStart = LENGTHS_BYTES + bytes.readUInt32LE();
      needed = bodyStart + bytes.readUInt32LE(LENGTH_BYTES);
      chunks = [bytes];
      if (held < needed) return;
      take(JSON.parse(bytes.toString("utf8", LENGTHS_BYTES, bodyStart)), bytes.subarray(bodyStart, needed));
      [chunks, held, needed] = [[bytes.subarray(needed)], held - needed, LENGTHS_BYTES];
    }
  };
  socket.on("data", (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    try {
      takeFrames();
    } catch {
      socket.destroy();
    }
  });
}
