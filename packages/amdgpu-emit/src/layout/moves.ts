/** Moves, and keeping liveness true when they go. */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isInsideBundle,
  RegisterFlag,
  withFlags,
  withOperands,
  type Instruction,
  type LiveIn,
} from "@wavesmith/mir-core";
import type { PhysicalRegister, ReadonlyRegisterSet } from "@wavesmith/register-info";

const MOVES = new Set([
  "COPY",
  "S_MOV_B32",
  "S_MOV_B64",
  "V_MOV_B32_e32",
  "V_MOV_B64_PSEUDO",
  "AV_MOV_B32_IMM_PSEUDO",
]);
const LAST_MENTION = RegisterFlag.Killed | RegisterFlag.Dead;

/** The result of a move that does nothing else; `undefined` for any other instruction. */
export function plainMove({ exec }: AmdgpuTarget, instruction: Instruction): PhysicalRegister | undefined {
  const { opcode, operands } = instruction;
  if (!MOVES.has(opcode) || isInsideBundle(instruction) || operands[0].kind !== "physical") return undefined;
  for (let at = 2; at < operands.length; at++) {
    const extra = operands[at];
    const readsExec =
      extra.kind === "physical" && extra.register.unit === exec.unit && !(extra.flags & RegisterFlag.Def);
    if (!readsExec) return undefined;
  }
  return operands[0].register;
}

/** The instruction without its claims that these registers are dead after it. */
export function stillLive(instruction: Instruction, live: ReadonlyRegisterSet): Instruction {
  let { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind !== "physical" || !(operand.flags & LAST_MENTION) || !live.hasAny(operand.register))
      continue;
    operands = operands.with(at, withFlags(operand, operand.flags & ~LAST_MENTION));
  }
  return operands === instruction.operands ? instruction : withOperands(instruction, operands);
}

/** Names each dword that is live in whole or in part, and SCC. */
export function liveInList({ registers, scc }: AmdgpuTarget, live: ReadonlyRegisterSet): LiveIn[] {
  const named = live
    .units()
    .flatMap((unit) =>
      unit === scc.unit
        ? scc
        : (registers.registerAt(unit - (unit % UNITS_PER_DWORD), UNITS_PER_DWORD) ?? []),
    );
  return Array.from(new Set(named), (register) => ({ register, partMask: undefined }));
}
