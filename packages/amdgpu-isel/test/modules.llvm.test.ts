import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";

const moduleFor = (cpu, text) =>
  `target triple = "amdgcn-amd-amdhsa"\n${text}\nattributes #0 = { "target-cpu"="${cpu}" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }`;

function expectSameAsLlc(ir) {
  const ours = compile(ir, { verifyEach: true });
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), ours.codeObject(), { tries: 2 });
  const kernels = verdicts.filter(({ name }) => name.startsWith("k"));
  expect(kernels).toHaveLength(ir.match(/amdgpu_kernel/g).length);
  expect(kernels.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
  return ours;
}

const stores = (values) =>
  values
    .map(
      (value, at) =>
        `%p${at} = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 ${at}\nstore ${value}, ptr addrspace(1) %p${at}`,
    )
    .join("\n");

test.for([
  ["gfx90a", [7, 6]],
  ["gfx942", [14, 6]],
])("preloaded arguments on %s", ([cpu, lengths]) => {
  const values = ["i8 %a", "i16 %b", "i64 %c", "i32 %d", "<4 x i32> %e", "double %f", "i32 %g"];
  const ours = expectSameAsLlc(
    moduleFor(
      cpu,
      `define amdgpu_kernel void @k(ptr addrspace(1) inreg %p, ${values.map((each) => each.replace("%", "inreg %")).join()}) #0 {
        %s = alloca [64 x i32], addrspace(5)
        store volatile i32 %d, ptr addrspace(5) %s
        ${stores(values)}
        ret void
      }
      define amdgpu_kernel void @k_hidden(ptr addrspace(1) inreg %p, i8 inreg %a, i32 inreg "amdgpu-hidden-argument" %x, i32 inreg "amdgpu-hidden-argument" %y) #0 {
        ${stores(["i8 %a", "i32 %x", "i32 %y"])}
        ret void
      }`,
    ),
  );
  expect(
    ours
      .assembly()
      .match(/(?<=preload_length )\d+/g)
      .map(Number),
  ).toEqual(lengths);
});

test.for(["gfx900", "gfx1200"])("variadic functions on %s", (cpu) => {
  const types = ["i32", "double", "i16", "<4 x i32>", "i8", "i64"];
  const offsets = [0, 4, 12, 16, 32, 36];
  const reads = types.map(
    (type, at) =>
      `%a${at} = getelementptr i8, ptr %next, i32 ${offsets[at]}\n%v${at} = load ${type}, ptr %a${at}, align 4`,
  );
  expectSameAsLlc(
    moduleFor(
      cpu,
      `define void @list(ptr addrspace(1) %p, ...) #0 {
        %list = alloca ptr, addrspace(5)
        %copy = alloca ptr, addrspace(5)
        call void @llvm.va_start.p5(ptr addrspace(5) %list)
        call void @llvm.va_copy.p5(ptr addrspace(5) %copy, ptr addrspace(5) %list)
        %next = load ptr, ptr addrspace(5) %copy
        ${reads.join("\n")}
        ${stores(types.map((type, at) => `${type} %v${at}`))}
        call void @llvm.va_end.p5(ptr addrspace(5) %list)
        ret void
      }
      define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %a, double %b, i16 %c, <4 x i32> %d, i8 %e, i64 %f) #0 {
        %s = alloca i64, addrspace(5)
        store i64 %f, ptr addrspace(5) %s
        call void (ptr addrspace(1), ...) @list(ptr addrspace(1) %p, i32 %a, double %b, i16 %c, <4 x i32> %d, i8 %e, ptr addrspace(5) byval(i64) %s)
        ret void
      }`,
    ),
  );
});

test("24-bit products in 64 bits", () => {
  expectSameAsLlc(
    moduleFor(
      "gfx942",
      `define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %x) #0 {
        %y = xor i32 %x, 14000001
        %u = call i64 @llvm.amdgcn.mul.u24.i64(i32 %y, i32 9000001)
        %i = call i64 @llvm.amdgcn.mul.i24.i64(i32 %y, i32 9000001)
        ${stores(["i64 %u", "i64 %i"])}
        ret void
      }`,
    ),
  );
});

test("fp128 as data", () => {
  expectSameAsLlc(
    moduleFor(
      "gfx942",
      `define fp128 @choose(i1 %c, fp128 %x) #0 {
        %r = select i1 %c, fp128 %x, fp128 0xL0123456789ABCDEF4000921FB54442D1
        ret fp128 %r
      }
      define amdgpu_kernel void @k(ptr addrspace(1) %p, i8 %pad, fp128 %x) #0 {
        %a = call fp128 @choose(i1 true, fp128 %x)
        %b = call fp128 @choose(i1 false, fp128 %x)
        %l = load fp128, ptr addrspace(1) %p
        %c = bitcast fp128 %l to <2 x i64>
        ${stores(["fp128 %a", "fp128 %b", "<2 x i64> %c"])}
        ret void
      }`,
    ),
  );
});

test("inline assembly with a loop, twice over", () => {
  const loop =
    "v_mov_b32 $0, $1\\0As_mov_b32 s20, 1 + 2\\0Aagain${:uid}:\\0A.rept 2\\0Av_add_u32 $0, $0, $0\\0A.endr\\0As_sub_u32 s20, s20, 1\\0As_cbranch_scc0 again${:uid}";
  const call = (from) => `call i32 asm "${loop}", "=&v,v,~{s20},~{scc}"(i32 ${from})`;
  expectSameAsLlc(
    moduleFor(
      "gfx942",
      `define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %x) #0 {
        %a = ${call("%x")}
        %b = ${call("%a")}
        ${stores(["i32 %a", "i32 %b"])}
        ret void
      }`,
    ),
  );
});

test("constructors and destructors run in order of priority, whoever links them", () => {
  const list = (name, entries) =>
    `@llvm.global_${name} = appending addrspace(1) global [3 x { i32, ptr, ptr }] [${entries.map(([priority, digit]) => `{ i32, ptr, ptr } { i32 ${priority}, ptr @add${digit}, ptr null }`)}]`;
  const append = (digit) => `define internal void @add${digit}() #0 {
    %old = load i32, ptr addrspace(1) @digits
    %shifted = mul i32 %old, 10
    %new = add i32 %shifted, ${digit}
    store i32 %new, ptr addrspace(1) @digits
    ret void
  }`;
  const entries = [
    [65535, 3],
    [200, 2],
    [30, 1],
  ];
  const ir = moduleFor(
    "gfx942",
    `@digits = addrspace(1) global i32 sub (i32 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @digits, i64 4) to i32), i32 ptrtoint (ptr addrspace(1) @digits to i32))
    ${list("ctors", entries)}
    ${list("dtors", entries)}
    ${[1, 2, 3].map(append).join("\n")}
    define amdgpu_kernel void @k(ptr addrspace(1) %p) #0 {
      %v = load i32, ptr addrspace(1) @digits
      store i32 %v, ptr addrspace(1) %p
      ret void
    }`,
  );
  const ours = compile(ir, { cpu: "gfx942" });
  const digitsOf = (bytes) => {
    const code = loadCodeObject(bytes);
    const result = new Int32Array(1);
    for (const name of ["init", "fini"]) code.launch(`amdgcn.device.${name}`, { grid: 1, block: 1 });
    code.launch("k", { grid: 1, block: 1, arguments: [result] });
    return result[0];
  };
  const linked = [ours.codeObject(), linkWithLld(ours.object()), linkWithLld(llcObject(ir))];
  expect(linked.map(digitsOf)).toEqual([4123321, 4123321, 4123321]);
});
