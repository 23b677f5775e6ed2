import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { linkWithLld, llcObject } from "../../testing/code-objects.ts";
import { hipIr } from "../../testing/device-library.ts";
import { compareCodeObjects } from "../compare.ts";

const program = (cpu) => `
target triple = "amdgcn-amd-amdhsa"
@table = addrspace(1) global [2 x i32] [i32 1, i32 2]

define amdgpu_kernel void @scale(ptr addrspace(1) %out, ptr addrspace(1) %in, float %by) #0 {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %product = fmul float %x, %by
  %y = fadd float %product, 3.0
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %y, ptr addrspace(1) %to
  ret void
}
define <3 x i16> @returns(<3 x i16> %a, <32 x i32> %many) #0 {
  %last = extractelement <32 x i32> %many, i32 31
  %short = trunc i32 %last to i16
  %changed = xor i16 %short, 77
  %r = insertelement <3 x i16> %a, i16 %changed, i32 1
  ret <3 x i16> %r
}
define void @private(ptr addrspace(5) %p, float %f) #0 {
  %x = load i32, ptr addrspace(5) %p
  %y = add i32 %x, 1000
  store i32 %y, ptr addrspace(5) %p
  %q = getelementptr float, ptr addrspace(5) %p, i32 1
  %g = fmul float %f, %f
  store float %g, ptr addrspace(5) %q
  ret void
}
define amdgpu_kernel void @unsettled(ptr addrspace(1) %out, i32 %n) #0 {
  %slots = alloca [40 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %slots, i32 7
  %never = load volatile i32, ptr addrspace(5) %slot
  store i32 %never, ptr addrspace(1) %out
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store ptr addrspace(1) @table, ptr addrspace(1) %second
  store i32 55, ptr addrspace(1) @table
  ret void
}
define <2 x float> @partial(float %a, float %b) #0 {
  %r = insertelement <2 x float> poison, float %a, i32 0
  ret <2 x float> %r
}
define float @beyond(<4 x float> %v) #0 {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %past = add i32 %i, 4
  %r = extractelement <4 x float> %v, i32 %past
  ret float %r
}
attributes #0 = { "target-cpu"="${cpu}" }`;

const built = new Map();

function build(ir) {
  if (!built.has(ir)) built.set(ir, linkWithLld(llcObject(ir)));
  return built.get(ir);
}

describe.each(["gfx900", "gfx1200"])("on %s", (cpu) => {
  const ir = program(cpu);

  /** The details of the functions that differ once the IR is edited. */
  function differences(strictness, ...edits) {
    const edited = edits.reduce((text, [from, to]) => text.replace(from, to), ir);
    const verdicts = compareCodeObjects(ir, build(ir), build(edited), { strictness, buildReference: build });
    expect(
      verdicts
        .map(({ outcome }) => outcome)
        .filter((outcome) => outcome !== "same" && outcome !== "different"),
    ).toEqual([]);
    expect(verdicts).toHaveLength(6);
    return Object.fromEntries(
      verdicts.filter(({ outcome }) => outcome === "different").map(({ name, detail }) => [name, detail]),
    );
  }

  it("is not misled by memory that was never written, by poison, or by the program's addresses", () => {
    expect(
      differences(
        "exact",
        ["<2 x float> poison", "<2 x float> zeroinitializer"],
        ["%v, i32 %past", "%v, i32 2"],
        ["%slots, i32 7", "%slots, i32 9"],
        ["@table =", "@pad = addrspace(1) global i64 1\n@table ="],
      ),
    ).toEqual({});
  });

  it("catches a changed instruction wherever its result goes, even with a tolerance", () => {
    const found = differences(
      "tolerant",
      ["%product, 3.0", "%product, 3.25"],
      ["%short, 77", "%short, 76"],
      ["%x, 1000", "%x, 1001"],
      ["i32 55", "i32 56"],
    );
    expect(found.scale).toMatch(
      /byte 0 of argument 0.*\n {2}reference 0x\w+, stored by lane \d+ .*global_store.*\n {2}candidate 0x/,
    );
    expect(found.returns).toContain("the result in v0.h, lane 0 of wave 0");
    expect(found.private).toMatch(/byte 0 of argument 0, lane 0 of wave 0\n.*(scratch|buffer)_store/);
    expect(found.unsettled).toContain("byte 0 of @table");
  });

  it("tolerates a contraction only when asked to", () => {
    const contraction = [
      ["fmul float %x", "fmul contract float %x"],
      ["%product, 3.0", "%product, 0x4008000020000000"],
      ["fadd float", "fadd contract float"],
    ];
    expect(Object.keys(differences("exact", ...contraction))).toEqual(["scale"]);
    expect(differences("tolerant", ...contraction)).toEqual({});
  });
});

describe("with promises and undefined behaviour", () => {
  const ir = `target triple = "amdgcn-amd-amdhsa"
define i8 @bool(ptr addrspace(1) %p) #0 {
  %b = load i8, ptr addrspace(1) %p, !range !0
  %r = and i8 %b, -1
  ret i8 %r
}
define i32 @divides(i32 %x) #0 {
  %r = udiv i32 %x, 0
  ret i32 1
}
define amdgpu_kernel void @fat(ptr addrspace(7) %p, ptr addrspace(7) noalias %q) #0 {
  store i32 1000, ptr addrspace(7) %p
  store i32 2000, ptr addrspace(7) %q
  ret void
}
attributes #0 = { "target-cpu"="gfx1200" }
!0 = !{i8 0, i8 2}`;
  const judge = (candidate) =>
    compareCodeObjects(ir, build(ir), candidate, { strictness: "tolerant", buildReference: build });

  it("holds only defined results against the candidate", () => {
    const edited = ir.replace("%b, -1", "%b, 1").replace("ret i32 1", "ret i32 2").replace("2000", "2001");
    expect(judge(build(edited))).toMatchObject([
      { outcome: "same" },
      { outcome: "inconclusive", detail: "line 8 divides by zero or overflows a division" },
      { outcome: "different" },
    ]);
  });

  it("finds that we read a kernel's fat pointers as llc does", () => {
    expect(judge(compile(ir).codeObject())[2]).toMatchObject({ outcome: "same", hasEffect: true });
  });
});

it("compares what kernels print, their failed assertions and their blocks from malloc", () => {
  const source = `extern "C" {
__global__ void prints(int n) { printf("%d", n + 11); }
__global__ void asserts() { printf("%d", 12), fail(); }
__global__ void allocates(int **out) { *(out[threadId] = (int *)allocate(8)) = 13; }
}`;
  const ir = hipIr(source, "gfx942");
  const options = { strictness: "tolerant", only: /^(prints|asserts|allocates)$/, tries: 1 } as const;
  const judge = (candidate) => compareCodeObjects(ir, build(ir), candidate, options);
  expect(judge(compile(ir).codeObject())).toMatchObject(Array(3).fill({ outcome: "same", hasEffect: true }));
  expect(judge(build(hipIr(source.replace(/1[123]/g, "14"), "gfx942"))).map(({ detail }) => detail)).toEqual([
    expect.stringContaining("line 1 of what they print"),
    expect.stringContaining("line 1 of what they print"),
    expect.stringContaining("byte 0 of the block from malloc"),
  ]);
});

it("is not misled by a sum with a small term from LDS that was never written", () => {
  const sum = (offset) => `target triple = "amdgcn-amd-amdhsa"
@cells = addrspace(3) global [128 x float] poison
define amdgpu_kernel void @sum(ptr addrspace(1) %out) "target-cpu"="gfx942" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr [2 x float], ptr addrspace(3) @cells, i32 %i, i32 ${offset}
  %term = load volatile float, ptr addrspace(3) %cell
  %r = fadd float %term, 16511.5
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %r, ptr addrspace(1) %to
  ret void
}`;
  const verdicts = compareCodeObjects(sum(0), build(sum(0)), build(sum(1)), {
    strictness: "exact",
  });
  expect(verdicts).toMatchObject([{ outcome: "same" }]);
});
