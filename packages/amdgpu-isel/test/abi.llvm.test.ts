/** Callers and callees, each compiled by llc or by us, must agree on where everything is. */
import { amdgpuDialect } from "@wavesmith/amdgpu-machine";
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { Random } from "../../../tools/testing/random.ts";
import { printMir } from "@wavesmith/mir-core";
import { selectModule } from "../src/select-module.ts";

const GLOBAL = "ptr addrspace(1)";
const PRIVATE = "ptr addrspace(5)";
const LANE_BYTES = 4096;
const BLOCK = [2, 3, 2];
const GRID = [1, 2, 2];
const ITEMS = [...BLOCK, ...GRID].reduce((product, size) => product * size);

interface Case {
  readonly name: string;
  /** A kernel's body, in which each work-item has its own `%in` and `%out`. */
  readonly caller: string;
  /** Each a head and a body. */
  readonly callees: readonly (readonly [string, string])[];
}

/** The callee stores its first value and returns its second. `filler` comes before both. */
function passing(type: string, attribute = "", filler = 0): Case {
  const name = `pass_${type}_${attribute}_${filler}`.replace(/\W+/g, "_");
  const before = (value: string) => (filler ? `<${filler} x i32> ${value}, ` : "");
  const head = (pad: string, first: string, second: string) =>
    `${attribute} ${type} @${name}(${GLOBAL} %out, ${before(pad)}${type} ${attribute} ${first}, ${type} ${attribute} ${second})`;
  const keep = (value: string, place: string) =>
    attribute
      ? `%wide = ${attribute === "signext" ? "sext" : "zext"} ${type} ${value} to i64\n store i64 %wide, ${GLOBAL} ${place}`
      : `store ${type} ${value}, ${GLOBAL} ${place}`;
  const load = (value: string, place: string) =>
    attribute
      ? `${value}.word = load i64, ${GLOBAL} ${place}\n ${value} = trunc i64 ${value}.word to ${type}`
      : `${value} = load ${type}, ${GLOBAL} ${place}`;
  const caller = `${load("%a", "%in")}
    %next = getelementptr i8, ${GLOBAL} %in, i32 1024
    ${load("%b", "%next")}
    %r = call ${head("zeroinitializer", "%a", "%b")}
    %place = getelementptr i8, ${GLOBAL} %out, i32 1024
    ${keep("%r", "%place")}`;
  return { name, caller, callees: [[head("%pad", "%a", "%b"), `${keep("%a", "%out")}\n ret ${type} %b`]] };
}

const TYPES = [
  ...["i8", "i48", "i128", "half", "double", PRIVATE, "<3 x i8>", "<8 x i1>", "<3 x half>", "<5 x i16>"],
  ...[
    "<3 x bfloat>",
    "<2 x i64>",
    "{ i8, [2 x half], i64 }",
    "<33 x i32>",
    "[35 x i8]",
    "<{ i8, [17 x i64] }>",
  ],
];

const IDS = ["workitem", "workgroup"].flatMap((kind) => ["x", "y", "z"].map((axis) => `${kind}.id.${axis}`));
const storeAll = (values: string[]) =>
  values
    .map(
      (value, at) =>
        `%p${at} = getelementptr i32, ${GLOBAL} %out, i32 ${at}\n store i32 ${value}, ${GLOBAL} %p${at}`,
    )
    .join("\n");

function copying(bytes: number, alignment: number): Case {
  const name = `byval_${bytes}`;
  const head = `i8 @${name}(${GLOBAL} %out, ${PRIVATE} byval([${bytes} x i8]) align ${alignment} %copy)`;
  const copy = (to: number, from: number, places: string) =>
    `call void @llvm.memcpy.p${to}.p${from}.i32(${places}, i32 ${bytes}, i1 false)`;
  const caller = `%copy = alloca [${bytes} x i8], align ${alignment}, addrspace(5)
    ${copy(5, 1, `${PRIVATE} align ${alignment} %copy, ${GLOBAL} align 16 %in`)}
    %r = call ${head}
    %kept = load volatile i8, ${PRIVATE} %copy
    store i8 %kept, ${GLOBAL} %out`;
  const body = `${copy(1, 5, `${GLOBAL} align 16 %out, ${PRIVATE} align ${alignment} %copy`)}
    store volatile i8 0, ${PRIVATE} %copy
    ret i8 0`;
  return { name, caller, callees: [[head, body]] };
}

const CASES: Case[] = [
  ...TYPES.map((type) => passing(type)),
  ...["i8", "<3 x half>", "i64"].map((type) => passing(type, "", 28)),
  ...["i1", "i8", "i48"].flatMap((type) => [passing(type, "signext"), passing(type, "zeroext", 28)]),
  copying(7, 1),
  copying(2060, 16),
  {
    name: "inputs",
    caller: `call void @forward(${GLOBAL} %out)`,
    callees: [
      [`void @forward(${GLOBAL} %out)`, `tail call void @inputs(${GLOBAL} %out)\n ret void`],
      [
        `void @inputs(${GLOBAL} %out)`,
        `${IDS.map((id) => `%${id} = call i32 @llvm.amdgcn.${id}()`).join("\n")}
        %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        %groups = load <2 x i32>, ptr addrspace(4) %hidden
        %rows = extractelement <2 x i32> %groups, i32 1
        %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        %field = getelementptr i8, ptr addrspace(4) %packet, i32 4
        %sizes = load i32, ptr addrspace(4) %field
        ${storeAll([...IDS.map((id) => `%${id}`), "%rows", "%sizes"])}
        ret void`,
      ],
    ],
  },
  {
    name: "indirect",
    caller: `%x = load i32, ${GLOBAL} %in
      %odd = trunc i32 %x to i1
      %callee = select i1 %odd, ptr @twice, ptr @squared
      %r = call i32 @apply(ptr %callee, i32 %x)
      store i32 %r, ${GLOBAL} %out`,
    callees: [
      ["i32 @apply(ptr %f, i32 %x)", "%r = tail call i32 %f(i32 %x)\n ret i32 %r"],
      ["i32 @twice(i32 %x)", "%r = add i32 %x, %x\n ret i32 %r"],
      ["i32 @squared(i32 %x)", "%r = mul i32 %x, %x\n ret i32 %r"],
    ],
  },
];

/** Without flat scratch, llc's callers and callees disagree on these. */
const INREG: Case = {
  name: "inreg",
  caller: `call void @scalars(${GLOBAL} %out, <20 x i32> inreg <${Array.from({ length: 20 }, (_, at) => `i32 ${at + 1}`).join(", ")}>)`,
  callees: [
    [`void @scalars(${GLOBAL} %out, <20 x i32> inreg %v)`, `store <20 x i32> %v, ${GLOBAL} %out\n ret void`],
  ],
};

const wrap = (cpu: string, text: string) =>
  `target triple = "amdgcn-amd-amdhsa"\n${text}\nattributes #0 = { "target-cpu"="${cpu}" }\n`;

function kernel({ name, caller }: Pick<Case, "name" | "caller">): string {
  const sizes = [...BLOCK, ...GRID];
  const steps = IDS.map(
    (id, at) => `%${id} = call i32 @llvm.amdgcn.${id}()
      %scaled${at} = mul i32 ${at === 0 ? 0 : `%item${at - 1}`}, ${sizes[at]}
      %item${at} = add i32 %scaled${at}, %${id}`,
  );
  return `define amdgpu_kernel void @run_${name}(${GLOBAL} %outs, ${GLOBAL} %ins) #0 {
    ${steps.join("\n")}
    %out = getelementptr [${LANE_BYTES} x i8], ${GLOBAL} %outs, i32 %item5
    %in = getelementptr [${LANE_BYTES} x i8], ${GLOBAL} %ins, i32 %item5
    ${caller}
    ; A kernel cannot know how many registers a callee in another object takes.
    call void asm sideeffect "", "~{v127},~{s99}"()
    ret void
  }`;
}

const random = new Random(1);
const INPUT = Uint32Array.from({ length: (ITEMS * LANE_BYTES) / 4 }, () => random.word());

function outputOf(code: ReturnType<typeof loadCodeObject>, name: string): Uint32Array {
  const output = new Uint32Array(INPUT.length);
  code.launch(`run_${name}`, { grid: GRID, block: BLOCK, arguments: [output, INPUT] });
  return output;
}

const isSame = (a: Uint32Array, b: Uint32Array) => a.every((word, at) => word === b[at]);

describe.each(["gfx900", "gfx1200"])("on %s", (cpu) => {
  it("our functions and llc's call each other", { timeout: 120_000 }, () => {
    const cases = cpu === "gfx900" ? CASES : [...CASES, INREG];
    const functions = cases.flatMap(({ callees }) => callees);
    const callers = wrap(
      cpu,
      [...functions.map(([head]) => `declare hidden ${head}`), ...cases.map(kernel)].join("\n"),
    );
    const callees = wrap(
      cpu,
      functions.map(([head, body]) => `define hidden ${head} #0 {\n${body}\n}`).join("\n"),
    );
    const theirs = [callers, callees].map((text) => llcObject(text));
    const ours = [callers, callees].map((text) => compile(text).object());
    const [reference, ...mixed] = [theirs, [ours[0], theirs[1]], [theirs[0], ours[1]]].map((objects) =>
      loadCodeObject(linkWithLld(...objects)),
    );
    for (const { name } of cases) {
      const expected = outputOf(reference, name);
      expect(expected.some(Boolean), name).toBe(true);
      expect(
        mixed.map((code) => isSame(outputOf(code, name), expected)),
        name,
      ).toEqual([true, true]);
    }
  });

  it("gives each lane the dynamic stack that it asks for", () => {
    const caller = `%x = load i32, ${GLOBAL} %in
      %last = and i32 %x, 31
      %count = add i32 %last, 1
      %top = call ${PRIVATE} @llvm.stacksave.p5()
      %first = alloca i32, i32 %count, addrspace(5)
      %second = alloca i32, i32 %count, align 64, addrspace(5)
      %end = getelementptr i32, ${PRIVATE} %first, i32 %last
      store volatile i32 %x, ${PRIVATE} %end
      store volatile i32 0, ${PRIVATE} %second
      %kept = load volatile i32, ${PRIVATE} %end
      %address = ptrtoint ${PRIVATE} %second to i32
      %misalignment = and i32 %address, 63
      call void @llvm.stackrestore.p5(${PRIVATE} %top)
      %again = alloca i32, i32 %count, addrspace(5)
      %isReused = icmp eq ${PRIVATE} %again, %first
      %reused = zext i1 %isReused to i32
      ${storeAll(["%kept", "%misalignment", "%reused"])}`;
    const code = loadCodeObject(compile(wrap(cpu, kernel({ name: "stack", caller }))).codeObject());
    const output = outputOf(code, "stack");
    for (let at = 0; at < output.length; at += LANE_BYTES / 4)
      expect([...output.subarray(at, at + 3)]).toEqual([INPUT[at], 0, 1]);
  });

  it("repeats a buffer load for each descriptor in the wave", () => {
    const caller = `%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(${GLOBAL} %in, i16 0, i64 64, i32 822243328)
      %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
      store i32 %x, ${GLOBAL} %out`;
    const code = loadCodeObject(compile(wrap(cpu, kernel({ name: "buffer", caller }))).codeObject());
    const output = outputOf(code, "buffer");
    for (let at = 0; at < output.length; at += LANE_BYTES / 4) expect(output[at]).toBe(INPUT[at + 2]);
  });
});

describe("a tail call", () => {
  const calls = (body: string) => {
    const text = wrap("gfx942", `define i32 @f(ptr %divergent, ptr inreg %uniform, i1 %c) #0 {\n${body}\n}`);
    return printMir(selectModule(text), { dialect: amdgpuDialect }).match(/SI_(?:CALL|TCRETURN)/g);
  };

  it("is a jump only if all lanes make it to one callee", () => {
    expect(calls("%r = tail call i32 %uniform(i32 1)\n ret i32 %r")).toEqual(["SI_TCRETURN"]);
    expect(calls("%r = tail call i32 %divergent(i32 1)\n ret i32 %r")).toEqual(["SI_CALL"]);
    const guarded =
      "br i1 %c, label %a, label %b\na:\n %r = tail call i32 %uniform(i32 1)\n ret i32 %r\nb:\n ret i32 0";
    expect(calls(guarded)).toEqual(["SI_CALL"]);
  });

  it("is refused if it must be a jump and cannot", () => {
    const body = "%r = musttail call i32 %divergent(ptr null, ptr inreg null, i1 0)\n ret i32 %r";
    expect(() => calls(body)).toThrow("'musttail' call cannot be made");
  });
});

describe("machineFunctionInfo", () => {
  const unused = [
    "dispatch-ptr",
    "queue-ptr",
    "dispatch-id",
    "implicitarg-ptr",
    "flat-scratch-init",
    "workitem-id-y",
  ]
    .concat(["workgroup-id-y", "cluster-id-y", "workitem-id-z", "lds-kernel-id"])
    .map((input) => `"amdgpu-no-${input}"`)
    .join(" ");
  const text = `define internal void @leaf(i32 inreg %a, <40 x i32> %b) #0 ${unused} "amdgpu-num-sgpr"="40" { ret void }
    define amdgpu_kernel void @plain(i8 %a, <3 x i64> %b, ptr addrspace(4) byref(i16) align 32 %c) #0 { ret void }
    define amdgpu_kernel void @bare() #0 ${unused} "denormal-fp-math-f32"="preserve-sign,ieee" { ret void }
    define amdgpu_kernel void @calling() #0 "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="2,3" {
      call void @leaf(i32 inreg 0, <40 x i32> poison)
      ret void
    }`;
  const infos = (mir: string) => mir.match(/^machineFunctionInfo:\n(?: .*\n)*/gm)?.sort();

  it.each(["gfx900", "gfx942", "gfx1100", "gfx1200"])("is llc's on %s", (cpu) => {
    const expected = infos(runLlvm("llc", [`-mcpu=${cpu}`, "-stop-after=finalize-isel"], wrap(cpu, text)));
    expect(expected).toHaveLength(4);
    expect(infos(printMir(selectModule(wrap(cpu, text)), { dialect: amdgpuDialect }))).toEqual(expected);
  });
});
