/** `npm run bench`: Wavesmith beside llc. docs/benchmarks.md has the method. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BUNDLE_NAME } from "../bundle/load.ts";
import { buildModules, findModules, packagesOf, type Module } from "./corpus/modules.ts";
import { isLarge, setOf } from "./corpus/sets.ts";
import type { Bench } from "./measure/bench.ts";
import { measureBuilds } from "./measure/builds.ts";
import { measureCode } from "./measure/code.ts";
import { measureLauncher } from "./measure/launcher.ts";
import { hashOf, LlcCache } from "./measure/llc-cache.ts";
import { measureBatch, measureGrowth, measureStartup, measureTime } from "./measure/time.ts";
import { readOptions, USAGE, type Options, type Section } from "./options.ts";
import { Failure, llvm, run } from "./process.ts";
import { renderTables } from "./report/tables.ts";
import { writeReport } from "./report/write.ts";
import { Results } from "./results.ts";

const ACTIONS: Readonly<Record<Section, (bench: Bench, options: Options) => void | Promise<void>>> = {
  corpus(_, options) {
    for (const modules of modulesOf(options, "cpus"))
      console.log(`${modules[0].cpu}: ${modules.length} modules`);
  },
  code(bench, options) {
    for (const modules of modulesOf(options, "cpus")) measureCode(bench, modules, options.jobs);
  },
  time(bench, options) {
    for (const modules of modulesOf(options, "timedCpus")) measureTime(bench, modules);
  },
  async builds(bench, options) {
    const ordinary = [...modulesOf(options, "timedCpus")].map((modules) =>
      modules.filter((each) => !isLarge(each)),
    );
    // The next set warms the server up.
    for (const [index, modules] of ordinary.entries()) {
      const others = ordinary[(index + 1) % ordinary.length];
      if (modules.length > 0 && others !== modules) await measureBuilds(bench, modules, others);
    }
  },
  async launcher(bench, { sets, folder }) {
    for (const cpu of sets.find(({ name }) => name === "hip")?.timedCpus ?? [])
      await measureLauncher(bench, cpu, packagesOf(join(folder, "corpus")));
  },
  batch(bench, options) {
    for (const modules of modulesOf(options, "timedCpus"))
      for (const jobs of new Set([1, options.jobs])) measureBatch(bench, modules, jobs);
  },
  startup(bench, { sets }) {
    measureStartup(bench, sets[0].timedCpus[0]);
  },
  growth(bench, { scale, isWanted }) {
    measureGrowth(bench, scale, isWanted);
  },
  show({ results }) {
    console.log(renderTables(results.all()));
  },
  report: ({ results }, { docs }) => writeReport(results.all(), docs),
};

/** The wanted modules of each set on each of its CPUs, where there are any. */
function* modulesOf(options: Options, cpus: "cpus" | "timedCpus"): Generator<Module[]> {
  const folder = options.corpus ?? join(options.folder, "corpus");
  if (options.corpus !== undefined && !existsSync(folder)) throw new Failure(`there is no folder ${folder}`);
  for (const set of options.sets) {
    for (const cpu of set[cpus]) {
      const isWanted = (name: string): boolean =>
        setOf(name).name === set.name && options.isWanted(`${cpu}/${name}`);
      if (options.corpus === undefined) buildModules(folder, set, cpu, isWanted);
      const modules = findModules(folder, cpu, isWanted);
      if (modules.length > 0) yield modules;
    }
  }
}

function prepare(options: Options, scratch: string): Bench {
  const bundle = join(dirname(options.wavesmith), `${BUNDLE_NAME}.js`);
  if (!existsSync(bundle)) throw new Failure(`there is no ${bundle}: run npm run prepare`);
  const version = /LLVM version (\S+)/.exec(run([llvm("llc"), "--version"]))?.[1] ?? "";
  const processor = `${cpus()[0].model} with ${availableParallelism()} cores`;
  const machine = `${processor}, Node ${process.versions.node} and llc ${version}`;
  const setting = { machine, build: hashOf(readFileSync(bundle)) };
  const results = new Results(join(options.folder, "results"), setting, options.resume && !options.fresh);
  if (options.fresh) results.clear();
  const llc = new LlcCache(options.cache ?? join(options.folder, `llc-${version}`));
  return { wavesmith: [process.execPath, options.wavesmith], llc, results, scratch, stages: options.stages };
}

const scratch = mkdtempSync(join(tmpdir(), "wavesmith-bench-"));
try {
  const options = readOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else {
    const bench = prepare(options, scratch);
    for (const section of options.sections) await ACTIONS[section](bench, options);
    if (bench.results.failures > 0) throw new Failure(`${bench.results.failures} measurements failed`);
  }
} catch (error) {
  // Node's own errors, for a flag or a file, have a code and say enough.
  if (!(error instanceof Failure || (error instanceof Error && "code" in error))) throw error;
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
