import { compile } from "@wavesmith/compiler";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readExample } from "../../../tools/examples/build.ts";
import { withFlagFile } from "../src/commands/command.ts";
import { readNpy } from "../src/run/npy.ts";
import { inProcess } from "./in-process.ts";

const { folder, file, wavesmith } = inProcess();
const code = file("saxpy.hsaco", compile(readExample("saxpy.mir")).codeObject());
const saxpy = (...args: string[]) => wavesmith("run", code, "saxpy", "--block", "64", ...args);
const floats = (...values: number[]) => new Uint8Array(Float32Array.from(values).buffer);

test("a run needs no file but the code object", () => {
  expect(saxpy("-2.5", "range:4", "1,1,1,0.25", "4", "--print", "2")).toEqual({
    status: 0,
    stdout: "1 -1.5 -4 -7.25\n",
    stderr: "",
  });
});

test("--grid counts work-groups, and a shape prints as rows", () => {
  const { stdout } = saxpy("1", "range:128", "zeros:64x2", "128", "--grid", "2", "--print", "2");
  expect(stdout.split("\n").slice(-3)).toEqual(["124 125", "126 127", ""]);
});

test("buffers go to and come from .npy and raw files", () => {
  const [saved, raw] = [join(folder, "y, first.npy"), join(folder, "y.bin")];
  saxpy("2", file("x.bin", floats(1, 2, 3, 4)), "zeros:2x2", "4", "--save", `2=${saved}`);
  expect(readNpy(fs.readFileSync(saved), saved)).toMatchObject({ shape: [2, 2], bytes: floats(2, 4, 6, 8) });
  saxpy("1", "range:4", saved, "4", "--save", `2=${saved}`, "--save", `1=${raw}`);
  expect(readNpy(fs.readFileSync(saved), saved).bytes).toEqual(floats(2, 5, 8, 11));
  expect(new Uint8Array(fs.readFileSync(raw))).toEqual(floats(0, 1, 2, 3));
});

test("a file of another type is refused, unless its type is stated", () => {
  const doubles = join(folder, "doubles.npy");
  saxpy("0", "double:0,0", "null", "0", "--save", `1=${doubles}`);
  expect(saxpy("1", doubles, "zeros:2", "2").stderr).toContain("'doubles.npy' holds double, not float");
  expect(saxpy("1", `f64:${doubles}`, "1,2", "2", "--print", "2").stdout).toBe("1 2\n");
});

test("a fault names its place, and leaves the outputs as they were", () => {
  const kept = file("kept.bin", "old");
  const { status, stderr } = saxpy("1", "range:4", "zeros:5", "5", "--save", `2=${kept}`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^saxpy.hsaco: error: .*\n {2}at 0x\w+ <saxpy\+0x\w+>: global_load.*\n.*lane 4\n$/);
  expect(fs.readFileSync(kept, "utf8")).toBe("old");
});

test("arguments may point into one buffer", () => {
  expect(saxpy("10", "at:4:range:6", "at:12:range:6", "2", "--print", "1").stdout).toBe("0 1 2 13 24 5\n");
});

test("--steps stops a long run", () => {
  expect(saxpy("1", "1", "1", "1", "--steps", "3").stderr).toContain("allow it more with --steps");
});

describe("a wrong command line exits 1 with the cause", () => {
  test.for([
    ["1 1 1", /3 given, 4 needed\n {2}hint: saxpy takes 0: float.*, 1: float\*.*, 3: uint/],
    ["two 1 1 1", /argument 0 \(float.*\): 'two' is not a number/],
    ["1e39 1 1 1", /too large for float/],
    ["1 fp8e4m3:500 1 1", /500 is too large for fp8e4m3/],
    ["1 fp8e4m3:inf 1 1", /fp8e4m3 has no infinity/],
    ["1 1 1 1.5", /'1.5' is not a whole number/],
    ["1 1 1 -1", /-1 does not fit in uint/],
    ["1,2 1 1 1", /it takes 4 bytes, but '1,2' as float makes 8/],
    ["1 zeros:many 1 1", /'many' is not a shape/],
    ["1 at:9:1,2 1 1", /points to byte 9 of a buffer of 8 bytes/],
    ["1 absent.npy 1 1", /cannot read 'absent.npy'/],
    ["1 1 1 1 --print 0", /argument 0 is not a buffer/],
    ["1 1 1 1 --print 4", /there is no argument '4'/],
    ["1 1 1 1 --save out.npy", /--save takes ARGUMENT=FILE/],
    ["1 1 1 1 --save 2=absent/out.npy", /its folder does not exist/],
    ["1 1 1 1 --save 1=a.npy --save 2=./a.npy", /two outputs would both be written to/],
    ["1 1 1 1 --grid 1,2,3,4", /--grid takes one to three whole numbers/],
    ["1 1 1 1 --steps lots", /--steps takes a whole number/],
  ] as const)("%s", ([line, cause]) => {
    expect(saxpy(...line.split(" "))).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(cause),
    });
  });

  test("the kernel, the block and the code object", () => {
    expect(wavesmith("run", code, "saxy").stderr).toContain("did you mean 'saxpy'?");
    expect(wavesmith("run", code).stderr).toContain("saxpy takes 0: float");
    expect(wavesmith("run", code, "saxpy", "1", "1", "1", "1").stderr).toContain("--block is missing");
    expect(wavesmith("run", file("text.hsaco", "hello"), "saxpy")).toMatchObject({ status: 1 });
  });
});

test("a table in text is not taken for raw data", () => {
  const table = file("x.csv", "1,2\n");
  for (const type of ["", "float:", "fp8e4m3:"])
    expect(saxpy("1", type + table, "1", "1").stderr).toContain("neither a .npy file nor raw data");
  expect(saxpy("1", `u8:${table}`, "1", "1")).toMatchObject({ status: 0, stderr: "" });
});

test("a file of arguments may have any line ends, and blank lines", () => {
  const path = file("arguments.txt", "\uFEFF2\r\n  \nmy x.npy\r--block\n\n64\n");
  expect(withFlagFile(["run", `@${path}`])).toEqual(["run", "2", "my x.npy", "--block", "64"]);
});
