/** Instructions that move data between lanes, or between one lane and the scalar unit. */
import type { AmdgpuTarget, DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { MAX_LANES, type Row, type Wave } from "../../machine/wave.ts";
import { unsignedField } from "../../numbers/integers.ts";
import {
  type Behaviour,
  doNothing,
  type Builder,
  operandOf,
  rowOf,
  scalarOf,
  scalarReader,
  type Table,
} from "../behaviour.ts";
import { type Operation, same, unary } from "../operation.ts";
import { resultPair } from "./calculation.ts";
import { participantsOf, ROW_LANES, withinQuad } from "./dpp.ts";
import { calculationOf, inStages } from "./lanewise.ts";
import { writersOf } from "./outputs.ts";

/** What a lane gets when the lane that it reads is inactive. */
type FromInactive = "value" | "zero" | "unchanged";

function gather(
  instruction: DecodedInstruction,
  source: string,
  fromInactive: FromInactive,
  laneFor: (wave: Wave, lane: number) => number,
): Behaviour {
  const from = rowOf(operandOf(instruction, source));
  const to = rowOf(operandOf(instruction, "vdst"));
  const [{ low: spare }] = resultPair();
  return (wave) => {
    const { rows } = wave;
    const { count, list } = wave.activeLanes();
    for (let at = 0; at < count; at++) {
      const other = laneFor(wave, list[at]);
      if (fromInactive === "value" || wave.isActive(other)) spare[at] = rows[from][other];
      else spare[at] = fromInactive === "zero" ? 0 : rows[to][list[at]];
    }
    for (let at = 0; at < count; at++) rows[to][list[at]] = spare[at];
  };
}

/** The first two bits of `op_sel` mean "fetch inactive" and "bound control" here. */
function permuteRow(isAcross: boolean, isPerLane: boolean): Builder {
  return (instruction) => {
    const selectors = operandOf(instruction, "src1");
    const fromInactive = operandOf(instruction, "src0").opSel
      ? "value"
      : selectors.opSel
        ? "zero"
        : "unchanged";
    const halves = isPerLane ? [] : [scalarReader(selectors), scalarReader(instruction.operands.src2)];
    return gather(instruction, "src0", fromInactive, (wave, lane) => {
      const selector = isPerLane
        ? wave.rows[rowOf(selectors)][lane]
        : halves[(lane >> 3) & 1](wave) >> (4 * lane);
      return ((lane & -ROW_LANES) ^ (isAcross ? ROW_LANES : 0)) + (selector & (ROW_LANES - 1));
    });
  };
}

/** The lane that a permute's byte address names. Some CPUs permute each half of a wave64 by itself. */
function addressedLane(
  instruction: DecodedInstruction,
  { code, waveSize }: AmdgpuTarget,
): (wave: Wave, lane: number) => number {
  const span = Math.min(code.behaviour.permutedLanes, waveSize);
  const address = rowOf(operandOf(instruction, "addr"));
  const { offset = 0 } = instruction.fields;
  return ({ rows }, lane) => (lane & -span) + (((rows[address][lane] + offset) >> 2) & (span - 1));
}

function backwardPermute(fromInactive: FromInactive): Builder {
  return (instruction, context) =>
    gather(instruction, "data0", fromInactive, addressedLane(instruction, context));
}

const forwardPermute: Builder = (instruction, context) => {
  const laneFor = addressedLane(instruction, context);
  const from = rowOf(operandOf(instruction, "data0"));
  const to = rowOf(operandOf(instruction, "vdst"));
  const [{ low: spare }] = resultPair();
  return (wave) => {
    const { count, list } = wave.activeLanes();
    spare.fill(0);
    for (let at = 0; at < count; at++) spare[laneFor(wave, list[at])] = wave.rows[from][list[at]];
    for (let at = 0; at < count; at++) wave.rows[to][list[at]] = spare[list[at]];
  };
};

/** Where each of `ds_swizzle`'s kinds of pattern starts. */
const Swizzle = { Quad: 0x8000, Rotate: 0xc000, Fourier: 0xe000 };

function swizzledLane(lane: number, pattern: number): number {
  const [first, second, third] = [0, 5, 10].map((offset) => unsignedField(pattern, offset, 5));
  if (pattern < Swizzle.Quad) return (lane & 32) | (((lane & first) | second) ^ third);
  if (pattern < Swizzle.Rotate) return withinQuad(lane, pattern);
  if (pattern >= Swizzle.Fourier) throw notEmulated("the Fourier patterns of ds_swizzle");
  const rotated = lane + (third & 1 ? -second : second);
  return (lane & (32 | first)) | (rotated & 31 & ~first);
}

function readLane(instruction: DecodedInstruction, laneOf: (wave: Wave) => number): Behaviour {
  const from = rowOf(operandOf(instruction, "src0"));
  const to = scalarOf(operandOf(instruction, "vdst", "sdst"));
  return (wave) => {
    wave.scalars[to] = wave.rows[from][laneOf(wave) & (wave.size - 1)];
  };
}

function swap(move: Operation): Builder {
  return (instruction, context) => {
    const operands = { vdst: operandOf(instruction, "src0"), src0: operandOf(instruction, "vdst") };
    const moves = [instruction, { ...instruction, operands }];
    const participants = participantsOf(instruction);
    return inStages(participants, [
      ...moves.map((each, index) => calculationOf(each, move, participants, resultPair()[index])),
      ...moves.flatMap((each, index) => writersOf(each, move, context, resultPair()[index])),
    ]);
  };
}

/** Exchanges each odd run of lanes of the destination with the even run before it of the source. */
function swapRuns(length: number): Builder {
  return (instruction) => {
    const [first, second] = ["vdst", "src0"].map((name) => rowOf(operandOf(instruction, name)));
    return (wave) => {
      const [odd, even] = [wave.rows[first], wave.rows[second]];
      const { fi, bound_ctrl: readsZero } = instruction.fields;
      const receive = (row: Row, lane: number, value: number): void => {
        if (!wave.isActive(lane)) return;
        if (fi || wave.isActive(lane ^ length)) row[lane] = value;
        else if (readsZero) row[lane] = 0;
      };
      for (let lane = 0; lane < wave.size; lane++) {
        if (lane & length) continue;
        const [fromOdd, fromEven] = [odd[lane + length], even[lane]];
        receive(odd, lane + length, fromEven);
        receive(even, lane, fromOdd);
      }
    };
  };
}

const BUILDERS: Table<Builder> = {
  V_NOP: () => doNothing,
  DS_NOP: () => doNothing,
  V_SWAP_B32: swap(unary("b32", same)),
  V_SWAP_B16: swap(unary("u16", same)),
  V_READLANE_B32: (instruction) => readLane(instruction, scalarReader(instruction.operands.src1)),
  V_READFIRSTLANE_B32: (instruction) =>
    readLane(instruction, (wave) => {
      const { count, list } = wave.activeLanes();
      return count > 0 ? list[0] : 0;
    }),
  V_WRITELANE_B32: (instruction) => {
    const [value, lane] = ["src0", "src1"].map((name) => scalarReader(operandOf(instruction, name)));
    const to = rowOf(operandOf(instruction, "vdst"));
    return (wave) => {
      wave.rows[to][lane(wave) & (wave.size - 1)] = value(wave);
    };
  },
  V_PERMLANE16_B32: permuteRow(false, false),
  V_PERMLANEX16_B32: permuteRow(true, false),
  V_PERMLANE16_VAR_B32: permuteRow(false, true),
  V_PERMLANEX16_VAR_B32: permuteRow(true, true),
  V_PERMLANE64_B32: (instruction, { waveSize }) =>
    waveSize === MAX_LANES ? gather(instruction, "src0", "value", (_, lane) => lane ^ 32) : doNothing,
  V_PERMLANE16_SWAP_B32: swapRuns(ROW_LANES),
  V_PERMLANE32_SWAP_B32: swapRuns(2 * ROW_LANES),
  DS_PERMUTE_B32: forwardPermute,
  DS_BPERMUTE_B32: backwardPermute("zero"),
  DS_BPERMUTE_FI_B32: backwardPermute("value"),
  DS_SWIZZLE_B32: (instruction) => {
    const lanes = new Int8Array(MAX_LANES).map((_, lane) =>
      swizzledLane(lane, instruction.fields.offset ?? 0),
    );
    return gather(instruction, "addr", "zero", (_, lane) => lanes[lane]);
  },
};

export const crossLane: Builder = (instruction, context) =>
  BUILDERS[instruction.operation]?.(instruction, context);
