import { CompileError } from "@wavesmith/diagnostics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { errors, mir, parse, print } from "../../../../tools/testing/mir.ts";
import { EVERY_FEATURE } from "./every-feature.ts";

test.for([
  ["V_ADD_U32_e33 0", "4:5: unknown opcode 'V_ADD_U32_e33' [did you mean 'V_ADD_U32_e32'?]"],
  [
    "v1 = COPY $vgpr0",
    "4:5: 'v1' is not a register as MIR writes them [MIR writes this register as '$vgpr1']",
  ],
  ["KILL s[4:5]", "4:10: expected an operand, not 's' [MIR writes this register as '$sgpr4_sgpr5']"],
  [
    "KILL implicit exec",
    "4:19: expected a register after its flags, not 'exec' [MIR writes this register as '$exec']",
  ],
  ["KILL $vgrp1", "4:10: unknown register '$vgrp1' [did you mean '$vgpr1'?]"],
  ["KILL kiled $vgpr1", "4:10: expected an operand, not 'kiled' [did you mean 'killed'?]"],
  ["KILL %0:vgpr32", "4:13: %0 has the unknown register class 'vgpr32' [did you mean 'vgpr_32'?]"],
  ["KILL %0.sbu1:vreg_64", "4:13: unknown part of a register 'sbu1' [did you mean 'sub1'?]"],
  ["KILL %0:vgpr_32, %0:sreg_32", "4:25: %0 is 'sreg_32' here, but 'vgpr_32' before"],
  ["KILL %5", "4:10: %5 is never defined with a register class"],
  ["KILL %5:_", "4:10: the generic register %5 has no type"],
  ["KILL dead $scc", "4:10: a use cannot be 'dead'"],
  ["KILL $vgpr0(tied-def 1), 0", "4:5: operand 0 cannot be tied to operand 1"],
  ["KILL %bb.7", "4:10: %bb.7 is not defined"],
  ["KILL %stack.3", "4:10: %stack.3 is not defined"],
  ["KILL @g", "4:10: the global '@g' is not defined"],
  ["KILL !4", "4:10: !4 is not defined"],
  ["KILL debug-location <0x55d0>", "4:25: this metadata is only a memory address"],
  ["KILL :: (load (s32) from %ir.p)", "4:30: the IR of 'f' has no value or block named 'p'"],
  ["KILL :: (load (s32) from got + 4, align 8)", "4:45: an access at offset 4 cannot be aligned to 8"],
  ["KILL 1 2", "4:12: expected ',' before the next operand, not '2'"],
  ['KILL &"a', "4:11: this string has no closing quote"],
  ["KILL 18446744073709551616", "4:10: this number does not fit in 64 bits"],
  ["BUNDLE {\nS_NOP 0", "4:12: this bundle is never closed"],
  ["}", "4:5: this '}' closes no bundle"],
  ["S_NOP 0\nliveins: $vgpr0", "5:5: 'liveins' comes after an instruction"],
  ["bb.0:", "4:5: %bb.0 is defined twice"],
  ["KILL %4194304:vgpr_32", "4:11: a virtual register's number may be at most 4194303"],
  ["bb.4194304:", "4:8: a block's number may be at most 4194303"],
])("in a body: %s", ([line, expected]) => {
  expect(errors(mir(line))).toEqual([expect.stringContaining(expected)]);
});

test.for([
  ["tracksRegLivenes: true", "2:1: unknown key 'tracksRegLivenes' [did you mean 'tracksRegLiveness'?]"],
  ["legalized: maybe", "2:12: expected true or false, not 'maybe'"],
  ["name: g", "2:1: the key 'name' is given twice"],
  ["stack:\n  - { id: 0 }", "3:5: the key 'size' is missing"],
  ["stack:\n  - { id: 0, size: 4, alignment: 3 }", "3:34: an alignment must be a power of two"],
  ["registers:\n  - { id: 0, class: vgpr_32 }\n  - { id: 0, class: vgpr_32 }", "4:5: %0 is listed twice"],
  [
    "noVRegs: true\nregisters: [{ id: 0, class: vgpr_32 }]",
    "2:10: noVRegs is true, but the function has virtual",
  ],
  ["callSites:\n  - { bb: 0, offset: 0 }", "3:5: block 0 has no call at offset 0"],
  ["stack: [", "malformed YAML"],
  ["legalized: &a true\nselected: *a", "3:11: MIR has no YAML aliases"],
  [`stack: ${"[".repeat(100_000)}`, "malformed YAML"],
])("in a header: %#", ([header, expected]) => {
  expect(errors(mir("S_NOP 0", `${header}\n`))).toEqual([expect.stringContaining(expected)]);
});

test.for([
  ["", "1:1: the file is empty"],
  ["# *** IR Dump After Greedy ***:\nbb.0:\n  S_ENDPGM 0\n", "1:1: this is a dump from -print-after"],
  ["define void @f() {\n  ret void\n}\n", "1:1: this is LLVM IR, not MIR"],
  ["hello\n", "1:1: expected a function's keys"],
  ["name: f\n---\nname: f\n", "3:7: the function 'f' is defined twice"],
  ["name: f\nbody: |\n  S_NOP 0\n", "3:3: this is not in any block"],
  ["# one\n--- |\n  define void @f() {\n    ret void\n---\nname: f\n", "3:20: this '{' is never closed"],
  [
    "--- |\n  declare void @main()\n---\nname: mian\n",
    "4:7: the file's IR has no function 'mian' [did you mean 'main'?]",
  ],
])("in a file: %j", ([text, expected]) => {
  expect(errors(text)).toEqual([expect.stringContaining(expected)]);
});

test("every error is reported at once, in the order of the text", () => {
  const text = `${mir("KILL %bb.9\nBUNDLE oops {\n  NOPE\n}", "selected: 7\n")}---\nname: g\nlegalised: true\n`;
  expect(errors(text).map((each) => parseInt(each))).toEqual([2, 5, 6, 7, 11]);
});

test("an unknown CPU is reported once, at the first function", () => {
  expect(errors("name: f\n---\nname: g\n", { cpu: "gfx9999" })).toEqual([
    expect.stringMatching(/^1:7: .*gfx9999/),
  ]);
});

test("the parser gives up after 100 errors", () => {
  const all = errors(mir("KILL ?\n".repeat(5000)));
  expect(all).toHaveLength(101);
  expect(all[100]).toContain("stopped after 100 errors");
});

test("a short file cannot ask for one huge register table after another", () => {
  const text = ["f", "g"].map((name) => mir("KILL %4000000:vgpr_32").replace("f", name)).join("---\n");
  expect(errors(text)).toEqual([
    expect.stringContaining("9:10: the file's virtual registers skip too many numbers"),
  ]);
});

describe("damaged text gets a located error, or else prints as text that reads again", () => {
  const texts = [EVERY_FEATURE, print(parse(EVERY_FEATURE))];
  const pieces = [
    ..."%$@&!\"'`(){}[]<>,.:;#=-+*/\\|_ \t\n\r0x9é\0",
    "---\n",
    "...\n",
    " :: ",
    "99999999999999999999",
    "/*",
  ];
  const spread = fc.noBias(fc.nat(2 ** 20)).map((n) => n / 2 ** 20);
  const edit = fc.record({
    at: spread,
    removed: fc.constantFrom(0, 0, 1, 1, 3, 40),
    added: fc.constantFrom("", ...pieces),
  });

  function apply(text, { at, removed, added }) {
    const index = Math.floor(at * text.length);
    return text.slice(0, index) + added + text.slice(index + removed);
  }

  function check(text) {
    let module;
    try {
      module = parse(text);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      const lines = text.split(/\r\n?|\n/);
      for (const { location } of error.diagnostics) {
        expect(location.line).toBeGreaterThanOrEqual(1);
        expect(location.column ?? 1).toBeGreaterThanOrEqual(1);
        expect(location.column ?? 1).toBeLessThanOrEqual(lines[location.line - 1].length + 1);
      }
      return;
    }
    const printed = print(module);
    expect(print(parse(printed))).toBe(printed);
  }

  const settings = {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: Number(process.env.FUZZ_RUNS ?? 200),
    endOnFailure: true,
  };

  test("edited", { timeout: 600_000 }, () => {
    const edits = fc.array(edit, { minLength: 1, maxLength: 2 });
    fc.assert(
      fc.property(fc.constantFrom(0, 1), edits, (which, all) => check(all.reduce(apply, texts[which]))),
      settings,
    );
  });

  test("cut off", { timeout: 600_000 }, () => {
    fc.assert(
      fc.property(fc.constantFrom(0, 1), spread, (which, at) =>
        check(texts[which].slice(0, at * texts[which].length)),
      ),
      settings,
    );
  });
});
