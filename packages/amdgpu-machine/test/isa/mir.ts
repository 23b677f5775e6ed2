import { printMir } from "@wavesmith/mir-core";
import { amdgpuDialect as dialect } from "../../src/function-info/dialect.ts";
import { bodyOf, mir, parse } from "../../../../tools/testing/mir.ts";
import { instructionSet } from "../../src/isa/instruction-set.ts";

export const moduleOf = (cpu, body, header = "") => parse(mir(body, header), { cpu });

/** The assembly for a block of MIR, after some passes. */
export function lowered(cpu, body, ...passes) {
  const fn = passes.reduce((each, pass) => pass.run(each), moduleOf(cpu, body).functions[0]);
  const isa = instructionSet(fn.target);
  return fn.blocks[0].instructions.map((instruction) => isa.print(isa.lower(instruction)));
}

export const textAfter = (module, ...passes) =>
  printMir(
    { ...module, functions: [passes.reduce((fn, pass) => pass.run(fn), module.functions[0])] },
    { dialect },
  );

export const mirAfter = (cpu, body, ...passes) =>
  bodyOf(textAfter(moduleOf(cpu, body), ...passes))
    .split("\n")
    .slice(1);
