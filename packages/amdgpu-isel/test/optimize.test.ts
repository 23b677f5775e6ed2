import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { selectModule } from "../src/index.ts";
import { CPUS, evaluate } from "./support/evaluate.ts";

const TRIPLE = "amdgcn-amd-amdhsa";

function instructions(cpu: string, text: string) {
  const [fn] = selectModule(text, { triple: TRIPLE, cpu }).functions;
  return fn.blocks.flatMap((block) => block.instructions);
}

function opcodes(cpu: string, text: string) {
  return instructions(cpu, text).map(({ opcode }) => opcode);
}

function expectValue(cpu: string, type: string, code: string, [a, b]: [bigint, bigint], value: bigint) {
  expect(evaluate(cpu, { type, code }, [[a, b]])).toEqual([[value], [value]]);
}

const early = (type: string, value: number) => `
  br label %body
body:
  %k = phi ${type} [ ${value}, %0 ]`;

/** The branch is decided only once values have been numbered, which is after the last simplification. */
const late = (type: string, value: number) => `
  %x = mul ${type} %a, %b
  %y = mul ${type} %a, %b
  %same = icmp eq ${type} %x, %y
  br i1 %same, label %body, label %other
other:
  br label %body
body:
  %k = phi ${type} [ ${value}, %0 ], [ %b, %other ]`;

describe.each([
  ["before values are numbered", early],
  ["after values are numbered", late],
])("a constant that is found %s", (_, constant) => {
  it.each([
    ["shifts by nothing", "i32", 0, "%t = shl i32 %a, %k\n%r = lshr i32 %t, %k", 0x87654321n],
    [
      "shifts by more than the width, under a mask",
      "i32",
      36,
      "%n = and i32 %k, 31\n%t = lshr i32 %a, %n\n%r = and i32 %t, 255",
      0x32n,
    ],
    [
      "masks everything",
      "i32",
      0,
      "%t = and i32 %a, %k\n%c = icmp eq i32 %t, 0\n%r = select i1 %c, i32 %a, i32 %b",
      0x87654321n,
    ],
    [
      "is a negative amount of a wide shift",
      "i64",
      -24,
      "%n = and i64 %k, 63\n%w = and i64 %a, 255\n%t = shl i64 %w, %n\n%r = add i64 %t, %b",
      (0x21n << 40n) + 5n,
    ],
  ])("%s", (_, type, value, code, expected) => {
    expectValue("gfx1200", type, `${constant(type, value)}\n${code}`, [0x87654321n, 5n], expected);
  });
});

it("does not take a packed product for a stride", () => {
  const code = `
    %va = bitcast i32 %a to <2 x i16>
    %vb = bitcast i32 %b to <2 x i16>
    %next = add i32 %a, 1
    %vn = bitcast i32 %next to <2 x i16>
    %p = mul <2 x i16> %va, %vb
    %q = mul <2 x i16> %vn, %vb
    %ip = bitcast <2 x i16> %p to i32
    %iq = bitcast <2 x i16> %q to i32
    %s = add i32 %ip, %b
    %t = add i32 %iq, %b
    %r = sub i32 %t, %s`;
  expectValue("gfx1200", "i32", code, [0x20003n, 0x50007n], 7n);
});

it.each(CPUS)("takes a pair of halves whose bits are a small negative integer on %s", (cpu) => {
  const code = `
    %v = bitcast i32 %a to <2 x half>
    %m = call <2 x half> @llvm.minnum(<2 x half> %v, <2 x half> splat (half 0xHFFFF))
    %r = bitcast <2 x half> %m to i32`;
  expectValue(cpu, "i32", code, [0x3c004000n, 0n], 0x3c004000n);
});

it("gives the second result of a shared instruction to both arms of a branch", () => {
  const scale = "call { float, i1 } @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 true)";
  const text = `define float @f(float %a, float %b, i1 %c) {
    %s = ${scale}
    %x = extractvalue { float, i1 } %s, 0
    br i1 %c, label %left, label %right
  left:
    %l = ${scale}
    %lc = extractvalue { float, i1 } %l, 1
    %lr = select i1 %lc, float %x, float %a
    ret float %lr
  right:
    %r = ${scale}
    %rc = extractvalue { float, i1 } %r, 1
    %rr = select i1 %rc, float %x, float %b
    ret float %rr
  }`;
  const code = instructions("gfx1200", text);
  const scales = code.filter(({ opcode }) => opcode.startsWith("V_DIV_SCALE"));
  const masks = code
    .filter(({ opcode }) => opcode.startsWith("V_CNDMASK"))
    .map(({ operands }) => operands[5]);
  expect(scales).toHaveLength(1);
  const [, flag] = scales[0].operands;
  const register = flag.kind === "virtual" ? flag.register : -1;
  expect(masks).toMatchObject([{ register }, { register }]);
});

it("reads one undefined value twice without crowding the constant bus", () => {
  const text = `define float @f(float %x) {
    %r = call float @llvm.fma.f32(float undef, float %x, float undef)
    ret float %r
  }`;
  const code = instructions("gfx900", text).filter(({ opcode }) => opcode !== "COPY");
  expect(code.map(({ opcode }) => opcode)).toEqual(["V_FMA_F32_e64", "SI_RETURN"]);
});

it("freezes a value of which only a part is undefined", () => {
  const text = `define i64 @f(i32 %a) {
    %v = insertelement <2 x i32> poison, i32 %a, i32 0
    %w = bitcast <2 x i32> %v to i64
    %r = freeze i64 %w
    ret i64 %r
  }`;
  expect(opcodes("gfx1200", text)).not.toContain("IMPLICIT_DEF");
});

it("loads past the scalar cache once an atomic has heard from another wave", () => {
  const text = `define amdgpu_kernel void @f(ptr addrspace(1) noalias %flag, ptr addrspace(1) noalias %data) {
    %seen = atomicrmw or ptr addrspace(1) %flag, i32 0 acquire
    %x = load i32, ptr addrspace(1) %data
    %y = add i32 %x, %seen
    store i32 %y, ptr addrspace(1) %data
    ret void
  }`;
  expect(opcodes("gfx1200", text)).toContain("GLOBAL_LOAD_DWORD_SADDR");
});

it("shares constants alike with and without source variables", () => {
  const steps = Array.from({ length: 40 }, (_, step) => step);
  const text = (isDescribed: boolean) => `define i32 @f(i32 %v0, ptr addrspace(3) %p) !dbg !1 {
    store volatile i32 7, ptr addrspace(3) %p
    ${steps
      .map((step) => {
        const record = `#dbg_value(i32 %v${step + 1}, !2, !DIExpression(), !3)`;
        return `%v${step + 1} = mul i32 %v${step}, %v${step}\n${isDescribed ? record : ""}`;
      })
      .join("\n")}
    store volatile i32 7, ptr addrspace(3) %p
    ret i32 %v${steps.length}
  }
  !1 = distinct !DISubprogram(name: "f")
  !2 = !DILocalVariable(name: "v", scope: !1)
  !3 = !DILocation(line: 1, scope: !1)`;
  const described = opcodes("gfx1200", text(true));
  expect(described).toContain("DBG_VALUE");
  expect(described.filter((each) => each !== "DBG_VALUE")).toEqual(opcodes("gfx1200", text(false)));
});

it("halts a wave that may pass over its trap", () => {
  const text = "define amdgpu_kernel void @f() {\ncall void @llvm.trap()\nunreachable\n}";
  const controls = (cpu: string) => opcodes(cpu, text).filter((each) => /TRAP|SENDMSG|HALT/.test(each));
  expect(controls("gfx1100")).toEqual(["S_TRAP", "S_SENDMSG_RTN_B32", "S_SENDMSG", "S_SETHALT"]);
  expect(controls("gfx1200")).toEqual(["S_TRAP"]);
});

it("lets the results of inline assembly use vcc", () => {
  const outputs = Array.from({ length: 8 }, (_, index) => index);
  const type = `{ ${outputs.map(() => "i32").join()} }`;
  const text = `define void @f() "amdgpu-num-sgpr"="16" {
    %all = call ${type} asm sideeffect "", "${outputs.map(() => "=s").join()}"()
    ${outputs.map((index) => `%v${index} = extractvalue ${type} %all, ${index}`).join("\n")}
    call void asm sideeffect "; $0 $1 $2 $3 $4 $5 $6 $7", "${outputs.map(() => "s").join()}"(${outputs.map((index) => `i32 %v${index}`).join()})
    ret void
  }`;
  expect(compile(text, { triple: TRIPLE, cpu: "gfx900" }).assembly()).toContain("vcc_hi");
});

it("computes once, before a loop, what two of its arms do not change", () => {
  const arm = (name: string, next: string) => `${name}:
    %${name}.on = load volatile i1, ptr addrspace(3) %p
    br i1 %${name}.on, label %${name}.do, label %${next}
  ${name}.do:
    %${name}.x = mul i32 %a, %b
    %${name}.y = xor i32 %${name}.x, %a
    store volatile i32 %${name}.y, ptr addrspace(3) %p
    br label %${next}`;
  const text = `define void @f(i32 %a, i32 %b, ptr addrspace(3) %p) {
    br label %first
  ${arm("first", "second")}
  ${arm("second", "latch")}
  latch:
    %again = load volatile i1, ptr addrspace(3) %p
    br i1 %again, label %first, label %done
  done:
    ret void
  }`;
  expect(opcodes("gfx900", text).filter((each) => /^V_(MUL_LO|XOR)/.test(each))).toHaveLength(2);
});

it.each(["0.0, float 1.0", "1.0, float 0.0"])("takes a median with %s for a clamp", (bounds) => {
  const text = `define float @f(float %a, float %b) {
    %sum = fadd float %a, %b
    %r = call float @llvm.amdgcn.fmed3.f32(float %sum, float ${bounds})
    ret float %r
  }`;
  expect(compile(text, { triple: TRIPLE, cpu: "gfx900" }).assembly()).toMatch(/v_add_f32.* clamp/);
});
