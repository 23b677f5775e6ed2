import { invalid } from "@wavesmith/diagnostics";
import type { Arguments } from "../commands/flags.ts";

export interface Settings {
  readonly mayFallBack: boolean;
  readonly reports: boolean;
  readonly checks: boolean;
  readonly coversLink: boolean;
}

/** Asks LLVM's back end for the same figures. */
const CLANGS_REPORT = "-Rpass-analysis=kernel-resource-usage";

export function settingsOf(given: Arguments, command: readonly string[]): Settings {
  return {
    mayFallBack: environmentAllowsFallback() && !given.has("no-fallback"),
    reports: given.has("report") || command.includes(CLANGS_REPORT),
    checks: given.has("check"),
    coversLink: given.has("covers-link"),
  };
}

/** The flags that make another launcher compile as this one does. */
export function flagsOf({ mayFallBack, reports, checks }: Settings): string[] {
  return [
    `--no-fallback=${String(!mayFallBack)}`,
    `--report=${String(reports)}`,
    `--check=${String(checks)}`,
  ];
}

function environmentAllowsFallback(): boolean {
  const { WAVESMITH_FALLBACK: value = "" } = process.env;
  if (/^(off|0|no|false)$/i.test(value)) return false;
  if (/^(on|1|yes|true|)$/i.test(value)) return true;
  throw invalid({ message: `WAVESMITH_FALLBACK takes on or off, not '${value}'` });
}
