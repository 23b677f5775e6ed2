/** Intrinsics that compute floats: LLVM's own, and those of AMDGPU that are one operation of the graph. */
import { scalarTypeOf, type IrInstruction } from "@wavesmith/llvm-ir";
import type { Accuracy, ScalarFloat } from "../../expand/accuracy.ts";
import { fusedForBfloat, fusedInFloats, isExactInFloats } from "../../expand/bfloats.ts";
import { convertFloat } from "../../expand/conversions.ts";
import { Floats } from "../../expand/float-builder.ts";
import { divideFloats, FAST_DIVISION_ULPS } from "../../expand/float-division.ts";
import { copySign, extremum, roundAway, scaleByPower, splitFloat } from "../../expand/floats.ts";
import { power } from "../../expand/power.ts";
import { squareRoot } from "../../expand/roots.ts";
import { transcendental } from "../../expand/transcendental.ts";
import type { Builder } from "../../graph/builder.ts";
import { LARGEST } from "../../graph/float-ranges.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, type Arithmetic, type FloatType } from "../../graph/operations.ts";
import { repeat } from "../../graph/structures.ts";
import { nodeFlags, type Context, type Value } from "../context.ts";
import { accuracyOf, addOrMultiply, changeSigns, formatOf, mapFloats, mapPairs } from "../floats.ts";
import { argumentsOf, calleeName } from "../operands.ts";
import { resize } from "../widths.ts";
import { Integers } from "./integers.ts";
import { checkLengths, misuse, resultPair, row, rows, type Intrinsic, type IntrinsicTable } from "./rows.ts";

const EXPONENT_LIMIT = 2 ** (DWORD - 1);

type ScalarRule<Type = ScalarFloat> = (
  build: Builder,
  type: Type,
  inputs: Node[],
  accuracy: Accuracy,
) => Node;
type PackedRule = (build: Builder, type: FloatType, inputs: Node[], flags: number) => Node;

function signatureOf(count: number): string {
  return `F:${"F".repeat(count)}`;
}

function valuesOf(context: Context, call: IrInstruction): Value[] {
  return argumentsOf(call).map((operand) => context.value(operand));
}

function scalar(count: number, rule: ScalarRule): Intrinsic {
  return row(signatureOf(count), (context, call) => {
    const accuracy = accuracyOf(context, call);
    return mapFloats(context, call.type, valuesOf(context, call), (type, inputs) =>
      rule(context.build, type, inputs, accuracy),
    );
  });
}

/** For what the hardware has no `double` instruction for. */
function upToSingle(count: number, rule: ScalarRule<"f16" | "f32">): Intrinsic {
  return row(signatureOf(count), (context, call) => {
    const accuracy = accuracyOf(context, call);
    return mapFloats(context, call.type, valuesOf(context, call), (type, inputs) => {
      if (type !== "f64") return rule(context.build, type, inputs, accuracy);
      const what = `the intrinsic @${calleeName(call)}`;
      throw formatOf(call.type) === "bf16"
        ? context.unsupported(
            `${what}, where floats may have another denormal mode`,
            "extend its argument to float",
          )
        : context.unsupported(what, "the device library has this function for doubles");
    });
  });
}

function paired(count: number, packsFloats: boolean, rule: PackedRule): Intrinsic {
  return row(signatureOf(count), (context, call) =>
    mapPairs(context, call.type, valuesOf(context, call), packsFloats, (type, inputs) =>
      rule(context.build, type, inputs, nodeFlags(call.flags)),
    ),
  );
}

/** With contraction off, the product is rounded before it is added. */
function multiplyAdd(fused: Intrinsic): Intrinsic {
  return row(signatureOf(3), (context, call) => {
    if (context.module.fpContract !== "off") return fused.lower(context, call);
    const [left, right, addend] = valuesOf(context, call);
    const flags = nodeFlags(call.flags);
    const product = addOrMultiply(context, "fmul", call.type, [left, right], flags);
    return addOrMultiply(context, "fadd", call.type, [product, addend], flags);
  });
}

const single =
  (op: Arithmetic): ScalarRule =>
  (build, type, inputs, { flags }) =>
    build.op(op, type, inputs, flags);

/** Bfloats would be rounded twice if a float were simply rounded to them. */
function fusedMultiplyAdd(): Intrinsic {
  const usual = paired(3, true, packedOp("fma"));
  return row(usual.signature, (context, call) => {
    if (formatOf(call.type) !== "bf16") return usual.lower(context, call);
    const operands = valuesOf(context, call);
    return operands[0].map((_, index) => {
      const wide = isExactInFloats(context.build) ? "f32" : "f64";
      const [a, b, c] = operands.map((nodes) => convertFloat(context.build, "bf16", wide, nodes[index]));
      if (wide === "f32") return fusedInFloats(context.build, a, b, c);
      return convertFloat(context.build, "f64", "bf16", fusedForBfloat(context.build, a, b, c));
    });
  });
}

function clampedReciprocalRoot(build: Builder, type: ScalarFloat, [value]: Node[]): Node {
  const floats = new Floats(build, type);
  return floats.op("fmax", floats.op("fmin", floats.op("rsq", value), LARGEST[type]), -LARGEST[type]);
}

function withSignOf(context: Context, call: IrInstruction): Value {
  const format = formatOf(call.type);
  const [magnitudes, signs] = valuesOf(context, call);
  return magnitudes.map((node, index) =>
    copySign(context.build, format === "bf16" ? "f16" : format, node, signs[index]),
  );
}

/** Each element of an argument as a signed 32-bit number, saturated. */
function exponentsOf(context: Context, call: IrInstruction): Node[] {
  const exponent = call.operands[1];
  const integers = new Integers(context, context.elementBits(exponent.type));
  return context.elements(exponent).map((value) => {
    const bounded =
      integers.bits > DWORD
        ? integers.op(
            "smax",
            integers.op("smin", value, integers.of(EXPONENT_LIMIT - 1)),
            integers.of(-EXPONENT_LIMIT),
          )
        : value;
    return resize(context.build, bounded, integers.bits, DWORD, true)[0];
  });
}

function scale(context: Context, call: IrInstruction): Value {
  checkLengths(context, call, call.type, call.operands[1].type);
  const exponents = exponentsOf(context, call);
  return mapFloats(context, call.type, [context.value(call.operands[0])], (type, [node], index) =>
    scaleByPower(context.build, type, node, exponents[index]),
  );
}

/** Squares and multiplies: in a loop, unless the exponent is a constant. */
function integerPower(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const [exponent] = exponentsOf(context, call);
  const magnitude = build.int("smax", exponent, build.int("sub", 0, exponent));
  const accuracy = accuracyOf(context, call);
  return mapFloats(context, call.type, [context.value(call.operands[0])], (type, [base]) => {
    const one = build.float(type, 1);
    const step = ([product, square, rest]: Node[]): Node[] => {
      const times = product === one ? square : build.op("fmul", type, [product, square]);
      return [
        build.select(build.int("ne", build.int("and", rest, 1), 0), times, product),
        build.op("fmul", type, [square, square]),
        build.int("lshr", rest, 1),
      ];
    };
    let state = [one, base, magnitude];
    if (magnitude.op === "constant") while (state[2].value !== 0) state = step(state);
    else {
      state = repeat(build, state, (values) => {
        const next = step(values);
        return { next, again: build.int("ne", next[2], 0) };
      });
    }
    return build.select(
      build.int("slt", exponent, 0),
      divideFloats(build, type, one, state[0], accuracy),
      state[0],
    );
  });
}

function split(context: Context, call: IrInstruction): Value {
  const [type, exponentType] = resultPair(context, call);
  if (type !== call.operands[0].type || scalarTypeOf(exponentType).kind !== "integer")
    throw misuse(context, call);
  checkLengths(context, call, type, exponentType);
  const exponents: Node[] = [];
  const mantissas = mapFloats(context, type, valuesOf(context, call), (each, [node]) => {
    const [mantissa, exponent] = splitFloat(context.build, each, node);
    exponents.push(...resize(context.build, [exponent], DWORD, context.elementBits(exponentType), true));
    return mantissa;
  });
  return mantissas.concat(exponents);
}

function sineAndCosine(context: Context, call: IrInstruction): Value {
  const { type } = call.operands[0];
  if (resultPair(context, call).some((each) => each !== type)) throw misuse(context, call);
  return (["sin", "cos"] as const).flatMap((name) => elementary(name).lower(context, { ...call, type }));
}

function elementary(name: Parameters<typeof transcendental>[1]): Intrinsic {
  return upToSingle(1, (build, type, [node], accuracy) => transcendental(build, name, type, node, accuracy));
}

/** In order, from the start value where there is one. */
function reduction(signature: string, rule: PackedRule): Intrinsic {
  return row(signature, (context, call) => {
    if (scalarTypeOf(argumentsOf(call).at(-1)?.type ?? call.type) !== call.type) throw misuse(context, call);
    const combine = (type: ScalarFloat, inputs: Node[]): Node =>
      rule(context.build, type, inputs, nodeFlags(call.flags));
    return [
      valuesOf(context, call)
        .flat()
        .reduce((sum, node) => mapFloats(context, call.type, [[sum], [node]], combine)[0]),
    ];
  });
}

const packedOp =
  (op: Arithmetic): PackedRule =>
  (build, type, inputs, flags) =>
    build.op(op, type, inputs, flags);
const extremumRule =
  (kind: Parameters<typeof extremum>[1]): PackedRule =>
  (build, type, [left, right], flags) =>
    extremum(build, kind, type, left, right, flags);

export const floatIntrinsics = (): IntrinsicTable => ({
  fabs: row("F:F", (context, { type, operands }) =>
    changeSigns(context, "fabs", type, context.value(operands[0])),
  ),
  copysign: row("F:FF", withSignOf),
  fma: fusedMultiplyAdd(),
  // On all of these CPUs the fused form is the faster one.
  fmuladd: multiplyAdd(paired(3, true, packedOp("fma"))),
  canonicalize: paired(1, false, packedOp("fcanonicalize")),
  ...rows(["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"], (kind) =>
    paired(2, false, extremumRule(kind)),
  ),
  floor: scalar(1, single("ffloor")),
  ceil: scalar(1, single("fceil")),
  trunc: scalar(1, single("ftrunc")),
  ...rows(["rint", "nearbyint", "roundeven"], () => scalar(1, single("frint"))),
  round: scalar(1, (build, type, [node]) => roundAway(build, type, node)),
  sqrt: scalar(1, (build, type, [node], accuracy) => squareRoot(build, type, node, accuracy)),
  ...rows(["exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos"], elementary),
  sincos: row("*:F", sineAndCosine),
  pow: upToSingle(2, (build, type, [base, exponent], accuracy) =>
    power(build, type, base, exponent, accuracy),
  ),
  powi: row("F:Fn", integerPower),
  ldexp: row("F:Fj", scale),
  frexp: row("*:F", split),
  ...rows(["fadd", "fmul"], (op) => reduction("F:Fg", packedOp(op)), "vector.reduce."),
  "vector.reduce.fmin": reduction("F:g", extremumRule("minnum")),
  "vector.reduce.fmax": reduction("F:g", extremumRule("maxnum")),
  "vector.reduce.fminimum": reduction("F:g", extremumRule("minimum")),
  "vector.reduce.fmaximum": reduction("F:g", extremumRule("maximum")),

  ...rows(["rcp", "rsq", "sqrt", "fract"], (op) => scalar(1, single(op)), "amdgcn."),
  ...rows(["sin", "cos", "exp2"], (op) => upToSingle(1, single(op)), "amdgcn."),
  "amdgcn.rsq.clamp": scalar(1, clampedReciprocalRoot),
  "amdgcn.log": upToSingle(1, single("log2")),
  "amdgcn.fmed3": upToSingle(3, single("fmed3")),
  "amdgcn.ldexp": row("F:Fj", scale),
  "amdgcn.fdiv.fast": scalar(2, (build, type, [left, right], { flags }) =>
    divideFloats(build, type, left, right, { flags, ulps: FAST_DIVISION_ULPS }),
  ),
  "amdgcn.frexp.mant": scalar(1, single("frexpMantissa")),
});
