; ModuleID = '-'
source_filename = "-"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@_ZZL6reduceIZ7softmaxEUlffE_EffjT_E7partial = internal unnamed_addr addrspace(3) global [64 x float] undef, align 16
@_ZZL6reduceIZ7softmaxEUlffE0_EffjT_E7partial = internal unnamed_addr addrspace(3) global [64 x float] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @softmax(ptr addrspace(1) noundef readonly captures(none) %in.coerce, ptr addrspace(1) noundef writeonly captures(none) %out.coerce, i32 noundef %count) local_unnamed_addr #0 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %1 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %mul = mul i32 %count, %1
  %add = add i32 %mul, %0
  %cmp = icmp ult i32 %0, %count
  br i1 %cmp, label %cond.true, label %cond.end

cond.true:                                        ; preds = %entry
  %idxprom = zext i32 %add to i64
  %arrayidx = getelementptr inbounds nuw float, ptr addrspace(1) %in.coerce, i64 %idxprom
  %2 = load float, ptr addrspace(1) %arrayidx, align 4, !tbaa !8
  br label %cond.end

cond.end:                                         ; preds = %entry, %cond.true
  %cond = phi contract float [ %2, %cond.true ], [ 0xFFF0000000000000, %entry ]
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE_EffjT_E7partial, i32 %0
  store float %cond, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %for.body.i

for.body.i:                                       ; preds = %if.end.i, %cond.end
  %step.016.i = phi i32 [ 32, %cond.end ], [ %div15.i, %if.end.i ]
  %cmp1.i = icmp samesign ult i32 %0, %step.016.i
  br i1 %cmp1.i, label %if.then.i, label %if.end.i

if.then.i:                                        ; preds = %for.body.i
  %arrayidx5.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx.i, i32 %step.016.i
  %3 = load float, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  %4 = load float, ptr addrspace(3) %arrayidx5.i, align 4, !tbaa !8
  %5 = tail call contract noundef float @llvm.maxnum.f32(float %3, float %4)
  store float %5, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !8
  br label %if.end.i

if.end.i:                                         ; preds = %if.then.i, %for.body.i
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %div15.i = lshr i32 %step.016.i, 1
  %cmp.not.i = icmp eq i32 %div15.i, 0
  br i1 %cmp.not.i, label %_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit, label %for.body.i, !llvm.loop !10

_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit:           ; preds = %if.end.i
  %6 = load float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE_EffjT_E7partial, align 16, !tbaa !8
  %sub = fsub contract float %cond, %6
  %7 = tail call contract float @llvm.exp.f32(float %sub)
  %arrayidx.i17 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE0_EffjT_E7partial, i32 %0
  store float %7, ptr addrspace(3) %arrayidx.i17, align 4, !tbaa !8
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %for.body.i18

for.body.i18:                                     ; preds = %if.end.i21, %_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit
  %step.016.i19 = phi i32 [ 32, %_ZL6reduceIZ7softmaxEUlffE_EffjT_.exit ], [ %div15.i22, %if.end.i21 ]
  %cmp1.i20 = icmp samesign ult i32 %0, %step.016.i19
  br i1 %cmp1.i20, label %if.then.i24, label %if.end.i21

if.then.i24:                                      ; preds = %for.body.i18
  %arrayidx5.i25 = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx.i17, i32 %step.016.i19
  %8 = load float, ptr addrspace(3) %arrayidx.i17, align 4, !tbaa !8
  %9 = load float, ptr addrspace(3) %arrayidx5.i25, align 4, !tbaa !8
  %add.i.i = fadd contract float %8, %9
  store float %add.i.i, ptr addrspace(3) %arrayidx.i17, align 4, !tbaa !8
  br label %if.end.i21

if.end.i21:                                       ; preds = %if.then.i24, %for.body.i18
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %div15.i22 = lshr i32 %step.016.i19, 1
  %cmp.not.i23 = icmp eq i32 %div15.i22, 0
  br i1 %cmp.not.i23, label %_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit, label %for.body.i18, !llvm.loop !13

_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit:          ; preds = %if.end.i21
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit
  %10 = load float, ptr addrspace(3) @_ZZL6reduceIZ7softmaxEUlffE0_EffjT_E7partial, align 16, !tbaa !8
  %div = fdiv contract float %7, %10
  %idxprom6 = zext i32 %add to i64
  %arrayidx7 = getelementptr inbounds nuw float, ptr addrspace(1) %out.coerce, i64 %idxprom6
  store float %div, ptr addrspace(1) %arrayidx7, align 4, !tbaa !8
  br label %if.end

if.end:                                           ; preds = %if.then, %_ZL6reduceIZ7softmaxEUlffE0_EffjT_.exit
  ret void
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

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !6, i64 0}
!10 = distinct !{!10, !11, !12}
!11 = !{!"llvm.loop.mustprogress"}
!12 = !{!"llvm.loop.unroll.disable"}
!13 = distinct !{!13, !11, !12}
