/** Whose code a call runs, once objects are linked. */
import type { IrFunction } from "@wavesmith/llvm-ir";

const LOCAL_LINKAGES = ["internal", "private"];
const WEAK_LINKAGES = ["weak", "linkonce", "weak_odr", "linkonce_odr"];

/** Whether only this module calls the function, and only by its name. */
export function hasOnlyKnownCallers({ linkage, isAddressTaken }: IrFunction): boolean {
  return LOCAL_LINKAGES.includes(linkage) && !isAddressTaken;
}

/**
 * Every copy of such a function does the same, but another object's may need other registers, stack and LDS.
 * So this module's calls go to its own copy, which nothing can tell unless the address is taken.
 */
export function callsOwnCopy({ linkage, isAddressTaken }: IrFunction): boolean {
  return linkage.endsWith("_odr") && !isAddressTaken;
}

/** Whether the linker may send this module's calls to another object's definition. */
export function mayBeReplaced(fn: IrFunction): boolean {
  return WEAK_LINKAGES.includes(fn.linkage) && !callsOwnCopy(fn);
}

/** With any other linkage, the linker may put another body in this one's place. */
export function isFinalDefinition({ linkage }: Pick<IrFunction, "linkage">): boolean {
  return linkage === "external" || LOCAL_LINKAGES.includes(linkage);
}
