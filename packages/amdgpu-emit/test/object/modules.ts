/** IR that has one of everything that a code object can hold. */
export const EVERYTHING = String.raw`
target triple = "amdgcn-amd-amdhsa"
@table = internal addrspace(4) constant [3 x i32] [i32 1, i32 2, i32 3]
@text = private addrspace(4) constant [4 x i8] c"abc\00"
@inner = protected addrspace(1) global ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 4)
@zeros = addrspace(1) global [10 x i32] zeroinitializer
@outside = external addrspace(1) global i32
@optional = extern_weak addrspace(1) global i32
@shared = common addrspace(1) global i32 0
@callbacks = weak hidden addrspace(4) constant [2 x ptr] [ptr @touch, ptr @elsewhere]
@"a \22b\22; c" = linkonce_odr addrspace(1) global i64 7, section "my data"
@s0 = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@tile = addrspace(3) global [4 x i32] poison
@other = alias void (), ptr @touch
@second = alias i32, getelementptr (i32, ptr addrspace(1) @zeros, i64 1)
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr @touch], section "llvm.metadata"

declare void @elsewhere()

define linkonce_odr hidden void @inline() {
  store volatile i32 1, ptr addrspace(1) @zeros
  ret void
}

define void @touch() {
  store volatile i32 1, ptr addrspace(1) @zeros
  store volatile i32 1, ptr addrspace(1) @outside
  store volatile i32 1, ptr addrspace(1) @optional
  store volatile i32 1, ptr addrspace(1) @s0
  store volatile ptr addrspace(4) @text, ptr addrspace(1) @inner
  ret void
}

define amdgpu_kernel void @arguments(ptr addrspace(1) noalias readonly %"true", ptr addrspace(3) align 8 %"1e3", <3 x i32> %n,
    ptr addrspace(4) byref({ i32, i64 }) align 16 %"# é: 'x'", ptr %flat, i1 %bit)
    !reqd_work_group_size !1 !work_group_size_hint !1 !vec_type_hint !2 {
  call void @touch()
  call void @inline()
  call void asm sideeffect "s_nop $0 ; $$\0A v_mov_b32 $1, $2", "i,v,s"(i32 1, i32 2, i32 100)
  ret void
}

define weak amdgpu_kernel void @opencl(ptr addrspace(4) %0, ptr addrspace(4) %1, ptr addrspace(1) %2, ptr addrspace(1) %3) #0
    !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

define hidden amdgpu_kernel void @preloaded(i32 inreg %a, i64 inreg %b, ptr addrspace(1) inreg %out) {
  store i32 %a, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-max-num-workgroups"="1,2,4294967295" "amdgpu-no-implicitarg-ptr" "amdgpu-waves-per-eu"="1,2"
  "amdgpu-flat-work-group-size"="1,64" "uniform-work-group-size"="true" "denormal-fp-math-f32"="preserve-sign,ieee" }

!llvm.printf.fmts = !{!0}
!opencl.ocl.version = !{!3}
!0 = !{!"1:1:4:%d; \22x\22 // y\0A"}
!1 = !{i32 1, i32 2, i32 3}
!2 = !{<4 x i32> poison, i32 1}
!3 = !{i32 2, i32 0}
!4 = !{!"read_only", !"none", !"write_only", !"none"}
!5 = !{!"image2d_array_t", !"sampler_t", !"int", !"float*"}
!6 = !{!"", !"", !"pipe", !"const restrict volatile"}
`;

export function withVersion(ir: string, version: number): string {
  return `${ir}\n!llvm.module.flags = !{!99}\n!99 = !{i32 1, !"amdhsa_code_object_version", i32 ${version}00}\n`;
}
