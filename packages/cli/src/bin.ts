#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { runCc } from "./cc/main.ts";
import * as core from "./core.ts";
import { runProcess } from "./process.ts";

void runProcess({ program: fileURLToPath(import.meta.url), build: undefined, load: () => core, runCc });
