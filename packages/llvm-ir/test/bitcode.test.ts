import { CompileError } from "@wavesmith/diagnostics";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { TextBudget } from "../src/bitcode/errors.ts";
import { parseIrModule, textOf } from "../src/index.ts";
import { describeModule } from "./describe-module.ts";

const sample = (name: string) => new Uint8Array(readFileSync(new URL(`samples/${name}`, import.meta.url)));
const OLD = sample("llvm14.bc");

function outline(input: Uint8Array) {
  const { functions, variables } = parseIrModule(input);
  const instructions = [...functions.values()].flatMap((fn) =>
    fn.readBody().blocks.flatMap((block) => block.instructions),
  );
  return {
    attributes: [...functions.values()].map(({ attributes }) => attributes["target-cpu"]),
    initializers: [...variables.values()].map(({ initializer }) => initializer),
    instructions: instructions.map(({ name, opcode, type, flags, align, atomicity, operands }) => {
      return [name, opcode, type.text, flags, align, atomicity, operands.map(({ kind }) => kind)];
    }),
  };
}

test("LLVM 14's bitcode gives the model that its text does", () => {
  expect(outline(OLD).instructions).toHaveLength(10);
  expect(outline(OLD)).toEqual(outline(sample("llvm14.ll")));
});

test("LLVM 14's debug intrinsics and types are the same from bitcode as from text", () => {
  const lines = describeModule(sample("llvm14-debug.bc"));
  expect(lines).toEqual(describeModule(sample("llvm14-debug.ll")));
  expect(lines.join()).toMatch(/"debugRecords":\[{"kind":"value".*DW_OP_LLVM_arg/);
});

// It has a late BLOCKINFO, abbreviations that no record could use, and the type x86_mmx.
test("bitcode from Zig's own writer is read", () => {
  const body = parseIrModule(sample("zig.bc")).functions.get("fill")?.readBody();
  expect(body?.blocks[0].instructions.map(({ opcode }) => opcode).join(" ")).toBe(
    "alloca addrspacecast store call zext load getelementptr store ret",
  );
});

test("a module does not depend on the buffer that it was read from", () => {
  const bytes = OLD.slice();
  const [fn] = [...parseIrModule(bytes).functions.values()].filter(({ isDeclaration }) => !isDeclaration);
  const { valueCount } = fn.readBody();
  bytes.fill(0);
  expect(fn.readBody().valueCount).toBe(valueCount);
});

test("a wrapper is taken off", () => {
  const header = new Uint8Array(Uint32Array.of(0x0b17c0de, 0, 20, OLD.length, 0).buffer);
  expect(textOf(Uint8Array.of(...header, ...OLD, 0, 0, 0, 0))).toBe(textOf(OLD));
});

test("a newer version is refused by name", () => {
  // The producer's name is in six-bit characters, in which the digits start at 52.
  const bits = (text: number[]) =>
    text.map((each) => Array.from(each.toString(2).padStart(6, "0")).reverse().join("")).join("");
  const stream = Array.from(OLD, (byte) =>
    Array.from(byte.toString(2).padStart(8, "0")).reverse().join(""),
  ).join("");
  const newer = stream.replace(bits([53, 56, 62]), bits([54, 55, 62])).match(/.{8}/g) ?? [];
  const bytes = Uint8Array.from(newer, (byte) => parseInt(Array.from(byte).reverse().join(""), 2));
  expect(() => textOf(bytes)).toThrow("from LLVM 23, which is newer");
});

test("a file that is cut short is called damaged", () => {
  for (let length = 4; length < OLD.length - 4; length += 7)
    expect(() => textOf(OLD.subarray(0, length))).toThrow("damaged");
});

test("a small file cannot stand for any amount of text", () => {
  const megabyte = "x".repeat(2 ** 20);
  expect(() => new TextBudget(100).list(new Array<string>(1000).fill(megabyte), String)).toThrow("expand");
});

test.each(["llvm14.bc", "debug-info.bc", "zig.bc"])(
  "changed bits in %s give a module or a CompileError",
  (name) => {
    const random = new Random(1);
    const original = sample(name);
    let refused = 0;
    for (let round = 0; round < 500; round++) {
      const bytes = original.slice();
      for (let left = random.below(3); left >= 0; left--)
        bytes[4 + random.below(bytes.length - 4)] ^= 1 << random.below(8);
      try {
        outline(bytes);
        if (round % 4 === 0) textOf(bytes);
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(100);
  },
);
