// zig build-obj zig.zig -target amdgcn-amdhsa -mcpu gfx1100 -O ReleaseSmall -fstrip -fno-emit-bin -femit-llvm-bc=zig.bc
export fn k(p: *addrspace(.global) u32) callconv(.kernel) void {
    if (p.* == 0) @trap();
    p.* = @workItemId(0);
}
