/** The shapes of declaration that `Accessors` can see through. */
import ts from "typescript";

export type Accessor =
  ts.FunctionDeclaration | ts.MethodDeclaration | ts.GetAccessorDeclaration | ts.ArrowFunction;

export function isTopLevelConstant(node: ts.Node): node is ts.VariableDeclaration {
  if (!ts.isVariableDeclaration(node) || !ts.isIdentifier(node.name)) return false;
  return (node.parent.flags & ts.NodeFlags.Const) !== 0 && ts.isSourceFile(node.parent.parent.parent);
}

export function isTableMember(node: ts.Node): node is ts.PropertyAssignment {
  if (!ts.isPropertyAssignment(node)) return false;
  const table = node.parent.parent;
  return ts.isAsExpression(table) && ts.isConstTypeReference(table.type) && isTopLevelConstant(table.parent);
}

export function accessorOf(node: ts.Node | undefined): Accessor | undefined {
  if (!node) return undefined;
  if (isTopLevelConstant(node))
    return node.initializer && ts.isArrowFunction(node.initializer) ? node.initializer : undefined;
  if (ts.isFunctionDeclaration(node)) return node;
  const isMember = ts.isMethodDeclaration(node) || ts.isGetAccessor(node);
  return isMember && ts.isClassDeclaration(node.parent) ? node : undefined;
}

/** Whether its body is an expression, or a few constants and early returns and then a return. */
export function isStraight({ body, asteriskToken, modifiers }: Accessor): boolean {
  if (!body || asteriskToken || modifiers?.some(({ kind }) => kind === ts.SyntaxKind.AsyncKeyword))
    return false;
  if (!ts.isBlock(body)) return true;
  const last = body.statements.at(-1);
  const isStep = (each: ts.Statement): boolean => isOneConstant(each) || partsOfReturn(each).length === 2;
  return last !== undefined && partsOfReturn(last).length === 1 && body.statements.slice(0, -1).every(isStep);
}

function isOneConstant(statement: ts.Statement): boolean {
  if (!ts.isVariableStatement(statement)) return false;
  const { flags, declarations } = statement.declarationList;
  return (flags & ts.NodeFlags.Const) !== 0 && declarations.length === 1;
}

/** The `b` of `return b`, or the `a` and `b` of `if (a) return b`. Nothing for any other statement. */
export function partsOfReturn(statement: ts.Statement): ts.Expression[] {
  if (ts.isReturnStatement(statement)) return statement.expression ? [statement.expression] : [];
  if (
    !ts.isIfStatement(statement) ||
    statement.elseStatement ||
    !ts.isReturnStatement(statement.thenStatement)
  )
    return [];
  return partsOfReturn(statement.thenStatement).flatMap((value) => [statement.expression, value]);
}

/** What each name in the parameters stands for; `undefined` if they have a default, a rest or a nested pattern. */
export function bind({ parameters }: Accessor, values: readonly string[]): Map<string, string> | undefined {
  const scope = new Map<string, string>();
  const isBound = ({ name, initializer, dotDotDotToken }: ts.ParameterDeclaration, place: number): boolean =>
    !initializer &&
    !dotDotDotToken &&
    name.getText() !== "this" &&
    bindName(name, values.at(place) ?? "(undefined)", scope);
  return parameters.every(isBound) ? scope : undefined;
}

/** Says whether the name is plain enough. */
export function bindName(name: ts.BindingName, value: string, scope: Map<string, string>): boolean {
  if (ts.isIdentifier(name)) scope.set(name.text, value);
  else if (ts.isArrayBindingPattern(name) || !name.elements.every((each) => /^\w+$/.test(each.getText())))
    return false;
  else for (const each of name.elements) scope.set(each.getText(), `(${value}).${each.getText()}`);
  return true;
}
