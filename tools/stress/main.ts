/**
 * `npm run stress -- FILE...`: many clients at once must get the results of lone runs, while the server is killed at
 * random moments. Each file lies in a folder that is named after its CPU.
 */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const PROGRAM = fileURLToPath(new URL("../../dist/wavesmith.js", import.meta.url));
const CLIENTS = 8;
const MILLISECONDS = 1000;
const REPORTS = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    requests: { type: "string", default: "2000" },
    "kill-seconds": { type: "string", default: "30" },
  },
});
const requests = Number(values.requests);
/** The mean time between kills; 0 leaves the server alone. */
const killSeconds = Number(values["kill-seconds"]);
const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));

/** Gives the exit status and all that was printed. */
function wavesmith(args: readonly string[], server = "on"): Promise<string> {
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    XDG_RUNTIME_DIR: folder,
    WAVESMITH_SERVER: server,
  };
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [PROGRAM, ...args],
      { env, encoding: "latin1", maxBuffer: Infinity },
      (error, stdout, stderr) => {
        resolve(`${stdout}${stderr}exit ${error?.code ?? 0}`);
      },
    );
  });
}

function hashOf(text: string): string {
  return createHash("sha1").update(text).digest("hex");
}

const lines = positionals.flatMap((file) => {
  const cpu = basename(dirname(file));
  return [
    ["llc", "-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", file, "-o", "-"],
    ["compile", file, "--cpu", cpu, "--emit", "asm"],
    ["compile", file, "--cpu", "gfx803", "--emit", "obj"],
  ];
});
if (lines.length === 0)
  throw new Error("usage: npm run stress -- CPU/FILE.ll... [--requests N] [--kill-seconds N]");
const expected: string[] = [];
for (const line of lines) expected.push(hashOf(await wavesmith(line, "off")));

const counts = { sent: 0, wrong: 0, kills: 0 };

async function client(): Promise<void> {
  while (counts.sent < requests) {
    if (++counts.sent % Math.ceil(requests / REPORTS) === 0)
      console.log(counts.sent, (await wavesmith(["server", "status"])).split("\n")[0]);
    const index = Math.floor(Math.random() * lines.length);
    if (hashOf(await wavesmith(lines[index])) === expected[index]) continue;
    counts.wrong++;
    console.log(`WRONG: ${lines[index].join(" ")}`);
  }
}

async function killer(): Promise<void> {
  while (killSeconds > 0 && counts.sent < requests) {
    await sleep(2 * Math.random() * killSeconds * MILLISECONDS);
    const pid = /pid (\d+)/.exec(await wavesmith(["server", "status"]))?.[1];
    if (pid === undefined) continue;
    process.kill(Number(pid), "SIGKILL");
    counts.kills++;
  }
}

await Promise.all([killer(), ...Array.from({ length: CLIENTS }, client)]);
await wavesmith(["server", "stop"]);
rmSync(folder, { recursive: true });
console.log(`${counts.sent} requests, ${counts.kills} kills, ${counts.wrong} wrong`);
process.exitCode = Number(counts.wrong > 0);
