/** The AMDGPU opcodes of one hardware mode, decoded on first use. */
import { OpcodeTable, type DecodedOpcode, type Opcode } from "@wavesmith/mir-core";
import { OPCODE_CPUS, OPCODE_TRAITS, OPCODES } from "../tables/opcodes.ts";
import { NO_OPERAND, type AmdgpuOpcode } from "./opcode.ts";
import { registerTable } from "./registers.ts";
import { RELATIONS, type OperandName, type Relation, type Trait } from "./vocabulary.ts";

const traitSets = new Map<number, ReadonlySet<string>>();

function traitSet(index: number): ReadonlySet<string> {
  let traits = traitSets.get(index);
  if (!traits) traitSets.set(index, (traits = new Set(OPCODE_TRAITS[index].split(" "))));
  return traits;
}

/** Where the first operand of each name is. */
function placesOf({ operands }: Opcode): Map<string | undefined, number> {
  return new Map(operands.map(({ name }, index) => [name, index] as const).reverse());
}

export class AmdgpuOpcodes {
  readonly #table: OpcodeTable;
  readonly decoded = new Map<string, AmdgpuOpcode>();
  readonly #cpus = new Map<string, string>();

  constructor(mode: number) {
    this.#table = new OpcodeTable(OPCODES, registerTable(), mode);
  }

  get(name: string): AmdgpuOpcode | undefined {
    return this.decoded.get(name) ?? this.#decode(name);
  }

  names(): Iterable<string> {
    return this.#table.names();
  }

  /** The CPUs that have an opcode: a bit for each, in the order of the processor table. */
  cpusWith(name: string): bigint {
    return BigInt((this.get(name) && this.#cpus.get(name)) ?? 0);
  }

  #decode(name: string): AmdgpuOpcode | undefined {
    const decoded = this.#table.decode(name);
    if (!decoded) return undefined;
    const { opcode, shapeNumbers } = decoded;
    const traits = traitSet(shapeNumbers[0]);
    let places: Map<string | undefined, number> | undefined;
    const result: AmdgpuOpcode = Object.assign(opcode, {
      is: (trait: Trait): boolean => traits.has(trait),
      operandIndex: (wanted: OperandName): number => (places ??= placesOf(opcode)).get(wanted) ?? NO_OPERAND,
      related: (relation: Relation): string | undefined => this.#related(decoded, relation),
    });
    this.decoded.set(opcode.name, Object.freeze(result));
    this.#cpus.set(opcode.name, OPCODE_CPUS[shapeNumbers[1]]);
    return result;
  }

  /** An opcode's own numbers are pairs: a relation, and how far away the other opcode's name sorts. */
  #related({ index, ownNumbers }: DecodedOpcode, relation: Relation): string | undefined {
    for (let at = 0; at < ownNumbers.length; at += 2) {
      if (RELATIONS[ownNumbers[at]] === relation)
        return this.get(this.#table.nameAt(index + ownNumbers[at + 1]))?.name;
    }
    return undefined;
  }
}

const byMode = new Map<number, AmdgpuOpcodes>();

export function opcodesInMode(mode: number): AmdgpuOpcodes {
  let opcodes = byMode.get(mode);
  if (!opcodes) byMode.set(mode, (opcodes = new AmdgpuOpcodes(mode)));
  return opcodes;
}
