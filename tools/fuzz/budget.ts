/** A function's register budget, and the registers that llc sets aside within it. */
import type { FunctionPlan } from "./program.ts";
import { ARGUMENT_VGPRS } from "./statements/calls.ts";
import type { Writer } from "./writer.ts";

export interface Budget {
  /** Without vcc and the other extra SGPRs. */
  readonly sgprs: number;
  /** And as many AGPRs, where there are any. */
  readonly vgprs: number;
}

const RESOURCE_SGPRS = 4;
/** Arguments lie below this, and a budget must at least hold them. */
const FEWEST_SGPRS = 10;
/** The SGPRs from 30 up to here hold the return address and the stack, frame and base pointers. */
const FIRST_POINTER = 30;
const STACK_POINTER = 32;
const END_OF_POINTERS = 36;
/** What every machine can give a wave, beside its extra SGPRs. */
const MOST_SGPRS = 96;

export function budgetFor(
  w: Writer,
  { spareSgprs, spareVgprs }: Pick<FunctionPlan, "spareSgprs" | "spareVgprs">,
): Budget {
  const { machine } = w;
  const { scalars, vectors, wholeWave, accumulators } = w.demand();
  const reserved = machine.waveSize / 32 + (machine.hasFlatScratch ? 0 : RESOURCE_SGPRS);
  // Set-aside registers are aligned, which may waste a few below them.
  let sgprs = Math.ceil(scalars / 4) * 4 + reserved;
  if (sgprs > FIRST_POINTER) sgprs += END_OF_POINTERS;
  sgprs = Math.max(sgprs, FEWEST_SGPRS) + spareSgprs;
  // A kernel's resource at the top of the budget would be its stack pointer too.
  const resource = Math.floor(sgprs / RESOURCE_SGPRS) * RESOURCE_SGPRS - RESOURCE_SGPRS;
  if (!machine.hasFlatScratch && resource === STACK_POINTER) sgprs += RESOURCE_SGPRS;
  const forAgprCopies = machine.hasAgprs && !machine.hasSharedFile ? 1 : 0;
  const needed = Math.max(Math.max(vectors, ARGUMENT_VGPRS) + wholeWave, accumulators);
  const vgprs = Math.max(needed + spareVgprs, ARGUMENT_VGPRS) + forAgprCopies;
  return { sgprs: Math.min(sgprs, MOST_SGPRS), vgprs };
}

export function sgprTuple(first: number, dwords: number): string {
  return `$${Array.from({ length: dwords }, (_, index) => `sgpr${first + index}`).join("_")}`;
}

/** The last aligned tuple of the budget. */
export function topSgprs({ sgprs }: Budget, dwords: number): string {
  return sgprTuple(Math.floor(sgprs / dwords) * dwords - dwords, dwords);
}
