/**
 * Gets Wavesmith into a compiler's command. The compiler is first asked, with `-###`, which steps it would take. It never
 * gets a temporary path as an argument, since clang hashes those into its symbols. Then one of these happens:
 *
 * - If no step runs LLVM's back end for the device, the command runs as it is.
 * - The old offload driver's `-fgpu-rdc` link reads a file that the driver writes by itself. So the driver runs,
 *   and finds a stand-in for lld on its path.
 * - Otherwise the steps are replayed.
 */
import { basename } from "node:path";
import { ExitStatus } from "../io/failure.ts";
import { isFile, readBytes, writeOutput } from "../io/files.ts";
import { runUncached } from "./caches.ts";
import type { Context } from "./context.ts";
import { fallBack, firstError, say } from "./fallback.ts";
import { linkDevice } from "./link.ts";
import { withRawArguments } from "./raw-arguments.ts";
import { replay, wantsColour, withColour } from "./replay.ts";
import { mayHaveDeviceCode, showsDeviceCode } from "./signs.ts";
import { linkThroughStandIn, SUBJECT_VARIABLE } from "./stand-in.ts";
import * as steps from "./steps.ts";
import { expandResponseFiles, isGarbled, keepResponsePipe } from "./words.ts";
import type { Ending, RunOptions, Step } from "./workshop.ts";

/** The driver does the work of these flags itself, in no step. */
const DRIVER_FLAG = /^(-v|--verbose|-MJ.*|-gen-cdb-fragment-path)$/;

interface DeviceCommand {
  readonly command: Step;
  /** The command with its response files expanded. */
  readonly words: Step;
  readonly listing: steps.Listing;
  readonly asItIs: () => Promise<number>;
}

export async function launch(given: Step, context: Context): Promise<number> {
  const { workshop, settings } = context;
  const kept = given.map((word) => keepResponsePipe(word, () => workshop.scratchFile(".rsp")));
  const words = expandResponseFiles(kept);
  const command = withRawArguments(kept, workshop);
  const asItIs = async (): Promise<number> => (await workshop.run(command)).status;
  if (steps.isDeviceLink(words)) {
    const subject = process.env[SUBJECT_VARIABLE] ?? subjectOf([words]);
    const reason = refuseSteps([words]);
    return reason === undefined
      ? linkDevice(words, subject, false, context)
      : fallBack({ subject, reason }, settings, asItIs);
  }
  if (!mayHaveDeviceCode(words)) return asItIs();

  const { status, printed } = await runUncached(withFlag(command, "-###"), workshop, {
    captures: true,
    input: new Uint8Array(),
    environment: { TMPDIR: workshop.scratch },
  });
  const listing = steps.readListing(printed);
  if (!listing.isFromClang && showsDeviceCode(words)) {
    const reason = `'${given[0]}' does not list its steps as clang -### does: ${firstError(printed) || "it says nothing"}`;
    return fallBack({ subject: "the device code", reason }, settings, asItIs);
  }
  if (status !== ExitStatus.done || listing.hasErrors || !listing.steps.some(isForDevice)) return asItIs();
  return launchForDevice({ command, words, listing, asItIs }, context);
}

async function launchForDevice(
  { command, words, listing, asItIs }: DeviceCommand,
  context: Context,
): Promise<number> {
  const { workshop, settings } = context;
  const listed = listing.steps;
  for (const result of steps.resultsOf(listed))
    if (!result.startsWith(workshop.scratch)) workshop.guard(result);
  const subject = subjectOf(listed);
  const reason = refuseSteps(listed);
  if (reason !== undefined) return fallBack({ subject, reason }, settings, asItIs);

  if (!listed.some(runsBackEnd)) {
    const status = await asItIs();
    if (status === ExitStatus.done && !settings.coversLink && defersToLink(listed, words))
      warnOfLink(subject);
    return status;
  }

  const linker = listed.find(steps.isDeviceLink)?.[0];
  if (linker !== undefined && listed.some(readsDriversFile)) {
    const run = (options: RunOptions): Promise<Ending> => runUncached(command, workshop, options);
    return linkThroughStandIn({ linker, subject, run, hasDeviceCode: () => true }, context);
  }

  if (listing.saysMore || words.some((word) => DRIVER_FLAG.test(word)))
    await runDriverAlone(command, words, context);
  return replay(wantsColour(words) ? listed.map(withColour) : listed, subject, context);
}

/** Short of its steps, the driver does all as usual: it warns in its own words, and writes a compilation database. */
async function runDriverAlone(command: Step, words: Step, { workshop }: Context): Promise<void> {
  await runUncached(withFlag(command, "-fdriver-only"), workshop);
  const database = [...steps.valuesAfter(words, "-MJ"), ...steps.valuesWithin(words, "-MJ")].find(isFile);
  if (database !== undefined)
    writeOutput(database, [readBytes(database).toString().replaceAll(', "-fdriver-only"', "")]);
}

function withFlag(command: Step, flag: string): Step {
  const end = command.includes("--") ? command.indexOf("--") : command.length;
  return [...command.slice(0, end), flag, ...command.slice(end)];
}

function runsBackEnd(step: Step): boolean {
  return steps.isDeviceGeneration(step) || steps.isDeviceLink(step) || steps.isLinkerWrapper(step);
}

function isForDevice(step: Step): boolean {
  return runsBackEnd(step) || steps.isDeviceCompile(step) || isForSpirv(step);
}

function isForSpirv(step: Step): boolean {
  return steps.tripleOf(step).startsWith("spirv64-amd");
}

function refuseSteps(listed: readonly Step[]): string | undefined {
  if (listed.some(isForSpirv)) return "SPIR-V is compiled only when the program runs";
  return listed.flat().some(isGarbled) ? "a path or an argument is not UTF-8" : undefined;
}

/** The assembly that embeds the linked device code. */
function readsDriversFile(step: Step): boolean {
  return step.some((word) => word.endsWith(".mcin"));
}

/** The one source file, or else what is made. */
function subjectOf(listed: readonly Step[]): string {
  const sources = new Set(listed.flatMap((step) => steps.valuesAfter(step, "-main-file-name")));
  const names = sources.size === 1 ? [...sources] : steps.resultsOf(listed);
  return basename(names.at(-1) ?? "the device code");
}

function defersToLink(listed: readonly Step[], words: Step): boolean {
  return (
    !words.includes("-emit-llvm") &&
    listed.some((step) => steps.isDeviceCompile(step) && step.includes("-emit-llvm-bc"))
  );
}

function warnOfLink(subject: string): void {
  say(
    "warning",
    `${subject} is compiled for the device only when it is linked, and by LLVM unless the link runs through ` +
      'wavesmith cc too. If it does, add --covers-link. CMake needs -DCMAKE_PROJECT_INCLUDE="$(wavesmith cc --cmake)"',
  );
}
