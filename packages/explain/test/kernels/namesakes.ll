; Its two source files have one name, in different folders.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @first(ptr addrspace(1) %out) #0 !dbg !5 {
  store i32 1, ptr addrspace(1) %out, !dbg !7
  ret void, !dbg !7
}

define amdgpu_kernel void @second(ptr addrspace(1) %out) #0 !dbg !6 {
  store i32 2, ptr addrspace(1) %out, !dbg !8
  ret void, !dbg !8
}

attributes #0 = { "target-cpu"="gfx942" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "kernel.c", directory: "/one")
!3 = !DIFile(filename: "kernel.c", directory: "/two")
!4 = !DISubroutineType(types: !{})
!5 = distinct !DISubprogram(name: "first", file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "second", file: !3, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 1, column: 1, scope: !5)
!8 = !DILocation(line: 1, column: 1, scope: !6)
