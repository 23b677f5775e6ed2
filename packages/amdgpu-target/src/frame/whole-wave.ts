/**
 * A whole-wave function runs its body in every lane. Its prologue and epilogue run under the
 * caller's exec like any other's, so the switch comes just after the one and just before the other.
 */
import { physicalAt, waveSized } from "@wavesmith/amdgpu-machine";
import { withOperands, type Instruction } from "@wavesmith/mir-core";
import type { Emitter } from "./emitter.ts";
import { saveExec } from "./exec.ts";

const SET_UP = "SI_WHOLE_WAVE_FUNC_SETUP";

/** Each takes the caller's exec as its first operand, and is otherwise the plain exit. */
const PLAIN_EXITS = new Map([
  ["SI_WHOLE_WAVE_FUNC_RETURN", "SI_RETURN"],
  ["SI_TCRETURN_GFX_WholeWave", "SI_TCRETURN_GFX"],
]);

export function isWholeWavePseudo({ opcode }: Instruction): boolean {
  return opcode === SET_UP || PLAIN_EXITS.has(opcode);
}

export function lowerWholeWavePseudo(out: Emitter, instruction: Instruction): void {
  const plain = PLAIN_EXITS.get(instruction.opcode);
  if (plain === undefined) saveExec(out, physicalAt(instruction, 0).register);
  else out.site.emitOwn(withOperands(instruction, instruction.operands.slice(1), plain));
}

export function restoreCallerExec(out: Emitter, exit: Instruction): void {
  if (!PLAIN_EXITS.has(exit.opcode)) return;
  out.op(waveSized(out.target, "S_MOV"), out.target.exec, physicalAt(exit, 0).register);
}
