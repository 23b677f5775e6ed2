import { expect, test } from "vitest";
import { readExample } from "../../../tools/examples/build.ts";
import { amdgpu, compile } from "../src/index.ts";

const example = readExample("saxpy.mir");
const withTabs = (text: string, width: number) =>
  text.replace(/^ +/gm, (indent) => indent.replaceAll(" ".repeat(width), "\t"));
const functionsOf = (text: string) =>
  compile(text)
    .text()
    .replace(/^.*?\n\.\.\.\n/s, "");

test.each([2, 4, 8])("MIR may be indented with a tab for %i spaces", (width) => {
  expect(functionsOf(withTabs(example, width))).toBe(functionsOf(example));
});

test("an error behind a tab is placed in the file as it is", () => {
  const text = "name: f\nframeInfo:\n\tstackSize: 0\n\tmaxAlignment: x\n";
  expect(() => amdgpu.parse(text)).toThrow(
    expect.objectContaining({
      diagnostics: [expect.objectContaining({ location: expect.objectContaining({ line: 4, column: 16 }) })],
    }),
  );
});

test.each(["toLowerCase", "toUpperCase"] as const)("opcodes may be in any case: %s", (change) => {
  const changed = example.replace(/\b(?:[SV]_[A-Z]\w+|COPY)\b/g, (opcode) => opcode[change]());
  expect(changed).not.toBe(example);
  expect(functionsOf(changed)).toBe(functionsOf(example));
});

test.each(["S_ENDPGM 0", "\nname: ", "\n  bb.0"])("a no-break space in %j is named", (place) => {
  const changed = example.replace(place, place.replaceAll(" ", "\u00A0")).replace(/(?<=\u00A0) +/, "");
  expect(() => compile(changed)).toThrow(/no-break.*U\+00A0/);
});
