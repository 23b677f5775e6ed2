/** What can be told of an input before it is parsed. */
import { unsupported, type CompileError, type Location } from "@wavesmith/diagnostics";

/** MIR indents the IR that it embeds, so only an IR file has one of these in its first column. */
const IR_OPENING = /^(?:; ModuleID|source_filename|target (?:triple|datalayout)|define|declare) /m;
/** `BC`, 0xC0, 0xDE, once decoded as UTF-8. */
const BITCODE_OPENING = "BC\uFFFD";
const SNIFFED_CHARACTERS = 65_536;

/** The module's `target triple`, and where it stands. */
export function findTriple(text: string): { triple: string; location: Location } | undefined {
  const match = /^[ \t]*target triple = "([^"\n]+)"/m.exec(text);
  return match ? { triple: match[1], location: locationOf(text, match.index) } : undefined;
}

/** Throws if the text is LLVM IR rather than MIR. */
export function refuseLlvmIr(text: string, cpu: string | undefined): void {
  if (text.startsWith(BITCODE_OPENING)) throw llvmIrUnsupported(cpu);
  const match = IR_OPENING.exec(text.slice(0, SNIFFED_CHARACTERS));
  if (match) throw llvmIrUnsupported(cpu, locationOf(text, match.index));
}

function llvmIrUnsupported(cpu = "CPU", location?: Location): CompileError {
  return unsupported({
    message: "this is LLVM IR, and Wavesmith starts from MIR",
    location,
    hint: `make MIR with: llc -mcpu=${cpu} -stop-before=greedy kernel.ll -o kernel.mir`,
  });
}

function locationOf(text: string, offset: number): Location {
  return { line: text.slice(0, offset).split("\n").length };
}
