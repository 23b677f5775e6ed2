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
import type { Node } from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import { DWORD, QWORD } from "../../graph/operations.ts";
import { byDwords, instruction, leaveWholeWave, PER_LANE, readLane, withAllLanes } from "./lanes.ts";

export type Combination =
  "add" | "and" | "or" | "xor" | "smin" | "smax" | "umin" | "umax" | "fadd" | "fmin" | "fmax";

const ROW_LANES = 16;
/** DPP's controls. A shift within rows adds its distance. */
const Dpp = { Unmoved: 0xe4, RowShift: 0x110, WaveShift: 0x138, ToNextRow: 0x142, ToUpperHalf: 0x143 };
/** DPP's masks of the rows, and of the banks, that are written. */
const Rows = { All: 0xf, Odd: 0xa, Upper: 0xc };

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
    return build.op(op, op === "fadd" ? this.floatType : this.integerType, [left, right]);
  }

  /** The combination of `count` copies of a value. Only a sum of integers, or `xor`, may have none. */
  repeated(value: Node, count: () => Node): Node {
    const { build, op } = this;
    if (this.isIdempotent) return value;
    if (op === "fadd")
      return build.op("fmul", this.floatType, [value, build.op("uitofp", this.floatType, [count()])]);
    const factor = op === "xor" ? build.int("and", count(), 1) : count();
    return build.op("mul", this.integerType, [
      value,
      this.bits === QWORD ? build.widen(factor, false) : factor,
    ]);
  }

  /** The uniform total and, if it is wanted, for each lane that of the lanes below it. */
  scan(value: Node, wantsBelow: boolean): { total: Node; below: Node | undefined } {
    const { build, identity } = this;
    const active = Array.from({ length: this.bits / DWORD }, (_, place) => build.part(value, place));
    const { total, below } = withAllLanes(build, (merge) => {
      const sums = this.scanAllLanes(
        build.pack(active.map((dword, place) => merge(dword, build.part(identity, place)))),
      );
      return {
        total: readLane(build, sums, build.constant(build.target.waveSize - 1)),
        below: wantsBelow ? this.shiftUp(sums) : undefined,
      };
    });
    return { total, below: below && byDwords(build, below, (dword) => leaveWholeWave(build, dword)) };
  }

  private get floatType(): "f32" | "f64" {
    return this.bits === QWORD ? "f64" : "f32";
  }

  private get integerType(): "i32" | "i64" {
    return this.bits === QWORD ? "i64" : "i32";
  }

  /** CPUs that can permute rows have lost the controls that cross them. */
  private get crossesRows(): boolean {
    return !findOpcode(this.build.target, "V_PERMLANEX16_B32");
  }

  private scanAllLanes(start: Node): Node {
    const { build } = this;
    let sums = start;
    const add = (terms: Node, control: number, rows: number): void => {
      sums = this.apply(this.move(terms, control, rows), sums);
    };
    for (let distance = 1; distance < ROW_LANES; distance *= 2) add(sums, Dpp.RowShift + distance, Rows.All);
    if (this.crossesRows) {
      add(sums, Dpp.ToNextRow, Rows.Odd);
      add(sums, Dpp.ToUpperHalf, Rows.Upper);
      return sums;
    }
    const lastLane = build.constant(-1);
    const ofOtherRow = byDwords(build, sums, (dword) =>
      instruction(build, "V_PERMLANEX16_B32", [dword, lastLane, lastLane, build.undefined(DWORD)], PER_LANE),
    );
    add(ofOtherRow, Dpp.Unmoved, Rows.Odd);
    if (build.target.waveSize === QWORD)
      add(readLane(build, sums, build.constant(DWORD - 1)), Dpp.Unmoved, Rows.Upper);
    return sums;
  }

  /** Gives each lane the value of the one below it. */
  private shiftUp(value: Node): Node {
    const { build } = this;
    if (this.crossesRows) return this.move(value, Dpp.WaveShift, Rows.All);
    let shifted = this.move(value, Dpp.RowShift + 1, Rows.All);
    for (let lane = ROW_LANES; lane < build.target.waveSize; lane += ROW_LANES) {
      const carried = readLane(build, value, build.constant(lane - 1));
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

  /** A lane without a source, or outside `rows`, gets the identity. */
  private move(value: Node, control: number, rows: number): Node {
    const { build, identity } = this;
    return byDwords(build, value, (dword, place) =>
      instruction(
        build,
        "V_MOV_B32_dpp",
        [build.part(identity, place), dword, control, rows, Rows.All, 0],
        PER_LANE,
      ),
    );
  }
}
