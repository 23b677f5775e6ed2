import type { BackEnd } from "./back-end.ts";
import type { Settings } from "./settings.ts";
import type { Workshop } from "./workshop.ts";

/** What all steps of one launch share. */
export interface Context {
  readonly settings: Settings;
  readonly backEnd: BackEnd;
  readonly workshop: Workshop;
  /** The script that starts another `wavesmith`. */
  readonly program: string;
}
