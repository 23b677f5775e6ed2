import fc from "fast-check";
import { expect, test } from "vitest";
import { quoteName, quoteString, readIrModule, unescapeString } from "../src/index.ts";

const module = readIrModule(`
; define void @commented() {
source_filename = "a.cl"
target triple = "amdgcn-amd-amdhsa"
%pair = type { i32,
               i32 }
$group = comdat any
@table = constant [1 x ptr] [ptr @inTable], align 8
@text = constant [3 x i8] c"@f}"
@other = hidden alias void (), ptr @aliased

define internal fastcc noundef <2 x float> @"f x"(ptr addrspace(5) byval(%pair) align 4 %p, i32 inreg, ...)
    local_unnamed_addr #0 "own"="1" !dbg !1 {
entry:
  %sum = call { i32, i32 } @called(ptr @passed) ; @inComment }
  call void asm "} @inString", ""()
  br label %"the end"
"the end":
  unreachable
}
define cc 91 void @called() { %unreachable = add i32 0, 0
  ret void }
declare ptr addrspace(1) @passed() nounwind
declare void @inTable()
declare void @aliased()
declare void @inComment()
declare void @inString()
attributes #0 = { nounwind memory(argmem: read) alignstack=8 "target-cpu"="gfx942" "__proto__"="a\\22b" }
!named = !{!0}
!0 = !{i32 0,
       !1}
!1 = distinct !DISubprogram(name: "f")
`);
const fn = module.functions.get("f x");

test("a signature", () => {
  expect(fn).toMatchObject({
    isDeclaration: false,
    linkage: "internal",
    callingConvention: "fastcc",
    returnType: "<2 x float>",
    isVariadic: true,
    parameters: [
      { type: "ptr addrspace(5)", name: "p", attributes: { byval: "%pair", align: "4" } },
      { type: "i32", name: undefined, attributes: { inreg: "" } },
    ],
  });
  expect(module.functions.get("called").callingConvention).toBe("amdgpu_kernel");
  expect(module.functions.get("passed")).toMatchObject({
    isDeclaration: true,
    linkage: "external",
    callingConvention: "ccc",
    returnType: "ptr addrspace(1)",
  });
});

test("attributes come from the function and from its groups", () => {
  expect(Object.entries(fn.attributes)).toEqual([
    ["local_unnamed_addr", ""],
    ["own", "1"],
    ["nounwind", ""],
    ["memory", "argmem: read"],
    ["alignstack", "8"],
    ["target-cpu", "gfx942"],
    ["__proto__", 'a"b'],
  ]);
});

test("an address is taken by any mention but a call, a comment or a string", () => {
  const taken = [...module.functions.values()].filter((each) => each.isAddressTaken).map(({ name }) => name);
  expect(taken).toEqual(["passed", "inTable", "aliased"]);
});

test("the module's names", () => {
  expect(module.triple).toBe("amdgcn-amd-amdhsa");
  expect([...module.aliases]).toEqual([["other", "aliased"]]);
  expect([...module.globals].slice(0, 4)).toEqual(["table", "text", "other", "f x"]);
  expect([...module.metadata]).toEqual([0, 1]);
  expect(module.localNames("f x")).toEqual(new Set(["p", "sum", "entry", "the end"]));
});

test("only the instruction counts as unreachable", () => {
  expect([fn.hasUnreachable, module.functions.get("called").hasUnreachable]).toEqual([true, false]);
});

test.for([
  ["define void @f() {\n  ret void\n", "this '{' is never closed", { line: 10, column: 18 }],
  ['\n  target triple = "amdgcn', "this string has no closing quote", { line: 11, column: 19 }],
  ["declare void @f()\ndeclare void @f()", "@f is defined twice", { line: 11, column: 1 }],
  ["declare void @f(i32", "expected ')'", { line: 10, column: 20 }],
  ["attributes #0 = { nounwind", "expected an attribute", { line: 10, column: 27 }],
  ["hello", "expected a definition or a declaration of LLVM IR", { line: 10, column: 1 }],
])("%j is refused", ([text, message, location]) => {
  expect(() => readIrModule(text, { firstLine: 10 })).toThrow(
    expect.objectContaining({ diagnostics: [{ message, location }] }),
  );
});

test("names are quoted only where they must be", () => {
  expect(["a.b-c_1", "1a", "a$", "é\n"].map(quoteName)).toEqual([
    "a.b-c_1",
    '"1a"',
    '"a$"',
    '"\\C3\\A9\\0A"',
  ]);
});

test("any text, and any bytes, survive quoting", () => {
  const byte = fc.integer({ min: 128, max: 255 }).map((code) => `\\${code.toString(16).toUpperCase()}`);
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string({ unit: byte }), (text, bytes) => {
      expect(unescapeString(quoteString(text).slice(1, -1))).toBe(text);
      expect(quoteString(unescapeString(bytes))).toBe(`"${bytes}"`);
    }),
    { seed: 1 },
  );
});
