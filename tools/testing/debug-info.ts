/** A program with debug info, for the tests that write DWARF and those that read it. */
import { runLlvm } from "./llvm.ts";

/** The trap is three calls deep and in an inlined function. The clobbers make every function save registers. */
const NESTED_TRAP = `#define CLOBBER __asm volatile("" ::: "s40", "s48", "s49", "s64", "v40", "v41")
static inline __attribute__((always_inline)) void require(int holds) {
  if (!holds) __builtin_trap();
}
__attribute__((noinline)) static int third(global int *p, int n) {
  CLOBBER;
  require(p[n] != 7);
  return p[n + 1] * n;
}
__attribute__((noinline)) static int second(global int *p, int n) {
  volatile int local_copy[4] __attribute__((aligned(64))) = { n };
  CLOBBER;
  return third(p, n + 1) + local_copy[n & 3];
}
__attribute__((noinline)) static int first(global int *p, int n) {
  CLOBBER;
  int sum = second(p, n + 1);
  return sum * p[n];
}
kernel void nested(global int *p) {
  int id = __builtin_amdgcn_workitem_id_x();
  p[id] = first(p, id) + 1;
}
`;

export function nestedTrapIr(cpu: string, ...flags: readonly string[]): string {
  return debugIr("nested.cl", NESTED_TRAP, cpu, ...flags);
}

/** OpenCL compiled with `-O2 -g`, as if from a file of that name. */
export function debugIr(name: string, text: string, cpu: string, ...flags: readonly string[]): string {
  const target = ["-target", "amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-nogpulib"];
  const source = `#line 1 "${name}"\n${text}`;
  return runLlvm(
    "clang",
    [...target, "-x", "cl", "-O2", "-g", ...flags, "-S", "-emit-llvm", "-o", "-", "-"],
    source,
  );
}
