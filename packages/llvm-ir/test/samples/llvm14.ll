; llvm14.bc is made from this file by LLVM 14: llvm-as -preserve-bc-uselistorder < llvm14.ll
target datalayout = "e-p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
%list = type { i32, %list addrspace(1)* }
@table = addrspace(4) constant [2 x float] [float 1.5, float 0x7FF8000020000000]
define amdgpu_kernel void @old(%list addrspace(1)* nocapture %p, float addrspace(1)* %out) #0 {
  %slot = alloca i32, align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store volatile i32 %id, i32 addrspace(5)* %slot, align 4
  %field = getelementptr inbounds %list, %list addrspace(1)* %p, i32 %id, i32 0
  %was = atomicrmw add i32 addrspace(1)* %field, i32 -7 syncscope("agent") monotonic, align 4
  %bits = load i32, i32 addrspace(4)* bitcast (float addrspace(4)* getelementptr inbounds ([2 x float], [2 x float] addrspace(4)* @table, i64 0, i64 1) to i32 addrspace(4)*), align 4
  %sum = add nsw i32 %was, %bits
  %to = bitcast float addrspace(1)* %out to i32 addrspace(1)*
  store i32 %sum, i32 addrspace(1)* %to, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x() readnone
attributes #0 = { argmemonly nounwind "target-cpu"="gfx900" }
