/** What a call's attributes, and its callee's, promise about memory. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { IrAttributes, IrInstruction, ParsedModule } from "@wavesmith/llvm-ir";

const LOCAL_SPACES: readonly number[] = [AddressSpace.Local, AddressSpace.Private];

/** Each of the two sets is a promise of its own, so it is enough that one says a thing. */
function promisesOf(module: ParsedModule, { call, operands }: IrInstruction): IrAttributes[] {
  const callee = operands[operands.length - 1];
  const declared = callee.kind === "global" ? module.functions.get(callee.name)?.attributes : undefined;
  // A bundle may read or write what the callee does not.
  return call?.bundles.length === 0 ? [call.attributes, declared ?? {}] : [];
}

/** Whether the result follows from the arguments alone. */
export function touchesNoMemory(module: ParsedModule, call: IrInstruction): boolean {
  return promisesOf(module, call).some(({ memory }) => memory === "none");
}

/** Whether it does nothing that a later call could notice. */
export function writesNoMemory(module: ParsedModule, call: IrInstruction): boolean {
  return promisesOf(module, call).some(({ memory }) => memory?.includes("write") === false);
}

/** Whether it neither writes global memory nor lets the writes of other waves be seen. */
export function sparesGlobalMemory(module: ParsedModule, call: IrInstruction): boolean {
  const promises = promisesOf(module, call);
  if (touchesNoMemory(module, call)) return true;
  if (promises.every(({ nosync }) => nosync === undefined)) return false;
  const hasOnlyLocalPointers = call.operands.slice(0, -1).every(({ type }) => {
    const scalar = type.kind === "vector" ? type.element : type;
    return scalar.kind === "pointer"
      ? LOCAL_SPACES.includes(scalar.addressSpace)
      : scalar.kind !== "struct" && scalar.kind !== "array";
  });
  const isHarmless = (effect: string): boolean =>
    !effect.includes("write") || (hasOnlyLocalPointers && effect.trim().startsWith("argmem"));
  return promises.some(({ memory }) => memory?.split(",").every(isHarmless));
}
