import { rmSync } from "node:fs";
import type { Address } from "./address.ts";
import { receive, send, type Answer, type Question } from "./protocol.ts";

export interface Reply {
  readonly answer: Answer;
  readonly body: Buffer;
}

/** A server that has not said `working` for this long is taken to be hung. */
const PATIENCE_MILLISECONDS = 4000;

/**
 * Gives `undefined` if no answer comes. The socket of a server that is dead or hung is removed, so that no other
 * client waits for it and a new one can start.
 */
export async function ask(
  { socket: path }: Address,
  question: Question,
  body?: Uint8Array,
): Promise<Reply | undefined> {
  const { connect } = await import("node:net");
  return new Promise((resolve) => {
    const socket = connect({ path, timeout: PATIENCE_MILLISECONDS });
    const abandon = (): void => {
      rmSync(path, { force: true });
      socket.destroy();
    };
    socket.on("timeout", abandon);
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "ECONNREFUSED") abandon();
    });
    socket.on("close", () => {
      resolve(undefined);
    });
    receive(socket, (header, bytes) => {
      const answer = header as Answer;
      if (answer.kind === "working") return;
      resolve({ answer, body: bytes });
      // The server hangs up. To do so here, Node would first make standard error, which a build shares, non-blocking.
      socket.setTimeout(0).unref();
    });
    send(socket, question, body && [body]);
  });
}
