import { expect, test } from "vitest";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { inProcess } from "./in-process.ts";

const { file, wavesmith } = inProcess();

const SOURCE = `
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { int low, high; } Pair;
__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void kinds(char c, ulong u, half h, double d, int3 v, Pair p, local volatile int *cells, global double *out) {
  int i = __builtin_amdgcn_workitem_id_x();
  cells[i] = i ? p.high : p.low;
  out += 6 * i;
  out[0] = c, out[1] = u >> 60, out[2] = h, out[3] = d, out[4] = v.x + 10 * v.z, out[5] = cells[i];
}`;
const FLAGS =
  "-x cl -O2 -cl-kernel-arg-info -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -S -emit-llvm -o - -";
const code = file("kinds.hsaco", linkWithLld(llcObject(runLlvm("clang", FLAGS.split(" "), SOURCE))));
const kinds = (pair: string, cells: string) =>
  wavesmith(
    "run",
    code,
    "kinds",
    "-3",
    "0xf000000000000000",
    "1.5",
    "0.1",
    "1,2,3",
    pair,
    cells,
    "zeros:2x6",
    "--print",
    "out",
  );

test("each kind of argument is typed by the metadata, which also gives names and the block", () => {
  expect(kinds("int:7,8", "int:2").stdout).toBe("-3 15 1.5 0.1 31 7\n-3 15 1.5 0.1 31 8\n");
});

test("a struct needs a type", () => {
  expect(kinds("7,8", "8").stderr).toContain("name one, as in int:7,8");
});

test("a local pointer gets just the bytes that were asked for", () => {
  expect(kinds("int:7,8", "4")).toMatchObject({ status: 1, stderr: expect.stringContaining("lane 1") });
});
