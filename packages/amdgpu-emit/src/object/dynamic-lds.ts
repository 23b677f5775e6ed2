/** Keeps llc from forgetting, when it resumes from MIR, that a kernel may ask for the size of dynamic LDS. */
import { isKernel, LdsUses, type AmdgpuFunctionInfo, wholeIr } from "@wavesmith/amdgpu-machine";
import type { MachineModule } from "@wavesmith/mir-core";
import { printGlobal } from "@wavesmith/mir-core/internal";
import { dynamicLdsMarker, usesDynamicLds } from "./hidden-arguments.ts";

/** Without such a line there is no dynamic LDS, and no need to read the IR. */
const EXTERNAL_LDS = /= external [\w ]*addrspace\(3\) global/;

/** Declares, for each such kernel, the variable that llc looks for. */
export function declareDynamicLds(
  module: MachineModule<AmdgpuFunctionInfo>,
): MachineModule<AmdgpuFunctionInfo> {
  const { irText, functions } = module;
  if (irText === undefined || !EXTERNAL_LDS.test(irText)) return module;
  const ir = wholeIr(module);
  const facts = { ir, lds: new LdsUses(ir) };
  const declarations = functions
    .filter((fn) => isKernel(fn) && !ir.variables.has(dynamicLdsMarker(fn)) && usesDynamicLds(fn, facts))
    .map((fn) => `${printGlobal(dynamicLdsMarker(fn))} = external addrspace(3) global [0 x i8]\n`);
  if (declarations.length === 0) return module;
  return { ...module, irText: `${irText.trimEnd()}\n${declarations.join("")}` };
}
