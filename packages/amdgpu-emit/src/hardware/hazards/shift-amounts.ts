/**
 * Keeps the amount of a 64-bit shift out of what may be the last VGPR that the wave was given: one that
 * ends a block of the allocation, where the function does not name the next.
 *
 * The amount goes into the result's low half if that is free. Otherwise its pair changes places with a
 * low pair for the length of the shift.
 */
import {
  amdgpu,
  assemble,
  physicalAt,
  registerOf,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { isDebug, physical, RegisterFlag, withOperands, type Instruction } from "@wavesmith/mir-core";
import { mapOperands } from "@wavesmith/mir-core/internal";
import { indexInBank, overlaps, RegisterSet } from "@wavesmith/register-info";
import { names } from "../facts.ts";
import { rewriteEach } from "../flow.ts";
import { control } from "../listing.ts";

const SHIFTS = new Set(["V_LSHLREV_B64_e64", "V_LSHRREV_B64_e64", "V_ASHRREV_I64_e64"]);
const [RESULT, AMOUNT, VALUE] = [0, 1, 2];
const BLOCK = 8;

export function moveShiftAmounts(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  let named: RegisterSet | undefined;
  const isAtRisk = ({ opcode, operands }: Instruction): boolean => {
    const amount = SHIFTS.has(opcode) ? registerOf(operands[AMOUNT]) : undefined;
    if (amount?.bank !== target.banks.vgpr || (indexInBank(amount) + 1) % BLOCK !== 0) return false;
    const next = target.registers.registerAt(amount.unit + amount.width, amount.width);
    return next?.bank !== amount.bank || !(named ??= namedRegisters(fn)).hasAny(next);
  };
  return rewriteEach(fn, ({ instructions }) =>
    instructions.some(isAtRisk)
      ? instructions.flatMap((each) => (isAtRisk(each) ? withSafeAmount(target, each) : each))
      : instructions,
  );
}

function namedRegisters({ blocks, target }: AmdgpuFunction): RegisterSet {
  const named = new RegisterSet(target.registers.unitCount);
  for (const instruction of blocks.flatMap(({ instructions }) => instructions)) {
    if (isDebug(instruction)) continue;
    for (const operand of instruction.operands) if (operand.kind === "physical") named.add(operand.register);
  }
  return named;
}

function withSafeAmount(target: AmdgpuTarget, shift: Instruction): Instruction[] {
  const result = physicalAt(shift, RESULT).register;
  if (names(shift.operands[VALUE], result)) return withSwappedPair(target, shift);
  const low = target.vgpr(indexInBank(result));
  const { register, flags } = physicalAt(shift, AMOUNT);
  return [
    assemble(target, "V_MOV_B32_e32", [low, physical(register, flags & RegisterFlag.Undef)]),
    withOperands(shift, shift.operands.with(AMOUNT, physical(low))),
  ];
}

function withSwappedPair(target: AmdgpuTarget, shift: Instruction): Instruction[] {
  const high = indexInBank(physicalAt(shift, AMOUNT).register) - 1;
  const low = overlaps(physicalAt(shift, RESULT).register, target.vgpr(0, 2)) ? 2 : 0;
  const swaps = (): Instruction[] =>
    [0, 1].map((half) => {
      const [a, b] = [target.vgpr(high + half), target.vgpr(low + half)];
      return assemble(target, "V_SWAP_B32", [
        a,
        b,
        physical(b, RegisterFlag.Undef),
        physical(a, RegisterFlag.Undef),
      ]);
    });
  const swapped = mapOperands(shift, (each, index) => {
    if (index > VALUE || each.kind !== "physical" || !overlaps(each.register, target.vgpr(high, 2)))
      return each;
    return physical(index === AMOUNT ? target.vgpr(low + 1) : target.vgpr(low, 2), each.flags, each.tiedTo);
  });
  // The low pair may still await a load.
  return [control("S_WAITCNT", 0), ...swaps(), swapped, ...swaps()];
}
