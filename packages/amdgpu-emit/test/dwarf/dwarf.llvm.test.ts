/** Our DWARF, as LLVM's tools read it. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { exampleIr, exampleNames, hipExampleIr } from "../../../../tools/examples/build.ts";
import { compareSourceLines } from "../../../../tools/source-lines/share.ts";
import { fileFrom, linkWithLld, withFile } from "../../../../tools/testing/code-objects.ts";
import { nestedTrapIr } from "../../../../tools/testing/debug-info.ts";
import { runLlvm } from "../../../../tools/testing/llvm.ts";

const tool = (name: string, object: Uint8Array, ...flags: string[]) =>
  withFile(object, (path) => runLlvm(name, [...flags, path]).replaceAll(path, ""));
const verify = (object: Uint8Array) =>
  expect(tool("llvm-dwarfdump", object, "--verify")).toContain("No errors.");
const code = (object: Uint8Array) => tool("llvm-readelf", object, "-x", ".text");

describe.each(["gfx900", "gfx1200"])("on %s", (cpu) => {
  const ir = nestedTrapIr(cpu);
  const result = compile(ir, { cpu });

  test("objects and code objects verify, also when several are linked", () => {
    verify(result.object());
    verify(result.codeObject());
    verify(linkWithLld(compile(exampleIr("collatz", cpu, ["-g"]), { cpu }).object(), result.object()));
  });

  test("the symbolizer names the line and the inlined frames", () => {
    for (const object of [result.codeObject(), linkWithLld(result.object())]) {
      const [, address] = /s_trap 2 +\/\/ (\w+)/.exec(tool("llvm-objdump", object, "-d")) ?? [];
      const frames = withFile(object, (path) =>
        runLlvm("llvm-symbolizer", ["-sp", "-e", path, `0x${address}`]),
      );
      expect(frames).toMatch(/^require at nested.cl:3:15\n \(inlined by\) third at nested.cl:7:3\n/);
    }
  });

  test("call-frame information follows the return address and the saved registers", () => {
    const frames = tool("llvm-dwarfdump", result.codeObject(), "--debug-frame");
    expect(frames).not.toMatch(
      /decoding error|DW_OP_LLVM_undefined|DW_CFA_undefined: (EXEC|SGPR(3[2-9]|4[89]))/,
    );
    // Only the kernel has no return address.
    expect(frames.match(/DW_CFA_undefined: PC_REG/g)).toHaveLength(1);
    expect(frames).toMatch(/PC_REG DW_OP_regx SGPR30, DW_OP_bit_piece 0x20 0x0, DW_OP_regx SGPR31/);
    expect(frames).toMatch(/PC_REG DW_OP_regx (?!SGPR30)/);
    const [, lane] = /v_writelane_b32 v\d+, s49, (\d+)/.exec(result.assembly()) ?? [];
    expect(frames).toMatch(
      new RegExp(`SGPR49 DW_OP_regx \\w+, DW_OP_bit_piece 0x20 0x${(32 * Number(lane)).toString(16)}\n`),
    );
    expect(frames).toMatch(/DW_CFA_expression: (VGPR40|reg1576) .*call_frame_entry_reg .*select_bit_piece/);
    expect(frames).toMatch(/DW_CFA_def_cfa_expression: DW_OP_bregx SGPR32-\d+/);
  });

  test("the instructions are those without debug info", () => {
    const bare = compile(runLlvm("opt", ["-S", "-strip-debug"], ir), { cpu }).object();
    expect(code(result.object())).toBe(code(bare));
    expect(tool("llvm-readelf", bare, "-S")).not.toContain(".debug");
  });

  test("the assembly gives the same code and the same DWARF", () => {
    const assembled = fileFrom((path) => {
      runLlvm(
        "llvm-mc",
        ["-triple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-filetype=obj", "-o", path],
        result.assembly(),
      );
    });
    const dump = (object: Uint8Array) =>
      tool("llvm-dwarfdump", object, "--debug-info", "--debug-line", "--debug-frame");
    expect(dump(assembled)).toBe(dump(result.object()));
    expect(code(linkWithLld(assembled))).toBe(code(linkWithLld(result.object())));
  });
});

test.each(["gfx900", "gfx1200"])("each example keeps at least nine tenths of llc's lines on %s", (cpu) => {
  const programs = exampleNames().map((name) => exampleIr(name, cpu, ["-g"]));
  for (const ir of [...programs, hipExampleIr("softmax", cpu, ["-g"])]) {
    const { total, missing } = compareSourceLines(ir);
    expect(missing.length / total, missing.join()).toBeLessThanOrEqual(0.1);
  }
});

test("a file's name stays text", () => {
  const ir = nestedTrapIr("gfx942").replaceAll("nested.cl", "é\\22\\0A.err\\00.cl");
  const result = compile(ir, { cpu: "gfx942" });
  verify(result.object());
  expect(Buffer.from(result.object()).includes('é"\n.err\ufffd.cl\0')).toBe(true);
  expect(result.assembly()).not.toMatch(/^\.err/m);
});
