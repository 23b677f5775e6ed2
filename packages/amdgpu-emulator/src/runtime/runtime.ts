/** What the host does for one launch, in place of ROCm's runtime: it prints, and gives out memory. */
import type { Print, Stream } from "../api.ts";
import { notEmulated } from "../fault.ts";
import type { Memory } from "../machine/memory.ts";
import { type Host, NO_LANE, type Wave } from "../machine/wave.ts";
import type { Heap } from "./heap.ts";
import { Hostcalls } from "./hostcalls.ts";
import { Messages } from "./messages.ts";
import { PrintfBuffer } from "./printf-buffer.ts";

const Service = { Printf: 2, Memory: 3 };

export class Runtime implements Host {
  readonly #hostcalls = new Hostcalls();
  readonly #messages: Messages;
  readonly #buffer: PrintfBuffer;

  /** Adds its own regions to `memory`. */
  constructor(
    private readonly memory: Pick<Memory, "add">,
    private readonly heap: Heap,
    formats: readonly string[],
    print: Print | undefined,
  ) {
    // One character may be spread over several calls of printf.
    const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
    const write = (text: string, stream: Stream): void => {
      const bytes = Uint8Array.from(text, (byte) => byte.charCodeAt(0));
      print?.(decoders[stream].decode(bytes, { stream: true }), stream);
    };
    this.#messages = new Messages(write);
    this.#buffer = new PrintfBuffer(formats, write);
    for (const each of [this.#hostcalls.region, this.#buffer.region, heap.books, ...heap.blocks.values()])
      memory.add(each);
  }

  interrupt(wave: Wave): void {
    this.#hostcalls.serveReady((service, qwords, lane) => {
      wave.lane = lane;
      if (service === Service.Printf) qwords[0] = this.#messages.receive(qwords);
      else if (service === Service.Memory)
        qwords[0] = BigInt(this.#provide(Number(qwords[0]), Number(qwords[1]), wave));
      else throw notEmulated(`the host's service ${service}`);
    });
    wave.lane = NO_LANE;
  }

  flush(): void {
    this.#buffer.flush();
  }

  /** Frees the block at an address or, without one, makes a block. */
  #provide(address: number, size: number, { surroundings }: Wave): number {
    const changed = address === 0 ? this.heap.allocate(size, surroundings.garbage) : this.heap.free(address);
    if (changed) this.memory.add(changed);
    return changed && address === 0 ? changed.start : 0;
  }
}
