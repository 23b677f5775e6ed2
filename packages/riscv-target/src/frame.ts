/** The frame's conventions, and what each function saves. */
import {
  hasDynamicObjects,
  lowerFrame,
  registersToSave,
  SlotMaker,
  type FramePlan,
  type Usage,
} from "@wavesmith/frame-lowering";
import { withLiveIns, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import {
  calleeSavedRegisters,
  hasBasePointer,
  hasFramePointer,
  refuseSpecialFunctions,
  reservedRegisters,
  SAVED,
  STACK_ALIGNMENT,
} from "./abi.ts";
import { RiscvFrameCode } from "./frame-code.ts";
import { REACH } from "./instructions.ts";
import { f, WORD_BYTES, x, X } from "./machine.ts";
import type { RiscvFunction, RiscvFunctionInfo } from "./target.ts";

/** Well within what `LUI` and `ADDI` can make. */
const MAX_FRAME_BYTES = 2 ** 30;

export function buildFrame(given: RiscvFunction): RiscvFunction {
  const fn = withLiveIns(given, reservedRegisters(given));
  refuseSpecialFunctions(fn);
  return lowerFrame(fn, {
    stack: {
      growth: "down",
      alignment: STACK_ALIGNMENT,
      slotBytes: WORD_BYTES,
      reach: REACH,
      isReachedFromFarEnd: !hasDynamicObjects(fn) || hasBasePointer(fn),
      limit: MAX_FRAME_BYTES,
    },
    stackPointer: x(X.sp),
    callFrameBytes,
    plan,
  });
}

function callFrameBytes({ opcode, operands }: Instruction): number | undefined {
  const sign = opcode === "ADJCALLSTACKDOWN" ? 1 : opcode === "ADJCALLSTACKUP" ? -1 : undefined;
  if (sign === undefined || operands[0].kind !== "immediate") return undefined;
  return sign * Math.ceil(Number(operands[0].value) / STACK_ALIGNMENT) * STACK_ALIGNMENT;
}

function plan(fn: RiscvFunction, usage: Usage): FramePlan<RiscvFunctionInfo> {
  const held = [...(hasFramePointer(fn) ? [x(X.fp)] : []), ...(hasBasePointer(fn) ? [x(X.s1)] : [])];
  const preserved = calleeSavedRegisters(fn);
  const lost = registersToSave([...SAVED.map(x), ...SAVED.map(f)], preserved, usage);
  // A backtrace expects `ra` and then `fp` at the top of the frame, even in a function that never returns.
  const savesReturnAddress = held.length > 0 || usage.written.hasAny(x(X.ra));
  const saved = [...new Set([...(savesReturnAddress ? [x(X.ra)] : []), ...held, ...lost])];

  const maker = new SlotMaker(fn);
  const saveSlots = saved.map((register) => maker.make(WORD_BYTES, WORD_BYTES, register));
  return {
    fn,
    saveSlots,
    held,
    reserved: reservedRegisters(fn),
    preserved,
    saved: new RegisterSet(preserved.unitCount, saved),
    code: (layout) => new RiscvFrameCode(fn, layout, saved, saveSlots),
  };
}
