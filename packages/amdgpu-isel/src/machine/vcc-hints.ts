/**
 * Asks for vcc for the lane masks that live only from a compare or a carry to its uses nearby. Those
 * instructions then have a shorter encoding. Of masks whose lives overlap, the one that ends first wins.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, type Instruction } from "@wavesmith/mir-core";

interface Life {
  readonly block: number;
  readonly start: number;
  end: number;
}

export function hintVcc(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  const lives = findLives(fn, target);
  if (lives.size === 0) return fn;
  const virtualRegisters = fn.virtualRegisters.slice();
  let freeFrom = 0;
  for (const [register, { start, end }] of [...lives].sort(([, a], [, b]) => a.end - b.end)) {
    const known = virtualRegisters[register];
    if (start < freeFrom || !known || known.preferred !== undefined) continue;
    virtualRegisters[register] = { ...known, preferred: target.vcc };
    freeFrom = end;
  }
  return { ...fn, virtualRegisters };
}

/** The masks that stay within one block. */
function findLives({ blocks, virtualRegisters }: AmdgpuFunction, target: AmdgpuTarget): Map<number, Life> {
  const lives = new Map<number, Life>();
  const isMask = virtualRegisters.map((each) => each?.class?.has(target.vcc) === true);
  let time = 0;
  blocks.forEach(({ instructions }, block) => {
    for (const each of instructions) {
      if (isDebug(each)) continue;
      time++;
      const { operands } = each;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind !== "virtual" || !isMask[operand.register]) continue;
        const life = lives.get(operand.register);
        if (life?.block === block) life.end = time;
        else if (life) lives.delete(operand.register);
        else if (isDef(operand) && !operand.part && isShortWithVcc(target, each, at))
          lives.set(operand.register, { block, start: time, end: time });
      }
    }
  });
  return lives;
}

function isShortWithVcc(target: AmdgpuTarget, instruction: Instruction, result: number): boolean {
  const opcode = target.describe(instruction.opcode);
  return (
    opcode.operands.at(result)?.name === "sdst" && opcode.is("VALU") && opcode.related("e32") !== undefined
  );
}
