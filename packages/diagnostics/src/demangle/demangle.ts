import { Unreadable } from "./cursor.ts";
import { Parser } from "./parser.ts";

const MAX_SYMBOL_LENGTH = 20_000;
const MAX_RESULT_LENGTH = 100_000;

/** How much of a C++ name to write. */
export interface DemangleOptions {
  /** Whether to write a function's result and parameters, as `c++filt` does. By default, it does. */
  readonly signature?: boolean;
}

/**
 * A symbol as C++ writes it: `void demo::sum<40>(double*, int)`, or without the signature `demo::sum<40>`.
 * Any other symbol comes back as it is, and so does one that is malformed or past the limits.
 */
export function demangle(symbol: string, { signature = true }: DemangleOptions = {}): string {
  if (!symbol.startsWith("_Z") || symbol.length > MAX_SYMBOL_LENGTH) return symbol;
  try {
    const { left, name } = new Parser(symbol.slice(2)).symbol();
    const text = signature ? left : name;
    return text.length > MAX_RESULT_LENGTH ? symbol : text;
  } catch (error) {
    if (error instanceof Unreadable) return symbol;
    throw error;
  }
}

/** For each of a module's symbols, the shortest that no other shares: its bare name, its signature, or itself. */
export function readableNames(symbols: Iterable<string>): Map<string, string> {
  const names = new Map<string, string>();
  let open = [...new Set(symbols)];
  for (const signature of [false, true]) {
    const owners = new Map<string, number>();
    for (const symbol of open) {
      const name = demangle(symbol, { signature });
      names.set(symbol, name);
      owners.set(name, (owners.get(name) ?? 0) + 1);
    }
    open = open.filter((symbol) => owners.get(names.get(symbol) ?? symbol) !== 1);
  }
  for (const symbol of open) names.set(symbol, symbol);
  return names;
}

/** Whether a pattern, in which `*` stands for any text, is the symbol or its C++ name, with or without the signature. */
export function matchesSymbol(symbol: string, pattern: string): boolean {
  const [name, whole] = [demangle(symbol, { signature: false }), demangle(symbol)];
  const withoutResult = whole.slice(Math.max(0, whole.indexOf(name)));
  const forms = [name, withoutArguments(name), withoutResult, whole];
  // People space C++ as they like.
  const dense = (text: string): string => text.replaceAll(" ", "");
  return (
    matches(symbol, pattern) ||
    (name !== symbol && forms.some((form) => matches(dense(form), dense(pattern))))
  );
}

/** A template's name stands for all its instances. */
function withoutArguments(name: string): string {
  let depth = 0;
  for (let at = name.length - 1; at > 0 && name.endsWith(">"); at--) {
    depth += Number(name[at] === ">") - Number(name[at] === "<");
    if (depth === 0) return name.slice(0, at);
  }
  return name;
}

function matches(name: string, pattern: string): boolean {
  const [first, ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of middle) {
    const found = at < 0 ? -1 : name.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && name.slice(at).endsWith(last);
}
