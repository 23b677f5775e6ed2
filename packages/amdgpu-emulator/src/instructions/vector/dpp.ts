/** Data-parallel primitives: the first source comes from another lane, and some lanes sit out. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { Lanes, MAX_LANES, NO_LANE, type Wave } from "../../machine/wave.ts";
import { unsignedField } from "../../numbers/integers.ts";

/** Which lanes run an instruction, and which lane each reads. */
export interface Participants {
  readonly lanesOf: (wave: Wave) => Lanes;
  readonly from?: Int8Array;
}

export const ROW_LANES = 16;
const IN_ROW = ROW_LANES - 1;
const LAST_QUAD_PERMUTATION = 0xff;

function inRow(lane: number, position: number): number {
  return position >= 0 && position < ROW_LANES ? (lane & ~IN_ROW) + position : NO_LANE;
}

export function withinQuad(lane: number, selectors: number): number {
  return (lane & ~3) + unsignedField(selectors, 2 * (lane & 3), 2);
}

/** By `dpp_ctrl`. The first table's controls have an amount in their low four bits. */
const WITH_AMOUNT: Readonly<Record<number, ((lane: number, amount: number) => number) | undefined>> = {
  0x100: function rowShiftLeft(lane, amount) {
    return inRow(lane, (lane & IN_ROW) + amount);
  },
  0x110: function rowShiftRight(lane, amount) {
    return inRow(lane, (lane & IN_ROW) - amount);
  },
  0x120: function rowRotateRight(lane, amount) {
    return inRow(lane, (lane - amount) & IN_ROW);
  },
  0x150: function rowShare(lane, amount) {
    return inRow(lane, amount);
  },
  0x160: function rowExclusiveOr(lane, amount) {
    return lane ^ amount;
  },
};

const WITHOUT_AMOUNT: Readonly<Record<number, ((lane: number) => number) | undefined>> = {
  0x130: function waveShiftLeft(lane) {
    return lane + 1 < MAX_LANES ? lane + 1 : NO_LANE;
  },
  0x134: function waveRotateLeft(lane) {
    return (lane + 1) % MAX_LANES;
  },
  0x138: function waveShiftRight(lane) {
    return lane - 1;
  },
  0x13c: function waveRotateRight(lane) {
    return (lane + MAX_LANES - 1) % MAX_LANES;
  },
  0x140: function rowMirror(lane) {
    return lane ^ IN_ROW;
  },
  0x141: function halfRowMirror(lane) {
    return lane ^ 7;
  },
  0x142: function broadcastToNextRow(lane) {
    return (lane & ~IN_ROW) - 1;
  },
  0x143: function broadcastToUpperHalf(lane) {
    return lane >= 32 ? 31 : NO_LANE;
  },
};

function sourceLane(lane: number, { extension, fields }: DecodedInstruction): number {
  const { dpp_ctrl: control = 0, dpp8 = 0 } = fields;
  if (extension === "dpp8") return (lane & ~7) + unsignedField(dpp8, 3 * (lane & 7), 3);
  if (control <= LAST_QUAD_PERMUTATION) return withinQuad(lane, control);
  const source = WITHOUT_AMOUNT[control]?.(lane) ?? WITH_AMOUNT[control & ~IN_ROW]?.(lane, control & IN_ROW);
  if (source === undefined) throw notEmulated("this DPP control");
  return source;
}

const ACTIVE_LANES: Participants = { lanesOf: (wave) => wave.activeLanes() };

export function participantsOf(instruction: DecodedInstruction): Participants {
  const { extension, fields } = instruction;
  if (extension !== "dpp" && extension !== "dpp8") return ACTIVE_LANES;
  const { row_mask: rows = -1, bank_mask: banks = -1, bound_ctrl: bound, fi } = fields;
  const readsZero = extension === "dpp8" || Boolean(bound);
  const readsInactive = fi === 1;
  const sources = new Int8Array(MAX_LANES).map((_, lane) => sourceLane(lane, instruction));
  const from = new Int8Array(MAX_LANES);
  const lanes = new Lanes();
  const lanesOf = (wave: Wave): Lanes => {
    const { count, list } = wave.activeLanes();
    lanes.count = 0;
    for (let at = 0; at < count; at++) {
      const lane = list[at];
      const isValid = sources[lane] !== NO_LANE && (readsInactive || wave.isActive(sources[lane]));
      const isEnabled = (rows >> (lane >> 4)) & (banks >> ((lane >> 2) & 3)) & 1;
      from[lane] = isValid ? sources[lane] : NO_LANE;
      if (isEnabled && (isValid || readsZero)) lanes.list[lanes.count++] = lane;
    }
    return lanes;
  };
  return { lanesOf, from };
}
