/** What can be told of an input before it is parsed. */
import { unsupported, type CompileError, type Location } from "@wavesmith/diagnostics";
import type { TargetOptions } from "./options.ts";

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

const OPENING_COMMENTS = /^\uFEFF?(?:(?:#.*)?\r?\n)*/;
const LLC_COMMAND = /^\uFEFF?# *(?:RUN: *)?llc\b.*/gm;

/**
 * The options, completed from the llc commands in the file's opening comments, as tests have them.
 * Those count only if no CPU is given, and only where they all say the same.
 */
export function withStatedTarget<Options extends TargetOptions>(text: string, options: Options): Options {
  if (options.cpu !== undefined) return options;
  const commands = OPENING_COMMENTS.exec(text.slice(0, SNIFFED_CHARACTERS))?.[0].match(LLC_COMMAND) ?? [];
  const agreed = (flag: string): string | undefined => {
    const values = new Set(commands.map((each) => new RegExp(`\\s--?${flag}[= ](\\S+)`).exec(each)?.[1]));
    return values.size === 1 ? [...values][0] : undefined;
  };
  const cpu = agreed("mcpu");
  if (cpu === undefined) return options;
  const triple = options.triple ?? findTriple(text)?.triple ?? agreed("mtriple");
  return { ...options, cpu, triple, features: options.features ?? agreed("mattr") };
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
