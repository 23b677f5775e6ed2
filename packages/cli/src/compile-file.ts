/** What `compile` does with one file. */
import {
  compile,
  compileAndCheck,
  type Backend,
  type FunctionReport,
  type PassOptions,
} from "@wavesmith/compiler";
import { printable } from "@wavesmith/diagnostics";
import { ExitStatus, withSource } from "./failure.ts";
import {
  inputName,
  isStandardOutput,
  NULL_DEVICE,
  outputName,
  STDERR,
  STDOUT,
  writeOutput,
  type Stream,
} from "./files.ts";
import type { Arguments } from "./flags.ts";
import { languageOf, MIR, type Format } from "./formats.ts";
import { fpContractOf, targetOptions } from "./target-flags.ts";
import { describeVerdicts, VERDICT_STATUS } from "./verdicts.ts";

export interface Request {
  readonly file: string;
  readonly output: string;
  readonly format: Format;
  readonly given: Arguments;
  readonly backends: readonly Backend[];
  readonly afterPass: PassOptions["afterPass"];
  readonly beforeOutput: () => void;
}

/** Messages are handed back, not written, so that they keep their order whichever thread made them. */
export interface Outcome {
  readonly status: number;
  readonly messages: readonly (readonly [Stream, string])[];
}

export function compileFile(request: Request): Outcome {
  const messages: [Stream, string][] = [];
  const say = (stream: Stream, text: string): void => {
    messages.push([stream, text]);
  };
  let verdictStatus: number = ExitStatus.done;
  const work = (text: string): void => {
    verdictStatus = compileText(text, request, say);
  };
  const status = withSource(request.file, work, say);
  return { status: Math.max(status, verdictStatus), messages };
}

/** Gives the exit status that the checker's verdict asks for. */
function compileText(text: string, request: Request, say: (stream: Stream, text: string) => void): number {
  const { file, output, format, given, backends, afterPass } = request;
  const options = {
    backends,
    afterPass,
    language: languageOf(file, text),
    ...targetOptions(given),
    fpContract: fpContractOf(given),
    isForMachineCode: format !== MIR,
    verifyEach: given.has("verify-each"),
  };
  const checked = given.has("check") ? compileAndCheck(text, options) : undefined;
  const result = checked ?? compile(text, options);
  const finished = format === MIR ? result.module : result.finalModule();
  const contents = format.write(result);
  const reports = given.has("quiet") ? [] : result.reports(finished);
  request.beforeOutput();
  writeOutput(output, contents);

  const reportStream = isStandardOutput(output) ? STDERR : STDOUT;
  const prefix = given.files.length > 1 ? `${printable(file)}: ` : "";
  say(reportStream, reports.map((each) => `${prefix}${summarise(each)}\n`).join(""));
  if (!checked) return ExitStatus.done;

  const written = outputName(output);
  if (checked.check.verdict !== "proved") {
    // Findings cite a text that the user has: the framed MIR if it is kept, and else the input.
    const verdicts =
      format === MIR && output !== NULL_DEVICE
        ? describeVerdicts(checked.check, { name: written, text: result.text() })
        : describeVerdicts(checked.inputCheck, { name: inputName(file), text });
    say(STDERR, verdicts);
  } else if (!given.has("quiet")) {
    say(reportStream, describeVerdicts(checked.check, { name: written, text: "" }));
  }
  return VERDICT_STATUS[checked.check.verdict];
}

function summarise({
  name,
  registers,
  spills,
  scratchBytes,
  hasDynamicStack,
  occupancy,
}: FunctionReport): string {
  const used = Object.entries(registers).map(([bank, count]) => `${count} ${bank}`);
  const spilled = Object.entries(spills).flatMap(([place, count]) =>
    count > 0 ? `${count} to ${place}` : [],
  );
  const figures = [
    used.join(", "),
    spilled.length > 0 ? `spills ${spilled.join(", ")}` : "no spills",
    `scratch ${scratchBytes}${hasDynamicStack ? "+" : ""} bytes`,
  ];
  if (occupancy !== undefined) figures.push(`occupancy ${occupancy}`);
  return `${printable(name)}: ${figures.join("; ")}`;
}
