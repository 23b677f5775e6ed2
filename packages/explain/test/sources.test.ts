import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explain } from "../src/index.ts";
import { assignedName, callAt } from "../src/names/c-source.ts";
import { statementsOf } from "../src/names/python-source.ts";

// The ^ stands before the instruction's column.
test.each([
  ["acc[i][j] = ^mfma(a[i], b[j], acc[i][j]);", false, "acc"],
  ["for (int i = 0; i < n; i++) pa[i] = ^A[k + t];", true, "pa"],
  ["pa[i] = ^A[k + t];", false, undefined],
  ["pa[i] = A[k ^+ t];", false, undefined],
  ["sum[k] ^+= power *= sample;", false, "sum"],
  ["sum[k] += power ^*= sample;", false, "power"],
  ["float y = a * b ^+ c, z = 1;", false, "y"],
  ["y = a ^* b + c;", false, undefined],
  ["if (x == ^f(y)) return;", false, undefined],
  ["p->x = ^f(y);", false, undefined],
])("%s (a load: %s) gives %s", (line, isLoad, name) => {
  expect(assignedName(line.replace("^", ""), line.indexOf("^"), isLoad)).toBe(name);
});

test.each([
  [
    "x = ^ns::add<float, 2>(total[i + 1], &t.low, f(a, b), y * 2);",
    "add",
    ["total[]", "t[]", undefined, undefined],
  ],
  ["^push(\n  stack,\n  top);", "push", ["stack", "top"]],
  ["^f(g<a, b>(c), d);", undefined, undefined],
  ["^f(a, b", undefined, undefined],
  ["a ^+ b", undefined, undefined],
])("%j calls %s", (text, callee, passed) => {
  const call = callAt(text.replace("^", ""), text.indexOf("^"));
  expect([
    call?.callee,
    call?.arguments.map((each) => each && each.name + (each.isPart ? "[]" : "")),
  ]).toEqual([callee, passed]);
});

test("each line of Python has the target of its statement", () => {
  const lines: [string, string | undefined][] = [
    ['"""Says that (', undefined],
    ["x = 1", undefined],
    ['"""', undefined],
    ["acc += tl.dot(a,  # (", "acc"],
    ['    out_dtype=f(")"))', "acc"],
    ["low, high = split(x) + \\", "low, high"],
    ["    y", "low, high"],
    ["if a == b:", undefined],
    ["    größe: tl.constexpr = 4", "größe"],
    ["else: c = 1", undefined],
    ["tl.store(p, x, mask=m)", undefined],
  ];
  expect(statementsOf(lines.map(([line]) => line)).map(({ target }) => target)).toEqual(
    lines.map(([, target]) => target),
  );
});

test("two files of one name each have their own text", () => {
  const ir = readFileSync(`${import.meta.dirname}/kernels/namesakes.ll`, "utf8");
  const { functions } = explain(ir, { readSource: (path) => `// ${path}` });
  expect(functions.map(({ peaks }) => peaks[0].place.text)).toEqual(["// /one/kernel.c", "// /two/kernel.c"]);
});
