import { instruction } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { expect, test } from "vitest";
import { runLlvm } from "../../../../tools/testing/llvm.ts";
import { mir, parse, print, withFunction } from "../../../../tools/testing/mir.ts";
import { EVERY_FEATURE } from "./every-feature.ts";

const TRIPLE = "amdgcn-amd-amdhsa";
const llc = (cpu, flags, text) =>
  runLlvm("llc", [`-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, ...flags, "-o", "-"], text);

/** How llc understands a file. It lists machine metadata in no fixed order. */
const reading = (cpu, text) =>
  llc(cpu, ["-x", "mir", "-run-pass=none", "-emit-call-site-info"], text).replace(/^ {2}- '!.*\n/gm, "");

test.for([
  ["gfx1200", false],
  ["gfx1200", true],
  ["gfx908", false],
])(
  "on %s, llc reads our print of every construct as it reads the original (simplify: %s)",
  ([cpu, simplify]) => {
    const ours = print(parse(EVERY_FEATURE, { triple: TRIPLE, cpu }), simplify);
    expect(reading(cpu, ours)).toBe(reading(cpu, EVERY_FEATURE));
  },
);

const KERNEL = `
float helper(float x, int n);
kernel void scale(global float *out, int n) {
  float table[8];
  for (int i = 0; i < 8; i++) table[i] = helper(out[i], n);
  int sum;
  __asm__ volatile("v_add_u32 %0, %1, %0" : "=v"(sum) : "s"(n), "0"(n) : "vcc");
  if (table[n & 7] > 0.5f) out[sum] = table[sum & 7];
}`;

test.for([
  ["-stop-after=irtranslator", "-global-isel"],
  ["-stop-after=legalizer", "-global-isel"],
  ["-stop-after=finalize-isel"],
  ["-stop-before=greedy"],
  ["-stop-before=greedy", "-simplify-mir"],
  ["-stop-after=prologepilog"],
])("what llc writes for a kernel with debug info comes back byte for byte: %j", (flags) => {
  const clang = ["-target", TRIPLE, "-mcpu=gfx942", "-nogpulib", "-O2", "-g", "-fno-discard-value-names"];
  const ir = runLlvm("clang", [...clang, "-S", "-emit-llvm", "-x", "cl", "-", "-o", "-"], KERNEL);
  const theirs = llc("gfx942", flags, ir);
  const withoutSlot = (text) => text.replace(/^ {2}scavengeFI:.*\n/gm, "");
  expect(withoutSlot(print(parse(theirs), flags.includes("-simplify-mir")))).toBe(withoutSlot(theirs));
});

test("llc finds the emergency slot when stack ids have gaps", () => {
  const header = `stack:
  - { id: 3, size: 64 }
  - { id: 7, size: 4 }
machineFunctionInfo:
  scavengeFI: '%stack.7'
`;
  expect(reading("gfx942", print(parse(mir("S_ENDPGM 0", header))))).toContain("scavengeFI:      '%stack.1'");
});

test("llc's verifier sees what a mask made from units preserves", () => {
  const header = "tracksRegLiveness: true\n";
  const module = parse(mir("liveins: $vgpr0_vgpr1\nS_ENDPGM 0, implicit $vgpr0_vgpr1", header));
  const [fn] = module.functions;
  const { registers } = fn.target;
  const across = (name) => {
    const preserved = new RegisterSet(registers.unitCount, [registers.register(name)]);
    const call = instruction("KILL", [{ kind: "register-mask", mask: { preserved } }]);
    const blocks = [{ ...fn.blocks[0], instructions: [call, ...fn.blocks[0].instructions] }];
    return () => reading("gfx942", print(withFunction(module, { ...fn, blocks })));
  };
  expect(across("vgpr0_vgpr1")).not.toThrow();
  expect(across("vgpr2_vgpr3")).toThrow("undefined physical register");
});
