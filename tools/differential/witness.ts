/**
 * Where the IR says `undef` or `poison`, a compiler may leave whatever a register held. A witness is the same
 * program with odd constants in those places: where it differs from the reference, nothing is promised.
 */

const ODD_VALUES: Readonly<Record<string, string | undefined>> = {
  i1: "true",
  half: "0xH5CD2",
  float: "1234.5",
  double: "1234.5",
};
const ODD_INTEGER = "85";
/** Any shuffle has an element with this number. */
const SOME_ELEMENT = "1";

const SCALAR = String.raw`(?:i\d+|half|float|double)`;
const TYPE = String.raw`(<\d+ x ${SCALAR}>|\b${SCALAR})`;
const TYPED = new RegExp(String.raw`${TYPE}((?: noundef)?) (?:undef|poison)\b`, "g");
const PHI = new RegExp(String.raw`= phi (?:[a-z]+ )*${TYPE} \[`);
const INCOMING = /\[ (?:undef|poison),/g;
const MASK = /<i32 [^>]*>(?=(?:, !.*)?$)/;

function oddValue(type: string): string {
  const element = /x (\w+)>/.exec(type)?.[1];
  return element === undefined
    ? (ODD_VALUES[type] ?? ODD_INTEGER)
    : `splat (${element} ${oddValue(element)})`;
}

function settle(line: string): string {
  const phiType = PHI.exec(line)?.[1];
  let settled = phiType === undefined ? line : line.replace(INCOMING, `[ ${oddValue(phiType)},`);
  if (line.includes("= shufflevector"))
    settled = settled.replace(MASK, (mask) => mask.replace(/undef|poison/g, SOME_ELEMENT));
  return settled.replace(
    TYPED,
    (_, type: string, attribute: string) => `${type}${attribute} ${oddValue(type)}`,
  );
}

export function witnessIr(ir: string): string {
  return ir.replace(/^ {2}.*\b(?:undef|poison)\b.*$/gm, settle);
}
