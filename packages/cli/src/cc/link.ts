/**
 * Stands in for a device link that would run LLVM's back end on bitcode. lld runs twice: first to merge and optimize the
 * bitcode, and then, once Wavesmith has compiled that, with the object in the bitcode's place.
 */
import fs from "node:fs";
import { ExitStatus } from "../io/failure.ts";
import { STDERR, writeStream } from "../io/files.ts";
import type { Context } from "./context.ts";
import { fallBack, firstError } from "./fallback.ts";
import { contentsOf, type Contents } from "./link-inputs.ts";
import { noteLlvmOptions, refuseLlvmOptions } from "./llvm-options.ts";
import { runStep } from "./run-step.ts";
import { replaceValue, valuesAfter, valuesWithin } from "./steps.ts";
import type { Step } from "./workshop.ts";

/** An earlier lld writes the merged bitcode before it has optimized it. */
const OLDEST_LLD = 19;

interface Link {
  readonly step: Step;
  /** What the file that each word names holds. */
  readonly contents: readonly Contents[];
  readonly subject: string;
  readonly cpu: string | undefined;
}

/** `hasGenerated` says that this launch has seen to the objects among the inputs. */
export async function linkDevice(
  step: Step,
  name: string,
  hasGenerated: boolean,
  context: Context,
): Promise<number> {
  const withLlvm = async (): Promise<number> => (await runStep(step, context.workshop)).status;
  const contents = step.map((word, at) => (at === 0 || step[at - 1] === "-o" ? "nothing" : contentsOf(word)));
  if (contents.every((each) => each === "nothing" || (each === "machine code" && hasGenerated)))
    return withLlvm();
  const cpu = targetIdOf(step);
  const subject = cpu === undefined ? name : `${name} for ${cpu}`;
  const reason = await linkWithWavesmith({ step, contents, subject, cpu }, context);
  return reason === undefined ? ExitStatus.done : fallBack({ subject, reason }, context.settings, withLlvm);
}

/** Gives the reason if it cannot be done. */
async function linkWithWavesmith(link: Link, context: Context): Promise<string | undefined> {
  const { step, contents, subject, cpu } = link;
  const { workshop, backEnd } = context;
  const llvmOptions = llvmOptionsOf(step);
  const obstacle =
    refuseInputs(link) ?? refuseLlvmOptions(llvmOptions) ?? (await refuseVersion(step, context));
  if (obstacle !== undefined) return obstacle;

  const bitcode = workshop.scratchFile(".bc");
  const merging = ["--lto-partitions=1", "--lto-emit-llvm", "--save-temps=combinedindex"];
  const merged = await runStep([...replaceValue(step, "-o", bitcode), ...merging], workshop, {
    captures: true,
  });
  if (merged.status !== ExitStatus.done) return firstError(merged.printed);
  // Only ThinLTO has an index, and it would have written each module over the last.
  if (fs.existsSync(`${bitcode}.index.bc`))
    return "ThinLTO does not merge the bitcode; use -foffload-lto=full";
  if (!fs.existsSync(bitcode)) return "lld wrote no bitcode";

  const object = workshop.scratchFile(".o");
  const refusal = await backEnd.compile({
    subject,
    bitcode,
    output: object,
    format: "obj",
    options: { cpu },
  });
  if (refusal !== undefined) return refusal;

  const first = contents.indexOf("bitcode");
  const linking = step.flatMap((word, at) =>
    contents[at] !== "bitcode" ? word : at === first ? object : [],
  );
  const linked = await runStep(linking, workshop, { captures: true });
  if (linked.status !== ExitStatus.done) return firstError(linked.printed);
  writeStream(STDERR, merged.printed + (linked.printed === merged.printed ? "" : linked.printed));
  noteLlvmOptions(llvmOptions);
  return undefined;
}

function refuseInputs({ step, contents }: Link): string | undefined {
  const mixed = contents.indexOf("mixed");
  if (mixed >= 0) return `the archive '${step[mixed]}' is thin, or holds both bitcode and machine code`;
  return contents.includes("bitcode") ? undefined : "it was machine code before it was linked";
}

async function refuseVersion(step: Step, { workshop }: Context): Promise<string | undefined> {
  const flavor = step[1] === "-flavor" ? step.slice(1, 3) : [];
  const { printed } = await workshop.run([step[0], ...flavor, "--version"], { captures: true });
  const version = Number(/LLD (\d+)/.exec(printed)?.[1]);
  return version < OLDEST_LLD
    ? `linking device bitcode takes lld ${OLDEST_LLD} or later, not ${version}`
    : undefined;
}

function llvmOptionsOf(step: Step): string[] {
  const options = [
    ...valuesAfter(step, "-mllvm"),
    ...valuesWithin(step, "-mllvm="),
    ...valuesWithin(step, "-plugin-opt="),
  ];
  // The driver adds these by itself.
  return options.filter(
    (each) => !/^-(mattr|(function|data)-sections|debugger-tune|generate-arange-section)/.test(each),
  );
}

/** Such as `gfx90a:xnack-`. Each function has its other features from its own compile. */
function targetIdOf(step: Step): string | undefined {
  const cpu = valuesWithin(step, "-plugin-opt=mcpu=").at(-1);
  const features = valuesWithin(step, "-plugin-opt=-mattr=").flatMap((list) => list.split(","));
  const settings = features
    .filter((each) => /^[+-](sramecc|xnack)$/.test(each))
    .map((each) => each.slice(1) + each[0]);
  return cpu && [cpu, ...new Set(settings)].join(":");
}
