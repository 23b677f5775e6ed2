/** Prints, for each IR file, the share of llc's source lines that our line table has too. Fails below 90%. */
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { compareSourceLines } from "./share.ts";

const LEAST_PERCENT = 90;

const { values, positionals } = parseArgs({ options: { cpu: { type: "string" } }, allowPositionals: true });
for (const path of positionals) {
  const { total, missing } = compareSourceLines(readFileSync(path, "utf8"), values.cpu);
  const percent = (100 * (total - missing.length)) / total;
  if (!(percent >= LEAST_PERCENT)) process.exitCode = 1;
  const share = total === 0 ? "llc gives no lines" : `${percent.toFixed(1)}% of ${total} lines`;
  console.log(`${path}: ${share}${missing.length > 0 ? `; missing ${missing.join(" ")}` : ""}`);
}
