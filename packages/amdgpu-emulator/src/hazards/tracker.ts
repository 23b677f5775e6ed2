/**
 * Stops a wave at an instruction that comes too soon after another.
 *
 * Invariant: a wave's list holds each hazard that it has started and not yet outlasted, with the distance
 * that is left. The list follows the instructions as they run, so branches and calls need no care. All
 * that the rules say of one instruction is worked out once, as its `Exposure`.
 */
import { hex, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { Violation } from "../fault.ts";
import type { Rule } from "./rule.ts";

/** A hazard that an instruction starts. */
interface Start {
  readonly instruction: DecodedInstruction;
  readonly address: number;
  readonly rule: Rule;
  /** The rule's place in the CPU's list. */
  readonly index: number;
  readonly units: readonly number[];
  readonly distance: number;
}

export interface Exposure {
  readonly instruction: DecodedInstruction;
  readonly starts: readonly Start[];
  /** For each rule, the units through which it can suffer. */
  readonly suffers: readonly (readonly number[])[];
  /** For each rule, the distance that it counts for. */
  readonly counts: readonly number[];
}

/** Longer than any hazard, and a small integer. */
const FAR = 1024;

export function exposureOf(
  instruction: DecodedInstruction,
  address: number,
  rules: readonly Rule[],
): Exposure {
  const starts: Start[] = [];
  rules.forEach((rule, index) => {
    const units = rule.first(instruction);
    if (units.length === 0) return;
    const distance = typeof rule.distance === "number" ? rule.distance : rule.distance(instruction);
    if (distance > 0) starts.push({ instruction, address, rule, index, units, distance });
  });
  const suffers = rules.map(({ second }) => second(instruction));
  const counts = rules.map(({ measure, endedBy }) =>
    endedBy?.(instruction) ? FAR : measure.of(instruction),
  );
  return { instruction, starts, suffers, counts };
}

export class Hazards {
  readonly #open: Start[] = [];
  readonly #left: number[] = [];
  #count = 0;

  reset(): void {
    this.#count = 0;
  }

  /** Throws if the instruction comes too soon. */
  issue({ instruction, starts, suffers, counts }: Exposure): void {
    const open = this.#open;
    const left = this.#left;
    let kept = 0;
    for (let at = 0; at < this.#count; at++) {
      const start = open[at];
      const units = suffers[start.index];
      if (units.length > 0 && clashes(start, instruction, units)) throw tooSoon(start, left[at]);
      const rest = left[at] - counts[start.index];
      // An instruction that runs again starts its hazards afresh, so a loop cannot make the list grow.
      if (rest <= 0 || start.instruction === instruction) continue;
      open[kept] = start;
      left[kept++] = rest;
    }
    for (const start of starts) {
      open[kept] = start;
      left[kept++] = start.distance;
    }
    this.#count = kept;
  }
}

function clashes(start: Start, second: DecodedInstruction, units: readonly number[]): boolean {
  for (const unit of start.units)
    if (units.includes(unit)) return start.rule.only?.(start.instruction, second) ?? true;
  return false;
}

function tooSoon({ rule, distance, address }: Start, left: number): Violation {
  const needed = `${distance} ${rule.measure.name}${distance === 1 ? "" : "s"}`;
  return new Violation(
    "hazard",
    `this instruction ${rule.what}: it needs ${needed} after the one at ${hex(address)}, and has ${distance - left}`,
  );
}
