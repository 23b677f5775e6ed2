/**
 * Runs other programs, one at a time, and clears up after them. However the work ends, by success, failure or a signal,
 * the scratch folder goes. Unless it succeeds, each guarded file is as it was.
 */
import { invalid } from "@wavesmith/diagnostics";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { ExitStatus } from "../io/failure.ts";
import { fileError } from "../io/files.ts";
import { guardFile } from "./guard.ts";

/** A program and its arguments. */
export type Step = readonly string[];

export interface RunOptions {
  /** Whether to keep what it prints, rather than let it through. */
  readonly captures?: boolean;
  /** In place of this process's standard input. */
  readonly input?: Uint8Array;
  readonly environment?: NodeJS.ProcessEnv;
}

export interface Ending {
  /** For a signal, what a shell would give. */
  readonly status: number;
  readonly signal: NodeJS.Signals | null;
  /** Empty unless captured. */
  readonly printed: string;
}

const INTERRUPTS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
const SIGNAL_STATUS = 128;

export class Workshop {
  private folder: string | undefined;
  private files = 0;
  private child: ChildProcess | undefined;
  private readonly restorers: (() => void)[] = [];
  private isInterrupted = false;

  private constructor(private readonly interrupt: (signal: NodeJS.Signals) => void) {}

  /** Gives the work's exit status. A signal is passed on to the running program, and then ends this process. */
  static async open(work: (workshop: Workshop) => Promise<number>): Promise<number> {
    const workshop = new Workshop((signal) => void workshop.abandon(signal));
    for (const signal of INTERRUPTS) process.on(signal, workshop.interrupt);
    let status: number = ExitStatus.invalid;
    try {
      status = await work(workshop);
      // A signal that came while this thread was compiling is heard only after a whole turn of the event loop.
      await setImmediate();
      await setImmediate();
      return status;
    } finally {
      workshop.close(status === ExitStatus.done);
    }
  }

  get scratch(): string {
    try {
      return (this.folder ??= fs.mkdtempSync(resolve(tmpdir(), "wavesmith-cc-")));
    } catch (error) {
      throw fileError("write", tmpdir(), error);
    }
  }

  /** A new name in the scratch folder. */
  scratchFile(extension: string): string {
    return join(this.scratch, `${++this.files}${extension}`);
  }

  guard(path: string): void {
    const copy = this.scratchFile(".old");
    try {
      this.restorers.push(guardFile(path, copy));
    } catch (error) {
      throw fileError("keep a copy of", path, error);
    }
  }

  async run([program, ...args]: Step, { captures, input, environment }: RunOptions = {}): Promise<Ending> {
    const output = captures ? "pipe" : "inherit";
    const chunks: Buffer[] = [];
    let ended: [number | null, NodeJS.Signals | null];
    try {
      const child = (this.child = spawn(program, args, {
        stdio: [input ? "pipe" : "inherit", output, output],
        env: { ...process.env, ...environment },
      }));
      // A program may end without reading its input.
      child.stdin?.on("error", () => undefined).end(input);
      for (const stream of [child.stdout, child.stderr])
        stream?.on("data", (chunk: Buffer) => chunks.push(chunk));
      ended = (await once(child, "close")) as typeof ended;
    } catch (error) {
      throw cannotRun(program, error);
    }
    const [status, signal] = ended;
    // Ctrl+C reaches the whole process group, and the child's end may be heard of first.
    if (signal && INTERRUPTS.includes(signal)) this.interrupt(signal);
    if (this.isInterrupted) return new Promise(() => undefined);
    return {
      status: signal ? SIGNAL_STATUS + constants.signals[signal] : Number(status),
      signal,
      printed: Buffer.concat(chunks).toString(),
    };
  }

  private async abandon(signal: NodeJS.Signals): Promise<void> {
    this.isInterrupted = true;
    if (this.child?.kill(signal)) await once(this.child, "exit");
    this.close(false);
    process.kill(process.pid, signal);
  }

  private close(hasSucceeded: boolean): void {
    if (!hasSucceeded) for (const restore of this.restorers.splice(0)) restore();
    if (this.folder !== undefined) fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 2 });
    for (const signal of INTERRUPTS) process.off(signal, this.interrupt);
  }
}

function cannotRun(program: string, error: unknown): Error {
  const { code, message } = error as NodeJS.ErrnoException;
  const reasons: Partial<Record<string, string>> = { ENOENT: "no such program", EACCES: "permission denied" };
  return invalid({ message: `cannot run '${program}': ${reasons[code ?? ""] ?? message}` });
}
