; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: nofree norecurse nounwind
define amdgpu_kernel void @matmul(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg readonly captures(none) %1, ptr addrspace(1) inreg writeonly captures(none) %2, i32 inreg %3, i32 inreg %4, ptr addrspace(1) inreg readnone captures(none) %5, ptr addrspace(1) inreg readnone captures(none) %6) local_unnamed_addr #0 !dbg !4 {
    #dbg_value(i32 56, !7, !DIExpression(), !10)
    #dbg_value(i32 36, !11, !DIExpression(), !12)
    #dbg_value(i32 62, !11, !DIExpression(), !12)
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !13
    #dbg_value(i32 %8, !11, !DIExpression(), !13)
  %9 = shl i32 %8, 6, !dbg !14
    #dbg_value(i32 %9, !11, !DIExpression(), !14)
  %10 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !12
    #dbg_value(i32 %10, !11, !DIExpression(), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 32, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 32, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 32, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 63, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 62, DW_OP_and, DW_OP_stack_value), !12)
  %11 = lshr i32 %10, 1, !dbg !12
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_plus_uconst, 32, DW_OP_stack_value), !12)
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 31, DW_OP_and, DW_OP_plus_uconst, 32, DW_OP_stack_value), !12)
  %12 = and i32 %10, 15, !dbg !12
    #dbg_value(i32 %12, !11, !DIExpression(), !12)
    #dbg_value(i32 %12, !11, !DIExpression(), !12)
    #dbg_value(i32 %12, !11, !DIExpression(), !12)
    #dbg_value(i32 %12, !11, !DIExpression(), !12)
    #dbg_value(i32 %12, !11, !DIExpression(), !12)
    #dbg_value(i32 %12, !11, !DIExpression(DW_OP_constu, 16, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %12, !11, !DIExpression(DW_OP_constu, 32, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %12, !11, !DIExpression(DW_OP_constu, 48, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %12, !11, !DIExpression(), !12)
    #dbg_value(i32 %12, !11, !DIExpression(DW_OP_constu, 16, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %12, !11, !DIExpression(DW_OP_constu, 32, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %12, !11, !DIExpression(DW_OP_constu, 48, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 7, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %22, !11, !DIExpression(), !12)
    #dbg_value(i32 %22, !11, !DIExpression(), !12)
    #dbg_value(i32 %22, !11, !DIExpression(), !12)
    #dbg_value(i32 %22, !11, !DIExpression(), !12)
    #dbg_value(i32 %22, !11, !DIExpression(), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 48, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 4, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 32, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 36, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 4, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 32, DW_OP_xor, DW_OP_stack_value), !12)
    #dbg_value(i32 %10, !11, !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 36, DW_OP_xor, DW_OP_stack_value), !12)
  %13 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !15
    #dbg_value(i32 %13, !16, !DIExpression(), !15)
  %14 = shl i32 %13, 6, !dbg !17
    #dbg_value(i32 %14, !16, !DIExpression(), !17)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 1, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !18, !DIExpression(DW_OP_constu, 1, DW_OP_and, DW_OP_lit0, DW_OP_eq, DW_OP_stack_value), !10)
    #dbg_value(i32 %21, !7, !DIExpression(), !10)
    #dbg_value(i32 %21, !7, !DIExpression(), !10)
    #dbg_value(i32 %21, !7, !DIExpression(), !10)
    #dbg_value(i32 %21, !7, !DIExpression(), !10)
    #dbg_value(i32 %21, !7, !DIExpression(), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 56, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_plus_uconst, 8, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_stack_value), !10)
    #dbg_value(i32 %10, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shr, DW_OP_constu, 7, DW_OP_and, DW_OP_plus_uconst, 8, DW_OP_stack_value), !10)
  %15 = mul i32 %4, %9, !dbg !20
    #dbg_value(i32 %15, !21, !DIExpression(), !20)
  %16 = icmp sgt i32 %4, 0, !dbg !22
  br i1 %16, label %.lr.ph, label %._crit_edge, !dbg !22

.lr.ph:                                           ; preds = %7
  %17 = lshr i32 %10, 3, !dbg !10
    #dbg_value(i32 %17, !7, !DIExpression(DW_OP_constu, 7, DW_OP_and, DW_OP_plus_uconst, 8, DW_OP_stack_value), !10)
  %18 = and i32 %17, 7, !dbg !10
    #dbg_value(i32 %18, !7, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !10)
  %19 = or disjoint i32 %18, 8, !dbg !10
    #dbg_value(i32 %19, !7, !DIExpression(), !10)
  %20 = shl nuw nsw i32 %10, 3, !dbg !12
  %21 = and i32 %20, 8, !dbg !10
  %22 = and i32 %20, 56, !dbg !12
  %23 = and i32 %11, 31, !dbg !12
    #dbg_value(i32 %23, !11, !DIExpression(DW_OP_plus_uconst, 32, DW_OP_stack_value), !12)
  %24 = or disjoint i32 %23, 32, !dbg !12
    #dbg_value(i32 %24, !11, !DIExpression(), !12)
  %25 = mul i32 %4, %23
  %26 = mul i32 %4, %24
  %invariant.op = add i32 %21, %25, !dbg !22
  %invariant.op2 = add i32 %21, %26, !dbg !22
  %27 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %28 = mul i32 %3, %18
  %29 = mul i32 %3, %19
  %invariant.op4 = add i32 %22, %28, !dbg !22
  %invariant.op6 = add i32 %22, %29, !dbg !22
  %30 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %31 = shl nuw nsw i32 %10, 4
  %32 = and i32 %31, 880
  %33 = and i32 %10, 8
  %34 = icmp eq i32 %33, 0
  %35 = select i1 %34, i32 0, i32 144
  %36 = xor i32 %35, %32
  %37 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %36
  %38 = getelementptr inbounds nuw i8, ptr addrspace(3) %37, i32 1024
  %39 = shl nuw nsw i32 %10, 5
  %40 = and i32 %39, 352
  %41 = and i32 %10, 4
  %42 = icmp eq i32 %41, 0
  %43 = select i1 %42, i32 0, i32 144
  %44 = and i32 %10, 16
  %45 = or disjoint i32 %43, %40
  %46 = xor i32 %45, %44
  %47 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %46
  %48 = getelementptr inbounds nuw i8, ptr addrspace(3) %47, i32 512
  %49 = getelementptr inbounds nuw i8, ptr addrspace(3) %47, i32 1024
  %50 = getelementptr inbounds nuw i8, ptr addrspace(3) %47, i32 1536
  %51 = and i32 %31, 1008
  %52 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %51
  %53 = getelementptr inbounds nuw i8, ptr addrspace(3) %52, i32 1024
  %54 = shl nuw nsw i32 %12, 1
  %55 = shl nuw nsw i32 %44, 6
  %56 = and i32 %10, 32
  %57 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %55
  %58 = getelementptr inbounds nuw i8, ptr addrspace(3) %57, i32 %56
  %59 = getelementptr inbounds nuw i8, ptr addrspace(3) %58, i32 %54
  %60 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 128
  %61 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 256
  %62 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 384
  %63 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 512
  %64 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 640
  %65 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 768
  %66 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 896
  %67 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 64
  %68 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 192
  %69 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 320
  %70 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 448
  %71 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 576
  %72 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 704
  %73 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 832
  %74 = getelementptr inbounds nuw i8, ptr addrspace(3) %59, i32 960
  br label %75, !dbg !22

75:                                               ; preds = %.lr.ph, %75
  %76 = phi float [ 0.000000e+00, %.lr.ph ], [ %207, %75 ]
  %77 = phi float [ 0.000000e+00, %.lr.ph ], [ %208, %75 ]
  %78 = phi float [ 0.000000e+00, %.lr.ph ], [ %209, %75 ]
  %79 = phi float [ 0.000000e+00, %.lr.ph ], [ %210, %75 ]
  %80 = phi float [ 0.000000e+00, %.lr.ph ], [ %211, %75 ]
  %81 = phi float [ 0.000000e+00, %.lr.ph ], [ %212, %75 ]
  %82 = phi float [ 0.000000e+00, %.lr.ph ], [ %213, %75 ]
  %83 = phi float [ 0.000000e+00, %.lr.ph ], [ %214, %75 ]
  %84 = phi float [ 0.000000e+00, %.lr.ph ], [ %224, %75 ]
  %85 = phi float [ 0.000000e+00, %.lr.ph ], [ %225, %75 ]
  %86 = phi float [ 0.000000e+00, %.lr.ph ], [ %226, %75 ]
  %87 = phi float [ 0.000000e+00, %.lr.ph ], [ %227, %75 ]
  %88 = phi float [ 0.000000e+00, %.lr.ph ], [ %228, %75 ]
  %89 = phi float [ 0.000000e+00, %.lr.ph ], [ %229, %75 ]
  %90 = phi float [ 0.000000e+00, %.lr.ph ], [ %230, %75 ]
  %91 = phi float [ 0.000000e+00, %.lr.ph ], [ %231, %75 ]
  %92 = phi float [ 0.000000e+00, %.lr.ph ], [ %241, %75 ]
  %93 = phi float [ 0.000000e+00, %.lr.ph ], [ %242, %75 ]
  %94 = phi float [ 0.000000e+00, %.lr.ph ], [ %243, %75 ]
  %95 = phi float [ 0.000000e+00, %.lr.ph ], [ %244, %75 ]
  %96 = phi float [ 0.000000e+00, %.lr.ph ], [ %245, %75 ]
  %97 = phi float [ 0.000000e+00, %.lr.ph ], [ %246, %75 ]
  %98 = phi float [ 0.000000e+00, %.lr.ph ], [ %247, %75 ]
  %99 = phi float [ 0.000000e+00, %.lr.ph ], [ %248, %75 ]
  %100 = phi float [ 0.000000e+00, %.lr.ph ], [ %258, %75 ]
  %101 = phi float [ 0.000000e+00, %.lr.ph ], [ %259, %75 ]
  %102 = phi float [ 0.000000e+00, %.lr.ph ], [ %260, %75 ]
  %103 = phi float [ 0.000000e+00, %.lr.ph ], [ %261, %75 ]
  %104 = phi float [ 0.000000e+00, %.lr.ph ], [ %262, %75 ]
  %105 = phi float [ 0.000000e+00, %.lr.ph ], [ %263, %75 ]
  %106 = phi float [ 0.000000e+00, %.lr.ph ], [ %264, %75 ]
  %107 = phi float [ 0.000000e+00, %.lr.ph ], [ %265, %75 ]
  %108 = phi float [ 0.000000e+00, %.lr.ph ], [ %275, %75 ]
  %109 = phi float [ 0.000000e+00, %.lr.ph ], [ %276, %75 ]
  %110 = phi float [ 0.000000e+00, %.lr.ph ], [ %277, %75 ]
  %111 = phi float [ 0.000000e+00, %.lr.ph ], [ %278, %75 ]
  %112 = phi float [ 0.000000e+00, %.lr.ph ], [ %279, %75 ]
  %113 = phi float [ 0.000000e+00, %.lr.ph ], [ %280, %75 ]
  %114 = phi float [ 0.000000e+00, %.lr.ph ], [ %281, %75 ]
  %115 = phi float [ 0.000000e+00, %.lr.ph ], [ %282, %75 ]
  %116 = phi float [ 0.000000e+00, %.lr.ph ], [ %292, %75 ]
  %117 = phi float [ 0.000000e+00, %.lr.ph ], [ %293, %75 ]
  %118 = phi float [ 0.000000e+00, %.lr.ph ], [ %294, %75 ]
  %119 = phi float [ 0.000000e+00, %.lr.ph ], [ %295, %75 ]
  %120 = phi float [ 0.000000e+00, %.lr.ph ], [ %296, %75 ]
  %121 = phi float [ 0.000000e+00, %.lr.ph ], [ %297, %75 ]
  %122 = phi float [ 0.000000e+00, %.lr.ph ], [ %298, %75 ]
  %123 = phi float [ 0.000000e+00, %.lr.ph ], [ %299, %75 ]
  %124 = phi float [ 0.000000e+00, %.lr.ph ], [ %309, %75 ]
  %125 = phi float [ 0.000000e+00, %.lr.ph ], [ %310, %75 ]
  %126 = phi float [ 0.000000e+00, %.lr.ph ], [ %311, %75 ]
  %127 = phi float [ 0.000000e+00, %.lr.ph ], [ %312, %75 ]
  %128 = phi float [ 0.000000e+00, %.lr.ph ], [ %313, %75 ]
  %129 = phi float [ 0.000000e+00, %.lr.ph ], [ %314, %75 ]
  %130 = phi float [ 0.000000e+00, %.lr.ph ], [ %315, %75 ]
  %131 = phi float [ 0.000000e+00, %.lr.ph ], [ %316, %75 ]
  %132 = phi float [ 0.000000e+00, %.lr.ph ], [ %326, %75 ]
  %133 = phi float [ 0.000000e+00, %.lr.ph ], [ %327, %75 ]
  %134 = phi float [ 0.000000e+00, %.lr.ph ], [ %328, %75 ]
  %135 = phi float [ 0.000000e+00, %.lr.ph ], [ %329, %75 ]
  %136 = phi float [ 0.000000e+00, %.lr.ph ], [ %330, %75 ]
  %137 = phi float [ 0.000000e+00, %.lr.ph ], [ %331, %75 ]
  %138 = phi float [ 0.000000e+00, %.lr.ph ], [ %332, %75 ]
  %139 = phi float [ 0.000000e+00, %.lr.ph ], [ %333, %75 ]
  %140 = phi i32 [ 0, %.lr.ph ], [ %334, %75 ]
    #dbg_value(i32 %25, !21, !DIExpression(), !23)
    #dbg_value(i32 %26, !21, !DIExpression(), !23)
  %141 = add i32 %140, %15, !dbg !23
    #dbg_value(i32 poison, !21, !DIExpression(), !23)
  %.reass = add i32 %141, %invariant.op
    #dbg_value(i32 %.reass, !21, !DIExpression(), !23)
  %.reass3 = add i32 %141, %invariant.op2
    #dbg_value(i32 %.reass3, !21, !DIExpression(), !23)
    #dbg_value(ptr addrspace(8) %27, !24, !DIExpression(), !26)
  %142 = shl i32 %.reass, 1, !dbg !26
    #dbg_value(i32 %142, !21, !DIExpression(), !26)
  %143 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %27, i32 %142, i32 0, i32 0), !dbg !26
    #dbg_value(<4 x i32> %143, !27, !DIExpression(), !26)
    #dbg_value(half poison, !29, !DIExpression(), !26)
  %144 = shl i32 %.reass3, 1, !dbg !26
    #dbg_value(i32 %144, !21, !DIExpression(), !26)
  %145 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %27, i32 %144, i32 0, i32 0), !dbg !26
    #dbg_value(<4 x i32> %145, !27, !DIExpression(), !26)
  %146 = mul i32 %140, %3, !dbg !31
    #dbg_value(i32 %146, !32, !DIExpression(), !31)
    #dbg_value(i32 %28, !32, !DIExpression(), !33)
    #dbg_value(i32 %29, !32, !DIExpression(), !33)
  %147 = add i32 %146, %14, !dbg !33
    #dbg_value(i32 poison, !32, !DIExpression(), !33)
  %.reass5 = add i32 %147, %invariant.op4
    #dbg_value(i32 %.reass5, !32, !DIExpression(), !33)
  %.reass7 = add i32 %147, %invariant.op6
    #dbg_value(i32 %.reass7, !32, !DIExpression(), !33)
    #dbg_value(ptr addrspace(8) %30, !34, !DIExpression(), !35)
  %148 = shl i32 %.reass5, 1, !dbg !35
    #dbg_value(i32 %148, !32, !DIExpression(), !35)
  %149 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %30, i32 %148, i32 0, i32 0), !dbg !35
    #dbg_value(<4 x i32> %149, !36, !DIExpression(), !35)
    #dbg_value(half poison, !37, !DIExpression(), !35)
  %150 = shl i32 %.reass7, 1, !dbg !35
    #dbg_value(i32 %150, !32, !DIExpression(), !35)
  %151 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %30, i32 %150, i32 0, i32 0), !dbg !35
    #dbg_value(<4 x i32> %151, !36, !DIExpression(), !35)
  fence syncscope("workgroup") release, !dbg !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !26
  fence syncscope("workgroup") acquire, !dbg !26
    #dbg_value(i32 %10, !21, !DIExpression(DW_OP_constu, 55, DW_OP_and, DW_OP_stack_value), !26)
    #dbg_value(i32 %32, !21, !DIExpression(), !26)
    #dbg_value(i32 %33, !21, !DIExpression(), !26)
    #dbg_value(i1 %34, !38, !DIExpression(), !26)
    #dbg_value(i32 %35, !21, !DIExpression(), !26)
    #dbg_value(i32 %36, !21, !DIExpression(), !26)
    #dbg_value(ptr addrspace(3) %37, !24, !DIExpression(), !26)
    #dbg_value(<4 x i32> %143, !27, !DIExpression(), !26)
  store <4 x i32> %143, ptr addrspace(3) %37, align 16, !dbg !26
    #dbg_value(i32 %36, !21, !DIExpression(DW_OP_constu, 1024, DW_OP_or, DW_OP_stack_value), !26)
    #dbg_value(ptr addrspace(3) %38, !24, !DIExpression(), !26)
    #dbg_value(<4 x i32> %145, !27, !DIExpression(), !26)
  store <4 x i32> %145, ptr addrspace(3) %38, align 16, !dbg !26
  fence syncscope("workgroup") release, !dbg !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !26
  fence syncscope("workgroup") acquire, !dbg !26
    #dbg_value(i32 %10, !21, !DIExpression(DW_OP_constu, 11, DW_OP_and, DW_OP_stack_value), !26)
    #dbg_value(i32 %40, !21, !DIExpression(), !26)
    #dbg_value(i32 %41, !21, !DIExpression(), !26)
    #dbg_value(i1 %42, !38, !DIExpression(), !26)
    #dbg_value(i32 %43, !21, !DIExpression(), !26)
    #dbg_value(i32 %44, !38, !DIExpression(DW_OP_lit0, DW_OP_eq, DW_OP_stack_value), !26)
    #dbg_value(i32 %44, !21, !DIExpression(), !26)
    #dbg_value(i32 %45, !21, !DIExpression(), !26)
    #dbg_value(i32 %46, !21, !DIExpression(), !26)
    #dbg_value(ptr addrspace(3) %47, !24, !DIExpression(), !26)
  %152 = load <8 x half>, ptr addrspace(3) %47, align 16, !dbg !26
    #dbg_value(<8 x half> %152, !27, !DIExpression(), !26)
    #dbg_value(i32 %46, !21, !DIExpression(DW_OP_constu, 512, DW_OP_or, DW_OP_stack_value), !26)
    #dbg_value(ptr addrspace(3) %48, !24, !DIExpression(), !26)
  %153 = load <8 x half>, ptr addrspace(3) %48, align 16, !dbg !26
    #dbg_value(<8 x half> %153, !27, !DIExpression(), !26)
    #dbg_value(i32 %46, !21, !DIExpression(DW_OP_constu, 1024, DW_OP_or, DW_OP_stack_value), !26)
    #dbg_value(ptr addrspace(3) %49, !24, !DIExpression(), !26)
  %154 = load <8 x half>, ptr addrspace(3) %49, align 16, !dbg !26
    #dbg_value(<8 x half> %154, !27, !DIExpression(), !26)
    #dbg_value(i32 %46, !21, !DIExpression(DW_OP_constu, 1536, DW_OP_or, DW_OP_stack_value), !26)
    #dbg_value(ptr addrspace(3) %50, !24, !DIExpression(), !26)
  %155 = load <8 x half>, ptr addrspace(3) %50, align 16, !dbg !26
    #dbg_value(<8 x half> %155, !27, !DIExpression(), !26)
  fence syncscope("workgroup") release, !dbg !35
  tail call void @llvm.amdgcn.s.barrier(), !dbg !35
  fence syncscope("workgroup") acquire, !dbg !35
    #dbg_value(i32 %10, !32, !DIExpression(DW_OP_constu, 63, DW_OP_and, DW_OP_stack_value), !35)
    #dbg_value(i32 %51, !32, !DIExpression(), !35)
    #dbg_value(ptr addrspace(3) %52, !34, !DIExpression(), !35)
    #dbg_value(<4 x i32> %149, !36, !DIExpression(), !35)
  store <4 x i32> %149, ptr addrspace(3) %52, align 16, !dbg !35
    #dbg_value(i32 %51, !32, !DIExpression(DW_OP_constu, 1024, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %53, !34, !DIExpression(), !35)
    #dbg_value(<4 x i32> %151, !36, !DIExpression(), !35)
  store <4 x i32> %151, ptr addrspace(3) %53, align 16, !dbg !35
  fence syncscope("workgroup") release, !dbg !35
  tail call void @llvm.amdgcn.s.barrier(), !dbg !35
  fence syncscope("workgroup") acquire, !dbg !35
    #dbg_value(i32 %54, !32, !DIExpression(), !35)
    #dbg_value(i32 %55, !32, !DIExpression(), !35)
    #dbg_value(i32 %56, !39, !DIExpression(DW_OP_lit0, DW_OP_eq, DW_OP_stack_value), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %59, !34, !DIExpression(), !35)
  %156 = load <1 x half>, ptr addrspace(3) %59, align 2, !dbg !35
    #dbg_value(<1 x half> %156, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 128, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %60, !34, !DIExpression(), !35)
  %157 = load <1 x half>, ptr addrspace(3) %60, align 2, !dbg !35
    #dbg_value(<1 x half> %157, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 256, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %61, !34, !DIExpression(), !35)
  %158 = load <1 x half>, ptr addrspace(3) %61, align 2, !dbg !35
  %159 = shufflevector <1 x half> %158, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %158, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 384, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %62, !34, !DIExpression(), !35)
  %160 = load <1 x half>, ptr addrspace(3) %62, align 2, !dbg !35
  %161 = shufflevector <1 x half> %160, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %160, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 512, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %63, !34, !DIExpression(), !35)
  %162 = load <1 x half>, ptr addrspace(3) %63, align 2, !dbg !35
  %163 = shufflevector <1 x half> %162, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %162, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 640, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %64, !34, !DIExpression(), !35)
  %164 = load <1 x half>, ptr addrspace(3) %64, align 2, !dbg !35
  %165 = shufflevector <1 x half> %164, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %164, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 768, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %65, !34, !DIExpression(), !35)
  %166 = load <1 x half>, ptr addrspace(3) %65, align 2, !dbg !35
  %167 = shufflevector <1 x half> %166, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %166, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 896, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %66, !34, !DIExpression(), !35)
  %168 = load <1 x half>, ptr addrspace(3) %66, align 2, !dbg !35
  %169 = shufflevector <1 x half> %168, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %168, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 64, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %67, !34, !DIExpression(), !35)
  %170 = load <1 x half>, ptr addrspace(3) %67, align 2, !dbg !35
    #dbg_value(<1 x half> %170, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 192, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %68, !34, !DIExpression(), !35)
  %171 = load <1 x half>, ptr addrspace(3) %68, align 2, !dbg !35
    #dbg_value(<1 x half> %171, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 320, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %69, !34, !DIExpression(), !35)
  %172 = load <1 x half>, ptr addrspace(3) %69, align 2, !dbg !35
  %173 = shufflevector <1 x half> %172, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %172, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 448, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %70, !34, !DIExpression(), !35)
  %174 = load <1 x half>, ptr addrspace(3) %70, align 2, !dbg !35
  %175 = shufflevector <1 x half> %174, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %174, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 576, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %71, !34, !DIExpression(), !35)
  %176 = load <1 x half>, ptr addrspace(3) %71, align 2, !dbg !35
  %177 = shufflevector <1 x half> %176, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %176, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 704, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %72, !34, !DIExpression(), !35)
  %178 = load <1 x half>, ptr addrspace(3) %72, align 2, !dbg !35
  %179 = shufflevector <1 x half> %178, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %178, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 832, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %73, !34, !DIExpression(), !35)
  %180 = load <1 x half>, ptr addrspace(3) %73, align 2, !dbg !35
  %181 = shufflevector <1 x half> %180, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %180, !40, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %55, i32 %54, i32 %56), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_or, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_constu, 960, DW_OP_or, DW_OP_stack_value), !35)
    #dbg_value(ptr addrspace(3) %74, !34, !DIExpression(), !35)
  %182 = load <1 x half>, ptr addrspace(3) %74, align 2, !dbg !35
  %183 = shufflevector <1 x half> %182, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
    #dbg_value(<1 x half> %182, !40, !DIExpression(), !35)
    #dbg_value(<8 x half> poison, !42, !DIExpression(), !43)
  %184 = shufflevector <1 x half> %156, <1 x half> %157, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %184, !42, !DIExpression(), !43)
  %185 = shufflevector <8 x half> %184, <8 x half> %159, <8 x i32> <i32 0, i32 1, i32 8, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %185, !42, !DIExpression(), !43)
  %186 = shufflevector <8 x half> %185, <8 x half> %161, <8 x i32> <i32 0, i32 1, i32 2, i32 8, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %186, !42, !DIExpression(), !43)
  %187 = shufflevector <8 x half> %186, <8 x half> %163, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %187, !42, !DIExpression(), !43)
  %188 = shufflevector <8 x half> %187, <8 x half> %165, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 8, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %188, !42, !DIExpression(), !43)
  %189 = shufflevector <8 x half> %188, <8 x half> %167, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 8, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %189, !42, !DIExpression(), !43)
  %190 = shufflevector <8 x half> %189, <8 x half> %169, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 8>, !dbg !43
    #dbg_value(<8 x half> poison, !42, !DIExpression(), !43)
  %191 = shufflevector <1 x half> %170, <1 x half> %171, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %191, !42, !DIExpression(), !43)
  %192 = shufflevector <8 x half> %191, <8 x half> %173, <8 x i32> <i32 0, i32 1, i32 8, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %192, !42, !DIExpression(), !43)
  %193 = shufflevector <8 x half> %192, <8 x half> %175, <8 x i32> <i32 0, i32 1, i32 2, i32 8, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %193, !42, !DIExpression(), !43)
  %194 = shufflevector <8 x half> %193, <8 x half> %177, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 poison, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %194, !42, !DIExpression(), !43)
  %195 = shufflevector <8 x half> %194, <8 x half> %179, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 8, i32 poison, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %195, !42, !DIExpression(), !43)
  %196 = shufflevector <8 x half> %195, <8 x half> %181, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 8, i32 poison>, !dbg !43
    #dbg_value(<8 x half> %196, !42, !DIExpression(), !43)
  %197 = shufflevector <8 x half> %196, <8 x half> %183, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 8>, !dbg !43
    #dbg_value(<8 x half> %197, !42, !DIExpression(), !43)
    #dbg_value(float %76, !44, !DIExpression(), !43)
    #dbg_value(float %77, !44, !DIExpression(), !43)
    #dbg_value(float %78, !44, !DIExpression(), !43)
    #dbg_value(float %79, !44, !DIExpression(), !43)
    #dbg_value(float %80, !44, !DIExpression(), !43)
    #dbg_value(float %81, !44, !DIExpression(), !43)
    #dbg_value(float %82, !44, !DIExpression(), !43)
    #dbg_value(float %83, !44, !DIExpression(), !43)
    #dbg_value(float %84, !44, !DIExpression(), !43)
    #dbg_value(float %85, !44, !DIExpression(), !43)
    #dbg_value(float %86, !44, !DIExpression(), !43)
    #dbg_value(float %87, !44, !DIExpression(), !43)
    #dbg_value(float %88, !44, !DIExpression(), !43)
    #dbg_value(float %89, !44, !DIExpression(), !43)
    #dbg_value(float %90, !44, !DIExpression(), !43)
    #dbg_value(float %91, !44, !DIExpression(), !43)
    #dbg_value(float %92, !44, !DIExpression(), !43)
    #dbg_value(float %93, !44, !DIExpression(), !43)
    #dbg_value(float %94, !44, !DIExpression(), !43)
    #dbg_value(float %95, !44, !DIExpression(), !43)
    #dbg_value(float %96, !44, !DIExpression(), !43)
    #dbg_value(float %97, !44, !DIExpression(), !43)
    #dbg_value(float %98, !44, !DIExpression(), !43)
    #dbg_value(float %99, !44, !DIExpression(), !43)
    #dbg_value(float %100, !44, !DIExpression(), !43)
    #dbg_value(float %101, !44, !DIExpression(), !43)
    #dbg_value(float %102, !44, !DIExpression(), !43)
    #dbg_value(float %103, !44, !DIExpression(), !43)
    #dbg_value(float %104, !44, !DIExpression(), !43)
    #dbg_value(float %105, !44, !DIExpression(), !43)
    #dbg_value(float %106, !44, !DIExpression(), !43)
    #dbg_value(float %107, !44, !DIExpression(), !43)
    #dbg_value(float %108, !44, !DIExpression(), !43)
    #dbg_value(float %109, !44, !DIExpression(), !43)
    #dbg_value(float %110, !44, !DIExpression(), !43)
    #dbg_value(float %111, !44, !DIExpression(), !43)
    #dbg_value(float %112, !44, !DIExpression(), !43)
    #dbg_value(float %113, !44, !DIExpression(), !43)
    #dbg_value(float %114, !44, !DIExpression(), !43)
    #dbg_value(float %115, !44, !DIExpression(), !43)
    #dbg_value(float %116, !44, !DIExpression(), !43)
    #dbg_value(float %117, !44, !DIExpression(), !43)
    #dbg_value(float %118, !44, !DIExpression(), !43)
    #dbg_value(float %119, !44, !DIExpression(), !43)
    #dbg_value(float %120, !44, !DIExpression(), !43)
    #dbg_value(float %121, !44, !DIExpression(), !43)
    #dbg_value(float %122, !44, !DIExpression(), !43)
    #dbg_value(float %123, !44, !DIExpression(), !43)
    #dbg_value(float %124, !44, !DIExpression(), !43)
    #dbg_value(float %125, !44, !DIExpression(), !43)
    #dbg_value(float %126, !44, !DIExpression(), !43)
    #dbg_value(float %127, !44, !DIExpression(), !43)
    #dbg_value(float %128, !44, !DIExpression(), !43)
    #dbg_value(float %129, !44, !DIExpression(), !43)
    #dbg_value(float %130, !44, !DIExpression(), !43)
    #dbg_value(float %131, !44, !DIExpression(), !43)
    #dbg_value(float %132, !44, !DIExpression(), !43)
    #dbg_value(float %133, !44, !DIExpression(), !43)
    #dbg_value(float %134, !44, !DIExpression(), !43)
    #dbg_value(float %135, !44, !DIExpression(), !43)
    #dbg_value(float %136, !44, !DIExpression(), !43)
    #dbg_value(float %137, !44, !DIExpression(), !43)
    #dbg_value(float %138, !44, !DIExpression(), !43)
    #dbg_value(float %139, !44, !DIExpression(), !43)
  %198 = insertelement <8 x float> poison, float %76, i64 0, !dbg !43
    #dbg_value(<8 x float> %198, !46, !DIExpression(), !43)
  %199 = insertelement <8 x float> %198, float %77, i64 1, !dbg !43
    #dbg_value(<8 x float> %199, !46, !DIExpression(), !43)
  %200 = insertelement <8 x float> %199, float %78, i64 2, !dbg !43
    #dbg_value(<8 x float> %200, !46, !DIExpression(), !43)
  %201 = insertelement <8 x float> %200, float %79, i64 3, !dbg !43
    #dbg_value(<8 x float> %201, !46, !DIExpression(), !43)
  %202 = insertelement <8 x float> %201, float %80, i64 4, !dbg !43
    #dbg_value(<8 x float> %202, !46, !DIExpression(), !43)
  %203 = insertelement <8 x float> %202, float %81, i64 5, !dbg !43
    #dbg_value(<8 x float> %203, !46, !DIExpression(), !43)
  %204 = insertelement <8 x float> %203, float %82, i64 6, !dbg !43
    #dbg_value(<8 x float> %204, !46, !DIExpression(), !43)
  %205 = insertelement <8 x float> %204, float %83, i64 7, !dbg !43
    #dbg_value(<8 x float> %205, !46, !DIExpression(), !43)
  %206 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %190, <8 x half> %152, <8 x float> %205), !dbg !43
    #dbg_value(<8 x float> %206, !46, !DIExpression(), !43)
  %207 = extractelement <8 x float> %206, i64 0, !dbg !43
    #dbg_value(float %207, !44, !DIExpression(), !43)
  %208 = extractelement <8 x float> %206, i64 1, !dbg !43
    #dbg_value(float %208, !44, !DIExpression(), !43)
  %209 = extractelement <8 x float> %206, i64 2, !dbg !43
    #dbg_value(float %209, !44, !DIExpression(), !43)
  %210 = extractelement <8 x float> %206, i64 3, !dbg !43
    #dbg_value(float %210, !44, !DIExpression(), !43)
  %211 = extractelement <8 x float> %206, i64 4, !dbg !43
    #dbg_value(float %211, !44, !DIExpression(), !43)
  %212 = extractelement <8 x float> %206, i64 5, !dbg !43
    #dbg_value(float %212, !44, !DIExpression(), !43)
  %213 = extractelement <8 x float> %206, i64 6, !dbg !43
    #dbg_value(float %213, !44, !DIExpression(), !43)
  %214 = extractelement <8 x float> %206, i64 7, !dbg !43
    #dbg_value(float %214, !44, !DIExpression(), !43)
  %215 = insertelement <8 x float> poison, float %84, i64 0, !dbg !43
    #dbg_value(<8 x float> %215, !46, !DIExpression(), !43)
  %216 = insertelement <8 x float> %215, float %85, i64 1, !dbg !43
    #dbg_value(<8 x float> %216, !46, !DIExpression(), !43)
  %217 = insertelement <8 x float> %216, float %86, i64 2, !dbg !43
    #dbg_value(<8 x float> %217, !46, !DIExpression(), !43)
  %218 = insertelement <8 x float> %217, float %87, i64 3, !dbg !43
    #dbg_value(<8 x float> %218, !46, !DIExpression(), !43)
  %219 = insertelement <8 x float> %218, float %88, i64 4, !dbg !43
    #dbg_value(<8 x float> %219, !46, !DIExpression(), !43)
  %220 = insertelement <8 x float> %219, float %89, i64 5, !dbg !43
    #dbg_value(<8 x float> %220, !46, !DIExpression(), !43)
  %221 = insertelement <8 x float> %220, float %90, i64 6, !dbg !43
    #dbg_value(<8 x float> %221, !46, !DIExpression(), !43)
  %222 = insertelement <8 x float> %221, float %91, i64 7, !dbg !43
    #dbg_value(<8 x float> %222, !46, !DIExpression(), !43)
  %223 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %197, <8 x half> %152, <8 x float> %222), !dbg !43
    #dbg_value(<8 x float> %223, !46, !DIExpression(), !43)
  %224 = extractelement <8 x float> %223, i64 0, !dbg !43
    #dbg_value(float %224, !44, !DIExpression(), !43)
  %225 = extractelement <8 x float> %223, i64 1, !dbg !43
    #dbg_value(float %225, !44, !DIExpression(), !43)
  %226 = extractelement <8 x float> %223, i64 2, !dbg !43
    #dbg_value(float %226, !44, !DIExpression(), !43)
  %227 = extractelement <8 x float> %223, i64 3, !dbg !43
    #dbg_value(float %227, !44, !DIExpression(), !43)
  %228 = extractelement <8 x float> %223, i64 4, !dbg !43
    #dbg_value(float %228, !44, !DIExpression(), !43)
  %229 = extractelement <8 x float> %223, i64 5, !dbg !43
    #dbg_value(float %229, !44, !DIExpression(), !43)
  %230 = extractelement <8 x float> %223, i64 6, !dbg !43
    #dbg_value(float %230, !44, !DIExpression(), !43)
  %231 = extractelement <8 x float> %223, i64 7, !dbg !43
    #dbg_value(float %231, !44, !DIExpression(), !43)
  %232 = insertelement <8 x float> poison, float %92, i64 0, !dbg !43
    #dbg_value(<8 x float> %232, !46, !DIExpression(), !43)
  %233 = insertelement <8 x float> %232, float %93, i64 1, !dbg !43
    #dbg_value(<8 x float> %233, !46, !DIExpression(), !43)
  %234 = insertelement <8 x float> %233, float %94, i64 2, !dbg !43
    #dbg_value(<8 x float> %234, !46, !DIExpression(), !43)
  %235 = insertelement <8 x float> %234, float %95, i64 3, !dbg !43
    #dbg_value(<8 x float> %235, !46, !DIExpression(), !43)
  %236 = insertelement <8 x float> %235, float %96, i64 4, !dbg !43
    #dbg_value(<8 x float> %236, !46, !DIExpression(), !43)
  %237 = insertelement <8 x float> %236, float %97, i64 5, !dbg !43
    #dbg_value(<8 x float> %237, !46, !DIExpression(), !43)
  %238 = insertelement <8 x float> %237, float %98, i64 6, !dbg !43
    #dbg_value(<8 x float> %238, !46, !DIExpression(), !43)
  %239 = insertelement <8 x float> %238, float %99, i64 7, !dbg !43
    #dbg_value(<8 x float> %239, !46, !DIExpression(), !43)
  %240 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %190, <8 x half> %153, <8 x float> %239), !dbg !43
    #dbg_value(<8 x float> %240, !46, !DIExpression(), !43)
  %241 = extractelement <8 x float> %240, i64 0, !dbg !43
    #dbg_value(float %241, !44, !DIExpression(), !43)
  %242 = extractelement <8 x float> %240, i64 1, !dbg !43
    #dbg_value(float %242, !44, !DIExpression(), !43)
  %243 = extractelement <8 x float> %240, i64 2, !dbg !43
    #dbg_value(float %243, !44, !DIExpression(), !43)
  %244 = extractelement <8 x float> %240, i64 3, !dbg !43
    #dbg_value(float %244, !44, !DIExpression(), !43)
  %245 = extractelement <8 x float> %240, i64 4, !dbg !43
    #dbg_value(float %245, !44, !DIExpression(), !43)
  %246 = extractelement <8 x float> %240, i64 5, !dbg !43
    #dbg_value(float %246, !44, !DIExpression(), !43)
  %247 = extractelement <8 x float> %240, i64 6, !dbg !43
    #dbg_value(float %247, !44, !DIExpression(), !43)
  %248 = extractelement <8 x float> %240, i64 7, !dbg !43
    #dbg_value(float %248, !44, !DIExpression(), !43)
  %249 = insertelement <8 x float> poison, float %100, i64 0, !dbg !43
    #dbg_value(<8 x float> %249, !46, !DIExpression(), !43)
  %250 = insertelement <8 x float> %249, float %101, i64 1, !dbg !43
    #dbg_value(<8 x float> %250, !46, !DIExpression(), !43)
  %251 = insertelement <8 x float> %250, float %102, i64 2, !dbg !43
    #dbg_value(<8 x float> %251, !46, !DIExpression(), !43)
  %252 = insertelement <8 x float> %251, float %103, i64 3, !dbg !43
    #dbg_value(<8 x float> %252, !46, !DIExpression(), !43)
  %253 = insertelement <8 x float> %252, float %104, i64 4, !dbg !43
    #dbg_value(<8 x float> %253, !46, !DIExpression(), !43)
  %254 = insertelement <8 x float> %253, float %105, i64 5, !dbg !43
    #dbg_value(<8 x float> %254, !46, !DIExpression(), !43)
  %255 = insertelement <8 x float> %254, float %106, i64 6, !dbg !43
    #dbg_value(<8 x float> %255, !46, !DIExpression(), !43)
  %256 = insertelement <8 x float> %255, float %107, i64 7, !dbg !43
    #dbg_value(<8 x float> %256, !46, !DIExpression(), !43)
  %257 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %197, <8 x half> %153, <8 x float> %256), !dbg !43
    #dbg_value(<8 x float> %257, !46, !DIExpression(), !43)
  %258 = extractelement <8 x float> %257, i64 0, !dbg !43
    #dbg_value(float %258, !44, !DIExpression(), !43)
  %259 = extractelement <8 x float> %257, i64 1, !dbg !43
    #dbg_value(float %259, !44, !DIExpression(), !43)
  %260 = extractelement <8 x float> %257, i64 2, !dbg !43
    #dbg_value(float %260, !44, !DIExpression(), !43)
  %261 = extractelement <8 x float> %257, i64 3, !dbg !43
    #dbg_value(float %261, !44, !DIExpression(), !43)
  %262 = extractelement <8 x float> %257, i64 4, !dbg !43
    #dbg_value(float %262, !44, !DIExpression(), !43)
  %263 = extractelement <8 x float> %257, i64 5, !dbg !43
    #dbg_value(float %263, !44, !DIExpression(), !43)
  %264 = extractelement <8 x float> %257, i64 6, !dbg !43
    #dbg_value(float %264, !44, !DIExpression(), !43)
  %265 = extractelement <8 x float> %257, i64 7, !dbg !43
    #dbg_value(float %265, !44, !DIExpression(), !43)
  %266 = insertelement <8 x float> poison, float %108, i64 0, !dbg !43
    #dbg_value(<8 x float> %266, !46, !DIExpression(), !43)
  %267 = insertelement <8 x float> %266, float %109, i64 1, !dbg !43
    #dbg_value(<8 x float> %267, !46, !DIExpression(), !43)
  %268 = insertelement <8 x float> %267, float %110, i64 2, !dbg !43
    #dbg_value(<8 x float> %268, !46, !DIExpression(), !43)
  %269 = insertelement <8 x float> %268, float %111, i64 3, !dbg !43
    #dbg_value(<8 x float> %269, !46, !DIExpression(), !43)
  %270 = insertelement <8 x float> %269, float %112, i64 4, !dbg !43
    #dbg_value(<8 x float> %270, !46, !DIExpression(), !43)
  %271 = insertelement <8 x float> %270, float %113, i64 5, !dbg !43
    #dbg_value(<8 x float> %271, !46, !DIExpression(), !43)
  %272 = insertelement <8 x float> %271, float %114, i64 6, !dbg !43
    #dbg_value(<8 x float> %272, !46, !DIExpression(), !43)
  %273 = insertelement <8 x float> %272, float %115, i64 7, !dbg !43
    #dbg_value(<8 x float> %273, !46, !DIExpression(), !43)
  %274 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %190, <8 x half> %154, <8 x float> %273), !dbg !43
    #dbg_value(<8 x float> %274, !46, !DIExpression(), !43)
  %275 = extractelement <8 x float> %274, i64 0, !dbg !43
    #dbg_value(float %275, !44, !DIExpression(), !43)
  %276 = extractelement <8 x float> %274, i64 1, !dbg !43
    #dbg_value(float %276, !44, !DIExpression(), !43)
  %277 = extractelement <8 x float> %274, i64 2, !dbg !43
    #dbg_value(float %277, !44, !DIExpression(), !43)
  %278 = extractelement <8 x float> %274, i64 3, !dbg !43
    #dbg_value(float %278, !44, !DIExpression(), !43)
  %279 = extractelement <8 x float> %274, i64 4, !dbg !43
    #dbg_value(float %279, !44, !DIExpression(), !43)
  %280 = extractelement <8 x float> %274, i64 5, !dbg !43
    #dbg_value(float %280, !44, !DIExpression(), !43)
  %281 = extractelement <8 x float> %274, i64 6, !dbg !43
    #dbg_value(float %281, !44, !DIExpression(), !43)
  %282 = extractelement <8 x float> %274, i64 7, !dbg !43
    #dbg_value(float %282, !44, !DIExpression(), !43)
  %283 = insertelement <8 x float> poison, float %116, i64 0, !dbg !43
    #dbg_value(<8 x float> %283, !46, !DIExpression(), !43)
  %284 = insertelement <8 x float> %283, float %117, i64 1, !dbg !43
    #dbg_value(<8 x float> %284, !46, !DIExpression(), !43)
  %285 = insertelement <8 x float> %284, float %118, i64 2, !dbg !43
    #dbg_value(<8 x float> %285, !46, !DIExpression(), !43)
  %286 = insertelement <8 x float> %285, float %119, i64 3, !dbg !43
    #dbg_value(<8 x float> %286, !46, !DIExpression(), !43)
  %287 = insertelement <8 x float> %286, float %120, i64 4, !dbg !43
    #dbg_value(<8 x float> %287, !46, !DIExpression(), !43)
  %288 = insertelement <8 x float> %287, float %121, i64 5, !dbg !43
    #dbg_value(<8 x float> %288, !46, !DIExpression(), !43)
  %289 = insertelement <8 x float> %288, float %122, i64 6, !dbg !43
    #dbg_value(<8 x float> %289, !46, !DIExpression(), !43)
  %290 = insertelement <8 x float> %289, float %123, i64 7, !dbg !43
    #dbg_value(<8 x float> %290, !46, !DIExpression(), !43)
  %291 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %197, <8 x half> %154, <8 x float> %290), !dbg !43
    #dbg_value(<8 x float> %291, !46, !DIExpression(), !43)
  %292 = extractelement <8 x float> %291, i64 0, !dbg !43
    #dbg_value(float %292, !44, !DIExpression(), !43)
  %293 = extractelement <8 x float> %291, i64 1, !dbg !43
    #dbg_value(float %293, !44, !DIExpression(), !43)
  %294 = extractelement <8 x float> %291, i64 2, !dbg !43
    #dbg_value(float %294, !44, !DIExpression(), !43)
  %295 = extractelement <8 x float> %291, i64 3, !dbg !43
    #dbg_value(float %295, !44, !DIExpression(), !43)
  %296 = extractelement <8 x float> %291, i64 4, !dbg !43
    #dbg_value(float %296, !44, !DIExpression(), !43)
  %297 = extractelement <8 x float> %291, i64 5, !dbg !43
    #dbg_value(float %297, !44, !DIExpression(), !43)
  %298 = extractelement <8 x float> %291, i64 6, !dbg !43
    #dbg_value(float %298, !44, !DIExpression(), !43)
  %299 = extractelement <8 x float> %291, i64 7, !dbg !43
    #dbg_value(float %299, !44, !DIExpression(), !43)
  %300 = insertelement <8 x float> poison, float %124, i64 0, !dbg !43
    #dbg_value(<8 x float> %300, !46, !DIExpression(), !43)
  %301 = insertelement <8 x float> %300, float %125, i64 1, !dbg !43
    #dbg_value(<8 x float> %301, !46, !DIExpression(), !43)
  %302 = insertelement <8 x float> %301, float %126, i64 2, !dbg !43
    #dbg_value(<8 x float> %302, !46, !DIExpression(), !43)
  %303 = insertelement <8 x float> %302, float %127, i64 3, !dbg !43
    #dbg_value(<8 x float> %303, !46, !DIExpression(), !43)
  %304 = insertelement <8 x float> %303, float %128, i64 4, !dbg !43
    #dbg_value(<8 x float> %304, !46, !DIExpression(), !43)
  %305 = insertelement <8 x float> %304, float %129, i64 5, !dbg !43
    #dbg_value(<8 x float> %305, !46, !DIExpression(), !43)
  %306 = insertelement <8 x float> %305, float %130, i64 6, !dbg !43
    #dbg_value(<8 x float> %306, !46, !DIExpression(), !43)
  %307 = insertelement <8 x float> %306, float %131, i64 7, !dbg !43
    #dbg_value(<8 x float> %307, !46, !DIExpression(), !43)
  %308 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %190, <8 x half> %155, <8 x float> %307), !dbg !43
    #dbg_value(<8 x float> %308, !46, !DIExpression(), !43)
  %309 = extractelement <8 x float> %308, i64 0, !dbg !43
    #dbg_value(float %309, !44, !DIExpression(), !43)
  %310 = extractelement <8 x float> %308, i64 1, !dbg !43
    #dbg_value(float %310, !44, !DIExpression(), !43)
  %311 = extractelement <8 x float> %308, i64 2, !dbg !43
    #dbg_value(float %311, !44, !DIExpression(), !43)
  %312 = extractelement <8 x float> %308, i64 3, !dbg !43
    #dbg_value(float %312, !44, !DIExpression(), !43)
  %313 = extractelement <8 x float> %308, i64 4, !dbg !43
    #dbg_value(float %313, !44, !DIExpression(), !43)
  %314 = extractelement <8 x float> %308, i64 5, !dbg !43
    #dbg_value(float %314, !44, !DIExpression(), !43)
  %315 = extractelement <8 x float> %308, i64 6, !dbg !43
    #dbg_value(float %315, !44, !DIExpression(), !43)
  %316 = extractelement <8 x float> %308, i64 7, !dbg !43
    #dbg_value(float %316, !44, !DIExpression(), !43)
  %317 = insertelement <8 x float> poison, float %132, i64 0, !dbg !43
    #dbg_value(<8 x float> %317, !46, !DIExpression(), !43)
  %318 = insertelement <8 x float> %317, float %133, i64 1, !dbg !43
    #dbg_value(<8 x float> %318, !46, !DIExpression(), !43)
  %319 = insertelement <8 x float> %318, float %134, i64 2, !dbg !43
    #dbg_value(<8 x float> %319, !46, !DIExpression(), !43)
  %320 = insertelement <8 x float> %319, float %135, i64 3, !dbg !43
    #dbg_value(<8 x float> %320, !46, !DIExpression(), !43)
  %321 = insertelement <8 x float> %320, float %136, i64 4, !dbg !43
    #dbg_value(<8 x float> %321, !46, !DIExpression(), !43)
  %322 = insertelement <8 x float> %321, float %137, i64 5, !dbg !43
    #dbg_value(<8 x float> %322, !46, !DIExpression(), !43)
  %323 = insertelement <8 x float> %322, float %138, i64 6, !dbg !43
    #dbg_value(<8 x float> %323, !46, !DIExpression(), !43)
  %324 = insertelement <8 x float> %323, float %139, i64 7, !dbg !43
    #dbg_value(<8 x float> %324, !46, !DIExpression(), !43)
  %325 = tail call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half> %197, <8 x half> %155, <8 x float> %324), !dbg !43
    #dbg_value(<8 x float> %325, !46, !DIExpression(), !43)
  %326 = extractelement <8 x float> %325, i64 0, !dbg !43
    #dbg_value(float %326, !44, !DIExpression(), !43)
  %327 = extractelement <8 x float> %325, i64 1, !dbg !43
    #dbg_value(float %327, !44, !DIExpression(), !43)
  %328 = extractelement <8 x float> %325, i64 2, !dbg !43
    #dbg_value(float %328, !44, !DIExpression(), !43)
  %329 = extractelement <8 x float> %325, i64 3, !dbg !43
    #dbg_value(float %329, !44, !DIExpression(), !43)
  %330 = extractelement <8 x float> %325, i64 4, !dbg !43
    #dbg_value(float %330, !44, !DIExpression(), !43)
  %331 = extractelement <8 x float> %325, i64 5, !dbg !43
    #dbg_value(float %331, !44, !DIExpression(), !43)
  %332 = extractelement <8 x float> %325, i64 6, !dbg !43
    #dbg_value(float %332, !44, !DIExpression(), !43)
  %333 = extractelement <8 x float> %325, i64 7, !dbg !43
    #dbg_value(float %333, !44, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
    #dbg_value({ float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float } poison, !48, !DIExpression(), !43)
  %334 = add i32 %140, 16, !dbg !22
    #dbg_value(i32 %334, !49, !DIExpression(), !22)
  %335 = icmp slt i32 %334, %4, !dbg !22
    #dbg_value(i1 %335, !50, !DIExpression(), !22)
  br i1 %335, label %75, label %._crit_edge, !dbg !22

._crit_edge:                                      ; preds = %75, %7
  %336 = phi float [ 0.000000e+00, %7 ], [ %207, %75 ], !dbg !51
  %337 = phi float [ 0.000000e+00, %7 ], [ %208, %75 ], !dbg !51
  %338 = phi float [ 0.000000e+00, %7 ], [ %209, %75 ], !dbg !51
  %339 = phi float [ 0.000000e+00, %7 ], [ %210, %75 ], !dbg !51
  %340 = phi float [ 0.000000e+00, %7 ], [ %211, %75 ], !dbg !51
  %341 = phi float [ 0.000000e+00, %7 ], [ %212, %75 ], !dbg !51
  %342 = phi float [ 0.000000e+00, %7 ], [ %213, %75 ], !dbg !51
  %343 = phi float [ 0.000000e+00, %7 ], [ %214, %75 ], !dbg !51
  %344 = phi float [ 0.000000e+00, %7 ], [ %224, %75 ], !dbg !51
  %345 = phi float [ 0.000000e+00, %7 ], [ %225, %75 ], !dbg !51
  %346 = phi float [ 0.000000e+00, %7 ], [ %226, %75 ], !dbg !51
  %347 = phi float [ 0.000000e+00, %7 ], [ %227, %75 ], !dbg !51
  %348 = phi float [ 0.000000e+00, %7 ], [ %228, %75 ], !dbg !51
  %349 = phi float [ 0.000000e+00, %7 ], [ %229, %75 ], !dbg !51
  %350 = phi float [ 0.000000e+00, %7 ], [ %230, %75 ], !dbg !51
  %351 = phi float [ 0.000000e+00, %7 ], [ %231, %75 ], !dbg !51
  %352 = phi float [ 0.000000e+00, %7 ], [ %241, %75 ], !dbg !51
  %353 = phi float [ 0.000000e+00, %7 ], [ %242, %75 ], !dbg !51
  %354 = phi float [ 0.000000e+00, %7 ], [ %243, %75 ], !dbg !51
  %355 = phi float [ 0.000000e+00, %7 ], [ %244, %75 ], !dbg !51
  %356 = phi float [ 0.000000e+00, %7 ], [ %245, %75 ], !dbg !51
  %357 = phi float [ 0.000000e+00, %7 ], [ %246, %75 ], !dbg !51
  %358 = phi float [ 0.000000e+00, %7 ], [ %247, %75 ], !dbg !51
  %359 = phi float [ 0.000000e+00, %7 ], [ %248, %75 ], !dbg !51
  %360 = phi float [ 0.000000e+00, %7 ], [ %258, %75 ], !dbg !51
  %361 = phi float [ 0.000000e+00, %7 ], [ %259, %75 ], !dbg !51
  %362 = phi float [ 0.000000e+00, %7 ], [ %260, %75 ], !dbg !51
  %363 = phi float [ 0.000000e+00, %7 ], [ %261, %75 ], !dbg !51
  %364 = phi float [ 0.000000e+00, %7 ], [ %262, %75 ], !dbg !51
  %365 = phi float [ 0.000000e+00, %7 ], [ %263, %75 ], !dbg !51
  %366 = phi float [ 0.000000e+00, %7 ], [ %264, %75 ], !dbg !51
  %367 = phi float [ 0.000000e+00, %7 ], [ %265, %75 ], !dbg !51
  %368 = phi float [ 0.000000e+00, %7 ], [ %275, %75 ], !dbg !51
  %369 = phi float [ 0.000000e+00, %7 ], [ %276, %75 ], !dbg !51
  %370 = phi float [ 0.000000e+00, %7 ], [ %277, %75 ], !dbg !51
  %371 = phi float [ 0.000000e+00, %7 ], [ %278, %75 ], !dbg !51
  %372 = phi float [ 0.000000e+00, %7 ], [ %279, %75 ], !dbg !51
  %373 = phi float [ 0.000000e+00, %7 ], [ %280, %75 ], !dbg !51
  %374 = phi float [ 0.000000e+00, %7 ], [ %281, %75 ], !dbg !51
  %375 = phi float [ 0.000000e+00, %7 ], [ %282, %75 ], !dbg !51
  %376 = phi float [ 0.000000e+00, %7 ], [ %292, %75 ], !dbg !51
  %377 = phi float [ 0.000000e+00, %7 ], [ %293, %75 ], !dbg !51
  %378 = phi float [ 0.000000e+00, %7 ], [ %294, %75 ], !dbg !51
  %379 = phi float [ 0.000000e+00, %7 ], [ %295, %75 ], !dbg !51
  %380 = phi float [ 0.000000e+00, %7 ], [ %296, %75 ], !dbg !51
  %381 = phi float [ 0.000000e+00, %7 ], [ %297, %75 ], !dbg !51
  %382 = phi float [ 0.000000e+00, %7 ], [ %298, %75 ], !dbg !51
  %383 = phi float [ 0.000000e+00, %7 ], [ %299, %75 ], !dbg !51
  %384 = phi float [ 0.000000e+00, %7 ], [ %309, %75 ], !dbg !51
  %385 = phi float [ 0.000000e+00, %7 ], [ %310, %75 ], !dbg !51
  %386 = phi float [ 0.000000e+00, %7 ], [ %311, %75 ], !dbg !51
  %387 = phi float [ 0.000000e+00, %7 ], [ %312, %75 ], !dbg !51
  %388 = phi float [ 0.000000e+00, %7 ], [ %313, %75 ], !dbg !51
  %389 = phi float [ 0.000000e+00, %7 ], [ %314, %75 ], !dbg !51
  %390 = phi float [ 0.000000e+00, %7 ], [ %315, %75 ], !dbg !51
  %391 = phi float [ 0.000000e+00, %7 ], [ %316, %75 ], !dbg !51
  %392 = phi float [ 0.000000e+00, %7 ], [ %326, %75 ], !dbg !51
  %393 = phi float [ 0.000000e+00, %7 ], [ %327, %75 ], !dbg !51
  %394 = phi float [ 0.000000e+00, %7 ], [ %328, %75 ], !dbg !51
  %395 = phi float [ 0.000000e+00, %7 ], [ %329, %75 ], !dbg !51
  %396 = phi float [ 0.000000e+00, %7 ], [ %330, %75 ], !dbg !51
  %397 = phi float [ 0.000000e+00, %7 ], [ %331, %75 ], !dbg !51
  %398 = phi float [ 0.000000e+00, %7 ], [ %332, %75 ], !dbg !51
  %399 = phi float [ 0.000000e+00, %7 ], [ %333, %75 ], !dbg !51
    #dbg_value(i32 %11, !11, !DIExpression(DW_OP_constu, 24, DW_OP_and, DW_OP_constu, 36, DW_OP_xor, DW_OP_stack_value), !12)
  %400 = and i32 %11, 24, !dbg !12
    #dbg_value(i32 %400, !11, !DIExpression(DW_OP_constu, 36, DW_OP_xor, DW_OP_stack_value), !12)
  %401 = or disjoint i32 %400, 36, !dbg !12
    #dbg_value(i32 %401, !11, !DIExpression(), !12)
  %402 = or disjoint i32 %400, 32, !dbg !12
    #dbg_value(i32 %402, !11, !DIExpression(), !12)
  %403 = or disjoint i32 %400, 4, !dbg !12
    #dbg_value(i32 %403, !11, !DIExpression(), !12)
  %404 = or disjoint i32 %12, 48, !dbg !12
    #dbg_value(i32 %404, !11, !DIExpression(), !12)
  %405 = or disjoint i32 %12, 32, !dbg !12
    #dbg_value(i32 %405, !11, !DIExpression(), !12)
  %406 = or disjoint i32 %12, 16, !dbg !12
    #dbg_value(i32 %406, !11, !DIExpression(), !12)
  %407 = mul i32 %3, %9, !dbg !52
  %408 = mul i32 %3, %12, !dbg !53
  %409 = mul i32 %3, %406, !dbg !53
  %410 = mul i32 %3, %405, !dbg !53
  %411 = mul i32 %3, %404, !dbg !53
  %412 = add i32 %407, %14, !dbg !53
  %413 = or disjoint i32 %412, %400, !dbg !53
  %414 = add i32 %413, %408, !dbg !53
  %415 = or disjoint i32 %412, %403, !dbg !53
  %416 = add i32 %415, %408, !dbg !53
  %417 = or disjoint i32 %412, %402, !dbg !53
  %418 = add i32 %417, %408, !dbg !53
  %419 = or disjoint i32 %412, %401, !dbg !53
  %420 = add i32 %419, %408, !dbg !53
  %421 = add i32 %413, %409, !dbg !53
  %422 = add i32 %415, %409, !dbg !53
  %423 = add i32 %417, %409, !dbg !53
  %424 = add i32 %419, %409, !dbg !53
  %425 = add i32 %413, %410, !dbg !53
  %426 = add i32 %415, %410, !dbg !53
  %427 = add i32 %417, %410, !dbg !53
  %428 = add i32 %419, %410, !dbg !53
  %429 = add i32 %413, %411, !dbg !53
  %430 = add i32 %415, %411, !dbg !53
  %431 = add i32 %417, %411, !dbg !53
  %432 = add i32 %419, %411, !dbg !53
  %433 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %2, i16 0, i64 2147483646, i32 822243328), !dbg !54
  %434 = insertelement <4 x float> poison, float %336, i64 0, !dbg !54
  %435 = insertelement <4 x float> %434, float %337, i64 1, !dbg !54
  %436 = insertelement <4 x float> %435, float %338, i64 2, !dbg !54
  %437 = insertelement <4 x float> %436, float %339, i64 3, !dbg !54
  %438 = shl i32 %414, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %437, ptr addrspace(8) %433, i32 %438, i32 0, i32 0), !dbg !54
  %439 = insertelement <4 x float> poison, float %340, i64 0, !dbg !54
  %440 = insertelement <4 x float> %439, float %341, i64 1, !dbg !54
  %441 = insertelement <4 x float> %440, float %342, i64 2, !dbg !54
  %442 = insertelement <4 x float> %441, float %343, i64 3, !dbg !54
  %443 = shl i32 %416, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %442, ptr addrspace(8) %433, i32 %443, i32 0, i32 0), !dbg !54
  %444 = insertelement <4 x float> poison, float %344, i64 0, !dbg !54
  %445 = insertelement <4 x float> %444, float %345, i64 1, !dbg !54
  %446 = insertelement <4 x float> %445, float %346, i64 2, !dbg !54
  %447 = insertelement <4 x float> %446, float %347, i64 3, !dbg !54
  %448 = shl i32 %418, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %447, ptr addrspace(8) %433, i32 %448, i32 0, i32 0), !dbg !54
  %449 = insertelement <4 x float> poison, float %348, i64 0, !dbg !54
  %450 = insertelement <4 x float> %449, float %349, i64 1, !dbg !54
  %451 = insertelement <4 x float> %450, float %350, i64 2, !dbg !54
  %452 = insertelement <4 x float> %451, float %351, i64 3, !dbg !54
  %453 = shl i32 %420, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %452, ptr addrspace(8) %433, i32 %453, i32 0, i32 0), !dbg !54
  %454 = insertelement <4 x float> poison, float %352, i64 0, !dbg !54
  %455 = insertelement <4 x float> %454, float %353, i64 1, !dbg !54
  %456 = insertelement <4 x float> %455, float %354, i64 2, !dbg !54
  %457 = insertelement <4 x float> %456, float %355, i64 3, !dbg !54
  %458 = shl i32 %421, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %457, ptr addrspace(8) %433, i32 %458, i32 0, i32 0), !dbg !54
  %459 = insertelement <4 x float> poison, float %356, i64 0, !dbg !54
  %460 = insertelement <4 x float> %459, float %357, i64 1, !dbg !54
  %461 = insertelement <4 x float> %460, float %358, i64 2, !dbg !54
  %462 = insertelement <4 x float> %461, float %359, i64 3, !dbg !54
  %463 = shl i32 %422, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %462, ptr addrspace(8) %433, i32 %463, i32 0, i32 0), !dbg !54
  %464 = insertelement <4 x float> poison, float %360, i64 0, !dbg !54
  %465 = insertelement <4 x float> %464, float %361, i64 1, !dbg !54
  %466 = insertelement <4 x float> %465, float %362, i64 2, !dbg !54
  %467 = insertelement <4 x float> %466, float %363, i64 3, !dbg !54
  %468 = shl i32 %423, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %467, ptr addrspace(8) %433, i32 %468, i32 0, i32 0), !dbg !54
  %469 = insertelement <4 x float> poison, float %364, i64 0, !dbg !54
  %470 = insertelement <4 x float> %469, float %365, i64 1, !dbg !54
  %471 = insertelement <4 x float> %470, float %366, i64 2, !dbg !54
  %472 = insertelement <4 x float> %471, float %367, i64 3, !dbg !54
  %473 = shl i32 %424, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %472, ptr addrspace(8) %433, i32 %473, i32 0, i32 0), !dbg !54
  %474 = insertelement <4 x float> poison, float %368, i64 0, !dbg !54
  %475 = insertelement <4 x float> %474, float %369, i64 1, !dbg !54
  %476 = insertelement <4 x float> %475, float %370, i64 2, !dbg !54
  %477 = insertelement <4 x float> %476, float %371, i64 3, !dbg !54
  %478 = shl i32 %425, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %477, ptr addrspace(8) %433, i32 %478, i32 0, i32 0), !dbg !54
  %479 = insertelement <4 x float> poison, float %372, i64 0, !dbg !54
  %480 = insertelement <4 x float> %479, float %373, i64 1, !dbg !54
  %481 = insertelement <4 x float> %480, float %374, i64 2, !dbg !54
  %482 = insertelement <4 x float> %481, float %375, i64 3, !dbg !54
  %483 = shl i32 %426, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %482, ptr addrspace(8) %433, i32 %483, i32 0, i32 0), !dbg !54
  %484 = insertelement <4 x float> poison, float %376, i64 0, !dbg !54
  %485 = insertelement <4 x float> %484, float %377, i64 1, !dbg !54
  %486 = insertelement <4 x float> %485, float %378, i64 2, !dbg !54
  %487 = insertelement <4 x float> %486, float %379, i64 3, !dbg !54
  %488 = shl i32 %427, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %487, ptr addrspace(8) %433, i32 %488, i32 0, i32 0), !dbg !54
  %489 = insertelement <4 x float> poison, float %380, i64 0, !dbg !54
  %490 = insertelement <4 x float> %489, float %381, i64 1, !dbg !54
  %491 = insertelement <4 x float> %490, float %382, i64 2, !dbg !54
  %492 = insertelement <4 x float> %491, float %383, i64 3, !dbg !54
  %493 = shl i32 %428, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %492, ptr addrspace(8) %433, i32 %493, i32 0, i32 0), !dbg !54
  %494 = insertelement <4 x float> poison, float %384, i64 0, !dbg !54
  %495 = insertelement <4 x float> %494, float %385, i64 1, !dbg !54
  %496 = insertelement <4 x float> %495, float %386, i64 2, !dbg !54
  %497 = insertelement <4 x float> %496, float %387, i64 3, !dbg !54
  %498 = shl i32 %429, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %497, ptr addrspace(8) %433, i32 %498, i32 0, i32 0), !dbg !54
  %499 = insertelement <4 x float> poison, float %388, i64 0, !dbg !54
  %500 = insertelement <4 x float> %499, float %389, i64 1, !dbg !54
  %501 = insertelement <4 x float> %500, float %390, i64 2, !dbg !54
  %502 = insertelement <4 x float> %501, float %391, i64 3, !dbg !54
  %503 = shl i32 %430, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %502, ptr addrspace(8) %433, i32 %503, i32 0, i32 0), !dbg !54
  %504 = insertelement <4 x float> poison, float %392, i64 0, !dbg !54
  %505 = insertelement <4 x float> %504, float %393, i64 1, !dbg !54
  %506 = insertelement <4 x float> %505, float %394, i64 2, !dbg !54
  %507 = insertelement <4 x float> %506, float %395, i64 3, !dbg !54
  %508 = shl i32 %431, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %507, ptr addrspace(8) %433, i32 %508, i32 0, i32 0), !dbg !54
  %509 = insertelement <4 x float> poison, float %396, i64 0, !dbg !54
  %510 = insertelement <4 x float> %509, float %397, i64 1, !dbg !54
  %511 = insertelement <4 x float> %510, float %398, i64 2, !dbg !54
  %512 = insertelement <4 x float> %511, float %399, i64 3, !dbg !54
  %513 = shl i32 %432, 2, !dbg !54
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %512, ptr addrspace(8) %433, i32 %513, i32 0, i32 0), !dbg !54
  ret void, !dbg !55
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16(<8 x half>, <8 x half>, <8 x float>) #5

attributes #0 = { nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="16, 16" "denormal-fp-math-f32"="ieee" "target-cpu"="gfx1200" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "triton", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "matmul.py", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!4 = distinct !DISubprogram(name: "matmul", linkageName: "matmul", scope: !1, file: !1, line: 11, type: !5, scopeLine: 11, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(cc: DW_CC_normal, types: !6)
!6 = !{}
!7 = !DILocalVariable(name: "steps", scope: !4, file: !8, type: !9)
!8 = !DIFile(filename: "<unknown>", directory: "<unknown>")
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !DILocation(line: 17, column: 37, scope: !4)
!11 = !DILocalVariable(name: "rows", scope: !4, file: !8, type: !9)
!12 = !DILocation(line: 13, column: 50, scope: !4)
!13 = !DILocation(line: 13, column: 25, scope: !4)
!14 = !DILocation(line: 13, column: 30, scope: !4)
!15 = !DILocation(line: 14, column: 28, scope: !4)
!16 = !DILocalVariable(name: "columns", scope: !4, file: !8, type: !9)
!17 = !DILocation(line: 14, column: 33, scope: !4)
!18 = !DILocalVariable(name: "steps", scope: !4, file: !8, type: !19)
!19 = !DIBasicType(name: "bool", size: 1, encoding: DW_ATE_boolean)
!20 = !DILocation(line: 18, column: 27, scope: !4)
!21 = !DILocalVariable(name: "left", scope: !4, file: !8, type: !9)
!22 = !DILocation(line: 16, column: 33, scope: !4)
!23 = !DILocation(line: 18, column: 51, scope: !4)
!24 = !DILocalVariable(name: "left", scope: !4, file: !8, type: !25)
!25 = !DIBasicType(name: "unknown_type", encoding: DW_ATE_signed)
!26 = !DILocation(line: 18, column: 23, scope: !4)
!27 = !DILocalVariable(name: "left", scope: !4, file: !8, type: !28)
!28 = !DIBasicType(name: "vector", size: 128, encoding: DW_ATE_float)
!29 = !DILocalVariable(name: "left", scope: !4, file: !8, type: !30)
!30 = !DIBasicType(name: "half", size: 16, encoding: DW_ATE_float)
!31 = !DILocation(line: 19, column: 28, scope: !4)
!32 = !DILocalVariable(name: "right", scope: !4, file: !8, type: !9)
!33 = !DILocation(line: 19, column: 53, scope: !4)
!34 = !DILocalVariable(name: "right", scope: !4, file: !8, type: !25)
!35 = !DILocation(line: 19, column: 24, scope: !4)
!36 = !DILocalVariable(name: "right", scope: !4, file: !8, type: !28)
!37 = !DILocalVariable(name: "right", scope: !4, file: !8, type: !30)
!38 = !DILocalVariable(name: "left", scope: !4, file: !8, type: !19)
!39 = !DILocalVariable(name: "right", scope: !4, file: !8, type: !19)
!40 = !DILocalVariable(name: "right", scope: !4, file: !8, type: !41)
!41 = !DIBasicType(name: "vector", size: 16, encoding: DW_ATE_float)
!42 = !DILocalVariable(name: "total", scope: !4, file: !8, type: !28)
!43 = !DILocation(line: 20, column: 36, scope: !4)
!44 = !DILocalVariable(name: "total", scope: !4, file: !8, type: !45)
!45 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!46 = !DILocalVariable(name: "total", scope: !4, file: !8, type: !47)
!47 = !DIBasicType(name: "vector", size: 256, encoding: DW_ATE_float)
!48 = !DILocalVariable(name: "total", scope: !4, file: !8, type: !25)
!49 = !DILocalVariable(name: "total", scope: !4, file: !8, type: !9)
!50 = !DILocalVariable(name: "total", scope: !4, file: !8, type: !19)
!51 = !DILocation(line: 15, column: 38, scope: !4)
!52 = !DILocation(line: 21, column: 17, scope: !4)
!53 = !DILocation(line: 21, column: 41, scope: !4)
!54 = !DILocation(line: 21, column: 59, scope: !4)
!55 = !DILocation(line: 21, column: 4, scope: !4)
