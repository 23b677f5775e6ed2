/** Rewrites the committed IR and MIR of the examples. */
import { writeFileSync } from "node:fs";
import { exampleIr, exampleMir, exampleNames, EXAMPLES_FOLDER, hipExampleIr } from "./build.ts";

const CPU = "gfx1200";
/** So that `wavesmith explain` can name values, and `wavesmith run` arguments. */
const KEEP_NAMES = "-fno-discard-value-names";
const NAME_ARGUMENTS = "-cl-kernel-arg-info";

function write(file: string, text: string): void {
  writeFileSync(new URL(file, EXAMPLES_FOLDER), text);
}

for (const name of exampleNames(".cl")) {
  write(`${name}.ll`, exampleIr(name, CPU, [KEEP_NAMES, NAME_ARGUMENTS]));
  write(`${name}.mir`, exampleMir(name, CPU));
}
for (const name of exampleNames(".hip")) write(`${name}.ll`, hipExampleIr(name, CPU, [KEEP_NAMES]));
