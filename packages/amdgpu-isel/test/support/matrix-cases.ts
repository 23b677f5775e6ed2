/** Kernels for the intrinsics of matrices and small floats, in which each lane has 256 bytes of inputs. */
import { kernel } from "./translation-cases.ts";

const GLOBAL = "ptr addrspace(1)";
const LOCAL = "ptr addrspace(3)";

const vector = (count, element) => (count === 1 ? element : `<${count} x ${element}>`);
const dwords = (count) => vector(count, "i32");
const TYPES = { f32: "float", f16: "half", bf16: "bfloat", f64: "double" };
const PAIRS = ["fp8.fp8", "fp8.bf8", "bf8.fp8", "bf8.bf8"];

/** An argument that is only a type is loaded. `after` turns `%r` into `%kept`, of type `stored`. */
function call(name, result, parameters, { stored = result, after = "" } = {}) {
  const loads = [];
  const list = parameters.map((parameter, index) => {
    if (/ [-\d%][^ >]*$/.test(parameter)) return parameter;
    loads.push(`%p${index} = getelementptr i8, ${GLOBAL} %in, i32 ${20 * index}
      %v${index} = load ${parameter}, ${GLOBAL} %p${index}, align 4`);
    return `${parameter} %v${index}`;
  });
  return kernel(
    `${name}.${list.join().replace(/%\w+/g, "")}`,
    `${loads.join("\n")}
    %r = call ${result} @llvm.amdgcn.${name}(${list.join(", ")})
    ${after}
    store ${stored} ${after ? "%kept" : "%r"}, ${GLOBAL} %out, align 4`,
  );
}

const bytes = (make) => [1, 2].map((byte) => make(`i32 ${byte}`));
const halves = (make) => [0, 1].map((half) => make(`i1 ${half}`));

function byteConversions() {
  return ["fp8", "bf8"].flatMap((small) => [
    ...[0, 1, 2, 3].map((byte) => call(`cvt.f32.${small}`, "float", ["i32", `i32 ${byte}`])),
    ...halves((half) => call(`cvt.pk.f32.${small}`, "<2 x float>", ["i32", half])),
    ...halves((half) => call(`cvt.pk.${small}.f32`, "i32", ["float", "float", "i32", half])),
    ...bytes((byte) => call(`cvt.sr.${small}.f32`, "i32", ["float", "i32", "i32", byte])),
  ]);
}

function scaledConversions(wide) {
  const [one, two, many] = [1, 2, 32].map((count) => vector(count, TYPES[wide]));
  const pair = wide === "f32" ? [one, one] : [two];
  const scaled = (name, ...rest) => call(`cvt.scalef32.${name}`, ...rest);
  const ofBytes = (small) => [
    ...halves((half) => scaled(`pk.${wide}.${small}`, two, ["i32", "float", half])),
    ...halves((half) =>
      scaled(`pk.${small}.${wide}`, "<2 x i16>", ["<2 x i16>", ...pair, "float 2.0", half]),
    ),
    ...bytes((byte) => scaled(`sr.${small}.${wide}`, "i32", ["i32", one, "i32", "float", byte])),
    ...(wide === "f32" ? bytes((byte) => scaled(`f32.${small}`, one, ["i32", "float", byte])) : []),
    ...(wide === "f16"
      ? [1, 2].map((at) => scaled(`f16.${small}`, two, [two, "i32", "float", `i32 ${at}`, `i1 ${at - 1}`]))
      : []),
  ];
  const ofSixBits = (small) => [
    scaled(`pk32.${wide}.${small}`, many, [dwords(6), "float"]),
    scaled(`sr.pk32.${small}.${wide}`, dwords(6), [many, "i32", "float"]),
    wide === "f32"
      ? scaled(`2xpk16.${small}.f32`, dwords(6), ["<16 x float>", "<16 x float>", "float 0.5"])
      : scaled(`pk32.${small}.${wide}`, dwords(6), [many, "float"]),
  ];
  return [
    ...["fp8", "bf8"].flatMap(ofBytes),
    ...["fp6", "bf6"].flatMap(ofSixBits),
    ...bytes((byte) => scaled(`pk.${wide}.fp4`, two, ["i32", "float", byte])),
    ...bytes((byte) => scaled(`pk.fp4.${wide}`, "i32", ["i32", ...pair, "float", byte])),
    // llc loses the old value's other bytes.
    scaled(`sr.pk.fp4.${wide}`, "i32", ["i32", two, "i32", "float", "i32 1"], {
      after: "%kept = and i32 %r, 65280",
    }),
    ...(wide === "f32" ? [] : halves((half) => call(`cvt.sr.${wide}.f32`, two, [two, "float", "i32", half]))),
  ];
}

function sparseProducts(scale) {
  const product = (size, depth, inputs, element, count) => {
    const sum = vector((size * size) / 64, inputs === "i8" ? "i32" : "float");
    const name = `smfmac.${inputs === "i8" ? "i32" : "f32"}.${size}x${size}x${(depth * scale) / size}.${inputs}`;
    const factors = [1, 2].map((times) => vector(times * scale * count, element));
    return call(name, sum, [...factors, sum, "i32", "i32 0", "i32 1"]);
  };
  return [16, 32].flatMap((size) => [
    product(size, 512, "f16", "half", 4),
    product(size, 512, "bf16", scale === 1 ? "i16" : "bfloat", 4),
    ...["i8", "fp8.bf8"].map((inputs) => product(size, 1024, inputs, "i32", 2)),
  ]);
}

function scaledProducts() {
  return [
    ["16x16x128", 4, [8, 0], [8, 1], ["i32 1", "i32", "i32 2", "i32"]],
    ["16x16x128", 4, [6, 2], [8, 4], ["i32 3", "i32", "i32 0", "i32 127"]],
    ["32x32x64", 16, [4, 4], [6, 3], ["i32 0", "i32 0", "i32 0", "i32 0"]],
    ["32x32x64", 16, [8, 1], [4, 4], ["i32 2", "i32", "i32 1", "i32"]],
  ].map(([shape, count, a, b, scales]) => {
    const sum = vector(count, "float");
    const parameters = [dwords(a[0]), dwords(b[0]), sum, `i32 ${a[1]}`, `i32 ${b[1]}`, ...scales];
    return call(`mfma.scale.f32.${shape}.f8f6f4`, sum, parameters);
  });
}

function sparseWaveProducts() {
  const floats = (name, element, count, sum) =>
    call(`swmmac.${name}`, vector(8, sum), [
      vector(count, element),
      vector(2 * count, element),
      vector(8, sum),
      "i16",
    ]);
  const integers = (name, count, index) =>
    call(`swmmac.i32.${name}`, dwords(8), [
      "i1 1",
      dwords(count),
      "i1 0",
      dwords(2 * count),
      dwords(8),
      index,
      "i1 1",
    ]);
  return [
    floats("f32.16x16x32.f16", "half", 8, "float"),
    floats("f16.16x16x32.f16", "half", 8, "half"),
    floats("f32.16x16x32.bf16", "i16", 8, "float"),
    floats("bf16.16x16x32.bf16", "i16", 8, "i16"),
    ...PAIRS.map((pair) => floats(`f32.16x16x32.${pair}`, "i32", 2, "float")),
    integers("16x16x32.iu8", 2, "i16"),
    integers("16x16x32.iu4", 1, "i16"),
    integers("16x16x64.iu4", 2, "i32"),
  ];
}

function transposeFromLds(name, type) {
  return kernel(
    name,
    `%own = getelementptr <4 x i32>, ${LOCAL} @room, i32 %id
    %data = load <4 x i32>, ${GLOBAL} %in
    %at = getelementptr i8, ${LOCAL} %own, i32 32
    store <4 x i32> %data, ${LOCAL} %at
    %r = call ${type} @llvm.amdgcn.ds.read.${name}(${LOCAL} %at)
    store <4 x i32> zeroinitializer, ${LOCAL} %at
    store ${type} %r, ${GLOBAL} %out`,
  );
}

function copies(sizes) {
  const buffer = "ptr addrspace(8) %buffer";
  return sizes.flatMap((size) =>
    [
      ["global.load.lds", `${GLOBAL} %in`, "i32 16"],
      ["load.to.lds", `${GLOBAL} %ins`, "i32 0"],
      ["raw.ptr.buffer.load.lds", buffer, "i32 %offset, i32 8, i32 16"],
      ["raw.buffer.load.lds", "<4 x i32> %words", "i32 %offset, i32 0, i32 0"],
      ["struct.buffer.load.lds", "<4 x i32> %words", "i32 0, i32 %offset, i32 4, i32 16"],
      ["struct.ptr.buffer.load.lds", buffer, "i32 %id, i32 %offset, i32 0, i32 0"],
    ].map(([name, source, offsets]) =>
      kernel(
        `${name}.${size}`,
        `%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(${GLOBAL} %ins, i16 0, i64 4096, i32 159744)
        %bits = ptrtoint ${buffer} to i128
        %words = bitcast i128 %bits to <4 x i32>
        %scaled = mul i32 %id, 128
        %offset = add i32 %scaled, 32
        call void @llvm.amdgcn.${name}(${source}, ${LOCAL} @room, i32 ${size}, ${offsets}, i32 0)
        %own = getelementptr ${dwords(size > 4 ? 4 : 1)}, ${LOCAL} @room, i32 %id
        %at = getelementptr i8, ${LOCAL} %own, i32 ${offsets.endsWith("16") ? 16 : 0}
        %r = load ${dwords(Math.ceil(size / 4))}, ${LOCAL} %at
        store ${dwords(Math.ceil(size / 4))} %r, ${GLOBAL} %out`,
      ),
    ),
  );
}

function swap(name, flags) {
  const after = `%a = extractvalue { i32, i32 } %r, 0
    %b = extractvalue { i32, i32 } %r, 1
    %kept = sub i32 %a, %b`;
  return call(name, "{ i32, i32 }", ["i32 %x", ...flags], { stored: "i32", after });
}

const clampedRoots = () => ["float", "double"].map((type) => call("rsq.clamp", type, [type]));

export const MATRIX_CASES = {
  gfx900: () => [
    ...copies([1, 2, 4]),
    ...clampedRoots(),
    ...["float", "half"].map((type) => call("fmad.ftz", type, [type, type, type])),
  ],
  gfx1030: () => copies([4]),
  gfx942: () => [...byteConversions(), ...sparseProducts(1), ...copies([4])],
  gfx950: () => [
    ...byteConversions(),
    ...["f32", "f16", "bf16"].flatMap(scaledConversions),
    ...sparseProducts(2),
    ...scaledProducts(),
    ...copies([12, 16]),
    ...["tr4.b64", "tr8.b64"].map((name) => transposeFromLds(name, dwords(2))),
    transposeFromLds("tr16.b64", "<4 x half>"),
    transposeFromLds("tr6.b96", dwords(3)),
    swap("permlane16.swap", ["i32", "i1 1", "i1 0"]),
    swap("permlane32.swap", ["i32 %x", "i1 0", "i1 1"]),
    swap("permlane32.swap", ["i32 7", "i1 0", "i1 0"]),
    ...["i32", "i16"].map((type) => call("bitop3", type, [type, type, type, "i32 202"])),
    ...["i8", "u8"].map((type) => call(`ashr.pk.${type}.i32`, "i16", ["i32", "i32", "i32"])),
    call("prng.b32", "i32", ["i32"]),
  ],
  gfx1200: () => [
    ...byteConversions(),
    ...sparseWaveProducts(),
    ...clampedRoots(),
    call("global.load.tr.b64", dwords(2), [`${GLOBAL} %in`]),
    call("global.load.tr.b128", "<8 x i16>", [`${GLOBAL} %in`]),
    ...["permlane16", "permlanex16"].map((name) =>
      call(`${name}.var`, "i32", ["i32", "i32", "i32", "i1 0", "i1 0"]),
    ),
  ],
};

/** By intrinsic, the result and the parameters of the last of its calls above. Only integer constants are kept. */
export function matrixCalls() {
  const text = Object.values(MATRIX_CASES)
    .flatMap((make) => make())
    .join("\n");
  const calls = text.matchAll(/call (.+) @llvm\.(amdgcn\.(?!workitem|make)[\w.]+)\((.*)\)$/gm);
  return new Map(
    Array.from(calls, ([, result, name, list]) => [
      name,
      [result, list.split(", ").map((each) => each.replace(/ ([%@]\w+|\d\.\d)$/, ""))],
    ]),
  );
}
