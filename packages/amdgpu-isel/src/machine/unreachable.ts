import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  isPhi,
  mapInstructions,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";

/** Removes the blocks that the entry does not reach, and what phis take from them. */
export function removeUnreachableBlocks(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.blocks.length <= 1) return fn;
  const { reversePostorder } = controlFlow(fn);
  if (reversePostorder.length === fn.blocks.length) return fn;
  const reached = new Set(reversePostorder.map((index) => fn.blocks[index].id));
  const isGone = (operand?: Operand): boolean => operand?.kind === "block" && !reached.has(operand.block);
  const trim = (phi: Instruction): Instruction =>
    withOperands(
      phi,
      phi.operands.filter((operand, at) => !isGone(operand) && !isGone(phi.operands.at(at + 1))),
    );
  const blocks = fn.blocks.filter(({ id }) => reached.has(id));
  return mapInstructions({ ...fn, blocks }, (each) => (isPhi(each) ? trim(each) : each));
}
