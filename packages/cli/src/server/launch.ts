import { closeSync, openSync, readdirSync } from "node:fs";
import { NULL_DEVICE } from "../io/files.ts";
import { defaultThreads } from "../pool/size.ts";

/** Node's default, whatever the number of cores. */
const MOST_ENGINE_THREADS = 4;

/**
 * Starts a server that outlives this process and holds nothing of it: no terminal, no folder, and none of the pipes
 * and locks that it has inherited, for which `make`, `$(…)` or `flock` would wait.
 */
export async function launch(program: string, flags: readonly string[] = []): Promise<void> {
  const { spawn } = await import("node:child_process");
  const nothing = openSync(NULL_DEVICE, "r+");
  const open = new Set(readdirSync("/dev/fd").map(Number));
  // Past the standard streams, "ignore" leaves a descriptor as it is.
  const stdio = Array.from({ length: Math.max(...open) + 1 }, (_, each) =>
    open.has(each) ? nothing : "ignore",
  );
  const env = { ...process.env, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined };
  // The threads on which V8 optimizes must leave a core to the job that a client waits for.
  const engineThreads = Math.min(Math.max(defaultThreads() - 1, 1), MOST_ENGINE_THREADS);
  const args = [`--v8-pool-size=${engineThreads}`, program, "server", "run", ...flags];
  const server = spawn(process.execPath, args, {
    cwd: "/",
    detached: true,
    env,
    stdio,
  });
  server.on("error", () => undefined).unref();
  closeSync(nothing);
}
