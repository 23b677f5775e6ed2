; ModuleID = '-'
source_filename = "-"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @moments(ptr addrspace(1) noundef readonly align 4 captures(none) %samples, ptr addrspace(1) noundef writeonly align 4 captures(none) %result, i32 noundef %count) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 !kernel_arg_name !12 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %cmp.i6.not = icmp eq i32 %count, 0
  br i1 %cmp.i6.not, label %for.cond13.i.preheader, label %for.body.i

for.cond13.i.preheader:                           ; preds = %for.body.i, %entry
  %promotealloca2.lcssa = phi <32 x float> [ zeroinitializer, %entry ], [ %159, %for.body.i ]
  %mul19.i = shl nuw nsw i32 %0, 5
  %1 = extractelement <32 x float> %promotealloca2.lcssa, i64 0
  %idxprom21.i = zext nneg i32 %mul19.i to i64
  %arrayidx22.i = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %idxprom21.i
  store float %1, ptr addrspace(1) %arrayidx22.i, align 4, !tbaa !13
  %2 = extractelement <32 x float> %promotealloca2.lcssa, i64 1
  %3 = zext nneg i32 %mul19.i to i64
  %4 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %3
  %arrayidx22.i.1 = getelementptr inbounds nuw i8, ptr addrspace(1) %4, i64 4
  store float %2, ptr addrspace(1) %arrayidx22.i.1, align 4, !tbaa !13
  %5 = extractelement <32 x float> %promotealloca2.lcssa, i64 2
  %6 = zext nneg i32 %mul19.i to i64
  %7 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %6
  %arrayidx22.i.2 = getelementptr inbounds nuw i8, ptr addrspace(1) %7, i64 8
  store float %5, ptr addrspace(1) %arrayidx22.i.2, align 4, !tbaa !13
  %8 = extractelement <32 x float> %promotealloca2.lcssa, i64 3
  %9 = zext nneg i32 %mul19.i to i64
  %10 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %9
  %arrayidx22.i.3 = getelementptr inbounds nuw i8, ptr addrspace(1) %10, i64 12
  store float %8, ptr addrspace(1) %arrayidx22.i.3, align 4, !tbaa !13
  %11 = extractelement <32 x float> %promotealloca2.lcssa, i64 4
  %12 = zext nneg i32 %mul19.i to i64
  %13 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %12
  %arrayidx22.i.4 = getelementptr inbounds nuw i8, ptr addrspace(1) %13, i64 16
  store float %11, ptr addrspace(1) %arrayidx22.i.4, align 4, !tbaa !13
  %14 = extractelement <32 x float> %promotealloca2.lcssa, i64 5
  %15 = zext nneg i32 %mul19.i to i64
  %16 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %15
  %arrayidx22.i.5 = getelementptr inbounds nuw i8, ptr addrspace(1) %16, i64 20
  store float %14, ptr addrspace(1) %arrayidx22.i.5, align 4, !tbaa !13
  %17 = extractelement <32 x float> %promotealloca2.lcssa, i64 6
  %18 = zext nneg i32 %mul19.i to i64
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %18
  %arrayidx22.i.6 = getelementptr inbounds nuw i8, ptr addrspace(1) %19, i64 24
  store float %17, ptr addrspace(1) %arrayidx22.i.6, align 4, !tbaa !13
  %20 = extractelement <32 x float> %promotealloca2.lcssa, i64 7
  %21 = zext nneg i32 %mul19.i to i64
  %22 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %21
  %arrayidx22.i.7 = getelementptr inbounds nuw i8, ptr addrspace(1) %22, i64 28
  store float %20, ptr addrspace(1) %arrayidx22.i.7, align 4, !tbaa !13
  %23 = extractelement <32 x float> %promotealloca2.lcssa, i64 8
  %24 = zext nneg i32 %mul19.i to i64
  %25 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %24
  %arrayidx22.i.8 = getelementptr inbounds nuw i8, ptr addrspace(1) %25, i64 32
  store float %23, ptr addrspace(1) %arrayidx22.i.8, align 4, !tbaa !13
  %26 = extractelement <32 x float> %promotealloca2.lcssa, i64 9
  %27 = zext nneg i32 %mul19.i to i64
  %28 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %27
  %arrayidx22.i.9 = getelementptr inbounds nuw i8, ptr addrspace(1) %28, i64 36
  store float %26, ptr addrspace(1) %arrayidx22.i.9, align 4, !tbaa !13
  %29 = extractelement <32 x float> %promotealloca2.lcssa, i64 10
  %30 = zext nneg i32 %mul19.i to i64
  %31 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %30
  %arrayidx22.i.10 = getelementptr inbounds nuw i8, ptr addrspace(1) %31, i64 40
  store float %29, ptr addrspace(1) %arrayidx22.i.10, align 4, !tbaa !13
  %32 = extractelement <32 x float> %promotealloca2.lcssa, i64 11
  %33 = zext nneg i32 %mul19.i to i64
  %34 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %33
  %arrayidx22.i.11 = getelementptr inbounds nuw i8, ptr addrspace(1) %34, i64 44
  store float %32, ptr addrspace(1) %arrayidx22.i.11, align 4, !tbaa !13
  %35 = extractelement <32 x float> %promotealloca2.lcssa, i64 12
  %36 = zext nneg i32 %mul19.i to i64
  %37 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %36
  %arrayidx22.i.12 = getelementptr inbounds nuw i8, ptr addrspace(1) %37, i64 48
  store float %35, ptr addrspace(1) %arrayidx22.i.12, align 4, !tbaa !13
  %38 = extractelement <32 x float> %promotealloca2.lcssa, i64 13
  %39 = zext nneg i32 %mul19.i to i64
  %40 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %39
  %arrayidx22.i.13 = getelementptr inbounds nuw i8, ptr addrspace(1) %40, i64 52
  store float %38, ptr addrspace(1) %arrayidx22.i.13, align 4, !tbaa !13
  %41 = extractelement <32 x float> %promotealloca2.lcssa, i64 14
  %42 = zext nneg i32 %mul19.i to i64
  %43 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %42
  %arrayidx22.i.14 = getelementptr inbounds nuw i8, ptr addrspace(1) %43, i64 56
  store float %41, ptr addrspace(1) %arrayidx22.i.14, align 4, !tbaa !13
  %44 = extractelement <32 x float> %promotealloca2.lcssa, i64 15
  %45 = zext nneg i32 %mul19.i to i64
  %46 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %45
  %arrayidx22.i.15 = getelementptr inbounds nuw i8, ptr addrspace(1) %46, i64 60
  store float %44, ptr addrspace(1) %arrayidx22.i.15, align 4, !tbaa !13
  %47 = extractelement <32 x float> %promotealloca2.lcssa, i64 16
  %48 = zext nneg i32 %mul19.i to i64
  %49 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %48
  %arrayidx22.i.16 = getelementptr inbounds nuw i8, ptr addrspace(1) %49, i64 64
  store float %47, ptr addrspace(1) %arrayidx22.i.16, align 4, !tbaa !13
  %50 = extractelement <32 x float> %promotealloca2.lcssa, i64 17
  %51 = zext nneg i32 %mul19.i to i64
  %52 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %51
  %arrayidx22.i.17 = getelementptr inbounds nuw i8, ptr addrspace(1) %52, i64 68
  store float %50, ptr addrspace(1) %arrayidx22.i.17, align 4, !tbaa !13
  %53 = extractelement <32 x float> %promotealloca2.lcssa, i64 18
  %54 = zext nneg i32 %mul19.i to i64
  %55 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %54
  %arrayidx22.i.18 = getelementptr inbounds nuw i8, ptr addrspace(1) %55, i64 72
  store float %53, ptr addrspace(1) %arrayidx22.i.18, align 4, !tbaa !13
  %56 = extractelement <32 x float> %promotealloca2.lcssa, i64 19
  %57 = zext nneg i32 %mul19.i to i64
  %58 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %57
  %arrayidx22.i.19 = getelementptr inbounds nuw i8, ptr addrspace(1) %58, i64 76
  store float %56, ptr addrspace(1) %arrayidx22.i.19, align 4, !tbaa !13
  %59 = extractelement <32 x float> %promotealloca2.lcssa, i64 20
  %60 = zext nneg i32 %mul19.i to i64
  %61 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %60
  %arrayidx22.i.20 = getelementptr inbounds nuw i8, ptr addrspace(1) %61, i64 80
  store float %59, ptr addrspace(1) %arrayidx22.i.20, align 4, !tbaa !13
  %62 = extractelement <32 x float> %promotealloca2.lcssa, i64 21
  %63 = zext nneg i32 %mul19.i to i64
  %64 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %63
  %arrayidx22.i.21 = getelementptr inbounds nuw i8, ptr addrspace(1) %64, i64 84
  store float %62, ptr addrspace(1) %arrayidx22.i.21, align 4, !tbaa !13
  %65 = extractelement <32 x float> %promotealloca2.lcssa, i64 22
  %66 = zext nneg i32 %mul19.i to i64
  %67 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %66
  %arrayidx22.i.22 = getelementptr inbounds nuw i8, ptr addrspace(1) %67, i64 88
  store float %65, ptr addrspace(1) %arrayidx22.i.22, align 4, !tbaa !13
  %68 = extractelement <32 x float> %promotealloca2.lcssa, i64 23
  %69 = zext nneg i32 %mul19.i to i64
  %70 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %69
  %arrayidx22.i.23 = getelementptr inbounds nuw i8, ptr addrspace(1) %70, i64 92
  store float %68, ptr addrspace(1) %arrayidx22.i.23, align 4, !tbaa !13
  %71 = extractelement <32 x float> %promotealloca2.lcssa, i64 24
  %72 = zext nneg i32 %mul19.i to i64
  %73 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %72
  %arrayidx22.i.24 = getelementptr inbounds nuw i8, ptr addrspace(1) %73, i64 96
  store float %71, ptr addrspace(1) %arrayidx22.i.24, align 4, !tbaa !13
  %74 = extractelement <32 x float> %promotealloca2.lcssa, i64 25
  %75 = zext nneg i32 %mul19.i to i64
  %76 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %75
  %arrayidx22.i.25 = getelementptr inbounds nuw i8, ptr addrspace(1) %76, i64 100
  store float %74, ptr addrspace(1) %arrayidx22.i.25, align 4, !tbaa !13
  %77 = extractelement <32 x float> %promotealloca2.lcssa, i64 26
  %78 = zext nneg i32 %mul19.i to i64
  %79 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %78
  %arrayidx22.i.26 = getelementptr inbounds nuw i8, ptr addrspace(1) %79, i64 104
  store float %77, ptr addrspace(1) %arrayidx22.i.26, align 4, !tbaa !13
  %80 = extractelement <32 x float> %promotealloca2.lcssa, i64 27
  %81 = zext nneg i32 %mul19.i to i64
  %82 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %81
  %arrayidx22.i.27 = getelementptr inbounds nuw i8, ptr addrspace(1) %82, i64 108
  store float %80, ptr addrspace(1) %arrayidx22.i.27, align 4, !tbaa !13
  %83 = extractelement <32 x float> %promotealloca2.lcssa, i64 28
  %84 = zext nneg i32 %mul19.i to i64
  %85 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %84
  %arrayidx22.i.28 = getelementptr inbounds nuw i8, ptr addrspace(1) %85, i64 112
  store float %83, ptr addrspace(1) %arrayidx22.i.28, align 4, !tbaa !13
  %86 = extractelement <32 x float> %promotealloca2.lcssa, i64 29
  %87 = zext nneg i32 %mul19.i to i64
  %88 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %87
  %arrayidx22.i.29 = getelementptr inbounds nuw i8, ptr addrspace(1) %88, i64 116
  store float %86, ptr addrspace(1) %arrayidx22.i.29, align 4, !tbaa !13
  %89 = extractelement <32 x float> %promotealloca2.lcssa, i64 30
  %90 = zext nneg i32 %mul19.i to i64
  %91 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %90
  %arrayidx22.i.30 = getelementptr inbounds nuw i8, ptr addrspace(1) %91, i64 120
  store float %89, ptr addrspace(1) %arrayidx22.i.30, align 4, !tbaa !13
  %92 = extractelement <32 x float> %promotealloca2.lcssa, i64 31
  %93 = zext nneg i32 %mul19.i to i64
  %94 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %93
  %arrayidx22.i.31 = getelementptr inbounds nuw i8, ptr addrspace(1) %94, i64 124
  store float %92, ptr addrspace(1) %arrayidx22.i.31, align 4, !tbaa !13
  ret void

for.body.i:                                       ; preds = %entry, %for.body.i
  %i.0.i8 = phi i32 [ %inc10.i, %for.body.i ], [ 0, %entry ]
  %promotealloca27 = phi <32 x float> [ %159, %for.body.i ], [ zeroinitializer, %entry ]
  %mul.i = shl i32 %i.0.i8, 6
  %add.i = add i32 %mul.i, %0
  %idxprom.i = zext i32 %add.i to i64
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(1) %samples, i64 %idxprom.i
  %95 = load float, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !13, !amdgpu.noclobber !15
  %96 = extractelement <32 x float> %promotealloca27, i64 0
  %add8.i = fadd float %95, %96
  %97 = insertelement <32 x float> %promotealloca27, float %add8.i, i64 0
  %mul5.i.1 = fmul float %95, %95
  %98 = extractelement <32 x float> %promotealloca27, i64 1
  %add8.i.1 = fadd float %mul5.i.1, %98
  %99 = insertelement <32 x float> %97, float %add8.i.1, i64 1
  %mul5.i.2 = fmul float %95, %mul5.i.1
  %100 = extractelement <32 x float> %promotealloca27, i64 2
  %add8.i.2 = fadd float %mul5.i.2, %100
  %101 = insertelement <32 x float> %99, float %add8.i.2, i64 2
  %mul5.i.3 = fmul float %95, %mul5.i.2
  %102 = extractelement <32 x float> %promotealloca27, i64 3
  %add8.i.3 = fadd float %mul5.i.3, %102
  %103 = insertelement <32 x float> %101, float %add8.i.3, i64 3
  %mul5.i.4 = fmul float %95, %mul5.i.3
  %104 = extractelement <32 x float> %promotealloca27, i64 4
  %add8.i.4 = fadd float %mul5.i.4, %104
  %105 = insertelement <32 x float> %103, float %add8.i.4, i64 4
  %mul5.i.5 = fmul float %95, %mul5.i.4
  %106 = extractelement <32 x float> %promotealloca27, i64 5
  %add8.i.5 = fadd float %mul5.i.5, %106
  %107 = insertelement <32 x float> %105, float %add8.i.5, i64 5
  %mul5.i.6 = fmul float %95, %mul5.i.5
  %108 = extractelement <32 x float> %promotealloca27, i64 6
  %add8.i.6 = fadd float %mul5.i.6, %108
  %109 = insertelement <32 x float> %107, float %add8.i.6, i64 6
  %mul5.i.7 = fmul float %95, %mul5.i.6
  %110 = extractelement <32 x float> %promotealloca27, i64 7
  %add8.i.7 = fadd float %mul5.i.7, %110
  %111 = insertelement <32 x float> %109, float %add8.i.7, i64 7
  %mul5.i.8 = fmul float %95, %mul5.i.7
  %112 = extractelement <32 x float> %promotealloca27, i64 8
  %add8.i.8 = fadd float %mul5.i.8, %112
  %113 = insertelement <32 x float> %111, float %add8.i.8, i64 8
  %mul5.i.9 = fmul float %95, %mul5.i.8
  %114 = extractelement <32 x float> %promotealloca27, i64 9
  %add8.i.9 = fadd float %mul5.i.9, %114
  %115 = insertelement <32 x float> %113, float %add8.i.9, i64 9
  %mul5.i.10 = fmul float %95, %mul5.i.9
  %116 = extractelement <32 x float> %promotealloca27, i64 10
  %add8.i.10 = fadd float %mul5.i.10, %116
  %117 = insertelement <32 x float> %115, float %add8.i.10, i64 10
  %mul5.i.11 = fmul float %95, %mul5.i.10
  %118 = extractelement <32 x float> %promotealloca27, i64 11
  %add8.i.11 = fadd float %mul5.i.11, %118
  %119 = insertelement <32 x float> %117, float %add8.i.11, i64 11
  %mul5.i.12 = fmul float %95, %mul5.i.11
  %120 = extractelement <32 x float> %promotealloca27, i64 12
  %add8.i.12 = fadd float %mul5.i.12, %120
  %121 = insertelement <32 x float> %119, float %add8.i.12, i64 12
  %mul5.i.13 = fmul float %95, %mul5.i.12
  %122 = extractelement <32 x float> %promotealloca27, i64 13
  %add8.i.13 = fadd float %mul5.i.13, %122
  %123 = insertelement <32 x float> %121, float %add8.i.13, i64 13
  %mul5.i.14 = fmul float %95, %mul5.i.13
  %124 = extractelement <32 x float> %promotealloca27, i64 14
  %add8.i.14 = fadd float %mul5.i.14, %124
  %125 = insertelement <32 x float> %123, float %add8.i.14, i64 14
  %mul5.i.15 = fmul float %95, %mul5.i.14
  %126 = extractelement <32 x float> %promotealloca27, i64 15
  %add8.i.15 = fadd float %mul5.i.15, %126
  %127 = insertelement <32 x float> %125, float %add8.i.15, i64 15
  %mul5.i.16 = fmul float %95, %mul5.i.15
  %128 = extractelement <32 x float> %promotealloca27, i64 16
  %add8.i.16 = fadd float %mul5.i.16, %128
  %129 = insertelement <32 x float> %127, float %add8.i.16, i64 16
  %mul5.i.17 = fmul float %95, %mul5.i.16
  %130 = extractelement <32 x float> %promotealloca27, i64 17
  %add8.i.17 = fadd float %mul5.i.17, %130
  %131 = insertelement <32 x float> %129, float %add8.i.17, i64 17
  %mul5.i.18 = fmul float %95, %mul5.i.17
  %132 = extractelement <32 x float> %promotealloca27, i64 18
  %add8.i.18 = fadd float %mul5.i.18, %132
  %133 = insertelement <32 x float> %131, float %add8.i.18, i64 18
  %mul5.i.19 = fmul float %95, %mul5.i.18
  %134 = extractelement <32 x float> %promotealloca27, i64 19
  %add8.i.19 = fadd float %mul5.i.19, %134
  %135 = insertelement <32 x float> %133, float %add8.i.19, i64 19
  %mul5.i.20 = fmul float %95, %mul5.i.19
  %136 = extractelement <32 x float> %promotealloca27, i64 20
  %add8.i.20 = fadd float %mul5.i.20, %136
  %137 = insertelement <32 x float> %135, float %add8.i.20, i64 20
  %mul5.i.21 = fmul float %95, %mul5.i.20
  %138 = extractelement <32 x float> %promotealloca27, i64 21
  %add8.i.21 = fadd float %mul5.i.21, %138
  %139 = insertelement <32 x float> %137, float %add8.i.21, i64 21
  %mul5.i.22 = fmul float %95, %mul5.i.21
  %140 = extractelement <32 x float> %promotealloca27, i64 22
  %add8.i.22 = fadd float %mul5.i.22, %140
  %141 = insertelement <32 x float> %139, float %add8.i.22, i64 22
  %mul5.i.23 = fmul float %95, %mul5.i.22
  %142 = extractelement <32 x float> %promotealloca27, i64 23
  %add8.i.23 = fadd float %mul5.i.23, %142
  %143 = insertelement <32 x float> %141, float %add8.i.23, i64 23
  %mul5.i.24 = fmul float %95, %mul5.i.23
  %144 = extractelement <32 x float> %promotealloca27, i64 24
  %add8.i.24 = fadd float %mul5.i.24, %144
  %145 = insertelement <32 x float> %143, float %add8.i.24, i64 24
  %mul5.i.25 = fmul float %95, %mul5.i.24
  %146 = extractelement <32 x float> %promotealloca27, i64 25
  %add8.i.25 = fadd float %mul5.i.25, %146
  %147 = insertelement <32 x float> %145, float %add8.i.25, i64 25
  %mul5.i.26 = fmul float %95, %mul5.i.25
  %148 = extractelement <32 x float> %promotealloca27, i64 26
  %add8.i.26 = fadd float %mul5.i.26, %148
  %149 = insertelement <32 x float> %147, float %add8.i.26, i64 26
  %mul5.i.27 = fmul float %95, %mul5.i.26
  %150 = extractelement <32 x float> %promotealloca27, i64 27
  %add8.i.27 = fadd float %mul5.i.27, %150
  %151 = insertelement <32 x float> %149, float %add8.i.27, i64 27
  %mul5.i.28 = fmul float %95, %mul5.i.27
  %152 = extractelement <32 x float> %promotealloca27, i64 28
  %add8.i.28 = fadd float %mul5.i.28, %152
  %153 = insertelement <32 x float> %151, float %add8.i.28, i64 28
  %mul5.i.29 = fmul float %95, %mul5.i.28
  %154 = extractelement <32 x float> %promotealloca27, i64 29
  %add8.i.29 = fadd float %mul5.i.29, %154
  %155 = insertelement <32 x float> %153, float %add8.i.29, i64 29
  %mul5.i.30 = fmul float %95, %mul5.i.29
  %156 = extractelement <32 x float> %promotealloca27, i64 30
  %add8.i.30 = fadd float %mul5.i.30, %156
  %157 = insertelement <32 x float> %155, float %add8.i.30, i64 30
  %mul5.i.31 = fmul float %95, %mul5.i.30
  %158 = extractelement <32 x float> %promotealloca27, i64 31
  %add8.i.31 = fadd float %mul5.i.31, %158
  %159 = insertelement <32 x float> %157, float %add8.i.31, i64 31
  %inc10.i = add nuw i32 %i.0.i8, 1
  %exitcond.not = icmp eq i32 %inc10.i, %count
  br i1 %exitcond.not, label %for.cond13.i.preheader, label %for.body.i, !llvm.loop !16
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-num-vgpr"="24" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 2, i32 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i32 1, i32 1, i32 0}
!9 = !{!"none", !"none", !"none"}
!10 = !{!"float*", !"float*", !"uint"}
!11 = !{!"const", !"", !""}
!12 = !{!"samples", !"result", !"count"}
!13 = !{!14, !14, i64 0}
!14 = !{!"float", !6, i64 0}
!15 = !{}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.unroll.disable"}
