/** The generated modules of the AMDGPU target. */
import {
  OPERAND_NAMES,
  RELATIONS,
  TRAIT_BITS,
} from "../../../../packages/amdgpu-machine/src/mir/vocabulary.ts";
import { encodingTables } from "../encodings/tables.ts";
import { machineModules, moduleTexts, type Constant } from "../module-text.ts";
import { hasBit, packOpcodes } from "../pack-opcodes.ts";
import { dictionaryIndices, Pool } from "../packing.ts";
import { readMachine, readSubtargets, type RawMachine } from "../reader.ts";
import { cpusByOpcode } from "./availability.ts";
import { amdgpuLayout } from "./layout.ts";
import { operandNamesById } from "./operand-names.ts";

const TRIPLE = "amdgcn-amd-amdhsa";

/** A subtarget in each of LLVM's hardware modes, in their order. */
const MODES = ["gfx900:", "gfx942:", "gfx1250:", "gfx1250:+wavefrontsize64", "gfx1200:"];

/** The text of each module, by its path from the root of the repository. */
export function amdgpuTables(): Map<string, string> {
  const machine = readMachine(TRIPLE, "gfx942");
  const modules = { ...machineModules(machine, amdgpuLayout(machine)), opcodes: opcodeConstants(machine) };
  return new Map([...moduleTexts("amdgpu-machine", machine.version, modules), ...encodingTables(machine)]);
}

function opcodeConstants(machine: RawMachine): Constant[] {
  const modes = readSubtargets(TRIPLE, MODES);
  if (modes.some(({ mode }, index) => mode !== index)) throw new Error("LLVM's hardware modes have changed");
  const availability = cpusByOpcode(
    machine,
    readSubtargets(
      TRIPLE,
      machine.cpus.map(({ name }) => `${name}:`),
    ),
  );
  const names = operandNamesById(machine);
  const places = dictionaryIndices(machine.opcodes);
  const [traits, cpus] = [new Pool(), new Pool()];
  const packed = packOpcodes(machine, modes, {
    operandNames: OPERAND_NAMES,
    operandName: ({ nameId }) => names.get(nameId),
    shapeNumbers: (opcode) => [
      traits.add(traitsIn(machine.opcodes[opcode].targetFlags)),
      cpus.add(`0x${availability[opcode].toString(16)}`),
    ],
    ownNumbers: (opcode) =>
      RELATIONS.flatMap((relation, index) => {
        const other = machine.opcodes[opcode].related?.[relation];
        return other === undefined ? [] : [index, places[other] - places[opcode]];
      }),
  });
  return [
    {
      name: "OPCODES",
      type: "PackedOpcodes",
      comment: "Each shape ends with an index into each of the two lists below.",
      value: packed,
    },
    { name: "OPCODE_TRAITS", type: "readonly string[]", comment: "Sets of traits.", value: traits.list() },
    {
      name: "OPCODE_CPUS",
      type: "readonly string[]",
      comment: "Sets of CPUs: a bit for each, in the processor table's order.",
      value: cpus.list(),
    },
  ];
}

function traitsIn(targetFlags: string): string {
  return Object.entries(TRAIT_BITS)
    .flatMap(([trait, bit]) => (hasBit(targetFlags, bit) ? [trait] : []))
    .join(" ");
}
