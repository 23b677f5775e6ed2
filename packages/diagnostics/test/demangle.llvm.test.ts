import { expect, it } from "vitest";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { demangle } from "../src/index.ts";
import { SYMBOLS } from "./symbols.ts";

it("writes names as llvm-cxxfilt does", () => {
  const symbols = SYMBOLS.map(([symbol]) => symbol);
  expect(symbols.map((each) => demangle(each))).toEqual(
    runLlvm("llvm-cxxfilt", symbols).trimEnd().split("\n"),
  );
});
