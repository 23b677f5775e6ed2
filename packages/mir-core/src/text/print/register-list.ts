/** Prints a function's `registers:` list. */
import type { MachineFunction, VirtualRegister } from "../../model/function.ts";
import type { WriteContext } from "../dialect.ts";
import { registerEntry } from "../fields/registers.ts";
import { WRAP_COLUMN, writeItems } from "../yaml/write.ts";
import { printKind } from "./values.ts";

/** The registers that get an entry, in order. */
export function listedRegisters(fn: MachineFunction): number[] {
  const { virtualRegisters: registers, registerOrder } = fn;
  const order = registerOrder ? new Set([...registerOrder, ...registers.keys()]) : registers.keys();
  const listed: number[] = [];
  let shownInBody: ReadonlySet<number> | undefined;
  for (const number of order) {
    const register = registers.at(number);
    if (!register) continue;
    // llc numbers registers as it meets them, and a named one cannot be listed. So that the
    // numbers stay the same, those that came after a named one are left to the body too.
    if (register.name !== undefined) shownInBody ??= registersInBody(fn);
    const canWait = isPlain(register) && shownInBody?.has(number);
    if (register.name === undefined && !canWait) listed.push(number);
  }
  return listed;
}

/** The registers whose class the body gives: all that it mentions, as the printer sees to. */
function registersInBody({ blocks }: MachineFunction): Set<number> {
  const operands = blocks.flatMap(({ instructions }) => instructions.flatMap((each) => each.operands));
  return new Set(operands.flatMap((operand) => (operand.kind === "virtual" ? operand.register : [])));
}

function isPlain({ preferred, flags }: VirtualRegister): boolean {
  return preferred === undefined && flags.length === 0;
}

export function printRegisterEntry(id: number, register: VirtualRegister, context: WriteContext): string {
  const kind = printKind(register);
  if (isPlain(register)) {
    const head = `  - { id: ${id}, class: ${kind}`;
    if (context.simplify) return `${head} }\n`;
    const middle = `${head}, preferred-register: '', `;
    if (middle.length <= WRAP_COLUMN) return `${middle}flags: [  ] }\n`;
  }
  const entry = { id, class: kind, "preferred-register": register.preferred, flags: register.flags };
  return writeItems([registerEntry.write(entry, context)], "  ");
}
