import { printable, unsupported } from "@wavesmith/diagnostics";
import { DICTIONARIES, ENCODINGS } from "../tables/encodings.ts";
import { EMITTED_PROCESSORS, processorNamed } from "../processors/table.ts";
import { Assembler } from "./assemble.ts";
import { Decoder } from "./decode.ts";
import { EncodingTable, type Isa } from "./encodings.ts";
import { Lowerer } from "./lower.ts";
import { meaningOf } from "./meaning.ts";
import type { CodeSink, InstructionSet, MachineInstruction } from "./model.ts";
import { Printer } from "./print.ts";

/** A target, or just a CPU with its usual features. */
export interface InstructionSetOptions {
  readonly cpu: string;
  readonly waveSize: 32 | 64;
  has?(feature: string): boolean;
}

const tables = new Map<string, EncodingTable>();
const sets = new Map<EncodingTable, InstructionSet>();

/** The encodings of a CPU. Refuses a CPU that has none. */
export function encodingTable(target: InstructionSetOptions): EncodingTable {
  const { cpu, waveSize } = target;
  const processor = processorNamed(cpu);
  if (!processor?.code) {
    const hint = `the CPUs that have them are ${EMITTED_PROCESSORS.map(({ name }) => name).join(", ")}`;
    throw unsupported({ message: `there are no instruction encodings for '${printable(cpu)}'`, hint });
  }
  const { instructions, encoding: rules } = processor.code;
  const hasTrue16 = target.has?.("real-true16") ?? rules.namesHalves;
  const key = `${cpu} ${waveSize} ${String(hasTrue16)}`;
  let table = tables.get(key);
  if (table) return table;
  const sharers = ENCODINGS.members
    .map((names) => names.split(" "))
    .find((names) => names.includes(instructions));
  if (!sharers) throw new Error(`the tables have no encodings for ${instructions}`);
  const isa: Isa = { cpu, processor, rules, waveSize, hasTrue16 };
  table = new EncodingTable(ENCODINGS, DICTIONARIES[sharers[0]], 1 << sharers.indexOf(instructions), isa);
  tables.set(key, table);
  return table;
}

/** The instructions of a CPU. Refuses a CPU that has no encodings. */
export function instructionSet(target: InstructionSetOptions): InstructionSet {
  const table = encodingTable(target);
  let set = sets.get(table);
  if (!set) sets.set(table, (set = makeSet(table)));
  return set;
}

function makeSet(table: EncodingTable): InstructionSet {
  const lowerer = new Lowerer(table);
  const printer = new Printer(table);
  // These two index every encoding, which compiling seldom needs.
  let decoder: Decoder | undefined;
  let assembler: Assembler | undefined;
  return {
    encodes: (opcode) => lowerer.encodes(opcode),
    lower: (instruction) => lowerer.lower(instruction),

    print: (instruction, blockLabel = defaultLabel) => printer.print(instruction, blockLabel),
    encode,
    decode: (bytes, offset) => {
      const machine = (decoder ??= new Decoder(table)).decode(bytes, offset);
      return machine && meaningOf(machine, table.at(machine.encoding), table.isa);
    },
    assemble: (text) => (assembler ??= new Assembler(table)).assemble(text),
  };
}

function defaultLabel(block: number): string {
  return `.LBB${block}`;
}

function encode({ words, fixup }: MachineInstruction, sink: CodeSink): void {
  const last = words.length - 1;
  for (let at = 0; at < last; at++) sink.dword(words[at]);
  if (fixup) sink.fixup(fixup.kind === "block" ? "branch" : "literal", fixup);
  sink.dword(words[last]);
}
