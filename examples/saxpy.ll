; ModuleID = '-'
source_filename = "-"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @saxpy(float noundef %a, ptr addrspace(1) noundef readonly align 4 captures(none) %x, ptr addrspace(1) noundef align 4 captures(none) %y, i32 noundef %count) local_unnamed_addr #0 !dbg !12 !kernel_arg_addr_space !28 !kernel_arg_access_qual !29 !kernel_arg_type !30 !kernel_arg_base_type !30 !kernel_arg_type_qual !31 !kernel_arg_name !32 {
entry:
    #dbg_value(float %a, !24, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !33)
    #dbg_value(ptr addrspace(1) %x, !25, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !33)
    #dbg_value(ptr addrspace(1) %y, !26, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !33)
    #dbg_value(i32 %count, !27, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !33)
    #dbg_value(float %a, !34, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
    #dbg_value(ptr addrspace(1) %x, !37, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
    #dbg_value(ptr addrspace(1) %y, !38, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
    #dbg_value(i32 %count, !39, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
  %0 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !43
  %mul.i = shl i32 %0, 6, !dbg !44
  %1 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !45
  %add.i = add i32 %mul.i, %1, !dbg !46
    #dbg_value(i32 %add.i, !40, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
  %cmp.i = icmp ult i32 %add.i, %count, !dbg !47
  br i1 %cmp.i, label %if.then.i, label %__clang_ocl_kern_imp_saxpy.exit, !dbg !47

if.then.i:                                        ; preds = %entry
  %idxprom.i = zext i32 %add.i to i64
  %arrayidx3.i = getelementptr inbounds nuw float, ptr addrspace(1) %y, i64 %idxprom.i
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(1) %x, i64 %idxprom.i
  %2 = load float, ptr addrspace(1) %arrayidx.i, align 4, !dbg !49, !tbaa !50, !amdgpu.noclobber !52
  %3 = load float, ptr addrspace(1) %arrayidx3.i, align 4, !dbg !53, !tbaa !50, !amdgpu.noclobber !52
  %4 = tail call float @llvm.fmuladd.f32(float %a, float %2, float %3), !dbg !54
  store float %4, ptr addrspace(1) %arrayidx3.i, align 4, !dbg !55, !tbaa !50
  br label %__clang_ocl_kern_imp_saxpy.exit, !dbg !56

__clang_ocl_kern_imp_saxpy.exit:                  ; preds = %entry, %if.then.i
  ret void, !dbg !57
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "saxpy.cl", directory: ".", checksumkind: CSK_MD5, checksum: "e6fd8d0fa7fcb025b161a84c8adfceca")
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
!12 = distinct !DISubprogram(name: "saxpy", scope: !13, file: !13, line: 2, type: !14, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !23)
!13 = !DIFile(filename: "saxpy.cl", directory: ".", checksumkind: CSK_MD5, checksum: "e6fd8d0fa7fcb025b161a84c8adfceca")
!14 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !15)
!15 = !{null, !16, !17, !19, !20}
!16 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!18 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !16)
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!20 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !21, line: 38, baseType: !22)
!21 = !DIFile(filename: "opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "be11a690c37450a0034f006875ffc62b")
!22 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!23 = !{!24, !25, !26, !27}
!24 = !DILocalVariable(name: "a", arg: 1, scope: !12, file: !13, line: 2, type: !16)
!25 = !DILocalVariable(name: "x", arg: 2, scope: !12, file: !13, line: 2, type: !17)
!26 = !DILocalVariable(name: "y", arg: 3, scope: !12, file: !13, line: 2, type: !19)
!27 = !DILocalVariable(name: "count", arg: 4, scope: !12, file: !13, line: 2, type: !20)
!28 = !{i32 0, i32 1, i32 1, i32 0}
!29 = !{!"none", !"none", !"none", !"none"}
!30 = !{!"float", !"float*", !"float*", !"uint"}
!31 = !{!"", !"const", !"", !""}
!32 = !{!"a", !"x", !"y", !"count"}
!33 = !DILocation(line: 0, scope: !12)
!34 = !DILocalVariable(name: "a", arg: 1, scope: !35, file: !13, line: 2, type: !16)
!35 = distinct !DISubprogram(name: "saxpy", linkageName: "__clang_ocl_kern_imp_saxpy", scope: !13, file: !13, line: 2, type: !14, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !36)
!36 = !{!34, !37, !38, !39, !40}
!37 = !DILocalVariable(name: "x", arg: 2, scope: !35, file: !13, line: 2, type: !17)
!38 = !DILocalVariable(name: "y", arg: 3, scope: !35, file: !13, line: 2, type: !19)
!39 = !DILocalVariable(name: "count", arg: 4, scope: !35, file: !13, line: 2, type: !20)
!40 = !DILocalVariable(name: "i", scope: !35, file: !13, line: 3, type: !20)
!41 = !DILocation(line: 0, scope: !35, inlinedAt: !42)
!42 = distinct !DILocation(line: 2, column: 80, scope: !12)
!43 = !DILocation(line: 3, column: 12, scope: !35, inlinedAt: !42)
!44 = !DILocation(line: 3, column: 46, scope: !35, inlinedAt: !42)
!45 = !DILocation(line: 3, column: 53, scope: !35, inlinedAt: !42)
!46 = !DILocation(line: 3, column: 51, scope: !35, inlinedAt: !42)
!47 = !DILocation(line: 4, column: 9, scope: !48, inlinedAt: !42)
!48 = distinct !DILexicalBlock(scope: !35, file: !13, line: 4, column: 7)
!49 = !DILocation(line: 4, column: 29, scope: !48, inlinedAt: !42)
!50 = !{!51, !51, i64 0}
!51 = !{!"float", !10, i64 0}
!52 = !{}
!53 = !DILocation(line: 4, column: 36, scope: !48, inlinedAt: !42)
!54 = !DILocation(line: 4, column: 34, scope: !48, inlinedAt: !42)
!55 = !DILocation(line: 4, column: 23, scope: !48, inlinedAt: !42)
!56 = !DILocation(line: 4, column: 18, scope: !48, inlinedAt: !42)
!57 = !DILocation(line: 5, column: 1, scope: !12)
