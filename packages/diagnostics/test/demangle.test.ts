import { describe, expect, it } from "vitest";
import { demangle, invalid, matchesSymbol, readableNames, renderError } from "../src/index.ts";
import { SYMBOLS } from "./symbols.ts";

describe("demangle", () => {
  it.each(SYMBOLS)("reads %s", (symbol, signature, name) => {
    expect([demangle(symbol), demangle(symbol, { signature: false })]).toEqual([signature, name]);
  });

  it.each(["saxpy", "", "_Z", "_Z9short", "_Z1fS5_", "_Z1fT_", "_ZN1a", "_Z1fi!"])(
    "leaves '%s' as it is",
    (symbol) => {
      expect(demangle(symbol)).toBe(symbol);
    },
  );

  it("reads or leaves every symbol with a letter missing", () => {
    for (const [symbol] of SYMBOLS) {
      for (let at = 0; at < symbol.length; at++)
        expect(demangle(symbol.slice(0, at) + symbol.slice(at + 1))).not.toMatch(/undefined|NaN/);
    }
  });

  it("leaves what is too deep, or would grow too long", () => {
    const doubling = Array.from({ length: 35 }, (_, at) => `S${at.toString(36).toUpperCase()}_`);
    const hostile = [
      `_Z1f${"P".repeat(9000)}i`,
      `_Z1fI${"J".repeat(9000)}`,
      `_Z${"Z".repeat(9000)}`,
      `_Z1fIX${"ng".repeat(9000)}`,
      `_Z1f1aIiE${doubling.map((each) => `S_I${each}${each}E`).join("")}`,
    ];
    for (const symbol of hostile) expect(demangle(symbol)).toBe(symbol);
  });
});

it("gives each symbol the shortest name that tells it from the others", () => {
  const names = readableNames(["_Z1fi", "_Z1ff", "_Z1gi", "_ZN1AC1Ev", "_ZN1AC2Ev", "h", "_Z1hi"]);
  expect([...names.values()]).toEqual(["f(int)", "f(float)", "g", "_ZN1AC1Ev", "_ZN1AC2Ev", "h", "h(int)"]);
});

it("matches a symbol by any of its names", () => {
  const matched = (pattern: string): boolean => matchesSymbol("_ZN4demo3sumILi40EEEvPdi", pattern);
  const right = [
    "_ZN4demo*",
    "demo::sum",
    "demo::sum<40>",
    "*sum*",
    "demo::sum<40>(double *,int)",
    "void demo::*",
  ];
  expect(right.filter(matched)).toEqual(right);
  expect(["sum", "demo", "demo::sum<4>", "demo::sum<40>(float*)"].filter(matched)).toEqual([]);
});

it("is used for the symbols in an error, but not for the IR's own words", () => {
  const error = invalid({ message: "'_Z1fi' calls @_Z1gv" });
  expect(renderError(error, { name: "a.ll", text: "" })).toBe("a.ll: error: 'f(int)' calls @_Z1gv\n");
});
