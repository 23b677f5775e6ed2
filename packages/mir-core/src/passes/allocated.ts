/** Tells from a function's text whether register allocation has been at it, since MIR has no field for that. */
import { RegisterSet } from "@wavesmith/register-info";
import type { MachineFunction } from "../model/function.ts";
import { isInlineAsm } from "../model/inline-asm.ts";
import type { Instruction } from "../model/instruction.ts";
import { RegisterFlag } from "../model/operand.ts";
import { isDebug, isDef, isImplicit } from "../model/query.ts";
import type { Backend } from "./backend.ts";

/** Whether some or all of the function's values already have their registers or spill slots. */
export function isPartlyAllocated(fn: MachineFunction, backend: Backend): boolean {
  const code = fn.blocks.flatMap(({ instructions }) => instructions.filter((each) => !isDebug(each)));
  const operands = code.flatMap((each) => each.operands);
  return (
    !operands.some(({ kind }) => kind === "virtual") ||
    operands.some((each) => each.kind === "physical" && (each.flags & RegisterFlag.Renamable) !== 0) ||
    fn.stack.some(({ type }) => type === "spill-slot") ||
    passesValueInRegister(fn, code, backend)
  );
}

/**
 * Before allocation, a register that could be allocated only carries a value to or from a call, a
 * return or inline assembly, or is an implicit operand. It never leads from one plain operand to another.
 */
function passesValueInRegister(fn: MachineFunction, code: readonly Instruction[], backend: Backend): boolean {
  const reserved = backend.readableAnywhere(fn);
  const written = new RegisterSet(fn.target.registers.unitCount);
  for (const each of code) {
    const opcode = fn.target.opcode(each.opcode);
    const isFixed = opcode?.isCall === true || opcode?.isReturn === true || isInlineAsm(each);
    const registers = each.operands.filter((operand) => operand.kind === "physical");
    const isPlain = (operand: (typeof registers)[number]): boolean =>
      !isFixed && !isImplicit(operand) && !reserved.hasAny(operand.register);
    if (registers.some((use) => !isDef(use) && isPlain(use) && written.hasAny(use.register))) return true;
    for (const definition of registers.filter(isDef)) {
      if (isPlain(definition)) written.add(definition.register);
      else written.delete(definition.register);
    }
  }
  return false;
}
