/**
 * Finds each opcode's syntax, by having LLVM print it: once with a different register for each operand
 * and every modifier on, and once for each bit of each source's modifiers.
 */
import {
  Code,
  DPP8_FETCH_INACTIVE_CODE,
  SourceModifier,
} from "../../../../packages/amdgpu-machine/src/isa/format.ts";
import { plainNumber, show, type Candidate, type CandidateOperand, type Cpu } from "./candidates.ts";
import type { Fit, FittedField } from "./fit-fields.ts";

export interface Syntax {
  /** Without the suffix that names the form. */
  readonly mnemonic: string;
  readonly template: string;
  readonly modifiers: readonly string[];
}

/** Operand N is printed as the register of this many times N. */
const REGISTER_STEP = 8;
/** There are too few SGPRs for that, so from this operand on their numbers start again. */
const SCALAR_WRAP = 13;
const MODIFIER_BITS = [...new Set(Object.values(SourceModifier))];
const LISTS = ["op_sel", "op_sel_hi", "neg_lo", "neg_hi"];
const FIXED_MODIFIERS = new Set(["offen", "idxen", "lds", "gds", "tfe", "a16", "done", "row_en", "glc"]);
const FIXED_OPERANDS = new Set(["off", "vcc", "m0", "null", "::"]);
const ROW_BROADCAST = 0x151;
const WORD = /\w+\([^)]*\)|\w+:\[[^\]]*\]|[vsa]\[\d+:\d+\]|[^\s,[\]]+/g;

/** The style of a modifier and the field that it shows, where they are not simply the printed word. */
const STYLES: readonly (readonly [word: RegExp, style: string, field: string])[] = [
  [/^mul:/, "omod", "omod"],
  [/^(quad_perm|row_newbcast):/, "dpp_ctrl", "dpp_ctrl"],
  [/^glc$/, "glc", "cpol"],
  [/^sc0$/, "sc0", "cpol"],
  [/^th:TH_LOAD/, "th_load", "cpol"],
  [/^th:TH_STORE/, "th_store", "cpol"],
  [/^th:TH_ATOMIC/, "th_atomic", "cpol"],
  [/^neg:/, "neg", "blgp"],
  [/^wait_vdst:/, "wait_vdst", "wait_va_vdst"],
  [/^a16$/, "a16", "a16"],
  [/^a16$/, "a16", "r128"],
];

/** A change to one bit of one source's modifiers. */
type Toggle = readonly [field: number, bit: number];

export function fitSyntax(cpu: Cpu, candidates: readonly Candidate[], fits: readonly Fit[]): Syntax[] {
  const toggles = fits.map(({ fields }) =>
    fields.flatMap(({ kind }, index) =>
      kind === "modifiers" ? MODIFIER_BITS.map((bit): Toggle => [index, bit]) : [],
    ),
  );
  const requests = candidates.flatMap((candidate, index) => {
    const operands = showyOperands(candidate);
    const varied = toggles[index].map(([field, bit]) => operands.with(field, `i${bit}`));
    const negatedAndSelected = operands.map((each, at) =>
      fits[index].fields[at].kind === "modifiers" ? "i7" : each,
    );
    return [operands, negatedAndSelected, ...varied].map((each) => [candidate, each] as const);
  });
  const texts = show(cpu, requests).map(({ text }) => text.replaceAll("vcc_lo", "vcc"));
  let next = 0;
  return candidates.map((candidate, index) => {
    const [plain, full, ...varied] = texts.slice(next, (next += 2 + toggles[index].length));
    const { fields } = fits[index];
    const lists = fitLists(fields, plain, varied, toggles[index]);
    return readSyntax(candidate, fields, plain, full, lists);
  });
}

function showyOperands(candidate: Candidate): string[] {
  return candidate.operands.map((operand, index) => {
    const { name, samples, tiedTo } = operand;
    if (!samples) return `i${showyNumber(candidate, name)}`;
    const place = tiedTo >= 0 ? tiedTo : index;
    return samples.at((isShownAsVector(operand) ? place : place % SCALAR_WRAP) * REGISTER_STEP);
  });
}

function isShownAsVector({ samples }: CandidateOperand): boolean {
  return samples !== undefined && (samples.probes[0].code & Code.Vector) !== 0;
}

/** The operand that a printed register stands for. */
function operandShownAs(operands: Candidate["operands"], bank: string, number: number): number {
  const index = number / REGISTER_STEP;
  return bank === "s" && isShownAsVector(operands[index]) ? index + SCALAR_WRAP : index;
}

function showyNumber(candidate: Candidate, name: string): number {
  if (name.endsWith("_modifiers")) return 0;
  if (name === "fi" && plainNumber(candidate, name) > 0) return DPP8_FETCH_INACTIVE_CODE;
  if (name === "dpp_ctrl" && candidate.cpu.rules.dppControls.includes("row_newbcast")) return ROW_BROADCAST;
  // A format of 1 is the default, which is not printed.
  return name === "format" ? 2 : 1;
}

function listIn(text: string, name: string): string[] | undefined {
  return new RegExp(` ${name}:\\[([\\d,]+)\\]`).exec(text)?.[1].split(",");
}

/** Which bit each item of each list shows. A bit that the text never shows loses its place. */
function fitLists(
  fields: readonly FittedField[],
  plain: string,
  varied: readonly string[],
  toggles: readonly Toggle[],
): Map<string, string> {
  const items = new Map<string, string[]>();
  toggles.forEach(([field, bit], index) => {
    const { places } = fields[field];
    if (varied[index] === plain) places.delete(Math.log2(bit));
    if (!places.has(Math.log2(bit))) return;
    for (const name of LISTS) {
      const list = listIn(varied[index], name);
      if (!list?.includes("1")) continue;
      if (!items.has(name))
        items.set(
          name,
          list.map(() => "-"),
        );
      items.get(name)?.splice(list.indexOf("1"), 1, `${field}.${bit}`);
    }
  });
  // A list that is printed when it is all zeros is all ones by default, except where it picks a scale's byte.
  const usual = (name: string): number => Number(!!listIn(plain, name) && !plain.startsWith("v_mfma_scale"));
  return new Map([...items].map(([name, list]) => [name, `${name}=${usual(name)}/${list.join("/")}`]));
}

function readSyntax(
  candidate: Candidate,
  fields: readonly FittedField[],
  plain: string,
  full: string,
  lists: ReadonlyMap<string, string>,
): Syntax {
  const [, mnemonic, suffix, rest] = /^(\w+?)((?:_e32|_e64)?(?:_dpp|_sdwa)?)(\s.*|)$/.exec(plain) ?? [];
  const modifierOf = (word: string): string | undefined => {
    // Outside images `a16` is a register, and for a ray it is part of the opcode.
    if (word === "a16" && candidate.form !== "IMAGE") return undefined;
    return word === "a16" && candidate.keys[0].includes("_a16") ? word : modifierFor(fields, lists, word);
  };
  const words = [...rest.matchAll(WORD)];
  const firstModifier = words.find(([word]) => modifierOf(word) !== undefined);
  const operands = rest.slice(0, firstModifier?.index).trimEnd().replace(/^\s+/, " ");
  const modifiers = orderedWords(plain, full)
    .flatMap((word) => modifierOf(word) ?? [])
    .filter((each) => each !== "");
  const shown = new Set(modifiers.map((each) => Number(each.includes("/") ? NaN : each.split("=")[1])));
  return { mnemonic, template: suffix + templateOf(candidate, fields, operands, shown), modifiers };
}

/** `op_sel_hi` may be printed in only one of the two texts. It follows `op_sel`. */
function orderedWords(plain: string, full: string): string[] {
  const words = [...(full.match(WORD) ?? [])];
  if (listIn(plain, "op_sel_hi") || !words.some((word) => word.startsWith("op_sel:"))) return words;
  return words.toSpliced(words.findIndex((word) => word.startsWith("op_sel:")) + 1, 0, "op_sel_hi:");
}

/** Empty for a modifier that is printed but not encoded; `undefined` for a word that is no modifier. */
function modifierFor(
  fields: readonly FittedField[],
  lists: ReadonlyMap<string, string>,
  word: string,
): string | undefined {
  const key = word.split(":")[0];
  if (LISTS.includes(key)) return lists.get(key) ?? "";
  const readings = [...STYLES.filter(([pattern]) => pattern.test(word)), [undefined, key, key] as const];
  for (const [, style, name] of readings) {
    const index = fields.findIndex(
      (field) => field.name === name && (field.places.size > 0 || field.implied > 0),
    );
    if (index >= 0) return `${refined(style, word, fields[index])}=${index}`;
  }
  if (readings.some(([, , name]) => fields.some((field) => field.name === name))) return "";
  return FIXED_MODIFIERS.has(word) ? word : undefined;
}

/** Two words mean more in some instructions: DPP8's `fi` is a code, and a scalar offset is never left out. */
function refined(style: string, word: string, { places }: FittedField): string {
  if (style === "fi" && places.size > 1) return "dpp8_fi";
  return word.startsWith("offset:0x") ? "scalar_offset" : style;
}

/** Registers are known by their numbers. The numbers that no modifier shows are printed in their order. */
function templateOf(
  { form, keys, operands }: Candidate,
  fields: readonly FittedField[],
  text: string,
  shown: ReadonlySet<number>,
): string {
  if (form === "EXP") return " {0} {1}, {2}, {3}, {4}";
  const isNumber = (index: number): boolean => !operands[index].samples && fields[index].kind !== "modifiers";
  const numbers = [...fields.keys()].filter(
    (index) =>
      isNumber(index) && !shown.has(index) && fields[index].name !== "attrchan" && isEncoded(fields[index]),
  );
  // A literal is written last, wherever it is among the operands.
  numbers.sort((a, b) => Number(fields[a].kind === "literal") - Number(fields[b].kind === "literal"));
  const template = text.replace(/(vmcnt|depctr_).*/, "0").replace(WORD, (word) => {
    if (FIXED_OPERANDS.has(word) || word.startsWith("v_dual_")) return word;
    const register = /^([vsa])\[?(\d+)/.exec(word);
    const index = register ? operandShownAs(operands, register[1], Number(register[2])) : numbers.shift();
    if (index === undefined) throw new Error(`nothing explains '${word}' in ${keys[0]}`);
    return `{${fields[index].kind === "unused" ? fields.findIndex(({ tiedTo }) => tiedTo === index) : index}}`;
  });
  if (numbers.length > 0) throw new Error(`${keys[0]} does not print ${fields[numbers[0]].name}`);
  return template;
}

function isEncoded({ places, kind }: FittedField): boolean {
  return places.size > 0 || kind === "literal";
}
