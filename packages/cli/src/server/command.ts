import { didYouMean, invalid, printable, unsupported } from "@wavesmith/diagnostics";
import { existsSync, rmSync } from "node:fs";
import { show, type Command, type Service, type Task } from "../commands/command.ts";
import type { Installation } from "../installation.ts";
import { ExitStatus } from "../io/failure.ts";
import { findAddress, type Address } from "./address.ts";
import { ask } from "./ask.ts";
import { isServerOff } from "./client.ts";
import { launch } from "./launch.ts";
import type { Status } from "./protocol.ts";
import { serve } from "./serve.ts";
import { serveStreams } from "./worker.ts";

const IDLE_SECONDS = 180;
const POLL_MILLISECONDS = 20;
const MOST_POLLS = 500;
const MEBIBYTE = 1 << 20;
const NOT_RUNNING = "No server is running.";

type Action = (installation: Installation, idleSeconds: number) => Promise<number>;

const ACTIONS = new Map<string, Action>([
  ["start", start],
  ["stop", stop],
  ["status", status],
  ["run", (installation, idleSeconds) => serve(installation, addressOf(installation), idleSeconds)],
]);

/** `startTask` takes the command lines that come over the standard streams. */
export function serverCommand(startTask: (args: readonly string[]) => Task): Command {
  return {
    name: "server",
    usage: "start|stop|status|run, or --stdio",
    summary: "Control the compile server, which builds start by themselves",
    examples: ["wavesmith server status", "wavesmith server start --idle 3600", "wavesmith server --stdio"],
    dashes: "--",
    flags: [
      { name: "idle", value: "SECONDS", help: `End after this long without work (default: ${IDLE_SECONDS})` },
      { name: "stdio", help: "Serve the standard streams, in Bazel's JSON worker protocol" },
      { name: "jit", help: "With --stdio: warm up sooner, and use no CPU time between requests" },
    ],
    run(given): Service {
      if (given.has("stdio"))
        return (installation) =>
          serveStreams(installation, (args) => startTask([...given.files, ...args]), given.has("jit"));
      const word = given.files.join(" ");
      const action = ACTIONS.get(word);
      const words = [...ACTIONS.keys()];
      if (!action)
        throw invalid({
          message: `server takes ${words.join(" or ")}, or --stdio`,
          hint: didYouMean(word, words),
        });
      const idle = given.value("idle") ?? String(IDLE_SECONDS);
      if (!(Number(idle) > 0))
        throw invalid({ message: `--idle takes a number of seconds, not '${printable(idle)}'` });
      return (installation) => action(installation, Number(idle));
    },
  };
}

function addressOf({ build }: Installation): Address {
  const address = findAddress(build);
  if (typeof address === "object") return address;
  throw unsupported({ message: `there can be no server: ${printable(address)}` });
}

async function query(address: Address, kind: "status" | "stop"): Promise<Status | undefined> {
  const answer = (await ask(address, { kind }))?.answer;
  return answer?.kind === "status" ? answer : undefined;
}

async function waitFor(isDone: () => boolean): Promise<void> {
  for (let polls = 0; polls < MOST_POLLS && !isDone(); polls++)
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}

async function start(installation: Installation, idleSeconds: number): Promise<number> {
  const address = addressOf(installation);
  if (!(await query(address, "status"))) {
    await launch(installation.program, ["--idle", String(idleSeconds)]);
    await waitFor(() => existsSync(address.socket));
  }
  if (existsSync(address.socket)) return status(installation);
  throw unsupported({ message: "the server did not start", hint: "`wavesmith server run` shows why" });
}

async function stop(installation: Installation): Promise<number> {
  const address = addressOf(installation);
  rmSync(address.stamp, { force: true });
  if (!(await query(address, "stop"))) return show(NOT_RUNNING);
  await waitFor(() => !existsSync(address.socket));
  return ExitStatus.done;
}

async function status(installation: Installation): Promise<number> {
  const found = await query(addressOf(installation), "status");
  const note = isServerOff() ? ["WAVESMITH_SERVER keeps runs from using one."] : [];
  if (!found) return show(NOT_RUNNING, ...note);
  const { pid, threads, jobs, memoryBytes, cpuSeconds } = found;
  const used = `${(memoryBytes / MEBIBYTE).toFixed(0)} MiB, ${cpuSeconds.toFixed(1)} s of CPU time`;
  return show(
    `The server is running: pid ${pid}, up to ${threads} threads, ${jobs} files compiled, ${used}.`,
    ...note,
  );
}
