/** Puts the operands of an inline assembly statement into its text. */
import { UNITS_PER_DWORD } from "@wavesmith/amdgpu-machine";
import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
import { inlineAsmGroups, type Instruction, type Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";

/** `$N`, `${N}`, `${N:modifier}`, `${:special}`, or `$` and one character. */
const PLACEHOLDER = /\$(?:(\d+)|\{(\d*)(?::(\w*))?\}|(.?))/gs;
/**
 * `$(a$|b$)` offers one text for each dialect, and AMDGPU has only the first. No match passes another `$(`,
 * which keeps the time linear when choices are left open.
 */
const DIALECT_CHOICE = /\$\$|\$\(((?:[^$]|\$[^(|)])*)(?:\$\|(?:[^$]|\$[^()])*)?\$\)/g;
/** Labels belong to their statement, so any number makes a name unique. As a value, it is refused. */
const UNIQUE_ID = /\$\$|([\w.}])\$\{:uid\}/g;
const NUMBERED_REGISTER = /^(?:([sva])gpr|(ttmp))(\d+)/;
const LEAST_INLINE_INTEGER = -16n;
const GREATEST_INLINE_INTEGER = 64n;

/** Errors have no location. */
export function inlineAssemblyText(statement: Instruction): string {
  const [template] = statement.operands;
  if (template.kind !== "external") throw invalid({ message: "inline assembly must start with its text" });
  const operands = inlineAsmGroups(statement).map(({ index }) => statement.operands.at(index + 1));
  const substitute = (
    whole: string,
    bare?: string,
    braced?: string,
    modifier = "",
    escaped?: string,
  ): string => {
    if (escaped === "$") return "$";
    if (braced === "" && modifier === "comment") return ";";
    if (braced === "" && modifier === "private") return ".L";
    if (braced === "") throw unsupported({ message: `inline assembly cannot use ${printable(whole)}` });
    const operand = escaped === undefined ? operands.at(Number(bare ?? braced)) : undefined;
    if (!operand) throw invalid({ message: `'${printable(whole)}' is no operand of this inline assembly` });
    return operandText(operand, modifier);
  };
  return template.name
    .replace(DIALECT_CHOICE, (whole, first?: string) => first ?? whole)
    .replace(UNIQUE_ID, (whole, before?: string) => (before === undefined ? whole : `${before}0`))
    .replace(PLACEHOLDER, substitute);
}

function operandText(operand: Operand, modifier: string): string {
  const isPlain = modifier === "" || modifier === "r";
  if (operand.kind === "physical" && isPlain) return registerText(operand.register);
  if (operand.kind !== "immediate" && operand.kind !== "physical") {
    throw unsupported({ message: "an operand of inline assembly must be a register or an integer" });
  }
  if (operand.kind === "immediate") {
    const value = BigInt(operand.value);
    if (isPlain) return integerText(value);
    if (modifier === "c" || modifier === "n") return String(modifier === "n" ? -value : value);
  }
  throw invalid({ message: `the modifier '${modifier}' does not suit its operand of inline assembly` });
}

function integerText(value: bigint): string {
  const isInline = value >= LEAST_INLINE_INTEGER && value <= GREATEST_INLINE_INTEGER;
  return isInline ? String(value) : `0x${BigInt.asUintN(64, value).toString(16)}`;
}

function registerText({ name, width }: PhysicalRegister): string {
  const match = NUMBERED_REGISTER.exec(name);
  if (!match) return name.replace("flat_scr", "flat_scratch");
  const prefix = match[1] || match[2];
  const first = Number(match[3]);
  if (width > UNITS_PER_DWORD) return `${prefix}[${first}:${first + width / UNITS_PER_DWORD - 1}]`;
  if (width === UNITS_PER_DWORD) return `${prefix}${first}`;
  return `${prefix}${first}.${name.endsWith("_hi16") ? "h" : "l"}`;
}
