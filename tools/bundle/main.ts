import { resolve } from "node:path";
import { bundleCommand } from "./bundle.ts";

await bundleCommand(resolve(process.argv.at(2) ?? "dist"));
