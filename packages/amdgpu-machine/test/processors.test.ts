import { describe, expect, test } from "vitest";
import { amdgpuTarget, EMITTED_PROCESSORS, ERRATA, processorNamed, PROCESSORS } from "../src/index.ts";
import { processorTable } from "../src/subtarget.ts";

const llvm = processorTable();
const named = llvm.cpus.filter((cpu) => !cpu.startsWith("generic"));

test("every CPU of LLVM's has a row, and every row is one of LLVM's", () => {
  expect(named.filter((cpu) => !processorNamed(cpu))).toEqual([]);
  expect(PROCESSORS.filter(({ name }) => !named.includes(name))).toEqual([]);
  expect(new Set(PROCESSORS.map(({ elfMachine }) => elfMachine)).size).toBe(PROCESSORS.length);
});

test("gfx1201 differs from gfx1200 only by its name and number", () => {
  expect(processorNamed("gfx1201")).toEqual({
    ...processorNamed("gfx1200"),
    name: "gfx1201",
    elfMachine: 0x4e,
  });
});

describe.each(named)("the row of %s", (cpu) => {
  const features = llvm.features(cpu);
  const { errata, computeUnit, registerFiles, code } = processorNamed(cpu);

  test("names the errata that LLVM knows of", () => {
    const faults = [...features].filter(
      (feature) => /-(bug|hazard)$/.test(feature) && !feature.startsWith("no-"),
    );
    expect(errata.toSorted()).toEqual(faults.sort());
  });

  test("agrees with LLVM's features", () => {
    expect(features).toContain(`addressablelocalmemorysize${computeUnit.ldsBytes}`);
    expect(registerFiles.vgprs.total === 768).toBe(features.has("allocate1_5xvgprs"));
    expect(registerFiles.agprs !== "none").toBe(features.has("mai-insts"));
    expect(registerFiles.agprs === "unified").toBe(features.has("gfx90a-insts"));
    if (!code) return;
    const { alignsTuples, namesHalves, hasScalarDppSource } = code.encoding;
    expect([alignsTuples, namesHalves, hasScalarDppSource]).toEqual(
      ["vgpr-align2", "real-true16", "dpp-src1-sgpr"].map((feature) => features.has(feature)),
    );
  });
});

test("CPUs that share their encodings have the same opcodes", () => {
  const sharers = EMITTED_PROCESSORS.filter(({ name, code }) => code.instructions !== name);
  const opcodes = [...amdgpuTarget().opcodeNames()].filter(
    (name) => !/^(IMAGE|V_DUAL)|_gfx\d+$|_vi$/.test(name),
  );
  const differing = sharers.flatMap(({ name, code }) => {
    const [own, other] = [name, code.instructions].map((cpu) => amdgpuTarget({ cpu }));
    return opcodes
      .filter((each) => own.hasOpcode(each) !== other.hasOpcode(each))
      .map((each) => `${name} ${each}`);
  });
  expect(differing).toEqual([]);
});

test("a pass may choose what can be encoded or expanded, and nothing else", () => {
  const has = (cpu, opcode) => amdgpuTarget({ cpu }).hasOpcode(opcode);
  expect(has("gfx1100", "V_INDIRECT_REG_WRITE_MOVREL_B32_V32")).toBe(true);
  expect([has("gfx900", "V_MAXMIN_I32_e64"), has("gfx1100", "V_MAXMIN_I32_e64")]).toEqual([false, true]);
});

test("a feature string can add an erratum or take one away", () => {
  const has = (cpu, features) => amdgpuTarget({ cpu, features }).hasErratum("user-sgpr-init16-bug");
  expect([has("gfx1100", ""), has("gfx1100", "-user-sgpr-init16-bug")]).toEqual([true, false]);
  expect([has("gfx1101", ""), has("gfx1101", "+user-sgpr-init16-bug")]).toEqual([false, true]);
  expect(Object.keys(ERRATA).filter((erratum) => !llvm.isFeature(erratum))).toEqual([]);
});
