import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile, CompileError } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { readExample } from "../../../../tools/examples/build.ts";
import { fileSection, FileType, SectionType, writeElf } from "../../src/object/elf/format.ts";
import { withVersion } from "./modules.ts";

/** The kernel `k(out)`, which has `out` in s[2:3] and 0 in v0 when its code starts. */
function build(ir: string, code: string[] = [], { info = "", ...options } = {}) {
  const text = `--- |
  define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-no-implicitarg-ptr" { ret void }
  ${ir.replaceAll("\n", "\n  ")}
...
---
name: k
tracksRegLiveness: true
machineFunctionInfo: { ${info} isEntryFunction: true, argumentInfo: { kernargSegmentPtr: { reg: '$sgpr0_sgpr1' } } }
body: |
  bb.0:
    liveins: $sgpr0_sgpr1
    $sgpr2_sgpr3 = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 0, 0
    $vgpr0 = V_MOV_B32_e32 0, implicit $exec
    ${code.join("\n    ")}
    S_ENDPGM 0
`;
  return compile(text, {
    cpu: "gfx942",
    triple: "amdgcn-amd-amdhsa",
    passes: { startAfter: "prologepilog" },
    ...options,
  });
}

const addressOf = (name: string, kind = "rel32") =>
  `$sgpr4_sgpr5 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-${kind}-lo) @${name}, target-flags(amdgpu-${kind}-hi) @${name}, implicit-def $scc`;
const FOLLOW = "$sgpr4_sgpr5 = S_LOAD_DWORDX2_IMM $sgpr4_sgpr5, 0, 0";
const STORE =
  "GLOBAL_STORE_DWORD_SADDR $vgpr0, $vgpr1, $sgpr2_sgpr3, 0, 0, implicit $exec :: (store (s32), addrspace 1)";
const assembly = (text: string, ...operands: string[]) => [`INLINEASM &"${text}", 1`, ...operands].join(", ");

function stored(ir: string, code: string[]) {
  const out = new Int32Array(1);
  const bytes = build(ir, [...code, STORE]).codeObject();
  loadCodeObject(bytes).launch("k", { grid: 1, block: 1, arguments: [out] });
  return out[0];
}

describe("a kernel finds its data", () => {
  const data = `
@table = private addrspace(4) constant [3 x i32] [i32 10, i32 20, i32 30]
@near = internal addrspace(4) constant ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @table, i64 1)
@open = addrspace(1) global [2 x i32] [i32 40, i32 50], align 8192
@far = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @open, i64 1)
@last = hidden alias i32, getelementptr (i32, ptr addrspace(4) @middle, i64 1)
@middle = internal alias i32, getelementptr (i32, ptr addrspace(4) @table, i64 1)
@zeros = internal addrspace(1) global [100000 x i32] zeroinitializer`;

  test.each([
    ["by its distance", [addressOf("table")], 10],
    ["through a pointer", [addressOf("near"), FOLLOW], 20],
    ["through two aliases", [addressOf("last")], 30],
    ["through the offset table", [addressOf("open", "gotprel32"), FOLLOW], 40],
    ["through the table and a pointer", [addressOf("far", "gotprel32"), FOLLOW, FOLLOW], 50],
    ["where the file holds nothing", [addressOf("zeros")], 0],
  ])("%s", (_, code, expected) => {
    const load = ["$sgpr4 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0", "$vgpr1 = COPY $sgpr4"];
    expect(stored(data, [...code, ...load])).toBe(expected);
  });
});

test("inline assembly runs, with its operands in place", () => {
  const text = "v_mov_b32 $0, ${1:n} ; costs $$1\\0Av_add_u32 ${0}, $(2$|3$), $0";
  expect(stored("", [assembly(text, "10, def $vgpr1", "13, 100")])).toBe(-98);
});

test("a symbol that the loader may supply need not be defined", () => {
  const result = build("@x = external addrspace(1) global i32", [addressOf("x", "gotprel32")]);
  expect(result.codeObject().length).toBeGreaterThan(0);
});

test("the target id has the settings", () => {
  expect(build("", [], { features: "-xnack,+sramecc" }).assembly()).toContain(
    '"amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-"',
  );
});

test("the metadata counts the spills that the report does", () => {
  const result = compile(readExample("moments.mir"));
  const [{ spills }] = result.reports();
  expect(spills.scratch).toBeGreaterThan(0);
  expect(result.assembly()).toContain(`.vgpr_spill_count: ${spills.scratch}\n`);
});

const DECLARED = "@x = external hidden addrspace(1) global i32";

test.each([
  ["unsupported", /'x' is not defined/, () => build(DECLARED, [addressOf("x")])],
  ["unsupported", /'x' is not defined/, () => build(DECLARED, [addressOf("x", "gotprel32")])],
  [
    "unsupported",
    /in 32 bits/,
    () => build(DECLARED, ["$sgpr4 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @x"]),
  ],
  ["unsupported", /line 3: .*no initializer/, () => build("@x = addrspace(3) global i32 1")],
  ["unsupported", /two symbols .*'k.kd'/, () => build("@k.kd = addrspace(1) global i32 1")],
  ["unsupported", /line 3: .*control character/, () => build('@"a\\0Ab" = addrspace(1) global i32 1')],
  ["unsupported", /line 3: .*thread-local/, () => build("@x = thread_local addrspace(1) global i32 1")],
  [
    "unsupported",
    /not in the code object/,
    () => build("@x = alias i32, ptr addrspace(3) @y\n@y = addrspace(3) global i32 poison"),
  ],
  ["unsupported", /section '.rodata'/, () => build('@x = addrspace(1) global i32 1, section ".rodata"')],
  ["unsupported", /module asm/, () => build('module asm ".globl x"')],
  ["unsupported", /version 3/, () => build(withVersion("", 3))],
  ["unsupported", /gfx803/, () => build("", [], { cpu: "gfx803" })],
  ["unsupported", /HSA runtime only/, () => build("", [], { triple: "amdgcn-amd-amdpal" })],
  ["unsupported", /65540 bytes of LDS/, () => build("", [], { info: "ldsSize: 65540," })],
  ["unsupported", /line 14: '\$1' is no operand/, () => build("", [assembly("s_nop $1", "13, 0")])],
  ["unsupported", /line 14: '\$\(' is no operand/, () => build("", [assembly("$($|".repeat(20_000))])],
  ["unsupported", /line 14: /, () => build("", [assembly(".macro m")])],
])("%s: %s", (kind, message, make) => {
  const attempt = () => make().codeObject();
  expect(attempt).toThrow(message);
  expect(attempt).toThrow(expect.objectContaining({ kind, constructor: CompileError }));
});

test("inline assembly takes the first of its dialects", () => {
  const objectOf = (text: string) => build("", [assembly(text)]).codeObject();
  expect(objectOf("s_nop $(1$|2$|3$) ; $(a$$)$)")).toEqual(objectOf("s_nop 1"));
});

test("refuses more sections than ELF's header can count", () => {
  const section = fileSection({ name: "s", type: SectionType.Contents, flags: 0, alignment: 1 });
  const file = {
    identity: { targetId: "", version: 6, elfFlags: 0 },
    type: FileType.Relocatable,
    programHeaders: new Uint8Array(),
    sections: Array.from({ length: 65_278 }, () => section),
  };
  expect(() => writeElf(file)).toThrow(/65280 sections, and the limit is 65279/);
});
