; ModuleID = '-'
source_filename = "-"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @collatz(ptr addrspace(1) noundef writeonly align 4 captures(none) %steps, ptr addrspace(1) noundef writeonly align 4 captures(none) %last, ptr addrspace(1) noundef align 4 captures(none) %peaks) local_unnamed_addr #0 !dbg !12 !kernel_arg_addr_space !24 !kernel_arg_access_qual !25 !kernel_arg_type !26 !kernel_arg_base_type !26 !kernel_arg_type_qual !27 !kernel_arg_name !28 {
entry:
  %history.i = alloca [32 x i32], align 4, addrspace(5)
    #dbg_value(ptr addrspace(1) %steps, !21, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !29)
    #dbg_value(ptr addrspace(1) %last, !22, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !29)
    #dbg_value(ptr addrspace(1) %peaks, !23, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !29)
    #dbg_value(ptr addrspace(1) %steps, !30, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
    #dbg_value(ptr addrspace(1) %last, !33, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
    #dbg_value(ptr addrspace(1) %peaks, !34, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !43
    #dbg_value(i32 %0, !35, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %history.i) #5, !dbg !44
    #dbg_declare(ptr addrspace(5) %history.i, !36, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !45)
  %add.i = add nuw nsw i32 %0, 2, !dbg !46
  %arraydecay.ascast.i = addrspacecast ptr addrspace(5) %history.i to ptr, !dbg !47
  %idx.ext.i = zext nneg i32 %0 to i64, !dbg !48
  %add.ptr.i = getelementptr inbounds nuw i32, ptr addrspace(1) %peaks, i64 %idx.ext.i, !dbg !48
  %call.i = call fastcc i32 @walk(i32 noundef %add.i, ptr noundef %arraydecay.ascast.i, ptr addrspace(1) noundef %add.ptr.i) #5, !dbg !49
    #dbg_value(i32 %call.i, !40, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %steps, i64 %idx.ext.i, !dbg !50
  store i32 %call.i, ptr addrspace(1) %arrayidx.i, align 4, !dbg !51, !tbaa !8
  %sub.i = add i32 %call.i, 31, !dbg !52
  %rem.i = and i32 %sub.i, 31, !dbg !53
  %arrayidx2.i = getelementptr inbounds nuw i32, ptr addrspace(5) %history.i, i32 %rem.i, !dbg !54
  %1 = load i32, ptr addrspace(5) %arrayidx2.i, align 4, !dbg !54, !tbaa !8
  %arrayidx4.i = getelementptr inbounds nuw i32, ptr addrspace(1) %last, i64 %idx.ext.i, !dbg !55
  store i32 %1, ptr addrspace(1) %arrayidx4.i, align 4, !dbg !56, !tbaa !8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %history.i) #5, !dbg !57
  ret void, !dbg !58
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: readwrite)
define internal fastcc i32 @walk(i32 noundef range(i32 2, 1026) %n, ptr noundef writeonly captures(none) %history, ptr addrspace(1) noundef captures(none) %peak) unnamed_addr #3 !dbg !59 {
entry:
    #dbg_value(i32 %n, !64, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
    #dbg_value(ptr %history, !65, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
    #dbg_value(ptr addrspace(1) %peak, !66, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
    #dbg_value(i32 0, !67, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
  br label %for.body, !dbg !69

for.body:                                         ; preds = %entry, %for.body
  %steps.05 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %n.addr.04 = phi i32 [ %n, %entry ], [ %call, %for.body ]
    #dbg_value(i32 %steps.05, !67, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
    #dbg_value(i32 %n.addr.04, !64, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
  %inc = add i32 %steps.05, 1, !dbg !71
    #dbg_value(i32 %inc, !67, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
  %rem = and i32 %steps.05, 31, !dbg !73
  %idxprom = zext nneg i32 %rem to i64, !dbg !74
  %arrayidx = getelementptr inbounds nuw i32, ptr %history, i64 %idxprom, !dbg !74
  store i32 %n.addr.04, ptr %arrayidx, align 4, !dbg !75, !tbaa !8
  %call = tail call fastcc i32 @next(i32 noundef %n.addr.04, ptr addrspace(1) noundef %peak) #5, !dbg !76
    #dbg_value(i32 %call, !64, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !68)
  %cmp = icmp ugt i32 %call, 1, !dbg !77
  br i1 %cmp, label %for.body, label %for.end, !dbg !69, !llvm.loop !78

for.end:                                          ; preds = %for.body
  ret i32 %inc, !dbg !80
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define internal fastcc i32 @next(i32 noundef range(i32 2, 0) %n, ptr addrspace(1) noundef captures(none) %peak) unnamed_addr #4 !dbg !81 {
entry:
    #dbg_value(i32 %n, !85, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !87)
    #dbg_value(ptr addrspace(1) %peak, !86, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !87)
  %rem = and i32 %n, 1, !dbg !88
  %cmp = icmp eq i32 %rem, 0, !dbg !90
  br i1 %cmp, label %if.then, label %if.end, !dbg !90

if.then:                                          ; preds = %entry
  %div9 = lshr exact i32 %n, 1, !dbg !91
  br label %return, !dbg !92

if.end:                                           ; preds = %entry
  %0 = load i32, ptr addrspace(1) %peak, align 4, !dbg !93, !tbaa !8
  %cmp1 = icmp ugt i32 %n, %0, !dbg !95
  br i1 %cmp1, label %if.then2, label %if.end3, !dbg !95

if.then2:                                         ; preds = %if.end
  store i32 %n, ptr addrspace(1) %peak, align 4, !dbg !96, !tbaa !8
  br label %if.end3, !dbg !97

if.end3:                                          ; preds = %if.then2, %if.end
  %mul = mul i32 %n, 3, !dbg !98
  %add = add i32 %mul, 1, !dbg !99
  br label %return, !dbg !100

return:                                           ; preds = %if.end3, %if.then
  %retval.0 = phi i32 [ %div9, %if.then ], [ %add, %if.end3 ], !dbg !87
  ret i32 %retval.0, !dbg !101
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="false" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="false" }
attributes #5 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "collatz.cl", directory: ".", checksumkind: CSK_MD5, checksum: "83ae4e94d05fd1f7ef523e070fe73699")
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
!12 = distinct !DISubprogram(name: "collatz", scope: !13, file: !13, line: 17, type: !14, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !20)
!13 = !DIFile(filename: "collatz.cl", directory: ".", checksumkind: CSK_MD5, checksum: "83ae4e94d05fd1f7ef523e070fe73699")
!14 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !15)
!15 = !{null, !16, !16, !16}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !18, line: 38, baseType: !19)
!18 = !DIFile(filename: "opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "be11a690c37450a0034f006875ffc62b")
!19 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!20 = !{!21, !22, !23}
!21 = !DILocalVariable(name: "steps", arg: 1, scope: !12, file: !13, line: 17, type: !16)
!22 = !DILocalVariable(name: "last", arg: 2, scope: !12, file: !13, line: 17, type: !16)
!23 = !DILocalVariable(name: "peaks", arg: 3, scope: !12, file: !13, line: 17, type: !16)
!24 = !{i32 1, i32 1, i32 1}
!25 = !{!"none", !"none", !"none"}
!26 = !{!"uint*", !"uint*", !"uint*"}
!27 = !{!"", !"", !""}
!28 = !{!"steps", !"last", !"peaks"}
!29 = !DILocation(line: 0, scope: !12)
!30 = !DILocalVariable(name: "steps", arg: 1, scope: !31, file: !13, line: 17, type: !16)
!31 = distinct !DISubprogram(name: "collatz", linkageName: "__clang_ocl_kern_imp_collatz", scope: !13, file: !13, line: 17, type: !14, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !32)
!32 = !{!30, !33, !34, !35, !36, !40}
!33 = !DILocalVariable(name: "last", arg: 2, scope: !31, file: !13, line: 17, type: !16)
!34 = !DILocalVariable(name: "peaks", arg: 3, scope: !31, file: !13, line: 17, type: !16)
!35 = !DILocalVariable(name: "id", scope: !31, file: !13, line: 18, type: !17)
!36 = !DILocalVariable(name: "history", scope: !31, file: !13, line: 19, type: !37)
!37 = !DICompositeType(tag: DW_TAG_array_type, baseType: !17, size: 1024, elements: !38)
!38 = !{!39}
!39 = !DISubrange(count: 32)
!40 = !DILocalVariable(name: "count", scope: !31, file: !13, line: 20, type: !17)
!41 = !DILocation(line: 0, scope: !31, inlinedAt: !42)
!42 = distinct !DILocation(line: 17, column: 80, scope: !12)
!43 = !DILocation(line: 18, column: 13, scope: !31, inlinedAt: !42)
!44 = !DILocation(line: 19, column: 3, scope: !31, inlinedAt: !42)
!45 = !DILocation(line: 19, column: 8, scope: !31, inlinedAt: !42)
!46 = !DILocation(line: 20, column: 24, scope: !31, inlinedAt: !42)
!47 = !DILocation(line: 20, column: 29, scope: !31, inlinedAt: !42)
!48 = !DILocation(line: 20, column: 44, scope: !31, inlinedAt: !42)
!49 = !DILocation(line: 20, column: 16, scope: !31, inlinedAt: !42)
!50 = !DILocation(line: 21, column: 3, scope: !31, inlinedAt: !42)
!51 = !DILocation(line: 21, column: 13, scope: !31, inlinedAt: !42)
!52 = !DILocation(line: 22, column: 29, scope: !31, inlinedAt: !42)
!53 = !DILocation(line: 22, column: 34, scope: !31, inlinedAt: !42)
!54 = !DILocation(line: 22, column: 14, scope: !31, inlinedAt: !42)
!55 = !DILocation(line: 22, column: 3, scope: !31, inlinedAt: !42)
!56 = !DILocation(line: 22, column: 12, scope: !31, inlinedAt: !42)
!57 = !DILocation(line: 23, column: 1, scope: !31, inlinedAt: !42)
!58 = !DILocation(line: 23, column: 1, scope: !12)
!59 = distinct !DISubprogram(name: "walk", scope: !13, file: !13, line: 11, type: !60, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !63)
!60 = !DISubroutineType(types: !61)
!61 = !{!17, !17, !62, !16}
!62 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64, dwarfAddressSpace: 1)
!63 = !{!64, !65, !66, !67}
!64 = !DILocalVariable(name: "n", arg: 1, scope: !59, file: !13, line: 11, type: !17)
!65 = !DILocalVariable(name: "history", arg: 2, scope: !59, file: !13, line: 11, type: !62)
!66 = !DILocalVariable(name: "peak", arg: 3, scope: !59, file: !13, line: 11, type: !16)
!67 = !DILocalVariable(name: "steps", scope: !59, file: !13, line: 12, type: !17)
!68 = !DILocation(line: 0, scope: !59)
!69 = !DILocation(line: 13, column: 3, scope: !70)
!70 = distinct !DILexicalBlock(scope: !59, file: !13, line: 13, column: 3)
!71 = !DILocation(line: 13, column: 49, scope: !72)
!72 = distinct !DILexicalBlock(scope: !70, file: !13, line: 13, column: 3)
!73 = !DILocation(line: 13, column: 52, scope: !72)
!74 = !DILocation(line: 13, column: 36, scope: !72)
!75 = !DILocation(line: 13, column: 63, scope: !72)
!76 = !DILocation(line: 13, column: 21, scope: !72)
!77 = !DILocation(line: 13, column: 12, scope: !72)
!78 = distinct !{!78, !69, !79}
!79 = !DILocation(line: 13, column: 65, scope: !70)
!80 = !DILocation(line: 14, column: 3, scope: !59)
!81 = distinct !DISubprogram(name: "next", scope: !13, file: !13, line: 5, type: !82, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !84)
!82 = !DISubroutineType(types: !83)
!83 = !{!17, !17, !16}
!84 = !{!85, !86}
!85 = !DILocalVariable(name: "n", arg: 1, scope: !81, file: !13, line: 5, type: !17)
!86 = !DILocalVariable(name: "peak", arg: 2, scope: !81, file: !13, line: 5, type: !16)
!87 = !DILocation(line: 0, scope: !81)
!88 = !DILocation(line: 6, column: 9, scope: !89)
!89 = distinct !DILexicalBlock(scope: !81, file: !13, line: 6, column: 7)
!90 = !DILocation(line: 6, column: 13, scope: !89)
!91 = !DILocation(line: 6, column: 28, scope: !89)
!92 = !DILocation(line: 6, column: 19, scope: !89)
!93 = !DILocation(line: 7, column: 11, scope: !94)
!94 = distinct !DILexicalBlock(scope: !81, file: !13, line: 7, column: 7)
!95 = !DILocation(line: 7, column: 9, scope: !94)
!96 = !DILocation(line: 7, column: 24, scope: !94)
!97 = !DILocation(line: 7, column: 18, scope: !94)
!98 = !DILocation(line: 8, column: 12, scope: !81)
!99 = !DILocation(line: 8, column: 16, scope: !81)
!100 = !DILocation(line: 8, column: 3, scope: !81)
!101 = !DILocation(line: 9, column: 1, scope: !81)
