import { describe, expect, test } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { translateModule } from "../src/translate/module.ts";
import { printGraph } from "./support/print-graph.ts";
import { casesOf, GROUP_NAMES, moduleOf } from "./support/translation-cases.ts";

const graphsOf = (text, cpu = "gfx900") => [
  ...translateModule(text, { triple: "amdgcn-amd-amdhsa", cpu }).functions,
];
const nodesOf = (graph, op) => graph.blocks.flatMap(({ nodes }) => nodes).filter((node) => node.op === op);
const inFunction = (body, cpu) =>
  graphsOf(
    `define void @f(ptr addrspace(1) %g, ptr addrspace(3) %l, ptr %p, i32 %i) {\n${body}\nret void\n}`,
    cpu,
  )[0];

describe("an alloca", () => {
  const objects = (type, body) => inFunction(`%a = alloca ${type}, addrspace(5)\n${body}`).fn.stack.length;
  const indexed = "%e = getelementptr i32, ptr addrspace(5) %a, i32 %i\nstore i32 1, ptr addrspace(5) %e";

  test.for([
    [
      "used through a flat pointer",
      "i64",
      "%f = addrspacecast ptr addrspace(5) %a to ptr\nstore i64 1, ptr %f",
    ],
    [
      "copied",
      "[40 x i32]",
      "call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %a, ptr addrspace(1) %g, i32 160, i1 false)",
    ],
    ["indexed and small", "[16 x i32]", indexed],
  ])("that is %s lives in registers", ([, type, body]) => {
    expect(objects(type, body)).toBe(0);
  });

  test.for([
    ["indexed and large", "[33 x i32]", indexed],
    ["volatile", "i32", "store volatile i32 1, ptr addrspace(5) %a"],
    ["stored away", "i32", "store ptr addrspace(5) %a, ptr %p"],
    ["compared with another pointer", "i32", "%same = icmp eq ptr addrspace(5) %a, null"],
    ["written past its end", "i32", "store i64 1, ptr addrspace(5) %a"],
  ])("that is %s stays on the stack", ([, type, body]) => {
    expect(objects(type, body)).toBe(1);
  });

  test("is in registers in most of the cases that are compared with llc", () => {
    const graphs = graphsOf(moduleOf(casesOf("allocas", "gfx900"), "gfx900"));
    const onStack = graphs.filter(({ fn }) => fn.stack.length > 0).map(({ fn }) => fn.name);
    // The comparison with llc's code is worth something only if its cases take both ways.
    expect(onStack).toEqual(["indexed_i32_50", "either"]);
  });
});

describe("LDS", () => {
  const graphs = graphsOf(`
    @shared = addrspace(3) global [3 x i32] poison
    @wide = addrspace(3) global [4 x i64] poison
    @byte = addrspace(3) global i8 poison
    @hidden = addrspace(3) global i32 poison
    @dynamic = external addrspace(3) global [0 x double]
    define void @callee() { store i8 0, ptr addrspace(3) @shared ret void }
    define void @pointed() { store i8 0, ptr addrspace(3) @hidden ret void }
    define amdgpu_kernel void @calls() {
      store i8 0, ptr addrspace(3) @shared
      store i8 0, ptr addrspace(3) @wide
      store i8 0, ptr addrspace(3) @byte
      store i8 0, ptr addrspace(3) @dynamic
      call void @callee() ret void
    }
    define amdgpu_kernel void @alone(ptr %p) { store i8 0, ptr addrspace(3) @wide store ptr @callee, ptr %p ret void }
    define amdgpu_kernel void @indirect(ptr %f) { call void %f() ret void }
    @table = addrspace(1) constant ptr @pointed`);
  const [callee, pointed, calls, , indirect] = graphs;
  const addresses = (graph) => nodesOf(graph, "store").map(({ inputs }) => inputs[0].value);

  test("a callee and its kernel agree, nothing overlaps, and dynamic LDS comes last", () => {
    const [shared, wide, byte, dynamic] = addresses(calls);
    expect(addresses(callee)).toEqual([shared]);
    const spans = [
      [shared, 12],
      [wide, 32],
      [byte, 1],
      [dynamic, 8],
    ].sort(([a], [b]) => a - b);
    spans
      .slice(1)
      .forEach(([start], index) => expect(start).toBeGreaterThanOrEqual(spans[index][0] + spans[index][1]));
    expect([dynamic, dynamic % 8]).toEqual([calls.fn.info.ldsSize, 0]);
  });

  test("an indirect call needs room for whatever may be called", () => {
    expect(addresses(pointed)).not.toEqual(addresses(callee));
    expect(indirect.fn.info.ldsSize).toBeGreaterThanOrEqual(16);
  });
});

test.for([
  ["<7 x i32>, ptr addrspace(1) %g, align 4", [16, 12]],
  ["<4 x i32>, ptr addrspace(3) %l, align 8", [8, 8]],
  ["i56, ptr %p, align 8", [4, 2, 1]],
  ["{ i8, i64 }, ptr addrspace(1) %g", [1, 8]],
])("load %s is split into %j", ([access, sizes]) => {
  expect(nodesOf(inFunction(`%v = load ${access}`), "load").map((node) => node.access.bytes)).toEqual(sizes);
});

test("a noalias argument is an object of its own only while every use of it is known", () => {
  const objectOf = (use) =>
    nodesOf(
      graphsOf(`define void @f(ptr noalias %a, ptr %b, i1 %c) {\nstore i32 0, ptr %a\n${use}\nret void }`)[0],
      "store",
    )[0].access.object;
  expect(["", "store ptr %a, ptr %b", "%s = select i1 %c, ptr %a, ptr %b"].map(objectOf)).toEqual([
    0,
    undefined,
    undefined,
  ]);
});

test("debug info names values, and changes no node", () => {
  const text = (record, location) => `define i32 @f(i32 %a) {
      %sum = add i32 %a, 1 ${location}
      ${record}
      ret i32 %sum
    }
    !1 = !DILocalVariable(name: "sum")
    !2 = !DILocation(line: 3)`;
  const [plain] = graphsOf(text("", ""));
  const [described] = graphsOf(text("#dbg_value(i32 %sum, !1, !DIExpression(), !2)", ", !dbg !2"));
  expect(printGraph(described)).toBe(printGraph(plain));
  const [{ origin, variables }] = nodesOf(described, "add");
  expect(origin).toMatchObject({ line: 2, name: "sum", debugLocation: "!2" });
  expect(variables).toEqual([{ variable: "!1", expression: "!DIExpression()", location: "!2" }]);
});

test.for([
  ["call void @llvm.amdgcn.s.barier()", "unsupported", "the intrinsic @llvm.amdgcn.s.barier"],
  [
    "%d = call i32 @llvm.amdgcn.udot4(i32 1, i32 2, i32 3, i1 false)",
    "unsupported",
    "@llvm.amdgcn.udot4 on gfx900",
  ],
  ["%v = load x86_fp80, ptr %p", "unsupported", "values of the type 'x86_fp80'"],
  ["%v = sitofp i32 %i to fp128", "unsupported", "arithmetic on 'fp128'"],
  ['call void asm "", "=*m"(ptr elementtype(i32) %p)', "unsupported", "the constraint 'm'"],
  ["%v = va_arg ptr %p, i32", "unsupported", "the instruction 'va_arg'"],
  ["%v = load atomic i64, ptr %p monotonic, align 4", "unsupported", "not aligned"],
  ['fence syncscope("nation") acquire', "unsupported", 'the scope "nation"'],
  ["%v = call float @llvm.fabs.f32(i32 1)", "unsupported", "does not fit the intrinsic"],
  ["%v = call i32 @llvm.amdgcn.ds.swizzle(i32 1, i32 %i)", "unsupported", "does not fit the intrinsic"],
  ['%v = call i32 asm "", "=v,v"()', "invalid", "do not match its operands"],
  ["%a = alloca i32", "unsupported", "addrspace(5)"],
])("%s is refused at its line", ([body, kind, message]) => {
  const diagnostic = expect.objectContaining({
    message: expect.stringContaining(message),
    location: { line: 2, column: 1 },
  });
  expect(() => inFunction(body)).toThrow(expect.objectContaining({ kind, diagnostics: [diagnostic] }));
});

test(
  "a function with other types in place of its own is translated or refused, and never crashes",
  { timeout: 60_000 },
  () => {
    const types = [
      "i1",
      "i7",
      "i32",
      "i64",
      "i200",
      "half",
      "bfloat",
      "double",
      "<2 x i1>",
      "<3 x half>",
      "<2 x i64>",
      "ptr",
      "ptr addrspace(8)",
      "<2 x ptr>",
      "{}",
      "{ i32, float }",
    ];
    const functions = GROUP_NAMES.flatMap((group) => casesOf(group, "gfx1200"));
    const random = new Random(3);
    let translated = 0;
    for (let round = 0; round < 600; round++) {
      const text = random.pick(functions);
      const own = random.pick(text.match(/<\d+ x \w+>|(?<= |\()(?:i\d+|half|float|double)\b/g));
      try {
        translated += graphsOf(moduleOf([text.replaceAll(own, random.pick(types))], "gfx1200")).length;
      } catch (error) {
        if (error.name !== "CompileError") throw error;
      }
    }
    expect(translated).toBeGreaterThan(100);
  },
);
