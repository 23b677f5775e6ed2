/** Running programs, and timing them. */
import { spawnSync } from "node:child_process";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { llvmFolder } from "../testing/llvm.ts";

const TIME_LIMIT_SECONDS = 600;
const MAX_OUTPUT_BYTES = 1 << 29;
const MAX_MESSAGE_LENGTH = 300;
const MILLISECONDS = 1000;
const KIBIBYTES_IN_MEBIBYTE = 1024;

/** Node reads extra certificates at every start, which takes longer than a small compilation. */
export const ENVIRONMENT: NodeJS.ProcessEnv = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: undefined,
  NO_COLOR: "1",
  WAVESMITH_SERVER: "off",
};

/** A program failed. It is reported without a stack trace. */
export class Failure extends Error {}

export interface Usage {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly mebibytes: number;
}

export function llvm(program: string): string {
  return join(llvmFolder(), program);
}

/** Gives what a program prints. Text is Latin-1 both ways, which keeps every byte. */
export function run(
  command: readonly string[],
  { cwd, input = "", env = ENVIRONMENT }: { cwd?: string; input?: string; env?: NodeJS.ProcessEnv } = {},
): string {
  const { error, status, signal, stdout, stderr } = spawnSync(command[0], command.slice(1), {
    cwd,
    input: Buffer.from(input, "latin1"),
    env,
    encoding: "latin1",
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  if (error && status === null) throw new Failure(`cannot run ${command[0]}: ${error.message}`);
  if (status === 0) return stdout;
  const lines = stderr.split("\n");
  const reason = lines.find((line) => /error|Bad machine code/i.test(line)) ?? lines[0];
  throw new Failure(
    `${reason.slice(0, MAX_MESSAGE_LENGTH)} (${basename(command[0])} ended with ${signal ?? status ?? ""})`,
  );
}

export function withTimeLimit(command: readonly string[]): string[] {
  return ["timeout", String(TIME_LIMIT_SECONDS), ...command];
}

/** Node cannot ask what a child used, so GNU time does. Its own clock is too coarse for the wall time. */
export function timed(command: readonly string[]): Usage {
  const log = join(tmpdir(), `wavesmith-bench-${process.pid}.time`);
  try {
    const start = performance.now();
    run(["time", "--format=%U %S %M", `--output=${log}`, ...withTimeLimit(command)]);
    const seconds = (performance.now() - start) / MILLISECONDS;
    const [user, system, kibibytes] = readFileSync(log, "utf8").split(" ").map(Number);
    return { seconds, cpuSeconds: user + system, mebibytes: kibibytes / KIBIBYTES_IN_MEBIBYTE };
  } finally {
    rmSync(log, { force: true });
  }
}

export async function secondsOf(work: () => Promise<void> | void): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / MILLISECONDS;
}

/** An interrupted run leaves no half of a file, and parts that run at once never see one. */
export function writeWhole(path: string, text: string, encoding: BufferEncoding = "latin1"): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, text, encoding);
  renameSync(draft, path);
}
