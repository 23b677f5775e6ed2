/**
 * Reads off a line of C what an instruction's result is assigned to.
 *
 * When LLVM breaks an array up into registers for AMDGPU, it drops the array's debug records, so the
 * variables that matter most have none. But clang gives each instruction the column of its operator,
 * or of the start of its call or subscript. If that is the root of an assignment's right side, the
 * result is the left side's value. Anything less clear gets no name.
 */

const LONGEST_LINE = 2000;
/** A name, any subscripts and members, and an assignment operator. */
const ASSIGNMENT =
  /(?<![\w.>])([A-Za-z_]\w*)(?:\[(?:[^[\]]|\[[^[\]]*\])*\]|\.\w+)*\s*((?:[-+*/%&|^]|<<|>>)?=)(?!=)\s*/g;
/** Binary operators, the loosest first. */
const PRECEDENCE = ["?", "|", "^", "&", "<>=!", "+-", "*/%"];

/** The name on the left of the assignment whose value is computed at this column, counted from 0. */
export function assignedName(line: string, column: number, isLoad: boolean): string | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  for (const match of line.matchAll(ASSIGNMENT)) {
    const [whole, name, operator] = match;
    const start = match.index + whole.length;
    const root = operator === "=" ? rootOf(line, start, isLoad) : line.lastIndexOf(operator, start - 1);
    if (root === column) return name;
  }
  return undefined;
}

/** The column of the last thing that the expression at `start` computes. */
function rootOf(line: string, start: number, isLoad: boolean): number | undefined {
  let root = { column: start, rank: PRECEDENCE.length };
  let depth = 0;
  let previous = "";
  for (let at = start; at < line.length; at++) {
    const character = line[at];
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    if (depth < 0 || (depth === 0 && ",;".includes(character))) {
      // A subscript's address arithmetic has the column of its load.
      const isAddress = root.column === start && !isLoad && (previous === "]" || line[start] === "*");
      return isAddress ? undefined : root.column;
    }
    const rank = PRECEDENCE.findIndex((operators) => operators.includes(character));
    const isBinary = depth === 0 && rank >= 0 && /[\w)\]]/.test(previous) && !line.startsWith("->", at);
    if (isBinary && rank <= root.rank) root = { column: at, rank };
    if (character.trim() !== "") previous = character;
  }
  // The expression goes on in the next line.
  return undefined;
}
