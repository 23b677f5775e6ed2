import { parseMir } from "@wavesmith/mir-core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readFunctions } from "../../../tools/tables/src/reader.ts";
import { calleeSavedRegisters } from "../src/abi/callee-saved.ts";
import { isChain, isEntryPoint } from "../src/abi/calling-convention.ts";
import { scalarFile } from "../src/abi/register-files.ts";
import { reservedRegisters } from "../src/abi/reserved.ts";
import { vectorFileOf, wavesAllowedByGroups } from "../src/abi/waves.ts";
import { amdgpuDialect } from "../src/function-info/dialect.ts";
import { processorTable } from "../src/subtarget.ts";

const sometimes = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
const range = (end) => fc.tuple(end, end).map((ends) => ends.sort((a, b) => a - b).join());
const oneOrTwo = (end) => fc.oneof(end, range(end));

const functions = fc.record({
  cpu: fc.oneof(
    fc.constantFrom(...processorTable().cpus),
    fc.constantFrom("gfx900", "gfx908", "gfx942", "gfx1100", "gfx1200", "gfx1250"),
  ),
  features: fc.subarray(["+wavefrontsize64", "+cumode", "-xnack", "+enable-flat-scratch"]),
  convention: fc.constantFrom(
    "amdgpu_kernel",
    "amdgpu_ps",
    "amdgpu_cs",
    "ccc",
    "fastcc",
    "amdgpu_gfx",
    "amdgpu_cs_chain_preserve",
  ),
  realigns: fc.boolean(),
  attributes: fc.record({
    "amdgpu-num-vgpr": sometimes(fc.integer({ min: 1, max: 300 })),
    "amdgpu-num-sgpr": sometimes(fc.integer({ min: 0, max: 120 })),
    "amdgpu-waves-per-eu": sometimes(oneOrTwo(fc.integer({ min: 0, max: 21 }))),
    "amdgpu-flat-work-group-size": sometimes(
      range(fc.oneof(fc.integer({ min: 0, max: 1100 }), fc.constantFrom(1, 64, 128, 256))),
    ),
    "amdgpu-agpr-alloc": sometimes(oneOrTwo(fc.integer({ min: 0, max: 300 }))),
    "amdgpu-lds-size": sometimes(
      fc.oneof(fc.integer({ min: 0, max: 70000 }), fc.integer({ min: 0, max: 9000 })),
    ),
    "amdgpu-dynamic-vgpr-block-size": sometimes(fc.constantFrom(0, 0, 16, 32)),
    "amdgpu-no-flat-scratch-init": sometimes(fc.constant("")),
  }),
});

function define({ cpu, features, convention, realigns, attributes }, index) {
  const all = { ...attributes, "target-cpu": cpu, "target-features": features.join() };
  // Dynamic VGPRs came with gfx12. On an older CPU they can leave no VGPR at all, which crashes LLVM.
  if (!cpu.startsWith("gfx12")) delete all["amdgpu-dynamic-vgpr-block-size"];
  const written = Object.entries(all).flatMap(([name, value]) =>
    value === undefined ? [] : `"${name}"="${value}"`,
  );
  return `define ${convention} void @f${index}() ${realigns ? "alignstack(32)" : ""} ${written.join(" ")} { ret void }`;
}

/** The SGPRs, VGPRs and AGPRs that are in a set, and whether each half of vcc is. */
function summary(target, has) {
  const members = (bank, count) => Array.from({ length: count }, (_, index) => `${bank}${index}`);
  const names = [
    ...members("sgpr", 106),
    ...members("vgpr", 1024),
    ...members("agpr", 256),
    "vcc_lo",
    "vcc_hi",
    "scc",
    "m0",
    "exec_lo",
    "mode",
  ];
  const inSet = names.map((name) => has(target.register(name)));
  return names
    .flatMap((name, index) => (inSet[index] === inSet[index - 1] ? [] : `${inSet[index] ? "+" : "-"}${name}`))
    .join(" ");
}

test.each(["amdgcn-amd-amdhsa", "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d"])(
  "random attributes mean what they mean to LLVM, under %s",
  (triple) => {
    const lines = fc
      .sample(functions, { seed: triple.length + triple.charCodeAt(14), numRuns: 300 })
      .map(define);
    const expected = readFunctions(triple, lines.join("\n"));
    const documents = lines.map((_, index) => `---\nname: f${index}\nbody: |\n  bb.0:\n...\n`);
    const text = `--- |\n${lines.map((line) => `  ${line}\n`).join("")}...\n${documents.join("")}`;
    parseMir(text, { dialect: amdgpuDialect, triple }).functions.forEach((fn, index) => {
      const { target } = fn;
      const llvm = expected[index];
      const ours = (set) => summary(target, (register) => set.hasAll(register));
      const theirs = (names) => {
        const set = new Set(names);
        return summary(target, ({ name }) => set.has(name));
      };
      // A function that is made from IR, not read from MIR, already has its stack registers.
      const stackRegisters = !isEntryPoint(fn) && {
        stackPtrOffsetReg: target.sgpr(32),
        frameOffsetReg: isChain(fn) ? fn.info.frameOffsetReg : target.sgpr(33),
        scratchRSrcReg: isChain(fn)
          ? target.sgpr(48, 4)
          : target.usesFlatScratch
            ? fn.info.scratchRSrcReg
            : target.sgpr(0, 4),
      };
      const fresh = { ...fn, info: { ...fn.info, argumentInfo: {}, ...stackRegisters } };
      expect(ours(reservedRegisters(fresh)), lines[index]).toBe(theirs(llvm.reserved));
      expect(ours(calleeSavedRegisters(fn)), lines[index]).toBe(theirs(llvm.calleeSaved));
      const byGroups = wavesAllowedByGroups(fn, Number(fn.ir.attributes["amdgpu-lds-size"] ?? 0));
      const waves = (file, counts) =>
        counts.map((_, count) => Math.min(byGroups, file.wavesWith(count))).join();
      expect(waves(scalarFile(target), llvm.occupancyBySgprs), lines[index]).toBe(
        llvm.occupancyBySgprs.join(),
      );
      expect(waves(vectorFileOf(fn), llvm.occupancyByVgprs), lines[index]).toBe(llvm.occupancyByVgprs.join());
    });
  },
);
