/** Flags as llc reads them: one dash or two, and a value after `=` or a space. */
import { didYouMean, invalid } from "@wavesmith/diagnostics";

export type Dashes = "-" | "--";

export interface Flag {
  readonly name: string;
  readonly alias?: string;
  /** What the help calls its value. A flag without one is a switch. */
  readonly value?: string;
  /** Whether it takes a list, which may be given in several pieces. */
  readonly isList?: boolean;
  /** Whether its value may follow the name at once, as in `-O2`. */
  readonly isJoined?: boolean;
  readonly help: string;
}

export interface Arguments {
  readonly files: readonly string[];
  has(name: string): boolean;
  /** The pieces of a list are joined by commas. */
  value(name: string): string | undefined;
}

const SWITCH_VALUES = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

const NEGATIVE_NUMBER = /^-(\.?\d|inf\b)/;

export function parseFlags(args: readonly string[], flags: readonly Flag[], dashes: Dashes): Arguments {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const files: string[] = [];
  const values = new Map<string, string>();
  for (let at = 0; at < end; at++) {
    if (args[at] === "-" || !args[at].startsWith("-") || NEGATIVE_NUMBER.test(args[at])) {
      files.push(args[at]);
      continue;
    }
    const { flag, attached } = recognise(args[at], flags, dashes);
    const name = spell(flag.name, dashes);
    if (flag.value === undefined) {
      const isOn = SWITCH_VALUES.get(attached ?? "true");
      if (isOn === undefined) throw invalid({ message: `${name} takes no value` });
      if (isOn) values.set(flag.name, "");
      else values.delete(flag.name);
      continue;
    }
    const value = attached ?? args.at(++at);
    if (value === undefined) throw invalid({ message: `${name} needs a value: ${flag.value}` });
    const earlier = values.get(flag.name);
    if (earlier !== undefined && earlier !== value && !flag.isList) {
      throw invalid({ message: `${name} is given twice: '${earlier}' and '${value}'` });
    }
    values.set(flag.name, flag.isList && earlier ? `${earlier},${value}` : value);
  }
  return {
    files: files.concat(args.slice(end + 1)),
    has: (name) => values.has(name),
    value: (name) => values.get(name),
  };
}

function recognise(
  argument: string,
  flags: readonly Flag[],
  dashes: Dashes,
): { flag: Flag; attached: string | undefined } {
  const [word, ...rest] = argument.replace(/^--?/, "").split("=");
  const flag = flags.find(({ name, alias }) => name === word || alias === word);
  if (flag) return { flag, attached: rest.length > 0 ? rest.join("=") : undefined };
  const joined = flags.find(({ name, isJoined }) => isJoined && word.startsWith(name) && rest.length === 0);
  if (joined) return { flag: joined, attached: word.slice(joined.name.length) };
  // As in `make -j4`.
  const counted = flags.find(({ alias, value }) => value !== undefined && alias === word[0]);
  if (counted && /^-\w\d+$/.test(argument)) return { flag: counted, attached: word.slice(1) };

  const known = flags.map(({ name }) => spell(name, dashes));
  const guess = didYouMean(spell(word, dashes), known);
  const choices = `the flags are: ${known.join(" ")}`;
  throw invalid({ message: `there is no flag '${argument}'`, hint: guess ? `${guess} ${choices}` : choices });
}

function spell(name: string, dashes: Dashes): string {
  return name.length === 1 ? `-${name}` : dashes + name;
}

export function describeFlags(flags: readonly Flag[], dashes: Dashes): string {
  return columns(
    flags.map(({ name, alias, value, isJoined, help }) => {
      const names = [alias, name].flatMap((each) => (each === undefined ? [] : spell(each, dashes)));
      return [[names.join(", "), value].join(isJoined ? "" : " "), help];
    }),
  );
}

export function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
