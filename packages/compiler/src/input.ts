/** What can be told of an input before it is parsed. */
import { plainText, unsupported, type CompileError, type Location } from "@wavesmith/diagnostics";
import { refuseDecodedBitcode } from "@wavesmith/llvm-ir/internal";
import type { InputOptions, TargetOptions } from "./options.ts";

/** MIR indents the IR that it embeds, so only an IR file has one of these in its first column. */
const IR_OPENING = /^(?:; ModuleID|source_filename|target (?:triple|datalayout)|define|declare|@\S+ =) /m;
const TRIPLE = /^[^\S\r\n]*target[ \t]+triple[ \t]*=[ \t]*"([^"\n]+)"/m;
const SNIFFED_CHARACTERS = 65_536;

/** The module's `target triple`, and where it stands. */
export function findTriple(text: string): { triple: string; location: Location } | undefined {
  const match = TRIPLE.exec(text);
  return match ? { triple: match[1], location: locationOf(text, match.index) } : undefined;
}

const OPENING_COMMENTS = /^(?:(?:[#;].*)?[\r\n])*/;
const LLC_COMMAND = /^[#;] *(?:RUN: *)?llc\b.*/gm;

/**
 * The options, completed from the llc commands in the file's opening comments, as tests have them.
 * Those count only if no CPU is given, and only where they all say the same.
 */
export function withStatedTarget<Options extends TargetOptions>(text: string, options: Options): Options {
  if (options.cpu !== undefined) return options;
  const commands = OPENING_COMMENTS.exec(openingOf(text))?.[0].match(LLC_COMMAND) ?? [];
  const agreed = (flag: string): string | undefined => {
    const values = new Set(commands.map((each) => new RegExp(`\\s--?${flag}[= ](\\S+)`).exec(each)?.[1]));
    return values.size === 1 ? [...values][0] : undefined;
  };
  const cpu = agreed("mcpu");
  if (cpu === undefined) return options;
  const triple = options.triple ?? findTriple(text)?.triple ?? agreed("mtriple");
  return { ...options, cpu, triple, features: options.features ?? agreed("mattr") };
}

/** Whether the text is LLVM IR rather than MIR. Throws if it is bitcode that was decoded as text. */
export function isLlvmIr(text: string, language?: InputOptions["language"]): boolean {
  refuseDecodedBitcode(text);
  return language === undefined ? findIrOpening(text) !== undefined : language === "ir";
}

export function llvmIrRefusal(text: string, reason: string, hint: string): CompileError {
  return unsupported({ message: `this is LLVM IR, and ${reason}`, location: findIrOpening(text), hint });
}

function findIrOpening(text: string): Location | undefined {
  const opening = openingOf(text);
  const match = IR_OPENING.exec(opening);
  return match ? locationOf(opening, match.index) : undefined;
}

function openingOf(text: string): string {
  return plainText(text.slice(0, SNIFFED_CHARACTERS));
}

function locationOf(text: string, offset: number): Location {
  return { line: text.slice(0, offset).split("\n").length };
}
