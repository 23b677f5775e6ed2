/**
 * Follows the pieces of IR values through a function's final code, from the `DBG_VALUE`s that mark where they are made.
 *
 * A place is said to hold a piece only if it does on every path, for every lane that is active. The method is forward
 * data flow: moves, accesses to lanes, spills and reloads carry pieces, and any other write destroys them. So the passes
 * that add such code need not know of variables. Two rules cover what the edges do not show of the lanes' own paths:
 * - What was written under a narrower exec, with no branch around it, is forgotten when exec widens.
 * - A scalar that a loop makes is forgotten where lanes leave that loop one by one, as it is only the last one's.
 */
import {
  amdgpu,
  DWORD_BYTES,
  Maker,
  makerAt,
  markOf,
  valueOfPiece,
  writes,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type Mark,
} from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  findLoops,
  isDef,
  type Instruction,
  type Loop,
  type Operand,
} from "@wavesmith/mir-core";
import { codeKind } from "../../object/machine-code.ts";
import { lookUp } from "../look-up.ts";
import { isVectorNumber, numbersIn, registerNumbers } from "../registers.ts";
import { MOVE, READ_LANE, STACK, WRITE_LANE } from "../saved-values.ts";
import { ANY_LOCATION, Holdings, LANE_STEP, lanePlace } from "./holdings.ts";

const SPILL_ACCESS =
  /^(?:BUFFER|SCRATCH)_(?:LOAD|STORE)_DWORD(?:X\d)?(?:_VBUFFER)?(?:_OFFSET|_OFFEN|_SADDR|_ST|_SVS)?$/;
const EXEC_BRANCH = /^S_CBRANCH_EXEC/;
const NARROWS_EXEC = /^(?:S_AND(?:N2)?_B\d\d|S_AND_SAVEEXEC_|V_CMPX)/;
const WIDENS_EXEC = /^S_OR_(?:SAVEEXEC_)?B\d\d/;
/** No more is counted, so that the data flow ends. A region without a branch around it has too few instructions to go deeper. */
const DEEPEST_MASK = 16;

type Transfer = readonly [to: number, from: number | undefined];

export class PieceFlow {
  /** By a block's id. One that cannot be reached has none. */
  readonly atStart = new Map<number, Holdings>();
  private readonly target: AmdgpuTarget;
  /** For each piece that is made in a scalar register, the index of the block. */
  private readonly scalarOrigins = new Map<number, number>();
  /** The offset in the frame of each spill slot, by its id. */
  private readonly slots: ReadonlyMap<number, number>;
  private readonly preserved = new Map<unknown, Set<number>>();

  /** `phis` has the ids of the IR's phis. */
  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly phis: ReadonlySet<number>,
  ) {
    this.target = amdgpu(fn);
    const slots = fn.stack.filter(({ type, stackId }) => type === "spill-slot" && stackId === "default");
    this.slots = new Map(slots.map(({ id, offset }) => [id, offset]));
    fn.blocks.forEach(({ instructions }, index) => {
      for (const each of instructions) {
        const mark = this.placedMark(each);
        if (mark && !isVectorNumber(mark.place)) this.scalarOrigins.set(mark.piece, index);
      }
    });
    if (fn.blocks.length > 0) this.solve();
  }

  step(holdings: Holdings, instruction: Instruction): void {
    if (codeKind(this.fn, instruction.opcode) === "none") {
      const mark = this.placedMark(instruction);
      if (!mark || !holdings.wasMadeBy(mark.place, mark.maker)) return;
      // Each lane has written its phi's register on its own way to the block.
      fill(holdings, mark.place, mark.piece, this.phis.has(valueOfPiece(mark.piece)));
      return;
    }
    const transfers = this.transfers(instruction);
    if (transfers) this.carry(holdings, transfers, instruction);
    else this.destroy(holdings, instruction);
    this.followExec(holdings, instruction);
  }

  private solve(): void {
    const { fn, atStart } = this;
    const flow = controlFlow(fn);
    const { innermost } = findLoops(flow);
    atStart.set(fn.blocks[0].id, new Holdings());
    const pending = new Set([0]);
    while (pending.size > 0) {
      fn.blocks.forEach(({ id, instructions }, index) => {
        const holdings = pending.delete(index) ? atStart.get(id)?.copy() : undefined;
        if (!holdings) return;
        for (const instruction of instructions) this.step(holdings, instruction);
        const isDivergent = instructions.some(
          (each) => EXEC_BRANCH.test(each.opcode) || writes(each, this.target.exec),
        );
        for (const next of flow.successors[index]) {
          const left = isDivergent ? outermostLeft(innermost[index], next) : undefined;
          const incoming = left ? this.withoutScalarsOf(left, holdings) : holdings;
          const known = atStart.get(fn.blocks[next].id);
          if (!known) atStart.set(fn.blocks[next].id, incoming.copy());
          if (!known || known.meet(incoming)) pending.add(next);
        }
      });
    }
  }

  private withoutScalarsOf(loop: Loop, holdings: Holdings): Holdings {
    const rest = holdings.copy();
    rest.keep((_, piece) => {
      const origin = this.scalarOrigins.get(piece);
      return origin === undefined || !loop.contains(origin);
    });
    return rest;
  }

  private placedMark(instruction: Instruction): (Mark & { readonly place: number }) | undefined {
    const mark = markOf(instruction);
    const place = mark && this.numbers(instruction.operands.at(0)).at(0);
    return mark && place !== undefined ? { ...mark, place } : undefined;
  }

  private numbers(operand: Operand | undefined): number[] {
    return operand?.kind === "physical" ? registerNumbers(operand.register, this.target.waveSize) : [];
  }

  /** `undefined` for an instruction that carries nothing. */
  private transfers(instruction: Instruction): Transfer[] | undefined {
    const { opcode, operands } = instruction;
    const to = this.numbers(operands.at(0));
    const from = this.numbers(operands.at(1));
    if (MOVE.test(opcode)) return to.map((place, index) => [place, from.at(index)]);
    const lane = operands.at(2);
    if (lane?.kind === "immediate" && to.length === 1 && from.length === 1) {
      if (READ_LANE.test(opcode)) return [[to[0], lanePlace(from[0], Number(lane.value))]];
      if (WRITE_LANE.test(opcode)) return [[lanePlace(to[0], Number(lane.value)), from[0]]];
    }
    const slot = SPILL_ACCESS.test(opcode) ? this.slotsOf(instruction) : [];
    if (slot.length === 0 || slot.length !== to.length) return undefined;
    return to.map((register, index) =>
      opcode.includes("_STORE_") ? [slot[index], register] : [register, slot[index]],
    );
  }

  /** The dwords of a spill slot that an instruction accesses. */
  private slotsOf({ memory, operands }: Instruction): number[] {
    const access = memory.at(0);
    const pointer = access?.pointer;
    if (!access || pointer?.kind !== "stack" || pointer.fixed) return [];
    const object = this.slots.get(pointer.object);
    if (object === undefined) return [];
    const start = object + Number(access.offset);
    const count = Math.max(this.numbers(operands.at(0)).length, 1);
    return Array.from(
      { length: count },
      (_, index) => STACK + start - (start % DWORD_BYTES) + index * DWORD_BYTES,
    );
  }

  private carry(holdings: Holdings, transfers: readonly Transfer[], instruction: Instruction): void {
    const own = makerAt(instruction.extras?.debugLocation);
    const makers = transfers.map(([, from]) => (from === undefined ? [] : holdings.makersOf(from)));
    const carried = transfers.map(([, from]) => (from === undefined ? [] : [...holdings.piecesIn(from)]));
    transfers.forEach(([to], index) => {
      holdings.overwrite(to, [...new Set([own, ...makers[index]])]);
      if (to >= LANE_STEP && to < STACK) holdings.empty(to % LANE_STEP);
      for (const piece of carried[index]) fill(holdings, to, piece, false);
    });
  }

  private destroy(holdings: Holdings, instruction: Instruction): void {
    const makers = [makerAt(instruction.extras?.debugLocation)];
    if (this.target.describe(instruction.opcode).mayLoad) makers.push(Maker.Load);
    if (instruction.opcode.startsWith("V_DUAL_")) makers.push(ANY_LOCATION);
    if (instruction.memory.at(0)?.stores)
      for (const slot of this.slotsOf(instruction)) holdings.overwrite(slot, []);
    for (const operand of instruction.operands) {
      if (operand.kind === "register-mask") {
        const { preserved } = operand.mask;
        const kept = lookUp(this.preserved, preserved, () => numbersIn(preserved.units(), this.target));
        holdings.keep((place) => place >= STACK || kept.has(place % LANE_STEP));
      } else if (operand.kind === "physical" && isDef(operand)) {
        for (const place of this.numbers(operand)) holdings.overwrite(place, makers);
      }
    }
  }

  private followExec(holdings: Holdings, instruction: Instruction): void {
    const { opcode } = instruction;
    if (EXEC_BRANCH.test(opcode)) holdings.maskDepth = 0;
    if (!writes(instruction, this.target.exec)) return;
    if (!NARROWS_EXEC.test(opcode)) holdings.widenExec();
    const depth = holdings.maskDepth + (WIDENS_EXEC.test(opcode) ? -1 : 1);
    holdings.maskDepth = Math.min(Math.max(depth, 0), DEEPEST_MASK);
  }
}

function fill(holdings: Holdings, place: number, piece: number, isForAllLanes: boolean): void {
  const isPerLane = place >= STACK || (place < LANE_STEP && isVectorNumber(place));
  holdings.add(place, piece, isPerLane && !isForAllLanes && holdings.maskDepth > 0);
}

/** Of the loops that an edge from inside `loop` to a block leaves. */
function outermostLeft(loop: Loop | undefined, block: number): Loop | undefined {
  let left: Loop | undefined;
  for (let each = loop; each && !each.contains(block); each = each.parent) left = each;
  return left;
}
