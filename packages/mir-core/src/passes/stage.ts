/** The ends of register allocation: what a function must be like before it, and is like after. */
import { unsupported } from "@wavesmith/diagnostics";
import { mapOperands, NO_REGISTER } from "../model/build.ts";
import { mapInstructions, updateFunction } from "../model/edit.ts";
import type { MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import type { Opcode } from "../model/opcode.ts";
import { describe, isDebug, locate } from "../model/query.ts";

const SSA_OPCODES = new Set(["PHI", "REG_SEQUENCE", "INSERT_SUBREG", "EXTRACT_SUBREG"]);

/** Whether the function's registers are allocated and its frame is lowered. */
export function isFramed({ frame, blocks }: MachineFunction): boolean {
  const isAbstract = (each: Instruction): boolean =>
    each.operands.some(({ kind }) => kind === "virtual" || kind === "stack") && !isDebug(each);
  return (
    frame.isCalleeSavedInfoValid &&
    frame.maxCallFrameSize !== undefined &&
    !blocks.some(({ instructions }) => instructions.some(isAbstract))
  );
}

/** Says why one of the target's own opcodes should be gone before register allocation, if it should. */
type TargetReason = (opcode: string) => string | undefined;

/** The first instruction that needs a pass from before register allocation, and why. */
export function findEarlyInstruction(
  fn: MachineFunction,
  targetReason?: TargetReason,
): { readonly instruction: Instruction; readonly reason: string } | undefined {
  const ready = new Set<string>();
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      if (ready.has(each.opcode)) continue;
      const reason = targetReason?.(each.opcode) ?? whyTooEarly(describe(fn.target, each.opcode));
      if (reason !== undefined) return { instruction: each, reason };
      ready.add(each.opcode);
    }
  }
  return undefined;
}

/** Throws if the function still needs passes that come before register allocation. */
export function refuseEarlyStages(fn: MachineFunction, targetReason?: TargetReason): void {
  const early = findEarlyInstruction(fn, targetReason);
  if (!early) return;
  throw unsupported({
    message: `'${fn.name}' is not ready for register allocation: ${early.reason}`,
    location: locate(fn, early.instruction),
    hint: "make the MIR with llc -stop-before=greedy",
  });
}

function whyTooEarly({ name, isGeneric }: Opcode): string | undefined {
  if (isGeneric) return `${name} has not been selected`;
  return SSA_OPCODES.has(name) ? `${name} belongs to SSA form` : undefined;
}

/** Forgets the virtual registers, once every bank is allocated. Throws if an instruction still needs one. */
export function finishAllocation<Info>(fn: MachineFunction<Info>): MachineFunction<Info> {
  const rewritten = mapInstructions(fn, (each) => withoutVirtualOperands(fn, each));
  return updateFunction<Info>({ ...rewritten, virtualRegisters: [], registerOrder: undefined }, (draft) => {
    draft.properties.isSSA = false;
    draft.properties.noVRegs = true;
    for (const liveIn of draft.liveIns) liveIn.virtual = undefined;
  });
}

/** What is still virtual now is a variable that was never in a register, or has no bank to go to. */
function withoutVirtualOperands(fn: MachineFunction, instruction: Instruction): Instruction {
  const { operands } = instruction;
  let at = 0;
  while (at < operands.length && operands[at].kind !== "virtual") at++;
  const left = at < operands.length ? operands[at] : undefined;
  if (left?.kind !== "virtual") return instruction;
  if (isDebug(instruction))
    return mapOperands(instruction, (each) => (each.kind === "virtual" ? NO_REGISTER : each));
  const className = fn.virtualRegisters[left.register]?.class?.name ?? "_";
  throw unsupported({
    message: `%${left.register} has the class ${className}, which no register can be allocated for at this stage`,
    location: locate(fn, instruction),
    hint: "run the allocator from its start, with -start-before=greedy",
  });
}
