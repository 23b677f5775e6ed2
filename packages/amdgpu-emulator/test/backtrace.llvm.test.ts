/** The source lines and backtraces of faults, from our code and from llc's. */
import { compile } from "@wavesmith/compiler";
import { expect, test, vi } from "vitest";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { debugIr, nestedTrapIr } from "../../../tools/testing/debug-info.ts";
import { Fault, loadCodeObject } from "../src/index.ts";
import { readDebugSections } from "../src/loader/sections.ts";
import { CallStack } from "../src/machine/call-stack.ts";

/** Only lane 3 meets the 7. */
function faultOf(codeObject: Uint8Array) {
  const data = new Int32Array(16).fill(7, 5, 6);
  try {
    loadCodeObject(codeObject).launch("nested", { grid: [1], block: [8], arguments: [data] });
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
  throw new Error("the kernel was not stopped");
}

const BACKTRACE =
  /\n  in require at nested.cl:3:15, inlined\n  in third at nested.cl:7:3\n  in second at nested.cl:13:10\n  in first at nested.cl:17:13\n  in \w*nested at nested.cl:22:11/;

test.each([
  ["gfx900", "-O2"],
  ["gfx942", "-O0"],
  ["gfx1030", "-O0"],
  ["gfx1200", "-O2"],
])("a trap three calls deep on %s with %s", (cpu, level) => {
  const ir = nestedTrapIr(cpu, level);
  const record = vi.spyOn(CallStack.prototype, "sites");
  expect(faultOf(compile(ir, { cpu }).codeObject()).message).toMatch(BACKTRACE);
  expect(record).not.toHaveBeenCalled();
  record.mockRestore();
  expect(faultOf(linkWithLld(llcObject(ir))).message).toMatch(BACKTRACE);
});

test("without debug info, the backtrace has symbols", () => {
  const { message } = faultOf(compile(nestedTrapIr("gfx900", "-g0"), { cpu: "gfx900" }).codeObject());
  expect(message).toMatch(/\n  in third\+0x\w+\n  in second\+0x\w+\n  in first\+0x\w+\n  in nested\+0x\w+$/);
});

test("a function that never returns, and so saves nothing, still has a backtrace", () => {
  const source = `__attribute__((noinline)) void fail(void) { __asm volatile("s_mov_b64 s[30:31], 0" ::: "s30", "s31"); __builtin_trap(); }
__attribute__((noinline)) int middle(int n) { if (n) fail(); return 1; }
kernel void nested(global int *p) { p[0] = middle(p[5]); }`;
  const { message } = faultOf(compile(debugIr("a.cl", source, "gfx900"), { cpu: "gfx900" }).codeObject());
  expect(message).toMatch(/in fail at a.cl:1.*\n  in middle at a.cl:2.*\n  in \w*nested at a.cl:3/);
});

test("damaged DWARF does not hide the fault", () => {
  const bytes = compile(nestedTrapIr("gfx900"), { cpu: "gfx900" }).codeObject();
  const sections = readDebugSections(bytes);
  for (const name of ["info", "abbrev", "line", "frame"]) {
    const section = sections.get(name) ?? new Uint8Array();
    expect(section.length).toBeGreaterThan(0);
    for (let at = 0; at < section.length; at += name === "frame" ? 13 : 3) {
      const intact = section[at];
      section[at] = at % 2 ? 0xff : 0;
      expect(faultOf(bytes).kind).toBe("trap");
      section[at] = intact;
    }
  }
});
