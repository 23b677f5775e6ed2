/** The spelling of the words that follow an instruction's operands, in both directions. */
import type { EncodingRules } from "../processors/encoding.ts";
import { hex } from "./constants.ts";
import type { Isa } from "./encodings.ts";
import { DPP8_CODE, DPP8_FETCH_INACTIVE_CODE } from "./format.ts";
import { DIMENSIONS } from "./images.ts";

export interface Style {
  /** The value when the text says nothing. */
  readonly usual: number;
  /** Empty if nothing need be said; `undefined` for a value that has no spelling. */
  print(value: number, isa: Isa): string | undefined;
  /** The bits that one word gives; `undefined` if the word is not of this style. */
  parse(word: string, isa: Isa): number | undefined;
}

const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|\d+)$/i;

/** An integer as assembly writes it: decimal, `0x`, `0b`, or octal after a zero. */
export function parseInteger(text: string): bigint | undefined {
  const match = INTEGER.exec(text);
  if (!match || /^0\d*[89]/.test(match[2])) return undefined;
  const magnitude = BigInt(match[2].replace(/^0(?=\d)/, "0o"));
  return match[1] === "-" ? -magnitude : magnitude;
}

export function parseNumber(text: string | undefined): number | undefined {
  const value = text === undefined ? undefined : parseInteger(text);
  return value === undefined ? undefined : Number(value);
}

/** What follows `name:`. */
function valueIn(word: string, name: string): string | undefined {
  return word.startsWith(`${name}:`) ? word.slice(name.length + 1) : undefined;
}

/** The items of `name:[1,0]`, each less than `limit`. */
export function parseList(word: string, name: string, limit: number): number[] | undefined {
  const text = valueIn(word, name);
  if (text === undefined || !/^\[\d+(,\d+)*\]$/.test(text)) return undefined;
  const items = text.slice(1, -1).split(",").map(Number);
  return items.every((item) => item < limit) ? items : undefined;
}

function flag(name: string): Style {
  return {
    usual: 0,
    print: (value) => (value ? name : ""),
    parse: (word) => (word === name ? 1 : word === `no${name}` ? 0 : undefined),
  };
}

function integer(name: string, usual = 0): Style {
  return {
    usual,
    print: (value) => (value === usual ? "" : `${name}:${value}`),
    parse: (word) => parseNumber(valueIn(word, name)),
  };
}

function mask(name: string, usual: number): Style {
  return { ...integer(name, usual), print: (value) => `${name}:${hex(value)}` };
}

function oneOf(words: readonly string[], usual: number): Style {
  return {
    usual,
    print: (value) => words.at(value),
    parse: (word) => (words.includes(word) ? words.indexOf(word) : undefined),
  };
}

/** A list whose items are the value's bits, so many at a time. */
function packedList(name: string, length: number, bits: number): Style {
  const shifts = Array.from({ length }, (_, index) => index * bits);
  return {
    usual: 0,
    print: (value) => `${name}:[${shifts.map((shift) => (value >> shift) % 2 ** bits).join()}]`,
    parse: (word) => {
      const items = parseList(word, name, 2 ** bits);
      return items?.length === length
        ? items.reduce((all, item, at) => all | (item << shifts[at]), 0)
        : undefined;
    },
  };
}

function bitWords(bits: Readonly<Record<string, number>>): Style {
  const entries = Object.entries(bits);
  return {
    usual: 0,
    print: (value) =>
      value === 0 ? "" : entries.flatMap(([word, bit]) => (value & bit ? [word] : [])).join(" "),
    parse: (word) => entries.find(([known]) => known === word)?.[1],
  };
}

const SCOPES = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
const SCOPE_SHIFT = 3;
const HINT_MASK = 7;
/** In the system's scope, the hint 3 of a load or store has another name. */
const BYPASS = 3 | (SCOPES.indexOf("SCOPE_SYS") << SCOPE_SHIFT);

/** gfx12's cache policy: a temporal hint and a scope. */
function temporalHint(access: string, hintNames: string): Style {
  const hints = hintNames.split(" ").map((name) => (name === "-" ? undefined : `th:TH_${access}_${name}`));
  const bypass = access === "ATOMIC" ? undefined : `th:TH_${access}_BYPASS`;
  const scopes = SCOPES.map((scope) => `scope:${scope}`);
  return {
    usual: 0,
    print: (value) => {
      const hint =
        value & HINT_MASK ? ((value === BYPASS ? bypass : undefined) ?? hints[value & HINT_MASK]) : "";
      return hint === undefined || value <= HINT_MASK
        ? hint
        : `${hint} ${scopes[value >> SCOPE_SHIFT]}`.trimStart();
    },
    parse: (word) => {
      if (scopes.includes(word)) return scopes.indexOf(word) << SCOPE_SHIFT;
      return word === bypass ? BYPASS : hints.includes(word) ? hints.indexOf(word) : undefined;
    },
  };
}

/** A DPP control: its name, the code of its least argument, that argument, the greatest, and who has it. */
type Control = readonly [
  name: string,
  code: number,
  least: number,
  greatest: number,
  group?: EncodingRules["dppControls"][number],
];

const NO_ARGUMENT = -1;
const CONTROLS: readonly Control[] = [
  ["row_shl", 0x101, 1, 15],
  ["row_shr", 0x111, 1, 15],
  ["row_ror", 0x121, 1, 15],
  ["wave_shl", 0x130, 1, 1, "wave"],
  ["wave_rol", 0x134, 1, 1, "wave"],
  ["wave_shr", 0x138, 1, 1, "wave"],
  ["wave_ror", 0x13c, 1, 1, "wave"],
  ["row_mirror", 0x140, NO_ARGUMENT, NO_ARGUMENT],
  ["row_half_mirror", 0x141, NO_ARGUMENT, NO_ARGUMENT],
  ["row_bcast", 0x142, 15, 15, "wave"],
  ["row_bcast", 0x143, 31, 31, "wave"],
  ["row_newbcast", 0x150, 0, 15, "row_newbcast"],
  ["row_share", 0x150, 0, 15, "row_share"],
  ["row_xmask", 0x160, 0, 15, "row_share"],
];
const QUAD_PERMUTATIONS = 0x100;

function dppControl(): Style {
  const quad = packedList("quad_perm", 4, 2);
  const controlsOf = ({ rules }: Isa): Control[] =>
    CONTROLS.filter(([, , , , group]) => group === undefined || rules.dppControls.includes(group));
  return {
    usual: NaN,
    print: (value, isa) => {
      if (value < QUAD_PERMUTATIONS) return quad.print(value, isa);
      const found = controlsOf(isa).find(
        ([, code, least, most]) => value >= code && value <= code + most - least,
      );
      return found && (found[2] === NO_ARGUMENT ? found[0] : `${found[0]}:${value - found[1] + found[2]}`);
    },
    parse: (word, isa) => {
      for (const [name, code, least, greatest] of controlsOf(isa)) {
        const argument = word === name ? NO_ARGUMENT : parseNumber(valueIn(word, name));
        if (argument !== undefined && argument >= least && argument <= greatest)
          return code + argument - least;
      }
      return quad.parse(word, isa);
    },
  };
}

const SELECTORS = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
const UNUSED_BITS = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];

function choice(name: string, values: readonly string[], usual: number): Style {
  return oneOf(
    values.map((value) => `${name}:${value}`),
    usual,
  );
}

function makeStyle(name: string): Style {
  switch (name) {
    case "clamp":
    case "gds":
    case "tfe":
    case "lwe":
    case "unorm":
    case "da":
    case "a16":
    case "r128":
    case "d16":
    case "high":
    case "compr":
    case "vm":
      return flag(name);
    case "omod":
      return oneOf(["", "mul:2", "mul:4", "div:2"], 0);
    case "row_mask":
    case "bank_mask":
      return mask(name, 0xf);
    case "dmask":
      return mask(name, 0);
    case "scalar_offset":
      return mask("offset", NaN);
    case "format":
      return integer(name, 1);
    case "wait_vm_vsrc":
      return { ...integer(name), print: (value) => `${name}:${value}` };
    case "bound_ctrl":
      // An old spelling of the set bit is `bound_ctrl:0`.
      return { ...integer(name), parse: (word) => (/^bound_ctrl:[01]$/.test(word) ? 1 : undefined) };
    case "dpp_ctrl":
      return dppControl();
    case "dpp8":
      return { ...packedList(name, 8, 3), usual: NaN };
    case "dpp8_fi":
      return {
        usual: DPP8_CODE,
        print: (value) => (value === DPP8_CODE ? "" : "fi:1"),
        parse: (word) =>
          word === "fi:1" ? DPP8_FETCH_INACTIVE_CODE : word === "fi:0" ? DPP8_CODE : undefined,
      };
    case "neg":
      return packedList(name, 3, 1);
    case "dst_sel":
    case "src0_sel":
    case "src1_sel":
      return choice(name, SELECTORS, SELECTORS.indexOf("DWORD"));
    case "dst_unused":
      return choice(name, UNUSED_BITS, UNUSED_BITS.indexOf("UNUSED_PRESERVE"));
    case "dim": {
      const full = choice(
        name,
        DIMENSIONS.map((each) => `SQ_RSRC_IMG_${each}`),
        NaN,
      );
      const short = choice(name, DIMENSIONS, NaN);
      return {
        ...full,
        parse: (word, isa) => full.parse(word, isa) ?? short.parse(word, isa),
      };
    }
    case "glc":
      return bitWords({ glc: 1, slc: 2, dlc: 4, scc: 16 });
    case "sc0":
      return bitWords({ sc0: 1, nt: 2, sc1: 16 });
    case "th_load":
      return temporalHint("LOAD", "RT NT HT LU NT_RT RT_NT NT_HT -");
    case "th_store":
      return temporalHint("STORE", "RT NT HT WB NT_RT RT_NT NT_HT NT_WB");
    case "th_atomic":
      return temporalHint("ATOMIC", "RT RETURN NT NT_RETURN CASCADE_RT - CASCADE_NT -");
    default:
      return integer(name);
  }
}

const styles = new Map<string, Style>();

export function styleNamed(name: string): Style {
  let style = styles.get(name);
  if (!style) styles.set(name, (style = makeStyle(name)));
  return style;
}
