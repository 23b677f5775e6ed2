/**
 * Joins the moves into the two halves of an aligned pair of VGPRs, on a CPU that moves both in the time of one.
 *
 * One walk over each block. A move looks back a short way for the other half's, which sinks to it or else draws it up.
 * No instruction passes one that it shares a register with, unless both only read it.
 */
import {
  amdgpu,
  areIndependent,
  assemble,
  mentions,
  packedMove,
  registerOf,
  UNITS_PER_DWORD,
  writes,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
  type Argument,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isInsideBundle,
  mapBlocks,
  RegisterFlag,
  withInstructions,
  withOperands,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import { withoutKills } from "@wavesmith/mir-core/internal";
import { indexInBank, overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import { isInline } from "./literals.ts";
import { rolesOf } from "./pairing/roles.ts";

/** How many instructions may lie between the two. */
const REACH = 24;
const LARGEST_INLINE = 64;

interface Move {
  readonly instruction: Instruction;
  readonly to: PhysicalRegister;
  /** A number is an inline constant. */
  readonly from: PhysicalRegister | number;
}

export const widenMoves: Pass<AmdgpuFunctionInfo> = {
  name: "amdgpu-widen-moves",
  run(fn) {
    const target = amdgpu(fn);
    if (!target.hasOpcode("V_PK_MOV_B32")) return fn;
    return mapBlocks(fn, (block) => {
      const code: Instruction[] = [];
      for (const each of block.instructions) {
        const move = moveOf(target, each);
        if (!move || !join(target, code, move)) code.push(each);
      }
      return withInstructions(block, code);
    });
  },
};

function moveOf({ banks }: AmdgpuTarget, instruction: Instruction): Move | undefined {
  const { opcode, operands } = instruction;
  if (opcode !== "V_MOV_B32_e32" || isInsideBundle(instruction)) return undefined;
  if (operands.some((each, at) => at > 0 && each.kind === "physical" && isDef(each))) return undefined;
  const [to, source] = [registerOf(operands[0]), operands[1]];
  if (!to) return undefined;
  if (source.kind === "immediate")
    return isInline(Number(source.value) | 0)
      ? { instruction, to, from: Number(source.value) | 0 }
      : undefined;
  if (source.kind !== "physical" || source.flags & RegisterFlag.Undef) return undefined;
  const { bank, name } = source.register;
  return bank === banks.vgpr || name.startsWith("sgpr")
    ? { instruction, to, from: source.register }
    : undefined;
}

/** Joins a move with one near the end of the code so far. */
function join(target: AmdgpuTarget, code: Instruction[], second: Move): boolean {
  const both = pairOf(target, second.to);
  const at = both ? lastIndex(target, code, (each) => writes(each, both)) : -1;
  const first = at < 0 ? undefined : moveOf(target, code[at]);
  if (!both || !first || first.to === second.to || mentions(second.instruction, first.to)) return false;
  const passed = code.slice(at + 1);
  const canPass = ({ instruction }: Move): boolean =>
    passed.every((each) => areIndependent(each, instruction));
  const sinks = canPass(first);
  if (!sinks && !canPass(second)) return false;
  const [low, high] = first.to.unit < second.to.unit ? [first, second] : [second, first];
  // The wide move reads whole pairs, and must not come to wait for what neither move waited for there.
  const sources = [low.from, high.from];
  const extra = sources.flatMap((each) => (typeof each === "number" ? [] : (siblingOf(target, each) ?? [])));
  const early = sinks || typeof second.from === "number" ? [] : [second.from];
  if (
    [...extra.filter((each) => !sources.includes(each)), ...early].some((each) => isSlow(target, code, each))
  )
    return false;
  const wide = wideMove(target, both, low.from, high.from);
  if (!wide) return false;

  const kept = [first, second].flatMap(({ instruction }) => withoutKills(instruction).operands.slice(2));
  const operands = [...new Set(kept)].filter((each) => registerOf(each) !== target.exec);
  const joined = withOperands(first.instruction, [...wide.operands, ...operands], wide.opcode);
  const late = passed.filter((each) => !sinks || describes(each, first.to));
  const before = passed.filter((each) => !late.includes(each));
  code.splice(at, Infinity, ...before.map(withoutKills), joined, ...late);
  return true;
}

function describes(instruction: Instruction, register: PhysicalRegister): boolean {
  return (
    isDebug(instruction) &&
    instruction.operands.some((each) => each.kind === "physical" && overlaps(each.register, register))
  );
}

/** The place of the last instruction that fits, within reach and after any that nothing may pass; or -1. */
function lastIndex(
  target: AmdgpuTarget,
  code: readonly Instruction[],
  fits: (each: Instruction) => boolean,
): number {
  for (let at = code.length - 1, left = REACH; at >= 0 && left >= 0; at--) {
    const each = code[at];
    if (isDebug(each)) continue;
    if (isInsideBundle(each) || rolesOf(target, each.opcode).isFence) break;
    if (fits(each)) return at;
    left--;
  }
  return -1;
}

/** Whether a load or a matrix instruction may still be writing the register. */
function isSlow(target: AmdgpuTarget, code: readonly Instruction[], register: PhysicalRegister): boolean {
  const at = lastIndex(target, code, (each) => mentions(each, register));
  if (at < 0 || !writes(code[at], register)) return false;
  const opcode = target.describe(code[at].opcode);
  return opcode.mayLoad || opcode.is("MAI");
}

/** The aligned pair that holds a dword. */
function pairOf({ registers }: AmdgpuTarget, dword: PhysicalRegister): PhysicalRegister | undefined {
  return registers.registerAt(dword.unit - halfOf(dword) * UNITS_PER_DWORD, 2 * UNITS_PER_DWORD);
}

function halfOf(dword: PhysicalRegister): number {
  return indexInBank(dword) % 2;
}

function siblingOf({ registers }: AmdgpuTarget, dword: PhysicalRegister): PhysicalRegister | undefined {
  return registers.registerAt(
    dword.unit + (halfOf(dword) === 0 ? UNITS_PER_DWORD : -UNITS_PER_DWORD),
    UNITS_PER_DWORD,
  );
}

function wideMove(
  target: AmdgpuTarget,
  to: PhysicalRegister,
  low: Move["from"],
  high: Move["from"],
): Instruction | undefined {
  const [first, second] = [low, high].map((each): Argument | undefined =>
    typeof each === "number" ? each : pairOf(target, each),
  );
  if (first === undefined || second === undefined) return undefined;
  const [lowPick, highPick] = [low, high].map((each) => (typeof each === "number" ? 0 : halfOf(each)));
  const isWhole =
    typeof low === "number"
      ? low >= 0 && low <= LARGEST_INLINE && high === 0
      : first === second && lowPick < highPick;
  if (isWhole && target.hasOpcode("V_MOV_B64_e32")) return assemble(target, "V_MOV_B64_e32", [to, first]);
  // The constant bus carries one pair of SGPRs.
  const areScalar = [low, high].every((each) => typeof each !== "number" && each.bank !== target.banks.vgpr);
  if (areScalar && first !== second) return undefined;
  return packedMove(target, to, [first, lowPick], [second, highPick]);
}
