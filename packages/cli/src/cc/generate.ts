/**
 * Stands in for a compile that would run LLVM's back end. The same compile is asked for bitcode instead, which it writes
 * after the same optimizations, and Wavesmith writes the file that the next step expects.
 */
import { isBitcode } from "@wavesmith/llvm-ir";
import { ExitStatus } from "../io/failure.ts";
import { isFile, readBytes, STANDARD_STREAM, STDERR, writeStream } from "../io/files.ts";
import type { Order } from "./back-end.ts";
import type { Context } from "./context.ts";
import { fallBack } from "./fallback.ts";
import { noteLlvmOptions, refuseLlvmOptions } from "./llvm-options.ts";
import { runStep } from "./run-step.ts";
import { generatingFlag, replaceValue, tripleOf, valuesAfter, valuesWithin } from "./steps.ts";
import type { Step } from "./workshop.ts";

/** What LLVM's back end does for these, the IR does not ask for. */
const BACK_END_FLAG =
  /^-(fsanitize=.*address|fembed-bitcode|fstack-size-section|stack-usage-file|ftrap-function)/;

export async function generate(step: Step, context: Context): Promise<number> {
  const { workshop, backEnd, settings } = context;
  const order = orderOf(step, workshop.scratchFile(".bc"));
  const input = step.at(-1) === STANDARD_STREAM ? readBytes(STANDARD_STREAM) : undefined;
  const withLlvm = async (): Promise<number> => (await runStep(step, workshop, { input })).status;
  const refuse = (reason: string): Promise<number> =>
    fallBack({ subject: order.subject, reason }, settings, withLlvm);

  const llvmOptions = valuesAfter(step, "-mllvm");
  const obstacle = refuseFlags(step) ?? refuseLlvmOptions(llvmOptions);
  if (obstacle !== undefined) return refuse(obstacle);

  // Its messages are held back, because falling back would give them again.
  const at = step.indexOf(generatingFlag(step) ?? "");
  const forBitcode = replaceValue(step, "-o", order.bitcode).map((word, index) =>
    index === at ? "-emit-llvm-bc" : word,
  );
  const { status, printed } = await runStep(forBitcode, workshop, { input, captures: true });
  // With `-Xclang`, a compile can be told to do something else, and then generates no code.
  if (status === ExitStatus.done && (step.includes("-emit-llvm-bc") || !holdsBitcode(order.bitcode)))
    return withLlvm();
  const reason = status === ExitStatus.done ? await backEnd.compile(order) : undefined;
  if (reason === undefined || !settings.mayFallBack) writeStream(STDERR, printed);
  if (reason !== undefined) return refuse(reason);
  if (status === ExitStatus.done) noteLlvmOptions(llvmOptions);
  return status;
}

function holdsBitcode(path: string): boolean {
  return isFile(path) && isBitcode(readBytes(path));
}

function refuseFlags(step: Step): string | undefined {
  const flag = step.find((word) => BACK_END_FLAG.test(word));
  return flag === undefined ? undefined : `only LLVM's back end obeys ${flag}`;
}

function orderOf(step: Step, bitcode: string): Order {
  const cpu = valuesAfter(step, "-target-cpu").at(-1);
  const features = valuesAfter(step, "-target-feature").join(",");
  const file = valuesAfter(step, "-main-file-name").at(-1) ?? "the device code";
  return {
    subject: cpu === undefined ? file : `${file} for ${cpu}`,
    bitcode,
    output: valuesAfter(step, "-o").at(-1) ?? STANDARD_STREAM,
    format: generatingFlag(step) === "-S" ? "asm" : "obj",
    options: {
      triple: tripleOf(step),
      cpu,
      features: features || undefined,
      // Any other choice is in the IR already.
      fpContract: valuesWithin(step, "-ffp-contract=").at(-1) === "fast" ? "fast" : "on",
    },
  };
}
