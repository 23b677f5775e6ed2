#!/usr/bin/env node
import { main } from "./main.ts";

// All output is written by now, and tearing a large heap down would only take time.
process.exit(main(process.argv.slice(2)));
