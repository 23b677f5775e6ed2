import { ESLint } from "eslint";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { boundaries } from "../../../eslint.config.js";
import { forbiddenDependencies, importCycles } from "../rules.ts";
import { unwatchedTestInputs } from "../test-inputs.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));

function repository(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, "packages", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return folder;
}

describe("dependencies", () => {
  test("this repository has no forbidden one", () => {
    expect(forbiddenDependencies(root)).toEqual([]);
  });

  test("a forbidden one fails, and so does a package that the architecture lacks", () => {
    const folder = repository({
      "checker/package.json":
        '{ "dependencies": { "@wavesmith/regalloc-spill": "*", "@wavesmith/mir-core": "*" } }',
      "stray/package.json": "{}",
    });
    expect(forbiddenDependencies(folder)).toEqual([
      "checker may not depend on @wavesmith/regalloc-spill",
      "stray has no place in the architecture",
    ]);
  });
});

describe("cycles", () => {
  test("this repository has none", () => {
    expect(importCycles(root)).toEqual([]);
  });

  test.each([
    'import { a } from "./a.ts";',
    'import type { A } from "./a.ts";',
    'export type * from "./a.ts";',
  ])("one closed by %s fails", (line) => {
    const folder = repository({
      "p/package.json": "{}",
      "p/src/a.ts": 'import "./b.ts";',
      "p/src/b.ts": line,
    });
    expect(importCycles(folder)).toEqual([
      "packages/p/src/a.ts -> packages/p/src/b.ts -> packages/p/src/a.ts",
    ]);
  });

  test("one between packages fails", () => {
    const folder = repository({
      "p/package.json": "{}",
      "p/src/index.ts": 'import type { Q } from "@wavesmith/q";',
      "q/package.json": "{}",
      "q/src/index.ts": 'import type { P } from "@wavesmith/p";',
    });
    expect(importCycles(folder)).toHaveLength(1);
  });
});

describe("the inputs of tests", () => {
  test("in this repository, nx watches all that tests import", () => {
    expect(unwatchedTestInputs(root)).toEqual([]);
  });

  test("an import from a package that is neither a dependency nor an input fails", () => {
    const folder = repository({
      "../nx.json": '{ "namedInputs": { "q": ["{workspaceRoot}/packages/q/src/**/*"] } }',
      "listed/package.json": '{ "nx": { "targets": { "test": { "inputs": ["q"] } } } }',
      "listed/test/a.test.ts": 'import "@wavesmith/q";',
      "q/package.json": "{}",
      "q/src/index.ts": "",
      "unlisted/package.json": '{ "nx": { "targets": { "test": {} } } }',
      "unlisted/test/a.test.ts": 'import "@wavesmith/q";',
    });
    expect(unwatchedTestInputs(folder)).toEqual([
      "q has no test target",
      "the tests of unlisted import packages/q/src/index.ts, which is none of their inputs",
    ]);
  });
});

describe("imports", () => {
  const linter = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: boundaries });
  async function brokenRules(name: string, line: string) {
    const [result] = await linter.lintText(line, { filePath: join(root, "packages", name, "src/index.ts") });
    return result.messages.map(({ ruleId }) => ruleId);
  }

  test.each([
    ["mir-core", 'import { RegisterSet } from "@wavesmith/register-info";'],
    ["cli", 'import fs from "node:fs";'],
    ["amdgpu-emit", 'const isFast = target.processor.alu.hasFastCmpx && target.has("cumode");'],
  ])("%s may %s", async (name, line) => {
    expect(await brokenRules(name, line)).toEqual([]);
  });

  test.each([
    [
      "regalloc-spill",
      'import { amdgpuBackend } from "@wavesmith/amdgpu-target";',
      "no-extraneous-dependencies",
    ],
    ["register-info", 'import type { Block } from "@wavesmith/mir-core";', "no-extraneous-dependencies"],
    ["checker", 'import "../../regalloc-spill/src/index.ts";', "no-relative-packages"],
    ...[
      "if (target.generation >= 10) go();",
      'if (target.cpu === "gfx942") go();',
      'if (target.cpu.endsWith("0")) go();',
      'if (["gfx90a", "gfx942"].includes(cpu)) go();',
      "if (/^gfx11/.test(cpu)) go();",
      'if (target.has("gfx90a-insts")) go();',
      'if (target.has("offset-3f-bug")) go();',
      "const sizes = { gfx900: 64 };",
    ].map((line) => ["amdgpu-emit", line, "no-restricted-syntax"]),
    ["compiler", 'import fs from "node:fs";', "no-restricted-imports"],
  ])("%s may not %s", async (name, line, rule) => {
    expect(await brokenRules(name, line)).toContainEqual(expect.stringContaining(rule));
  });
});
