/** Telling from a function's own text how far through the pipeline it has come. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isFramed } from "@wavesmith/mir-core";
import { findEarlyInstruction } from "@wavesmith/mir-core/internal";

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

/**
 * Whether the function stands where selection leaves it. Code that merely happens to define each
 * register once does not: it has no PHIs, and nothing says that it may have some.
 */
export function isFreshlySelected(fn: AmdgpuFunction): boolean {
  const { isSSA, noPhis } = fn.properties;
  if (!isSSA || isFramed(fn)) return false;
  if (!noPhis) return true;
  return findEarlyInstruction(fn, whyTooEarly) !== undefined;
}

/** Why an opcode should be gone before register allocation, if it should. */
export function whyTooEarly(opcode: string): string | undefined {
  return STRUCTURED_CONTROL_FLOW.has(opcode) ? `${opcode} has not been lowered to exec masks` : undefined;
}
