/** Expands the pseudos that move a constant, or 64 bits at once. */
import {
  addedOperands,
  amdgpu,
  assemble,
  dwordsAt,
  immediateAt,
  packedMove,
  physicalAt,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  immediate,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { expandCopy, hasWideMove } from "./copies.ts";

const DWORD_BITS = 32n;
const HALVES = [0, 1];
/** The DPP controls that a 64-bit move accepts: the broadcasts within a row. */
const ROW_BROADCASTS = { first: 0x150, last: 0x15f };
const DPP_CONTROL_OPERAND = 3;

function dwordOf(value: number | bigint, half: number): number {
  return Number(BigInt.asIntN(Number(DWORD_BITS), BigInt(value) >> (BigInt(half) * DWORD_BITS)));
}

/** Whether a 64-bit operand can hold the value. A 32-bit literal is extended with zeros. */
function fitsWideOperand(target: AmdgpuTarget, value: number | bigint): boolean {
  return target.isInlineConstant(value, 64) || dwordOf(value, 1) === 0 || target.has("64-bit-literals");
}

function dwordMove(target: AmdgpuTarget, { bank }: PhysicalRegister): string {
  if (bank === target.banks.agpr) return "V_ACCVGPR_WRITE_B32_e64";
  return bank === target.banks.vgpr ? "V_MOV_B32_e32" : "S_MOV_B32";
}

export function expandDwordMove(fn: AmdgpuFunction, move: Instruction): Instruction[] {
  return [withOperands(move, move.operands, dwordMove(amdgpu(fn), physicalAt(move, 0).register))];
}

/** `S_MOV_B64_IMM_PSEUDO`, `V_MOV_B64_PSEUDO` and `AV_MOV_B64_IMM_PSEUDO`. */
export function expandWideMove(fn: AmdgpuFunction, move: Instruction): Instruction[] {
  const target = amdgpu(fn);
  const { register } = physicalAt(move, 0);
  const source = move.operands[1];
  if (source.kind === "physical") return expandCopy(fn, move);
  const isScalar = register.bank !== target.banks.vgpr && register.bank !== target.banks.agpr;
  const wide = isScalar ? "S_MOV_B64" : "V_MOV_B64_e32";
  if (source.kind !== "immediate") return [withOperands(move, move.operands, wide)];

  const isAlignedVgpr = target.describe("V_PK_MOV_B32").operands[0].class?.has(register) === true;
  if ((isScalar || (isAlignedVgpr && hasWideMove(target))) && fitsWideOperand(target, source.value)) {
    return [withOperands(move, move.operands, wide)];
  }
  const [low, high] = HALVES.map((half) => dwordOf(source.value, half));
  const isPacked =
    isAlignedVgpr && target.hasOpcode("V_PK_MOV_B32") && low === high && target.isInlineConstant(low);
  const [first, ...rest] = isPacked
    ? [packedMove(target, register, [low, 0], [low, 0])]
    : [low, high].map((value, half) =>
        assemble(target, dwordMove(target, register), [dwordsAt(target, register, half), value]),
      );
  return [withOperands(first, [...first.operands, ...addedOperands(target, move)]), ...rest];
}

export function expandWideDppMove(fn: AmdgpuFunction, move: Instruction): Instruction[] {
  const target = amdgpu(fn);
  const control = immediateAt(move, DPP_CONTROL_OPERAND);
  if (
    hasWideMove(target) &&
    target.has("dpp-64bit") &&
    control >= ROW_BROADCASTS.first &&
    control <= ROW_BROADCASTS.last
  ) {
    return [withOperands(move, move.operands, "V_MOV_B64_dpp")];
  }
  const halves = HALVES.map((half) => {
    const halfOf = (operand: Operand, index: number): Operand => {
      if (index >= DPP_CONTROL_OPERAND) return operand;
      if (operand.kind === "immediate") return immediate(dwordOf(operand.value, half));
      if (operand.kind !== "physical") return operand;
      return physical(
        dwordsAt(target, operand.register, half),
        operand.flags & (RegisterFlag.Def | RegisterFlag.Undef),
      );
    };
    return withOperands(move, move.operands.map(halfOf), "V_MOV_B32_dpp");
  });
  const source = move.operands[2];
  return source.kind === "physical" && physicalAt(move, 0).register.unit > source.register.unit
    ? halves.reverse()
    : halves;
}
