/** The passes that give the hardware what it needs. See docs/internals/hardware.md. */
export { insertClauses } from "./clauses.ts";
export { insertDelays } from "./delays.ts";
export { avoidHazards } from "./hazards/recognize.ts";
export { waitForSgprs } from "./hazards/sgprs.ts";
export { legalizeMemory } from "./memory/legalize.ts";
export { setModes } from "./mode.ts";
export { insertWaits } from "./waits/insert.ts";
