import { byteSize, type FunctionReport, type Instruction, type MachineModule } from "@wavesmith/mir-core";
import { moduleResources } from "./resources.ts";
import type { AmdgpuFunction, AmdgpuFunctionInfo } from "../function-info/function-info.ts";
import { DWORD_BYTES } from "../mir/registers.ts";

/** The figures of a framed module. They are read off the code, so they also hold for one that llc made. */
export function reportModule(
  module: MachineModule<AmdgpuFunctionInfo>,
): (FunctionReport & { readonly occupancy: number })[] {
  const resources = moduleResources(module);
  return module.functions.flatMap((fn) => {
    const used = resources.get(fn.name);
    if (!used) return [];
    const { sgprs, vgprs, agprs, scratchBytes, hasDynamicStack, occupancy } = used;
    const registers = { SGPRs: sgprs, VGPRs: vgprs, ...(agprs > 0 && { AGPRs: agprs }) };
    return { name: fn.name, registers, spills: countSpills(fn), scratchBytes, hasDynamicStack, occupancy };
  });
}

/** The dwords that a function's spill and save code stores, before or after `postrapseudos`. */
export function countSpills(fn: AmdgpuFunction): { readonly lanes: number; readonly scratch: number } {
  const slots = new Set(fn.stack.filter(({ type }) => type === "spill-slot").map(({ id }) => id));
  let lanes = 0;
  let scratch = 0;
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      if (each.memory.length > 0) scratch += dwordsStored(each, slots);
      else if (spillsToLane(fn, each)) lanes++;
    }
  }
  return { lanes, scratch };
}

/** Selection gives an implicit use of `exec` to the writes of a lane that the program itself needs. */
export function spillsToLane({ info }: AmdgpuFunction, { opcode, operands }: Instruction): boolean {
  if (opcode !== "V_WRITELANE_B32") return opcode === "SI_SPILL_S32_TO_VGPR";
  const [result] = operands;
  return (
    result.kind === "physical" &&
    (info.wwmReservedRegs.includes(result.register) || info.spillPhysVGPRs.includes(result.register)) &&
    !operands.some((each) => each.kind === "physical" && each.register.name === "exec")
  );
}

function dwordsStored({ memory }: Instruction, slots: ReadonlySet<number>): number {
  let dwords = 0;
  for (const { stores, pointer, type } of memory) {
    const isSpill = stores && pointer?.kind === "stack" && !pointer.fixed && slots.has(pointer.object);
    if (isSpill && type) dwords += Math.ceil(byteSize(type) / DWORD_BYTES);
  }
  return dwords;
}
