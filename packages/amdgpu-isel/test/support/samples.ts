/** One use of every operation, fusion and intrinsic in every type, made from the compiler's own tables. */
import { amdgpuTarget } from "@wavesmith/amdgpu-machine";
import { UNIT_BITS } from "@wavesmith/register-info";
import { COMPARISONS } from "../../src/graph/operations.ts";
import { FUSIONS } from "../../src/select/patterns/fusions.ts";
import { TRANSLATORS } from "../../src/translate/computations.ts";
import { allRows } from "../../src/translate/intrinsics/table.ts";
import { matrixCalls } from "./matrix-cases.ts";

export interface Sample {
  /** The row that it stands for. */
  readonly row: string;
  readonly result: string;
  readonly inputs: readonly string[];
  /** Leaves its result in the first value that it is given. The others are its inputs. */
  readonly code: (result: string, ...inputs: string[]) => string;
}

const INTEGERS = ["i1", "i8", "i16", "i32", "i64", "i136", "<2 x i16>"];
const FLOATS = ["half", "bfloat", "float", "double", "<2 x half>", "<2 x float>"];
const POINTERS = ["ptr", ...[1, 3, 4, 5].map((space) => `ptr addrspace(${space})`)];
const NUMBERS = [...INTEGERS, ...FLOATS];

const isFloat = (type: string) => /half|float|double/.test(type);
const like = (type: string, element: string) =>
  type.startsWith("<") ? type.replace(/\w+>/, `${element}>`) : element;
const product = <T>(lists: readonly (readonly T[])[]) =>
  lists.reduce<T[][]>((heads, list) => heads.flatMap((head) => list.map((each) => [...head, each])), [[]]);

/** Any operation of the graph that takes two values, as IR writes it. */
function binary(op: string, type: string, result: string, a: string, b: string) {
  if (TRANSLATORS.has(op)) return `${result} = ${op} ${isFloat(type) ? "contract" : ""} ${type} ${a}, ${b}`;
  const name = op.startsWith("f") ? `${op.slice(1)}num` : op;
  return `${result} = call ${isFloat(type) ? "nnan" : ""} ${type} @llvm.${name}(${type} ${a}, ${type} ${b})`;
}

const typesOf = (op: string) => (op.startsWith("f") ? FLOATS : INTEGERS);

/** These only move values about, or are covered with memory. */
const MOVES = /^(freeze|getelementptr|shufflevector|(extract|insert)value)$/;

function instructionSamples(row: string): Sample[] {
  const sample = (result: string, inputs: string[], text: (...values: string[]) => string): Sample => ({
    row,
    result,
    inputs,
    code: (name, ...values) => `${name} = ${row} ${text(...values)}`,
  });
  if (MOVES.test(row)) return [];
  if (row === "icmp" || row === "fcmp") {
    const predicates = Object.keys(COMPARISONS).filter((each) => each.startsWith("f") === (row === "fcmp"));
    return product([predicates, typesOf(row).slice(1, 5)])
      .map(([predicate, type]) =>
        sample(like(type, "i1"), [type, type], (a, b) => `${predicate.replace(/^f/, "")} ${type} ${a}, ${b}`),
      )
      .concat(
        row === "fcmp"
          ? predicates.map((predicate) =>
              sample("i1", ["half", "half"], (a, b) => `${predicate.slice(1)} half ${a}, ${b}`),
            )
          : [],
      );
  }
  if (/trunc|ext$|to|cast/.test(row)) {
    const types =
      row === "addrspacecast"
        ? POINTERS
        : row.includes("ptr") && row !== "fptrunc"
          ? [...POINTERS, "i32", "i64"]
          : NUMBERS;
    return product([types, types]).map(([from, to]) => sample(to, [from], (a) => `${from} ${a} to ${to}`));
  }
  if (row === "select")
    return NUMBERS.map((type) =>
      sample(type, [type, type, "i1"], (a, b, c) => `i1 ${c}, ${type} ${a}, ${type} ${b}`),
    );
  if (row.endsWith("element")) {
    return product([
      ["3", "16"],
      ["i8", "half", "i32", "i64"],
    ]).map(([length, type]) => {
      const vector = `<${length} x ${type}>`;
      return row === "extractelement"
        ? sample(type, [vector, "i32"], (a, b) => `${vector} ${a}, i32 ${b}`)
        : sample(vector, [vector, type, "i32"], (a, b, c) => `${vector} ${a}, ${type} ${b}, i32 ${c}`);
    });
  }
  return typesOf(row).map((type) =>
    row === "fneg"
      ? sample(type, [type], (a) => `${type} ${a}`)
      : sample(type, [type, type], (a, b) => `${type} ${a}, ${b}`),
  );
}

function fusionSamples(): Sample[] {
  const listed = Object.entries(FUSIONS).flatMap(([outer, fusions]) =>
    fusions.map(([inner]) => [outer, inner]),
  );
  const products = [
    ["add", "mul"],
    ["fadd", "fmul"],
  ];
  return [...listed, ...products].flatMap(([outer, inner]) =>
    typesOf(outer)
      .filter((type) => type !== "i136")
      .map((type) => ({
        row: `${outer} of ${inner}`,
        result: type,
        inputs: [type, type, type],
        code: (r, a, b, c) =>
          `${binary(inner, type, `${r}.0`, a, b)}\n${binary(outer, type, r, `${r}.0`, c)}`,
      })),
  );
}

/** An argument with a space after a plain type, such as `i32 1`, is written as it stands. */
function call(name: string, result: string, parameters: readonly string[], row = name): Sample {
  const isGiven = (parameter: string) => /^(i\d+ -?\d|metadata )/.test(parameter);
  return {
    row,
    result,
    inputs: parameters.filter((each) => !isGiven(each)),
    code: (value, ...inputs) => {
      const list = parameters.map((each) => (isGiven(each) ? each : `${each} ${inputs.shift()}`));
      return `${result === "void" ? "" : `${value} = `}call ${result} @llvm.${name}(${list.join(", ")})`;
    },
  };
}

/** What to try for each letter of a signature, given the type that its capitals stand for. */
function choicesFor(letter: string, shared: string): string[] {
  const choices = {
    j: [like(shared, "i1"), like(shared, "i32"), like(shared, "i64"), "<2 x i16>"],
    g: [`<2 x ${shared}>`],
    t: [shared, shared.replace(/<2 x |>/g, "")],
    n: ["i32", "i64", "i16", "i8"],
    "#": ["i32 1"],
    p: POINTERS,
    b: ["i1"],
    i: ["i32"],
    l: ["i64"],
    f: ["float"],
    v: ["void"],
    "*": [
      "void",
      ...[like(shared, "i1"), like(shared, "i32"), shared].map((second) => `{ ${shared}, ${second} }`),
    ],
  };
  return [...new Set(choices[letter] ?? [shared])];
}

/** Calls whose arguments a signature does not tell. */
const SPECIAL_CALLS: Record<string, [string, string[]][]> = {
  read_register: [
    ["i64", ['metadata !{!"exec"}']],
    ["i32", ['metadata !{!"m0"}']],
  ],
  read_volatile_register: [["i32", ['metadata !{!"exec_lo"}']]],
  ...memoryCalls(),
  "amdgcn.s.buffer.prefetch.data": [["void", ["ptr addrspace(8)", "i32 16", "i32"]]],
  va_start: [["void", ["ptr addrspace(5)"]]],
  va_copy: [["void", ["ptr addrspace(5)", "ptr addrspace(5)"]]],
  write_register: [["void", ['metadata !{!"m0"}', "i32"]]],
  "fptrunc.round": [
    ["half", ["float", 'metadata !"round.upward"']],
    ["float", ["double", 'metadata !"round.towardzero"']],
  ],
  "amdgcn.s.barrier.signal.isfirst": [["i1", ["i32 -1"]]],
  ...Object.fromEntries(
    ["add", "swap"].map((name) => [
      `amdgcn.ds.ordered.${name}`,
      [["i32", ["ptr addrspace(2)", "i32", "i32 0", "i32 0", "i1 0", "i32 1", "i1 1", "i1 1"]]],
    ]),
  ),
  "is.constant": [["i1", ["i32"]]],
  "amdgcn.icmp": INTEGERS.slice(0, 5).map((type) => ["i64", [type, type, "i32 32"]]),
  ...Object.fromEntries(Array.from(matrixCalls(), ([name, sample]) => [name, [sample]])),
  "amdgcn.fdot2c.f32.bf16": [["float", ["<2 x bfloat>", "<2 x bfloat>", "float", "i1 0"]]],
  "amdgcn.cvt.pkrtz": [["<2 x half>", ["float", "float"]]],
  "amdgcn.mqsad.u32.u8": [["<4 x i32>", ["i64", "i32", "<4 x i32>"]]],
  "amdgcn.fdot2.f32.bf16": [["float", ["<2 x bfloat>", "<2 x bfloat>", "float", "i1 0"]]],
  ...Object.fromEntries(
    ["memcpy", "memcpy.inline", "memmove"].map((name) => [
      name,
      POINTERS.map((from) => ["void", ["ptr", from, "i32", "i1 0"]]),
    ]),
  ),
  ...Object.fromEntries(
    ["memset", "memset.inline"].map((name) => [
      name,
      POINTERS.toSpliced(3, 1).map((to) => ["void", [to, "i8", "i32", "i1 0"]]),
    ]),
  ),
};

/** Calls of the masked accesses, the atomics on pointers and the intrinsics of whole vectors. */
function memoryCalls(): Record<string, [string, string[]][]> {
  const [pair, quad, mask, pointer] = ["<2 x i32>", "<4 x i32>", "<2 x i1>", "ptr addrspace(1)"];
  const masked = {
    "load store": pointer,
    "gather scatter": `<2 x ${pointer}>`,
    "expandload compressstore": "ptr",
  };
  const vectorOf = (length: number) => `<${length} x i32>`;
  const calls: [string, string, string[]][] = [
    ...Object.entries(masked).flatMap(([names, address]) => [
      [`masked.${names.split(" ")[0]}`, pair, [address, mask, pair]],
      [`masked.${names.split(" ")[1]}`, "void", [pair, address, mask]],
    ]),
    ...[...allRows().keys()]
      .filter((name) => /^amdgcn\.(ds\.f(add|min|max)|(global\.|flat\.)?atomic\.)/.test(name))
      .map((name) => {
        const type = /\.f(add|min|max)/.test(name) ? "float" : name.endsWith("b64") ? "i64" : "i32";
        return [name, type, [name.includes(".ds.") ? "ptr addrspace(3)" : pointer, type]];
      }),
    ["experimental.get.vector.length", "i32", ["i64", "i32 4", "i1 0"]],
    ["experimental.vector.match", mask, [pair, pair, mask]],
    ["experimental.memset.pattern", "void", [pointer, pair, "i64", "i1 0"]],
    ["load.relative", "ptr", ["ptr", "i32"]],
    ...["raw", "war"].map((kind) => [`loop.dependence.${kind}.mask`, mask, ["ptr", "ptr", "i64 4"]]),
    ...["add", "uadd.sat", "umax", "umin"].map((name) => [
      `experimental.vector.histogram.${name}`,
      "void",
      [`<2 x ${pointer}>`, "i32", mask],
    ]),
    ...[2, 3, 4, 5, 6, 7, 8].flatMap((factor) => [
      [`vector.interleave${factor}`, vectorOf(factor), Array(factor).fill(vectorOf(1))],
      [
        `vector.deinterleave${factor}`,
        `{ ${Array(factor).fill(vectorOf(1)).join(", ")} }`,
        [vectorOf(factor)],
      ],
    ]),
    ["vector.insert", quad, [quad, pair, "i64 2"]],
    ["vector.extract", pair, [quad, "i64 2"]],
    ["experimental.vector.compress", pair, [pair, mask, pair]],
    ["experimental.vector.extract.last.active", "i32", [pair, mask, "i32"]],
    ["get.active.lane.mask", mask, ["i32", "i32"]],
    ...product([
      ["smul", "umul", "sdiv", "udiv"],
      ["", ".sat"],
    ]).map(([name, suffix]) => [`${name}.fix${suffix}`, "i16", ["i16", "i16", "i32 7"]]),
  ];
  return Object.fromEntries(calls.map(([name, result, parameters]) => [name, [[result, parameters]]]));
}

function intrinsicSamples(name: string, signature: string): Sample[] {
  if (name in SPECIAL_CALLS)
    return SPECIAL_CALLS[name].map(([result, parameters]) => call(name, result, parameters));
  const letters = signature.replace(/[:…]/g, "").split("");
  const shared = { I: INTEGERS, F: FLOATS, T: ["i32", "i64", "<2 x i16>", "<2 x half>", "ptr"] }[
    /[IFT]/.exec(signature)?.[0]
  ];
  const distinct = [...new Set(letters)];
  return (shared ?? ["i32"]).flatMap((type) =>
    product(distinct.map((letter) => choicesFor(letter, type))).map((chosen) => {
      const [result, ...parameters] = letters.map((letter) => chosen[distinct.indexOf(letter)]);
      return call(name, result, parameters);
    }),
  );
}

function bufferSamples(): Sample[] {
  const resource = "ptr addrspace(8)";
  const moved = ["i8", "half", "float", "<2 x float>", "<3 x float>", "<4 x float>"];
  const updates = [
    ...product(["swap cmpswap add sub smin umin smax umax and or xor inc dec".split(" "), ["i32", "i64"]]),
    ...product([
      ["fadd", "fmin", "fmax"],
      ["float", "double", "<2 x half>", "<2 x bfloat>"],
    ]),
  ];
  return ["raw", "struct"].flatMap((kind) => {
    const stem = `amdgcn.${kind}.ptr.buffer`;
    const place = [resource, ...(kind === "raw" ? [] : ["i32"]), "i32", "i32", "i32 0"];
    return [
      ...product([["", ".format"], moved]).flatMap(([form, type]) => [
        call(`${stem}.load${form}`, type, place),
        call(`${stem}.store${form}`, "void", [type, ...place]),
      ]),
      ...["half", "<3 x half>", "<4 x float>"].flatMap((type) => [
        call(`amdgcn.${kind}.ptr.tbuffer.load`, type, [...place, "i32 0"]),
        call(`amdgcn.${kind}.ptr.tbuffer.store`, "void", [type, ...place, "i32 0"]),
      ]),
      ...["i16", "<3 x i32>"].map((type) =>
        call("amdgcn.s.buffer.load", type, ["<4 x i32>", "i32", "i32 0"]),
      ),
      ...["cond.sub.u32", "sub.clamp.u32"].map((op) =>
        call(`${stem}.atomic.${op}`, "i32", ["i32", ...place]),
      ),
      ...updates.map(([op, type]) =>
        call(`${stem}.atomic.${op}`, type, [type, ...(op === "cmpswap" ? [type] : []), ...place]),
      ),
      call("amdgcn.make.buffer.rsrc", resource, ["ptr", "i16", "i64", "i32"]),
    ];
  });
}

function imageSamples(): Sample[] {
  const texel = "<4 x float>";
  const sampler = ["<4 x i32>", "i1 0"];
  /** Each with how many addresses it takes besides the coordinates. */
  const reads = { load: 0, "load.mip": 1, sample: 0, "sample.l": 1, "sample.c.lz.o": 2, "gather4.lz": 0 };
  return product([
    ["2d", "3d"],
    ["i32 1", "i32 15"],
  ]).flatMap(([dimension, mask]) => {
    const place = (more: number) => [mask, ...Array(parseInt(dimension) + more).fill("i32"), "<8 x i32>"];
    const ending = ["i32 0", "i32 0"];
    return [
      call(`amdgcn.image.store.${dimension}`, "void", [texel, ...place(0), ...ending]),
      call(`amdgcn.image.load.${dimension}`, "<4 x half>", [...place(0), ...ending]),
      call(`amdgcn.image.atomic.umax.${dimension}`, "i32", ["i32", ...place(0).slice(1), ...ending]),
      call(`amdgcn.image.load.${dimension}`, `{ ${texel}, i32 }`, [...place(0), "i32 1", "i32 0"]),
      call(`amdgcn.image.atomic.fmin.${dimension}`, "float", ["float", ...place(0).slice(1), ...ending]),
      call(`amdgcn.image.atomic.add.flt.${dimension}`, "float", ["float", ...place(0).slice(1), ...ending]),
      call(`amdgcn.image.getresinfo.${dimension}`, texel, [mask, "i32", "<8 x i32>", ...ending]),
      ...Object.entries(reads).map(([name, more]) =>
        call(`amdgcn.image.${name}.${dimension}`, texel, [
          ...place(more),
          ...(name.startsWith("load") ? [] : sampler),
          ...ending,
        ]),
      ),
    ];
  });
}

/** A matrix intrinsic's name and the sizes of its arguments follow from its opcode. All of a kind count as one row. */
function matrixSamples(): Sample[] {
  const target = amdgpuTarget({ cpu: "gfx942" });
  return [...target.opcodeNames()].flatMap((name) => {
    const match = /^V_(MFMA|SMFMAC|WMMA)_([A-Z\d_]+)_(?:e64|twoaddr_w\d+|w\d+_twoaddr)$/.exec(name);
    if (!match) return [];
    const kind = match[1].toLowerCase();
    const opcode = target.describe(name);
    const [a, b, sum] = (["src0", "src1", "vdst"] as const).map(
      (operand) => `<${(opcode.operands[opcode.operandIndex(operand)].class.width * UNIT_BITS) / 32} x i32>`,
    );
    const shape = match[2].toLowerCase().replaceAll("_", ".");
    const wave = shape.startsWith("i32")
      ? ["i1 0", a, "i1 1", b, sum, "i1 0"]
      : [a, b, sum, ...(shape.startsWith("f32") ? [] : ["i1 0"])];
    const parameters =
      kind === "wmma" ? wave : [a, b, sum, kind === "mfma" ? "i32 0" : "i32", "i32 0", "i32 0"];
    return [call(`amdgcn.${kind}.${shape}`, sum, parameters, `amdgcn.${kind}`)];
  });
}

/** Some are not valid IR: the reader and the signatures sort those out. */
export function allSamples(): Sample[] {
  return [
    ...[...TRANSLATORS.keys()].flatMap(instructionSamples),
    ...fusionSamples(),
    ...[...allRows()].flatMap(([name, { signature }]) => intrinsicSamples(name, signature)),
    ...bufferSamples(),
    ...imageSamples(),
    ...matrixSamples(),
    ...[...matrixCalls()].flatMap(([name, types]) =>
      /swmmac|mfma.scale/.test(name) ? [call(name, ...types)] : [],
    ),
  ];
}

/** A constant that no instruction has inline, for the types that have one. */
function literalOf(type: string) {
  if (/^i(16|32|64)$/.test(type)) return "1001";
  return /^(half|float|double)$/.test(type) ? "100.0" : undefined;
}

/** A function that uses a sample on divergent inputs, on uniform ones, and on divergent ones after a literal. */
export function functionOf({ row, result, inputs, code }: Sample) {
  const [divergent, uniform] = ["divergent", "uniform"].map((kind) =>
    inputs.map((_, place) => `%${kind}${place}`),
  );
  const literal = inputs.length > 1 ? literalOf(inputs[0]) : undefined;
  const lines = [divergent, uniform, ...(literal ? [divergent.with(0, literal)] : [])].flatMap(
    (values, use) => [
      code(`%r${use}`, ...values),
      ...(result === "void" ? [] : [`store volatile ${result} %r${use}, ptr addrspace(1) %out`]),
    ],
  );
  const parameters = inputs.flatMap((type, place) => [
    `${type} ${divergent[place]}`,
    `${type} inreg ${uniform[place]}`,
  ]);
  return `define void @f(${["ptr addrspace(1) %out", ...parameters, ...(row === "va_start" ? ["..."] : [])].join(", ")}) {\n${lines.join("\n")}\nret void\n}\n`;
}
