/** Both instructions that call take this many bytes. */
export const CALL_BYTES = 4;
/** So many of the innermost calls are kept. Code that calls and never returns would otherwise fill the memory. */
const KEPT_CALLS = 4096;
export const REPORTED_CALLS = 64;

/**
 * The calls that a wave has made and not returned from. They make the backtrace where call-frame information
 * cannot: in code that has none, and after a kernel has overwritten its stack.
 */
export class CallStack {
  readonly #returnAddresses: number[] = [];

  reset(): void {
    this.#returnAddresses.length = 0;
  }

  call(returnAddress: number): void {
    if (this.#returnAddresses.push(returnAddress) > 2 * KEPT_CALLS)
      this.#returnAddresses.splice(0, KEPT_CALLS);
  }

  /** An indirect jump is a return if it goes to where the latest call left off. */
  jump(address: number): void {
    if (this.#returnAddresses.at(-1) === address) this.#returnAddresses.pop();
  }

  /** The addresses of the innermost calls, the latest first. */
  sites(): number[] {
    return this.#returnAddresses
      .slice(-REPORTED_CALLS)
      .map((address) => address - CALL_BYTES)
      .reverse();
  }
}
