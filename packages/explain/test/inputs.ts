import { readFileSync } from "node:fs";

export const example = (file: string) => readFileSync(`examples/${file}`, "utf8");

/** A kernel that holds one vector of this many dwords, with `between` in the middle of its life. */
export function holding(dwords: number, { attributes = "", name = "hold", between = "", after = "" } = {}) {
  return `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @${name}(ptr addrspace(1) %buffer) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %address = getelementptr <${dwords} x i32>, ptr addrspace(1) %buffer, i32 %id
  %tile = load volatile <${dwords} x i32>, ptr addrspace(1) %address
  ${between}
  store volatile <${dwords} x i32> %tile, ptr addrspace(1) %address
  ret void
}
attributes #0 = { nounwind ${attributes} }
${after}`;
}

/** MIR for gfx942 with 80 values that are live throughout, where 64 fit. */
export function longFunction(instructions: number) {
  const values = Array.from({ length: 80 }, (_, value) => value);
  const step = (_: unknown, at: number) =>
    `%${at % 80}:vgpr_32 = V_ADD_U32_e32 %${(at * 7) % 80}, %${at % 80}, implicit $exec`;
  const body = [
    ...values.map((value) => `%${value}:vgpr_32 = V_ADD_U32_e32 ${value}, $vgpr0, implicit $exec`),
    ...Array.from({ length: instructions }, step),
    ...values.map((value) => `S_NOP 0, implicit %${value}`),
    "S_ENDPGM 0",
  ];
  return kernelMir(body);
}

export function kernelMir(body: string[], attributes = "") {
  return `--- |
  define amdgpu_kernel void @k() #0 { ret void }
  attributes #0 = { nounwind ${attributes} }
...
---
name: k
tracksRegLiveness: true
machineFunctionInfo: { isEntryFunction: true, stackPtrOffsetReg: '$sgpr32' }
body: |
  bb.0:
    liveins: $vgpr0
    ${body.join("\n    ")}
`;
}
