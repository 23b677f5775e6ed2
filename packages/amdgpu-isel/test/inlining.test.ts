/** Which calls are inlined, which functions remain, and what debug info then says. */
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { translateModule } from "../src/translate/module.ts";
import { callees, callers } from "./support/inlining-cases.ts";
import { kernel, moduleOf } from "./support/translation-cases.ts";

const assemblyOf = (functions, cpu = "gfx900") => compile(moduleOf(functions, cpu)).assembly();
const definedIn = (assembly) => assembly.match(/(?<=\.type\t)\S+(?=,@function)/g);

test("only recursion stays a call", () => {
  const left = definedIn(assemblyOf([callees, ...callers])).filter((name) => !name.startsWith("inline_"));
  expect(left).toEqual(["even"]);
});

test("a call may ask for inlining, or forbid it", () => {
  const callee = (attribute) => `define void @f() ${attribute} #0 { ret void }`;
  const asked = assemblyOf([callee(""), kernel("k", "call void @f() alwaysinline")]);
  expect(asked).not.toContain("s_swappc");
  expect(definedIn(asked)).toEqual(["f", "k"]);
  expect(assemblyOf([callee("alwaysinline"), kernel("k", "call void @f() noinline")])).toContain("s_swappc");
});

test("calls that double at each level stop being inlined", () => {
  const levels = Array.from({ length: 60 }, (_, level) => {
    const call = level === 0 ? "" : `call void @f${level - 1}()\n`;
    return `define internal void @f${level}() alwaysinline #0 {\n${call}${call}ret void }`;
  });
  expect(assemblyOf([...levels, kernel("k", "call void @f59()")])).toContain("s_swappc");
});

test("a long chain of calls needs no deep stack", () => {
  const chain = Array.from({ length: 10_000 }, (_, level) => {
    const call = level === 0 ? "" : `call void @f${level - 1}()\n`;
    return `define internal void @f${level}() alwaysinline #0 {\n${call}ret void }`;
  });
  expect(definedIn(assemblyOf([...chain, kernel("k", "call void @f9999()")]))).toEqual(["k"]);
});

test("each inlined location names its call", () => {
  const { irText } = translateModule(
    moduleOf(
      [
        "define internal void @f() alwaysinline #0 { call void @llvm.amdgcn.s.nop(i16 0), !dbg !1\nret void }",
        kernel("k", "call void @f(), !dbg !2"),
        `!0 = distinct !DISubprogram(name: "f")
        !1 = !DILocation(line: 1, scope: !0)
        !2 = !DILocation(line: 9, scope: !3)
        !3 = distinct !DISubprogram(name: "k")`,
      ],
      "gfx900",
    ),
  );
  expect(irText.trimEnd().split("\n").slice(-2)).toEqual([
    "!4 = distinct !DILocation(line: 9, scope: !3)",
    "!5 = distinct !DILocation(line: 1, scope: !0, inlinedAt: !4)",
  ]);
});

test("a function for waves that the CPU lacks is left out, and a call of it traps", () => {
  const functions = [
    'define void @f() #0 "target-features"="+wavefrontsize32" { ret void }',
    kernel("k", "call void @f()"),
  ];
  expect(definedIn(assemblyOf(functions))).toEqual(["k"]);
  expect(assemblyOf(functions)).toContain("s_trap 2");
  expect(definedIn(assemblyOf(functions, "gfx1030"))).toEqual(["f", "k"]);
});

test("a fence keeps a product from being contracted", () => {
  const body = `%a = bitcast i32 %x to float
    %product = fmul fast float %a, %a
    %fenced = call float @llvm.arithmetic.fence(float %product)
    %sum = fadd fast float %fenced, %a
    store float %sum, ptr addrspace(1) %out`;
  expect(assemblyOf([kernel("k", body)]).match(/v_(?:mul|add|fma|ma[cd])\w*_f32/g)).toEqual([
    "v_mul_f32",
    "v_add_f32",
  ]);
});
