/**
 * Runs interleaved computations one after another, where they do not fit in the VGPRs side by side.
 *
 * Code for a wide vector does each operation for every element before the next, so no choice of
 * spills can help: all the elements' values are in use all the time. Here a long stretch is cut into
 * dependency slices. From the last result to the first, each takes all that it depends on and that no slice
 * has yet. Within a slice the order stays as it was scheduled.
 *
 * Invariant: no instruction is in an earlier slice than one that it depends on. The new order is
 * kept only if it would save much of the reloading, so code that fits is never touched.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isInsideBundle,
  mapBlocks,
  withInstructions,
  type Instruction,
} from "@wavesmith/mir-core";
import { Subranges } from "@wavesmith/mir-core/internal";
import { overlaps } from "@wavesmith/register-info";
import { poolOf } from "../pools.ts";
import { Dependencies, NONE } from "./dependencies.ts";
import { countReloads } from "./reloads.ts";

/** A shorter stretch has too little to gain. */
const SHORTEST_STRETCH = 512;
/** The new order must leave no more than this share of the reloads. */
const WORTHWHILE_SHARE = 0.5;
/** What a result adds joins the slice that feeds it if it is less than this share of that slice. */
const LOOSE_END_SHARE = 0.5;

/** Pure, though the tables do not call them rematerializable. The checker must know each as pure too. */
const ALSO_PURE = new Set([
  "COPY",
  "IMPLICIT_DEF",
  "V_MOV_B64_PSEUDO",
  "V_ADD_CO_U32_e64",
  "V_ADDC_U32_e64",
  "V_SUB_CO_U32_e64",
  "V_SUBB_U32_e64",
  "V_SUBREV_CO_U32_e64",
  "V_SUBBREV_U32_e64",
  "V_LSHL_ADD_U64_e64",
  "V_MAD_U64_U32_e64",
  "V_MAD_U64_U32_gfx11_e64",
]);

export function serializeSlices(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  let dwords: Subranges | undefined;
  return mapBlocks(fn, (block) => {
    const { instructions } = block;
    if (instructions.length < SHORTEST_STRETCH) return block;
    const result = instructions.slice();
    for (let start = 0, end = 0; start < instructions.length; start = ++end) {
      let length = 0;
      for (; end < instructions.length && !isBarrier(target, instructions[end]); end++) {
        if (!isDebug(instructions[end])) length++;
      }
      if (length < SHORTEST_STRETCH) continue;
      dwords ??= new Subranges(fn, UNITS_PER_DWORD);
      betterOrder(fn, dwords, instructions.slice(start, end))?.forEach((node, place) => {
        result[start + place] = instructions[start + node];
      });
    }
    return withInstructions(block, result);
  });
}

/** Whether nothing may move across the instruction. */
function isBarrier(target: AmdgpuTarget, instruction: Instruction): boolean {
  if (isInsideBundle(instruction) || instruction.opcode === "BUNDLE") return true;
  if (isDebug(instruction)) return false;
  const { isTerminator, isCall, hasSideEffects, isVariadic } = target.describe(instruction.opcode);
  if (isTerminator || isCall || hasSideEffects || isVariadic) return true;
  const { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind !== "physical") continue;
    // Arguments and results would hold their registers for longer.
    if (instruction.opcode === "COPY") return true;
    const { register } = operand;
    if (isDef(operand) && (overlaps(register, target.exec) || register.name === "mode")) return true;
  }
  return false;
}

/** Whether only its virtual registers tie the instruction to others between two barriers. */
function isPure(target: AmdgpuTarget, { opcode, operands }: Instruction): boolean {
  const { mayLoad, mayStore, isConvergent, isRematerializable } = target.describe(opcode);
  const computes = isRematerializable || ALSO_PURE.has(opcode) || opcode.startsWith("V_CMP_");
  if (!computes || mayLoad || mayStore || isConvergent) return false;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind !== "physical" || overlaps(operand.register, target.exec)) continue;
    const { name } = operand.register;
    if (name !== "mode" && !name.startsWith("sgpr_null")) return false;
  }
  return true;
}

function betterOrder(
  fn: AmdgpuFunction,
  dwords: Subranges,
  code: readonly Instruction[],
): Int32Array | undefined {
  const target = amdgpu(fn);
  const registers = poolOf(fn, target.banks.vgpr).order.length;
  const dependencies = new Dependencies(fn, dwords, code, (each) => isPure(target, each));
  const given = new Int32Array(code.length).map((_, node) => node);
  const reloads = countReloads(dependencies, given, registers);
  if (reloads === 0) return undefined;
  const slices = findSlices(dependencies, code);
  const order = given.sort((a, b) => slices[a] - slices[b] || a - b);
  return countReloads(dependencies, order, registers) <= reloads * WORTHWHILE_SHARE ? order : undefined;
}

/** For each instruction, the number of its slice. */
function findSlices({ predecessors }: Dependencies, code: readonly Instruction[]): Int32Array {
  const { items, first } = predecessors;
  const slices = new Int32Array(code.length).fill(NONE);
  const sizes: number[] = [];
  for (let result = code.length - 1; result >= 0; result--) {
    if (slices[result] !== NONE || isDebug(code[result])) continue;
    const fresh = (slices[result] = sizes.length);
    const taken = [result];
    let feeder = NONE;
    for (const node of taken) {
      for (let at = first[node]; at < first[node + 1]; at++) {
        const slice = slices[items[at]];
        if (slice === NONE) {
          slices[items[at]] = fresh;
          taken.push(items[at]);
        } else if (slice !== fresh) feeder = Math.max(feeder, slice);
      }
    }
    if (feeder === NONE || taken.length >= sizes[feeder] * LOOSE_END_SHARE) sizes.push(taken.length);
    else for (const node of taken) slices[node] = feeder;
  }
  code.forEach((each, node) => {
    if (isDebug(each) && first[node] < first[node + 1]) slices[node] = slices[items[first[node]]];
  });
  return slices;
}
