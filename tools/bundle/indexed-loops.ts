/**
 * Rewrites `for ... of` and destructuring over arrays to use indices. Until V8 has optimized a function, each step of
 * an iterator is a call and an object; and optimizing one takes it longer. Only what the types say is an array is touched.
 */
import type MagicString from "magic-string";
import ts from "typescript";

const TYPED_ARRAY = /^(?:Big)?(?:Int|Uint|Float)\d+Array$/;

export function indexLoops(file: ts.SourceFile, checker: ts.TypeChecker, text: MagicString): void {
  const isArray = (node: ts.Node): boolean => isArrayType(checker.getTypeAtLocation(node), checker);
  let unpacked: ts.Node | undefined;
  const visit = (node: ts.Node): void => {
    if (ts.isForOfStatement(node)) unpacked = indexLoop(node, text, isArray);
    else if (ts.isArrayBindingPattern(node) && node !== unpacked && isArray(node)) indexPattern(node, text);
    ts.forEachChild(node, visit);
  };
  visit(file);
}

function isArrayType(type: ts.Type, checker: ts.TypeChecker): boolean {
  if (type.isUnion()) return type.types.every((each) => isArrayType(each, checker));
  return (
    checker.isArrayType(type) || checker.isTupleType(type) || TYPED_ARRAY.test(type.getSymbol()?.name ?? "")
  );
}

/** Gives the pattern `[index, item]` of a loop over `entries()`, if it has made two variables of that. */
function indexLoop(
  loop: ts.ForOfStatement,
  text: MagicString,
  isArray: (node: ts.Node) => boolean,
): ts.Node | undefined {
  const { initializer, expression, statement } = loop;
  const entriesOf =
    ts.isCallExpression(expression) &&
    ts.isPropertyAccessExpression(expression.expression) &&
    expression.expression.name.text === "entries"
      ? expression.expression.expression
      : undefined;
  const list = entriesOf ?? expression;
  if (!ts.isVariableDeclarationList(initializer) || !isArray(list)) return undefined;
  const [items, index] = [`$items${loop.pos}`, `$index${loop.pos}`];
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
  text.overwrite(list.end, statement.getStart(), `; ${index} < ${items}.length; ${index}++)`);
  text.prependRight(list.getStart(), `for (let ${index} = 0, ${items} = `);
  text.move(list.getStart(), statement.getStart(), loop.getStart());
  text.appendLeft(statement.end, "}");
  return pair;
}

/** `[a, , b]` becomes `{ 0: a, 2: b }`. */
function indexPattern(pattern: ts.ArrayBindingPattern, text: MagicString): void {
  if (pattern.elements.some((each) => ts.isOmittedExpression(each) || each.dotDotDotToken)) return;
  text.update(pattern.getStart(), pattern.getStart() + 1, "{");
  text.update(pattern.end - 1, pattern.end, "}");
  pattern.elements.forEach((each, place) => text.prependRight(each.getStart(), `${place}: `));
}
