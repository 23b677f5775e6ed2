import { closeSync, openSync, readdirSync } from "node:fs";
import { NULL_DEVICE } from "../files.ts";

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
  const server = spawn(process.execPath, [program, "server", "run", ...flags], {
    cwd: "/",
    detached: true,
    env,
    stdio,
  });
  server.on("error", () => undefined).unref();
  closeSync(nothing);
}
