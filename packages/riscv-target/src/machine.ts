/** The registers and opcodes. The tables are loaded when first used, so other targets' users pay nothing. */
import { OpcodeTable, ProcessorTable, RegisterTable, type Opcode } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { OPCODES } from "./tables/opcodes.ts";
import { PROCESSORS } from "./tables/processors.ts";
import { REGISTERS } from "./tables/registers.ts";

/** The size of an `x` register and of an address. */
export const WORD_BYTES = 8;

/** The numbers of the `x` registers that have a job, under their names in assembly. */
export const X = { zero: 0, ra: 1, sp: 2, gp: 3, tp: 4, t0: 5, t1: 6, fp: 8, s1: 9 } as const;

let registers: RegisterTable | undefined;
let opcodes: OpcodeTable | undefined;
let processors: ProcessorTable | undefined;
const decoded = new Map<string, Opcode>();

export function registerTable(): RegisterTable {
  return (registers ??= new RegisterTable(REGISTERS()));
}

export function opcodeTable(): OpcodeTable {
  return (opcodes ??= new OpcodeTable(OPCODES(), registerTable(), 0));
}

export function processorTable(): ProcessorTable {
  return (processors ??= new ProcessorTable(PROCESSORS()));
}

/** The same object each time. */
export function opcodeNamed(name: string): Opcode | undefined {
  const opcode = decoded.get(name) ?? opcodeTable().decode(name)?.opcode;
  if (opcode) decoded.set(name, opcode);
  return opcode;
}

/** An integer register. */
export function x(index: number): PhysicalRegister {
  return registerNamed(`x${index}`);
}

/** A floating-point register, all 64 bits of it. */
export function f(index: number): PhysicalRegister {
  return registerNamed(`f${index}_d`);
}

function registerNamed(name: string): PhysicalRegister {
  const register = registerTable().register(name);
  if (!register) throw new Error(`RISC-V has no register ${name}`);
  return register;
}

/** Whether the opcode is a load or a store, whose operands are the data, a base and an offset. */
export function isLoadOrStore(opcode: string): boolean {
  return /^F?[LS][BHWD]U?$/.test(opcode);
}
