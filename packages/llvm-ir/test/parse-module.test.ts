import { describe, expect, test } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { IrFlag, layOutConstant, parseIrModule } from "../src/index.ts";

const EVERYTHING = String.raw`
source_filename = "all.cl"
target datalayout = "e-p3:32:32-i64:64-v96:128"
module asm "s_nop 0"
%node = type { i8, %inner, ptr }
%inner = type <{ i16, i32 }>
$group = comdat any
@table = protected addrspace(1) constant %node { i8 -1, %inner <{ i16 2, i32 u0xFF00 }>, ptr getelementptr inbounds (%node, ptr @other, i64 1, i32 1) }, section ".data.x", align 16
@other = weak_odr global [3 x i8] c"a\FF\00", comdat($group)
@again = alias i8, getelementptr (i8, ptr @other, i64 2)
declare !tag !0 i32 @print(ptr, ...)

define internal fastcc i32 @all(i32 noundef %n, ptr byval(%node) align 8 %p, <2 x float>) #0 personality ptr @print !dbg !1 {
  %slot = alloca i64, i32 %n, align 8, addrspace(5)
    #dbg_declare(ptr addrspace(5) %slot, !2, !DIExpression(DW_OP_plus_uconst, 4), !3)
  br label %loop
loop: /* a block comment */
  %i = phi i32 [ 0, %1 ], [ %next, %loop ], [ %next, %loop ], !dbg !3
  call void @llvm.dbg.value(metadata !DIArgList(i32 %i, i32 %next), metadata !2, metadata !DIExpression()), !dbg !3
  %next = add nuw nsw i32 %i, 1
  switch i32 %next, label %"the end" [ i32 1, label %loop
                                       i32 -2, label %loop ]
"the end":
  %v = shufflevector <2 x float> %0, <2 x float> splat (float 1.5), <3 x i32> <i32 3, i32 poison, i32 0>
  %c = fcmp fast olt <3 x float> %v, zeroinitializer
  %pair = cmpxchg weak volatile ptr %p, i32 %i, i32 0 syncscope("agent") acq_rel monotonic, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %7 = tail call noundef i32 (ptr, ...) @print(ptr nonnull %p, i32 signext %old) #0 [ "deopt"(i32 %n) ]
  %8 = invoke i32 asm sideeffect "x $0", "=v"() to label %9 unwind label %10
9:
  ret i32 %8
10:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught
}
attributes #0 = { nounwind memory(argmem: read) "a"="b" }
!llvm.module.flags = !{!4}
!0 = !{}
!1 = distinct !DISubprogram(name: "all", line: 7, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: null)
!2 = !DILocalVariable(name: "i", scope: !1)
!3 = !DILocation(line: 9, column: 2,
                 scope: !1)
!4 = !{i32 1, !"version", i32 500}
`;

function readAll(text) {
  const module = parseIrModule(text);
  for (const fn of module.functions.values()) fn.readBody();
  return [...module.symbols.values()].map((symbol) => symbol.initializer ?? symbol.target);
}

const faultOf = (text) => {
  try {
    readAll(text);
  } catch (error) {
    return { kind: error.kind, ...error.diagnostics[0] };
  }
  return undefined;
};

describe("a module with one of everything", () => {
  const module = parseIrModule(EVERYTHING);
  const fn = module.functions.get("all");
  const body = fn.readBody();
  const all = body.blocks.flatMap(({ instructions }) => instructions);
  const find = (opcode) => all.find((each) => each.opcode === opcode);

  test("its symbols", () => {
    expect(module.variables.get("table")).toMatchObject({
      visibility: "protected",
      isDsoLocal: true,
      addressSpace: 1,
      isConstant: true,
      section: ".data.x",
      align: 16,
    });
    expect(module.variables.get("other")).toMatchObject({
      linkage: "weak_odr",
      comdat: "group",
      isDsoLocal: false,
    });
    expect(module.symbols.get("again").target.opcode).toBe("getelementptr");
    expect(fn.type.text).toBe("i32 (i32, ptr, <2 x float>)");
    expect(fn.arguments[1].pointeeType).toBe(module.variables.get("table").valueType);
    expect(module.flags.get("version").bits).toBe(500n);
    expect(module.assembly).toEqual(["s_nop 0"]);
  });

  test("an initializer as bytes", () => {
    const { bytes, relocations } = layOutConstant(
      module.variables.get("table").initializer,
      module.dataLayout,
    );
    expect([...bytes]).toEqual([255, 2, 0, 0, 255, 0, 0, ...new Array(9).fill(0)]);
    expect(relocations).toEqual([{ offset: 8, size: 8, symbol: "other", addend: 17n }]);
    expect([...module.variables.get("other").initializer.bytes]).toEqual([97, 255, 0]);
  });

  test("its blocks", () => {
    expect(body.blocks.map(({ name, predecessors }) => [name, predecessors])).toEqual([
      ["1", []],
      ["loop", [0, 1, 1]],
      ["the end", [1]],
      ["9", [2]],
      ["10", [2]],
    ]);
    expect(body.order).toEqual([0, 1, 2, 3, 4]);
  });

  test("its instructions", () => {
    expect(find("phi").operands[1]).toBe(find("add"));
    expect(find("add")).toMatchObject({ name: "next", flags: IrFlag.nuw | IrFlag.nsw, line: 20, column: 3 });
    expect(find("switch").operands[2].bits).toBe(0xfffffffen);
    expect(find("shufflevector").indices).toEqual([3, -1, 0]);
    expect(find("fcmp").type.text).toBe("<3 x i1>");
    expect(find("cmpxchg").atomicity).toEqual({
      ordering: "acq_rel",
      failureOrdering: "monotonic",
      scope: "agent",
    });
    const { call } = find("call");
    expect([call.attributes.a, call.arguments[1].attributes.signext, call.bundles[0].tag]).toEqual([
      "b",
      "",
      "deopt",
    ]);
  });

  test("its debug info, in both forms", () => {
    const [declared] = find("br").debugRecords;
    expect(declared.values[0]).toBe(find("alloca"));
    expect(declared.expression.operands.map(({ text }) => text)).toEqual(["DW_OP_plus_uconst", "4"]);
    const [described] = find("add").debugRecords;
    expect(described.values.map(({ name }) => name)).toEqual(["i", "next"]);
    expect(described.location.fields.get("scope").fields.get("spFlags")).toBe(
      "DISPFlagDefinition | DISPFlagOptimized",
    );
  });

  test("any cut or swap of its words is read, or refused with a place", { timeout: 60_000 }, () => {
    const words = EVERYTHING.split(/(?<=[\s(,])/);
    const random = new Random(1);
    for (let round = 0; round < 600; round++) {
      const changed = words.toSpliced(
        random.below(words.length),
        random.below(3),
        ...(round % 2 ? [random.pick(words)] : []),
      );
      const fault = faultOf(changed.join(""));
      if (fault) expect(fault.location.line).toBeGreaterThan(0);
    }
  });
});

test("typed pointers are opaque ones", () => {
  const module = parseIrModule(`%list = type { %list*, void (i32)* }
    @x = addrspace(3) global i32 undef
    define i8 addrspace(3)* @f(%list addrspace(1)* %p) {
      %q = getelementptr %list, %list addrspace(1)* %p, i64 0, i32 1
      ret i8 addrspace(3)* bitcast (i32 addrspace(3)* @x to i8 addrspace(3)*)
    }`);
  const [address, exit] = module.functions.get("f").readBody().blocks[0].instructions;
  expect(address.type.text).toBe("ptr addrspace(1)");
  expect(exit.operands[0]).toMatchObject({ kind: "global", name: "x" });
});

test.for([
  ["float", "1.5", 0x3fc00000n],
  ["float", "-0.0", 0x80000000n],
  ["float", "0x36A0000000000000", 1n],
  ["float", "0x7FF4000000000000", 0x7fa00000n],
  ["half", "6.5504e+04", 0x7bffn],
  ["bfloat", "0xR3F80", 0x3f80n],
  ["fp128", "0xL00000000000000013FFF000000000000", (0x3fffn << 112n) | 1n],
  ["i128", "-170141183460469231731687303715884105728", 1n << 127n],
  ["i64", "9007199254740993", 9007199254740993n],
])("%s %s", ([type, text, bits]) => {
  expect(readAll(`@x = global ${type} ${text}`)[0].bits).toBe(bits);
});

test.for([
  ["<3 x i32>", 16, 16],
  ["i24", 4, 4],
  ["i128", 16, 8],
  ["{ i8, ptr addrspace(3), i8 }", 12, 4],
  ["[3 x <{ i8, i64 }>]", 27, 1],
  ["<9 x i1>", 2, 2],
])("%s has %i bytes, aligned to %i", ([text, size, align]) => {
  const module = parseIrModule(`@x = external global ${text}`, { dataLayout: "p3:32:32-i64:64-v96:128" });
  const type = module.variables.get("x").valueType;
  expect([module.dataLayout.sizeOf(type), module.dataLayout.alignOf(type)]).toEqual([size, align]);
});

test.for([
  ["%b = add i32 %nope, 1\nret void", "%nope is not defined", 2, 14],
  ["%a = add i32 1, 1\nret void", "%a is defined twice", 2, 1],
  ["%b = add i64 %a, 1\nret void", "%a is 'i32', not 'i64'", 2, 14],
  ["%b = fadd i32 %a, 1\nret void", "'fadd' needs two float operands", 2, 6],
  ["%b = zext i32 %a to i8\nret void", "cannot turn 'i32' into 'i8'", 2, 6],
  ["%b = fneg float 0.1\nret void", "0.1 is not a value of 'float'", 2, 17],
  ["%b = ad i32 1, 1\nret void", "'ad' is not an instruction", 2, 6],
  ["call void @g()\nret void", "@g is not defined", 2, 11],
  ["ret void, !dbg !7", "!7 is not defined", 2, 16],
  ["ret i32 %a", "returns 'void', not 'i32'", 2, 1],
  ["%b = add i32 1, 1\nnext: ret void", "has no terminator", 2, 17],
  ["br label %gone", "the block %gone is not defined", 2, 10],
  ["top: br label %top", "nothing may branch to the entry", 2, 6],
  ["%b = add i32 %b, 1\nret void", "not defined on every path", 2, 1],
  [
    "br i1 %c, label %x, label %y\nx: %b = add i32 1, 1 br label %y\ny: %d = add i32 %b, 1 ret void",
    "%b from line 3 is not defined on every path",
    4,
    4,
  ],
  [
    "br i1 %c, label %x, label %y\nx: br label %y\ny: %d = phi i32 [ 1, %x ] ret void",
    "no value for the edge from %0",
    4,
    4,
  ],
  ["br label %y\ny: %d = phi i32 [ 1, %0 ], [ 2, %y ] ret void", "names %y more often", 3, 4],
  [
    "switch i32 %a, label %y [ i32 1, label %y i32 1, label %y ]\ny: ret void",
    "the case 1 comes twice",
    2,
    1,
  ],
  ["%b = load i32, ptr null, align 3\nret void", "a power of two", 2, 32],
  ["%b = load i32, i32 %a\nret void", "expected a pointer, not 'i32'", 2, 6],
  ["%b = load atomic i32, ptr null release, align 4\nret void", "one of these orderings", 2, 6],
  ["store atomic i1 %c, ptr null monotonic, align 1\nret void", "cannot have the type 'i1'", 2, 1],
  ["%b = atomicrmw fadd ptr null, i32 %a monotonic\nret void", "does not work on 'i32'", 2, 6],
  ["%b = alloca void\nret void", "'void' has no size", 2, 6],
  ["call void (i32) null(i1 %c)\nret void", "do not fit 'void (i32)'", 2, 1],
])("the body %j is refused", ([body, message, line, column]) => {
  const fault = faultOf(`define void @f(i32 %a, i1 %c) {\n${body}\n}`);
  expect(fault).toMatchObject({
    kind: "invalid",
    message: expect.stringContaining(message),
    location: { line, column },
  });
});

test.for([
  ["%a = type { %b }\n%b = type { %a }", "invalid", "holds itself"],
  ["@x = global %missing zeroinitializer", "invalid", "the type %missing is not defined"],
  ["@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "invalid", "stands for itself"],
  ["declare void @f(i32 inrge)", "invalid", "'inrge' is not an attribute"],
  ["@x = global [2 x i8] [i8 1]", "invalid", "too few elements"],
  [`@x = external global ${"[1 x ".repeat(300)}i8${"]".repeat(300)}`, "unsupported", "more than 256 deep"],
])("the module %j is refused", ([text, kind, message]) => {
  expect(faultOf(text)).toMatchObject({ kind, message: expect.stringContaining(message) });
});

test.for(["\n", "\r\n", "\r"])("lines may end in %j", (end) => {
  const text = ["\uFEFF; a comment", "define void @f() {", "ret void ; another", "}"].join(end);
  expect(parseIrModule(text).functions.get("f").readBody().blocks[0].instructions[0].line).toBe(3);
});

test("bitcode is told from text", () => {
  expect(faultOf("BC\uFFFD\uFFFD5\u0014\0\0").hint).toContain("Uint8Array");
});

test("a use is accepted exactly where no path avoids its definition", () => {
  const random = new Random(2);
  for (let round = 0; round < 400; round++) {
    const count = 3 + random.below(10);
    const edges = Array.from({ length: count }, () => [0, 1].map(() => 1 + random.below(count - 1)));
    const definition = random.below(count);
    const use = random.below(count);
    const reached = new Set(definition === 0 ? [] : [0]);
    for (const block of reached) for (const next of edges[block]) if (next !== definition) reached.add(next);
    const blocks = edges.map(([one, other], index) =>
      [
        `b${index}:`,
        index === definition ? "%v = add i32 1, 1" : "",
        index === use ? "%w = add i32 %v, 1" : "",
        `br i1 %c, label %b${one}, label %b${other}`,
      ].join(" "),
    );
    expect(faultOf(`define void @f(i1 %c) {\n${blocks.join("\n")}\n}`) !== undefined).toBe(reached.has(use));
  }
});

describe("text that comes again", () => {
  const instructionsOf = (code: string) =>
    parseIrModule(`define void @f(<2 x i8> %v) {\n${code}\nret void\n}`).functions.get("f").readBody()
      .blocks[0].instructions;
  const shuffle = (type: string, mask: string) => `shufflevector <2 x i8> %v, <2 x i8> %v, ${type} ${mask}\n`;

  test("a mask is checked against each type that it is given", () => {
    const pair = shuffle("<2 x i32>", "<i32 3, i32 0>");
    expect(instructionsOf(pair + pair)[1].indices).toEqual([3, 0]);
    expect(() => instructionsOf(pair + shuffle("<3 x i32>", "<i32 3, i32 0>"))).toThrow("too few elements");
  });

  test("a '>' in a comment does not end a type", () => {
    const [first, second] = instructionsOf(
      "freeze <2 /* > */ x i16> poison\nfreeze <2 /* > */ x i32> poison",
    );
    expect([first.type.text, second.type.text]).toEqual(["<2 x i16>", "<2 x i32>"]);
  });

  test("words stay apart, though there are more than the reader remembers", () => {
    const widths = Array.from({ length: 6000 }, (_, index) => `i${index + 1}`);
    const read = instructionsOf(widths.map((type) => `freeze ${type} poison`).join("\n"));
    expect(read.slice(0, -1).map(({ type }) => type.text)).toEqual(widths);
  });
});
