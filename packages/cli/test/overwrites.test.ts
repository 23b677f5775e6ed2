import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { inProcess } from "./in-process.ts";

const { folder, file, wavesmith } = inProcess();
const at = (name: string) => `${folder}/${name}`;
const KERNEL =
  'target triple = "amdgcn-amd-amdhsa"\ndefine amdgpu_kernel void @k() "target-cpu"="gfx900" { ret void }\n';
const input = file("k.ll", KERNEL);
const other = file("other.ll", KERNEL);
fs.mkdirSync(at("out"));
fs.symlinkSync(input, at("k.s"));
fs.symlinkSync(input, at("out/other.mir"));
fs.symlinkSync(folder, at("here"));
fs.linkSync(input, at("hard.ll"));

function expectRefusal(...args: string[]) {
  const { status, stderr } = wavesmith(...args);
  expect(stderr).toContain("would be overwritten");
  expect(status).toBe(1);
  expect(fs.readFileSync(input, "utf8")).toBe(KERNEL);
}

test.each(["k.ll", "./k.ll", "out/../k.ll", "here/k.ll", "k.s", "hard.ll"])(
  "no command writes over its input as %s",
  (name) => {
    for (const command of ["compile", "llc", "explain"]) expectRefusal(command, input, "-o", at(name));
  },
);

test("nor under a name that the command makes up", () => {
  expectRefusal("llc", input);
  expectRefusal("compile", input, other, "-j", "1", "-o", at("out"));
});

test.each([
  [0, ["-", "-o", input]],
  [1, [input, "-o", "-"]],
])("nor through the redirected stream %i", (stream, args) => {
  const stats = fs.statSync(input, { bigint: true });
  const fstat = fs.fstatSync;
  const spy = vi
    .spyOn(fs, "fstatSync")
    .mockImplementation((fd, options) => (fd === stream ? stats : fstat(fd, options)));
  onTestFinished(() => spy.mockRestore());
  for (const command of ["compile", "llc", "explain"]) expectRefusal(command, ...args);
});

test("a report does not replace a source file that it quotes", () => {
  const source = file("k.cl", "kernel void k() {}");
  const withDebugInfo = `${KERNEL.replace("{ ret void }", "!dbg !2 {\nstore volatile i32 1, ptr addrspace(1) null, !dbg !3\nret void\n}")}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "${folder}")
!2 = distinct !DISubprogram(name: "k", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocation(line: 1, scope: !2)`;
  expectRefusal("explain", file("debug.ll", withDebugInfo), "--html", "-o", source);
  expect(fs.readFileSync(source, "utf8")).toBe("kernel void k() {}");
});

test("two outputs do not fall on one file", () => {
  fs.mkdirSync(at("twins"));
  fs.symlinkSync(file("twins/k.mir", "old"), at("twins/other.mir"));
  const { status, stderr } = wavesmith("compile", input, other, "-j", "1", "-o", at("twins"));
  expect([status, stderr]).toEqual([1, expect.stringContaining("two outputs would both be written")]);
  expect(fs.readFileSync(join(folder, "twins/k.mir"), "utf8")).toBe("old");
});

test("a device may take any number of outputs", () => {
  expect(wavesmith("compile", input, other, "-j", "1", "-o", "/dev/null").status).toBe(0);
});
