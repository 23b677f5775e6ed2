import {
  describe,
  isDebug,
  isDef,
  isImplicit,
  isRegister,
  RegisterFlag,
  type Block,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import { overlaps } from "@wavesmith/register-info";
import type { Group, Side } from "../domain/state.ts";
import { Taint, UNDEFINED, type Site, type Value } from "../domain/value.ts";
import type { AssignEffect, LaneEffect, OpaqueEffect } from "../effect.ts";
import { undecided } from "../findings.ts";
import type { Place } from "../input/locations.ts";
import { Evaluator } from "./evaluator.ts";
import type { Groups } from "./groups.ts";
import { LaneCells } from "./lane-cells.ts";
import type { Computations } from "./operate.ts";
import type { Proof } from "./proof.ts";
import { followSpill } from "./spills.ts";

/** An instruction at which the two functions must be in step. Without an effect, it has been run. */
export interface Stop {
  readonly site: Site;
  readonly effect: OpaqueEffect | undefined;
}

/** Runs the instructions of one function that need no counterpart in the other. */
export class Runner {
  readonly evaluator: Evaluator;
  readonly cells: LaneCells;
  /** Called before each instruction of the entry block, and at its end, with how many have run. */
  onEntryProgress: ((count: number, site: Site | undefined) => void) | undefined;
  /** The instruction that ran last, or is to run next at a stop. */
  site: Site | undefined;
  #block: Block | undefined;
  #firstOrdinal = 0;
  #next = 0;
  #isEntry = false;

  constructor(
    readonly proof: Proof,
    readonly side: Side,
    readonly groups: Groups,
    computations: Computations,
  ) {
    this.evaluator = new Evaluator(proof, side, groups, computations);
    this.cells = new LaneCells(proof, side, groups);
  }

  start(block: Block, firstOrdinal: number, isEntry: boolean): void {
    this.#block = block;
    this.#firstOrdinal = firstOrdinal;
    this.#next = 0;
    this.#isEntry = isEntry;
    this.site = undefined;
  }

  /** Runs up to the next stop; to the end of the block if there is none. */
  advance(): Stop | undefined {
    const block = this.#block;
    while (block) {
      if (this.#isEntry) this.onEntryProgress?.(this.#next, this.site);
      if (this.#next === block.instructions.length) break;
      const index = this.#next++;
      const instruction = block.instructions[index];
      if (isDebug(instruction) || instruction.opcode === "BUNDLE") continue;
      const isOriginal = this.side === "original";
      this.site = {
        instruction,
        block,
        index,
        ordinal: this.#firstOrdinal + index,
        isOriginal,
        lastRead: undefined,
      };
      const stop = this.#run(this.site);
      if (!this.proof.original) this.#declareImplicitOutputs(this.site);
      if (stop) return stop;
    }
    return undefined;
  }

  /** Writes a register in the active lanes. `valuesIn` must not read the state. */
  assign(
    operand: RegisterOperand,
    site: Site,
    valuesIn: (index: number) => readonly Value[],
    from?: Place,
  ): void {
    const { proof, side } = this;
    const place = proof.locations.of(operand);
    const endsOtherParts = operand.kind === "virtual" && operand.part && operand.flags & RegisterFlag.Undef;
    this.targets(place, site).forEach((group, index) => {
      if (endsOtherParts) proof.fill(side, proof.locations.ofVirtual(operand.register), UNDEFINED, group);
      proof.write(side, place, valuesIn(index), group);
    });
    if (!place.isPerLane) {
      const mask = proof.model.lanes?.mask;
      if (mask && operand.kind === "physical" && overlaps(operand.register, mask))
        this.groups.maskWritten(side, site);
    } else if (from?.isPerLane) this.cells.move(from, place);
    else this.cells.clear(place);
  }

  /** The groups in which an instruction reads or writes a place; `undefined` stands for the whole wave. */
  targets({ isPerLane }: Pick<Place, "isPerLane">, site: Site): readonly (Group | undefined)[] {
    return isPerLane ? this.groups.active(this.side, site) : WHOLE_WAVE;
  }

  #run(site: Site): Stop | undefined {
    const { model, allocated } = this.proof;
    const effect = model.effect(site.instruction, this.side);
    switch (effect.kind) {
      case "assign":
        this.#assignAll(effect, site);
        return effect.reconverges ? { site, effect: undefined } : undefined;
      case "declare":
        for (const operand of effect.registers) this.#declare(operand, site);
        return undefined;
      case "opaque": {
        if (effect.stackAccess && followSpill(this, effect.stackAccess, site)) return undefined;
        if (this.side === "original" || !this.#isEntry || site.index >= model.setUpLength)
          return { site, effect };
        const { mayStore, isTerminator, isCall } = describe(allocated.target, site.instruction.opcode);
        if (mayStore || isTerminator || isCall) return { site, effect };
        for (const output of [...effect.outputs, ...effect.implicitOutputs]) this.scramble(output, site);
        return undefined;
      }
      default:
        this.#moveLane(effect, site);
        return undefined;
    }
  }

  /** Gives a register contents that nothing may rely on. */
  scramble(operand: RegisterOperand, site: Site): void {
    const { count } = this.proof.locations.of(operand);
    const values = Array.from({ length: count }, () => this.evaluator.anything(site));
    this.assign(operand, site, () => values);
  }

  #assignAll({ assignments }: AssignEffect, site: Site): void {
    const { locations, original } = this.proof;
    const results = assignments.map(({ to, value }) => {
      const place = locations.of(to);
      return this.targets(place, site).map((group) => this.evaluator.moved(value, place.count, site, group));
    });
    // The mask is written last, so that each result goes to the group that it was computed for.
    for (const isPerLane of assignments.length === 1 ? [undefined] : [true, false]) {
      assignments.forEach(({ to, value }, at) => {
        if (isPerLane !== undefined && locations.of(to).isPerLane !== isPerLane) return;
        const source = value.kind === "physical" || value.kind === "virtual" ? value : undefined;
        this.assign(to, site, (index) => results[at][index], source && locations.of(source));
        if (!original && source && source.flags & RegisterFlag.Undef) this.#declare(to, site);
      });
    }
  }

  #moveLane({ kind, scalar, vector, lane }: LaneEffect, site: Site): void {
    const { locations, findings, allocated } = this.proof;
    const place = locations.of(vector);
    if (lane < 0 || lane >= locations.laneCount) {
      const message = `there is no lane ${lane} in a wave of ${locations.laneCount}`;
      if (site.isOriginal) undecided(allocated.line, `in the original, ${message}`);
      findings.wrong(site.instruction, { line: site.instruction.line, message });
      if (kind === "readLane") this.scramble(scalar, site);
    } else if (kind === "writeLane") {
      this.cells.write(place, lane, this.evaluator.moved(scalar, place.count, site, undefined));
    } else {
      const values = this.cells.read(place, lane, site);
      this.assign(scalar, site, () => values);
    }
  }

  /** The original's register becomes undefined. Without an original, the allocated one may now be read. */
  #declare(operand: RegisterOperand, site: Site): void {
    const { proof, side } = this;
    if (side === "original") this.scramble(operand, site);
    if (proof.original) return;
    const place = proof.locations.of(operand);
    for (const group of this.targets(place, site)) {
      const values = proof.read(side, place, group).map((value) => {
        // What a register held on entry keeps its identity, as the caller may want it back.
        if (value.kind === "entry") value.taint = Taint.None;
        return value.taint === Taint.None ? value : this.evaluator.anything(site);
      });
      proof.write(side, place, values, group);
    }
  }

  /** A part's definition may name the whole register, to say that the other parts are undefined. */
  #declareImplicitOutputs(site: Site): void {
    for (const operand of site.instruction.operands) {
      if (isRegister(operand) && isDef(operand) && isImplicit(operand)) this.#declare(operand, site);
    }
  }
}

const WHOLE_WAVE: readonly undefined[] = [undefined];
