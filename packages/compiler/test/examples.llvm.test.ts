import { isDebug } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { exampleMir, exampleNames } from "../../../tools/examples/build.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { amdgpu, compile } from "../src/index.ts";

const CPUS = ["gfx900", "gfx942", "gfx1100", "gfx1200"];

type Module = ReturnType<typeof amdgpu.parse>;

function withoutDebugInfo(module: Module): Module {
  const functions = module.functions.map((fn) => {
    const blocks = fn.blocks.map((block) => {
      const real = block.instructions.filter((each) => !isDebug(each) && each.opcode !== "CFI_INSTRUCTION");
      return { ...block, instructions: real.map((each) => ({ ...each, extras: undefined })) };
    });
    return { ...fn, blocks };
  });
  return { ...module, functions };
}

describe.each(CPUS)("on %s", (cpu) => {
  const finish = (mir: string, ...flags: string[]) =>
    runLlvm("llc", ["-x=mir", `-mcpu=${cpu}`, "-verify-machineinstrs", ...flags], mir);

  test.each(exampleNames())("llc verifies and finishes %s", (name) => {
    const framed = compile(exampleMir(name, cpu), { verifyEach: true }).text();
    expect(finish(framed, "-start-after=prologepilog")).toContain(`.amdhsa_kernel ${name}`);
  });

  test.each(exampleNames())("%s is framed from llc's allocation too", (name) => {
    const allocated = finish(
      exampleMir(name, cpu),
      "-start-before=greedy",
      "-stop-before=prologepilog",
      "-enable-ipra=0",
    );
    expect(finish(compile(allocated).text(), "-start-after=prologepilog")).toContain(
      `.amdhsa_kernel ${name}`,
    );
  });

  test.each(exampleNames())("debug info changes no instruction of %s", (name) => {
    const mir = exampleMir(name, cpu, ["-g"]);
    expect(mir).toMatch(/DBG_VALUE|DBG_INSTR_REF/);
    const input = amdgpu.parse(mir);
    const compiled = amdgpu.run(input);
    expect(finish(amdgpu.print(compiled), "-start-after=prologepilog")).toContain(".debug_info");
    const code = (module: Module) => amdgpu.print(withoutDebugInfo(module));
    expect(code(compiled)).toBe(code(amdgpu.run(withoutDebugInfo(input))));
  });
});
