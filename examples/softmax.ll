; ModuleID = '-'
source_filename = "-"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@_ZZL6reduceIZ7softmaxEUlffE_EffjT_E7partial = internal unnamed_addr addrspace(3) global [64 x float] undef, align 16, !dbg !0
@_ZZL6reduceIZ7softmaxEUlffE0_EffjT_E7partial = internal unnamed_addr addrspace(3) global [64 x float] undef, align 16, !dbg !28
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @softmax(ptr addrspace(1) noundef readonly captures(none) %in.coerce, ptr addrspace(1) noundef writeonly captures(none) %out.coerce, i32 noundef %count) local_unnamed_addr #0 !dbg !9 {
entry:
    #dbg_value(ptr addrspace(1) %in.coerce, !47, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(ptr addrspace(1) %out.coerce, !48, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(i32 %count, !49, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !75
    #dbg_value(i32 %0, !50, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  %1 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !76
  %mul = mul i32 %count, %1, !dbg !77
  %add = add i32 %mul, %0, !dbg !78
    #dbg_value(i32 %add, !51, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  %cmp = icmp ult i32 %0, %count, !dbg !79
  br i1 %cmp, label %cond.true, label %cond.end, !dbg !80

cond.true:                                        ; preds = %entry
  %idxprom = zext i32 %add to i64
  %arrayidx = getelementptr inbounds nuw float, ptr addrspace(1) %in.coerce, i64 %idxprom
    #dbg_value(ptr addrspace(1) %in.coerce, !47, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(ptr addrspace(1) %in.coerce, !47, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  %2 = load float, ptr addrspace(1) %arrayidx, align 4, !dbg !81, !tbaa !82
  br label %cond.end, !dbg !80

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi contract float [ %2, %cond.true ], [ 0xFFF0000000000000, %entry ], !dbg !80
    #dbg_value(float %cond, !52, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(float %cond, !57, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !84)
    #dbg_value(i32 %0, !58, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !84)
    #dbg_declare(ptr poison, !59, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !86)
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE_EffjT_E7partial, i32 %0, !dbg !87
  store float %cond, ptr addrspace(3) %arrayidx.i, align 4, !dbg !88, !tbaa !82
  fence syncscope("workgroup") release, !dbg !89
  tail call void @llvm.amdgcn.s.barrier(), !dbg !94
  fence syncscope("workgroup") acquire, !dbg !95
    #dbg_value(i32 32, !60, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
  br label %for.body.i, !dbg !97

for.body.i:                                       ; preds = %if.end.i, %cond.end
  %step.016.i = phi i32 [ 32, %cond.end ], [ %div15.i, %if.end.i ]
    #dbg_value(i32 %step.016.i, !60, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
  %cmp1.i = icmp samesign ult i32 %0, %step.016.i, !dbg !98
  br i1 %cmp1.i, label %if.then.i, label %if.end.i, !dbg !98

if.then.i:                                        ; preds = %for.body.i
  %arrayidx5.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx.i, i32 %step.016.i
  %3 = load float, ptr addrspace(3) %arrayidx.i, align 4, !dbg !102, !tbaa !82
  %4 = load float, ptr addrspace(3) %arrayidx5.i, align 4, !dbg !103, !tbaa !82
    #dbg_value(ptr poison, !104, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !115)
    #dbg_value(float %3, !112, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !115)
    #dbg_value(float %4, !113, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !115)
  %5 = tail call contract noundef float @llvm.maxnum.f32(float %3, float %4), !dbg !117
  store float %5, ptr addrspace(3) %arrayidx.i, align 4, !dbg !118, !tbaa !82
  br label %if.end.i, !dbg !119

if.end.i:                                         ; preds = %if.then.i, %for.body.i
  fence syncscope("workgroup") release, !dbg !120
  tail call void @llvm.amdgcn.s.barrier(), !dbg !122
  fence syncscope("workgroup") acquire, !dbg !123
  %div15.i = lshr i32 %step.016.i, 1, !dbg !124
    #dbg_value(i32 %div15.i, !60, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !96)
  %cmp.not.i = icmp eq i32 %div15.i, 0, !dbg !125
  br i1 %cmp.not.i, label %_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit, label %for.body.i, !dbg !97, !llvm.loop !126

_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit:           ; preds = %if.end.i
  %6 = load float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE_EffjT_E7partial, align 16, !dbg !130, !tbaa !82
    #dbg_value(float %6, !53, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  %sub = fsub contract float %cond, %6, !dbg !131
  %7 = tail call contract float @llvm.exp.f32(float %sub), !dbg !132
    #dbg_value(float %7, !54, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
    #dbg_value(float %7, !36, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !133)
    #dbg_value(i32 %0, !37, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !133)
    #dbg_declare(ptr poison, !38, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !135)
  %arrayidx.i17 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE0_EffjT_E7partial, i32 %0, !dbg !136
  store float %7, ptr addrspace(3) %arrayidx.i17, align 4, !dbg !137, !tbaa !82
  fence syncscope("workgroup") release, !dbg !138
  tail call void @llvm.amdgcn.s.barrier(), !dbg !140
  fence syncscope("workgroup") acquire, !dbg !141
    #dbg_value(i32 32, !39, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !142)
  br label %for.body.i18, !dbg !143

for.body.i18:                                     ; preds = %if.end.i21, %_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit
  %step.016.i19 = phi i32 [ 32, %_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit ], [ %div15.i22, %if.end.i21 ]
    #dbg_value(i32 %step.016.i19, !39, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !142)
  %cmp1.i20 = icmp samesign ult i32 %0, %step.016.i19, !dbg !144
  br i1 %cmp1.i20, label %if.then.i24, label %if.end.i21, !dbg !144

if.then.i24:                                      ; preds = %for.body.i18
  %arrayidx5.i25 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx.i17, i32 %step.016.i19
  %8 = load float, ptr addrspace(3) %arrayidx.i17, align 4, !dbg !148, !tbaa !82
  %9 = load float, ptr addrspace(3) %arrayidx5.i25, align 4, !dbg !149, !tbaa !82
    #dbg_value(ptr poison, !150, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(float %8, !158, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(float %9, !159, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %add.i.i = fadd contract float %8, %9, !dbg !163
  store float %add.i.i, ptr addrspace(3) %arrayidx.i17, align 4, !dbg !164, !tbaa !82
  br label %if.end.i21, !dbg !165

if.end.i21:                                       ; preds = %if.then.i24, %for.body.i18
  fence syncscope("workgroup") release, !dbg !166
  tail call void @llvm.amdgcn.s.barrier(), !dbg !168
  fence syncscope("workgroup") acquire, !dbg !169
  %div15.i22 = lshr i32 %step.016.i19, 1, !dbg !170
    #dbg_value(i32 %div15.i22, !39, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !142)
  %cmp.not.i23 = icmp eq i32 %div15.i22, 0, !dbg !171
  br i1 %cmp.not.i23, label %_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit, label %for.body.i18, !dbg !143, !llvm.loop !172

_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit:          ; preds = %if.end.i21
    #dbg_value(float poison, !55, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  br i1 %cmp, label %if.then, label %if.end, !dbg !174

if.then:                                          ; preds = %_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit
  %10 = load float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE0_EffjT_E7partial, align 16, !dbg !176, !tbaa !82
    #dbg_value(float %10, !55, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !74)
  %div = fdiv contract float %7, %10, !dbg !177
  %idxprom6 = zext i32 %add to i64, !dbg !178
  %arrayidx7 = getelementptr inbounds nuw float, ptr addrspace(1) %out.coerce, i64 %idxprom6, !dbg !178
  store float %div, ptr addrspace(1) %arrayidx7, align 4, !dbg !179, !tbaa !82
  br label %if.end, !dbg !178

if.end:                                           ; preds = %if.then, %_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit
  ret void, !dbg !180
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.exp.f32(float) #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #2

attributes #0 = { convergent mustprogress nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1200" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-buffer-pk-add-bf16-inst,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f32,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot11-insts,+dot12-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+fp8-conversion-insts,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx12-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }

!llvm.dbg.cu = !{!15}
!llvm.module.flags = !{!64, !65, !66, !67, !68, !69}
!llvm.errno.tbaa = !{!70}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "partial", scope: !2, file: !3, line: 16, type: !43, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "reduce<(lambda at <stdin>:31:33)>", linkageName: "_ZL6reduceIZ7softmaxEUlffE_EffjT_", scope: !3, file: !3, line: 15, type: !4, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !15, templateParams: !62, retainedNodes: !56)
!3 = !DIFile(filename: "softmax.hip", directory: ".", checksumkind: CSK_MD5, checksum: "d62ee6d959f0076d3237c307d3789c8e")
!4 = !DISubroutineType(types: !5)
!5 = !{!6, !6, !7, !8}
!6 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!7 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!8 = distinct !DICompositeType(tag: DW_TAG_class_type, scope: !9, file: !3, line: 31, size: 8, flags: DIFlagTypePassByValue | DIFlagNonTrivial, elements: !34)
!9 = distinct !DISubprogram(name: "softmax", scope: !3, file: !3, line: 27, type: !10, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !15, retainedNodes: !46)
!10 = !DISubroutineType(types: !11)
!11 = !{null, !12, !14, !7}
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64, dwarfAddressSpace: 1)
!13 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !6)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 1)
!15 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !16, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !17, splitDebugInlining: false, nameTableKind: None)
!16 = !DIFile(filename: "softmax.hip", directory: ".", checksumkind: CSK_MD5, checksum: "d62ee6d959f0076d3237c307d3789c8e")
!17 = !{!0, !18, !21, !28}
!18 = !DIGlobalVariableExpression(var: !19, expr: !DIExpression(DW_OP_constu, 64, DW_OP_stack_value))
!19 = distinct !DIGlobalVariable(name: "WIDTH", scope: !15, file: !3, line: 13, type: !20, isLocal: true, isDefinition: true)
!20 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !7)
!21 = !DIGlobalVariableExpression(var: !22, expr: !DIExpression())
!22 = distinct !DIGlobalVariable(scope: null, file: !3, line: 8, type: !23, isLocal: true, isDefinition: true)
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 80, elements: !26)
!24 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!25 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!26 = !{!27}
!27 = !DISubrange(count: 10)
!28 = !DIGlobalVariableExpression(var: !29, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!29 = distinct !DIGlobalVariable(name: "partial", scope: !30, file: !3, line: 16, type: !43, isLocal: true, isDefinition: true)
!30 = distinct !DISubprogram(name: "reduce<(lambda at <stdin>:33:33)>", linkageName: "_ZL6reduceIZ7softmaxEUlffE0_EffjT_", scope: !3, file: !3, line: 15, type: !31, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !15, templateParams: !41, retainedNodes: !35)
!31 = !DISubroutineType(types: !32)
!32 = !{!6, !6, !7, !33}
!33 = distinct !DICompositeType(tag: DW_TAG_class_type, scope: !9, file: !3, line: 33, size: 8, flags: DIFlagTypePassByValue | DIFlagNonTrivial, elements: !34)
!34 = !{}
!35 = !{!36, !37, !38, !39}
!36 = !DILocalVariable(name: "value", arg: 1, scope: !30, file: !3, line: 15, type: !6)
!37 = !DILocalVariable(name: "id", arg: 2, scope: !30, file: !3, line: 15, type: !7)
!38 = !DILocalVariable(name: "combine", arg: 3, scope: !30, file: !3, line: 15, type: !33)
!39 = !DILocalVariable(name: "step", scope: !40, file: !3, line: 20, type: !7)
!40 = distinct !DILexicalBlock(scope: !30, file: !3, line: 20, column: 3)
!41 = !{!42}
!42 = !DITemplateTypeParameter(name: "Combine", type: !33)
!43 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 2048, elements: !44)
!44 = !{!45}
!45 = !DISubrange(count: 64)
!46 = !{!47, !48, !49, !50, !51, !52, !53, !54, !55}
!47 = !DILocalVariable(name: "in", arg: 1, scope: !9, file: !3, line: 27, type: !12)
!48 = !DILocalVariable(name: "out", arg: 2, scope: !9, file: !3, line: 27, type: !14)
!49 = !DILocalVariable(name: "count", arg: 3, scope: !9, file: !3, line: 27, type: !7)
!50 = !DILocalVariable(name: "id", scope: !9, file: !3, line: 28, type: !7)
!51 = !DILocalVariable(name: "at", scope: !9, file: !3, line: 29, type: !7)
!52 = !DILocalVariable(name: "x", scope: !9, file: !3, line: 30, type: !6)
!53 = !DILocalVariable(name: "largest", scope: !9, file: !3, line: 31, type: !6)
!54 = !DILocalVariable(name: "power", scope: !9, file: !3, line: 32, type: !6)
!55 = !DILocalVariable(name: "sum", scope: !9, file: !3, line: 33, type: !6)
!56 = !{!57, !58, !59, !60}
!57 = !DILocalVariable(name: "value", arg: 1, scope: !2, file: !3, line: 15, type: !6)
!58 = !DILocalVariable(name: "id", arg: 2, scope: !2, file: !3, line: 15, type: !7)
!59 = !DILocalVariable(name: "combine", arg: 3, scope: !2, file: !3, line: 15, type: !8)
!60 = !DILocalVariable(name: "step", scope: !61, file: !3, line: 20, type: !7)
!61 = distinct !DILexicalBlock(scope: !2, file: !3, line: 20, column: 3)
!62 = !{!63}
!63 = !DITemplateTypeParameter(name: "Combine", type: !8)
!64 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!65 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!66 = !{i32 7, !"Dwarf Version", i32 5}
!67 = !{i32 2, !"Debug Info Version", i32 3}
!68 = !{i32 1, !"wchar_size", i32 4}
!69 = !{i32 8, !"PIC Level", i32 2}
!70 = !{!71, !71, i64 0}
!71 = !{!"int", !72, i64 0}
!72 = !{!"omnipotent char", !73, i64 0}
!73 = !{!"Simple C++ TBAA"}
!74 = !DILocation(line: 0, scope: !9)
!75 = !DILocation(line: 28, column: 17, scope: !9)
!76 = !DILocation(line: 29, column: 17, scope: !9)
!77 = !DILocation(line: 29, column: 51, scope: !9)
!78 = !DILocation(line: 29, column: 59, scope: !9)
!79 = !DILocation(line: 30, column: 16, scope: !9)
!80 = !DILocation(line: 30, column: 13, scope: !9)
!81 = !DILocation(line: 30, column: 26, scope: !9)
!82 = !{!83, !83, i64 0}
!83 = !{!"float", !72, i64 0}
!84 = !DILocation(line: 0, scope: !2, inlinedAt: !85)
!85 = distinct !DILocation(line: 31, column: 19, scope: !9)
!86 = !DILocation(line: 15, column: 94, scope: !2, inlinedAt: !85)
!87 = !DILocation(line: 17, column: 3, scope: !2, inlinedAt: !85)
!88 = !DILocation(line: 17, column: 15, scope: !2, inlinedAt: !85)
!89 = !DILocation(line: 8, column: 3, scope: !90, inlinedAt: !93)
!90 = distinct !DISubprogram(name: "__syncthreads", linkageName: "_ZL13__syncthreadsv", scope: !3, file: !3, line: 7, type: !91, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !15)
!91 = !DISubroutineType(types: !92)
!92 = !{null}
!93 = distinct !DILocation(line: 18, column: 3, scope: !2, inlinedAt: !85)
!94 = !DILocation(line: 9, column: 3, scope: !90, inlinedAt: !93)
!95 = !DILocation(line: 10, column: 3, scope: !90, inlinedAt: !93)
!96 = !DILocation(line: 0, scope: !61, inlinedAt: !85)
!97 = !DILocation(line: 20, column: 3, scope: !61, inlinedAt: !85)
!98 = !DILocation(line: 21, column: 12, scope: !99, inlinedAt: !85)
!99 = distinct !DILexicalBlock(scope: !100, file: !3, line: 21, column: 9)
!100 = distinct !DILexicalBlock(scope: !101, file: !3, line: 20, column: 56)
!101 = distinct !DILexicalBlock(scope: !61, file: !3, line: 20, column: 3)
!102 = !DILocation(line: 21, column: 42, scope: !99, inlinedAt: !85)
!103 = !DILocation(line: 21, column: 55, scope: !99, inlinedAt: !85)
!104 = !DILocalVariable(name: "this", arg: 1, scope: !105, type: !114, flags: DIFlagArtificial | DIFlagObjectPointer)
!105 = distinct !DISubprogram(name: "operator()", linkageName: "_ZZ7softmaxENKUlffE_clEff", scope: !8, file: !3, line: 31, type: !106, scopeLine: 31, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !15, declaration: !110, retainedNodes: !111)
!106 = !DISubroutineType(types: !107)
!107 = !{!6, !108, !6, !6}
!108 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !109, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer, dwarfAddressSpace: 1)
!109 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!110 = !DISubprogram(name: "operator()", scope: !8, file: !3, line: 31, type: !106, scopeLine: 31, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!111 = !{!104, !112, !113}
!112 = !DILocalVariable(name: "a", arg: 2, scope: !105, file: !3, line: 31, type: !6)
!113 = !DILocalVariable(name: "b", arg: 3, scope: !105, file: !3, line: 31, type: !6)
!114 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !109, size: 64, dwarfAddressSpace: 1)
!115 = !DILocation(line: 0, scope: !105, inlinedAt: !116)
!116 = distinct !DILocation(line: 21, column: 34, scope: !99, inlinedAt: !85)
!117 = !DILocation(line: 31, column: 63, scope: !105, inlinedAt: !116)
!118 = !DILocation(line: 21, column: 32, scope: !99, inlinedAt: !85)
!119 = !DILocation(line: 21, column: 20, scope: !99, inlinedAt: !85)
!120 = !DILocation(line: 8, column: 3, scope: !90, inlinedAt: !121)
!121 = distinct !DILocation(line: 22, column: 5, scope: !100, inlinedAt: !85)
!122 = !DILocation(line: 9, column: 3, scope: !90, inlinedAt: !121)
!123 = !DILocation(line: 10, column: 3, scope: !90, inlinedAt: !121)
!124 = !DILocation(line: 20, column: 50, scope: !101, inlinedAt: !85)
!125 = !DILocation(line: 20, column: 40, scope: !101, inlinedAt: !85)
!126 = distinct !{!126, !97, !127, !128, !129}
!127 = !DILocation(line: 23, column: 3, scope: !61, inlinedAt: !85)
!128 = !{!"llvm.loop.mustprogress"}
!129 = !{!"llvm.loop.unroll.disable"}
!130 = !DILocation(line: 24, column: 10, scope: !2, inlinedAt: !85)
!131 = !DILocation(line: 32, column: 34, scope: !9)
!132 = !DILocation(line: 32, column: 17, scope: !9)
!133 = !DILocation(line: 0, scope: !30, inlinedAt: !134)
!134 = distinct !DILocation(line: 33, column: 15, scope: !9)
!135 = !DILocation(line: 15, column: 94, scope: !30, inlinedAt: !134)
!136 = !DILocation(line: 17, column: 3, scope: !30, inlinedAt: !134)
!137 = !DILocation(line: 17, column: 15, scope: !30, inlinedAt: !134)
!138 = !DILocation(line: 8, column: 3, scope: !90, inlinedAt: !139)
!139 = distinct !DILocation(line: 18, column: 3, scope: !30, inlinedAt: !134)
!140 = !DILocation(line: 9, column: 3, scope: !90, inlinedAt: !139)
!141 = !DILocation(line: 10, column: 3, scope: !90, inlinedAt: !139)
!142 = !DILocation(line: 0, scope: !40, inlinedAt: !134)
!143 = !DILocation(line: 20, column: 3, scope: !40, inlinedAt: !134)
!144 = !DILocation(line: 21, column: 12, scope: !145, inlinedAt: !134)
!145 = distinct !DILexicalBlock(scope: !146, file: !3, line: 21, column: 9)
!146 = distinct !DILexicalBlock(scope: !147, file: !3, line: 20, column: 56)
!147 = distinct !DILexicalBlock(scope: !40, file: !3, line: 20, column: 3)
!148 = !DILocation(line: 21, column: 42, scope: !145, inlinedAt: !134)
!149 = !DILocation(line: 21, column: 55, scope: !145, inlinedAt: !134)
!150 = !DILocalVariable(name: "this", arg: 1, scope: !151, type: !160, flags: DIFlagArtificial | DIFlagObjectPointer)
!151 = distinct !DISubprogram(name: "operator()", linkageName: "_ZZ7softmaxENKUlffE0_clEff", scope: !33, file: !3, line: 33, type: !152, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !15, declaration: !156, retainedNodes: !157)
!152 = !DISubroutineType(types: !153)
!153 = !{!6, !154, !6, !6}
!154 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !155, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer, dwarfAddressSpace: 1)
!155 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !33)
!156 = !DISubprogram(name: "operator()", scope: !33, file: !3, line: 33, type: !152, scopeLine: 33, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!157 = !{!150, !158, !159}
!158 = !DILocalVariable(name: "a", arg: 2, scope: !151, file: !3, line: 33, type: !6)
!159 = !DILocalVariable(name: "b", arg: 3, scope: !151, file: !3, line: 33, type: !6)
!160 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !155, size: 64, dwarfAddressSpace: 1)
!161 = !DILocation(line: 0, scope: !151, inlinedAt: !162)
!162 = distinct !DILocation(line: 21, column: 34, scope: !145, inlinedAt: !134)
!163 = !DILocation(line: 33, column: 65, scope: !151, inlinedAt: !162)
!164 = !DILocation(line: 21, column: 32, scope: !145, inlinedAt: !134)
!165 = !DILocation(line: 21, column: 20, scope: !145, inlinedAt: !134)
!166 = !DILocation(line: 8, column: 3, scope: !90, inlinedAt: !167)
!167 = distinct !DILocation(line: 22, column: 5, scope: !146, inlinedAt: !134)
!168 = !DILocation(line: 9, column: 3, scope: !90, inlinedAt: !167)
!169 = !DILocation(line: 10, column: 3, scope: !90, inlinedAt: !167)
!170 = !DILocation(line: 20, column: 50, scope: !147, inlinedAt: !134)
!171 = !DILocation(line: 20, column: 40, scope: !147, inlinedAt: !134)
!172 = distinct !{!172, !143, !173, !128, !129}
!173 = !DILocation(line: 23, column: 3, scope: !40, inlinedAt: !134)
!174 = !DILocation(line: 34, column: 10, scope: !175)
!175 = distinct !DILexicalBlock(scope: !9, file: !3, line: 34, column: 7)
!176 = !DILocation(line: 24, column: 10, scope: !30, inlinedAt: !134)
!177 = !DILocation(line: 34, column: 35, scope: !175)
!178 = !DILocation(line: 34, column: 19, scope: !175)
!179 = !DILocation(line: 34, column: 27, scope: !175)
!180 = !DILocation(line: 35, column: 1, scope: !9)
