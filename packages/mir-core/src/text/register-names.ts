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

const likelyNames = new WeakMap<RegisterInfo, ReadonlySet<string>>();

/** A suggestion, among plain registers and pairs, for a name that is no register's. It is given without its `$`. */
export function registerHint({ registers }: Target, name: string): string | undefined {
  let names = likelyNames.get(registers);
  if (!names) {
    const likely = [...plainRegisters(registers)].flatMap((each) => [
      each,
      registers.registerAt(each.unit, 2 * each.width) ?? each,
    ]);
    likelyNames.set(registers, (names = new Set(likely.map((each) => `$${each.name}`))));
  }
  return didYouMean(`$${name}`, names);
}
