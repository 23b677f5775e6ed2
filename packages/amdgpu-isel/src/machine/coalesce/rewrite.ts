/** Gives each register its place in its group, and drops or improves the copies. */
import {
  amdgpu,
  registerBudget,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  mapBlocks,
  RegisterFlag,
  withInstructions,
  withOperands,
  type Instruction,
  type Operand,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { fitsClass, mapOperands, NO_REGISTER } from "@wavesmith/mir-core/internal";
import type { RegisterBank } from "@wavesmith/register-info";
import { inPlaceForm, withoutAccumulatorCopy } from "../accumulators.ts";
import { isSameRegister, type Registers } from "../code.ts";
import { moveConstant, movedConstant } from "./constants.ts";
import type { Groups } from "./groups.ts";
import { NO_VALUE } from "./timeline.ts";
import { TURN, type Values } from "./values.ts";

const NO_COPY = -1;
/** The most that the two factors of a matrix instruction take. */
const FACTOR_VGPRS = 16;

export function rewriteJoined(
  fn: AmdgpuFunction,
  registers: Registers,
  groups: Groups,
  values: Values,
): AmdgpuFunction {
  const rewriter = new Rewriter(amdgpu(fn), registerBudget(fn).vgprs, registers, groups, values);
  const { blocks } = mapBlocks(fn, (block, index) =>
    withInstructions(block, rewriter.block(block.instructions, values.startTimes[index])),
  );
  return {
    ...fn,
    blocks,
    registerOrder: undefined,
    virtualRegisters: Array.from(registers.all, (each, register) =>
      groups.isLeader(register) ? each : undefined,
    ),
    liveIns: fn.liveIns.map(({ register }) => ({ register, virtual: undefined })),
  };
}

class Rewriter {
  private code: Instruction[] = [];
  private time = 0;
  /** The place in `code` of its last instruction, debug ones aside, if that is a copy. */
  private lastCopy = NO_COPY;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly vgprs: number,
    private readonly registers: Registers,
    private readonly groups: Groups,
    private readonly values: Values,
  ) {}

  block(instructions: readonly Instruction[], startTime: number): Instruction[] {
    this.code = [];
    this.time = startTime;
    this.lastCopy = NO_COPY;
    for (const each of instructions) {
      if (isDebug(each)) {
        this.code.push(mapOperands(each, (operand) => this.observed(operand)));
        continue;
      }
      const renamed = this.renamed(each);
      if (each.opcode === "COPY") this.copy(renamed);
      else if (each.opcode === "IMPLICIT_DEF") this.undefine(renamed);
      else this.compute(renamed);
      this.time += TURN;
    }
    return this.code;
  }

  private renamed(instruction: Instruction): Instruction {
    const { operands } = instruction;
    let changed: Operand[] | undefined;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual" && !this.groups.isLeader(operand.register))
        (changed ??= operands.slice())[at] = this.placed(operand);
    }
    return changed ? withOperands(instruction, changed) : instruction;
  }

  private placed(operand: VirtualOperand): VirtualOperand {
    const { groups, registers } = this;
    const { register, flags, tiedTo } = operand;
    const leader = groups.leaderOf(register);
    return registers.piece(leader, flags, groups.offsetOf(operand), registers.widthOf(operand), tiedTo);
  }

  /** A variable whose register has been given to another value is nowhere. */
  private observed(operand: Operand): Operand {
    if (operand.kind !== "virtual") return operand;
    const placed = this.placed(operand);
    const held = this.valueIn(placed, this.time - 1);
    return held === NO_VALUE || held === this.values.observed.get(operand) ? placed : NO_REGISTER;
  }

  private copy(copy: Instruction): void {
    const [destination, source] = copy.operands;
    if (isSameRegister(destination, source)) return;
    const constant = this.asConstant(copy);
    this.lastCopy = constant ? NO_COPY : this.code.length;
    this.code.push(constant ?? copy);
  }

  private asConstant(copy: Instruction): Instruction | undefined {
    const [destination, source] = copy.operands;
    if (source.kind !== "virtual") return undefined;
    const width = this.registers.widthOf(source);
    const maker = this.soleMaker(source, width);
    const value = maker && movedConstant(maker);
    const place = value === undefined ? undefined : this.placeOf(destination);
    if (value === undefined || place?.width !== width) return undefined;
    return moveConstant(this.target, copy, destination, place, value);
  }

  /** The instruction whose whole first result the operand holds, with each subrange in its place. */
  private soleMaker({ register, part }: VirtualOperand, width: number): Instruction | undefined {
    const { groups, values, time } = this;
    const start = part?.offset ?? 0;
    const first = groups.valueAt(register, start, time);
    const maker = first === NO_VALUE ? undefined : values.makers[first];
    const made = maker?.operands[0];
    if (made?.kind !== "virtual" || this.registers.widthOf(made) !== width) return undefined;
    for (let unit = 0; unit < width; unit += values.subrangeWidth) {
      const value = groups.valueAt(register, start + unit, time);
      if (value !== first + unit / values.subrangeWidth || values.makers[value] !== maker) return undefined;
    }
    return maker;
  }

  /** An operand's width and its bank, if it can be in only one. */
  private placeOf(operand: Operand): { readonly bank: RegisterBank; readonly width: number } | undefined {
    if (operand.kind !== "virtual") return operand.kind === "physical" ? operand.register : undefined;
    const { banks } = this.registers.classOf(operand.register);
    return banks.length === 1 ? { bank: banks[0], width: this.registers.widthOf(operand) } : undefined;
  }

  /** Another member of the group may be keeping a value here, and those units must be left alone. */
  private undefine(instruction: Instruction): void {
    const [result] = instruction.operands;
    this.lastCopy = NO_COPY;
    if (result.kind !== "virtual") {
      this.code.push(instruction);
      return;
    }
    const start = result.part?.offset ?? 0;
    const width = this.registers.widthOf(result);
    const isFree = (unit: number): boolean =>
      this.groups.valueAt(result.register, unit, this.time + 1) === NO_VALUE;
    const free = Array.from({ length: width }, (_, unit) => start + unit).filter(isFree);
    if (free.length === width) {
      this.code.push(instruction);
      return;
    }
    for (let at = 0; at < free.length;) {
      const size = free[at] % UNITS_PER_DWORD === 0 && free[at + 1] === free[at] + 1 ? UNITS_PER_DWORD : 1;
      const piece = this.registers.piece(result.register, RegisterFlag.Def, free[at], size);
      this.code.push(withOperands(instruction, [piece]));
      at += size;
    }
  }

  private compute(instruction: Instruction): void {
    const { code, target } = this;
    const previous = this.lastCopy;
    const fused =
      previous !== NO_COPY && withoutAccumulatorCopy(target, code[previous], instruction, this.fits);
    this.lastCopy = NO_COPY;
    if (fused) code[previous] = fused;
    else code.push(inPlaceForm(target, instruction));
  }

  private readonly fits = (source: VirtualOperand, like: VirtualOperand): boolean => {
    const { registers } = this;
    // Without its copy, the instruction holds both accumulators at once.
    if ((2 * registers.widthOf(like)) / UNITS_PER_DWORD + FACTOR_VGPRS > this.vgprs) return false;
    const wanted = registers.classOf(like.register);
    return fitsClass(this.target.registers, registers.classOf(source.register), source.part, wanted);
  };

  private valueIn({ register, part }: VirtualOperand, time: number): number {
    return this.groups.valueAt(register, part?.offset ?? 0, time);
  }
}
