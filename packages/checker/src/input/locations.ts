/**
 * Numbers every place that can hold a value. In order: the units of physical registers, of the
 * original's virtual registers and of the frame, and then single lanes of any of those.
 * A location is the first unit of a subrange.
 */
import { isDebug, isRegister, type MachineFunction, type RegisterOperand } from "@wavesmith/mir-core";
import { RegisterSet, UNIT_BITS, type PhysicalRegister, type RegisterBank } from "@wavesmith/register-info";
import { undecided } from "../findings.ts";
import type { FunctionModel } from "../target.ts";

export const UNIT_BYTES = UNIT_BITS / 8;

/** How many registers and stack slots may have their lanes followed one by one. */
const MAX_LANE_ROWS = 4096;
const MAX_LOCATIONS = 2 ** 30;

/** A run of subranges. */
export interface LocationRange {
  readonly first: number;
  readonly count: number;
  readonly isPerLane: boolean;
}

export class Locations {
  /** The width of a subrange, in units: the most that no operand cuts through. */
  readonly subrangeWidth: number;
  readonly laneCount: number;
  readonly firstVirtual: number;
  readonly firstSlot: number;
  readonly capacity: number;
  /** The physical registers that either function names. */
  readonly mentioned: RegisterSet;
  readonly mentionedInOriginal: RegisterSet;
  readonly #firstLane: number;
  readonly #virtualStarts: Int32Array;
  readonly #laneBanks: readonly RegisterBank[];
  readonly #laneRows = new Map<number, number>();
  readonly #physical = new Map<PhysicalRegister, LocationRange>();

  constructor(
    private readonly allocated: MachineFunction,
    private readonly original: MachineFunction | undefined,
    model: FunctionModel,
    /** The frame's lowest offset and its size, in bytes. */
    private readonly frame: { readonly low: number; readonly size: number },
  ) {
    const { unitCount } = allocated.target.registers;
    const virtuals = original?.virtualRegisters ?? [];
    this.#laneBanks = model.lanes?.banks ?? [];
    this.laneCount = (model.lanes?.mask.width ?? 0) * UNIT_BITS;
    this.mentioned = new RegisterSet(unitCount);
    const originalWidth = original ? this.#survey(original, model.wordWidth) : model.wordWidth;
    this.mentionedInOriginal = this.mentioned.clone();
    this.subrangeWidth = this.#survey(allocated, originalWidth);
    this.firstVirtual = unitCount;
    this.#virtualStarts = new Int32Array(virtuals.length);
    let next = unitCount;
    virtuals.forEach((register, index) => {
      this.#virtualStarts[index] = next;
      next += register?.class?.width ?? 0;
    });
    this.firstSlot = next;
    this.#firstLane = next + Math.ceil(frame.size / UNIT_BYTES);
    this.capacity = this.#firstLane + MAX_LANE_ROWS * this.laneCount;
    if (this.capacity > MAX_LOCATIONS) undecided(allocated.line, "the frame is too large to follow");
  }

  of(operand: RegisterOperand): LocationRange {
    if (operand.kind === "physical") return this.ofRegister(operand.register);
    const whole = this.ofVirtual(operand.register);
    const { part } = operand;
    return part
      ? { ...whole, first: whole.first + part.offset, count: part.width / this.subrangeWidth }
      : whole;
  }

  ofRegister(register: PhysicalRegister): LocationRange {
    let range = this.#physical.get(register);
    if (!range) {
      const count = Math.ceil(register.width / this.subrangeWidth);
      range = { first: register.unit, count, isPerLane: this.#laneBanks.includes(register.bank) };
      this.#physical.set(register, range);
    }
    return range;
  }

  ofVirtual(register: number): LocationRange {
    const registerClass = this.original?.virtualRegisters[register]?.class;
    if (!registerClass) undecided(this.allocated.line, `%${register} has no register class`);
    return {
      first: this.#virtualStarts[register],
      count: registerClass.width / this.subrangeWidth,
      isPerLane: this.#laneBanks.includes(registerClass.banks[0]),
    };
  }

  /** The subranges of the frame from a byte offset on. */
  ofSlot(offset: number, count: number): LocationRange {
    return {
      first: this.firstSlot + (offset - this.frame.low) / UNIT_BYTES,
      count,
      isPerLane: this.laneCount > 0,
    };
  }

  isPerLaneUnit(unit: number): boolean {
    return this.#laneBanks.some(
      ({ firstUnit, unitCount }) => unit >= firstUnit && unit < firstUnit + unitCount,
    );
  }

  /** Where lane 0 of a location is kept, with the other lanes after it; `undefined` if none has been. */
  laneRow(location: number): number | undefined {
    return this.#laneRows.get(location);
  }

  needLaneRow(location: number): number {
    let row = this.#laneRows.get(location);
    if (row === undefined) {
      if (this.#laneRows.size === MAX_LANE_ROWS)
        undecided(this.allocated.line, "too many lanes hold scalars");
      this.#laneRows.set(location, (row = this.#firstLane + this.#laneRows.size * this.laneCount));
    }
    return row;
  }

  /** A location of the allocated function, for a person. */
  describe(location: number): string {
    if (location < this.firstVirtual) {
      const { registers } = this.allocated.target;
      const bank = registers.banks.findLast(({ firstUnit }) => firstUnit <= location) ?? registers.banks[0];
      const start = location - ((location - bank.firstUnit) % bank.registerWidth);
      const register =
        registers.registerAt(start, bank.registerWidth) ?? registers.registerAt(location, this.subrangeWidth);
      return register ? `$${register.name}` : `unit ${location} of the registers`;
    }
    if (location < this.#firstLane) {
      return `the stack at offset ${(location - this.firstSlot) * UNIT_BYTES + this.frame.low}`;
    }
    const [owner, row] = [...this.#laneRows].findLast(([, start]) => start <= location) ?? [0, location];
    return `lane ${location - row} of ${this.describe(owner)}`;
  }

  /** Records the registers that a function names, and gives the width of subrange that suits them too. */
  #survey({ blocks, virtualRegisters }: MachineFunction, widest: number): number {
    let edges = widest;
    const seen = new Set<PhysicalRegister>();
    for (const { instructions } of blocks) {
      for (const instruction of instructions) {
        if (isDebug(instruction)) continue;
        for (const operand of instruction.operands) {
          if (!isRegister(operand)) continue;
          if (operand.kind === "physical") seen.add(operand.register);
          else if (operand.part) edges |= operand.part.offset | operand.part.width;
        }
      }
    }
    for (const register of virtualRegisters) edges |= register?.class?.width ?? 0;
    for (const register of seen) {
      this.mentioned.add(register);
      // A flag is narrower than a word, but is no part of one.
      const isFlag =
        register.unit % widest === 0 && !this.allocated.target.registers.registerAt(register.unit, widest);
      edges |= isFlag && register.width < widest ? 0 : register.unit | register.width;
    }
    return edges & -edges;
  }
}
