; llvm14-debug.bc is made from this file by the llvm-as of LLVM 14. This is from clang 14, with -x cl -g -O2, of:
; typedef struct { int n; float v[2]; } row; kernel void k(global row *r, int a, int b) { int sum = a + b; volatile row copy = r[a]; r[b].n = copy.n; }
; ModuleID = '<stdin>'
source_filename = "-"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

%struct.row = type { i32, [2 x float] }

; Function Attrs: mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @k(%struct.row addrspace(1)* noundef %0, i32 noundef %1, i32 noundef %2) local_unnamed_addr #0 !dbg !8 !kernel_arg_addr_space !30 !kernel_arg_access_qual !31 !kernel_arg_type !32 !kernel_arg_base_type !32 !kernel_arg_type_qual !33 {
  %4 = alloca %struct.row, align 4, addrspace(5)
  call void @llvm.dbg.value(metadata %struct.row addrspace(1)* %0, metadata !24, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !34
  call void @llvm.dbg.value(metadata i32 %1, metadata !25, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !34
  call void @llvm.dbg.value(metadata i32 %2, metadata !26, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !34
  call void @llvm.dbg.value(metadata !DIArgList(i32 %1, i32 %2), metadata !27, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef, DW_OP_stack_value)), !dbg !34
  %5 = bitcast %struct.row addrspace(5)* %4 to i8 addrspace(5)*, !dbg !35
  call void @llvm.lifetime.start.p5i8(i64 12, i8 addrspace(5)* %5) #4, !dbg !35
  call void @llvm.dbg.declare(metadata %struct.row addrspace(5)* %4, metadata !28, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !36
  %6 = sext i32 %1 to i64, !dbg !37
  %7 = getelementptr inbounds %struct.row, %struct.row addrspace(1)* %0, i64 %6, !dbg !37
  %8 = bitcast %struct.row addrspace(1)* %7 to i8 addrspace(1)*, !dbg !37
  call void @llvm.memcpy.p5i8.p1i8.i64(i8 addrspace(5)* align 4 %5, i8 addrspace(1)* align 4 %8, i64 12, i1 true), !dbg !37, !tbaa.struct !38
  %9 = getelementptr inbounds %struct.row, %struct.row addrspace(5)* %4, i32 0, i32 0, !dbg !44
  %10 = load volatile i32, i32 addrspace(5)* %9, align 4, !dbg !44, !tbaa !45
  %11 = sext i32 %2 to i64, !dbg !47
  %12 = getelementptr inbounds %struct.row, %struct.row addrspace(1)* %0, i64 %11, i32 0, !dbg !48
  store i32 %10, i32 addrspace(1)* %12, align 4, !dbg !49, !tbaa !45
  call void @llvm.lifetime.end.p5i8(i64 12, i8 addrspace(5)* %5) #4, !dbg !50
  ret void, !dbg !50
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

; Function Attrs: argmemonly nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p5i8(i64 immarg, i8 addrspace(5)* nocapture) #2

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p5i8.p1i8.i64(i8 addrspace(5)* noalias nocapture writeonly, i8 addrspace(1)* noalias nocapture readonly, i64, i1 immarg) #3

; Function Attrs: argmemonly nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p5i8(i64 immarg, i8 addrspace(5)* nocapture) #2

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #1

attributes #0 = { mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="1,256" "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+dpp,+flat-address-space,+gfx8-insts,+gfx9-insts,+s-memrealtime,+s-memtime-inst" "uniform-work-group-size"="true" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { argmemonly nofree nosync nounwind willreturn }
attributes #3 = { argmemonly nofree nounwind willreturn }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5}
!opencl.ocl.version = !{!6}
!llvm.ident = !{!7}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "Debian clang version 14.0.6", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "-", directory: ".", checksumkind: CSK_MD5, checksum: "9ae5aa18fe51c72f742456e79777baa1")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"PIC Level", i32 1}
!6 = !{i32 1, i32 2}
!7 = !{!"Debian clang version 14.0.6"}
!8 = distinct !DISubprogram(name: "k", scope: !9, file: !9, line: 1, type: !10, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !23)
!9 = !DIFile(filename: "<stdin>", directory: ".", checksumkind: CSK_MD5, checksum: "9ae5aa18fe51c72f742456e79777baa1")
!10 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !11)
!11 = !{null, !12, !17, !17}
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "row", file: !9, line: 1, baseType: !14)
!14 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !9, line: 1, size: 96, elements: !15)
!15 = !{!16, !18}
!16 = !DIDerivedType(tag: DW_TAG_member, name: "n", scope: !14, file: !9, line: 1, baseType: !17, size: 32)
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DIDerivedType(tag: DW_TAG_member, name: "v", scope: !14, file: !9, line: 1, baseType: !19, size: 64, offset: 32)
!19 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, size: 64, elements: !21)
!20 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!21 = !{!22}
!22 = !DISubrange(count: 2)
!23 = !{!24, !25, !26, !27, !28}
!24 = !DILocalVariable(name: "r", arg: 1, scope: !8, file: !9, line: 1, type: !12)
!25 = !DILocalVariable(name: "a", arg: 2, scope: !8, file: !9, line: 1, type: !17)
!26 = !DILocalVariable(name: "b", arg: 3, scope: !8, file: !9, line: 1, type: !17)
!27 = !DILocalVariable(name: "sum", scope: !8, file: !9, line: 1, type: !17)
!28 = !DILocalVariable(name: "copy", scope: !8, file: !9, line: 1, type: !29)
!29 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !13)
!30 = !{i32 1, i32 0, i32 0}
!31 = !{!"none", !"none", !"none"}
!32 = !{!"row*", !"int", !"int"}
!33 = !{!"", !"", !""}
!34 = !DILocation(line: 0, scope: !8)
!35 = !DILocation(line: 1, column: 106, scope: !8)
!36 = !DILocation(line: 1, column: 119, scope: !8)
!37 = !DILocation(line: 1, column: 126, scope: !8)
!38 = !{i64 0, i64 4, !39, i64 4, i64 8, !43}
!39 = !{!40, !40, i64 0}
!40 = !{!"int", !41, i64 0}
!41 = !{!"omnipotent char", !42, i64 0}
!42 = !{!"Simple C/C++ TBAA"}
!43 = !{!41, !41, i64 0}
!44 = !DILocation(line: 1, column: 146, scope: !8)
!45 = !{!46, !40, i64 0}
!46 = !{!"", !40, i64 0, !41, i64 4}
!47 = !DILocation(line: 1, column: 132, scope: !8)
!48 = !DILocation(line: 1, column: 137, scope: !8)
!49 = !DILocation(line: 1, column: 139, scope: !8)
!50 = !DILocation(line: 1, column: 149, scope: !8)
