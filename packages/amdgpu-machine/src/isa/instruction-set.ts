import type { AmdgpuTarget } from "../target.ts";
import { printable, unsupported } from "@wavesmith/diagnostics";
import { ENCODINGS, GFX1100, GFX1200, GFX900, GFX942 } from "../tables/encodings.ts";
import { Assembler } from "./assemble.ts";
import { Decoder } from "./decode.ts";
import { EncodingTable, type Processor } from "./encodings.ts";
import type { PackedEncodings } from "./format.ts";
import { Lowerer } from "./lower.ts";
import { meaningOf } from "./meaning.ts";
import type { CodeSink, InstructionSet, MachineInstruction } from "./model.ts";
import { Printer } from "./print.ts";

/** A target, or just a CPU with its usual features. */
export type InstructionSetOptions = Pick<AmdgpuTarget, "cpu" | "waveSize"> &
  Partial<Pick<AmdgpuTarget, "has">>;

const OPCODES = new Map([
  ["gfx900", GFX900],
  ["gfx942", GFX942],
  ["gfx1100", GFX1100],
  ["gfx1200", GFX1200],
]);

let packed: PackedEncodings | undefined;
const tables = new Map<string, EncodingTable>();
const sets = new Map<EncodingTable, InstructionSet>();

/** The encodings of a CPU. Refuses a CPU that has none. */
export function encodingTable(target: InstructionSetOptions): EncodingTable {
  const { cpu, waveSize } = target;
  const hasTrue16 = target.has?.("real-true16") ?? cpu === "gfx1100";
  const key = `${cpu} ${waveSize} ${String(hasTrue16)}`;
  let table = tables.get(key);
  if (table) return table;
  const keys = OPCODES.get(cpu)?.();
  if (!keys) {
    const hint = `the CPUs that have them are ${[...OPCODES.keys()].join(", ")}`;
    throw unsupported({ message: `there are no instruction encodings for '${printable(cpu)}'`, hint });
  }
  const processor: Processor = { cpu, generation: Number(cpu.slice("gfx".length, -2)), waveSize, hasTrue16 };
  tables.set(key, (table = new EncodingTable((packed ??= ENCODINGS()), keys, processor)));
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
    lower: (instruction) => lowerer.lower(instruction),
    sizeOf: ({ size }) => size,
    print: (instruction, blockLabel = defaultLabel) => printer.print(instruction, blockLabel),
    encode,
    decode: (bytes, offset) => {
      const machine = (decoder ??= new Decoder(table)).decode(bytes, offset);
      return machine && meaningOf(machine, table.at(machine.encoding), table.processor);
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
