import { CompileError } from "@wavesmith/diagnostics";
import { expect, test } from "vitest";
import { ELEMENT_TYPES, elementTypeNamed, elementTypeOf } from "../src/run/element-types.ts";
import { decode, encode } from "../src/run/elements.ts";
import { readNpy, writeNpy } from "../src/run/npy.ts";

function npy(header: string, data: number[], version = 1) {
  const length = version === 1 ? [header.length, 0] : [header.length, 0, 0, 0];
  return Buffer.from([
    ...Buffer.from("\x93NUMPY", "latin1"),
    version,
    0,
    ...length,
    ...Buffer.from(header),
    ...data,
  ]);
}

const header = (descr: string, shape: string, order = "False") =>
  `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }\n`;

function read(file: Buffer, wanted = "") {
  const { type, shape, bytes } = readNpy(file, "a.npy", elementTypeNamed(wanted));
  return `${type.name} [${shape.join()}] ${decode(bytes, type).join(" ")}`;
}

test.for<[string, Buffer, string]>([
  ["little-endian", npy(header("'<i2'", "(2,)"), [1, 2, 255, 255]), "short [2] 513 -1"],
  ["big-endian", npy(header("'>i2'", "(2,)"), [1, 2, 255, 254]), "short [2] 258 -2"],
  ["version 2", npy(header("'|u1'", "(1, 2)"), [1, 2], 2), "uchar [1,2] 1 2"],
  ["version 3", npy(header("'|b1'", "(2,)"), [1, 0], 3), "uchar [2] 1 0"],
  ["no dimensions", npy(header("'<f2'", "()"), [0, 0x3e]), "half [] 1.5"],
  ["no elements", npy(header("'<f8'", "(0, 3)"), []), "double [0,3] "],
  ["Python 2's long sizes", npy(header("'|i1'", "(2L,)"), [1, 128]), "char [2] 1 -128"],
  ["a column in Fortran order", npy(header("'|u1'", "(2, 1)", "True"), [1, 2]), "uchar [2,1] 1 2"],
  ["another writer's", npy('{"shape":(1),"descr":"u1","fortran_order":False}', [9]), "uchar [1] 9"],
])("reads %s", ([, file, expected]) => {
  expect(read(file)).toBe(expected);
});

test.for<[Buffer, string]>([
  [npy(header("'|u1'", "(2, 2)", "True"), [1, 2, 3, 4]), "Fortran order"],
  [npy(header("'<c8'", "(0,)"), []), "the type <c8"],
  [npy(header("'|O'", "(1,)"), []), "the type |O"],
  [npy(header("[('x', '<f4')]", "(0,)"), []), "records"],
  [npy(header("'<f4'", "(999999999999,)"), [0]), "has 1 bytes of data"],
  [npy(header("'|u1'", "(1,)"), [0, 0]), "has 2 bytes of data"],
  [npy(header("'|u1'", "(-1,)"), []), "no valid shape"],
  [npy(header("'|u1'", "(0,)"), [], 4), "version 4"],
  [npy(header("'<V1'", "(0,)"), []), "which 8-bit float"],
  [Buffer.from("1,2,3\n"), "does not begin as a .npy file does"],
])("refuses %#", ([file, cause]) => {
  expect(() => read(file)).toThrow(cause);
});

test.for<[string, string, number[], string]>([
  ["'<V2'", "", [0xc0, 0x3f], "bf16 [1] 1.5"],
  ["'>u2'", "bf16", [0x3f, 0xc0], "bf16 [1] 1.5"],
  ["'<V1'", "fp8e4m3", [0x7e], "fp8e4m3 [1] 448"],
  ["'<f1'", "fp8e5m2", [0xfc], "fp8e5m2 [1] -inf"],
  ["'|u1'", "fp8e4m3fnuz", [0x7f], "fp8e4m3fnuz [1] 240"],
  ["'|i1'", "fp8e5m2fnuz", [0x80], "fp8e5m2fnuz [1] nan"],
])("%s holds the bits of a type that NumPy lacks: %s", ([description, wanted, data, expected]) => {
  expect(read(npy(header(description, "(1,)"), data), wanted)).toBe(expected);
});

test("a file that is cut off anywhere is refused", () => {
  const file = npy(header("'<i2'", "(2,)"), [1, 2, 3, 4], 2);
  for (let length = 0; length < file.length; length++)
    expect(() => read(file.subarray(0, length))).toThrow(CompileError);
});

test("what is written is laid out as NumPy does it", () => {
  const type = ELEMENT_TYPES[2];
  const file = Buffer.concat(writeNpy({ type, shape: [2], bytes: encode(["1", "-2"], type) }));
  expect(file).toEqual(npy(`${header("'<i2'", "(2,)").trimEnd().padEnd(117)}\n`, [1, 0, 254, 255]));
});

test.for([
  ["half", "0.1 65504 6e-8 -0 inf nan"],
  ["float", "0.1 16777216 1e-45 3.4028235e+38 -inf"],
  ["double", "0.1 0.30000000000000004 5e-324"],
  ["bf16", "0.1 256 3.39e+38 9e-41 -0 -inf nan"],
  ["fp8e4m3", "0.1 -448 0.002 -0 nan"],
  ["fp8e5m2", "57344 0.00002 inf nan"],
  ["fp8e4m3fnuz", "240 0.001 nan"],
  ["fp8e5m2fnuz", "-57344 0.000008 nan"],
  ["long", "-9223372036854775808 9223372036854775807"],
  ["ulong", "18446744073709551615"],
])("%s prints as it was typed", ([name, text]) => {
  for (const type of ELEMENT_TYPES.filter((each) => each.name === name)) {
    expect(decode(encode(text.split(" "), type), type).join(" ")).toBe(text);
  }
  expect.assertions(1);
});

test("the metadata's types are known by their elements", () => {
  const names = [
    "float4*",
    "unsigned int*",
    "atomic_int*",
    "half __attribute__((ext_vector_type(2)))*",
    "Point*",
  ];
  expect(names.map((name) => elementTypeOf(name)?.name)).toEqual(["float", "uint", "int", "half", undefined]);
});
