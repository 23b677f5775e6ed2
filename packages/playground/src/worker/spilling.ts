/** Tells which pass spilled, from the function before and after it. */
import type { Instruction, MachineFunction, Operand, PassEvent } from "@wavesmith/mir-core";

export function isAllocation({ label }: PassEvent): boolean {
  return label.startsWith("greedy");
}

/** A spill goes to a new slot of the stack or, with no slot, by a new copy to a spare AGPR. */
export function hasSpilled(event: PassEvent): boolean {
  const { before, after } = event;
  if (before === after) return false;
  return (
    storesToNewSlot(before, after) || (isAllocation(event) && copiesToAgprs(after) > copiesToAgprs(before))
  );
}

function storesToNewSlot(before: MachineFunction, after: MachineFunction): boolean {
  const slots = new Set(after.stack.filter(({ type }) => type === "spill-slot").map(({ id }) => id));
  for (const { id } of before.stack) slots.delete(id);
  const storesThere = ({ memory }: Instruction): boolean =>
    memory.some(
      ({ stores, pointer }) =>
        stores && pointer?.kind === "stack" && !pointer.fixed && slots.has(pointer.object),
    );
  return slots.size > 0 && after.blocks.some(({ instructions }) => instructions.some(storesThere));
}

/** Those that may come from a VGPR, and must go to an AGPR. */
function copiesToAgprs(fn: MachineFunction): number {
  const banksOf = (operand: Operand): string[] => {
    if (operand.kind === "physical") return [operand.register.bank.name];
    const banks =
      operand.kind === "virtual" ? fn.virtualRegisters[operand.register]?.class?.banks : undefined;
    return banks?.map(({ name }) => name) ?? [];
  };
  const crosses = ({ opcode, operands: [to, from] }: Instruction): boolean =>
    opcode === "COPY" && banksOf(to).join() === "agpr" && banksOf(from).includes("vgpr");
  return fn.blocks.reduce((count, { instructions }) => count + instructions.filter(crosses).length, 0);
}
