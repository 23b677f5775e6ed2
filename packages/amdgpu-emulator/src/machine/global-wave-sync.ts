/** Global wave sync (GWS): counters that all the waves of a launch share, each a barrier or a semaphore. */
import { Violation } from "../fault.ts";

/** A wave, as far as a resource needs to know it. */
interface Waiter {
  status: string;
}

class GwsResource {
  /** The waves that wait, the earliest first. */
  readonly #queue: Waiter[] = [];

  constructor(public count: number) {}

  /** The count says how many more waves must wait. The one after them frees them, and sets the next count. */
  arrive(wave: Waiter, nextCount: number): void {
    if (this.count > 0) {
      this.count--;
      this.#enqueue(wave);
    } else {
      this.releaseAll();
      this.count = nextCount;
    }
  }

  acquire(wave: Waiter): void {
    if (this.count > 0) this.count--;
    else this.#enqueue(wave);
  }

  release(count: number): void {
    const freed = this.#queue.splice(0, count);
    for (const wave of freed) wave.status = "sleeping";
    this.count += count - freed.length;
  }

  releaseAll(): void {
    this.release(this.#queue.length);
  }

  #enqueue(wave: Waiter): void {
    wave.status = "at-gws";
    this.#queue.push(wave);
  }
}

export class GlobalWaveSync {
  readonly #resources = new Map<number, GwsResource>();

  initialize(id: number, count: number): void {
    const resource = this.#resources.get(id);
    if (resource) resource.count = count;
    else this.#resources.set(id, new GwsResource(count));
  }

  resource(id: number): GwsResource {
    const resource = this.#resources.get(id);
    if (resource) return resource;
    throw new Violation(
      "unknown-instruction",
      `the emulator does not know the count of GWS resource ${id}, as no ds_gws_init of this launch has set it`,
    );
  }
}
