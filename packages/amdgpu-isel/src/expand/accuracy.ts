/** What the IR and the mode ask of an operation on floats. */
import { denormalModes } from "@wavesmith/amdgpu-machine";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import { floatRange, SMALLEST_NORMAL } from "../graph/float-ranges.ts";
import type { Node } from "../graph/node.ts";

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
