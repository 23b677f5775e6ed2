/**
 * A worker, as the page sees it. Of each kind of request, only the newest is answered.
 *
 * Compiling cannot be interrupted, so a request for another job ends a busy worker and starts a new one.
 * A request for the same job waits instead, since it can use what the worker is making.
 */
import { internalFailure, isSameJob, type Method, type Reply, type Request } from "../protocol.ts";

interface Call {
  readonly request: Request;
  readonly settle: (reply: Reply | undefined) => void;
}

export class Remote {
  private worker: Worker | undefined;
  private running: Call | undefined;
  private readonly waiting = new Map<Method, Call>();

  constructor(private readonly script: string) {}

  /** Gives `undefined` if a newer request has taken this one's place. */
  ask<Name extends Method>(
    method: Name,
    ...parameters: Request<Name>["parameters"]
  ): Promise<Reply<Name> | undefined> {
    if (this.running && !isSameJob(this.running.request.parameters[0], parameters[0])) this.cancel();
    if (this.running?.request.method === method) this.running.settle(undefined);
    this.waiting.get(method)?.settle(undefined);
    return new Promise((resolve) => {
      this.waiting.set(method, { request: { method, parameters }, settle: resolve });
      if (!this.running) this.startNext();
    });
  }

  /** Drops whatever has been asked. */
  cancel(): void {
    if (this.running) this.endWorker();
    this.running?.settle(undefined);
    for (const { settle } of this.waiting.values()) settle(undefined);
    this.running = undefined;
    this.waiting.clear();
  }

  private startNext(): void {
    this.running = [...this.waiting.values()].at(0);
    if (!this.running) return;
    this.waiting.delete(this.running.request.method);
    (this.worker ??= this.startWorker()).postMessage(this.running.request);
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
