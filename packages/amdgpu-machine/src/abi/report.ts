import { byteSize, type FunctionReport, type Instruction, type MachineModule } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { isEntryPoint } from "./calling-convention.ts";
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
  const { wwmReservedRegs, spillPhysVGPRs } = fn.info;
  // A kernel saves nothing, so unless it has spilled, the lanes that it writes are its own business.
  const hasHolders = fn.info.hasSpilledSGPRs || !isEntryPoint(fn);
  const laneHolders = new Set(hasHolders ? [...wwmReservedRegs, ...spillPhysVGPRs] : []);
  const slots = new Set(fn.stack.filter(({ type }) => type === "spill-slot").map(({ id }) => id));
  let lanes = 0;
  let scratch = 0;
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      if (each.opcode === "SI_SPILL_S32_TO_VGPR") lanes++;
      else if (each.opcode === "V_WRITELANE_B32") lanes += Number(writesOneOf(each, laneHolders));
      else if (each.memory.length > 0) scratch += dwordsStored(each, slots);
    }
  }
  return { lanes, scratch };
}

function writesOneOf({ operands: [result] }: Instruction, registers: ReadonlySet<PhysicalRegister>): boolean {
  return result.kind === "physical" && registers.has(result.register);
}

function dwordsStored({ memory }: Instruction, slots: ReadonlySet<number>): number {
  let dwords = 0;
  for (const { stores, pointer, type } of memory) {
    const isSpill = stores && pointer?.kind === "stack" && !pointer.fixed && slots.has(pointer.object);
    if (isSpill && type) dwords += Math.ceil(byteSize(type) / DWORD_BYTES);
  }
  return dwords;
}
