/** The checker's verdicts, for a person. */
import type { Finding, FunctionCheck, ModuleCheck, Verdict } from "@wavesmith/compiler";
import { demangle, printable, type Source } from "@wavesmith/diagnostics";

export const VERDICT_STATUS: Readonly<Record<Verdict, number>> = { proved: 0, wrong: 1, undecided: 2 };

const WORDS: Readonly<Record<Verdict, string>> = {
  proved: "proved",
  wrong: "wrong",
  undecided: "not decided",
};
const MAX_QUOTED_CHARACTERS = 140;

/** Every finding, with the lines that it speaks of, and then a count of the functions. */
export function describeVerdicts({ functions }: ModuleCheck, source: Source): string {
  const lines = functions.some(({ findings }) => findings.length > 0) ? source.text.split(/\r\n?|\n/) : [];
  const findings = functions.flatMap((fn) =>
    fn.findings.map((each) => describeFinding(fn, each, source.name, lines)),
  );
  const counts = Object.entries(WORDS).flatMap(([verdict, word]) => {
    const count = functions.filter((each) => each.verdict === verdict).length;
    return count > 0 ? `${count} ${word}` : [];
  });
  const total = `${functions.length} function${functions.length === 1 ? "" : "s"}`;
  const alone = functions.filter((each) => each.alone).length;
  const method = alone > 0 ? `; ${alone} checked alone, for want of an unallocated original` : "";
  return `${findings.join("")}${printable(source.name)}: ${[total, ...counts].join(", ")}${method}\n`;
}

function describeFinding(
  fn: FunctionCheck,
  finding: Finding,
  file: string,
  lines: readonly string[],
): string {
  const { line, message, expected, found, writtenBy } = finding;
  const quote = (number: number): string => {
    const text = lines[number - 1].trim();
    return text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}...` : text;
  };
  const isQuotable = (number: number): boolean => number > 0 && number <= lines.length;
  const parts = [
    `${file}${line > 0 ? `:${line}` : ""}: ${WORDS[fn.verdict]}: in ${demangle(fn.name)}, ${message}`,
  ];
  if (isQuotable(line)) parts.push(`    ${quote(line)}`);
  if (expected !== undefined) parts.push(`  expected: ${expected}`);
  if (found !== undefined) parts.push(`  found: ${found}`);
  if (writtenBy && isQuotable(writtenBy.line)) {
    parts.push(`  put there at line ${writtenBy.line}:`, `    ${quote(writtenBy.line)}`);
  }
  return `${parts.map((each) => printable(each)).join("\n")}\n`;
}
