/** The spelling of types, names and numbers. */
import { quoteName } from "@wavesmith/llvm-ir";
import type { MachineFunction, VirtualRegister } from "../../model/function.ts";
import type { LowLevelType } from "../../model/low-level-type.ts";
import type { FloatOperand, IrLocal, StackOperand, SymbolOperand } from "../../model/operand.ts";
import { FLOAT_BITS, GENERIC } from "../keywords.ts";

const BARE_WORD = /^[-\w$.]+$/;
const DECIMAL_PLACES = 6;
const PART_MASK_DIGITS = 16;

export function printType({ bits, addressSpace, elements, scalable }: LowLevelType): string {
  const element = addressSpace === undefined ? `s${bits}` : `p${addressSpace}`;
  return elements === undefined ? element : `<${scalable ? "vscale x " : ""}${elements} x ${element}>`;
}

export function printVirtualRegister(fn: MachineFunction, register: number): string {
  return `%${fn.virtualRegisters[register]?.name ?? register}`;
}

/** What follows the colon in `%0:name`. */
export function printKind(register: VirtualRegister): string {
  return register.class?.name ?? register.bank ?? GENERIC;
}

/** Whether the name can follow a number and a dot, where there are no quotes. */
export function isBareWord(name: IrLocal | undefined): name is string {
  return typeof name === "string" && BARE_WORD.test(name);
}

export function printStackObject({ object, fixed }: StackOperand, name: string | undefined): string {
  if (fixed) return `%fixed-stack.${object}`;
  return isBareWord(name) ? `%stack.${object}.${name}` : `%stack.${object}`;
}

export function printIrLocal(local: IrLocal): string {
  return typeof local === "number" ? String(local) : quoteName(local);
}

export function printGlobal(name: string): string {
  return `@${/^\d+$/.test(name) ? name : quoteName(name)}`;
}

export function printSymbol({ kind, name }: SymbolOperand): string {
  return kind === "global" ? printGlobal(name) : `&${quoteName(name)}`;
}

export function printLabel(name: string): string {
  return `<mcsymbol ${isBareWord(name) ? name : quoteName(name)}>`;
}

export function printOffset(offset: number | bigint): string {
  return offset > 0 ? ` + ${offset}` : offset < 0 ? ` - ${-offset}` : "";
}

export function printHex(value: number | bigint, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}

export function printPartMask(mask: bigint): string {
  return `0x${printHex(mask, PART_MASK_DIGITS).toUpperCase()}`;
}

/** In decimal if six places give the exact value; otherwise its bits. */
export function printFloat({ type, value }: FloatOperand): string {
  const { letter, digits } = FLOAT_BITS[type];
  if (typeof value === "bigint") return `${type} 0x${letter}${printHex(value, digits).toUpperCase()}`;
  const decimal = value.toExponential(DECIMAL_PLACES).replace(/(?<=e[-+])\d$/, "0$&");
  if (Number.isFinite(value) && Number(decimal) === value)
    return `${type} ${Object.is(value, -0) ? "-" : ""}${decimal}`;
  const [bits] = new BigUint64Array(Float64Array.of(value).buffer);
  return `${type} 0x${printHex(bits, 1).toUpperCase()}`;
}
