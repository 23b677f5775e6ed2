/**
 * Where exports need it, a shader runs at a raised priority, and drops to the lowest after each run of
 * exports until they are done. Kernels and compute shaders export nothing, and are left alone.
 */
import { amdgpu, assemble, immediateAt, isEntryPoint, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, physical, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { factTable, Kind } from "../facts.ts";
import { rewriteEach } from "../flow.ts";
import { control } from "../listing.ts";

const SET_PRIORITY = "S_SETPRIO";
const [LOWEST, RAISED] = [0, 2];

export function setExportPriorities(fn: AmdgpuFunction): AmdgpuFunction {
  const convention = fn.ir.callingConvention;
  if (/^amdgpu_(kernel|cs)/.test(convention)) return fn;
  const target = amdgpu(fn);
  const table = factTable(target);
  const isExport = (each: Instruction | undefined): boolean =>
    each !== undefined && (table.of(each).kind & Kind.Export) !== 0;
  const afterExports = (next: Instruction | undefined): Instruction[] => {
    const pause = [control("S_NOP", 0), control("S_NOP", 0)];
    if (next?.opcode === "S_ENDPGM") return [control(SET_PRIORITY, LOWEST), ...pause];
    const wait = assemble(target, "S_WAITCNT_EXPCNT", [
      physical(target.register("sgpr_null"), RegisterFlag.Undef),
      0,
    ]);
    return [control(SET_PRIORITY, LOWEST), wait, ...pause, control(SET_PRIORITY, RAISED)];
  };
  // A shader raises the priority for the functions that it calls.
  const raises =
    (isEntryPoint(fn) && fn.frame.hasCalls) ||
    (convention !== "amdgpu_gfx" && fn.blocks.some(({ instructions }) => instructions.some(isExport)));
  return rewriteEach(fn, ({ instructions }, block) => {
    const out = block === 0 && raises ? [control(SET_PRIORITY, RAISED)] : [];
    instructions.forEach((each, at) => {
      const isLow = each.opcode === SET_PRIORITY && immediateAt(each, 0) < RAISED;
      out.push(isLow ? control(SET_PRIORITY, immediateAt(each, 0) + RAISED) : each);
      if (!isExport(each)) return;
      let after = at + 1;
      while (after < instructions.length && isDebug(instructions[after])) after++;
      const next = instructions.at(after);
      if (!isExport(next)) out.push(...afterExports(next));
    });
    return out;
  });
}
