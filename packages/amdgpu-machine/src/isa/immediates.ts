/** The spelling of numbers that stand among the operands: wait counts, delays, hardware registers and the like. */
import type { BitRange, Names } from "../processors/encoding.ts";
import { hex } from "./constants.ts";
import { lowBits, type Encoding, type Field, type Isa } from "./encodings.ts";
import { parseNumber } from "./modifiers.ts";

export interface Spelling {
  /** Whether it runs to the end of the line, as `vmcnt(0) lgkmcnt(0)` does. */
  readonly takesRest?: boolean;
  print(value: number): string;
  /** A plain integer is always taken too. */
  parse(text: string): number | undefined;
}

/** A named group of bits, `name(value)`. Its bits lie in one or two ranges, each a first bit and a count. */
interface Counter {
  readonly name: string;
  readonly ranges: readonly BitRange[];
  /** The names of its values. */
  readonly values?: readonly string[];
}

const CALL = /(\w+)\(([^()]*)\)/g;

function counter(name: string, first: number, count: number, values?: readonly string[]): Counter {
  return { name, ranges: [[first, count]], values };
}

function read({ ranges }: Counter, bits: number): number {
  return ranges.reduceRight(
    (value, [first, count]) => (value << count) | ((bits >> first) & lowBits(count)),
    0,
  );
}

function write({ ranges }: Counter, bits: number, value: number): number {
  let [result, rest] = [bits, value];
  for (const [first, count] of ranges) {
    result = (result & ~(lowBits(count) << first)) | ((rest & lowBits(count)) << first);
    rest >>= count;
  }
  return result;
}

/** Counters that the text leaves out have all their bits as in `fill`: 0 or -1. */
function counters(all: readonly Counter[], fill: number, separator: string): Spelling {
  const usual = all.reduce((bits, each) => write(each, bits, fill), 0);
  const texts = new Map<number, string>();
  const parse = (text: string): number | undefined => {
    if (!/^[\s&|,]*$/.test(text.replace(CALL, "")) || text === "") return undefined;
    let bits = usual;
    for (const [, name, argument] of text.matchAll(CALL)) {
      const found = all.find((each) => each.name === name);
      const value = found?.values?.indexOf(argument) ?? parseNumber(argument);
      if (!found || value === undefined) return undefined;
      bits = write(found, bits, value);
      if (read(found, bits) !== value) return undefined;
    }
    return bits;
  };
  const spell = (bits: number): string => {
    const shown = all.filter((each) => read(each, bits) !== read(each, usual));
    const text = shown
      .map((each) => `${each.name}(${each.values?.[read(each, bits)] ?? read(each, bits)})`)
      .join(separator);
    return parse(text) === bits ? text : hex(bits);
  };
  const print = (bits: number): string => {
    let text = texts.get(bits);
    if (text === undefined) texts.set(bits, (text = spell(bits)));
    return text;
  };
  return { takesRest: true, print, parse };
}

function waitCounts({ rules }: Isa): Spelling {
  const all = Object.entries(rules.waitFields).map(([name, ranges]) => ({ name, ranges }));
  return counters(all, -1, " ");
}

const HOLD_COUNTER = counter("depctr_hold_cnt", 7, 1);
const DEPENDENCY_COUNTERS = [
  counter("depctr_sa_sdst", 0, 1),
  counter("depctr_va_vdst", 12, 4),
  counter("depctr_va_sdst", 9, 3),
  counter("depctr_va_ssrc", 8, 1),
  counter("depctr_va_vcc", 1, 1),
  counter("depctr_vm_vsrc", 2, 3),
];

const DELAYS =
  "NO_DEP VALU_DEP_1 VALU_DEP_2 VALU_DEP_3 VALU_DEP_4 TRANS32_DEP_1 TRANS32_DEP_2 TRANS32_DEP_3 FMA_ACCUM_CYCLE_1 SALU_CYCLE_1 SALU_CYCLE_2 SALU_CYCLE_3";
const SKIPS = "SAME NEXT SKIP_1 SKIP_2 SKIP_3 SKIP_4";

function delays(): Spelling {
  const names = DELAYS.split(" ");
  const all = [
    counter("instid0", 0, 4, names),
    counter("instskip", 4, 3, SKIPS.split(" ")),
    counter("instid1", 7, 4, names),
  ];
  return counters(all, 0, " | ");
}

function argumentsOf(text: string, name: string): string[] | undefined {
  return text.startsWith(`${name}(`) && text.endsWith(")")
    ? text.slice(name.length + 1, -1).split(",")
    : undefined;
}

function lookUp(names: Names, name: string): number | undefined {
  return Object.hasOwn(names, name) ? names[name] : parseNumber(name);
}

/** Packs values into consecutive groups of these many bits. */
function packed(values: readonly (number | undefined)[], widths: readonly number[]): number | undefined {
  let [bits, shift] = [0, 0];
  for (const [index, value] of values.entries()) {
    if (value === undefined || index >= widths.length || value !== (value & lowBits(widths[index])))
      return undefined;
    bits |= value << shift;
    shift += widths[index];
  }
  return bits;
}

function hardwareRegister({ rules }: Isa): Spelling {
  return {
    print: (value) => {
      const id = value & lowBits(6);
      return `hwreg(${id === 1 ? "HW_REG_MODE" : id}, ${(value >> 6) & lowBits(5)}, ${((value >> 11) & lowBits(5)) + 1})`;
    },
    parse: (text) => {
      const [name = "", first = "0", count = "32"] = argumentsOf(text, "hwreg") ?? [];
      const id = lookUp(rules.hardwareRegisters, name.replace(/^HW_REG_(WAVE_)?/, ""));
      return packed([id, parseNumber(first), (parseNumber(count) ?? 0) - 1], [6, 5, 5]);
    },
  };
}

const GEOMETRY_OPERATIONS: Names = { GS_OP_NOP: 0, GS_OP_CUT: 1, GS_OP_EMIT: 2, GS_OP_EMIT_CUT: 3 };

function message({ rules: { messages, hasMessageOperations } }: Isa): Spelling {
  return {
    print: (value) => {
      const name = hasMessageOperations
        ? undefined
        : Object.keys(messages).find((each) => messages[each] === value);
      return name === undefined ? `${value}` : `sendmsg(${name})`;
    },
    parse: (text) => {
      const [name = "", ...rest] = argumentsOf(text, "sendmsg") ?? [];
      if (!hasMessageOperations) return rest.length > 0 ? undefined : lookUp(messages, name);
      return packed(
        [lookUp(messages, name), ...rest.map((each) => lookUp(GEOMETRY_OPERATIONS, each))],
        [4, 4, 2],
      );
    },
  };
}

function indexMode(): Spelling {
  const modes = ["SRC0", "SRC1", "SRC2", "DST"];
  return {
    print: String,
    parse: (text) => {
      const named = argumentsOf(text, "gpr_idx")?.filter((mode) => mode !== "");
      if (!named?.every((mode) => modes.includes(mode))) return undefined;
      return named.reduce((bits, mode) => bits | (1 << modes.indexOf(mode)), 0);
    },
  };
}

function named(names: readonly (string | undefined)[]): Spelling {
  return {
    print: (value) => names.at(value) ?? `${value}`,
    parse: (text) => (names.includes(text) ? names.indexOf(text) : undefined),
  };
}

function exportTargets(): Spelling {
  const series = (prefix: string, length: number): string[] =>
    Array.from({ length }, (_, index) => prefix + String(index));
  const unused = (length: number): undefined[] => Array.from({ length }, () => undefined);
  const [colours, positions] = [[...series("mrt", 8), "mrtz", "null"], series("pos", 5)];
  return named([
    ...colours,
    ...unused(2),
    ...positions,
    ...unused(3),
    "prim",
    ...series("dual_src_blend", 2),
    ...unused(9),
    ...series("param", 32),
  ]);
}

const DECIMAL: Spelling = { print: String, parse: () => undefined };
const HEXADECIMAL: Spelling = { print: hex, parse: () => undefined };
/** Small counts read best in decimal, and packed ones in hexadecimal. */
const COUNT: Spelling = { ...DECIMAL, print: (value) => (value > 64 ? hex(value) : `${value}`) };

export function spellingOf({ operation, layout }: Encoding, { name }: Field, isa: Isa): Spelling {
  if (name === "tgt") return exportTargets();
  if (operation === "V_INTERP_MOV_F32") return named(["p10", "p20", "p0"]);
  if (operation === "S_WAITCNT") return waitCounts(isa);
  if (operation === "S_WAITCNT_DEPCTR")
    return counters([...(isa.rules.hasHoldCounter ? [HOLD_COUNTER] : []), ...DEPENDENCY_COUNTERS], -1, " ");
  if (operation === "S_DELAY_ALU") return delays();
  if (operation.includes("ETREG_")) return hardwareRegister(isa);
  if (operation.startsWith("S_SENDMSG")) return message(isa);
  if (operation.startsWith("S_SET_GPR_IDX")) return indexMode();
  return layout.form === "SOPP" ? COUNT : name === "sdata" ? DECIMAL : HEXADECIMAL;
}
