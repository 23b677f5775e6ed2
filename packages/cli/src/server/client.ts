/** Hands jobs to the user's server, and starts one when runs follow one another. Whatever goes wrong, it only declines. */
import { existsSync, statSync, writeFileSync } from "node:fs";
import type { Installation } from "../installation.ts";
import type { Job, Outcome } from "../jobs/job.ts";
import { findAddress, type Address } from "./address.ts";
import { ask } from "./ask.ts";
import { launch } from "./launch.ts";
import { LARGEST_INPUT_BYTES } from "./protocol.ts";

/** A run that starts this soon after another has started or ended is taken to be part of a build. */
const BUILD_MILLISECONDS = 15_000;

export function isServerOff(): boolean {
  return /^(off|0|no|false)$/i.test(process.env.WAVESMITH_SERVER ?? "");
}

export class Client {
  private hasMissedServer = false;

  private constructor(
    private readonly program: string,
    private readonly address: Address,
  ) {}

  /** Gives `undefined` if there can be no server. */
  static open({ program, build }: Installation): Client | undefined {
    const address = isServerOff() ? undefined : findAddress(build);
    return typeof address === "object" ? new Client(program, address) : undefined;
  }

  async perform({ input, ...job }: Job): Promise<Outcome | undefined> {
    if (input.length > LARGEST_INPUT_BYTES) return undefined;
    const { address } = this;
    try {
      const reply = existsSync(address.socket) ? await ask(address, { kind: "job", job }, input) : undefined;
      if (reply?.answer.kind === "outcome")
        return { ...reply.answer, contents: reply.answer.hasContents ? [reply.body] : undefined };
      if (!this.hasMissedServer && !existsSync(address.socket)) await this.missServer();
    } catch {
      // The folder has gone, or the system has no process or socket to give.
    }
    return undefined;
  }

  close(): void {
    if (this.hasMissedServer) this.stamp();
  }

  private async missServer(): Promise<void> {
    this.hasMissedServer = true;
    const last = statSync(this.address.stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    this.stamp();
    if (Math.abs(Date.now() - last) < BUILD_MILLISECONDS) await launch(this.program);
  }

  private stamp(): void {
    try {
      writeFileSync(this.address.stamp, "");
    } catch {
      // The next run then only fails to start a server.
    }
  }
}
