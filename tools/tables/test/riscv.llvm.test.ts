import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { opcodeNamed, registerTable } from "../../../packages/riscv-target/src/machine.ts";
import { readMachine } from "../src/reader.ts";
import { riscvTables } from "../src/riscv/tables.ts";

const machine = readMachine("riscv64", "generic-rv64");

test("the committed tables are what the generator writes", () => {
  // The first line names LLVM's patch release, which need not match.
  const body = (text) => text.slice(text.indexOf("\n"));
  for (const [path, text] of riscvTables())
    expect(body(readFileSync(path, "utf8")) === body(text), path).toBe(true);
});

test("the scalar classes have LLVM's members", () => {
  const registers = registerTable();
  for (const name of ["gpr", "gprtc", "gprjalr", "gprc", "fpr16", "fpr32", "fpr64", "fpr64c"]) {
    const found = registers.registerClass(name);
    const ours = machine.registers.flatMap((each, number) =>
      found.has(registers.register(each.name)) ? [number] : [],
    );
    expect(ours, name).toEqual(
      machine.classes.find((each) => each.name === name).members.toSorted((a, b) => a - b),
    );
  }
});

test("opcodes keep their implicit registers, and the vector ones are left out", () => {
  const kept = machine.opcodes.filter(({ name }) => opcodeNamed(name));
  const wrong = kept.filter(({ name, implicitDefs, implicitUses }) => {
    const ours = [...opcodeNamed(name).implicitDefs, ...opcodeNamed(name).implicitUses].map(
      (each) => each.name,
    );
    return (
      ours.join() !==
      [...implicitDefs, ...implicitUses].map((number) => machine.registers[number].name).join()
    );
  });
  expect(wrong).toEqual([]);
  expect(["FMADD_D", "PseudoCALL", "VADD_VV"].map((name) => opcodeNamed(name)?.name)).toEqual([
    "FMADD_D",
    "PseudoCALL",
    undefined,
  ]);
});
