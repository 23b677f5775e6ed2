// zig.bc is made from this file by Zig 0.15, which has a bitcode writer of its own: zig build-obj zig.zig
// -target amdgcn-amdhsa -mcpu gfx900 -O ReleaseFast -fstrip -fno-emit-bin -femit-llvm-bc=zig.bc
export fn fill(out: [*]addrspace(.global) u32, value: u32) callconv(.kernel) void {
    out[@workItemId(0)] = value;
}
