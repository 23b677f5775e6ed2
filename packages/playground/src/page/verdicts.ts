/** The checker's verdicts. */
import type { Verdict } from "@wavesmith/compiler";
import type { CompiledFunction, QuotedFinding } from "../protocol.ts";
import { element, setChildren } from "./dom.ts";

const WORDS: Readonly<Record<Verdict, string>> = {
  proved: "proved",
  wrong: "wrong",
  undecided: "not decided",
};

export function verdictBadge(verdict: Verdict): HTMLElement {
  return element("span", `badge ${verdict}`, WORDS[verdict]);
}

/** Those with findings come first. */
export function showVerdicts(list: HTMLElement, functions: readonly CompiledFunction[]): void {
  const isProved = ({ verdict }: CompiledFunction): number => Number(verdict === "proved");
  setChildren(list, functions.toSorted((a, b) => isProved(a) - isProved(b)).map(entryFor));
}

function entryFor({ title, verdict, findings, alone }: CompiledFunction): HTMLElement {
  const entry = element("li", "", verdictBadge(verdict), " ", element("code", "", title));
  if (alone) entry.append(" checked alone, since it came already allocated");
  for (const finding of findings) entry.append(element("pre", "", describeFinding(finding)));
  return entry;
}

function describeFinding({ message, line, code, expected, found }: QuotedFinding): string {
  const details = Object.entries({ [`line ${line}`]: code, expected, found });
  return [message, ...details.flatMap(([label, text]) => (text ? `  ${label}: ${text}` : []))].join("\n");
}
