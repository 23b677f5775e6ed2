#!/usr/bin/env node
import { loadCommand } from "./load.ts";

// All output is written by now, and tearing a large heap down would only take time.
process.exit(loadCommand(__dirname, require).command.main(process.argv.slice(2)));
