import { RegisterTable } from "@wavesmith/mir-core";
import { REGISTERS } from "../tables/registers.ts";

/** A 32-bit register is two units. */
export const UNITS_PER_DWORD = 2;
export const DWORD_BYTES = 4;

let table: RegisterTable | undefined;

/** The registers of the architecture. Every CPU shares these objects. */
export function registerTable(): RegisterTable {
  return (table ??= new RegisterTable(REGISTERS));
}
