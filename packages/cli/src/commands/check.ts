import { check, OriginalError, type Backend, type ModuleCheck } from "@wavesmith/compiler";
import { invalid, type Source } from "@wavesmith/diagnostics";
import { reportFailure } from "../io/failure.ts";
import { STANDARD_STREAM, STDOUT, writeStream } from "../io/files.ts";
import { readSource } from "../io/source.ts";
import { describeVerdicts, VERDICT_STATUS } from "../jobs/verdicts.ts";
import type { Command } from "./command.ts";
import type { Arguments } from "./flags.ts";
import { TARGET_FLAGS, targetOptions } from "./target-flags.ts";
import { loadBackends, TARGET_MODULE_FLAG } from "./target-module.ts";

/** Rises when a field of the JSON changes its meaning or goes. New fields may come without it. */
const JSON_VERSION = 1;

export const checkCommand: Command = {
  name: "check",
  usage: "FILE [--against BEFORE] [--json]",
  summary: "Prove allocated MIR right: exit 0 proved, 1 wrong, 2 not decided",
  examples: [
    "wavesmith check framed.mir --against kernel.mir",
    "wavesmith check framed.mir --cpu gfx942 --json",
  ],
  dashes: "--",
  flags: [
    { name: "against", value: "BEFORE", help: "The MIR that FILE was made from, from before greedy" },
    { name: "json", help: "Print the verdicts as JSON" },
    ...TARGET_FLAGS,
    TARGET_MODULE_FLAG,
  ],
  run(given) {
    const against = given.value("against");
    if (given.files.length !== 1) {
      throw invalid({ message: "check takes one file", hint: "name its original with --against" });
    }
    if (given.files[0] === STANDARD_STREAM && against === STANDARD_STREAM) {
      throw invalid({ message: "only one of the two files can be standard input" });
    }
    const backends = loadBackends(given.value(TARGET_MODULE_FLAG.name));
    const source = readSource(given.files[0]);
    const original = against === undefined ? undefined : readSource(against);
    try {
      return checkSource(source, original, given, backends);
    } catch (error) {
      return reportFailure(error, error instanceof OriginalError ? original : source);
    }
  },
};

function checkSource(
  source: Source,
  original: Source | undefined,
  given: Arguments,
  backends: Backend[],
): number {
  const result = check(source.text, {
    against: original?.text,
    backends,
    ...targetOptions(given),
  });
  writeStream(
    STDOUT,
    given.has("json") ? asJson(result, source, original) : describeVerdicts(result, source),
  );
  return VERDICT_STATUS[result.verdict];
}

function asJson(result: ModuleCheck, source: Source, original: Source | undefined): string {
  const report = { version: JSON_VERSION, file: source.name, against: original?.name ?? null, ...result };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}
