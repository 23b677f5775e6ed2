import { join } from "node:path";
import { expect, test } from "vitest";
import { readExample } from "../../../tools/examples/build.ts";
import { inProcess } from "./in-process.ts";

const { folder, file, wavesmith } = inProcess();

const mir = (...code: string[]) => `---\nname: f\nbody: |\n  bb.0:\n    ${code.join("\n    ")}\n...\n`;
const before = file("before.mir", mir("%0:sreg_32 = S_MOV_B32 7", "S_ENDPGM 0, implicit %0"));
const right = file("right.mir", mir("$sgpr4 = S_MOV_B32 7", "S_ENDPGM 0, implicit $sgpr4"));
const wrong = file("wrong.mir", mir("$sgpr4 = S_MOV_B32 8", "S_ENDPGM 0, implicit $sgpr4"));
const against = (name: string, ...more: string[]) =>
  wavesmith("check", name, "--against", before, "--cpu", "gfx942", ...more);

test("proved code exits 0", () => {
  expect(against(right)).toEqual({ status: 0, stdout: "right.mir: 1 function, 1 proved\n", stderr: "" });
});

test("wrong code exits 1, with both values and both lines", () => {
  const { status, stdout } = against(wrong);
  expect(status).toBe(1);
  expect(stdout.split("\n")).toEqual([
    "wrong.mir:6: wrong: in f, S_ENDPGM gets the wrong value in $sgpr4",
    "    S_ENDPGM 0, implicit $sgpr4",
    "  expected: %0, which is the constant 7",
    "  found: the constant 8",
    "  put there at line 5:",
    "    $sgpr4 = S_MOV_B32 8",
    "wrong.mir: 1 function, 1 wrong",
    "",
  ]);
});

test("code that cannot be followed exits 2, with the reason", () => {
  const { status, stdout } = against(before);
  expect(status).toBe(2);
  expect(stdout).toContain("before.mir:5: not decided: in f, %0 has not been allocated");
});

test("the JSON has a version, and the same finding", () => {
  const finding = {
    line: 6,
    expected: "%0, which is the constant 7",
    found: "the constant 8",
    writtenBy: { line: 5, opcode: "S_MOV_B32" },
  };
  expect(JSON.parse(against(wrong, "--json").stdout)).toMatchObject({
    version: 1,
    file: "wrong.mir",
    against: "before.mir",
    verdict: "wrong",
    functions: [{ name: "f", verdict: "wrong", findings: [finding] }],
  });
});

test("an error in the original is shown in the original", () => {
  const { status, stderr } = wavesmith(
    "check",
    right,
    "--against",
    file("typo.mir", mir("S_NOPE 0")),
    "--cpu",
    "gfx942",
  );
  expect(status).toBe(1);
  expect(stderr).toContain("typo.mir:5:");
});

test("a CPU that nobody names is not guessed", () => {
  expect(wavesmith("check", right).stderr).toContain("does not say which CPU");
});

test("compile --check proves its output, and check proves the file again", () => {
  const [input, output] = [file("moments.mir", readExample("moments.mir")), join(folder, "out.mir")];
  const compiled = wavesmith("compile", input, "-o", output, "--check");
  expect([compiled.status, compiled.stdout.split("\n").at(-2)]).toEqual([0, "out.mir: 1 function, 1 proved"]);
  expect(wavesmith("check", output, "--against", input).status).toBe(0);
  expect(wavesmith("check", output).status).toBe(0);
});

const callable = (...code: string[]) =>
  mir(...code, "SI_RETURN").replace(
    "body:",
    "tracksRegLiveness: true\nmachineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }\nbody:",
  );
const LOSES_EXEC = "$exec = S_MOV_B64 -1";
const compileChecked = (text: string, output: string) =>
  wavesmith(
    "compile",
    file("in.mir", text),
    "--cpu",
    "gfx942",
    "--triple",
    "amdgcn-amd-amdhsa",
    "--check",
    "-o",
    join(folder, output),
  );

test.each([
  ["wholly", []],
  ["partly", ["$sgpr4 = S_MOV_B32 1", "%0:vgpr_32 = COPY $sgpr4", "S_NOP 0, implicit %0"]],
  [
    "partly, by llc,",
    ["renamable $sgpr4 = S_MOV_B32 1", "S_NOP 0, implicit-def %0:vgpr_32, implicit $sgpr4"],
  ],
])("input that is %s allocated is not proved by comparing it with itself", (_, code) => {
  const { status, stderr } = compileChecked(callable(...code, LOSES_EXEC), "out.mir");
  expect(stderr).toContain("1 function, 1 wrong; 1 checked alone");
  expect(status).toBe(1);
  expect(compileChecked(callable(...code), "out.mir").stdout).toContain("1 proved; 1 checked alone");
});

test("unallocated input is compared with its allocation", () => {
  const { stdout } = compileChecked(
    callable("%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec", "$vgpr0 = COPY %0"),
    "out.mir",
  );
  expect(stdout).toMatch(/1 function, 1 proved\n$/);
});

test("findings cite the input unless the framed MIR is written", () => {
  expect(compileChecked(callable(LOSES_EXEC), "out.s").stderr).toMatch(/^in.mir:8: wrong: .*\n +SI_RETURN/);
  expect(compileChecked(callable(LOSES_EXEC), "out.mir").stderr).toMatch(
    /^out.mir:\d\d+: wrong: .*\n +SI_RETURN/,
  );
});

test("framed code is not proved against itself", () => {
  compileChecked(callable(LOSES_EXEC), "framed.mir");
  const framed = join(folder, "framed.mir");
  expect(wavesmith("check", framed, "--against", framed, "--cpu", "gfx942").status).toBe(1);
});
