/** Where each AMDGPU register sits in the space of units. */
import { UNIT_BITS } from "@wavesmith/register-info";
import type { Place, RegisterLayout } from "../pack-registers.ts";
import type { RawMachine } from "../reader.ts";

const DWORD = 2;

/** How many registers each bank has room for, in the order of the banks. */
const BANK_SIZES = { sgpr: 128, vgpr: 1024, agpr: 256 } as const;
const SGPRS = 0;
const VGPRS = SGPRS + BANK_SIZES.sgpr * DWORD;
const AGPRS = VGPRS + BANK_SIZES.vgpr * DWORD;
const SPECIALS = AGPRS + BANK_SIZES.agpr * DWORD;

/** The first unit of each numbered family, and of the scalar registers that keep their hardware numbers. */
const FIRST_UNITS = new Map([
  ["sgpr", SGPRS],
  ["vgpr", VGPRS],
  ["agpr", AGPRS],
  ...Object.entries({ vcc_lo: 106, vcc_hi: 107, ttmp: 108, m0: 124, exec_lo: 126, exec_hi: 127 }).map(
    ([name, index]): [string, number] => [name, SGPRS + index * DWORD],
  ),
]);

const FIXED_HALF = /^(?:(sgpr|vgpr|agpr|ttmp)(\d+)|(vcc_lo|vcc_hi|m0|exec_lo|exec_hi))_(lo|hi)16$/;

/** These are 64 bits wide, though only their low halves have names. */
const APERTURE = /^src_(private|shared)_(base|limit)$/;

export function amdgpuLayout(machine: RawMachine): RegisterLayout {
  const { registers } = machine;
  const leavesOf = (number: number): readonly number[] =>
    registers[number].leaves.length > 0 ? registers[number].leaves : [number];
  const widths = registers.map((_, number) => widthOf(machine, number));
  const leafUnits = registers.map(({ name }) => fixedUnit(name));
  // Widest first, so that the pieces of a register get adjacent units.
  const widestFirst = [...registers.keys()].slice(1).sort((a, b) => widths[b] - widths[a]);
  let nextUnit = SPECIALS;
  for (const number of widestFirst) {
    const leaves = leavesOf(number);
    if (leafUnits[leaves[0]] !== undefined) continue;
    leaves.forEach((leaf, offset) => (leafUnits[leaf] = nextUnit + offset));
    nextUnit += Math.max(widths[number], DWORD);
  }
  const places = registers.map(({ name }, number): Place => {
    const units = leavesOf(number).map((leaf) => leafUnits[leaf] ?? 0);
    if (units.some((unit, offset) => unit !== units[0] + offset))
      throw new Error(`${name} is not one run of units`);
    return { unit: units[0], width: widths[number] };
  });
  const bank = (name: string, firstUnit: number, end: number): RegisterLayout["banks"][number] => ({
    name,
    firstUnit,
    unitCount: end - firstUnit,
    registerWidth: DWORD,
  });
  const banks = [
    bank("sgpr", SGPRS, VGPRS),
    bank("vgpr", VGPRS, AGPRS),
    bank("agpr", AGPRS, SPECIALS),
    bank("special", SPECIALS, nextUnit),
  ];
  return { banks, places, specialBank: "special" };
}

function fixedUnit(name: string): number | undefined {
  const match: readonly (string | undefined)[] | null = FIXED_HALF.exec(name);
  if (!match) return undefined;
  const [, family, index = "0", single, half] = match;
  return (FIRST_UNITS.get(family ?? single ?? "") ?? 0) + Number(index) * DWORD + (half === "hi" ? 1 : 0);
}

function widthOf({ registers, classes }: RawMachine, number: number): number {
  const { name, leaves } = registers[number];
  if (APERTURE.test(name)) return 2 * DWORD;
  if (leaves.length > 0) return leaves.length;
  if (/_(lo|hi)16$/.test(name)) return 1;
  const holder = classes.findLast(({ members }) => members.includes(number));
  return holder ? Math.ceil(holder.bits / UNIT_BITS) : DWORD;
}
