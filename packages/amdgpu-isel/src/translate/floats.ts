/** Float arithmetic and comparisons. A format that the CPU cannot compute in is widened and narrowed again. */
import { scalarTypeOf, type IrType } from "@wavesmith/llvm-ir";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Accuracy, ScalarFloat } from "../expand/accuracy.ts";
import { sharesFloatMode } from "../expand/bfloats.ts";
import { convertFloat, type AnyFloat } from "../expand/conversions.ts";
import { divideFloats } from "../expand/float-division.ts";
import { floatRemainder } from "../expand/remainder.ts";
import { floatValue } from "../graph/float-bits.ts";
import type { Node } from "../graph/node.ts";
import { COMPARISONS, HALF, LOW_HALF, type FloatType, type Predicate } from "../graph/operations.ts";
import { SIGN_BITS } from "../graph/simplify/floats.ts";
import { packPairs, unpackPairs } from "./bits.ts";
import { nodeFlags, type Computation, type Context, type Value } from "./context.ts";

/** The names of the graph, by those of the IR. */
const PREDICATES = Object.fromEntries(
  Object.values(COMPARISONS)
    .filter(({ inverse }) => inverse.startsWith("f"))
    .map(({ inverse }): [string, Predicate] => [inverse.slice(1), inverse]),
);

export function formatOf(type: IrType): AnyFloat {
  const scalar = scalarTypeOf(type);
  const format = scalar.kind === "float" ? scalar.format : undefined;
  return format === "float" ? "f32" : format === "double" ? "f64" : format === "half" ? "f16" : "bf16";
}

/** The type in which values of a format are computed. */
export function workingType({ build, target }: Context, format: AnyFloat): ScalarFloat {
  if (format === "bf16") return sharesFloatMode(build) ? "f32" : "f64";
  return format === "f16" && !target.has("16-bit-insts") ? "f32" : format;
}

/** Applies a function to one element of each operand at a time. `inputs` is the function's to keep. */
export function mapFloats(
  context: Context,
  type: IrType,
  operands: readonly Value[],
  apply: (type: ScalarFloat, inputs: Node[], index: number) => Node,
): Value {
  const format = formatOf(type);
  const working = workingType(context, format);
  return operands[0].map((_, index) => {
    const inputs = operands.map((nodes) => convertFloat(context.build, format, working, nodes[index]));
    return convertFloat(context.build, working, format, apply(working, inputs, index));
  });
}

/** The same, but two elements at a time where the CPU has packed instructions: for halves, and for floats if asked. */
export function mapPairs(
  context: Context,
  type: IrType,
  operands: readonly Value[],
  packsFloats: boolean,
  apply: (type: FloatType, inputs: Node[]) => Node,
): Value {
  const { build, target } = context;
  const format = formatOf(type);
  const isPacked =
    type.kind === "vector" &&
    (format === "f16"
      ? context.isPaired(type)
      : format === "f32" && packsFloats && target.has("packed-fp32-ops"));
  if (!isPacked) return mapFloats(context, type, operands, apply);
  const nodes: Node[] = [];
  for (let first = 0; first < type.length; first += 2) {
    const pairs = operands.map((operand) => operand.slice(first, first + 2));
    if (first + 1 === type.length) nodes.push(apply(format === "f16" ? "f16" : "f32", pairs.flat()));
    else if (format === "f16")
      nodes.push(
        ...unpackPairs(
          build,
          [
            apply(
              "v2f16",
              pairs.flatMap((pair) => packPairs(build, pair)),
            ),
          ],
          2,
        ),
      );
    else {
      const result = apply(
        "v2f32",
        pairs.map((pair) => build.pack(pair)),
      );
      nodes.push(build.part(result, 0), build.part(result, 1));
    }
  }
  return nodes;
}

/** `fneg` and `fabs` touch only the sign, which a bfloat has where a half does. */
export function changeSigns(context: Context, op: "fneg" | "fabs", type: IrType, nodes: Value): Value {
  const { build } = context;
  const format = formatOf(type);
  if (!context.isPaired(type))
    return nodes.map((node) => build.op(op, format === "bf16" ? "f16" : format, [node]));
  return unpackPairs(
    build,
    packPairs(build, nodes).map((pair) => build.op(op, "v2f16", [pair])),
    nodes.length,
  );
}

export function accuracyOf(context: Context, computation: Computation): Accuracy {
  // The rough division of doubles has no infinities, which that of a narrower format has.
  const format = formatOf(computation.type);
  if (format === "bf16" && workingType(context, format) === "f64") return { flags: 0, ulps: 0 };
  const bound =
    computation.kind === "instruction" ? computation.metadata.get("fpmath")?.operands.at(0) : undefined;
  return {
    flags: nodeFlags(computation.flags),
    ulps: bound?.kind === "number" && bound.type.text === "float" ? floatValue("f32", Number(bound.bits)) : 0,
  };
}

export function addOrMultiply(
  context: Context,
  opcode: string,
  type: IrType,
  values: readonly Value[],
  flags: number,
): Value {
  const { build } = context;
  const contraction = context.module.fpContract === "fast" ? InstructionFlag.AllowContraction : 0;
  return mapPairs(context, type, values, true, (each, inputs) => {
    if (opcode === "fsub") inputs[1] = build.op("fneg", each, [inputs[1]]);
    return build.op(opcode === "fmul" ? "fmul" : "fadd", each, inputs, flags | contraction);
  });
}

/** Of 16 bits. */
function isMinusZero({ op, value }: Node): boolean {
  return op === "constant" && (value & LOW_HALF) === SIGN_BITS.f16;
}

export function floatArithmetic(context: Context, computation: Computation): Value {
  const { build } = context;
  const { opcode, type, operands, flags } = computation;
  const values = operands.map((operand) => context.value(operand));
  if (opcode === "fneg") return changeSigns(context, "fneg", type, values[0]);
  if (opcode === "fsub" && context.elementBits(type) === HALF && values[0].every(isMinusZero))
    return changeSigns(context, "fneg", type, values[1]);
  if (opcode !== "fdiv" && opcode !== "frem")
    return addOrMultiply(context, opcode, type, values, nodeFlags(flags));
  const accuracy = accuracyOf(context, computation);
  const expand = opcode === "fdiv" ? divideFloats : floatRemainder;
  return mapFloats(context, type, values, (each, [left, right]) =>
    expand(build, each, left, right, accuracy),
  );
}

export function compareFloats(context: Context, { operands, predicate, flags }: Computation): Value {
  const { build } = context;
  const left = context.value(operands[0]);
  const right = context.value(operands[1]);
  if (predicate === "true" || predicate === "false")
    return left.map(() => build.boolean(predicate === "true"));
  const format = formatOf(operands[0].type);
  const working = workingType(context, format);
  const test = PREDICATES[predicate];
  return left.map((node, index) =>
    build.op(
      test,
      working,
      [
        convertFloat(context.build, format, working, node),
        convertFloat(context.build, format, working, right[index]),
      ],
      nodeFlags(flags),
    ),
  );
}
