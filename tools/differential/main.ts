/** `npm run differential -- FILE.ll... [options]`. docs/internals/emulator.md describes it. */
import { compile } from "@wavesmith/compiler";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { cpuNamedIn, linkWithLld, llcObject, llcScheduledMir } from "../testing/code-objects.ts";
import { describeError } from "../testing/describe-error.ts";
import { compareCodeObjects, type Verdict } from "./compare.ts";

const USAGE = `Usage: npm run differential -- FILE.ll... [options]
  --reference PATH   a .hsaco; by default llc and ld.lld make one
  --candidate PATH   a .hsaco, or a .ll or .mir for Wavesmith to compile; by default FILE.ll
                     In a PATH, % stands for FILE without its folder.
  --from-mir         compile llc's MIR from before greedy, rather than the IR
  --exact            want the same bits, which is the default when the candidate is MIR
  --cache FOLDER     where llc's code objects are kept
  --only REGEXP  --seed N  --tries N  --steps N
  --verbose          also list the functions that did not run or had no effect
A first line such as "; llc: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942" gives the target of a file.`;

const LLC_TIME_LIMIT_MS = 300_000;

const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    reference: text,
    candidate: text,
    "from-mir": flag,
    exact: flag,
    cache: { type: "string", default: join(tmpdir(), "wavesmith-differential") },
    only: text,
    seed: text,
    tries: text,
    steps: text,
    verbose: flag,
  },
});

function count(value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d+$/.test(value)) return Number(value);
  throw new Error(`'${value}' is not a whole number`);
}

interface Target {
  readonly triple: string;
  readonly cpu: string;
  readonly features: string | undefined;
}

/** By the flags for llc in the first line, if it has any. */
function targetOf(ir: string): Target {
  const flags = /^; *llc:(.*)/.exec(ir)?.[1] ?? "";
  const given = (name: string): string | undefined => new RegExp(`-${name}=(\\S+)`).exec(flags)?.[1];
  return {
    triple: given("mtriple") ?? "amdgcn-amd-amdhsa",
    cpu: given("mcpu") ?? cpuNamedIn(ir),
    features: given("mattr"),
  };
}

/** llc is the slow part of a run, so its code objects are kept. */
function buildWithLlc(ir: string, { triple, cpu, features = "" }: Target): Uint8Array {
  const flags = [`-mtriple=${triple}`, `-mattr=${features}`];
  const key = createHash("sha256").update([cpu, ...flags, ir].join("\n"));
  const path = join(options.cache, `${key.digest("hex")}.hsaco`);
  if (existsSync(path)) return readFileSync(path);
  const bytes = linkWithLld(llcObject(ir, flags, LLC_TIME_LIMIT_MS, cpu));
  mkdirSync(options.cache, { recursive: true });
  writeFileSync(`${path}.${process.pid}`, bytes);
  renameSync(`${path}.${process.pid}`, path);
  return bytes;
}

function compareFile(file: string): Verdict[] {
  const ir = readFileSync(file, "utf8");
  const target = targetOf(ir);
  const buildReference = (text: string): Uint8Array => buildWithLlc(text, target);
  const [referencePath, path = file] = [options.reference, options.candidate].map((each) =>
    each?.replaceAll("%", basename(file, ".ll")),
  );
  const reference = referencePath === undefined ? buildReference(ir) : readFileSync(referencePath);
  const source = (): string => (options["from-mir"] ? llcScheduledMir(ir) : readFileSync(path, "utf8"));
  const candidate =
    path === referencePath
      ? reference
      : path.endsWith(".hsaco")
        ? readFileSync(path)
        : compile(source(), target).codeObject();
  return compareCodeObjects(ir, reference, candidate, {
    strictness: options.exact || options["from-mir"] || path.endsWith(".mir") ? "exact" : "tolerant",
    buildReference,
    only: options.only === undefined ? undefined : new RegExp(options.only),
    seed: count(options.seed),
    tries: count(options.tries),
    stepLimit: count(options.steps),
  });
}

function summary(verdicts: readonly Verdict[]): string {
  const having = (wanted: Verdict["outcome"]): Verdict[] =>
    verdicts.filter(({ outcome }) => outcome === wanted);
  const idle = having("same").filter(({ hasEffect }) => !hasEffect).length;
  const others = (["different", "inconclusive", "not-run"] as const).map(
    (outcome) => `${having(outcome).length} ${outcome}`,
  );
  return `${verdicts.length} functions: ${having("same").length} same (${idle} of them store nothing), ${others.join(", ")}`;
}

function main(): number {
  const all: Verdict[] = [];
  let failures = 0;
  for (const file of files) {
    try {
      const verdicts = compareFile(file);
      for (const { name, outcome, detail, hasEffect } of verdicts) {
        const isNotable = outcome === "different" || (options.verbose && (outcome !== "same" || !hasEffect));
        if (isNotable) console.log(`${file} @${name}: ${outcome}: ${detail || "it stores nothing"}`);
      }
      if (options.verbose) console.log(`${file}: ${summary(verdicts)}`);
      for (const verdict of verdicts) all.push(verdict);
    } catch (error) {
      failures++;
      console.log(`${file}: ${describeError(error)}`);
    }
  }
  console.log(summary(all) + (failures > 0 ? `; ${failures} files failed` : ""));
  return failures > 0 || all.some(({ outcome }) => outcome === "different") ? 1 : 0;
}

if (files.length === 0) console.log(USAGE);
process.exitCode = files.length === 0 ? 2 : main();
