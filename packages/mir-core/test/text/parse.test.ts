import { inlineAsmGroups, InstructionFlag, NOT_TIED, RegisterFlag } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { mir, parse, parseFunction, print } from "../../../../tools/testing/mir.ts";
import { EVERY_FEATURE } from "./every-feature.ts";

const instructions = (text, options = {}) => parseFunction(text, options).blocks[0].instructions;
const operand = (text) => instructions(mir(`KILL ${text}`))[0].operands[0];

describe("operands", () => {
  test.for([
    ["-7", { kind: "immediate", value: -7 }],
    ["-0", { kind: "immediate", value: 0 }],
    ["9007199254740993", { kind: "immediate", value: 9007199254740993n }],
    ["18446744073709551615", { kind: "immediate", value: -1 }],
    ["i8 255", { kind: "typed-immediate", bits: 8, value: -1n }],
    ["float 0x3FF8000000000000", { kind: "float", type: "float", value: 1.5 }],
    ["half 0xH3C00", { kind: "float", type: "half", value: 0x3c00n }],
    ['&"a\\0Ab\\C3\\A9" - 8', { kind: "external", name: "a\nbé", offset: -8 }],
    ["target-flags(amdgpu-rel32-lo) @f + 4", { kind: "global", offset: 4, targetFlags: ["amdgpu-rel32-lo"] }],
    ["%subreg.sub1", { kind: "part", part: { offset: 2, width: 2 } }],
    [
      "undef %4.sub1:vreg_64",
      { kind: "virtual", register: 4, flags: RegisterFlag.Undef, part: { name: "sub1" } },
    ],
    ["_", { kind: "no-register" }],
    ["shufflemask(1, undef)", { kind: "shuffle-mask", elements: [1, undefined] }],
    [
      "def_cfa $sgpr32, -8",
      { kind: "call-frame", directive: "def_cfa", arguments: [{ name: "sgpr32" }, -8] },
    ],
  ])("%s", ([text, expected]) => expect(operand(text)).toMatchObject(expected));

  test("a custom mask preserves the units of the registers that it lists", () => {
    const fn = parseFunction(mir("KILL CustomRegMask($vgpr1,$sgpr2_sgpr3)"));
    const { preserved } = fn.blocks[0].instructions[0].operands[0].mask;
    const kept = ["vgpr0", "vgpr1", "sgpr3"].map((name) =>
      preserved.hasAll(fn.target.registers.register(name)),
    );
    expect(kept).toEqual([false, true, true]);
  });

  test("equal operands and memory operands are shared", () => {
    const line = "KILL %0:vgpr_32, 5, implicit $exec :: (load (s32))";
    const { blocks } = parseFunction(mir(`${line}\n${line}`));
    const [first, second] = blocks[0].instructions;
    first.operands.forEach((each, index) => expect(second.operands[index]).toBe(each));
    expect(second.memory).toBe(first.memory);
  });

  test("the same text is a definition before the '=' and a use after it", () => {
    const [, { operands }] = instructions(mir("KILL $vgpr0, $vgpr1\n$vgpr0, $vgpr1 = KILL $vgpr0, $vgpr1"));
    expect(operands.map(({ flags }) => flags)).toEqual([RegisterFlag.Def, RegisterFlag.Def, 0, 0]);
  });

  test("what the opcode declares is neither repeated nor lost", () => {
    const [mac, mqsad] = instructions(
      mir(`$vgpr0 = V_MAC_F32_e32 $vgpr1, $vgpr2, $vgpr0(tied-def 0), implicit $mode, implicit $exec
$vgpr0_vgpr1 = V_MQSAD_PK_U16_U8_e64 $vgpr2_vgpr3, $vgpr4, $vgpr6_vgpr7, 0, implicit $exec`),
    );
    expect(mac.operands[3].tiedTo).toBe(NOT_TIED);
    expect(mqsad.operands[0].flags).toBe(RegisterFlag.Def | RegisterFlag.EarlyClobber);
  });

  test.for(["$vcc", "$vcc_lo"])("in wave32, implicit %s is vcc_lo", (name) => {
    const [{ operands }] = instructions(mir(`S_CBRANCH_VCCZ %bb.0, implicit ${name}`), { cpu: "gfx1200" });
    expect(operands[1].register.name).toBe("vcc_lo");
  });

  test("inline assembly falls into groups", () => {
    const [asm] = instructions(
      mir('INLINEASM &"", 1, 196618, def $vgpr0, 2147483657, $vgpr0(tied-def 3), 13, 7'),
    );
    expect(inlineAsmGroups(asm)).toMatchObject([
      { index: 2, count: 1, kind: "regdef", classId: 2 },
      { index: 4, count: 1, kind: "reguse", tiedToGroup: 0, classId: undefined },
      { index: 6, count: 1, kind: "imm" },
    ]);
  });

  test("a memory operand knows its size, and the alignment of its base", () => {
    const [{ memory }] = instructions(
      mir("KILL :: (volatile load acquire (<3 x p5>) from got + 4, addrspace 4)"),
    );
    expect(memory).toMatchObject([
      {
        loads: true,
        stores: false,
        flags: ["volatile"],
        atomicity: { ordering: "acquire" },
        type: { bits: 32, addressSpace: 5, elements: 3 },
        pointer: { kind: "area", area: "got" },
        offset: 4,
        baseAlignment: 16,
        addressSpace: 4,
      },
    ]);
  });
});

describe("functions", () => {
  test("successors are implied by branches and by falling through", () => {
    const { blocks } = parseFunction(`
name: f
body: |
  bb.0:
    S_CBRANCH_SCC1 %bb.9, implicit $scc
  bb.4:
    S_BRANCH %bb.0
  bb.5:
    successors:
  bb.9:
    S_ENDPGM 0
`);
    expect(blocks.map(({ successors }) => successors.map(({ block }) => block))).toEqual([
      [9, 4],
      [0],
      [],
      [],
    ]);
  });

  test("weights become probabilities", () => {
    const { blocks } = parseFunction(`${mir("successors: %bb.0(1), %bb.1(3)")}  bb.1:\n`);
    expect(blocks[0].successors.map(({ probability }) => probability)).toEqual([0x20000000, 0x60000000]);
  });

  test("instructions know their bundle and their line", () => {
    const all = instructions(mir("BUNDLE {\n  S_NOP 0\n\n  S_NOP 1\n}\n; note\nS_NOP 2"));
    expect(all.map(({ flags }) => flags === InstructionFlag.InsideBundle)).toEqual([
      false,
      true,
      true,
      false,
    ]);
    expect(all.map(({ line }) => line)).toEqual([4, 5, 7, 10]);
  });

  test("a named register takes a number that no other has", () => {
    const fn = parseFunction(mir("%a:vgpr_32 = IMPLICIT_DEF\n%0:sreg_32 = COPY %a\n%1:vgpr_32 = COPY %0"));
    expect(fn.virtualRegisters.map((each) => [each.name, each.class.name])).toEqual([
      [undefined, "sreg_32"],
      [undefined, "vgpr_32"],
      ["a", "vgpr_32"],
    ]);
  });

  test("a register list may mix llc's layout with any other", () => {
    const header = `registers:
  - { id: 0, class: vgpr_32, preferred-register: '%2', flags: [  ] }
  - id: 1
    class: sreg_32
  - { id: 2, class: vgpr_32, preferred-register: '', flags: [ WWM_REG ] }
  - { id: 3, class: vgpr_32, preferred-register: '$vgpr1' }
`;
    expect(parseFunction(mir("", header)).virtualRegisters).toMatchObject([
      { preferred: 2 },
      { class: { name: "sreg_32" } },
      { flags: ["WWM_REG"] },
      { preferred: { name: "vgpr1" } },
    ]);
  });

  test("properties that the text leaves out follow from the body", () => {
    const { properties } = parseFunction(
      mir("undef %0.sub0:vreg_64 = IMPLICIT_DEF\nFAKE_USE %0", "noPhis: false\n"),
    );
    expect(properties).toMatchObject({ noPhis: false, isSSA: false, noVRegs: false, hasFakeUses: true });
  });

  test("a call carries its call site", () => {
    const [call] = parseFunction(EVERY_FEATURE).blocks[1].instructions;
    expect(call.extras.callSite.fwdArgRegs.map(({ reg }) => reg.name)).toEqual(["vgpr0", "vgpr1"]);
  });

  test("a function's attributes choose its CPU, and the options' features come last", () => {
    const text = `--- |
  target triple = "amdgcn-amd-amdpal"
  define void @own() "target-cpu"="gfx1100" "target-features"="+cumode,+real-true16" { ret void }
  define void @plain() { ret void }
# A comment is not part of the IR.
---
name: own
---
name: plain
`;
    const [own, plain] = parse(text, { cpu: "gfx1200", features: "-cumode" }).functions.map(
      ({ target }) => target,
    );
    expect([own.cpu, plain.cpu, own.triple]).toEqual(["gfx1100", "gfx1200", "amdgcn-amd-amdpal"]);
    expect([own.has("cumode"), own.has("real-true16")]).toEqual([false, true]);
  });
});

describe("the ways that people save and type a file", () => {
  const clean = `---\n${mir("liveins: $vgpr0\n$vgpr1 = V_MOV_B32_e32 $vgpr0, implicit $exec\nS_ENDPGM 0", "tracksRegLiveness: true\n")}...\n`;

  test.for([
    ["a byte order mark", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["no markers and no last line break", clean.slice("---\n".length, -"\n...\n".length)],
    ["tabs", clean.replace(/^ {4}/gm, "\t").replace(", ", ",\t")],
    ["trailing blanks", clean.replaceAll("\n", "  \n")],
    ["capital registers", clean.replace("$vgpr1", "$VGPR1")],
    ["comments", `# RUN\n${clean.replace("    S_END", "# a\n    # b\n    ; c\n    /* d */ S_END")}# end\n`],
    ["an indented document", clean.replace(/^(?![-.]{3})(?=.)/gm, "  ")],
    ["a key after the body", clean.replace("name: f\n", "").replace("...", "name: f")],
  ])("%s", ([, text]) => expect(print(parse(text))).toBe(print(parse(clean))));
});
