/** Writes a region out again, in its new order, with its new registers and its pairs. */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  physical,
  RegisterFlag,
  type Instruction,
  type Operand,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import { mapOperands, NO_REGISTER, notKilled } from "@wavesmith/mir-core/internal";
import { indexInBank } from "@wavesmith/register-info";
import { halfOf, pairing, pairInstruction } from "../halves.ts";
import { writePosition, type Placement } from "./placement.ts";
import type { Node, Note, Region } from "./region.ts";

export function writeRegion(
  target: AmdgpuTarget,
  { nodes, notes }: Region,
  placement: Placement,
): Instruction[] {
  const entries: { slot: number; instruction: Instruction }[] = [];
  const done = new Set<Node>();
  for (const node of nodes) {
    const { slot, partner } = node;
    if (partner && done.has(node)) continue;
    const own = renamed(target, node);
    if (partner) done.add(partner);
    entries.push({ slot, instruction: partner ? pairOf(target, own, renamed(target, partner)) : own });
  }
  for (const note of notes) {
    // A variable is not in its register before that has been written.
    const slot = Math.max(note.slot, ...note.webs.flat().map((web) => web?.definer?.slot ?? 0));
    const instruction = locating(target, note, writePosition(slot), placement);
    if (instruction) entries.push({ slot, instruction });
  }
  return entries.sort((a, b) => a.slot - b.slot).map(({ instruction }) => instruction);
}

function pairOf(target: AmdgpuTarget, first: Instruction, second: Instruction): Instruction {
  const [a, b] = [halfOf(target, first), halfOf(target, second)];
  const found = a && b && pairing(target, a, b);
  if (!found) throw new Error(`${first.opcode} and ${second.opcode} were paired against the rules`);
  return pairInstruction(target, found, first, second);
}

/** Which read is the last may have changed, so none says that it is. */
function renamed(target: AmdgpuTarget, { instruction, webs }: Node): Instruction {
  return mapOperands(instruction, (operand, at) => {
    const vgpr = webs[at]?.register;
    const hasMoved =
      operand.kind === "physical" && vgpr !== undefined && vgpr !== indexInBank(operand.register);
    return hasMoved ? inVgpr(target, operand, vgpr) : notKilled(operand);
  });
}

function inVgpr(target: AmdgpuTarget, { flags, tiedTo }: PhysicalOperand, vgpr: number): Operand {
  return physical(target.vgpr(vgpr), flags & ~RegisterFlag.Killed, tiedTo);
}

/** A debug instruction that follows its values, or names no register where they are gone. */
function locating(
  target: AmdgpuTarget,
  { instruction, webs }: Note,
  position: number,
  placement: Placement,
): Instruction | undefined {
  const located = mapOperands(instruction, (operand, at) => {
    const held = webs[at];
    if (!held || operand.kind !== "physical") return operand;
    const first = indexInBank(operand.register);
    const isIntact = held.every(
      ({ register, end }) => end > position || placement.isFree(register, end, position + 1),
    );
    if (!isIntact) return NO_REGISTER;
    if (held.every((web, part) => web.register === first + part)) return operand;
    return operand.register.width === UNITS_PER_DWORD
      ? inVgpr(target, operand, held[0].register)
      : NO_REGISTER;
  });
  return instruction.opcode === "DBG_PHI" && located.operands[0] === NO_REGISTER ? undefined : located;
}
