/**
 * The server. It gets bytes and gives bytes, and opens no file of its clients'.
 *
 * Of the servers that race to start, the one that links its socket to the address wins, and the others end. A server
 * also ends when the address stops leading to it, since no client can find it then.
 */
import { linkSync, rmSync, statSync } from "node:fs";
import type { Socket } from "node:net";
import type { Installation } from "../installation.ts";
import { ExitStatus } from "../io/failure.ts";
import type { Job } from "../jobs/job.ts";
import { ThreadPool } from "../pool/pool.ts";
import { defaultThreads } from "../pool/size.ts";
import type { Address } from "./address.ts";
import { ask } from "./ask.ts";
import { receive, send, WORKING_MILLISECONDS, type Question, type Status } from "./protocol.ts";

const MILLISECONDS = 1000;
const MICROSECONDS = 1_000_000;
/** Past this many for each thread, a client is sooner done by itself. */
const MOST_WAITING = 16;

export async function serve(
  installation: Installation,
  address: Address,
  idleSeconds: number,
): Promise<number> {
  const { createServer } = await import("node:net");
  if (await ask(address, { kind: "status" })) return ExitStatus.done;
  const server = new Server(installation);
  const own = `${address.socket}.${process.pid}`;
  rmSync(own, { force: true });
  await new Promise<void>((resolve, reject) => {
    createServer((socket) => {
      server.accept(socket);
    })
      .on("error", reject)
      .listen(own, resolve);
  });
  const identity = statSync(own).ino;
  try {
    linkSync(own, address.socket);
  } catch {
    return ExitStatus.done;
  } finally {
    rmSync(own);
  }
  const isFound = (): boolean => statSync(address.socket, { throwIfNoEntry: false })?.ino === identity;
  await new Promise<void>((resolve) => {
    server.onStop = resolve;
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
    setInterval(() => {
      server.reassure();
      if (server.idleMilliseconds() > (isFound() ? idleSeconds * MILLISECONDS : 0)) resolve();
    }, WORKING_MILLISECONDS);
  });
  if (isFound()) rmSync(address.socket);
  return ExitStatus.done;
}

class Server {
  onStop: (() => void) | undefined;
  private readonly threads = defaultThreads();
  private readonly pool: ThreadPool;
  private readonly waiting = new Set<Socket>();
  private jobs = 0;
  private lastBusy = performance.now();

  constructor(installation: Installation) {
    this.pool = new ThreadPool(installation, { threads: this.threads, isLasting: true });
  }

  accept(socket: Socket): void {
    socket.on("error", () => undefined);
    receive(socket, (header, input) => {
      const question = header as Question;
      if (question.kind === "job") void this.answer(socket, { ...question.job, input });
      else {
        send(socket, this.status());
        socket.end(question.kind === "stop" ? this.onStop : undefined);
      }
    });
  }

  reassure(): void {
    for (const socket of this.waiting) send(socket, { kind: "working" });
  }

  idleMilliseconds(): number {
    return this.waiting.size > 0 ? 0 : performance.now() - this.lastBusy;
  }

  private async answer(socket: Socket, job: Job): Promise<void> {
    const cancel = new AbortController();
    socket.on("close", () => {
      cancel.abort();
      this.waiting.delete(socket);
      this.lastBusy = performance.now();
    });
    this.waiting.add(socket);
    const hasRoom = this.waiting.size <= this.threads * MOST_WAITING;
    const outcome = hasRoom ? await this.pool.perform(job, cancel.signal) : undefined;
    if (outcome) {
      this.jobs++;
      const { contents, ...rest } = outcome;
      send(socket, { kind: "outcome", ...rest, hasContents: contents !== undefined }, contents);
    }
    socket.end();
  }

  private status(): Status {
    const { user, system } = process.cpuUsage();
    const [memoryBytes, cpuSeconds] = [process.memoryUsage.rss(), (user + system) / MICROSECONDS];
    return {
      kind: "status",
      pid: process.pid,
      threads: this.threads,
      jobs: this.jobs,
      memoryBytes,
      cpuSeconds,
    };
  }
}
