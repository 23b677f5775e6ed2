/**
 * Where the IR says `undef` or `poison`, or reads past a vector's end, a compiler may leave whatever a register held.
 * A defined variant is the same program with odd constants in those places: where it differs from the reference, nothing is promised.
 */

type OddValues = Readonly<Record<string, string | undefined>> & { readonly integer: string };

const DOUBLE_NAN = "0x7FF8000000000000";
/** One variant for each. A formula may give the same for two of them: NaN for any large float, or 0 for any finite one. */
const ODD_VALUES: readonly OddValues[] = [
  { i1: "true", integer: "85", half: "0xH5CD2", float: "1234.5", double: "1234.5" },
  { i1: "false", integer: "3", half: "0xH3600", float: "0.375", double: "0.375" },
  { i1: "true", integer: "-1", half: "0xH7E00", float: DOUBLE_NAN, double: DOUBLE_NAN },
];
/** Any shuffle has an element with this number. */
const SOME_ELEMENT = "1";

const SCALAR = String.raw`(?:i\d+|half|float|double)`;
const TYPE = String.raw`(<\d+ x ${SCALAR}>|\b${SCALAR})`;
const TYPED = new RegExp(String.raw`${TYPE}((?: noundef)?) (?:undef|poison)\b`, "g");
const PHI = new RegExp(String.raw`= phi (?:[a-z]+ )*${TYPE} \[`);
const INCOMING = /\[ (?:undef|poison),/g;
const MASK = /<i32 [^>]*>(?=(?:, !.*)?$)/;
const INDEXED = new RegExp(
  String.raw`^ {2}(%[\w.]+) = (extractelement <(\d+) x (${SCALAR})> [^,]+, (i\d+ %[\w.]+))`,
  "gm",
);

function oddValue(type: string, odd: OddValues): string {
  const element = /x (\w+)>/.exec(type)?.[1];
  return element === undefined ? (odd[type] ?? odd.integer) : `splat (${element} ${oddValue(element, odd)})`;
}

function settle(line: string, odd: OddValues): string {
  const phiType = PHI.exec(line)?.[1];
  let settled = phiType === undefined ? line : line.replace(INCOMING, `[ ${oddValue(phiType, odd)},`);
  if (line.includes("= shufflevector"))
    settled = settled.replace(MASK, (mask) => mask.replace(/undef|poison/g, SOME_ELEMENT));
  return settled.replace(
    TYPED,
    (_, type: string, attribute: string) => `${type}${attribute} ${oddValue(type, odd)}`,
  );
}

function guardIndices(ir: string, odd: OddValues): string {
  return ir.replace(
    INDEXED,
    (_, result: string, extract: string, length: string, type: string, index: string) => {
      const [element, isInside] = ["element", "inside"].map((role) => `%variant.${role}.${result.slice(1)}`);
      return [
        `  ${element} = ${extract}`,
        `  ${isInside} = icmp ult ${index}, ${length}`,
        `  ${result} = select i1 ${isInside}, ${type} ${element}, ${type} ${oddValue(type, odd)}`,
      ].join("\n");
    },
  );
}

export function definedVariantsOf(ir: string): string[] {
  return ODD_VALUES.map((odd) =>
    guardIndices(
      ir.replace(/^ {2}.*\b(?:undef|poison)\b.*$/gm, (line) => settle(line, odd)),
      odd,
    ),
  );
}
