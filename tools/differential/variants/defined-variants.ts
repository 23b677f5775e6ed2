/**
 * Where the IR has `undef` or `poison`, makes poison, or reads an alloca that it never wrote, a compiler may leave
 * whatever a register held. A defined variant is the same program with odd constants in those places: where it differs
 * from the reference, nothing is promised. Each variant also reports undefined behaviour.
 */
import { elementOf, Expansion, splat, TYPE, withElement } from "./ir-text.ts";
import { poisonOf } from "./poison.ts";
import { Checks, type Extent } from "./undefined-behaviour.ts";

type OddValues = Readonly<Record<string, string | undefined>> & {
  readonly integer: string;
  readonly address: string;
};

const DOUBLE_NAN = "0x7FF8000000000000";
/** One variant for each. A formula may give the same for two of them: NaN for any large float, or 0 for any finite one. */
const ODD_VALUES: readonly OddValues[] = [
  {
    i1: "true",
    integer: "85",
    address: "4096",
    bfloat: "0xR449A",
    half: "0xH5CD2",
    float: "1234.5",
    double: "1234.5",
  },
  {
    i1: "false",
    integer: "3",
    address: "8192",
    bfloat: "0xR3EC0",
    half: "0xH3600",
    float: "0.375",
    double: "0.375",
  },
  {
    i1: "true",
    integer: "-1",
    address: "12288",
    bfloat: "0xR7FC0",
    half: "0xH7E00",
    float: DOUBLE_NAN,
    double: DOUBLE_NAN,
  },
];
/** Any shuffle has an element with this number. */
const SOME_ELEMENTS = ["1", "0", "1"];

const TYPED = new RegExp(String.raw`(${TYPE})((?: noundef| inreg)*) (?:undef|poison)\b`, "g");
const PHI = new RegExp(String.raw`^phi (?:[a-z]+ )*(${TYPE}) \[`);
const INCOMING = /\[ *(?:undef|poison),/g;
const MASK = /<i32 [^>]*>(?=(?:, !.*)?$)/;
const SECOND_OPERAND = new RegExp(String.raw`^(\w+ (?:[a-z]+ )*?(${TYPE}) [^,]+, )(?:undef|poison)\b`);
const INSTRUCTION = /^\s*(?:(%[\w.$-]+|%"[^"]*") *= *)?(.*?)\s*$/;

function oddValue(type: string, odd: OddValues): string {
  const element = elementOf(type);
  const isPointer = element.startsWith("ptr");
  return splat(
    type,
    isPointer ? `inttoptr (i32 ${odd.address} to ${element})` : (odd[element] ?? odd.integer),
  );
}

function settle(line: string, odd: OddValues): string {
  const phiType = PHI.exec(line)?.[1];
  let settled = phiType === undefined ? line : line.replace(INCOMING, `[ ${oddValue(phiType, odd)},`);
  if (line.startsWith("shufflevector"))
    settled = settled.replace(MASK, (mask) =>
      mask.replace(/undef|poison/g, SOME_ELEMENTS[ODD_VALUES.indexOf(odd)]),
    );
  settled = settled.replace(SECOND_OPERAND, (_, start: string, type: string) => start + oddValue(type, odd));
  return settled.replace(
    TYPED,
    (_, type: string, attribute: string) => `${type}${attribute} ${oddValue(type, odd)}`,
  );
}

function fill(out: Expansion, { start, end }: Extent, odd: OddValues): void {
  const [from, to] = [start, end].map((pointer) => out.op(`ptrtoint ptr addrspace(5) ${pointer} to i32`));
  const bytes = out.op(`sub i32 ${to}, ${from}`);
  out.lines.push(
    `call void @llvm.memset(ptr addrspace(5) ${start}, i8 ${odd.integer}, i32 ${bytes}, i1 false)`,
  );
}

function expand(line: string, lineNumber: number, checks: Checks, odd: OddValues): string {
  const parts = INSTRUCTION.exec(line);
  const [result, original = ""] = [parts?.at(1), parts?.at(2)];
  const out = new Expansion(lineNumber);
  const instruction = settle(original, odd);
  checks.before(out, original);
  if (result === undefined) return [...out.lines, instruction].join("\n");
  const poison = poisonOf(out, instruction);
  if (poison) {
    const { type, condition, isWhole } = poison;
    const choice = `${isWhole ? "i1" : withElement(type, "i1")} ${condition}`;
    const value = out.op(instruction);
    out.lines.push(`${result} = select ${choice}, ${type} ${oddValue(type, odd)}, ${type} ${value}`);
  } else out.lines.push(`${result} = ${instruction}`);
  const allocated = checks.after(out, result, instruction);
  if (allocated) fill(out, allocated, odd);
  return out.lines.join("\n");
}

export function definedVariantsOf(ir: string): string[] {
  const lines = ir.replace(/"[^"]*"|;.*/g, (match) => (match.startsWith(";") ? "" : match)).split("\n");
  return ODD_VALUES.map((odd) => {
    const checks = new Checks(ir);
    let isInBody = false;
    const expanded = lines.map((line, index) => {
      if (!/^\s*(?:define\b|\}\s*$)/.test(line))
        return isInBody ? expand(line, index + 1, checks, odd) : line;
      isInBody = line.includes("define");
      checks.startFunction();
      return line;
    });
    return expanded.join("\n");
  });
}
