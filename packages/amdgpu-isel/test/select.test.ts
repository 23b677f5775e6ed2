import { describe, expect, it } from "vitest";
import { selectModule } from "../src/index.ts";

const NO_CODE = /^(COPY|REG_SEQUENCE|IMPLICIT_DEF|PHI|SI_RETURN|S_ENDPGM|S_BRANCH)$/;

function select(cpu: string, text: string) {
  const [fn] = selectModule(text, { triple: "amdgcn-amd-amdhsa", cpu }).functions;
  return fn.blocks.map(({ instructions }) => instructions.filter(({ opcode }) => !NO_CODE.test(opcode)));
}

function opcodes(cpu: string, text: string) {
  return select(cpu, text).flatMap((block) => block.map(({ opcode }) => opcode.replace(/_e(32|64)$/, "")));
}

const ofThree = (type: string, code: string, attribute = "") =>
  `define ${type} @f(${["a", "b", "c"].map((name) => `${type} ${attribute} %${name}`).join(", ")}) {\n${code}\nret ${type} %r\n}`;

describe("one instruction for several operations", () => {
  it.each([
    ["V_ADD3_U32", "i32", "%t = add i32 %a, %b\n%r = add i32 %c, %t"],
    ["V_LSHL_ADD_U32", "i32", "%t = mul i32 %a, 8\n%r = add i32 %t, %c"],
    ["V_BFE_U32", "i32", "%t = lshr i32 %a, 5\n%r = and i32 %t, 63"],
    ["V_BFI_B32", "i32", "%t = xor i32 %a, %b\n%u = and i32 %t, %c\n%r = xor i32 %u, %b"],
    [
      "V_MED3_I32",
      "i32",
      "%t = call i32 @llvm.smax.i32(i32 %a, i32 0)\n%r = call i32 @llvm.umin.i32(i32 %t, i32 9)",
    ],
    ["V_FMAC_F32", "float", "%t = fmul contract float %a, %b\n%r = fadd contract float %t, %c"],
    [
      "V_MUL_F32",
      "float",
      "%t = call float @llvm.fabs.f32(float %a)\n%u = fneg float %t\n%r = fmul float %u, %b",
    ],
  ])("%s", (opcode, type, code) => {
    expect(opcodes("gfx1200", ofThree(type, code))).toEqual([opcode]);
  });

  it("does not contract without leave", () => {
    const code = "%t = fmul float %a, %b\n%r = fadd contract float %t, %c";
    expect(opcodes("gfx1200", ofThree("float", code))).toEqual(["V_MUL_F32", "V_ADD_F32"]);
  });
});

describe("the scalar unit", () => {
  const sum = (type: string, op: string) => ofThree(type, `%r = ${op} ${type} %a, %b`, "inreg");

  it("computes uniform integers", () => {
    expect(opcodes("gfx900", sum("i32", "add"))).toEqual(["S_ADD_I32"]);
  });

  it("computes uniform floats where the CPU can", () => {
    expect(opcodes("gfx1200", sum("float", "fadd"))).toEqual(["S_ADD_F32"]);
    expect(opcodes("gfx900", sum("float", "fadd"))).toEqual(["V_ADD_F32"]);
  });

  it("loads global memory only until the kernel may have written it", () => {
    const text = `define amdgpu_kernel void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
      %x = load i32, ptr addrspace(1) %p
      store i32 %x, ptr addrspace(1) %q
      %y = load i32, ptr addrspace(1) %p
      store volatile i32 %y, ptr addrspace(1) %q
      ret void
    }`;
    const loads = opcodes("gfx1200", text).filter((each) => /LOAD_DWORD_/.test(each));
    expect(loads).toEqual(["S_LOAD_DWORD_IMM", "GLOBAL_LOAD_DWORD_SADDR"]);
  });

  const BARRIER = "call void @llvm.amdgcn.s.barrier()";
  const give = (pointer: string) => `store i32 1, ptr addrspace(1) ${pointer}`;
  const fence = (scope: string, order = "acquire") => `fence syncscope("${scope}") ${order}`;
  const count = (space: number, scope: string) =>
    `%n = atomicrmw add ptr addrspace(${space}) null, i32 1 syncscope("${scope}") acq_rel`;

  it.each([
    ["vector", `${give("%p")}\n${BARRIER}`, BARRIER],
    ["vector", `${give("%p")}\n${fence("workgroup", "release")}`, fence("workgroup")],
    ["vector", `${give("%p")}\n${fence("wavefront", "release")}`, fence("wavefront", "seq_cst")],
    ["vector", `${give("%p")}\n${fence("workgroup", "release")}`, count(3, "workgroup")],
    ["vector", `${fence("agent")}\n${BARRIER}`, BARRIER],
    ["vector", "call void @other()", BARRIER],
    ["vector", "", "call void @other()"],
    ["vector", "", fence("agent")],
    ["vector", "", fence("one-as")],
    ["vector", "", count(1, "agent")],
    ["scalar", give("%p"), ""],
    ["scalar", "", fence("agent", "release")],
    ["scalar", `${BARRIER}\n${give("%p")}`, `${BARRIER}\n${fence("workgroup")}`],
    ["scalar", `${give("%q")}\n${BARRIER}`, BARRIER],
  ])("takes a %s load if other waves do '%s' and this one '%s'", (unit, theirs, ours) => {
    const text = `declare void @other()
      define amdgpu_kernel void @f(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q, i1 %gives) {
        br i1 %gives, label %give, label %take
      give:
        ${theirs}
        ret void
      take:
        ${ours}
        %x = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
        store i32 %x, ptr addrspace(1) %q
        ret void
      }`;
    const isVector = opcodes("gfx1200", text).some((each) => each.startsWith("GLOBAL_LOAD"));
    expect(isVector ? "vector" : "scalar").toBe(unit);
  });
});

describe("addresses", () => {
  const neighbours = (flags: string) => `define i32 @f(ptr addrspace(1) %p, i32 %i) {
    %j = add ${flags} i32 %i, 3
    %pi = getelementptr i32, ptr addrspace(1) %p, i32 %i
    %pj = getelementptr i32, ptr addrspace(1) %p, i32 %j
    %x = load i32, ptr addrspace(1) %pi
    %y = load i32, ptr addrspace(1) %pj
    %r = xor i32 %x, %y
    ret i32 %r
  }`;
  const offsets = (text: string) =>
    select("gfx1200", text)[0].flatMap(({ opcode, operands: [, , offset] }) =>
      opcode === "GLOBAL_LOAD_DWORD" && offset.kind === "immediate" ? offset.value : [],
    );

  it("share a base where the index cannot wrap", () => {
    expect(offsets(neighbours("nsw"))).toEqual([0, 12]);
    expect(opcodes("gfx1200", neighbours("nsw")).filter((each) => each.startsWith("V_MAD"))).toHaveLength(1);
  });

  it("choose the high dword where it can", () => {
    expect(offsets(neighbours(""))).toEqual([0, 12]);
    expect(opcodes("gfx1200", neighbours(""))).toContain("V_CNDMASK_B32");
    expect(opcodes("gfx1200", neighbours("nsw"))).not.toContain("V_CNDMASK_B32");
  });
});

it("computes a divisor's reciprocal before the loop that divides by it", () => {
  const text = `define i32 @f(i32 %d, i32 inreg %n) {
  entry:
    br label %loop
  loop:
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
    %q = udiv i32 %i, %d
    %more = add i32 %sum, %q
    %next = add i32 %i, 1
    %done = icmp eq i32 %next, %n
    br i1 %done, label %exit, label %loop
  exit:
    ret i32 %more
  }`;
  const withReciprocal = select("gfx900", text).map((block) =>
    block.some(({ opcode }) => opcode.startsWith("V_RCP")),
  );
  expect(withReciprocal.indexOf(true)).toBe(0);
  expect(withReciprocal.lastIndexOf(true)).toBe(0);
});

describe("a direct call", () => {
  const call = (stated: string[], declared = "i8 signext, i32 inreg, ptr addrspace(5) byval(i32)") =>
    select(
      "gfx1100",
      `declare void @g(${declared})
define void @f(i8 %x, ptr addrspace(5) %p) {
call void @g(i8 ${stated[0]} %x, i32 ${stated[1]} 77, ptr addrspace(5) ${stated[2]} %p)
ret void
}`,
    ).flatMap((block) => block.map(({ opcode }) => opcode));

  it("passes its arguments as the callee declares them", () => {
    const code = call(["", "", ""]);
    expect(code).toEqual(call(["signext", "inreg", "byval(i32)"]));
    expect(code).toEqual(expect.arrayContaining(["V_BFE_I32_e64", "SCRATCH_STORE_DWORD_SADDR"]));
  });

  it("takes nothing from a callee of another type", () => {
    expect(call(["", "", ""], "i8 signext")).not.toContain("V_BFE_I32_e64");
  });
});

it.each([
  ["i1 true", 1],
  ["i8 255", -1],
])("inline assembly writes the immediate %s as %i", (operand, value) => {
  const text = `define void @f() {\ncall void asm sideeffect "s_nop $0", "i"(${operand})\nret void\n}`;
  const [[assembly]] = select("gfx1100", text);
  expect(assembly.operands.at(-1)).toMatchObject({ kind: "immediate", value });
});

it("embeds the IR without its comments", () => {
  const text = '; a "quote\n@s = constant [3 x i8] c"a;\n" ; and; "more"\n@"t;" = global i8 0 ; end';
  expect(selectModule(text, { triple: "amdgcn-amd-amdhsa", cpu: "gfx900" }).irText).toBe(
    '\n@s = constant [3 x i8] c"a;\n" \n@"t;" = global i8 0 ',
  );
});
