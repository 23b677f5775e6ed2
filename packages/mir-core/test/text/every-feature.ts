import { readFileSync } from "node:fs";

export const EVERY_FEATURE = readFileSync(new URL("every-feature.mir", import.meta.url), "utf8");
