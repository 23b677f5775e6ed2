/** The calling convention: which registers have which jobs in a function. */
import { unsupported } from "@wavesmith/diagnostics";
import { hasDynamicObjects, strictestAlignment } from "@wavesmith/frame-lowering";
import { locate } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { f, registerTable, x, X } from "./machine.ts";
import { hasFeature, type RiscvFunction } from "./target.ts";

export const STACK_ALIGNMENT = 16;

/** The numbers of a bank's registers. */
export const ALL = [...Array(32).keys()];
/** Those of the `s` registers, and of the `fs` registers. */
export const SAVED = [8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27];

/** What a function must give back as it found it, apart from the reserved registers. */
export function calleeSavedRegisters(fn: RiscvFunction): RegisterSet {
  const saved = [x(X.ra), ...SAVED.map(x), ...(hasFeature(fn, "d") ? SAVED.map(f) : [])];
  return new RegisterSet(registerTable().unitCount, saved).deleteAll(fixedRegisters(fn));
}

/** Whether the frame is aligned further than the stack pointer, at a distance from it that varies. */
export function isRealigned(fn: RiscvFunction): boolean {
  return strictestAlignment(fn) > STACK_ALIGNMENT;
}

/** Whether `fp` holds the top of the frame. */
export function hasFramePointer(fn: RiscvFunction): boolean {
  const policy = fn.ir.attributes["frame-pointer"] ?? "none";
  const isAskedFor = policy === "all" || (policy !== "none" && fn.frame.hasCalls);
  return isAskedFor || fn.frame.isFrameAddressTaken || hasDynamicObjects(fn) || isRealigned(fn);
}

/** Whether `s1` holds the bottom of the frame, as neither `sp` nor `fp` is a fixed distance from it. */
export function hasBasePointer(fn: RiscvFunction): boolean {
  return hasDynamicObjects(fn) && isRealigned(fn);
}

/** The registers that mean the same throughout the program, those of `-ffixed-xN` among them. */
export function fixedRegisters(fn: RiscvFunction): RegisterSet {
  const byUser = ALL.filter((index) => hasFeature(fn, `reserve-x${index}`));
  const { unitCount, banks } = registerTable();
  const fixed = new RegisterSet(unitCount, [X.zero, X.sp, X.gp, X.tp, ...byUser].map(x));
  const [, , special] = banks;
  for (let unit = special.firstUnit; unit < unitCount; unit++) fixed.addUnit(unit);
  return fixed;
}

/** The registers that no value may take. */
export function reservedRegisters(fn: RiscvFunction): RegisterSet {
  const reserved = fixedRegisters(fn);
  // Even a function that sets up no frame pointer may have to leave its caller's in place.
  const policy = fn.ir.attributes["frame-pointer"];
  if (hasFramePointer(fn) || policy === "non-leaf" || policy === "reserved") reserved.add(x(X.fp));
  if (hasBasePointer(fn)) reserved.add(x(X.s1));
  return reserved;
}

const CONVENTIONS = ["ccc", "fastcc", "coldcc"];
/** Each asks for a prologue of its own kind. */
const SPECIAL_ATTRIBUTES = ["interrupt", "naked", "shadowcallstack", "hw-shadow-stack", "probe-stack"];

/** Throws if the function needs more than ordinary calls, returns and branches. */
export function refuseSpecialFunctions(fn: RiscvFunction): void {
  const need = specialNeed(fn);
  if (need === undefined) return;
  throw unsupported({
    message: `'${fn.name}' uses ${need}, which the RISC-V target lacks`,
    location: locate(fn),
  });
}

function specialNeed(fn: RiscvFunction): string | undefined {
  const { ir, properties, frame, blocks } = fn;
  const attribute = SPECIAL_ATTRIBUTES.find((name) => ir.attributes[name] !== undefined);
  if (attribute !== undefined) return `the attribute ${attribute}`;
  if (!CONVENTIONS.includes(ir.callingConvention)) return `the calling convention ${ir.callingConvention}`;
  if (properties.exposesReturnsTwice) return "a call that returns twice, such as setjmp";
  if (properties.callsEHReturn || properties.callsUnwindInit) return "the unwinder's built-ins";
  if (frame.hasStackMap || frame.hasPatchPoint) return "stack maps";
  if (blocks.some(({ attributes }) => attributes?.isLandingPad)) return "exception handling";
  if (blocks.some(({ attributes }) => attributes?.isInlineAsmTarget)) return "asm goto";
  const takes = (index: number, isNeeded: boolean): boolean =>
    isNeeded && hasFeature(fn, `reserve-x${index}`);
  const lacksPointer = takes(X.fp, hasFramePointer(fn)) || takes(X.s1, hasBasePointer(fn));
  return lacksPointer ? "a reserved register as a frame pointer" : undefined;
}
