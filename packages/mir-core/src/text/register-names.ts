import { didYouMean } from "@wavesmith/diagnostics";
import type { PhysicalRegister, ReadonlyRegisterSet, RegisterInfo } from "@wavesmith/register-info";
import type { Target } from "../model/target.ts";

/** The register with this name, in any case. */
export function findRegister({ registers }: Target, name: string): PhysicalRegister | undefined {
  return registers.register(name) ?? registers.register(name.toLowerCase());
}

/** Every register that is no wider than a plain one of its bank, halves included; or those of them in a set. */
export function* plainRegisters(
  registers: RegisterInfo,
  among?: ReadonlyRegisterSet,
): Generator<PhysicalRegister> {
  for (const { firstUnit, unitCount, registerWidth } of registers.banks) {
    for (let unit = firstUnit; unit < firstUnit + unitCount; unit++) {
      if (among && !among.hasUnit(unit)) continue;
      for (let width = registerWidth - ((unit - firstUnit) % registerWidth); width >= 1; width--) {
        const register = registers.registerAt(unit, width);
        if (register && (!among || among.hasAll(register))) yield register;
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
