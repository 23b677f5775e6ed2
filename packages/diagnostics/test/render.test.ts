import { expect, test } from "vitest";
import { CompileError, didYouMean, invalid, renderError, unsupported } from "../src/index.ts";

const source = { name: "k.mir", text: "first\r\n\tS_NOPE 0\r\n" };

test("an error shows its place, its line, a caret and its hint", () => {
  const error = invalid({
    message: "no such opcode",
    location: { line: 2, column: 2, length: 6 },
    hint: "S_NOP?",
  });
  expect(renderError(error, source)).toBe(
    ["k.mir:2:2: error: no such opcode", " 2 |  S_NOPE 0", "   |  ^~~~~~", "  hint: S_NOP?", ""].join("\n"),
  );
});

test("without a column the caret is at the line's first word, and without a place there is none", () => {
  expect(renderError(unsupported({ message: "m", location: { line: 2 } }), source)).toMatch(
    /^k.mir:2:2: error: unsupported: m/,
  );
  expect(renderError(invalid({ message: "m" }), source)).toBe("k.mir: error: m\n");
});

test("a huge line is clipped around the caret", () => {
  const text = `${"a".repeat(100_000)}X${"b".repeat(100_000)}`;
  const error = invalid({ message: "m", location: { line: 1, column: 100_001 } });
  const [, line, caret] = renderError(error, { name: "k", text }).split("\n");
  expect(line.length).toBeLessThan(200);
  expect(line[caret.indexOf("^")]).toBe("X");
});

test("control characters in the input do not reach the terminal", () => {
  const error = invalid({ message: "\x1b[2J", location: { line: 1 } });
  expect(renderError(error, { name: "k", text: "\x1b[31m" })).not.toContain("\x1b");
});

test("a flood of errors is cut short", () => {
  const error = new CompileError("invalid", Array(25).fill({ message: "m" }));
  expect(renderError(error, source)).toMatch(/^(k.mir: error: m\n){20}k.mir: and 5 more\n$/);
});

test("the nearest name is suggested, if any is near", () => {
  expect(didYouMean("gfx924", ["gfx900", "gfx942", "gfx1200"])).toBe("did you mean 'gfx942'?");
  expect(didYouMean("s_nop", ["S_NOT", "S_NOP"])).toBe("did you mean 'S_NOP'?");
  expect(didYouMean("banana", ["gfx900"])).toBeUndefined();
});
