import { amdgpu } from "@wavesmith/compiler";
import { buildInstruction, immediate, mapInstructions } from "@wavesmith/mir-core";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeChanges } from "../src/worker/changes.ts";

const example = (name: string) => readFileSync(new URL(`../../../examples/${name}`, import.meta.url), "utf8");

/** The lines of a function's body, as the printer gives them. */
function bodyOf(module, fn) {
  const text = amdgpu.print({ ...module, irText: undefined, functions: [fn] });
  return text
    .slice(text.indexOf("\n  bb."))
    .split("\n")
    .filter((line) => /\w/.test(line));
}

/** One side of a diff, with `undefined` for each line that is folded away. */
function sideOf(diff: string, otherMark: string) {
  return diff
    .split("\n")
    .filter((line) => !line.startsWith(otherMark))
    .flatMap((line) =>
      line.startsWith("⋯") ? Array(parseInt(line.slice(1))).fill(undefined) : line.slice(1),
    );
}

test.each(["moments.ll", "collatz.ll"])(
  "each pass's diff for %s leads from its input to its output",
  (name) => {
    const events = [];
    const result = amdgpu.compile(example(name), { afterPass: (event) => events.push(event) });
    result.assembly();
    const changing = [];
    for (const { label, before, after } of events) {
      const { text } = describeChanges(amdgpu, before, after);
      const bodies = [before, after].map((fn) => bodyOf(result.module, fn));
      if (text === "") {
        expect(bodies[1], label).toEqual(bodies[0]);
        continue;
      }
      changing.push(label);
      const [old, fresh] = [
        sideOf(text, "+").slice(-bodies[0].length),
        sideOf(text, "-").slice(-bodies[1].length),
      ];
      expect(
        old.map((line, at) => line ?? bodies[0][at]),
        label,
      ).toEqual(bodies[0]);
      expect(
        fresh.map((line, at) => line ?? bodies[1][at]),
        label,
      ).toEqual(bodies[1]);
      const folded = (side, body) => body.filter((_, at) => side[at] === undefined);
      expect(folded(fresh, bodies[1]), label).toEqual(folded(old, bodies[0]));
      expect(text, label).not.toContain("preferred-register");
    }
    expect(changing).toContain("prologepilog");
  },
);

test("an instruction that is rebuilt as it was is no change, and one more is one line", () => {
  const [fn] = amdgpu.parse(example("saxpy.mir")).functions;
  const rebuilt = mapInstructions(fn, (each) => ({ ...each }));
  expect(describeChanges(amdgpu, fn, rebuilt)).toEqual({ text: "", added: 0, removed: 0 });

  const nop = buildInstruction(fn.target, "S_NOP", [immediate(0)]);
  const padded = mapInstructions(rebuilt, (each) => (each.opcode === "S_ENDPGM" ? [nop, each] : each));
  const changes = describeChanges(amdgpu, fn, padded);
  expect(changes).toMatchObject({ added: 1, removed: 0 });
  expect(changes.text).toMatch(/^⋯ \d+ unchanged lines\n( .*\n){3}\+ +S_NOP 0\n +S_ENDPGM 0$/);
});
