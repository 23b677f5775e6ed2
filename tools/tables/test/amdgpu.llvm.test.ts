import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { resolveSubtarget } from "../../../packages/amdgpu-machine/src/subtarget.ts";
import { amdgpuTarget } from "../../../packages/amdgpu-machine/src/target.ts";
import { amdgpuTables } from "../src/amdgpu/tables.ts";
import { readMachine, readSubtargets } from "../src/reader.ts";

const HSA = "amdgcn-amd-amdhsa";
const machine = readMachine(HSA, "gfx942");
const { registers } = amdgpuTarget({ cpu: "gfx942" });

test("the committed tables are what the generator writes", () => {
  // The first line names LLVM's patch release, which need not match.
  const body = (text) => text.slice(text.indexOf("\n"));
  for (const [path, text] of amdgpuTables()) {
    const committed = readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
    expect(body(committed) === body(text), path).toBe(true);
  }
});

describe("the decoded tables say what LLVM says of", () => {
  const all = machine.registers.map(({ name }) => registers.register(name));

  test("every register", () => {
    const wrong = machine.registers.slice(1).filter(({ name, leaves }, index) => {
      const register = all[index + 1];
      return (
        register?.name !== name ||
        registers.numberOf(register) !== index + 1 ||
        registers.registerAt(register.unit, register.width) !== register ||
        leaves.some((leaf, offset) => all[leaf].unit !== register.unit + offset)
      );
    });
    expect(wrong).toEqual([]);
  });

  test("every class", () => {
    for (const { name, members } of machine.classes) {
      const found = registers.registerClass(name);
      const numbers = all.flatMap((register, number) => (register && found.has(register) ? [number] : []));
      expect(numbers.join(), name).toBe(members.toSorted((a, b) => a - b).join());
    }
  });

  test("every part", () => {
    for (const { name, offset, bits } of machine.parts) {
      expect(registers.partAt(offset / 16, bits / 16)).toBe(registers.part(name));
      expect(registers.part(name).name).toBe(name);
    }
  });

  test.each(["gfx900:", "gfx942:", "gfx1200:", "gfx1250:"])("every opcode on %s", (subtarget) => {
    const [{ modeClasses }] = readSubtargets(HSA, [subtarget]);
    const target = amdgpuTarget({ triple: HSA, cpu: subtarget.slice(0, -1) });
    const wrong = machine.opcodes.filter((raw) => {
      const opcode = target.describe(raw.name);
      const expected = raw.operands.map((each) => [
        machine.classes[each.byMode ? modeClasses[each.class] : each.class]?.name,
        each.tiedTo,
        each.earlyClobber,
      ]);
      return (
        opcode.defCount !== raw.defCount ||
        opcode.operands.map((each) => [each.class?.name, each.tiedTo, each.earlyClobber]).join() !==
          expected.join() ||
        opcode.implicitDefs.map((each) => registers.numberOf(each)).join() !== raw.implicitDefs.join() ||
        opcode.implicitUses.map((each) => registers.numberOf(each)).join() !== raw.implicitUses.join() ||
        Object.entries(raw.related).some(
          ([relation, other]) => opcode.related(relation) !== machine.opcodes[other].name,
        )
      );
    });
    expect(wrong.map(({ name }) => name)).toEqual([]);
  });
});

test.each([
  [HSA, "amdhsa"],
  ["amdgcn--", "unknown"],
])("features and hardware modes under %s are LLVM's", (triple, os) => {
  const cases = [
    ...["", ...machine.cpus.map(({ name }) => name)].map((cpu) => [cpu, ""]),
    ...["gfx1010", "gfx1100", "gfx1250"].map((cpu) => [cpu, "+wavefrontsize64"]),
    ["gfx900", "+dot1-insts,-xnack,-dpp"],
    ["gfx1100", "-real-true16,+cumode"],
    ["gfx803", "+gfx90a-insts,+enable-flat-scratch"],
  ];
  const raw = readSubtargets(
    triple,
    cases.map((each) => each.join(":")),
  );
  // llc settles this one after the others, and only instruction selection reads it.
  const compared = (features) => [...features].filter((name) => name !== "flat-for-global").sort();
  cases.forEach(([cpu, features], index) => {
    const ours = resolveSubtarget(os, cpu, features);
    expect([compared(ours.features), ours.mode], `${cpu}:${features}`).toEqual([
      compared(raw[index].features),
      raw[index].mode,
    ]);
  });
});
