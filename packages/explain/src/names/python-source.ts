/** Reads off Python's text which statement each line is part of, and what that assigns to. */

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
/** One name or several, perhaps with a type, and an assignment operator. */
const TARGETS = new RegExp(
  String.raw`^\s*(?!(?:else|try|finally)\b)(${NAME}(?:\s*,\s*${NAME})*)\s*(?::[\w. ]+)?(?:[-+*/%&|^@]|//|<<|>>)?=(?!=)`,
  "u",
);
const TOKEN = /\\.?|"""|'''|["'#()[\]{}]/g;
const LONGEST_LINE = 2000;

export interface Statement {
  /** As the source writes it: `acc`, or `low, high`. */
  readonly target: string | undefined;
}

/** The lines of one statement share one object. */
export function statementsOf(lines: readonly string[]): Statement[] {
  let statement: Statement | undefined;
  let depth = 0;
  let quote: string | undefined;
  return lines.map((line) => {
    const own = (statement ??= { target: TARGETS.exec(line.slice(0, LONGEST_LINE))?.[1] });
    let isContinued = false;
    for (const [token] of line.matchAll(TOKEN)) {
      if (token === "\\") isContinued = true;
      else if (quote !== undefined) quote = token.startsWith(quote) ? undefined : quote;
      else if (token === "#") break;
      else if (/^["']/.test(token)) quote = token;
      else depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    }
    if (depth <= 0 && !isContinued && quote?.length !== 3)
      [statement, depth, quote] = [undefined, 0, undefined];
    return own;
  });
}
