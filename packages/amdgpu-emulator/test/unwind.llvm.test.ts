/** Our call-frame information, read by the unwinder before every instruction of a run. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { debugIr, nestedTrapIr } from "../../../tools/testing/debug-info.ts";
import { loadCodeObject } from "../src/index.ts";
import { unwindEverywhere } from "./every-instruction.ts";

/** Calls through pointers keep return addresses in the lanes of VGPRs, which the callees save for only some lanes. */
const INDIRECT = `#define NOINLINE __attribute__((noinline))
#define CLOBBER __asm volatile("v_mov_b32 v40, 1\\nv_mov_b32 v41, 2\\ns_mov_b32 s48, 3" ::: "v40", "v41", "s48")
NOINLINE int leaf(int n) { CLOBBER; return n * 3; }
NOINLINE int tail(int n) { return leaf(n + 1); }
NOINLINE int dynamic(int n) {
  volatile int *p = __builtin_alloca(4 * n + 4);
  int (*volatile callee)(int) = tail;
  p[n] = n;
  return callee(n) + p[n];
}
NOINLINE int aligned(int n) {
  volatile int own[4] __attribute__((aligned(128))) = { n };
  int (*volatile callee)(int) = dynamic;
  CLOBBER;
  return callee(n) + own[0];
}
NOINLINE int recursive(int n, int depth) { return depth ? recursive(n, depth - 1) ^ aligned(n) : n; }
__attribute__((amdgpu_kernel)) void nested(int *p) {
  int id = __builtin_amdgcn_workitem_id_x();
  if (id > 0) p[id] = recursive(id, 2);
}`;

function unwound(ir: string, cpu: string) {
  const bytes = compile(ir, { cpu }).codeObject();
  const launch = { grid: [1], block: [3], arguments: [new Int32Array(16)] };
  const { wrong, lost, deepest } = unwindEverywhere(bytes, () =>
    loadCodeObject(bytes).launch("nested", launch),
  );
  return { wrong: [...wrong], lost: [...lost], deepest };
}

describe.each([
  ["gfx900", "-O2"],
  ["gfx942", "-O0"],
  ["gfx90a", "-O2"],
  ["gfx1030", "-O0"],
  ["gfx1200", "-O2"],
])("on %s with %s", (cpu, level) => {
  test("direct calls give every caller's registers", () => {
    const { wrong, lost, deepest } = unwound(nestedTrapIr(cpu, level), cpu);
    expect({ wrong, lost }).toEqual({ wrong: [], lost: [] });
    expect(deepest).toBeGreaterThanOrEqual(3);
  });

  test("so do recursion, indirect calls, tail calls and dynamic stacks", () => {
    const { wrong, lost, deepest } = unwound(debugIr("indirect.c", INDIRECT, cpu, level, "-x", "c"), cpu);
    expect({ wrong, lost }).toEqual({ wrong: [], lost: [] });
    expect(deepest).toBeGreaterThanOrEqual(5);
  });
});
