/** `npm run random-ir -- [SUBJECT] [--count N] [--seed S] [--cpu CPU] [--size N] [--only A,B] [--without A,B] ...` */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ALL_GPUS, SAMPLE_GPUS } from "../kernels/gpus.ts";
import { runCampaign, type Campaign, type Result } from "./campaign.ts";
import { ALL_FEATURES, FEATURES } from "./features.ts";
import { DEFAULT_SHAPE, generate } from "./generate.ts";
import { judge, showsSymptom } from "./judge.ts";
import { reduce } from "./reduce.ts";
import { render } from "./render.ts";
import { SUBJECTS, type Subject } from "./subjects.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    cpu: { type: "string", default: SAMPLE_GPUS.join() },
    size: { type: "string", default: String(DEFAULT_SHAPE.size) },
    only: { type: "string", default: ALL_FEATURES.join() },
    without: { type: "string", default: "" },
    reduce: { type: "string", default: "1" },
    "reduce-seconds": { type: "string", default: "60" },
    out: { type: "string", default: "." },
    print: { type: "boolean" },
    help: { type: "boolean" },
  },
});

const USAGE = `Usage: npm run random-ir -- [SUBJECT] [FLAG...]
Subjects (default: ir):
${Object.entries(SUBJECTS)
  .map(([name, { summary }]) => `  ${name}: ${summary}`)
  .join("\n")}
Flags:
  --count N, --seed FIRST, --cpu A,B, --size STATEMENTS
  --only A,B and --without A,B choose among the features
  --reduce N: reduce the first N failures of each symptom (default: 1) into --out FOLDER
  --reduce-seconds N: how long to reduce each (default: 60)
  --print: only print the programs
Features:
${Object.entries(FEATURES)
  .map(([name, summary]) => `  ${name}: ${summary}`)
  .join("\n")}`;

const SHOWN_LINES = 12;
const SHOWN_SEEDS = 8;
const PROGRESS_EVERY = 64;

function refuse(what: string): never {
  console.error(`${what}\n${USAGE}`);
  process.exit(2);
}

function listed<Name extends string>(list: string, known: readonly Name[]): Name[] {
  const words = list.split(",").filter(Boolean);
  return words.map((word) => known.find((name) => name === word) ?? refuse(`What is '${word}'?`));
}

function whole(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : refuse(`'${text}' is not a whole number.`);
}

function readCampaign(): Campaign {
  const [name] = listed(positionals.at(0) ?? "ir", Object.keys(SUBJECTS) as (keyof typeof SUBJECTS)[]);
  const unwanted = listed(options.without, ALL_FEATURES);
  const wanted = listed(options.only, ALL_FEATURES);
  const features = ALL_FEATURES.filter((feature) => wanted.includes(feature) && !unwanted.includes(feature));
  return {
    subject: SUBJECTS[name],
    cpus: listed(options.cpu, ALL_GPUS),
    firstSeed: whole(options.seed),
    count: whole(options.count),
    shape: { size: Math.max(whole(options.size), 1), features },
  };
}

function brief(message: string): string {
  return message.split("\n", SHOWN_LINES).join("\n  ");
}

function writeReduced({ program, cpu, symptom }: Result, subject: Subject): void {
  const trial = { subject, cpu };
  const small = reduce(
    program,
    (candidate) => showsSymptom(candidate, trial, symptom),
    whole(options["reduce-seconds"]),
  );
  const [{ kind, message }] = judge([small], trial);
  const file = join(options.out, `random-${program.seed}-${cpu}.out.ll`);
  mkdirSync(options.out, { recursive: true });
  writeFileSync(file, `${`${kind}: ${brief(message)}`.replace(/^/gm, "; ")}\n${render([small], cpu)}`);
  console.log(`  reduced to ${file}`);
}

function run(campaign: Campaign): number {
  const tally = { same: 0, matched: 0, unjudged: 0, failed: 0 };
  const bySymptom = new Map<string, string[]>();
  for (const result of runCampaign(campaign)) {
    const { kind, symptom, message, program, cpu } = result;
    tally[kind]++;
    const done = program.seed - campaign.firstSeed + 1;
    if (done % PROGRESS_EVERY === 0 && done < campaign.count) console.error(`${done} programs so far`);
    if (kind === "same") continue;
    const seeds = kind === "failed" ? (bySymptom.get(symptom) ?? []) : [];
    if (seeds.length < Math.max(whole(options.reduce), 1))
      console.log(`seed ${program.seed}, ${cpu}: ${kind}: ${brief(message)}`);
    if (kind !== "failed") continue;
    if (seeds.length < whole(options.reduce)) writeReduced(result, campaign.subject);
    bySymptom.set(symptom, [...seeds, `${program.seed}/${cpu}`]);
  }
  for (const [symptom, seeds] of bySymptom)
    console.log(`${seeds.length} x ${symptom}: ${seeds.slice(0, SHOWN_SEEDS).join(" ")}`);
  console.log(
    Object.entries(tally)
      .map(([kind, count]) => `${count} ${kind}`)
      .join(", "),
  );
  return tally.failed > 0 ? 1 : 0;
}

const campaign = readCampaign();
if (options.help) console.log(USAGE);
else if (options.print) {
  const programs = Array.from({ length: campaign.count }, (_, at) =>
    generate(campaign.firstSeed + at, campaign.shape),
  );
  console.log(render(programs, campaign.cpus[0]));
} else process.exitCode = run(campaign);
