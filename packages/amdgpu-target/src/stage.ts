/** Telling from a function's own text how far through the pipeline it has come. */
import { isFramed } from "@wavesmith/mir-core";
import type { AmdgpuFunction } from "./function-info/function-info.ts";

const STRUCTURED_CONTROL_FLOW = new Set([
  "SI_IF",
  "SI_ELSE",
  "SI_IF_BREAK",
  "SI_LOOP",
  "SI_END_CF",
  "SI_WATERFALL_LOOP",
]);

/** The first pass that the function still needs; `undefined` once it is framed. */
export function nextPass(fn: AmdgpuFunction): string | undefined {
  return isFramed(fn) ? undefined : "greedy";
}

/** Why an opcode should be gone before register allocation, if it should. */
export function whyTooEarly(opcode: string): string | undefined {
  return STRUCTURED_CONTROL_FLOW.has(opcode) ? `${opcode} has not been lowered to exec masks` : undefined;
}
