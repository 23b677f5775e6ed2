const MIXER = 0x9e3779b1;

/** The small choices of one statement, all drawn from its seed. Seed 0 always makes the first, plainest choice. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  below(limit: number): number {
    const mixed = Math.imul(this.#state, MIXER);
    this.#state = mixed ^ (mixed >>> 15);
    return Math.floor(((mixed >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === count - 1;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)];
  }
}
