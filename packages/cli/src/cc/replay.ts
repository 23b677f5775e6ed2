/** Runs the driver's steps in its place, with Wavesmith in each that would have run LLVM's back end for the device. */
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { ExitStatus } from "../io/failure.ts";
import { isFile, STDERR } from "../io/files.ts";
import { isTerminal } from "../io/terminal.ts";
import type { Context } from "./context.ts";
import { say } from "./fallback.ts";
import { generate } from "./generate.ts";
import { linkDevice } from "./link.ts";
import { runStep } from "./run-step.ts";
import { linkThroughStandIn } from "./stand-in.ts";
import { isCompile, isDeviceGeneration, isDeviceLink, isLinkerWrapper } from "./steps.ts";
import type { Step } from "./workshop.ts";

const DEVICE_TRIPLE = "amdgcn-amd-amdhsa";
/** The section in which a host object carries device code to the linker wrapper. */
const OFFLOAD_SECTION = ".llvm.offloading\0";

/** Whether clang would choose colours, which it could not tell while it listed its steps into a pipe. */
export function wantsColour(command: Step): boolean {
  const choice = command.filter((word) => /^-f(no-)?(color-diagnostics|diagnostics-color)/.test(word)).at(-1);
  return (choice?.endsWith("=auto") ?? true) && !process.env.NO_COLOR && isTerminal(STDERR);
}

export function withColour(step: Step): Step {
  return isCompile(step) ? [...step.slice(0, 2), "-fcolor-diagnostics", ...step.slice(2)] : step;
}

/** Stops at the first step that fails, as the driver does with device code. */
export async function replay(steps: readonly Step[], subject: string, context: Context): Promise<number> {
  for (const step of steps) {
    const status = await replayStep(step, subject, context);
    if (status !== ExitStatus.done) return status;
  }
  return ExitStatus.done;
}

async function replayStep(step: Step, subject: string, context: Context): Promise<number> {
  if (isDeviceGeneration(step)) return generate(step, context);
  if (isDeviceLink(step)) return linkDevice(step, subject, true, context);
  if (isLinkerWrapper(step)) return runLinkerWrapper(step, subject, context);
  const { status } = await runStep(step, context.workshop);
  if (status !== ExitStatus.done && !isCompile(step))
    say("error", `${basename(step[0])} ended with status ${status}`);
  return status;
}

/** The wrapper starts a clang for each CPU, which starts the lld that is beside it, or else the one on `PATH`. */
function runLinkerWrapper(step: Step, subject: string, context: Context): Promise<number> {
  const beside = join(dirname(step[0]), "ld.lld");
  return linkThroughStandIn(
    {
      linker: fs.existsSync(beside) ? beside : "ld.lld",
      subject,
      run: (options) => runStep(step, context.workshop, options),
      hasDeviceCode: () => hasDeviceInput(step),
    },
    context,
  );
}

function hasDeviceInput(step: Step): boolean {
  const carries = (bytes: Buffer): boolean =>
    bytes.includes(OFFLOAD_SECTION) && bytes.includes(DEVICE_TRIPLE);
  return (
    step.includes("--emit-fatbin-only") ||
    step.some((word) => /\.(o|a)$/.test(word) && isFile(word) && carries(fs.readFileSync(word)))
  );
}
