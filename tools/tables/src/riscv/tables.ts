/** The generated modules of the RISC-V target. */
import { machineModules, moduleTexts } from "../module-text.ts";
import { packOpcodes } from "../pack-opcodes.ts";
import type { Place, RegisterLayout } from "../pack-registers.ts";
import { readMachine, readSubtargets, type RawMachine } from "../reader.ts";
import { restrictTo } from "../restrict.ts";

const TRIPLE = "riscv64-unknown-linux-gnu";
const CPU = "generic-rv64";

/** In units of 16 bits. */
const WORD = 4;
const BANK_UNITS = 32 * WORD;
const BANKS = [
  { name: "gpr", firstUnit: 0, unitCount: BANK_UNITS, registerWidth: WORD },
  { name: "fpr", firstUnit: BANK_UNITS, unitCount: BANK_UNITS, registerWidth: WORD },
];
const SPECIALS = ["fcsr", "fflags", "frm"];

/** `x5`, `f5_d` and their low parts, which are told apart by their suffixes. */
const PLAIN = /^([xf])(\d+)(|_[dfwh])$/;
const WIDTHS: Readonly<Record<string, number>> = { "": WORD, _d: WORD, _f: 2, _w: 2, _h: 1 };
const PARTS = ["sub_16", "sub_32"];

/** The text of each module, by its path from the root of the repository. */
export function riscvTables(): Map<string, string> {
  // Without the vector registers, most opcodes go too.
  const scalar = restrictTo(readMachine(TRIPLE, CPU), (name) => PLAIN.test(name) || SPECIALS.includes(name));
  const machine = { ...scalar, parts: scalar.parts.filter(({ name }) => PARTS.includes(name)) };
  const opcodes = packOpcodes(machine, readSubtargets(TRIPLE, [`${CPU}:`]));
  return moduleTexts(
    "riscv-target",
    machine.version,
    {
      ...machineModules(machine, layoutOf(machine)),
      opcodes: [{ name: "OPCODES", type: "PackedOpcodes", comment: "The scalar opcodes.", value: opcodes }],
    },
    "function",
  );
}

function layoutOf({ registers }: RawMachine): RegisterLayout {
  const special = {
    name: "special",
    firstUnit: BANKS.length * BANK_UNITS,
    unitCount: SPECIALS.length * WORD,
    registerWidth: WORD,
  };
  const places = registers.map(({ name }): Place => {
    const match = PLAIN.exec(name);
    if (!match) return { unit: special.firstUnit + SPECIALS.indexOf(name) * WORD, width: WORD };
    const [, letter, index, suffix] = match;
    return { unit: BANKS[letter === "x" ? 0 : 1].firstUnit + Number(index) * WORD, width: WIDTHS[suffix] };
  });
  return { banks: [...BANKS, special], places, specialBank: special.name };
}
