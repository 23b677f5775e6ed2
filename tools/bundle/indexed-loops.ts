/**
 * Rewrites `for ... of` and destructuring over arrays to use indices. Until V8 has optimized a function, each step of
 * an iterator is a call and an object, and even an array's length is a call. Only what the types say is an array is
 * touched, and the length is read just once only if they say that it is fixed.
 */
import type MagicString from "magic-string";
import ts from "typescript";

const FIXED_ARRAY = /^(?:Readonly|(?:Big)?(?:Int|Uint|Float)\d+)Array$/;

export function indexLoops(file: ts.SourceFile, checker: ts.TypeChecker, text: MagicString): void {
  const lengthOf = (node: ts.Node): Length => lengthOfType(checker.getTypeAtLocation(node), checker);
  let unpacked: ts.Node | undefined;
  const visit = (node: ts.Node): void => {
    if (ts.isForOfStatement(node)) unpacked = indexLoop(node, text, lengthOf);
    else if (ts.isArrayBindingPattern(node) && node !== unpacked && lengthOf(node)) indexPattern(node, text);
    else if (ts.isForStatement(node)) readLengthOnce(node, text, checker);
    ts.forEachChild(node, visit);
  };
  visit(file);
}

/** `undefined` for what is not an array. */
type Length = "fixed" | "varying" | undefined;

function lengthOfType(type: ts.Type, checker: ts.TypeChecker): Length {
  if (type.isUnion()) {
    const lengths = type.types.map((each) => lengthOfType(each, checker));
    if (lengths.includes(undefined)) return undefined;
    return lengths.includes("varying") ? "varying" : "fixed";
  }
  if (FIXED_ARRAY.test(type.getSymbol()?.name ?? "")) return "fixed";
  return checker.isArrayType(type) || checker.isTupleType(type) ? "varying" : undefined;
}

/** For `for (let i = ...; i < list.length; ...)`, if `list` is a constant. */
function readLengthOnce(loop: ts.ForStatement, text: MagicString, checker: ts.TypeChecker): void {
  const { initializer, condition } = loop;
  if (
    !initializer ||
    !ts.isVariableDeclarationList(initializer) ||
    !condition ||
    !ts.isBinaryExpression(condition)
  )
    return;
  const { right } = condition;
  if (
    !ts.isPropertyAccessExpression(right) ||
    right.name.text !== "length" ||
    !ts.isIdentifier(right.expression)
  )
    return;
  const list = right.expression;
  if (!isConstant(checker.getSymbolAtLocation(list)?.valueDeclaration)) return;
  if (lengthOfType(checker.getTypeAtLocation(list), checker) !== "fixed") return;
  text.appendLeft(initializer.end, `, $length${loop.pos} = ${list.text}.length`);
  text.update(right.getStart(), right.end, `$length${loop.pos}`);
}

function isConstant(declaration: ts.Declaration | undefined): boolean {
  return declaration !== undefined && (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0;
}

/** Gives the pattern `[index, item]` of a loop over `entries()`, if it has made two variables of that. */
function indexLoop(
  loop: ts.ForOfStatement,
  text: MagicString,
  lengthOf: (node: ts.Node) => Length,
): ts.Node | undefined {
  const { initializer, expression, statement } = loop;
  const entriesOf =
    ts.isCallExpression(expression) &&
    ts.isPropertyAccessExpression(expression.expression) &&
    expression.expression.name.text === "entries"
      ? expression.expression.expression
      : undefined;
  const list = entriesOf ?? expression;
  const length = lengthOf(list);
  if (!ts.isVariableDeclarationList(initializer) || !length || loop.awaitModifier) return undefined;
  const [items, index, count] = ["items", "index", "length"].map((name) => `$${name}${loop.pos}`);
  const { name } = initializer.declarations[0];
  const pair =
    entriesOf &&
    ts.isArrayBindingPattern(name) &&
    name.elements.length === 2 &&
    name.elements.every(ts.isBindingElement)
      ? name
      : undefined;
  if (entriesOf && !pair) return undefined;
  text.overwrite(loop.getStart(), initializer.getStart(), "{");
  if (pair) {
    text.overwrite(pair.getStart(), pair.elements[0].getStart(), "");
    text.appendLeft(pair.elements[0].end, ` = ${index}`);
    text.overwrite(pair.elements[1].end, pair.end, "");
  }
  text.overwrite(initializer.end, list.getStart(), ` = ${items}[${index}];`);
  const test =
    length === "fixed" ? `, ${count} = ${items}.length; ${index} < ${count}` : `; ${index} < ${items}.length`;
  text.overwrite(list.end, statement.getStart(), `${test}; ${index}++)`);
  text.prependRight(list.getStart(), `for (let ${index} = 0, ${items} = `);
  text.move(list.getStart(), statement.getStart(), loop.getStart());
  text.appendLeft(statement.end, "}");
  return pair;
}

/** `[a, b]` becomes `{ 0: a, 1: b }`. */
function indexPattern(pattern: ts.ArrayBindingPattern, text: MagicString): void {
  if (pattern.elements.some((each) => ts.isOmittedExpression(each) || each.dotDotDotToken)) return;
  text.update(pattern.getStart(), pattern.getStart() + 1, "{");
  text.update(pattern.end - 1, pattern.end, "}");
  pattern.elements.forEach((each, place) => text.prependRight(each.getStart(), `${place}: `));
}
