import type { Builder, Context, Parameter, Signature } from "../builder.ts";
import { constant } from "../constants.ts";
import { ARENA_BYTES } from "../launch.ts";
import { Spread } from "../program.ts";
import { fillsItsBytes, I1, I32, isNumber, totalBits, withLength, type Type } from "../types.ts";

/** Two of these fill the registers for arguments, so that the rest go on the stack. */
const FILLER: Parameter = { type: withLength(I32, 16), attribute: "" };
const WORD_BITS = 32;
const WIDEST_INREG = 128;

/** llc crashes on passing some vectors of integers of odd widths. */
function isPassable(type: Type): boolean {
  return isNumber(type) ? type.length === 0 || fillsItsBytes(type) : type.fields.every(isPassable);
}

function chooseType({ random, palette }: Context): Type {
  return random.pick([I1, ...palette.filter(isPassable)]);
}

function chooseParameter(context: Context): Parameter {
  const { random } = context;
  const type = chooseType(context);
  if (!isNumber(type) || random.oneIn(2)) return { type, attribute: "" };
  if (type.kind === "integer" && type.length === 0 && type.bits < WORD_BITS && !random.oneIn(3)) {
    return { type, attribute: random.pick(["zeroext", "signext"]) };
  }
  // llc often fails to move a bfloat to an SGPR.
  const fitsScalars =
    [16, 32, 64].includes(type.bits) && type.element !== "bfloat" && totalBits(type) <= WIDEST_INREG;
  return { type, attribute: fitsScalars ? "inreg" : "" };
}

export function chooseSignature(context: Context, name: string): Signature {
  const { random, callees } = context;
  const parameters = Array.from({ length: random.between(0, 4) }, () => chooseParameter(context));
  return {
    names: random.oneIn(4) ? [`${name}a`, `${name}b`] : [name],
    convention: random.oneIn(4) ? "fastcc" : "",
    parameters: random.oneIn(5) ? [FILLER, FILLER, ...parameters] : parameters,
    // A tail call needs the same result.
    result: callees.at(0)?.result ?? chooseType(context),
    hasSret: random.oneIn(5),
    hasByval: random.oneIn(5),
    // llc cannot always pass on `inreg` what did not come so.
    hasInputInreg: callees.at(0)?.hasInputInreg ?? random.oneIn(2),
  };
}

export interface Passed {
  readonly sret: string;
  readonly byval: string;
  readonly values: readonly string[];
}

/** From the calling convention to the closing bracket, as both a definition and a call spell it. */
export function spellCall(signature: Signature, callee: string, { sret, byval, values }: Passed): string {
  const { convention, parameters, result, hasSret, hasByval, hasInputInreg } = signature;
  const list = [
    ...(hasSret ? [`ptr addrspace(5) sret(${result.text}) ${sret}`] : []),
    `ptr addrspace(1) ${hasInputInreg ? "inreg " : ""}%in, ptr addrspace(1) %own, ptr addrspace(1) %shared`,
    ...parameters.map(({ type, attribute }, at) =>
      [type.text, attribute, values[at]].filter(Boolean).join(" "),
    ),
    ...(hasByval ? [`ptr addrspace(5) byval([${ARENA_BYTES} x i8]) align 16 ${byval}`] : []),
  ];
  return `${convention} ${hasSret ? "void" : result.text} ${callee}(${list.join(", ")})`.trim();
}

export function call(b: Builder, signature: Signature, marker: "" | "tail " = ""): string {
  const { names, parameters, result, hasSret } = signature;
  const argument = ({ type, attribute }: Parameter): string => {
    if (attribute !== "inreg") return b.operand(type);
    // In a tail call, llc cannot fetch an `inreg` argument from a VGPR.
    return marker ? constant(b.random, type) : b.within(Spread.uniform, () => b.operand(type));
  };
  const values = parameters.map(argument);
  const callee =
    names.length > 1 ? b.op(`select i1 ${b.value(I1)}, ptr ${names[0]}, ptr ${names[1]}`) : names[0];
  const sret = hasSret ? b.op(`alloca ${result.text}, addrspace(5)`) : "";
  const text = `${marker}call ${spellCall(signature, callee, { sret, byval: "%private", values })}`;
  b.hasEffect();
  b.spreads(Spread.divergent);
  if (!hasSret) return b.op(text);
  b.line(text);
  return b.op(`load ${result.text}, ptr addrspace(5) ${sret}`);
}

/** Writes the end of a function that is not the kernel. */
export function returnFrom(b: Builder, { result, hasSret }: Signature): void {
  const tailCallees = b.context.callees.filter((each) => !each.hasSret && !each.hasByval);
  const isTail = tailCallees.length > 0 && !hasSret && b.random.oneIn(2);
  const value = isTail ? call(b, b.random.pick(tailCallees), "tail ") : b.value(result);
  if (hasSret) b.line(`store ${result.text} ${value}, ptr addrspace(5) %sret`);
  b.line(hasSret ? "ret void" : `ret ${result.text} ${value}`);
}

export function addCall(b: Builder, signature: Signature): void {
  b.add(b.draft(signature.result, () => call(b, signature)));
}
