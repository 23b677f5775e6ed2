/**
 * Frame lowering: survey the function, let the target plan its saves, lay the frame out, then
 * rewrite the code. Whether an emergency slot is needed shows only during the rewrite, and adding
 * one moves other objects, so the last two steps start again with one slot more. That is rare, and
 * no frame carries a slot that it does not use.
 */
import { unsupported } from "@wavesmith/diagnostics";
import { locate, stackSlot, type MachineFunction, type StackOperand } from "@wavesmith/mir-core";
import type { FramePlan, FrameTarget } from "./frame-target.ts";
import { hasDynamicObjects, layOutFrame } from "./layout.ts";
import { rewriteBlocks } from "./rewrite.ts";
import { SlotMaker } from "./save-plan.ts";
import { surveyUsage, type Usage } from "./usage.ts";

/** More than any sequence nests: it stops a target that needs a register in order to free one. */
const MAX_EMERGENCY_SLOTS = 4;

/**
 * The boundary's slots count from the incoming stack pointer. The body shares them unless the frame
 * is realigned, which would put one slot at two addresses.
 */
type Borrower = "boundary" | "body";

class TooFewEmergencySlots extends Error {
  constructor(readonly borrower: Borrower) {
    super();
  }
}

/** Gives an allocated function its frame: offsets, prologue and epilogues, and no stack operand left. */
export function lowerFrame<Info>(
  fn: MachineFunction<Info>,
  target: FrameTarget<Info>,
): MachineFunction<Info> {
  const usage = surveyUsage(fn, target);
  const plan = target.plan(fn, usage);
  const emergencySlots = { boundary: 0, body: 0 };
  while (Math.max(emergencySlots.boundary, emergencySlots.body) <= MAX_EMERGENCY_SLOTS) {
    try {
      return build(plan, target, usage, emergencySlots);
    } catch (error) {
      if (!(error instanceof TooFewEmergencySlots)) throw error;
      emergencySlots[error.borrower]++;
    }
  }
  throw unsupported({
    message: `'${fn.name}' leaves no register with which to reach its stack`,
    location: locate(fn),
    hint: "raise its register budget",
  });
}

function build<Info>(
  plan: FramePlan<Info>,
  target: FrameTarget<Info>,
  usage: Usage,
  emergencySlots: Readonly<Record<Borrower, number>>,
): MachineFunction<Info> {
  const { fn, saveSlots, held } = plan;
  const { slotBytes } = target.stack;
  const maker = new SlotMaker({ stack: [...fn.stack, ...saveSlots] });
  const emergency = Array.from({ length: emergencySlots.boundary + emergencySlots.body }, () =>
    maker.make(slotBytes, slotBytes),
  );
  const lendTo =
    (borrower: Borrower) =>
    (depth: number): StackOperand => {
      if (depth >= emergencySlots[borrower]) throw new TooFewEmergencySlots(borrower);
      return stackSlot(emergency[borrower === "body" ? emergencySlots.boundary + depth : depth].id);
    };

  const reservesCallFrames = !hasDynamicObjects(fn);
  const layout = layOutFrame(fn, target.stack, {
    nearest: [...saveSlots, ...emergency],
    makesCalls: usage.makesCalls,
    callFrameBytes: reservesCallFrames ? usage.maxCallFrameBytes : 0,
  });
  const reserved = plan.reserved.clone();
  for (const register of held) reserved.add(register);
  const rewritten = rewriteBlocks(fn, {
    code: plan.code(layout),
    questions: target,
    held,
    reservesCallFrames,
    boundary: { reserved, precious: plan.preserved, emergencySlot: lendTo("boundary") },
    body: {
      reserved,
      precious: plan.preserved.clone().deleteAll(plan.saved),
      emergencySlot: lendTo(layout.maxAlignment > target.stack.alignment ? "body" : "boundary"),
    },
  });
  return {
    ...rewritten,
    stack: layout.objects,
    frame: {
      ...fn.frame,
      stackSize: layout.size,
      maxAlignment: layout.maxAlignment,
      maxCallFrameSize: usage.maxCallFrameBytes,
      hasCalls: fn.frame.hasCalls || usage.makesCalls,
      isCalleeSavedInfoValid: true,
    },
  };
}
