#!/usr/bin/env node
import type { Core } from "../../packages/cli/src/loadable.ts";
import { runProcess } from "../../packages/cli/src/process.ts";
import { loadCc, loadCommand } from "./load.ts";

/** The bundle's hash, which the build fills in. */
declare const BUILD: string;

let core: Core | undefined;
void runProcess({
  program: __filename,
  build: BUILD,
  load: () => (core ??= loadCommand(__dirname, require, BUILD).command),
  runCc: (args, installation) => loadCc(__dirname, require).runCc(args, installation),
});
