/** Recognises the instructions of framed code that only move dwords: spills, reloads and copies. */
import {
  amdgpu,
  DWORD_BYTES,
  spillsToLane,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import type { Instruction, Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Tier } from "../model.ts";

/** Somewhere that a dword can be: a register by its number, or a lane or a slot by a name. */
export type Cell = number | string;

export interface Transfer {
  readonly from: readonly Cell[];
  readonly to: readonly Cell[];
  /** Absent for a copy within one bank, or between scalars and vectors. */
  readonly tier?: Tier;
  /** For a copy between the vector banks: whether it goes to the AGPRs. */
  readonly isStore: boolean;
}

const COPIES = new Set([
  "COPY",
  "S_MOV_B32",
  "S_MOV_B64",
  "V_MOV_B32_e32",
  "V_MOV_B64_e32",
  "V_ACCVGPR_WRITE_B32_e64",
  "V_ACCVGPR_READ_B32_e64",
  "V_ACCVGPR_MOV_B32",
]);

export function cellsOf({ unit, width }: PhysicalRegister): number[] {
  const cells: number[] = [];
  for (let at = unit; at < unit + width; at += UNITS_PER_DWORD) cells.push(Math.floor(at / UNITS_PER_DWORD));
  return cells;
}

export class Transfers {
  private readonly slots: ReadonlySet<number>;
  private readonly laneHolders: ReadonlySet<PhysicalRegister>;

  constructor(private readonly fn: AmdgpuFunction) {
    this.slots = new Set(fn.stack.filter(({ type }) => type === "spill-slot").map(({ id }) => id));
    this.laneHolders = new Set([...fn.info.wwmReservedRegs, ...fn.info.spillPhysVGPRs]);
  }

  of(instruction: Instruction): Transfer | undefined {
    const { opcode, operands } = instruction;
    const first = registerOf(operands.at(0));
    if (!first) return undefined;
    if (instruction.memory.length > 0) return this.throughScratch(instruction, first);
    const second = registerOf(operands.at(1));
    if (!second) return undefined;
    if (COPIES.has(opcode)) return this.copy(first, second);
    if (spillsToLane(this.fn, instruction))
      return { from: cellsOf(second), to: [laneOf(first, operands[2])], tier: "lanes", isStore: true };
    if (
      opcode === "SI_RESTORE_S32_FROM_VGPR" ||
      (opcode === "V_READLANE_B32" && this.laneHolders.has(second))
    )
      return { from: [laneOf(second, operands[2])], to: cellsOf(first), tier: "lanes", isStore: false };
    return undefined;
  }

  private throughScratch(
    { memory: [{ pointer, offset, stores }] }: Instruction,
    data: PhysicalRegister,
  ): Transfer | undefined {
    if (pointer?.kind !== "stack" || pointer.fixed || !this.slots.has(pointer.object)) return undefined;
    const registers = cellsOf(data);
    const slot = registers.map(
      (_, dword) => `slot ${pointer.object} ${Number(offset) + dword * DWORD_BYTES}`,
    );
    const [from, to] = stores ? [registers, slot] : [slot, registers];
    return { from, to, tier: "scratch", isStore: stores };
  }

  private copy(to: PhysicalRegister, from: PhysicalRegister): Transfer {
    const { vgpr, agpr } = amdgpu(this.fn).banks;
    const crosses = (from.bank === vgpr && to.bank === agpr) || (from.bank === agpr && to.bank === vgpr);
    return {
      from: cellsOf(from),
      to: cellsOf(to),
      tier: crosses ? "registers" : undefined,
      isStore: to.bank === agpr,
    };
  }
}

function registerOf(operand: Operand | undefined): PhysicalRegister | undefined {
  return operand?.kind === "physical" ? operand.register : undefined;
}

function laneOf({ name }: PhysicalRegister, lane: Operand): Cell {
  return `lane ${name} ${lane.kind === "immediate" ? lane.value : ""}`;
}
