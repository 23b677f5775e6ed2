import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "./in-process.ts";

const { folder, file, wavesmith } = inProcess();
const moments = readFileSync("examples/moments.ll", "utf8");
const tight = file("tight.ll", moments);
const roomy = file("roomy.ll", moments.replace(/"amdgpu-num-vgpr"="\d+"/, ""));

test("the report says whose allocation it is, and what would help", () => {
  const { status, stdout } = wavesmith("explain", tight);
  expect(status).toBe(0);
  expect(stdout).toContain("moments  kernel for gfx1200, Wavesmith's allocation");
  expect(stdout).toContain("without __attribute__((amdgpu_num_vgpr(24))) there are no spills");
});

test("the output's extension chooses the format", () => {
  wavesmith("explain", tight, "-o", join(folder, "page.html"));
  expect(readFileSync(join(folder, "page.html"), "utf8")).toMatch(/^<!doctype html>/);
});

test("limits fail the run, and name the kernel", () => {
  expect(wavesmith("explain", roomy, "--max-spills", "0", "--min-occupancy", "16")).toMatchObject({
    status: 0,
    stderr: "",
  });
  const { status, stderr } = wavesmith("explain", tight, "--max-spills", "0", "--min-occupancy", "17");
  expect(status).toBe(1);
  expect(stderr).toMatch(/^tight.ll: error: 'moments': spills \d+ dwords.*\n.*'moments': occupancy is 16/);
});

test("a baseline passes what is as good or better, and fails what is worse", () => {
  const saved = (input: string) => file("old.json", `\uFEFF${wavesmith("explain", input, "--json").stdout}`);
  expect(wavesmith("explain", tight, "--baseline", saved(tight)).status).toBe(0);
  expect(wavesmith("explain", roomy, "--baseline", saved(tight)).status).toBe(0);
  const { status, stderr } = wavesmith("explain", tight, "--baseline", saved(roomy));
  expect(status).toBe(1);
  expect(stderr).toContain("'moments': spills rose from 0 to");
});

test.each([
  ["", "it is not JSON"],
  ["[]", "it has no version"],
  ['{"version": 2, "functions": []}', "its version is 2"],
  ['{"version": 1, "functions": [{"name": "k"}]}', `"lanes" of 'k' is missing`],
])("the baseline %j is refused", (text, message) => {
  const { status, stderr } = wavesmith("explain", tight, "--baseline", file("bad.json", text));
  expect(status).toBe(1);
  expect(stderr).toContain(`bad.json: error: this is not a baseline: ${message}`);
});

test.each([
  [["--max-spills", "few"], "--max-spills takes a whole number"],
  [["--json", "--html"], "cannot both be given"],
  [["-o", tight], "would be overwritten"],
  [["--function", "moment"], "did you mean 'moments'"],
])("%j is refused", (flags, message) => {
  expect(wavesmith("explain", tight, ...flags)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

test("C++ names are shown, and are matched with their commas", () => {
  const names = ["_Z4tileILi1ELi2EEvv", "_Z4tileILi3ELi4EEvv", "_Z5otherv"];
  const input = file(
    "cpp.ll",
    names.map((name) => `define amdgpu_kernel void @${name}() { ret void }`).join("\n"),
  );
  const picked = wavesmith(
    "explain",
    input,
    "--cpu",
    "gfx942",
    "--function",
    "tile<3,4>,tile<3, *,oth*",
    "--lds",
    "65536",
  );
  expect(picked.stdout).toMatch(
    /^tile<3, 4> {2}kernel[^]*65,536 bytes of dynamic LDS[^]*Left out: tile<1, 2>/m,
  );
  expect(wavesmith("compile", input, "--cpu", "gfx942", "-o", join(folder, "cpp.s")).stdout).toMatch(
    /^tile<1, 2>: \d+ SGPRs/,
  );
});

test("a file beside the input stands for a source only if no other has its name", () => {
  const ir = readFileSync("packages/explain/test/kernels/namesakes.ll", "utf8");
  file("kernel.c", "beside();");
  expect(wavesmith("explain", file("two.ll", ir)).stdout).toMatch(/^(?![^]*beside\(\))[^]*kernel\.c:1/);
  expect(wavesmith("explain", file("one.ll", ir.replace("/two", "/one/."))).stdout).toContain("beside();");
});
