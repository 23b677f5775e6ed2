/** Rewrites the committed MIR of every example. */
import { writeFileSync } from "node:fs";
import { exampleMir, exampleNames, EXAMPLES_FOLDER } from "./build.ts";

const CPU = "gfx1200";

for (const name of exampleNames())
  writeFileSync(new URL(`${name}.mir`, EXAMPLES_FOLDER), exampleMir(name, CPU));
