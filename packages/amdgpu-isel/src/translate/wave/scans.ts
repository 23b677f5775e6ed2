/**
 * Combines the values of a wave's active lanes with an associative operation.
 *
 * A uniform value needs only the count of the lanes. Divergent values take a scan in whole-wave mode, in which the
 * inactive lanes hold the identity: four shifts by DPP within each row of 16 lanes, then one step from row to row, and
 * in a wave of 64 one from half to half. The last lane then has the total.
 */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { extremum } from "../../expand/floats.ts";
import type { Builder } from "../../graph/builder.ts";
import { isConstant } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import { DWORD, integerType, QWORD } from "../../graph/operations.ts";
import { byDwords, instruction, leaveWholeWave, PER_LANE, readLane, withAllLanes } from "./lanes.ts";

export type Combination =
  "add" | "and" | "or" | "xor" | "smin" | "smax" | "umin" | "umax" | "fadd" | "fmin" | "fmax";

const ROW_LANES = 16;
/** DPP's controls. A shift within rows adds its distance. */
const Dpp = { Unmoved: 0xe4, RowShift: 0x110, WaveShift: 0x138, ToNextRow: 0x142, ToUpperHalf: 0x143 };
/** DPP's masks of the rows, and of the banks, that are written. */
const Rows = { All: 0xf, Odd: 0xa, Upper: 0xc };

type Step = readonly [control: number, rows: number];

const WITHIN_ROWS = [1, 2, 4, 8].map((distance): Step => [Dpp.RowShift + distance, Rows.All]);
const ACROSS_ROWS: readonly Step[] = [
  [Dpp.ToNextRow, Rows.Odd],
  [Dpp.ToUpperHalf, Rows.Upper],
];

export function canScan(target: AmdgpuTarget): boolean {
  return target.has("dpp") && target.processor.code !== undefined;
}

/** An operation at one width. */
export class Combiner {
  constructor(
    private readonly build: Builder,
    readonly op: Combination,
    private readonly bits: number,
  ) {}

  get isFloat(): boolean {
    return this.op.startsWith("f");
  }

  /** Whether a value that comes again changes nothing. */
  get isIdempotent(): boolean {
    return this.op !== "add" && this.op !== "xor" && this.op !== "fadd";
  }

  get identity(): Node {
    const { build, op, bits } = this;
    if (this.isFloat) return build.float(this.floatType, op === "fadd" ? -0 : NaN);
    const signBit = 1n << BigInt(bits - 1);
    const value =
      op === "and" || op === "umin" ? -1n : op === "smin" ? signBit - 1n : op === "smax" ? -signBit : 0n;
    return bits === QWORD ? build.bigConstant(value) : build.constant(Number(value));
  }

  apply(left: Node, right: Node): Node {
    const { build, op } = this;
    if (op === "fmin" || op === "fmax")
      return extremum(build, op === "fmin" ? "minnum" : "maxnum", this.floatType, left, right, 0);
    return build.op(op, op === "fadd" ? this.floatType : integerType(this.bits), [left, right]);
  }

  /** The combination of `count` copies of a value. Only a sum of integers, or `xor`, may have none. */
  repeated(value: Node, count: () => Node): Node {
    const { build, op } = this;
    if (this.isIdempotent) return value;
    if (op === "fadd")
      return build.op("fmul", this.floatType, [value, build.op("uitofp", this.floatType, [count()])]);
    const factor = op === "xor" ? build.int("and", count(), 1) : count();
    return build.op("mul", integerType(this.bits), [
      value,
      this.bits === QWORD ? build.widen(factor, false) : factor,
    ]);
  }

  /** The uniform total and, if it is wanted, for each lane that of the lanes below it. */
  scan(value: Node, wantsBelow: boolean): { total: Node; below: Node | undefined } {
    const { build, identity } = this;
    const active = Array.from({ length: this.bits / DWORD }, (_, place) => build.part(value, place));
    const { total, below } = withAllLanes(build, (merge) => {
      const start = build.pack(active.map((dword, place) => merge(dword, build.part(identity, place))));
      if (!wantsBelow) return { total: this.reduceAllLanes(start), below: undefined };
      const sums = this.scanAllLanes(start);
      return { total: this.lastOf(sums, build.target.waveSize), below: this.shiftUp(sums) };
    });
    return { total, below: below && byDwords(build, below, (dword) => leaveWholeWave(build, dword)) };
  }

  private get floatType(): "f32" | "f64" {
    return this.bits === QWORD ? "f64" : "f32";
  }

  /** CPUs that can permute rows have lost the controls that cross them. */
  private get crossesRows(): boolean {
    return !findOpcode(this.build.target, "V_PERMLANEX16_B32");
  }

  private scanAllLanes(start: Node): Node {
    const sums = this.addAll(start, this.identity);
    if (this.crossesRows) return sums;
    const halves = this.add(sums, this.lastOfOtherRow(sums), [Dpp.Unmoved, Rows.Odd], this.identity);
    if (this.build.target.waveSize === DWORD) return halves;
    return this.add(halves, this.lastOf(halves, DWORD), [Dpp.Unmoved, Rows.Upper], this.identity);
  }

  /** Only the last lane counts, and all that leads to it has a source, so the other lanes may get anything. */
  private reduceAllLanes(start: Node): Node {
    const sums = this.addAll(start, this.build.undefined(this.bits));
    if (this.crossesRows) return this.lastOf(sums, QWORD);
    const halves = this.apply(this.lastOfOtherRow(sums), sums);
    const low = this.lastOf(halves, DWORD);
    return this.build.target.waveSize === DWORD ? low : this.lastOf(this.apply(low, halves), QWORD);
  }

  private addAll(start: Node, fill: Node): Node {
    const steps = this.crossesRows ? [...WITHIN_ROWS, ...ACROSS_ROWS] : WITHIN_ROWS;
    return steps.reduce((sums, step) => this.add(sums, sums, step, fill), start);
  }

  private add(sums: Node, terms: Node, step: Step, fill: Node): Node {
    return this.apply(this.move(terms, step, fill), sums);
  }

  private lastOf(value: Node, lanes: number): Node {
    return readLane(this.build, value, this.build.constant(lanes - 1));
  }

  private lastOfOtherRow(value: Node): Node {
    const { build } = this;
    const last = build.constant(-1);
    return byDwords(build, value, (dword) =>
      instruction(build, "V_PERMLANEX16_B32", [dword, last, last, build.undefined(DWORD)], PER_LANE),
    );
  }

  /** Gives each lane the value of the one below it. */
  private shiftUp(value: Node): Node {
    const { build } = this;
    if (this.crossesRows) return this.move(value, [Dpp.WaveShift, Rows.All], this.identity);
    let shifted = this.move(value, WITHIN_ROWS[0], this.identity);
    for (let lane = ROW_LANES; lane < build.target.waveSize; lane += ROW_LANES) {
      const carried = this.lastOf(value, lane);
      shifted = byDwords(build, shifted, (dword, place) =>
        instruction(
          build,
          "V_WRITELANE_B32",
          [build.part(carried, place), build.constant(lane), dword],
          PER_LANE,
        ),
      );
    }
    return shifted;
  }

  /** A lane without a source, or outside the step's rows, gets `fill`. The instruction itself can fill in zeros. */
  private move(value: Node, [control, rows]: Step, fill: Node): Node {
    const { build } = this;
    return byDwords(build, value, (dword, place) => {
      const old = build.part(fill, place);
      const takesZeros = old.op === "undefined" || (isConstant(old, 0) && rows === Rows.All);
      const operands = takesZeros
        ? [build.undefined(DWORD), dword, control, Rows.All, Rows.All, 1]
        : [old, dword, control, rows, Rows.All, 0];
      return instruction(build, "V_MOV_B32_dpp", operands, PER_LANE);
    });
  }
}
