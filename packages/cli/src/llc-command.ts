import { compilerFor, type PassOptions } from "@wavesmith/compiler";
import { invalid, unsupported } from "@wavesmith/diagnostics";
import type { Command } from "./command.ts";
import { withSource } from "./failure.ts";
import { STANDARD_STREAM, writeOutput } from "./files.ts";
import type { Arguments } from "./flags.ts";
import { PassWatcher } from "./pass-watcher.ts";
import { loadBackends, TARGET_MODULE_FLAG } from "./target-module.ts";

export const llcCommand: Command = {
  name: "llc",
  usage: "[FLAGS] FILE",
  summary: "Stand in for llc, with its flags, between greedy and postrapseudos",
  examples: [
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
    TARGET_MODULE_FLAG,
    { name: "O", value: "<N>", isJoined: true, help: "1, 2 or 3, which all run the same passes" },
    { name: "start-before", value: "PASS", help: "Where to start; PASS,N is a later instance" },
    { name: "start-after", value: "PASS", help: "Likewise (default: where each function stands)" },
    { name: "stop-before", value: "PASS", help: "Where to stop and write MIR" },
    { name: "stop-after", value: "PASS", help: "Likewise" },
    { name: "run-pass", value: "A,B", isList: true, help: "Run only these passes, or none" },
    { name: "simplify-mir", help: "Leave out what a reader can work out" },
    { name: "verify-machineinstrs", help: "Run the verifier after every pass" },
    { name: "filetype", value: "TYPE", help: "asm for text, or null for no output" },
    { name: "x", value: "LANGUAGE", help: "The input's language: mir" },
    { name: "time-passes", help: "Print each pass's time to standard error" },
    { name: "print-after-all", help: "Print the MIR after each pass to standard error" },
  ],
  run(given) {
    if (given.files.length > 1) throw invalid({ message: `llc takes one input, not ${given.files.length}` });
    checkChoice(given, "O", ["1", "2", "3"], ["0"]);
    checkChoice(given, "x", ["mir"], ["ir"]);
    checkChoice(given, "filetype", ["asm", "null"], ["obj"]);
    const file = given.files.at(0) ?? STANDARD_STREAM;
    const passes = choosePasses(given);
    const backends = loadBackends(given);
    return withSource(file, (text) => {
      const target = {
        triple: chooseTriple(given),
        cpu: given.value("mcpu"),
        features: given.value("mattr"),
      };
      const compiler = compilerFor(text, { ...target, backends });
      const watcher = new PassWatcher(compiler, given);
      const result = compiler.compile(text, {
        ...target,
        ...watcher.options(),
        passes,
        simplify: given.has("simplify-mir"),
        verifyEach: given.has("verify-machineinstrs"),
      });
      if (given.value("filetype") !== "null")
        writeOutput(given.value("o") ?? defaultOutput(file), result.chunks());
      watcher.finish();
    });
  },
};

const FINISH_WITH_LLC =
  "stop with -stop-after=prologepilog, then finish with: llc -start-after=prologepilog framed.mir";
const WAYS_OUT = new Map([
  ["ir", "make MIR with: llc -stop-before=greedy kernel.ll -o kernel.mir"],
  ["obj", `${FINISH_WITH_LLC} -filetype=obj`],
]);

/** Refuses a flag's value unless it is one of `ours`. Those that only llc has are valid, but unsupported. */
function checkChoice(given: Arguments, flag: string, ours: string[], llcOnly: string[]): void {
  const value = given.value(flag);
  if (value === undefined || ours.includes(value)) return;
  const message = `-${flag} takes ${ours.join(" or ")}, not '${value}'`;
  throw llcOnly.includes(value) ? unsupported({ message, hint: WAYS_OUT.get(value) }) : invalid({ message });
}

function choosePasses(given: Arguments): PassOptions["passes"] {
  const range = {
    startBefore: given.value("start-before"),
    startAfter: given.value("start-after"),
    stopBefore: given.value("stop-before"),
    stopAfter: given.value("stop-after"),
  };
  const names = given.value("run-pass");
  if (names === undefined) {
    if (range.stopBefore !== undefined || range.stopAfter !== undefined) return range;
    throw unsupported({ message: "Wavesmith writes MIR, not assembly", hint: FINISH_WITH_LLC });
  }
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
function defaultOutput(file: string): string {
  return file === STANDARD_STREAM ? file : `${file.replace(/\.mir$/, "")}.s`;
}
