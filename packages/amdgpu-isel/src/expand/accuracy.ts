import { denormalModes } from "@wavesmith/amdgpu-machine";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import { floatRange, SMALLEST_NORMAL } from "../graph/float-ranges.ts";
import { isConstant, type Node } from "../graph/node.ts";
import type { Arithmetic } from "../graph/operations.ts";

export type ScalarFloat = "f16" | "f32" | "f64";

/** How far from the correctly rounded result the IR lets an operation be. */
export interface Accuracy {
  /** `InstructionFlag` bits. */
  readonly flags: number;
  /** From `!fpmath`; 0 without it. */
  readonly ulps: number;
}

export function mayApproximate({ flags }: Accuracy): boolean {
  return (flags & InstructionFlag.ApproximateFunctions) !== 0;
}

/** The hardware's f32 approximations flush denormals in any mode, so they need help if the mode may keep any. */
export function keepsDenormals({ graph }: Builder): boolean {
  const { mode } = graph.fn.info;
  return graph.changesModeOf("f32") || mode["fp32-input-denormals"] || mode["fp32-output-denormals"];
}

/** Whether floats surely keep their denormals, as operands and as results. */
export function alwaysKeepsDenormals({ graph }: Builder): boolean {
  const { inputs, outputs } = denormalModes(graph.fn).floats;
  return !graph.changesModeOf("f32") && inputs === "keep" && outputs === "keep";
}

/** Whether an f32 may be a denormal that the hardware's approximations would wrongly flush. */
export function needsScaling(build: Builder, value: Node): boolean {
  return keepsDenormals(build) && floatRange(value).least < SMALLEST_NORMAL.f32;
}

/** Whether the function runs in its caller's mode, for floats or for the other types. */
export function hasDynamicDenormals({ graph }: Builder): boolean {
  const { floats, others } = denormalModes(graph.fn);
  return [floats, others].some(({ inputs, outputs }) => inputs === "dynamic" || outputs === "dynamic");
}

/** Builds operations of one float type. A number stands for a constant of that type. */
export class Floats {
  constructor(
    private readonly build: Builder,
    private readonly type: ScalarFloat,
  ) {}

  op(op: Arithmetic, ...inputs: (Node | number)[]): Node {
    return this.build.op(
      op,
      this.type,
      inputs.map((each) => this.lift(each)),
    );
  }

  subtract(a: Node, b: Node): Node {
    return this.op("fadd", a, this.op("fneg", b));
  }

  /** `c - a * b`, rounded once. */
  residual(a: Node, b: Node | number, c: Node | number): Node {
    return this.op("fma", this.op("fneg", a), b, c);
  }

  select(condition: Node, ifTrue: Node | number, ifFalse: Node | number): Node {
    return this.build.select(condition, this.lift(ifTrue), this.lift(ifFalse));
  }

  /** Times 2 to the `exponent` where the condition holds. */
  scaleIf(condition: Node, value: Node, exponent: number): Node {
    const { build } = this;
    if (isConstant(condition, 0)) return value;
    return this.op("ldexp", value, build.select(condition, build.constant(exponent), build.constant(0)));
  }

  private lift(value: Node | number): Node {
    return typeof value === "number" ? this.build.float(this.type, value) : value;
  }
}
