/**
 * Reads off a line of C what an instruction's result is assigned to, and what a call passes.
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

const CALLEE = /(?:\w+::)*(\w+)\s*(?:<[^;()]*>\s*)?\(/y;
/** A variable, or its address, with any subscripts and members. */
const VARIABLE = /^&?\s*([A-Za-z_]\w*)((?:\[(?:[^[\]]|\[[^[\]]*\])*\]|\.\w+)*)$/;

export interface Call {
  readonly callee: string;
  /** `undefined` for one that is more than a variable, or a part of one. */
  readonly arguments: readonly ({ readonly name: string; readonly isPart: boolean } | undefined)[];
}

/** The call that starts at this column, if the text holds all of it. */
export function callAt(text: string, column: number): Call | undefined {
  CALLEE.lastIndex = column;
  const head = column < 0 || text.length > LONGEST_LINE ? null : CALLEE.exec(text);
  if (!head) return undefined;
  const written = [""];
  let depth = 0;
  for (const character of text.slice(column + head[0].length)) {
    depth += Number("([{".includes(character)) - Number(")]}".includes(character));
    if (depth < 0) break;
    if (character === "," && depth === 0) written.push("");
    else written[written.length - 1] += character;
  }
  // A comma between template arguments would be taken for the end of an argument.
  if (depth >= 0 || written.some((each) => /\w<[^<>=]*$/.test(each))) return undefined;
  const found = written.map((each) => VARIABLE.exec(each.trim()));
  return {
    callee: head[1],
    arguments: found.map((each) => (each ? { name: each[1], isPart: each[2] !== "" } : undefined)),
  };
}
