/** How AMDGPU code switches lanes on and off: by writing exec. */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDef, type Block, type Instruction } from "@wavesmith/mir-core";
import type { LaneModel, MaskChange } from "@wavesmith/regalloc-spill";
import { overlaps } from "@wavesmith/register-info";

const ALWAYS_NARROWS = /^(S_AND_SAVEEXEC_B(32|64)|V_CMPX_\w+?)(_term)?$/;
const ALWAYS_WIDENS = /^S_OR_SAVEEXEC_B(32|64)$/;
/** These narrow, or widen, when their first source is exec itself. */
const NARROWS_ITS_SOURCE = /^S_AND(N2)?_B(32|64)(_term)?$/;
const WIDENS_ITS_SOURCE = /^S_OR_B(32|64)(_term)?$/;

export function opensWholeWave({ opcode }: Instruction): boolean {
  return opcode === "ENTER_STRICT_WWM" || opcode === "ENTER_STRICT_WQM";
}

export function closesWholeWave({ opcode }: Instruction): boolean {
  return opcode === "EXIT_STRICT_WWM" || opcode === "EXIT_STRICT_WQM";
}

export function laneModel(target: AmdgpuTarget): LaneModel {
  return {
    mask: target.register("exec"),
    maskChange: (instruction) => maskChange(target, instruction),
    skipTarget,
  };
}

function maskChange({ exec }: AmdgpuTarget, instruction: Instruction): MaskChange | undefined {
  const { opcode, operands } = instruction;
  const written = operands.findIndex(
    (each) => each.kind === "physical" && isDef(each) && overlaps(each.register, exec),
  );
  // `%0 = COPY $exec, implicit-def $exec` only keeps vector code from being scheduled across it.
  if (written < 0 || (opcode === "COPY" && written > 0)) return undefined;
  if (opensWholeWave(instruction)) return "opens-whole-wave";
  if (closesWholeWave(instruction)) return "closes-whole-wave";
  const source = operands.at(1);
  const startsFromExec = written === 0 && source?.kind === "physical" && source.register === exec;
  if (ALWAYS_NARROWS.test(opcode) || (startsFromExec && NARROWS_ITS_SOURCE.test(opcode))) return "narrows";
  if (ALWAYS_WIDENS.test(opcode) || (startsFromExec && WIDENS_ITS_SOURCE.test(opcode))) return "widens";
  return "sets";
}

function skipTarget({ instructions, successors }: Block): number | undefined {
  const branch = instructions.findLast(({ opcode }) => opcode.startsWith("S_CBRANCH_"));
  const taken = branch?.operands.at(0);
  if (taken?.kind !== "block" || successors.length !== 2) return undefined;
  if (branch?.opcode === "S_CBRANCH_EXECZ") return taken.block;
  if (branch?.opcode === "S_CBRANCH_EXECNZ")
    return successors.find(({ block }) => block !== taken.block)?.block;
  return undefined;
}
