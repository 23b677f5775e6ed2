; ModuleID = '-'
source_filename = "-"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @moments(ptr addrspace(1) noundef readonly align 4 captures(none) %samples, ptr addrspace(1) noundef writeonly align 4 captures(none) %result, i32 noundef %count) local_unnamed_addr #0 !dbg !12 !kernel_arg_addr_space !27 !kernel_arg_access_qual !28 !kernel_arg_type !29 !kernel_arg_base_type !29 !kernel_arg_type_qual !30 !kernel_arg_name !31 {
entry:
    #dbg_value(ptr addrspace(1) %samples, !24, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !32)
    #dbg_value(ptr addrspace(1) %result, !25, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !32)
    #dbg_value(i32 %count, !26, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !32)
    #dbg_value(ptr addrspace(1) %samples, !33, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !54)
    #dbg_value(ptr addrspace(1) %result, !36, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !54)
    #dbg_value(i32 %count, !37, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !54)
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !56
    #dbg_value(i32 %0, !38, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !54)
    #dbg_declare(ptr addrspace(5) poison, !39, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !57)
    #dbg_value(i32 0, !43, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !58)
  %cmp.i6.not = icmp eq i32 %count, 0, !dbg !59
  br i1 %cmp.i6.not, label %for.cond13.i.preheader, label %for.body.i, !dbg !60

for.cond13.i.preheader:                           ; preds = %for.body.i, %entry
  %promotealloca2.lcssa = phi <32 x float> [ zeroinitializer, %entry ], [ %159, %for.body.i ]
  %mul19.i = shl nuw nsw i32 %0, 5
    #dbg_value(i32 0, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
    #dbg_value(i32 0, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %1 = extractelement <32 x float> %promotealloca2.lcssa, i64 0, !dbg !62
  %idxprom21.i = zext nneg i32 %mul19.i to i64, !dbg !64
  %arrayidx22.i = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %idxprom21.i, !dbg !64
  store float %1, ptr addrspace(1) %arrayidx22.i, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 1, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %2 = extractelement <32 x float> %promotealloca2.lcssa, i64 1, !dbg !62
  %3 = zext nneg i32 %mul19.i to i64, !dbg !64
  %4 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %3, !dbg !64
  %arrayidx22.i.1 = getelementptr inbounds nuw i8, ptr addrspace(1) %4, i64 4, !dbg !64
  store float %2, ptr addrspace(1) %arrayidx22.i.1, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 2, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %5 = extractelement <32 x float> %promotealloca2.lcssa, i64 2, !dbg !62
  %6 = zext nneg i32 %mul19.i to i64, !dbg !64
  %7 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %6, !dbg !64
  %arrayidx22.i.2 = getelementptr inbounds nuw i8, ptr addrspace(1) %7, i64 8, !dbg !64
  store float %5, ptr addrspace(1) %arrayidx22.i.2, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 3, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %8 = extractelement <32 x float> %promotealloca2.lcssa, i64 3, !dbg !62
  %9 = zext nneg i32 %mul19.i to i64, !dbg !64
  %10 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %9, !dbg !64
  %arrayidx22.i.3 = getelementptr inbounds nuw i8, ptr addrspace(1) %10, i64 12, !dbg !64
  store float %8, ptr addrspace(1) %arrayidx22.i.3, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 4, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %11 = extractelement <32 x float> %promotealloca2.lcssa, i64 4, !dbg !62
  %12 = zext nneg i32 %mul19.i to i64, !dbg !64
  %13 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %12, !dbg !64
  %arrayidx22.i.4 = getelementptr inbounds nuw i8, ptr addrspace(1) %13, i64 16, !dbg !64
  store float %11, ptr addrspace(1) %arrayidx22.i.4, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 5, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %14 = extractelement <32 x float> %promotealloca2.lcssa, i64 5, !dbg !62
  %15 = zext nneg i32 %mul19.i to i64, !dbg !64
  %16 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %15, !dbg !64
  %arrayidx22.i.5 = getelementptr inbounds nuw i8, ptr addrspace(1) %16, i64 20, !dbg !64
  store float %14, ptr addrspace(1) %arrayidx22.i.5, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 6, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %17 = extractelement <32 x float> %promotealloca2.lcssa, i64 6, !dbg !62
  %18 = zext nneg i32 %mul19.i to i64, !dbg !64
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %18, !dbg !64
  %arrayidx22.i.6 = getelementptr inbounds nuw i8, ptr addrspace(1) %19, i64 24, !dbg !64
  store float %17, ptr addrspace(1) %arrayidx22.i.6, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 7, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %20 = extractelement <32 x float> %promotealloca2.lcssa, i64 7, !dbg !62
  %21 = zext nneg i32 %mul19.i to i64, !dbg !64
  %22 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %21, !dbg !64
  %arrayidx22.i.7 = getelementptr inbounds nuw i8, ptr addrspace(1) %22, i64 28, !dbg !64
  store float %20, ptr addrspace(1) %arrayidx22.i.7, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 8, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %23 = extractelement <32 x float> %promotealloca2.lcssa, i64 8, !dbg !62
  %24 = zext nneg i32 %mul19.i to i64, !dbg !64
  %25 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %24, !dbg !64
  %arrayidx22.i.8 = getelementptr inbounds nuw i8, ptr addrspace(1) %25, i64 32, !dbg !64
  store float %23, ptr addrspace(1) %arrayidx22.i.8, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 9, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %26 = extractelement <32 x float> %promotealloca2.lcssa, i64 9, !dbg !62
  %27 = zext nneg i32 %mul19.i to i64, !dbg !64
  %28 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %27, !dbg !64
  %arrayidx22.i.9 = getelementptr inbounds nuw i8, ptr addrspace(1) %28, i64 36, !dbg !64
  store float %26, ptr addrspace(1) %arrayidx22.i.9, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 10, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %29 = extractelement <32 x float> %promotealloca2.lcssa, i64 10, !dbg !62
  %30 = zext nneg i32 %mul19.i to i64, !dbg !64
  %31 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %30, !dbg !64
  %arrayidx22.i.10 = getelementptr inbounds nuw i8, ptr addrspace(1) %31, i64 40, !dbg !64
  store float %29, ptr addrspace(1) %arrayidx22.i.10, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 11, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %32 = extractelement <32 x float> %promotealloca2.lcssa, i64 11, !dbg !62
  %33 = zext nneg i32 %mul19.i to i64, !dbg !64
  %34 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %33, !dbg !64
  %arrayidx22.i.11 = getelementptr inbounds nuw i8, ptr addrspace(1) %34, i64 44, !dbg !64
  store float %32, ptr addrspace(1) %arrayidx22.i.11, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 12, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %35 = extractelement <32 x float> %promotealloca2.lcssa, i64 12, !dbg !62
  %36 = zext nneg i32 %mul19.i to i64, !dbg !64
  %37 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %36, !dbg !64
  %arrayidx22.i.12 = getelementptr inbounds nuw i8, ptr addrspace(1) %37, i64 48, !dbg !64
  store float %35, ptr addrspace(1) %arrayidx22.i.12, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 13, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %38 = extractelement <32 x float> %promotealloca2.lcssa, i64 13, !dbg !62
  %39 = zext nneg i32 %mul19.i to i64, !dbg !64
  %40 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %39, !dbg !64
  %arrayidx22.i.13 = getelementptr inbounds nuw i8, ptr addrspace(1) %40, i64 52, !dbg !64
  store float %38, ptr addrspace(1) %arrayidx22.i.13, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 14, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %41 = extractelement <32 x float> %promotealloca2.lcssa, i64 14, !dbg !62
  %42 = zext nneg i32 %mul19.i to i64, !dbg !64
  %43 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %42, !dbg !64
  %arrayidx22.i.14 = getelementptr inbounds nuw i8, ptr addrspace(1) %43, i64 56, !dbg !64
  store float %41, ptr addrspace(1) %arrayidx22.i.14, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 15, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %44 = extractelement <32 x float> %promotealloca2.lcssa, i64 15, !dbg !62
  %45 = zext nneg i32 %mul19.i to i64, !dbg !64
  %46 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %45, !dbg !64
  %arrayidx22.i.15 = getelementptr inbounds nuw i8, ptr addrspace(1) %46, i64 60, !dbg !64
  store float %44, ptr addrspace(1) %arrayidx22.i.15, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 16, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %47 = extractelement <32 x float> %promotealloca2.lcssa, i64 16, !dbg !62
  %48 = zext nneg i32 %mul19.i to i64, !dbg !64
  %49 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %48, !dbg !64
  %arrayidx22.i.16 = getelementptr inbounds nuw i8, ptr addrspace(1) %49, i64 64, !dbg !64
  store float %47, ptr addrspace(1) %arrayidx22.i.16, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 17, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %50 = extractelement <32 x float> %promotealloca2.lcssa, i64 17, !dbg !62
  %51 = zext nneg i32 %mul19.i to i64, !dbg !64
  %52 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %51, !dbg !64
  %arrayidx22.i.17 = getelementptr inbounds nuw i8, ptr addrspace(1) %52, i64 68, !dbg !64
  store float %50, ptr addrspace(1) %arrayidx22.i.17, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 18, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %53 = extractelement <32 x float> %promotealloca2.lcssa, i64 18, !dbg !62
  %54 = zext nneg i32 %mul19.i to i64, !dbg !64
  %55 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %54, !dbg !64
  %arrayidx22.i.18 = getelementptr inbounds nuw i8, ptr addrspace(1) %55, i64 72, !dbg !64
  store float %53, ptr addrspace(1) %arrayidx22.i.18, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 19, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %56 = extractelement <32 x float> %promotealloca2.lcssa, i64 19, !dbg !62
  %57 = zext nneg i32 %mul19.i to i64, !dbg !64
  %58 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %57, !dbg !64
  %arrayidx22.i.19 = getelementptr inbounds nuw i8, ptr addrspace(1) %58, i64 76, !dbg !64
  store float %56, ptr addrspace(1) %arrayidx22.i.19, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 20, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %59 = extractelement <32 x float> %promotealloca2.lcssa, i64 20, !dbg !62
  %60 = zext nneg i32 %mul19.i to i64, !dbg !64
  %61 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %60, !dbg !64
  %arrayidx22.i.20 = getelementptr inbounds nuw i8, ptr addrspace(1) %61, i64 80, !dbg !64
  store float %59, ptr addrspace(1) %arrayidx22.i.20, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 21, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %62 = extractelement <32 x float> %promotealloca2.lcssa, i64 21, !dbg !62
  %63 = zext nneg i32 %mul19.i to i64, !dbg !64
  %64 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %63, !dbg !64
  %arrayidx22.i.21 = getelementptr inbounds nuw i8, ptr addrspace(1) %64, i64 84, !dbg !64
  store float %62, ptr addrspace(1) %arrayidx22.i.21, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 22, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %65 = extractelement <32 x float> %promotealloca2.lcssa, i64 22, !dbg !62
  %66 = zext nneg i32 %mul19.i to i64, !dbg !64
  %67 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %66, !dbg !64
  %arrayidx22.i.22 = getelementptr inbounds nuw i8, ptr addrspace(1) %67, i64 88, !dbg !64
  store float %65, ptr addrspace(1) %arrayidx22.i.22, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 23, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %68 = extractelement <32 x float> %promotealloca2.lcssa, i64 23, !dbg !62
  %69 = zext nneg i32 %mul19.i to i64, !dbg !64
  %70 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %69, !dbg !64
  %arrayidx22.i.23 = getelementptr inbounds nuw i8, ptr addrspace(1) %70, i64 92, !dbg !64
  store float %68, ptr addrspace(1) %arrayidx22.i.23, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 24, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %71 = extractelement <32 x float> %promotealloca2.lcssa, i64 24, !dbg !62
  %72 = zext nneg i32 %mul19.i to i64, !dbg !64
  %73 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %72, !dbg !64
  %arrayidx22.i.24 = getelementptr inbounds nuw i8, ptr addrspace(1) %73, i64 96, !dbg !64
  store float %71, ptr addrspace(1) %arrayidx22.i.24, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 25, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %74 = extractelement <32 x float> %promotealloca2.lcssa, i64 25, !dbg !62
  %75 = zext nneg i32 %mul19.i to i64, !dbg !64
  %76 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %75, !dbg !64
  %arrayidx22.i.25 = getelementptr inbounds nuw i8, ptr addrspace(1) %76, i64 100, !dbg !64
  store float %74, ptr addrspace(1) %arrayidx22.i.25, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 26, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %77 = extractelement <32 x float> %promotealloca2.lcssa, i64 26, !dbg !62
  %78 = zext nneg i32 %mul19.i to i64, !dbg !64
  %79 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %78, !dbg !64
  %arrayidx22.i.26 = getelementptr inbounds nuw i8, ptr addrspace(1) %79, i64 104, !dbg !64
  store float %77, ptr addrspace(1) %arrayidx22.i.26, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 27, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %80 = extractelement <32 x float> %promotealloca2.lcssa, i64 27, !dbg !62
  %81 = zext nneg i32 %mul19.i to i64, !dbg !64
  %82 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %81, !dbg !64
  %arrayidx22.i.27 = getelementptr inbounds nuw i8, ptr addrspace(1) %82, i64 108, !dbg !64
  store float %80, ptr addrspace(1) %arrayidx22.i.27, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 28, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %83 = extractelement <32 x float> %promotealloca2.lcssa, i64 28, !dbg !62
  %84 = zext nneg i32 %mul19.i to i64, !dbg !64
  %85 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %84, !dbg !64
  %arrayidx22.i.28 = getelementptr inbounds nuw i8, ptr addrspace(1) %85, i64 112, !dbg !64
  store float %83, ptr addrspace(1) %arrayidx22.i.28, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 29, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %86 = extractelement <32 x float> %promotealloca2.lcssa, i64 29, !dbg !62
  %87 = zext nneg i32 %mul19.i to i64, !dbg !64
  %88 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %87, !dbg !64
  %arrayidx22.i.29 = getelementptr inbounds nuw i8, ptr addrspace(1) %88, i64 116, !dbg !64
  store float %86, ptr addrspace(1) %arrayidx22.i.29, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 30, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %89 = extractelement <32 x float> %promotealloca2.lcssa, i64 30, !dbg !62
  %90 = zext nneg i32 %mul19.i to i64, !dbg !64
  %91 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %90, !dbg !64
  %arrayidx22.i.30 = getelementptr inbounds nuw i8, ptr addrspace(1) %91, i64 120, !dbg !64
  store float %89, ptr addrspace(1) %arrayidx22.i.30, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 31, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  %92 = extractelement <32 x float> %promotealloca2.lcssa, i64 31, !dbg !62
  %93 = zext nneg i32 %mul19.i to i64, !dbg !64
  %94 = getelementptr inbounds nuw float, ptr addrspace(1) %result, i64 %93, !dbg !64
  %arrayidx22.i.31 = getelementptr inbounds nuw i8, ptr addrspace(1) %94, i64 124, !dbg !64
  store float %92, ptr addrspace(1) %arrayidx22.i.31, align 4, !dbg !65, !tbaa !66
    #dbg_value(i32 32, !52, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !61)
  ret void, !dbg !68

for.body.i:                                       ; preds = %entry, %for.body.i
  %i.0.i8 = phi i32 [ %inc10.i, %for.body.i ], [ 0, %entry ]
  %promotealloca27 = phi <32 x float> [ %159, %for.body.i ], [ zeroinitializer, %entry ]
    #dbg_value(i32 %i.0.i8, !43, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !58)
  %mul.i = shl i32 %i.0.i8, 6, !dbg !69
  %add.i = add i32 %mul.i, %0, !dbg !70
  %idxprom.i = zext i32 %add.i to i64, !dbg !71
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(1) %samples, i64 %idxprom.i, !dbg !71
  %95 = load float, ptr addrspace(1) %arrayidx.i, align 4, !dbg !71, !tbaa !66, !amdgpu.noclobber !72
    #dbg_value(float %95, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
    #dbg_value(float 1.000000e+00, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
    #dbg_value(i32 0, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(i32 0, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(float 1.000000e+00, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
    #dbg_value(float %95, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %96 = extractelement <32 x float> %promotealloca27, i64 0, !dbg !75
  %add8.i = fadd float %95, %96, !dbg !75
  %97 = insertelement <32 x float> %promotealloca27, float %add8.i, i64 0, !dbg !75
    #dbg_value(i32 1, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.1 = fmul float %95, %95, !dbg !77
    #dbg_value(float %mul5.i.1, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %98 = extractelement <32 x float> %promotealloca27, i64 1, !dbg !75
  %add8.i.1 = fadd float %mul5.i.1, %98, !dbg !75
  %99 = insertelement <32 x float> %97, float %add8.i.1, i64 1, !dbg !75
    #dbg_value(i32 2, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.2 = fmul float %95, %mul5.i.1, !dbg !77
    #dbg_value(float %mul5.i.2, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %100 = extractelement <32 x float> %promotealloca27, i64 2, !dbg !75
  %add8.i.2 = fadd float %mul5.i.2, %100, !dbg !75
  %101 = insertelement <32 x float> %99, float %add8.i.2, i64 2, !dbg !75
    #dbg_value(i32 3, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.3 = fmul float %95, %mul5.i.2, !dbg !77
    #dbg_value(float %mul5.i.3, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %102 = extractelement <32 x float> %promotealloca27, i64 3, !dbg !75
  %add8.i.3 = fadd float %mul5.i.3, %102, !dbg !75
  %103 = insertelement <32 x float> %101, float %add8.i.3, i64 3, !dbg !75
    #dbg_value(i32 4, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.4 = fmul float %95, %mul5.i.3, !dbg !77
    #dbg_value(float %mul5.i.4, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %104 = extractelement <32 x float> %promotealloca27, i64 4, !dbg !75
  %add8.i.4 = fadd float %mul5.i.4, %104, !dbg !75
  %105 = insertelement <32 x float> %103, float %add8.i.4, i64 4, !dbg !75
    #dbg_value(i32 5, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.5 = fmul float %95, %mul5.i.4, !dbg !77
    #dbg_value(float %mul5.i.5, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %106 = extractelement <32 x float> %promotealloca27, i64 5, !dbg !75
  %add8.i.5 = fadd float %mul5.i.5, %106, !dbg !75
  %107 = insertelement <32 x float> %105, float %add8.i.5, i64 5, !dbg !75
    #dbg_value(i32 6, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.6 = fmul float %95, %mul5.i.5, !dbg !77
    #dbg_value(float %mul5.i.6, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %108 = extractelement <32 x float> %promotealloca27, i64 6, !dbg !75
  %add8.i.6 = fadd float %mul5.i.6, %108, !dbg !75
  %109 = insertelement <32 x float> %107, float %add8.i.6, i64 6, !dbg !75
    #dbg_value(i32 7, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.7 = fmul float %95, %mul5.i.6, !dbg !77
    #dbg_value(float %mul5.i.7, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %110 = extractelement <32 x float> %promotealloca27, i64 7, !dbg !75
  %add8.i.7 = fadd float %mul5.i.7, %110, !dbg !75
  %111 = insertelement <32 x float> %109, float %add8.i.7, i64 7, !dbg !75
    #dbg_value(i32 8, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.8 = fmul float %95, %mul5.i.7, !dbg !77
    #dbg_value(float %mul5.i.8, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %112 = extractelement <32 x float> %promotealloca27, i64 8, !dbg !75
  %add8.i.8 = fadd float %mul5.i.8, %112, !dbg !75
  %113 = insertelement <32 x float> %111, float %add8.i.8, i64 8, !dbg !75
    #dbg_value(i32 9, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.9 = fmul float %95, %mul5.i.8, !dbg !77
    #dbg_value(float %mul5.i.9, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %114 = extractelement <32 x float> %promotealloca27, i64 9, !dbg !75
  %add8.i.9 = fadd float %mul5.i.9, %114, !dbg !75
  %115 = insertelement <32 x float> %113, float %add8.i.9, i64 9, !dbg !75
    #dbg_value(i32 10, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.10 = fmul float %95, %mul5.i.9, !dbg !77
    #dbg_value(float %mul5.i.10, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %116 = extractelement <32 x float> %promotealloca27, i64 10, !dbg !75
  %add8.i.10 = fadd float %mul5.i.10, %116, !dbg !75
  %117 = insertelement <32 x float> %115, float %add8.i.10, i64 10, !dbg !75
    #dbg_value(i32 11, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.11 = fmul float %95, %mul5.i.10, !dbg !77
    #dbg_value(float %mul5.i.11, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %118 = extractelement <32 x float> %promotealloca27, i64 11, !dbg !75
  %add8.i.11 = fadd float %mul5.i.11, %118, !dbg !75
  %119 = insertelement <32 x float> %117, float %add8.i.11, i64 11, !dbg !75
    #dbg_value(i32 12, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.12 = fmul float %95, %mul5.i.11, !dbg !77
    #dbg_value(float %mul5.i.12, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %120 = extractelement <32 x float> %promotealloca27, i64 12, !dbg !75
  %add8.i.12 = fadd float %mul5.i.12, %120, !dbg !75
  %121 = insertelement <32 x float> %119, float %add8.i.12, i64 12, !dbg !75
    #dbg_value(i32 13, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.13 = fmul float %95, %mul5.i.12, !dbg !77
    #dbg_value(float %mul5.i.13, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %122 = extractelement <32 x float> %promotealloca27, i64 13, !dbg !75
  %add8.i.13 = fadd float %mul5.i.13, %122, !dbg !75
  %123 = insertelement <32 x float> %121, float %add8.i.13, i64 13, !dbg !75
    #dbg_value(i32 14, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.14 = fmul float %95, %mul5.i.13, !dbg !77
    #dbg_value(float %mul5.i.14, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %124 = extractelement <32 x float> %promotealloca27, i64 14, !dbg !75
  %add8.i.14 = fadd float %mul5.i.14, %124, !dbg !75
  %125 = insertelement <32 x float> %123, float %add8.i.14, i64 14, !dbg !75
    #dbg_value(i32 15, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.15 = fmul float %95, %mul5.i.14, !dbg !77
    #dbg_value(float %mul5.i.15, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %126 = extractelement <32 x float> %promotealloca27, i64 15, !dbg !75
  %add8.i.15 = fadd float %mul5.i.15, %126, !dbg !75
  %127 = insertelement <32 x float> %125, float %add8.i.15, i64 15, !dbg !75
    #dbg_value(i32 16, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.16 = fmul float %95, %mul5.i.15, !dbg !77
    #dbg_value(float %mul5.i.16, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %128 = extractelement <32 x float> %promotealloca27, i64 16, !dbg !75
  %add8.i.16 = fadd float %mul5.i.16, %128, !dbg !75
  %129 = insertelement <32 x float> %127, float %add8.i.16, i64 16, !dbg !75
    #dbg_value(i32 17, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.17 = fmul float %95, %mul5.i.16, !dbg !77
    #dbg_value(float %mul5.i.17, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %130 = extractelement <32 x float> %promotealloca27, i64 17, !dbg !75
  %add8.i.17 = fadd float %mul5.i.17, %130, !dbg !75
  %131 = insertelement <32 x float> %129, float %add8.i.17, i64 17, !dbg !75
    #dbg_value(i32 18, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.18 = fmul float %95, %mul5.i.17, !dbg !77
    #dbg_value(float %mul5.i.18, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %132 = extractelement <32 x float> %promotealloca27, i64 18, !dbg !75
  %add8.i.18 = fadd float %mul5.i.18, %132, !dbg !75
  %133 = insertelement <32 x float> %131, float %add8.i.18, i64 18, !dbg !75
    #dbg_value(i32 19, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.19 = fmul float %95, %mul5.i.18, !dbg !77
    #dbg_value(float %mul5.i.19, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %134 = extractelement <32 x float> %promotealloca27, i64 19, !dbg !75
  %add8.i.19 = fadd float %mul5.i.19, %134, !dbg !75
  %135 = insertelement <32 x float> %133, float %add8.i.19, i64 19, !dbg !75
    #dbg_value(i32 20, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.20 = fmul float %95, %mul5.i.19, !dbg !77
    #dbg_value(float %mul5.i.20, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %136 = extractelement <32 x float> %promotealloca27, i64 20, !dbg !75
  %add8.i.20 = fadd float %mul5.i.20, %136, !dbg !75
  %137 = insertelement <32 x float> %135, float %add8.i.20, i64 20, !dbg !75
    #dbg_value(i32 21, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.21 = fmul float %95, %mul5.i.20, !dbg !77
    #dbg_value(float %mul5.i.21, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %138 = extractelement <32 x float> %promotealloca27, i64 21, !dbg !75
  %add8.i.21 = fadd float %mul5.i.21, %138, !dbg !75
  %139 = insertelement <32 x float> %137, float %add8.i.21, i64 21, !dbg !75
    #dbg_value(i32 22, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.22 = fmul float %95, %mul5.i.21, !dbg !77
    #dbg_value(float %mul5.i.22, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %140 = extractelement <32 x float> %promotealloca27, i64 22, !dbg !75
  %add8.i.22 = fadd float %mul5.i.22, %140, !dbg !75
  %141 = insertelement <32 x float> %139, float %add8.i.22, i64 22, !dbg !75
    #dbg_value(i32 23, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.23 = fmul float %95, %mul5.i.22, !dbg !77
    #dbg_value(float %mul5.i.23, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %142 = extractelement <32 x float> %promotealloca27, i64 23, !dbg !75
  %add8.i.23 = fadd float %mul5.i.23, %142, !dbg !75
  %143 = insertelement <32 x float> %141, float %add8.i.23, i64 23, !dbg !75
    #dbg_value(i32 24, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.24 = fmul float %95, %mul5.i.23, !dbg !77
    #dbg_value(float %mul5.i.24, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %144 = extractelement <32 x float> %promotealloca27, i64 24, !dbg !75
  %add8.i.24 = fadd float %mul5.i.24, %144, !dbg !75
  %145 = insertelement <32 x float> %143, float %add8.i.24, i64 24, !dbg !75
    #dbg_value(i32 25, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.25 = fmul float %95, %mul5.i.24, !dbg !77
    #dbg_value(float %mul5.i.25, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %146 = extractelement <32 x float> %promotealloca27, i64 25, !dbg !75
  %add8.i.25 = fadd float %mul5.i.25, %146, !dbg !75
  %147 = insertelement <32 x float> %145, float %add8.i.25, i64 25, !dbg !75
    #dbg_value(i32 26, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.26 = fmul float %95, %mul5.i.25, !dbg !77
    #dbg_value(float %mul5.i.26, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %148 = extractelement <32 x float> %promotealloca27, i64 26, !dbg !75
  %add8.i.26 = fadd float %mul5.i.26, %148, !dbg !75
  %149 = insertelement <32 x float> %147, float %add8.i.26, i64 26, !dbg !75
    #dbg_value(i32 27, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.27 = fmul float %95, %mul5.i.26, !dbg !77
    #dbg_value(float %mul5.i.27, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %150 = extractelement <32 x float> %promotealloca27, i64 27, !dbg !75
  %add8.i.27 = fadd float %mul5.i.27, %150, !dbg !75
  %151 = insertelement <32 x float> %149, float %add8.i.27, i64 27, !dbg !75
    #dbg_value(i32 28, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.28 = fmul float %95, %mul5.i.27, !dbg !77
    #dbg_value(float %mul5.i.28, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %152 = extractelement <32 x float> %promotealloca27, i64 28, !dbg !75
  %add8.i.28 = fadd float %mul5.i.28, %152, !dbg !75
  %153 = insertelement <32 x float> %151, float %add8.i.28, i64 28, !dbg !75
    #dbg_value(i32 29, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.29 = fmul float %95, %mul5.i.28, !dbg !77
    #dbg_value(float %mul5.i.29, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %154 = extractelement <32 x float> %promotealloca27, i64 29, !dbg !75
  %add8.i.29 = fadd float %mul5.i.29, %154, !dbg !75
  %155 = insertelement <32 x float> %153, float %add8.i.29, i64 29, !dbg !75
    #dbg_value(i32 30, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.30 = fmul float %95, %mul5.i.29, !dbg !77
    #dbg_value(float %mul5.i.30, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %156 = extractelement <32 x float> %promotealloca27, i64 30, !dbg !75
  %add8.i.30 = fadd float %mul5.i.30, %156, !dbg !75
  %157 = insertelement <32 x float> %155, float %add8.i.30, i64 30, !dbg !75
    #dbg_value(i32 31, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %mul5.i.31 = fmul float %95, %mul5.i.30, !dbg !77
    #dbg_value(float %mul5.i.31, !48, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !73)
  %158 = extractelement <32 x float> %promotealloca27, i64 31, !dbg !75
  %add8.i.31 = fadd float %mul5.i.31, %158, !dbg !75
  %159 = insertelement <32 x float> %157, float %add8.i.31, i64 31, !dbg !75
    #dbg_value(i32 32, !49, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !74)
  %inc10.i = add nuw i32 %i.0.i8, 1, !dbg !78
    #dbg_value(i32 %inc10.i, !43, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !58)
  %exitcond.not = icmp eq i32 %inc10.i, %count, !dbg !59
  br i1 %exitcond.not, label %for.cond13.i.preheader, label %for.body.i, !dbg !60, !llvm.loop !79
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-num-vgpr"="24" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "moments.cl", directory: ".", checksumkind: CSK_MD5, checksum: "2577005d3e3003064be8f4c21f775d5b")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 2, i32 0}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "moments", scope: !13, file: !13, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !23)
!13 = !DIFile(filename: "moments.cl", directory: ".", checksumkind: CSK_MD5, checksum: "2577005d3e3003064be8f4c21f775d5b")
!14 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !15)
!15 = !{null, !16, !19, !20}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!18 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!20 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !21, line: 38, baseType: !22)
!21 = !DIFile(filename: "opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "be11a690c37450a0034f006875ffc62b")
!22 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!23 = !{!24, !25, !26}
!24 = !DILocalVariable(name: "samples", arg: 1, scope: !12, file: !13, line: 6, type: !16)
!25 = !DILocalVariable(name: "result", arg: 2, scope: !12, file: !13, line: 6, type: !19)
!26 = !DILocalVariable(name: "count", arg: 3, scope: !12, file: !13, line: 6, type: !20)
!27 = !{i32 1, i32 1, i32 0}
!28 = !{!"none", !"none", !"none"}
!29 = !{!"float*", !"float*", !"uint"}
!30 = !{!"const", !"", !""}
!31 = !{!"samples", !"result", !"count"}
!32 = !DILocation(line: 0, scope: !12)
!33 = !DILocalVariable(name: "samples", arg: 1, scope: !34, file: !13, line: 6, type: !16)
!34 = distinct !DISubprogram(name: "moments", linkageName: "__clang_ocl_kern_imp_moments", scope: !13, file: !13, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !35)
!35 = !{!33, !36, !37, !38, !39, !43, !45, !48, !49, !52}
!36 = !DILocalVariable(name: "result", arg: 2, scope: !34, file: !13, line: 6, type: !19)
!37 = !DILocalVariable(name: "count", arg: 3, scope: !34, file: !13, line: 6, type: !20)
!38 = !DILocalVariable(name: "id", scope: !34, file: !13, line: 7, type: !20)
!39 = !DILocalVariable(name: "sum", scope: !34, file: !13, line: 8, type: !40)
!40 = !DICompositeType(tag: DW_TAG_array_type, baseType: !18, size: 1024, elements: !41)
!41 = !{!42}
!42 = !DISubrange(count: 32)
!43 = !DILocalVariable(name: "i", scope: !44, file: !13, line: 10, type: !20)
!44 = distinct !DILexicalBlock(scope: !34, file: !13, line: 10, column: 3)
!45 = !DILocalVariable(name: "sample", scope: !46, file: !13, line: 11, type: !18)
!46 = distinct !DILexicalBlock(scope: !47, file: !13, line: 10, column: 36)
!47 = distinct !DILexicalBlock(scope: !44, file: !13, line: 10, column: 3)
!48 = !DILocalVariable(name: "power", scope: !46, file: !13, line: 11, type: !18)
!49 = !DILocalVariable(name: "k", scope: !50, file: !13, line: 13, type: !51)
!50 = distinct !DILexicalBlock(scope: !46, file: !13, line: 13, column: 5)
!51 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!52 = !DILocalVariable(name: "k", scope: !53, file: !13, line: 16, type: !51)
!53 = distinct !DILexicalBlock(scope: !34, file: !13, line: 16, column: 3)
!54 = !DILocation(line: 0, scope: !34, inlinedAt: !55)
!55 = distinct !DILocation(line: 6, column: 84, scope: !12)
!56 = !DILocation(line: 7, column: 13, scope: !34, inlinedAt: !55)
!57 = !DILocation(line: 8, column: 9, scope: !34, inlinedAt: !55)
!58 = !DILocation(line: 0, scope: !44, inlinedAt: !55)
!59 = !DILocation(line: 10, column: 22, scope: !47, inlinedAt: !55)
!60 = !DILocation(line: 10, column: 3, scope: !44, inlinedAt: !55)
!61 = !DILocation(line: 0, scope: !53, inlinedAt: !55)
!62 = !DILocation(line: 16, column: 64, scope: !63, inlinedAt: !55)
!63 = distinct !DILexicalBlock(scope: !53, file: !13, line: 16, column: 3)
!64 = !DILocation(line: 16, column: 37, scope: !63, inlinedAt: !55)
!65 = !DILocation(line: 16, column: 62, scope: !63, inlinedAt: !55)
!66 = !{!67, !67, i64 0}
!67 = !{!"float", !10, i64 0}
!68 = !DILocation(line: 17, column: 1, scope: !12)
!69 = !DILocation(line: 11, column: 30, scope: !46, inlinedAt: !55)
!70 = !DILocation(line: 11, column: 35, scope: !46, inlinedAt: !55)
!71 = !DILocation(line: 11, column: 20, scope: !46, inlinedAt: !55)
!72 = !{}
!73 = !DILocation(line: 0, scope: !46, inlinedAt: !55)
!74 = !DILocation(line: 0, scope: !50, inlinedAt: !55)
!75 = !DILocation(line: 13, column: 46, scope: !76, inlinedAt: !55)
!76 = distinct !DILexicalBlock(scope: !50, file: !13, line: 13, column: 5)
!77 = !DILocation(line: 13, column: 55, scope: !76, inlinedAt: !55)
!78 = !DILocation(line: 10, column: 32, scope: !47, inlinedAt: !55)
!79 = distinct !{!79, !60, !80, !81}
!80 = !DILocation(line: 14, column: 3, scope: !44, inlinedAt: !55)
!81 = !{!"llvm.loop.unroll.disable"}
