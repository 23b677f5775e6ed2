import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { llvmFolder } from "../../../tools/testing/llvm.ts";
import { parseIrModule, textOf } from "../src/index.ts";
import { describeModule } from "./describe-module.ts";

const run = (tool: string, input: string | Uint8Array, ...flags: string[]) =>
  execFileSync(join(llvmFolder(), tool), flags, { input });

function linesIn(input: string | Uint8Array) {
  return [...parseIrModule(input).functions.values()].map((fn) => ({
    lines: [
      fn.location.line,
      ...fn.readBody().blocks.flatMap(({ instructions }) => instructions.map(({ line }) => line)),
    ],
    references: [...fn.references],
  }));
}

/** Gives the model's lines, once it has shown that the text's bitcode has the same. */
function sameBothWays(text: Uint8Array): string {
  const lines = describeModule(text);
  const bitcode = run("llvm-as", text);
  expect(describeModule(bitcode)).toEqual(lines);
  expect(describeModule(textOf(bitcode))).toEqual(lines);
  expect(linesIn(bitcode)).toEqual(linesIn(textOf(bitcode)));
  return lines.join("\n");
}

test("debug records, expressions and types are the same from bitcode as from text", () => {
  const model = sameBothWays(
    run("llvm-dis", readFileSync(new URL("samples/debug-info.bc", import.meta.url))),
  );
  for (const part of ['"kind":"value"', "DW_OP_LLVM_arg", "DICompositeType", "DIEnumerator"])
    expect(model).toContain(part);
});

test("what text leaves out, or gives though it is zero, is the same from bitcode", () => {
  const text = `
$f = comdat any
define void @f(ptr %p, i32 %x) comdat !dbg !5 {
    #dbg_declare(ptr %p, !6, !DIExpression(), !7)
  store i32 %x, ptr %p, align 4, !DIAssignID !8
    #dbg_assign(i32 %x, !9, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !8, ptr %p, !DIExpression(), !7)
    #dbg_label(!10, !7)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!others = !{!3, !4, !11}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a\\\\b \\22\\C3\\A9\\22.c", directory: "")
!3 = !DIMacroFile(file: !2)
!4 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "C", value: !"V")
!5 = distinct !DISubprogram(name: "f", scope: null, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "p", scope: !5)
!7 = !DILocation(line: 1, scope: !5)
!8 = distinct !DIAssignID()
!9 = !DILocalVariable(name: "x", scope: !5)
!10 = !DILabel(scope: !5, name: "end", file: !2, line: 2)
!11 = !DISubprogram(name: "g", scope: null, virtualIndex: 0, spFlags: DISPFlagVirtual)
`;
  const model = sameBothWays(run("llvm-dis", run("llvm-as", text)));
  for (const part of ['"declare"', '"assign"', '"label"', "virtualIndex"]) expect(model).toContain(part);
});

test("every kind of instruction is the same from bitcode, and from its text", () => {
  const text = `
@g = global [4 x i32] zeroinitializer
declare i32 @many(i32, ...)
declare void @taken()
define float @f(ptr %p, <2 x float> %"a b", i32 %0) {
  br label %first
second:
  %sum = fadd fast float %late, 1.0
  %flag = icmp samesign ult i32 %0, -7
  %pick = select nnan i1 %flag, float %sum, float %late
  %2 = fneg nsz float %pick
  switch i32 %0, label %first [ i32 1, label %end
                                i32 -2, label %never ]
first:
  %old = phi float [ 0.0, %1 ], [ %2, %second ]
  %late = extractelement <2 x float> %"a b", i64 -9223372036854775808
  %put = insertelement <2 x float> %"a b", float %old, i32 1
  %mix = shufflevector <2 x float> %put, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %room = alloca i8, i32 %0, align 16, addrspace(5)
  %at = getelementptr inbounds nuw [4 x i32], ptr @g, i32 0, i32 %0
  %x = load atomic volatile i32, ptr %at syncscope("agent") acquire, align 4
  store ptr @taken, ptr getelementptr (i8, ptr @g, i64 8), align 8, !nontemporal !0
  %pair = cmpxchg weak volatile ptr %p, i32 %x, i32 3 acq_rel monotonic, align 4
  %got = extractvalue { i32, i1 } %pair, 0
  %again = insertvalue { i32, i1 } %pair, i32 %got, 0
  %max = atomicrmw fmax ptr %p, float %late syncscope("workgroup") seq_cst, align 4
  fence syncscope("singlethread") release
  %small = trunc nuw nsw i32 %x to i8
  %wide = zext nneg i8 %small to i64
  %both = or disjoint i64 %wide, 4294967296
  %fixed = freeze i64 %both
  %next = va_arg ptr %p, i32
  %count = tail call noundef i32 (i32, ...) @many(i32 inreg 1, i64 %fixed) nounwind [ "tag"(i32 %next) ]
  call void asm sideeffect "; @ $0", "v"(i32 %count)
  br i1 true, label %second, label %end
never:
  unreachable
end:
  ret float %late
}
!0 = !{i32 1}
`;
  expect(sameBothWays(run("llvm-dis", run("llvm-as", text)))).toContain('"scope":"singlethread"');
});

test("a body is read only when it is asked for, and its error names the function", () => {
  const text = `define i32 @good() { ret i32 1 }
define i32 @bad() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}`;
  const { functions } = parseIrModule(run("llvm-as", text, "-disable-verify"));
  expect(functions.get("good")?.readBody().valueCount).toBe(1);
  expect(() => functions.get("bad")?.readBody()).toThrow(/in @bad: %b is not defined on every path/);
});
