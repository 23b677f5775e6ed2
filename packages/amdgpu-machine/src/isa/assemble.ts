/**
 * Assembles plain instructions, for inline assembly. Each encoding of the mnemonic is tried, the shortest
 * first. If none fits, the error is that of the one which read furthest.
 */
import { invalid, printable, unsupported, type Location } from "@wavesmith/diagnostics";
import type { Encoding, EncodingTable, Isa } from "./encodings.ts";
import { match, type Mismatch } from "./match.ts";
import type { MachineInstruction } from "./model.ts";

interface Word {
  readonly text: string;
  readonly location: Location;
}

/** Far longer than any instruction. */
const LONGEST_LINE = 2000;
const COMMENT = /\/\*[^]*?(?:\*\/|$)|(?:;|\/\/)[^\n]*/g;
/** Brackets and bars hold a word together, except the brackets around an image's addresses. */
const WORD =
  /::|(?:[-+\w.$@]|\s*:(?!:)\s*|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|(?<=[\w:]|:\s+)\[[^\]]*\]|\|(?!\s*inst)[^|]*\|)+|[^\s,[\]]/g;
const FORM_SUFFIX = /^\w*/;
const ANY_SUFFIX = /(_e32|_e64)?(_dpp|_sdwa)?$/;

export class Assembler {
  private readonly isa: Isa;
  private readonly byMnemonic = new Map<string, Encoding[]>();
  /** By the names that earlier CPUs give them, which `llvm-mc` takes too. */
  private readonly byOperation = new Map<string, Encoding[]>();

  constructor(table: EncodingTable) {
    this.isa = table.isa;
    for (const encoding of table.distinct().sort((a, b) => rank(a) - rank(b))) {
      append(this.byMnemonic, encoding.mnemonic, encoding);
      append(this.byOperation, encoding.operation.toLowerCase(), encoding);
      if (encoding.operation.endsWith("_RTN"))
        append(this.byOperation, encoding.operation.slice(0, -4).toLowerCase(), encoding);
    }
  }

  assemble(text: string): MachineInstruction[] {
    const lines = text.replace(COMMENT, (comment) => comment.replace(/[^\n]/g, " ")).split("\n");
    return lines.flatMap((line, index) =>
      line.trim() === "" ? [] : [this.instruction(wordsOf(line, index + 1))],
    );
  }

  private instruction([mnemonic, ...operands]: readonly Word[]): MachineInstruction {
    const words = operands.map(({ text }) => text);
    let best: Mismatch | undefined;
    for (const encoding of this.encodingsOf(mnemonic)) {
      const result = match(encoding, words, this.isa);
      if (!("reason" in result)) return result;
      if (
        !best ||
        result.word > best.word ||
        (result.word === best.word && encoding.layout.form === "VOP3" && !encoding.layout.extension)
      )
        best = result;
    }
    const name = printable(mnemonic.text);
    if (!best)
      throw invalid({
        message: `${this.isa.cpu} has no instruction '${name}'`,
        location: mnemonic.location,
      });
    const culprit = operands.at(best.word);
    const place = culprit ? `at '${printable(culprit.text)}' in ${name}` : `in ${name}`;
    throw invalid({ message: `${place}: ${best.reason}`, location: (culprit ?? mnemonic).location });
  }

  private encodingsOf({ text, location }: Word): Encoding[] {
    if (text.startsWith(".") || text.includes(":"))
      throw unsupported({
        message: `inline assembly may hold only instructions, and '${printable(text)}' is a directive or a label`,
        location,
      });
    const name = text.toLowerCase();
    const stem = name.replace(ANY_SUFFIX, "");
    const suffix = name.slice(stem.length);
    const all = this.byMnemonic.get(stem) ?? this.byOperation.get(stem) ?? [];
    return suffix === "" ? all : all.filter((encoding) => takesSuffix(encoding, suffix));
  }
}

function append(map: Map<string, Encoding[]>, key: string, encoding: Encoding): void {
  const list = map.get(key);
  if (list) list.push(encoding);
  else map.set(key, [encoding]);
}

/** Plain forms come before extended ones, and then short before long. */
function rank({ base, layout }: Encoding): number {
  return base.length + (layout.extension ? 4 : 0);
}

/** An instruction with one form is printed without a suffix, but takes the right one. */
function takesSuffix({ layout }: Encoding, suffix: string): boolean {
  const own = FORM_SUFFIX.exec(layout.texts[0])?.[0];
  if (own !== "") return own === suffix;
  return !layout.extension && suffix === (layout.form.startsWith("VOP3") ? "_e64" : "_e32");
}

function wordsOf(text: string, line: number): Word[] {
  if (text.length > LONGEST_LINE)
    throw unsupported({
      message: `a line of assembly may have at most ${LONGEST_LINE} characters`,
      location: { line },
    });
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    text: word.replace(/\s/g, ""),
    location: { line, column: index + 1, length: word.length },
  }));
  if (words.length === 0) throw invalid({ message: "expected an instruction", location: { line } });
  return words;
}
