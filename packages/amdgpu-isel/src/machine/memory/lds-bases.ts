/**
 * The two offsets of an LDS pair reach only 256 elements from the base. Where enough accesses lie together
 * beyond that, one addition gives them a base of their own, from which they can pair.
 */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { buildInstruction, immediate, virtual, withOperands, type Instruction } from "@wavesmith/mir-core";
import { addTo } from "../../lists.ts";
import { defOf } from "../../mir.ts";
import { derived, type Registers } from "../code.ts";
import type { Access } from "./access.ts";
import { WIDE_STRIDE } from "./forms.ts";
import { mayPair, PAIR_OFFSETS } from "./runs.ts";

/** Two pairs, which save one instruction more than the addition costs. */
const FEWEST_ACCESSES = 4;
const ADD = "V_ADD_U32_e32";

export interface NewBase {
  /** It goes before the first of the accesses. */
  readonly addition: Instruction;
  /** What each access becomes, in their given order. */
  readonly accesses: ReadonlyMap<Access, Instruction>;
}

export function findNewBases(
  target: AmdgpuTarget,
  registers: Registers,
  accesses: readonly Access[],
): NewBase[] {
  const windows = new Map<string, Access[]>();
  for (const access of accesses) {
    const { base, start, end, stores } = access;
    const shift = shiftOf(access);
    if (shift <= 0 || !mayPair(access) || start % (end - start) !== 0) continue;
    addTo(windows, [base, shift, end - start, stores].join(), access);
  }
  if (windows.size === 0 || !target.supports(target.describe(ADD))) return [];
  return [...windows.values()].filter(needsBase).map((each) => rebased(target, registers, each));
}

function shiftOf({ start, end }: Access): number {
  return start - (start % ((end - start) * PAIR_OFFSETS));
}

/** Those at multiples of the wide stride pair as they are. */
function needsBase(accesses: readonly Access[]): boolean {
  return (
    accesses.filter(({ start, end }) => start % ((end - start) * WIDE_STRIDE) !== 0).length >= FEWEST_ACCESSES
  );
}

function rebased(target: AmdgpuTarget, registers: Registers, accesses: readonly Access[]): NewBase {
  const [first] = accesses;
  const opcode = target.describe(first.instruction.opcode);
  const [address, offset] = [opcode.operandIndex("addr"), opcode.operandIndex("offset")];
  const base = registers.add(target.registerClass("vgpr_32"));
  const shift = shiftOf(first);
  const sum = buildInstruction(target, ADD, [
    defOf(base),
    immediate(shift),
    first.instruction.operands[address],
  ]);
  const moved = ({ instruction, start }: Access): Instruction =>
    withOperands(
      instruction,
      instruction.operands.with(address, virtual(base)).with(offset, immediate(start - shift)),
    );
  return {
    addition: derived(first.instruction, ADD, sum.operands),
    accesses: new Map(accesses.map((access) => [access, moved(access)])),
  };
}
