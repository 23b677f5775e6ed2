/** Has llc look for missing waits and hazards in finished MIR, or in what we make of IR. See docs/internals/hardware.md. */
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { amdgpu } from "@wavesmith/compiler";
import { cpuNamedIn } from "../testing/code-objects.ts";
import { cpuOfFolder } from "../testing/folders.ts";
import { findOmissions } from "./oracle.ts";

const USAGE =
  "usage: npm run hazards -- [--cpu CPU] [--features FEATURES] [--finish] (FILE.mir | FILE.ll | FOLDER)...";
const TRIPLE = "amdgcn-amd-amdhsa";
const SHOWN_PER_FILE = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cpu: { type: "string" }, features: { type: "string" }, finish: { type: "boolean" } },
});
const files = positionals.flatMap(inputFiles);
if (files.length === 0) {
  console.error(USAGE);
  process.exit(1);
}

const passed = files.filter(isComplete).length;
console.log(`${passed} of ${files.length} files lack nothing`);
process.exitCode = passed === files.length ? 0 : 1;

function inputFiles(path: string): string[] {
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = fs.readdirSync(path, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => /\.(mir|ll)$/.test(name))
    .sort()
    .map((name) => join(path, name));
}

function isComplete(file: string): boolean {
  try {
    const omissions = judge(file);
    for (const { function: name, line, missing } of omissions.slice(0, SHOWN_PER_FILE))
      console.log(`${file}:${line}: llc adds ${missing} in ${name}`);
    if (omissions.length > SHOWN_PER_FILE)
      console.log(`${file}: and ${omissions.length - SHOWN_PER_FILE} more`);
    return omissions.length === 0;
  } catch (error) {
    console.log(`${file}: ${error instanceof Error ? error.message : String(error)}`);
    return false;
  }
}

function judge(file: string): ReturnType<typeof findOmissions> {
  const text = fs.readFileSync(file, "utf8");
  const cpu = values.cpu ?? (cpuNamedIn(text) || cpuOfFolder(file));
  if (cpu === undefined) throw new Error("nothing names its CPU; give --cpu");
  const triple = /target triple = "([^"]+)"/.exec(text)?.[1] ?? TRIPLE;
  const { features = "" } = values;
  const isIr = file.endsWith(".ll");
  const passes = {
    startAfter: isIr ? undefined : "prologepilog",
    stopAfter: amdgpu.backend.pipeline.passes.at(-1)?.name,
  };
  const mir = isIr || values.finish ? amdgpu.compile(text, { triple, cpu, features, passes }).text() : text;
  return findOmissions(mir, [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`]);
}
