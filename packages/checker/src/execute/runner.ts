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
import { Taint, UNDEFINED, type ProgramPoint, type Value } from "../domain/value.ts";
import type { AssignEffect, LaneEffect, OpaqueEffect } from "../effect.ts";
import { undecided } from "../findings.ts";
import type { LocationRange } from "../input/locations.ts";
import { Evaluator } from "./evaluator.ts";
import type { Groups } from "./groups.ts";
import { LaneCells } from "./lane-cells.ts";
import type { Computations } from "./operate.ts";
import type { Proof } from "./proof.ts";
import { followSpill } from "./spills.ts";

const WHOLE_WAVE: readonly undefined[] = [undefined];

/** An instruction at which the two functions must be in step. Without an effect, it has been run. */
export interface Stop {
  readonly point: ProgramPoint;
  readonly effect: OpaqueEffect | undefined;
}

/** Runs the instructions of one function that need no counterpart in the other. */
export class Runner {
  readonly evaluator: Evaluator;
  readonly cells: LaneCells;
  /** Called before each instruction of the entry block, and at its end, with how many have run. */
  onEntryProgress: ((count: number, point: ProgramPoint | undefined) => void) | undefined;
  /** The instruction that ran last, or is to run next at a stop. */
  point: ProgramPoint | undefined;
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
    this.point = undefined;
  }

  /** Runs up to the next stop; to the end of the block if there is none. */
  advance(): Stop | undefined {
    const block = this.#block;
    while (block) {
      if (this.#isEntry) this.onEntryProgress?.(this.#next, this.point);
      if (this.#next === block.instructions.length) break;
      const index = this.#next++;
      const instruction = block.instructions[index];
      if (isDebug(instruction) || instruction.opcode === "BUNDLE") continue;
      const isOriginal = this.side === "original";
      this.point = {
        instruction,
        block,
        index,
        ordinal: this.#firstOrdinal + index,
        isOriginal,
        lastRead: undefined,
      };
      const stop = this.#run(this.point);
      if (!this.proof.original) this.#declareImplicitOutputs(this.point);
      if (stop) return stop;
    }
    return undefined;
  }

  /** Writes a register in the active lanes. `valuesIn` must not read the state. */
  assign(
    operand: RegisterOperand,
    point: ProgramPoint,
    valuesIn: (index: number) => readonly Value[],
    from?: LocationRange,
  ): void {
    const { proof, side } = this;
    const range = proof.locations.of(operand);
    const endsOtherParts = operand.kind === "virtual" && operand.part && operand.flags & RegisterFlag.Undef;
    this.targets(range, point).forEach((group, index) => {
      if (endsOtherParts) proof.fill(side, proof.locations.ofVirtual(operand.register), UNDEFINED, group);
      proof.write(side, range, valuesIn(index), group);
    });
    if (!range.isPerLane) {
      const mask = proof.model.lanes?.mask;
      if (mask && operand.kind === "physical" && overlaps(operand.register, mask))
        this.groups.maskWritten(side, point);
    } else if (from?.isPerLane) this.cells.move(from, range);
    else this.cells.clear(range);
  }

  /** The groups in which an instruction reads or writes a range; `undefined` stands for the whole wave. */
  targets(
    { isPerLane }: Pick<LocationRange, "isPerLane">,
    point: ProgramPoint,
  ): readonly (Group | undefined)[] {
    return isPerLane ? this.groups.active(this.side, point) : WHOLE_WAVE;
  }

  #run(point: ProgramPoint): Stop | undefined {
    const { model, allocated } = this.proof;
    const effect = model.effect(point.instruction, this.side);
    switch (effect.kind) {
      case "assign":
        this.#assignAll(effect, point);
        return effect.reconverges ? { point, effect: undefined } : undefined;
      case "declare":
        for (const operand of effect.registers) this.#declare(operand, point);
        return undefined;
      case "opaque": {
        if (effect.stackAccess && followSpill(this, effect.stackAccess, point)) return undefined;
        if (this.side === "original" || !this.#isEntry || point.index >= model.setUpLength)
          return { point, effect };
        const { mayStore, isTerminator, isCall } = describe(allocated.target, point.instruction.opcode);
        if (mayStore || isTerminator || isCall) return { point, effect };
        for (const output of [...effect.outputs, ...effect.implicitOutputs]) this.scramble(output, point);
        return undefined;
      }
      default:
        this.#moveLane(effect, point);
        return undefined;
    }
  }

  /** Gives a register contents that nothing may rely on. */
  scramble(operand: RegisterOperand, point: ProgramPoint): void {
    const { count } = this.proof.locations.of(operand);
    const values = Array.from({ length: count }, () => this.evaluator.anything(point));
    this.assign(operand, point, () => values);
  }

  #assignAll({ assignments }: AssignEffect, point: ProgramPoint): void {
    const { locations, original } = this.proof;
    const results = assignments.map(({ to, value }) => {
      const range = locations.of(to);
      return this.targets(range, point).map((group) =>
        this.evaluator.moved(value, range.count, point, group),
      );
    });
    // The mask is written last, so that each result goes to the group that it was computed for.
    for (const isPerLane of assignments.length === 1 ? [undefined] : [true, false]) {
      assignments.forEach(({ to, value }, at) => {
        if (isPerLane !== undefined && locations.of(to).isPerLane !== isPerLane) return;
        const source = value.kind === "physical" || value.kind === "virtual" ? value : undefined;
        this.assign(to, point, (index) => results[at][index], source && locations.of(source));
        if (!original && source && source.flags & RegisterFlag.Undef) this.#declare(to, point);
      });
    }
  }

  #moveLane({ kind, scalar, vector, lane }: LaneEffect, point: ProgramPoint): void {
    const { locations, findings, allocated } = this.proof;
    const range = locations.of(vector);
    if (lane < 0 || lane >= locations.laneCount) {
      const message = `there is no lane ${lane} in a wave of ${locations.laneCount}`;
      if (point.isOriginal) undecided(allocated.line, `in the original, ${message}`);
      findings.wrong(point.instruction, { line: point.instruction.line, message });
      if (kind === "readLane") this.scramble(scalar, point);
    } else if (kind === "writeLane") {
      this.cells.write(range, lane, this.evaluator.moved(scalar, range.count, point, undefined));
    } else {
      const values = this.cells.read(range, lane, point);
      this.assign(scalar, point, () => values);
    }
  }

  /** The original's register becomes undefined. Without an original, the allocated one may now be read. */
  #declare(operand: RegisterOperand, point: ProgramPoint): void {
    const { proof, side } = this;
    if (side === "original") this.scramble(operand, point);
    if (proof.original) return;
    const range = proof.locations.of(operand);
    for (const group of this.targets(range, point)) {
      const values = proof.read(side, range, group).map((value) => {
        // What a register held on entry keeps its identity, as the caller may want it back.
        if (value.kind === "entry") value.taint = Taint.None;
        return value.taint === Taint.None ? value : this.evaluator.anything(point);
      });
      proof.write(side, range, values, group);
    }
  }

  /** A part's definition may name the whole register, to say that the other parts are undefined. */
  #declareImplicitOutputs(point: ProgramPoint): void {
    for (const operand of point.instruction.operands) {
      if (isRegister(operand) && isDef(operand) && isImplicit(operand)) this.#declare(operand, point);
    }
  }
}
