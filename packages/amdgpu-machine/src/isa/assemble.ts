/**
 * Assembles one statement of inline assembly. Each encoding of the mnemonic is tried, the shortest
 * first. If none fits, the error is that of the one which read furthest.
 */
import { invalid, printable, unsupported, type Location } from "@wavesmith/diagnostics";
import { DWORD_BYTES } from "../mir/registers.ts";
import { listsErratum } from "../processors/processor.ts";
import { expandDirectives } from "./directives.ts";
import type { Encoding, EncodingTable, Isa } from "./encodings.ts";
import { Labels } from "./labels.ts";
import { match, type Mismatch } from "./match.ts";
import type { Assembled, MachineInstruction, RawWords } from "./model.ts";

interface Word {
  readonly text: string;
  readonly location: Location;
}

/** A branch to a label, whose distance is put in once all labels are known. */
interface Branch {
  readonly words: readonly Word[];
  /** Among the statement's items, and in its code. */
  readonly place: number;
  readonly index: number;
  /** The offset from which its distance counts. */
  readonly end: number;
}

const BRANCH = /^s_(?:c?branch(?!_g_fork|_join)|call|subvector_loop)/i;
const LABEL_NAME = /^(?:[A-Za-z_.$][\w.$]*|\d+[bf])$/;
const BRANCH_REACH = 0x8000;
const ASTRAY_DISTANCE = 0x3f;
const VOP3_OPCODE_UNIT = 1 << 16;
/** An operand that llvm-mc may well take: a label, a symbol in arithmetic, or a macro such as `swizzle(FFT,1)`. */
const SYMBOLIC = /(?:^|[-+(:])\.[A-Za-z_]|swizzle\(|format:\[/;
const ALIASES: ReadonlyMap<string, string> = new Map([
  ["v_accvgpr_read", "v_accvgpr_read_b32"],
  ["v_accvgpr_write", "v_accvgpr_write_b32"],
]);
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

  assemble(text: string): Assembled[] {
    const code: Assembled[] = [];
    const labels = new Labels();
    const branches: Branch[] = [];
    let offset = 0;
    for (const [place, item] of expandDirectives(text).entries()) {
      if (item.kind === "label") {
        labels.define(item.text, { place, offset }, item.line);
        continue;
      }
      if (item.kind === "alignment") {
        const padding = (-offset & (item.bytes - 1)) / DWORD_BYTES;
        const [nop] = this.instruction(wordsOf("s_nop 0", item.line)).words;
        code.push({ ...rawWords(new Array<number>(padding).fill(nop)), alignment: item.bytes });
        offset += padding * DWORD_BYTES;
        continue;
      }
      const words = item.kind === "data" ? [] : wordsOf(item.text, item.line);
      const isToLabel =
        words.length > 1 && BRANCH.test(words[0].text) && LABEL_NAME.test(words[words.length - 1].text);
      const piece =
        item.kind === "data" ? rawWords(item.words) : this.piece(isToLabel ? withDistance(words, 0) : words);
      offset += piece.size;
      if (isToLabel) branches.push({ words, place, index: code.length, end: offset });
      code.push(piece);
    }
    for (const branch of branches) code[branch.index] = this.resolve(branch, labels);
    return code;
  }

  private resolve({ words, place, end }: Branch, labels: Labels): MachineInstruction {
    const { text, location } = words[words.length - 1];
    const distance = (labels.offsetOf(text, place, location.line) - end) / DWORD_BYTES;
    if (distance < -BRANCH_REACH || distance >= BRANCH_REACH)
      throw invalid({ message: `the label '${printable(text)}' is too far for a branch`, location });
    if (distance === ASTRAY_DISTANCE && listsErratum(this.isa.processor, "offset-3f-bug")) {
      throw unsupported({
        message: `a branch over ${ASTRAY_DISTANCE} dwords goes astray on ${this.isa.cpu}`,
        location,
        hint: "put an s_nop after it",
      });
    }
    return this.instruction(withDistance(words, distance));
  }

  private piece(words: readonly Word[]): Assembled {
    if (words.length > 1 || words[0].text.toLowerCase() !== "v_nop_e64") return this.instruction(words);
    // The tables lack this form. Its opcode is the one before that of a move, and all its other fields are zero.
    const move = this.instruction(wordsOf("v_mov_b32_e64 v0, s0", words[0].location.line));
    return rawWords([move.words[0] - VOP3_OPCODE_UNIT, 0]);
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
    const refusal = culprit && SYMBOLIC.test(culprit.text) ? unsupported : invalid;
    throw refusal({ message: `${place}: ${best.reason}`, location: (culprit ?? mnemonic).location });
  }

  private encodingsOf({ text }: Word): Encoding[] {
    const name = text.toLowerCase();
    const written = name.replace(ANY_SUFFIX, "");
    const suffix = name.slice(written.length);
    const stem = ALIASES.get(written) ?? written;
    const all = this.byMnemonic.get(stem) ?? this.byOperation.get(stem) ?? [];
    return suffix === "" ? all : all.filter((encoding) => takesSuffix(encoding, suffix));
  }
}

function rawWords(words: readonly number[]): RawWords {
  return { words, size: words.length * DWORD_BYTES };
}

function withDistance(words: readonly Word[], distance: number): Word[] {
  return words.with(-1, { ...words[words.length - 1], text: String(distance & 0xffff) });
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
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    text: word.replace(/\s/g, ""),
    location: { line, column: index + 1, length: word.length },
  }));
  if (words.length === 0) throw invalid({ message: "expected an instruction", location: { line } });
  return words;
}
