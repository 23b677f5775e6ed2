import { invalid } from "@wavesmith/diagnostics";
import { STANDARD_STREAM } from "../io/files.ts";
import { refuseOverwrites } from "../io/overwrites.ts";
import { EXTENSIONS, type Format } from "../jobs/formats.ts";
import type { Request } from "../jobs/job.ts";
import type { Command } from "./command.ts";
import type { Arguments } from "./flags.ts";
import { FP_CONTRACT_FLAG, fpContractOf } from "./target-flags.ts";
import { loadBackends, TARGET_MODULE_FLAG, targetModuleFiles } from "./target-module.ts";

const LANGUAGES = ["ir", "mir"] as const;

export const llcCommand: Command = {
  name: "llc",
  usage: "[FLAGS] FILE",
  summary: "Stand in for llc, with its flags",
  examples: [
    "wavesmith llc -mcpu=gfx1200 -filetype=obj k.ll -o k.o",
    "wavesmith llc -mcpu=gfx1200 -start-before=greedy -stop-after=prologepilog k.mir -o framed.mir",
    "wavesmith llc -mcpu=gfx942 -run-pass=none -simplify-mir k.mir -o -",
  ],
  dashes: "-",
  flags: [
    { name: "o", value: "FILE", help: "The output; - is standard output (default: as llc names it)" },
    { name: "mtriple", value: "TRIPLE", help: "Replaces the file's triple" },
    { name: "march", value: "ARCH", help: "Replaces the triple's architecture" },
    { name: "mcpu", value: "CPU", help: "For functions that name none" },
    { name: "mattr", value: "+A,-B", isList: true, help: "Features to turn on or off" },
    FP_CONTRACT_FLAG,
    TARGET_MODULE_FLAG,
    { name: "O", value: "<N>", isJoined: true, help: "0 to 3, which all run the same passes" },
    { name: "start-before", value: "PASS", help: "Where to start; PASS,N is a later instance" },
    { name: "start-after", value: "PASS", help: "Likewise (default: where each function stands)" },
    { name: "stop-before", value: "PASS", help: "Where to stop and write MIR" },
    { name: "stop-after", value: "PASS", help: "Likewise" },
    { name: "run-pass", value: "A,B", isList: true, help: "Run only these passes, or none" },
    { name: "simplify-mir", help: "Leave out what a reader can work out" },
    { name: "verify-machineinstrs", help: "Run the verifier after every pass" },
    { name: "filetype", value: "TYPE", help: "asm for text, obj for an object, or null for no output" },
    { name: "x", value: "LANGUAGE", help: "The input's language: ir or mir (default: what it looks like)" },
    { name: "time-passes", help: "Print each step's time to standard error" },
    { name: "print-after-all", help: "Print the MIR after each pass to standard error" },
  ],
  run(given) {
    if (given.files.length > 1) throw invalid({ message: `llc takes one input, not ${given.files.length}` });
    checkChoice(given, "O", ["0", "1", "2", "3"]);
    checkChoice(given, "x", LANGUAGES);
    checkChoice(given, "filetype", ["asm", "obj", "null"]);
    const file = given.files.at(0) ?? STANDARD_STREAM;
    const passes = choosePasses(given);
    const targetModule = given.value(TARGET_MODULE_FLAG.name);
    const backends = loadBackends(targetModule);
    const output =
      given.value("filetype") === "null" ? undefined : (given.value("o") ?? defaultOutput(file, given));
    if (output !== undefined) refuseOverwrites([file, ...targetModuleFiles(targetModule)], [output]);
    const options = {
      triple: chooseTriple(given),
      cpu: given.value("mcpu"),
      features: given.value("mattr"),
      language: LANGUAGES.find((each) => each === given.value("x")),
      fpContract: fpContractOf(given),
      passes,
      simplify: given.has("simplify-mir"),
      verifyEach: given.has("verify-machineinstrs"),
    };
    const [timesPasses, printsAfterAll] = [given.has("time-passes"), given.has("print-after-all")];
    const watching = timesPasses || printsAfterAll ? { timesPasses, printsAfterAll } : undefined;
    const requests = [{ file, output, format: chooseFormat(given), options }];
    return {
      requests,
      threads: watching ? 1 : undefined,
      targetModule,
      backends,
      watching,
      showsProgress: false,
    };
  },
};

function chooseFormat(given: Arguments): Format {
  if (["stop-before", "stop-after", "run-pass"].some((flag) => given.has(flag))) return "mir";
  return given.value("filetype") === "obj" ? "obj" : "asm";
}

/** Refuses a flag's value unless it is one of `ours`. */
function checkChoice(given: Arguments, flag: string, ours: readonly string[]): void {
  const value = given.value(flag);
  if (value === undefined || ours.includes(value)) return;
  throw invalid({ message: `-${flag} takes ${ours.join(" or ")}, not '${value}'` });
}

function choosePasses(given: Arguments): Request["options"]["passes"] {
  const range = {
    startBefore: given.value("start-before"),
    startAfter: given.value("start-after"),
    stopBefore: given.value("stop-before"),
    stopAfter: given.value("stop-after"),
  };
  const names = given.value("run-pass");
  if (names === undefined) return range;
  if (Object.values(range).some((boundary) => boundary !== undefined)) {
    throw invalid({ message: "-run-pass cannot be used with the -start and -stop flags" });
  }
  // A comma before a number belongs to the name, as in `greedy,2`.
  return names.split(/,(?!\d)/).filter((name) => name !== "none");
}

function chooseTriple(given: Arguments): string | undefined {
  const triple = given.value("mtriple");
  const architecture = given.value("march");
  if (architecture === undefined) return triple;
  return (triple ?? "--").replace(/^[^-]*/, () => architecture);
}

/** llc ends the name in `.s` even when it writes MIR. */
function defaultOutput(file: string, given: Arguments): string {
  const extension = given.value("filetype") === "obj" ? EXTENSIONS.obj : EXTENSIONS.asm;
  return file === STANDARD_STREAM ? file : file.replace(/\.(?:mir|ll|bc)$/, "") + extension;
}
