import { didYouMean } from "@wavesmith/diagnostics";
import type { PhysicalRegister, RegisterInfo } from "@wavesmith/register-info";
import type { Target } from "../model/target.ts";

/** The register with this name, in any case. */
export function findRegister({ registers }: Target, name: string): PhysicalRegister | undefined {
  return registers.register(name) ?? registers.register(name.toLowerCase());
}

/** Every register that is no wider than a plain one of its bank, halves included. */
export function* plainRegisters(registers: RegisterInfo): Generator<PhysicalRegister> {
  for (const { firstUnit, unitCount, registerWidth } of registers.banks) {
    for (let unit = firstUnit; unit < firstUnit + unitCount; unit++) {
      for (let width = registerWidth; width >= 1; width--) {
        const register = registers.registerAt(unit, width);
        if (register) yield register;
      }
    }
  }
}

/** A suggestion for a name, given without its `$`, that is no register's. */
export function registerHint({ registers }: Target, name: string): string | undefined {
  const names = new Set<string>();
  for (const { name: plain, unit, width } of plainRegisters(registers)) {
    names.add(`$${plain}`).add(`$${registers.registerAt(unit, 2 * width)?.name ?? plain}`);
  }
  return didYouMean(`$${name}`, names);
}
