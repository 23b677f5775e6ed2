import fs from "node:fs";
import { basename } from "node:path";
import { ExitStatus } from "../io/failure.ts";
import { say } from "./fallback.ts";
import { joinWords } from "./words.ts";
import type { Ending, RunOptions, Step, Workshop } from "./workshop.ts";

/** Well within what any system allows a command line. */
const MOST_CHARACTERS = 100_000;
/** The program, and `-cc1` or lld's `-flavor gnu`, which must be in plain view. */
const LEADING_WORDS = 3;

/** Runs one of the driver's steps as the driver would, with its temporary files in the scratch folder. */
export async function runStep(step: Step, workshop: Workshop, options: RunOptions = {}): Promise<Ending> {
  const environment = { ...options.environment, TMPDIR: workshop.scratch };
  const ending = await workshop.run(shorten(step, workshop), { ...options, environment });
  if (ending.signal) {
    say("error", `${basename(step[0])} was ended by ${ending.signal}`);
    return { ...ending, status: ExitStatus.invalid };
  }
  return ending;
}

function shorten(step: Step, workshop: Workshop): Step {
  if (step.join(" ").length <= MOST_CHARACTERS) return step;
  const file = workshop.scratchFile(".rsp");
  fs.writeFileSync(file, joinWords(step.slice(LEADING_WORDS)));
  return [...step.slice(0, LEADING_WORDS), `@${file}`];
}
