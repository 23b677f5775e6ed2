import { amdgpu, reads, registerOf, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import { mapInstructions, physical, RegisterFlag, withOperands, type Pass } from "@wavesmith/mir-core";

/** A copy to a vector register moves only the active lanes. Saying so keeps later passes from moving it past a write of exec. */
export const fixVgprCopies: Pass<AmdgpuFunctionInfo> = {
  name: "si-fix-vgpr-copies",
  run(fn) {
    const target = amdgpu(fn);
    const { vgpr, agpr } = target.banks;
    const exec = physical(target.register("exec"), RegisterFlag.Implicit);
    return mapInstructions(fn, (each) => {
      if (each.opcode !== "COPY") return each;
      const bank = registerOf(each.operands[0])?.bank;
      if ((bank !== vgpr && bank !== agpr) || reads(each, exec.register)) return each;
      return withOperands(each, [...each.operands, exec]);
    });
  },
};
