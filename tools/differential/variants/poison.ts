/** The conditions under which an instruction makes poison of operands that are not. */
import { elementOf, type Expansion, splat, TYPE, VALUE, widthOf, withElement } from "./ir-text.ts";

export interface Poison {
  /** Of the result. */
  readonly type: string;
  readonly condition: string;
  /** Whether the condition is one `i1`, rather than one for each element. */
  readonly isWhole?: boolean;
}

const BINARY = new RegExp(String.raw`^(\w+) ((?:[a-z]+ )*?)(${TYPE}) (${VALUE}), (${VALUE})`);
const CAST = new RegExp(String.raw`^(\w+) ((?:[a-z]+ )*?)(${TYPE}) (${VALUE}) to (${TYPE})`);
const INDEXED = new RegExp(
  String.raw`^(extract|insert)element (<(\d+) x [^>]+>) .*, (i\d+) (${VALUE})(?:, !.*)?$`,
);
/** How each flag that forbids wrapping reads its operands. */
const WRAPPING = [
  { flag: "nsw", sign: "s", shiftBack: "ashr", extend: "sext" },
  { flag: "nuw", sign: "u", shiftBack: "lshr", extend: "zext" },
];

function ofArithmetic(out: Expansion, [, opcode, flags, type, a, b]: readonly string[]): string[] {
  const apply = (name: string, to: string): string =>
    out.op(`freeze ${type} ${out.op(`${name} ${type} ${to}, ${b}`)}`);
  const isLostBy = (inverse: string): string =>
    out.op(`icmp ne ${type} ${apply(inverse, apply(opcode, a))}, ${a}`);
  const isTooFar = (): string => out.op(`icmp uge ${type} ${b}, ${splat(type, widthOf(type))}`);
  const wrapping = WRAPPING.filter(({ flag }) => flags.includes(flag));
  const isExact = flags.includes("exact");
  switch (opcode) {
    case "add":
    case "sub":
    case "mul":
      return wrapping.map(({ sign }) => {
        const pair = `{ ${type}, ${withElement(type, "i1")} }`;
        const call = `call ${pair} @llvm.${sign}${opcode}.with.overflow(${type} ${a}, ${type} ${b})`;
        return out.op(`extractvalue ${pair} ${out.op(call)}, 1`);
      });
    case "shl":
      return [isTooFar(), ...wrapping.map(({ shiftBack }) => isLostBy(shiftBack))];
    case "lshr":
    case "ashr":
      return isExact ? [isTooFar(), isLostBy("shl")] : [isTooFar()];
    case "udiv":
    case "sdiv":
      return isExact ? [isLostBy("mul")] : [];
    case "or":
      return flags.includes("disjoint")
        ? [out.op(`icmp ne ${type} ${apply("and", a)}, zeroinitializer`)]
        : [];
    case "icmp":
      return flags.includes("samesign")
        ? [out.op(`icmp slt ${type} ${apply("xor", a)}, zeroinitializer`)]
        : [];
    default:
      return /^f(?:add|sub|mul|div|rem)$/.test(opcode) && /nnan|ninf|fast/.test(flags)
        ? [a, b, apply(opcode, a)].map((value) => breaksFastMath(out, flags, type, value))
        : [];
  }
}

/** Bits of the mask of `llvm.is.fpclass`. */
const FloatClass = { Nan: 0x3, Infinite: 0x204 };

function breaksFastMath(out: Expansion, flags: string, type: string, value: string): string {
  const classes =
    (/nnan|fast/.test(flags) ? FloatClass.Nan : 0) | (/ninf|fast/.test(flags) ? FloatClass.Infinite : 0);
  return out.op(`call ${withElement(type, "i1")} @llvm.is.fpclass(${type} ${value}, i32 ${classes})`);
}

function ofCast(out: Expansion, [, opcode, flags, from, value, to]: readonly string[]): string[] {
  const backBy = (inverse: string): string => {
    const result = out.op(`freeze ${to} ${out.op(`${opcode} ${from} ${value} to ${to}`)}`);
    return out.op(`${inverse} ${to} ${result} to ${from}`);
  };
  if (flags.includes("nneg")) return [out.op(`icmp slt ${from} ${value}, zeroinitializer`)];
  if (opcode === "fptosi" || opcode === "fptoui") {
    const whole = out.op(`call ${from} @llvm.trunc(${from} ${value})`);
    return [out.op(`fcmp une ${from} ${backBy(opcode === "fptosi" ? "sitofp" : "uitofp")}, ${whole}`)];
  }
  return WRAPPING.filter(({ flag }) => flags.includes(flag)).map(({ extend }) =>
    out.op(`icmp ne ${from} ${backBy(extend)}, ${value}`),
  );
}

/** Writes the test for an instruction, which is given without its result's name. `undefined` if it needs none. */
export function poisonOf(out: Expansion, instruction: string): Poison | undefined {
  const indexed = INDEXED.exec(instruction);
  if (indexed) {
    const [, verb, vector, length, type, index] = indexed;
    if (Number(index) < Number(length) || Number(length) >= 2 ** widthOf(type)) return undefined;
    const condition = out.op(`icmp uge ${type} ${index}, ${length}`);
    return { type: verb === "insert" ? vector : elementOf(vector), condition, isWhole: true };
  }
  const [cast, binary] = [CAST.exec(instruction), BINARY.exec(instruction)];
  const conditions = cast ? ofCast(out, cast) : binary ? ofArithmetic(out, binary) : [];
  const operated = cast?.[5] ?? binary?.[3];
  if (operated === undefined || conditions.length === 0) return undefined;
  const type = binary?.[1] === "icmp" ? withElement(operated, "i1") : operated;
  return { type, condition: out.either(type, conditions) };
}
