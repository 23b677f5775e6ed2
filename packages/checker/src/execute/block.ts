import { describe, instruction, type Block } from "@wavesmith/mir-core";
import type { ProgramPoint } from "../domain/value.ts";
import { Calls, type Surroundings } from "./calls.ts";
import { hand } from "./entry.ts";
import { Groups } from "./groups.ts";
import { Computations } from "./operate.ts";
import { checkInputs, giveUp, writeOutputs, type Waiting } from "./pairing.ts";
import type { Proof } from "./proof.ts";
import { Runner, type Stop } from "./runner.ts";

/** Takes the proof's state through a block of both functions, from one stop to the next. */
export class BlockWalker {
  readonly calls: Calls;
  readonly #groups: Groups;
  readonly #computations: Computations;
  readonly #allocated: Runner;
  readonly #original: Runner | undefined;

  constructor(
    private readonly proof: Proof,
    surroundings: Surroundings,
  ) {
    this.calls = new Calls(proof, surroundings);
    this.#groups = new Groups(proof);
    this.#computations = new Computations(proof.algebra);
    this.#allocated = new Runner(proof, "allocated", this.#groups, this.#computations);
    this.#original = proof.original && new Runner(proof, "original", this.#groups, this.#computations);
    this.#allocated.onEntryProgress = (count, point): void => {
      for (const given of proof.model.givenRegisters) {
        if (given.readyAfter !== count) continue;
        hand(proof, given);
        if (point && given.allocated === proof.model.stack.pointer) this.calls.checkStackPointer(point);
      }
    };
  }

  walk(index: number, firstOrdinal: number): void {
    const { allocated, original } = this.proof;
    const block = allocated.blocks[index];
    this.#groups.startBlock();
    this.#allocated.start(block, firstOrdinal, index === 0);
    if (original) this.#original?.start(original.blocks[index], firstOrdinal, false);
    for (;;) {
      this.#computations.forget();
      const [now, was] = this.#nextStops();
      if (!now && !was) break;
      if (!now || (original && !was)) giveUp(now, was, block.line);
      if (now.effect) this.#runOpaque(waiting(this.#allocated, now), waiting(this.#original, was));
      else {
        this.#groups.expectSameMask(now.point);
        this.#groups.unite();
      }
    }
    this.#groups.expectSameMask(this.#allocated.point ?? emptyBlockPoint(block, firstOrdinal));
    this.#groups.unite();
  }

  /** The allocated function goes first. A reconvergence that only one function has is no stop. */
  #nextStops(): [Stop | undefined, Stop | undefined] {
    const isReconvergence = (stop: Stop | undefined): boolean => stop !== undefined && !stop.effect;
    let now = this.#allocated.advance();
    if (!this.#original) return [now, undefined];
    let was = this.#original.advance();
    while (isReconvergence(now) && !isReconvergence(was)) now = this.#allocated.advance();
    while (isReconvergence(was) && !isReconvergence(now)) was = this.#original.advance();
    return [now, was];
  }

  #runOpaque(now: Waiting | undefined, was: Waiting | undefined): void {
    if (!now) return;
    const { isCall, isReturn } = describe(this.proof.allocated.target, now.point.instruction.opcode);
    checkInputs(now, was);
    if (isCall) this.calls.call(now, was, isReturn);
    writeOutputs(now, was);
    if (isReturn) this.calls.return(now.point, (was ?? now).point.instruction, isCall);
    this.#groups.settle();
  }
}

function waiting(runner: Runner | undefined, stop: Stop | undefined): Waiting | undefined {
  return runner && stop?.effect && { runner, point: stop.point, effect: stop.effect };
}

/** A block without instructions answers for itself. */
function emptyBlockPoint(block: Block, ordinal: number): ProgramPoint {
  const label = { ...instruction(`bb.${block.id}`, []), line: block.line };
  return { instruction: label, block, index: 0, ordinal, isOriginal: false, lastRead: undefined };
}
