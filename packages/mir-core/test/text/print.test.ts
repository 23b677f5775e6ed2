import { amdgpuDialect as dialect } from "@wavesmith/amdgpu-machine";
import { instruction, printMirChunks, stackAccess, stackSlot, virtual } from "@wavesmith/mir-core";
import { RegisterSet } from "@wavesmith/register-info";
import { expect, test } from "vitest";
import { bodyOf, mir, parse, parseFunction, print, withFunction } from "../../../../tools/testing/mir.ts";
import { EVERY_FEATURE } from "./every-feature.ts";

const reprint = (line, options = {}) => bodyOf(print(parse(mir(line), options))).replace(/^bb.0:\n/, "");

function withInstructions(module, instructions) {
  const [fn] = module.functions;
  return withFunction(module, { ...fn, blocks: [{ ...fn.blocks[0], instructions }] });
}

test.for([false, true])("printing what was printed changes nothing (simplify: %s)", (simplify) => {
  const once = print(parse(EVERY_FEATURE, { cpu: "gfx1200" }), simplify);
  expect(print(parse(once, { cpu: "gfx1200" }), simplify)).toBe(once);
});

test("simplifying loses nothing", () => {
  const module = parse(EVERY_FEATURE);
  expect(print(parse(print(module, true)))).toBe(print(module));
});

test.for([
  "early-clobber renamable $vgpr0, dead $vcc = frame-setup nnan KILL killed $vgpr1, def $vgpr2, implicit-def dead $scc",
  "undef %0.sub0:vreg_64 = COPY undef %1:vgpr_32",
  'KILL &"a\\0A\\22\\\\\\FF\\C3\\A9" + 1, <mcsymbol .L1>, i1 true, lanemask(0x00000000000000C0)',
  "KILL float 1.500000e+00, double -0.000000e+00, float 0x3FB99999A0000000, double 0x7FF8000000000001",
  'KILL :: (load store syncscope("agent") acq_rel monotonic (s64) on got + 4, align 4, basealign 8, addrspace 1)',
  "KILL :: (load unknown-size, align 4), (store (s96) into unknown-address - 4, align 4)",
  "S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1",
  "INLINEASM &nop, 9 /* sideeffect mayload attdialect */, 10 /* regdef */, def $vgpr0, 2147483657 /* reguse tiedto:$0 */, $vgpr0(tied-def 3)",
  "BUNDLE {\nS_NOP 0\n}",
])("%s is printed as it was written", (line) => expect(reprint(line)).toBe(line));

test.for([
  ["S_DELAY_ALU 145", "S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_VALU_DEP_1"],
  ["KILL implicit $exec, 1", "KILL 1, implicit $exec"],
  ["KILL :: (load 8)", "KILL :: (load (s64))"],
  ["%0:_(s32) = G_ADD %0(s32), %0(s32)", "%0:_(s32) = G_ADD %0, %0"],
  ["KILL mmra !DIExpression()", "KILL"],
])("%s is printed as %s", ([line, expected]) => expect(reprint(line)).toBe(expected));

test("in wave32 an implicit vcc_lo is printed as llc reads it, and an explicit one as it is", () => {
  expect(reprint("KILL $vcc_lo, implicit killed $vcc_lo", { cpu: "gfx1200" })).toBe(
    "KILL $vcc_lo, implicit killed $vcc",
  );
});

test("successors are left out only where they are implied", () => {
  const text = (successors) =>
    `${mir(`${successors}\nS_CBRANCH_SCC1 %bb.0, implicit $scc`)}  bb.1:\n    S_ENDPGM 0\n`;
  const line = (successors, simplify) => /successors.*/.exec(print(parse(text(successors)), simplify))?.[0];
  expect(line("", false)).toBe("successors: %bb.0(0x40000000), %bb.1(0x40000000)");
  expect(line("", true)).toBeUndefined();
  expect(line("successors: %bb.1, %bb.0", true)).toBe("successors: %bb.1, %bb.0");
  expect(line("successors: %bb.0(3), %bb.1(1)", true)).toBe(
    "successors: %bb.0(0x60000000), %bb.1(0x20000000)",
  );
});

test("registers are listed in the order in which llc would number them", () => {
  const ids = (body) => [...print(parse(mir(body))).matchAll(/id: (\d+)/g)].map(([, id]) => Number(id));
  expect(ids("%5:vgpr_32 = COPY undef %3:vgpr_32")).toEqual([5, 3]);
  expect(ids("%5:vgpr_32 = COPY undef %a:vgpr_32\n%3:vgpr_32 = COPY %5")).toEqual([5]);
});

test("a mask that a pass makes reads back as the same set", () => {
  const module = parse(mir(""));
  const { registers } = module.functions[0].target;
  const preserved = new RegisterSet(
    registers.unitCount,
    ["sgpr4_sgpr5", "vgpr7_lo16", "agpr1"].map((name) => registers.register(name)),
  );
  const text = print(
    withInstructions(module, [instruction("KILL", [{ kind: "register-mask", mask: { preserved } }])]),
  );
  expect(parseFunction(text).blocks[0].instructions[0].operands[0].mask.preserved.units()).toEqual(
    preserved.units(),
  );
  expect(print(parse(text))).toBe(text);
});

test("a stack access that a pass makes is printed with its alignment", () => {
  const module = parse(mir("", "stack:\n  - { id: 2, size: 16 }\n"));
  const memory = stackAccess({
    access: "store",
    slot: stackSlot(2),
    offset: 4,
    bytes: 8,
    alignment: 16,
    addressSpace: 5,
  });
  expect(print(withInstructions(module, [instruction("KILL", [], [memory])]))).toContain(
    "KILL :: (store (s64) into %stack.2 + 4, align 4, basealign 16, addrspace 5)",
  );
});

test("a property that a pass has made false is not claimed", () => {
  const module = parse(mir("%0:vgpr_32 = IMPLICIT_DEF"));
  const [definition] = module.functions[0].blocks[0].instructions;
  expect(print(module)).toMatch(/isSSA: +true/);
  expect(print(withInstructions(module, [definition, definition]))).toMatch(/isSSA: +false/);
});

test("once no virtual register is left, none is listed", () => {
  const module = parse(
    mir("%0:vgpr_32 = COPY $vgpr0", "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%0' }\n"),
  );
  const [fn] = withInstructions(module, []).functions;
  const text = print(withFunction(module, { ...fn, properties: { ...fn.properties, noVRegs: true } }));
  expect(text).toContain("registers:       []\nliveins:\n  - { reg: '$vgpr0', virtual-reg: '' }");
});

test("an operand without its register is a bug, not output", () => {
  expect(() => print(withInstructions(parse(mir("")), [instruction("KILL", [virtual(3)])]))).toThrow("%3");
});

test.for(["a: b", "it's", "true", "12", "x\n---\ny", "é\u0085", "a,b", " a"])(
  "the name %j stays a name",
  (name) => {
    const module = parse(mir(""));
    expect(parseFunction(print(withFunction(module, { ...module.functions[0], name }))).name).toBe(name);
  },
);

test("a long function comes in short chunks", () => {
  const module = parse(mir("S_NOP 0\n".repeat(20_000)));
  const chunks = [...printMirChunks(module, { dialect })];
  expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(50_000);
  expect(chunks.join("").match(/S_NOP/g)).toHaveLength(20_000);
});
