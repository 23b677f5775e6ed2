/** Prints a function's `registers:` list. */
import type { MachineFunction, VirtualRegister } from "../../model/function.ts";
import type { WriteContext } from "../dialect.ts";
import { registerEntry } from "../fields/registers.ts";
import { WRAP_COLUMN, writeItems } from "../yaml/write.ts";
import { printKind, printVirtualRegister } from "./values.ts";

/** Only `registers:` can hold a hint or flags, and it cannot list a name. So such a register goes by its number. */
export function withListableRegisters<Info>(fn: MachineFunction<Info>): MachineFunction<Info> {
  const needsNumber = (register: VirtualRegister | undefined): register is VirtualRegister =>
    register?.name !== undefined && !isPlain(register);
  if (!fn.virtualRegisters.some(needsNumber)) return fn;
  const virtualRegisters = fn.virtualRegisters.map((each) =>
    needsNumber(each) ? { ...each, name: undefined } : each,
  );
  return { ...fn, virtualRegisters };
}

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

export function printRegisterEntries(listed: readonly number[], context: WriteContext): string {
  const lines: string[] = [];
  for (const id of listed) {
    const register = context.fn.virtualRegisters[id];
    if (register) lines.push(printEntry(id, register, context));
  }
  return lines.join("");
}

/** Nearly every entry has no flags and a short start, and those are spelled here, far faster than by the codec. */
function printEntry(id: number, register: VirtualRegister, context: WriteContext): string {
  const { flags } = register;
  // A pass may have removed the register that this one preferred.
  const isStale = typeof register.preferred === "number" && !context.fn.virtualRegisters[register.preferred];
  const preferred = isStale ? undefined : register.preferred;
  const kind = printKind(register);
  const head = `  - { id: ${id}, class: ${kind}`;
  if (flags.length > 0 || head.length + ", ".length > WRAP_COLUMN) {
    const entry = { id, class: kind, "preferred-register": preferred, flags };
    return writeItems([registerEntry.write(entry, context)], "  ");
  }
  if (context.simplify && preferred === undefined) return `${head} }\n`;
  const hint =
    typeof preferred === "number"
      ? printVirtualRegister(context.fn, preferred)
      : preferred
        ? `$${preferred.name}`
        : "";
  const line = `${head}, preferred-register: '${hint}'`;
  if (context.simplify) return `${line} }\n`;
  return line.length + ", ".length > WRAP_COLUMN
    ? `${line}, \n      flags: [  ] }\n`
    : `${line}, flags: [  ] }\n`;
}
