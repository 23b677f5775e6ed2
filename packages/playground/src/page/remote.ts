/**
 * A worker, as the page sees it. Only the newest request is ever answered.
 *
 * Compiling cannot be interrupted, so a request for another job ends a busy worker and starts a new one.
 * A request for the same job waits instead, since it can use what the worker is making.
 */
import { internalFailure, type Method, type Reply, type Request } from "../protocol.ts";

interface Call {
  readonly request: Request;
  readonly settle: (reply: Reply | undefined) => void;
}

export class Remote {
  private worker: Worker | undefined;
  private running: Call | undefined;
  private waiting: Call | undefined;

  constructor(private readonly script: string) {}

  /** Gives `undefined` if a newer request has taken this one's place. */
  ask<Name extends Method>(
    method: Name,
    ...parameters: Request<Name>["parameters"]
  ): Promise<Reply<Name> | undefined> {
    if (this.running?.request.parameters[0] !== parameters[0]) this.cancel();
    this.running?.settle(undefined);
    this.waiting?.settle(undefined);
    return new Promise((resolve) => {
      this.waiting = { request: { method, parameters }, settle: resolve };
      if (!this.running) this.startNext();
    });
  }

  /** Drops whatever has been asked. */
  cancel(): void {
    if (this.running) this.endWorker();
    this.running?.settle(undefined);
    this.waiting?.settle(undefined);
    this.running = this.waiting = undefined;
  }

  private startNext(): void {
    this.running = this.waiting;
    this.waiting = undefined;
    if (this.running) (this.worker ??= this.startWorker()).postMessage(this.running.request);
  }

  private startWorker(): Worker {
    const worker = new Worker(this.script);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.finish(data);
    };
    worker.onerror = ({ message }) => {
      this.endWorker();
      this.finish({ failure: internalFailure(`the worker stopped: ${message}`) });
    };
    return worker;
  }

  private endWorker(): void {
    if (!this.worker) return;
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.worker = undefined;
  }

  private finish(reply: Reply): void {
    this.running?.settle(reply);
    this.startNext();
  }
}
