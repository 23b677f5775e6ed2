/**
 * Shares a command's tasks among threads, without the event loop, since `main` is synchronous.
 *
 * A helper thread runs the same command line as the leading thread, and so comes to `shareTasks` with
 * the same tasks. Every thread takes the next one from a shared counter, the leader included, so a
 * short run never waits for a helper to start. The leader alone delivers results, in order.
 *
 * A thread that is blocked cannot hear that another has died, so a supervisor starts the helpers and
 * says when all have ended. The leader then does whatever they left undone.
 */
import { createRequire } from "node:module";
import type { MessagePort } from "node:worker_threads";
import { noteOwnThreads } from "./engine.ts";
import { programFile } from "./program.ts";

export interface Tasks<Result> {
  readonly count: number;
  /** May be called on any thread, so its result must be plain data. */
  perform(index: number): Result;
  /** Called on the leading thread, for each task in turn. */
  deliver(result: Result): void;
  /** Called on the leading thread, now and then, while it waits. */
  idle(): void;
}

/** The cells that all threads share. `events` counts up whenever the leader has something to wake for. */
const Cell = { nextTask: 0, events: 1, helpersEnded: 2 } as const;
const IDLE_MILLISECONDS = 200;

interface Share {
  readonly cells: Int32Array;
  readonly port: MessagePort;
}

const SUPERVISOR = `import("node:worker_threads").then(({ Worker, workerData }) => {
  const { program, argv, cells, ports } = workerData;
  process.on("exit", () => {
    Atomics.store(cells, ${Cell.helpersEnded}, 1);
    Atomics.add(cells, ${Cell.events}, 1);
    Atomics.notify(cells, ${Cell.events});
  });
  const file = program.startsWith("file:") ? new URL(program) : program;
  for (const port of ports) {
    const options = { argv, workerData: { wavesmithShare: { cells, port } }, transferList: [port] };
    new Worker(file, options).on("error", () => {});
  }
});`;

function workerThreads(): typeof import("node:worker_threads") {
  return createRequire(process.execPath)("node:worker_threads") as typeof import("node:worker_threads");
}

function share(): Share | undefined {
  return (workerThreads().workerData as { wavesmithShare?: Share } | null | undefined)?.wavesmithShare;
}

export function isHelperThread(): boolean {
  return share() !== undefined;
}

/** Performs and delivers every task, on up to so many threads. `argv` is the command line that leads here. */
export function shareTasks<Result>(tasks: Tasks<Result>, threads: number, argv: readonly string[]): void {
  noteOwnThreads();
  const given = share();
  if (given) help(tasks, given);
  else lead(tasks, threads - 1, argv);
}

function help<Result>(tasks: Tasks<Result>, { cells, port }: Share): void {
  for (let index = take(cells); index < tasks.count; index = take(cells)) {
    port.postMessage([index, tasks.perform(index)]);
    Atomics.add(cells, Cell.events, 1);
    Atomics.notify(cells, Cell.events);
  }
}

function take(cells: Int32Array): number {
  return Atomics.add(cells, Cell.nextTask, 1);
}

function lead<Result>(tasks: Tasks<Result>, helpers: number, argv: readonly string[]): void {
  const cells = new Int32Array(
    new SharedArrayBuffer(Object.keys(Cell).length * Int32Array.BYTES_PER_ELEMENT),
  );
  const ports = startHelpers(helpers, cells, argv);
  const results = new Map<number, Result>();
  for (let wanted = 0; wanted < tasks.count;) {
    // Read before the ports are, so that nothing that comes in between is missed.
    const events = Atomics.load(cells, Cell.events);
    const isAlone = Atomics.load(cells, Cell.helpersEnded) === 1;
    for (const port of ports) receiveAll(port, results);
    if (results.has(wanted)) {
      tasks.deliver(results.get(wanted) as Result);
      results.delete(wanted++);
      continue;
    }
    const next = isAlone ? wanted : take(cells);
    if (next < tasks.count) results.set(next, tasks.perform(next));
    else if (Atomics.wait(cells, Cell.events, events, IDLE_MILLISECONDS) === "timed-out") tasks.idle();
  }
  for (const port of ports) port.close();
}

/** Gives the ports that their results come to. */
function startHelpers(count: number, cells: Int32Array, argv: readonly string[]): MessagePort[] {
  const { MessageChannel, Worker } = workerThreads();
  const channels = Array.from({ length: count }, () => new MessageChannel());
  const ports = channels.map(({ port2 }) => port2);
  try {
    const workerData = { program: String(programFile()), argv, cells, ports };
    const supervisor = new Worker(SUPERVISOR, { eval: true, workerData, transferList: ports });
    supervisor.on("error", () => undefined).unref();
  } catch {
    // The system has no threads to give. The leader takes every task.
  }
  return channels.map(({ port1 }) => port1);
}

function receiveAll<Result>(port: MessagePort, results: Map<number, Result>): void {
  const { receiveMessageOnPort } = workerThreads();
  for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
    results.set(...(received.message as [number, Result]));
  }
}
