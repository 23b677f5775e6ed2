import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { llvmFolder } from "../../../tools/testing/llvm.ts";
import { describeModule } from "./describe-module.ts";

const run = (tool: string, input: string | Uint8Array) => execFileSync(join(llvmFolder(), tool), { input });

/** Gives the model's lines, once it has shown that the text's bitcode has the same. */
function sameBothWays(text: Uint8Array): string {
  const lines = describeModule(text);
  expect(describeModule(run("llvm-as", text))).toEqual(lines);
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
