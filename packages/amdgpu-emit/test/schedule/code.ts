/** Short ways to write allocated instructions. */
import { moduleOf } from "../../../amdgpu-machine/test/isa/mir.ts";

const EXEC = "implicit $exec";
export const xor = (d, a, b) => `$vgpr${d} = V_XOR_B32_e32 $vgpr${a}, $vgpr${b}, ${EXEC}`;
export const sub = (d, a, b) => `$vgpr${d} = V_SUB_F32_e32 $vgpr${a}, $vgpr${b}, implicit $mode, ${EXEC}`;
export const load = (d, a, how = "load") =>
  `$vgpr${d} = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr${a}, 0, 0, ${EXEC} :: (${how} (s32), addrspace 1)`;
export const store = (a, v) =>
  `GLOBAL_STORE_DWORD_SADDR $vgpr${a}, $vgpr${v}, $sgpr0_sgpr1, 0, 0, ${EXEC} :: (store (s32), addrspace 1)`;
export const ldsLoad = (d, a) =>
  `$vgpr${d} = DS_READ_B32_gfx9 $vgpr${a}, 0, 0, ${EXEC} :: (load (s32), addrspace 3)`;
export const ldsStore = (a, v) =>
  `DS_WRITE_B32_gfx9 $vgpr${a}, $vgpr${v}, 0, 0, ${EXEC} :: (store (s32), addrspace 3)`;
const SCRATCH = `0, ${EXEC}, implicit $flat_scr`;
export const reload = (d, slot) =>
  `$vgpr${d} = SCRATCH_LOAD_DWORD_ST 0, ${SCRATCH} :: (load (s32) from %stack.${slot}, addrspace 5)`;
export const spill = (slot, v) =>
  `SCRATCH_STORE_DWORD_ST $vgpr${v}, 0, ${SCRATCH} :: (store (s32) into %stack.${slot}, addrspace 5)`;
export const NARROW = "$exec_lo = S_AND_B32 $exec_lo, $sgpr2, implicit-def dead $scc";
export const FENCE = "ATOMIC_FENCE 5, 1";

/** Slots 0 and 2 share their memory. */
const HEADER = `tracksRegLiveness: true
stack:
  - { id: 0, type: spill-slot, offset: 0, size: 4, alignment: 4 }
  - { id: 1, type: spill-slot, offset: 4, size: 4, alignment: 4 }
  - { id: 2, type: spill-slot, offset: 0, size: 4, alignment: 4 }
`;

export function functionOf(lines, { cpu = "gfx1100", isKernel = true } = {}) {
  const [fn] = moduleOf(cpu, lines.join("\n"), HEADER).functions;
  if (!isKernel) return fn;
  return {
    ...fn,
    ir: { ...fn.ir, callingConvention: "amdgpu_kernel" },
    info: { ...fn.info, isEntryFunction: true },
  };
}

export function withCode(fn, instructions) {
  return { ...fn, blocks: [{ ...fn.blocks[0], instructions }] };
}
