import { check, compile, compileAndCheck } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";

const RV64GC = { triple: "riscv64", features: "+d" };
const CALL =
  "PseudoCALL target-flags(riscv-call) &g, csr_ilp32d_lp64d, implicit-def dead $x1, implicit-def $x2";

function mir(code: string[], head = "") {
  const body = ["liveins: $x10, $f10_d, $f11_f", ...code].join("\n    ");
  return `---\nname: f\ntracksRegLiveness: true\n${head}\nbody: |\n  bb.0:\n    ${body}\n...\n`;
}

/** Keeps `count` integers, a double and a float across a call, under an array of `bytes`. */
function acrossCall(count: number, bytes = 8, alignment = 8) {
  const values = Array.from({ length: count }, (_, index) => `%${index + 3}`);
  return mir(
    [
      "%0:gpr = COPY $x10",
      "%1:fpr64 = COPY $f10_d",
      "%2:fpr32 = COPY $f11_f",
      ...values.map((value, index) => `${value}:gpr = LD %0, ${8 * index}`),
      CALL,
      ...values.map((value) => `SD ${value}, %stack.0, 0`),
      "FSW %2, %stack.0, 4",
      "$f10_d = COPY %1",
      "PseudoRET implicit $f10_d",
    ],
    `stack:\n  - { id: 0, size: ${bytes}, alignment: ${alignment} }`,
  );
}

describe.each(["+d", "+d,+eight-registers"])("with %s", (features) => {
  test.each([
    [2, 8, 8],
    [30, 8, 8],
    [30, 1800, 8],
    [30, 100_000, 8],
    [30, 64, 64],
    [30, 5000, 4096],
  ])("%i values under %i bytes aligned to %i are proved", (count, bytes, alignment) => {
    const options = { ...RV64GC, features, verifyEach: true };
    const result = compileAndCheck(acrossCall(count, bytes, alignment), options);
    expect(result.check.verdict).toBe("proved");
    expect(check(result.text(), options).verdict).toBe("proved");
    expect(result.reports()[0].scratchBytes % 16).toBe(0);
  });
});

test("eight-registers keeps values to eight registers", () => {
  const valueRegisters = (features) =>
    new Set(
      compile(acrossCall(30), { ...RV64GC, features })
        .text()
        .match(/(?<=renamable )\$x\d+/g),
    ).size;
  expect(valueRegisters("+d,+eight-registers")).toBeLessThanOrEqual(8);
  expect(valueRegisters("+d,+eight-registers,-eight-registers")).toBeGreaterThan(8);
});

test("spills stay within reach of the stack pointer, however big the frame", () => {
  const reloads = compile(acrossCall(30, 100_000), RV64GC)
    .text()
    .match(/renamable \S+ = LD \S+ \d+ ::/g);
  expect(new Set(reloads.map((each) => each.split(" ")[4]))).toEqual(new Set(["$x2,"]));
});

test("a reserved register is left alone", () => {
  expect(compile(acrossCall(30), RV64GC).text()).toContain("$x18");
  expect(compile(acrossCall(30), { ...RV64GC, features: "+d,+reserve-x18" }).text()).not.toContain("$x18");
});

test("stopping after greedy and resuming gives the same text", () => {
  const input = acrossCall(30, 5000);
  const allocated = compile(input, { ...RV64GC, passes: { stopAfter: "greedy" } }).text();
  expect(compile(allocated, RV64GC).text()).toBe(compile(input, RV64GC).text());
});

test("a live float is listed as the half of its register that it is", () => {
  const input = mir(["%0:fpr32 = COPY $f11_f", "bb.1:", "$f10_f = COPY %0", "PseudoRET implicit $f10_f"]);
  const { blocks } = compile(input, RV64GC).module.functions[0];
  expect(blocks[1].liveIns.map(({ register }) => register.name)).toEqual([
    expect.stringMatching(/^f1[01]_f$/),
  ]);
});

test.each([
  ["a lost restore of ra", /.*\$x1 = frame-destroy LD.*\n/, ""],
  ["a lost restore of a saved float", /.*\$f8_d = frame-destroy FLD.*\n/, ""],
  [
    "a save of half a float register",
    /FSD (\$f\d+)_d([^]*)\1_d = frame-destroy FLD/,
    "FSW $1_f$2$1_f = frame-destroy FLW",
  ],
  [
    "a float that is reloaded over a double",
    /( +)\$f10_d = COPY/,
    "$1FSW $$f8_f, $$x2, 8 :: (store (s32) into %stack.1)\n$1$$f8_f = FLW $$x2, 8 :: (load (s32) from %stack.1)\n$&",
  ],
  ["a lost spill", / +SD .*into %stack.*\n/, ""],
  ["a reload from another slot", /(= LD \$x2, )\d+/, "$10"],
  ["a stack pointer that is not put back", /.*\$x2 = frame-destroy ADDI.*\n/, ""],
  ["a frame that is a few pages out", /(frame-destroy LUI )\d+/, "$17"],
  ["a value that a call destroys", /renamable \$x18/g, "renamable $$x28"],
])("the checker finds %s", (_, pattern, replacement) => {
  const against = acrossCall(30, 5000);
  const text = compile(against, RV64GC).text();
  expect(text).toMatch(pattern);
  expect(check(text.replace(pattern, replacement), { ...RV64GC, against }).verdict).toBe("wrong");
});

test.each([
  ["+v", "", /vector extensions/],
  ["+f", "", /not 64 bits wide/],
  ["+e", "", /RV64E/],
  ["+d", "exposesReturnsTwice: true", /setjmp/],
  ["+d", "stack:\n  - { id: 0, size: 4000000000, alignment: 8 }", /the limit is/],
])("%s with '%s' is refused as unsupported", (features, head, message) => {
  expect(() => compile(mir(["PseudoRET"], head), { ...RV64GC, features })).toThrow(
    expect.objectContaining({ kind: "unsupported", message: expect.stringMatching(message) }),
  );
});

test("an argument beyond the reach of LUI is refused", () => {
  const input = mir(
    ["$x10 = LD %fixed-stack.0, 0", "PseudoRET"],
    "fixedStack:\n  - { id: 0, offset: 4294967296, size: 8 }",
  );
  expect(() => compile(input, RV64GC)).toThrow(/out of reach/);
});

test.each(["ADDI", "$x10 = LD $x2", "$x10 = LUI"])(
  "the checker does not prove '%s', which lacks operands",
  (line) => {
    const against = mir(["PseudoRET"]);
    expect(check(mir([line, "PseudoRET"]), { ...RV64GC, against }).verdict).not.toBe("proved");
  },
);
