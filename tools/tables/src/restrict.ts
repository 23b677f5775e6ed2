import type { RawMachine, RawOpcode } from "./reader.ts";

/**
 * The machine with only some of its registers, and only the opcodes that can do without the rest.
 * Classes keep their numbers, which inline assembly refers to, though some are left empty.
 */
export function restrictTo(machine: RawMachine, keeps: (register: string) => boolean): RawMachine {
  const kept = [...machine.registers.keys()].filter((old) => old === 0 || keeps(machine.registers[old].name));
  const numbers = new Map(kept.map((old, number) => [old, number]));
  const renumber = (list: readonly number[]): number[] => list.flatMap((old) => numbers.get(old) ?? []);
  const classes = machine.classes.map((each) => ({ ...each, members: renumber(each.members) }));
  const isUsable = ({ operands, implicitDefs, implicitUses }: RawOpcode): boolean =>
    [...implicitDefs, ...implicitUses].every((old) => numbers.has(old)) &&
    operands.every((each) => each.class < 0 || each.byMode || classes[each.class].members.length > 0);
  return {
    ...machine,
    classes,
    registers: kept
      .map((old) => machine.registers[old])
      .map((each) => ({ ...each, leaves: renumber(each.leaves) })),
    masks: machine.masks.map((each) => ({ ...each, preserved: renumber(each.preserved) })),
    opcodes: machine.opcodes.filter(isUsable).map((each) => ({
      ...each,
      implicitDefs: renumber(each.implicitDefs),
      implicitUses: renumber(each.implicitUses),
    })),
  };
}
