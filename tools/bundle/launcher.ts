#!/usr/bin/env node
import { loadCommand } from "./load.ts";

loadCommand(__dirname, require).command.runProcess();
