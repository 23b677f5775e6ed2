/** Compares our builds with llc's, for our own programs and Csmith's: `npm run riscv -- [COUNT [FIRST_SEED]]`. */
import { compareCsmith, compareOwn, ownPrograms, type Comparison } from "./compare.ts";

const count = Number(process.argv.at(2) ?? 200);
const firstSeed = Number(process.argv.at(3) ?? 1);
const totals = { passed: 0, failed: 0, skipped: 0, functions: 0, spills: 0, spillsWithEight: 0 };

/** Gives whether the program counts. */
function judge(name: string, compare: () => Comparison | undefined): boolean {
  try {
    const result = compare();
    if (!result) {
      totals.skipped++;
      console.log(`${name}: skipped, as llc's build does not finish`);
      return false;
    }
    totals[result.faults.length === 0 ? "passed" : "failed"]++;
    totals.functions += result.functions;
    totals.spills += result.spills[0];
    totals.spillsWithEight += result.spills[1];
    console.log(
      `${name}: ${result.faults.length === 0 ? "passed" : `FAILED\n  ${result.faults.join("\n  ")}`}`,
    );
  } catch (error) {
    totals.failed++;
    console.log(`${name}: FAILED\n  ${error instanceof Error ? error.message : String(error)}`);
  }
  return true;
}

for (const name of ownPrograms()) judge(name, () => compareOwn(name));
for (let seed = firstSeed, done = 0; done < count; seed++)
  if (judge(`csmith ${seed}`, () => compareCsmith(seed))) done++;
console.log(totals);
process.exitCode = totals.failed > 0 ? 1 : 0;
