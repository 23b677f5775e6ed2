import { RegisterTable } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { REGISTERS } from "../tables/registers.ts";

/** A 32-bit register is two units. */
export const UNITS_PER_DWORD = 2;
export const DWORD_BYTES = 4;

let table: RegisterTable | undefined;

/** The registers of the architecture. Every CPU shares these objects. */
export function registerTable(): RegisterTable {
  return (table ??= new RegisterTable(REGISTERS));
}

/** The first dword of the flat space that a register has a part in. */
export function firstDword({ unit }: PhysicalRegister): number {
  return (unit / UNITS_PER_DWORD) | 0;
}

/** One past the last. */
export function endDword({ unit, width }: PhysicalRegister): number {
  return ((unit + width + UNITS_PER_DWORD - 1) / UNITS_PER_DWORD) | 0;
}
