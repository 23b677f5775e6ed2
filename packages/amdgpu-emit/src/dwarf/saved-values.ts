/**
 * Follows the values that registers had on entry through a function's final code.
 *
 * A place is said to hold a value only if it does on every path. The method is forward data flow: moves, accesses
 * to lanes and to the stack, and additions to the stack pointer carry values, and any other write destroys them.
 * Reading the final code keeps this true whichever pass saved a register, and wherever the scheduler put that.
 */
import {
  amdgpu,
  DWORD_BYTES,
  namedOperand,
  sgprNumber,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { isDef, type Block, type Instruction, type Operand } from "@wavesmith/mir-core";
import { codeKind } from "../object/machine-code.ts";
import { isVectorNumber, numbersIn, registerNumbers } from "./registers.ts";

export const STACK_POINTER = sgprNumber(32);
/** A place is a register's number or, from this on, a lane's byte offset from the stack pointer on entry. */
export const STACK = 2 ** 20;
export const WHOLE = -1;
/** The lanes that were on when the function was called. A copy of a vector register mostly takes only those. */
export const ACTIVE = -2;

/** The halves of `exec` are places with numbers that no other register has. */
const EXEC_PLACES: Readonly<Partial<Record<string, number[]>>> = { exec: [1, 2], exec_lo: [1], exec_hi: [2] };
/** What a half of `exec` holds in whole-wave mode. */
const ALL_ONES: Held = { lane: WHOLE, origin: -1, addend: 0 };

export function execPlaces({ waveSize }: AmdgpuTarget): number[] {
  return EXEC_PLACES[waveSize === 32 ? "exec_lo" : "exec"] ?? [];
}

/** One `lane` of a place, its `ACTIVE` ones or the `WHOLE` of it holds the entry value of the register `origin`, plus `addend`. */
export interface Held {
  readonly lane: number;
  readonly origin: number;
  readonly addend: number;
}

export type Places = Map<number, readonly Held[]>;

export const MOVE = /^(?:S_MOV_B(?:32|64)|V_MOV_B(?:32|64)_e32|V_ACCVGPR_(?:READ|WRITE|MOV)_B32(?:_e64)?)$/;
const SAVE_EXEC = /^S_\w+_SAVEEXEC_B/;
const UNION = /^S_OR_B(?:32|64)$/;
const ADDITION = /^S_(?:ADDK?|(SUB))_[IU]32$/;
export const WRITE_LANE = /^(?:V_WRITELANE_B32|SI_SPILL_S32_TO_VGPR)$/;
export const READ_LANE = /^(?:V_READLANE_B32|SI_RESTORE_S32_FROM_VGPR)$/;
const STACK_ACCESS =
  /^(?:BUFFER_(LOAD|STORE)_DWORD(?:X\d)?_(?:VBUFFER_)?OFFSET|SCRATCH_(LOAD|STORE)_DWORD(?:X\d)?_SADDR)$/;

export class SavedValues {
  /** By block. One that cannot be reached has none. */
  readonly atStart = new Map<number, Places>();
  private readonly target: AmdgpuTarget;

  constructor(
    private readonly fn: AmdgpuFunction,
    followed: readonly number[],
  ) {
    this.target = amdgpu(fn);
    const entry = fn.blocks.at(0);
    if (!entry) return;
    this.atStart.set(
      entry.id,
      new Map(followed.map((origin) => [origin, [{ lane: WHOLE, origin, addend: 0 }]])),
    );
    const blocks = new Map(fn.blocks.map((block) => [block.id, block]));
    const pending = new Set<Block | undefined>([entry]);
    for (const block of pending) {
      pending.delete(block);
      if (!block) continue;
      const places = new Map(this.atStart.get(block.id));
      for (const instruction of block.instructions) this.step(places, instruction);
      for (const { block: id } of block.successors) if (this.meet(id, places)) pending.add(blocks.get(id));
    }
  }

  /** Applies an instruction, and says whether that may have changed anything. */
  step(places: Places, instruction: Instruction): boolean {
    if (codeKind(this.fn, instruction.opcode) === "none") return false;
    let changed = false;
    for (const [place, held] of this.carried(places, instruction) ?? this.destroyed(places, instruction)) {
      if (held?.length) places.set(place, held);
      else if (!places.delete(place)) continue;
      changed = true;
    }
    return changed;
  }

  /** Keeps what is true on this path too, and says whether the block must be visited again. */
  private meet(id: number, incoming: Places): boolean {
    const known = this.atStart.get(id);
    if (!known) this.atStart.set(id, new Map(incoming));
    let changed = !known;
    for (const [place, held] of known ?? []) {
      const common = held.filter((a) =>
        incoming.get(place)?.some((b) => a.lane === b.lane && a.origin === b.origin && a.addend === b.addend),
      );
      if (common.length === held.length) continue;
      known?.set(place, common);
      changed = true;
    }
    return changed;
  }

  private numbers(operand: Operand | undefined): number[] {
    if (operand?.kind !== "physical") return [];
    return EXEC_PLACES[operand.register.name] ?? registerNumbers(operand.register, this.target.waveSize);
  }

  /** What arrives in `to` when the lanes that are on are copied there from a place that holds `held`. */
  private copiedLanes(places: Places, held: readonly Held[] | undefined, to: number): Held[] {
    const execHolds = (origin: (half: number) => number): boolean =>
      execPlaces(this.target).every((half) => holds(places, half, origin(half)));
    const isWholeWave = execHolds(() => ALL_ONES.origin);
    return (held ?? []).flatMap((each) => {
      // A register is only ever restored for the lanes that it was saved for.
      if (each.origin === to) return [{ ...each, lane: WHOLE }];
      if (isWholeWave) return [each];
      return each.lane < 0 && execHolds((half) => half) ? [{ ...each, lane: ACTIVE }] : [];
    });
  }

  /** `undefined` for an instruction that neither saves `exec` nor turns lanes back on. */
  private changeExec(places: Places, { opcode, operands }: Instruction): Write[] | undefined {
    const halves = execPlaces(this.target);
    const to = this.numbers(operands[0]);
    if (SAVE_EXEC.test(opcode)) {
      const turnsAllOn = opcode.startsWith("S_OR_") && isAllOnes(operands[1]);
      return halves.flatMap((half, index): Write[] => [
        [to[index], places.get(half)],
        [half, turnsAllOn ? [ALL_ONES] : undefined],
      ]);
    }
    if (to[0] !== halves[0]) return undefined;
    if (MOVE.test(opcode) && isAllOnes(operands[1])) return to.map((half) => [half, [ALL_ONES]]);
    if (!UNION.test(opcode)) return undefined;
    // Where branches join, `exec` has only lanes that were on at first.
    const sources = [operands[1], operands[2]].map((operand) => this.numbers(operand));
    return to.map((half, index) => [
      half,
      sources.flatMap((source) => places.get(source[index]) ?? []).filter(({ origin }) => origin === half),
    ]);
  }

  private destroyed(places: Places, { operands }: Instruction): Write[] {
    const lost = operands.flatMap((operand) => {
      if (operand.kind !== "register-mask")
        return operand.kind === "physical" && isDef(operand) ? this.numbers(operand) : [];
      const kept = numbersIn(operand.mask.preserved.units(), this.target);
      return [...places.keys()].filter(
        (place) =>
          place < STACK &&
          place !== STACK_POINTER &&
          !kept.has(place) &&
          !execPlaces(this.target).includes(place),
      );
    });
    return lost.map((place) => [place, undefined]);
  }

  /** `undefined` for an instruction that carries no values. */
  private carried(places: Places, instruction: Instruction): Write[] | undefined {
    const { opcode, operands } = instruction;
    const access = STACK_ACCESS.exec(opcode);
    if (access) return this.accessStack(places, instruction, access[0].includes("_STORE_"));
    const execChange = this.changeExec(places, instruction);
    if (execChange) return execChange;
    const addition = ADDITION.exec(opcode);
    if (!addition && !MOVE.test(opcode) && !WRITE_LANE.test(opcode) && !READ_LANE.test(opcode))
      return undefined;
    const to = this.numbers(operands[0]);
    const from = this.numbers(operands[1]).map((place) => places.get(place) ?? []);
    const source = from.at(0) ?? [];
    // A scalar that is moved to a vector register reaches only the active lanes.
    if (MOVE.test(opcode)) {
      const isBroadcast = this.numbers(operands[1]).some(
        (place) => isVectorNumber(place) !== isVectorNumber(to[0]),
      );
      return to.map((place, index) => {
        const held = isBroadcast ? undefined : from.at(index);
        return [place, isVectorNumber(place) ? this.copiedLanes(places, held, place) : held];
      });
    }
    const third = operands.at(2);
    if (third?.kind !== "immediate" || to.length !== 1) return undefined;
    const number = Number(third.value);
    if (addition) {
      const amount = opcode.startsWith("S_ADDK")
        ? (number << 16) >> 16
        : addition.at(1)
          ? -number
          : number | 0;
      const pointers = source.filter(({ origin }) => origin === STACK_POINTER);
      return [[to[0], pointers.map((each) => ({ ...each, addend: each.addend + amount }))]];
    }
    if (READ_LANE.test(opcode))
      return [
        [to[0], source.filter(({ lane }) => lane === number).map((each) => ({ ...each, lane: WHOLE }))],
      ];
    const others = (places.get(to[0]) ?? []).filter(({ lane }) => lane >= 0 && lane !== number);
    return [[to[0], [...others, ...source.map((each) => ({ ...each, lane: number }))]]];
  }

  private accessStack(places: Places, instruction: Instruction, stores: boolean): Write[] | undefined {
    const opcode = this.target.describe(instruction.opcode);
    const isBuffer = instruction.opcode.startsWith("BUFFER");
    const base = this.numbers(namedOperand(opcode, instruction, isBuffer ? "soffset" : "saddr")).at(0);
    const pointer =
      base === undefined ? undefined : places.get(base)?.find(({ origin }) => origin === STACK_POINTER);
    const offset = namedOperand(opcode, instruction, "offset");
    if (!pointer || offset?.kind !== "immediate") return undefined;
    const start = STACK + pointer.addend / (isBuffer ? this.target.waveSize : 1) + Number(offset.value);
    if (start < STACK) return undefined;
    return this.numbers(instruction.operands[0]).map((register, index) => {
      const slot = start + index * DWORD_BYTES;
      const [from, to] = stores ? [register, slot] : [slot, register];
      return [to, this.copiedLanes(places, places.get(from), to)];
    });
  }
}

function holds(places: Places, place: number, origin: number): boolean {
  return places.get(place)?.some((held) => held.origin === origin) ?? false;
}

function isAllOnes(operand: Operand): boolean {
  return operand.kind === "immediate" && Number(operand.value) === -1;
}

type Write = readonly [place: number, held: readonly Held[] | undefined];
