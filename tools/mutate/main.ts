/** Measures how many faults the checker finds. See docs/internals/checker.md. */
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { amdgpu } from "@wavesmith/compiler";
import { cpuOfFolder } from "../testing/folders.ts";
import { Random } from "../testing/random.ts";
import { runTrials, type Trial } from "./trial.ts";

const USAGE = "usage: npm run mutate -- [--count N] [--seed N] [--cpu CPU] [--keep FOLDER] BEFORE.mir...";

const { values, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    cpu: { type: "string" },
    keep: { type: "string" },
  },
});
const [total, seed] = [Number(values.count), Number(values.seed)];
if (files.length === 0 || !Number.isInteger(total) || total < 1 || !Number.isInteger(seed)) {
  console.error(USAGE);
  process.exit(1);
}

if (values.keep !== undefined) fs.mkdirSync(values.keep, { recursive: true });
const random = new Random(seed);
const tally = new Map<string, Record<Trial["verdict"], number>>();
let made = 0;
files.forEach((file, index) => {
  const count = Math.round((total * (index + 1)) / files.length) - made;
  if (count <= 0) return;
  const cpu = values.cpu ?? cpuOfFolder(file);
  for (const trial of runTrials(fs.readFileSync(file, "utf8"), { cpu }, count, random)) record(file, trial);
});
console.table(Object.fromEntries([...tally].sort(([a], [b]) => a.localeCompare(b))));

function record(file: string, { role, mutation, verdict, line, isNeedless, mutated }: Trial): void {
  made++;
  for (const row of [`${role}: ${mutation}`, "total"]) {
    const counts = tally.get(row) ?? { wrong: 0, undecided: 0, proved: 0 };
    tally.set(row, { ...counts, [verdict]: counts[verdict] + 1 });
  }
  if (verdict === "wrong") return;
  const note = isNeedless ? " (the instruction is not needed)" : "";
  console.log(`${made}: ${verdict}: ${role}: ${mutation} at line ${line} of the output for ${file}${note}`);
  if (values.keep !== undefined) fs.writeFileSync(join(values.keep, `${made}.mir`), amdgpu.print(mutated));
}
