/**
 * Puts accessors in the place of their calls, and named numbers such as `RegisterFlag.Def` in the place of their names.
 *
 * An accessor is a function, method or getter that only names pure expressions and returns one: such are made of its
 * parameters, `this`, constants, property reads, operators, `Math` and other accessors. Its arguments must be pure too. So
 * neither the order nor the number of evaluations matters, and the result names nothing that the caller could not.
 */
import type MagicString from "magic-string";
import ts from "typescript";
import {
  accessorOf,
  bind,
  bindName,
  isStraight,
  isTableMember,
  isTopLevelConstant,
  partsOfReturn,
  type Accessor,
} from "./declarations.ts";

/** An argument is repeated wherever its parameter is used, which past this length costs more than the call. */
const MAX_CHARACTERS = 240;
const TABLE_NAME = /^[A-Z][a-z]/;

/** What `this` and each parameter stand for within an accessor. There is none at the place of the outermost call. */
type Scope = ReadonlyMap<string, string> | undefined;

export class Accessors {
  /** Asking the checker is slow, so it is asked only about these names. */
  private readonly names = new Set<string>();
  /** The members of classes that extend another. Any of them may replace an accessor. */
  private readonly overriding = new Set<string>();
  private readonly expanding = new Set<Accessor>();

  constructor(
    files: readonly ts.SourceFile[],
    private readonly checker: ts.TypeChecker,
  ) {
    for (const statement of files.flatMap(({ statements }) => statements)) this.survey(statement);
  }

  inline(node: ts.Node, text: MagicString): void {
    const replacement = this.replacement(node, undefined);
    if (replacement !== undefined) text.update(node.getStart(), node.end, replacement);
    else if (!ts.isTypeNode(node))
      ts.forEachChild(node, (child) => {
        this.inline(child, text);
      });
  }

  private survey(statement: ts.Statement): void {
    const isClass = ts.isClassDeclaration(statement);
    const isDerived = isClass && statement.heritageClauses?.at(0)?.token === ts.SyntaxKind.ExtendsKeyword;
    const variables = ts.isVariableStatement(statement)
      ? statement.declarationList.declarations
      : [statement];
    for (const each of isClass ? statement.members : variables) {
      const name = ts.getNameOfDeclaration(each as ts.Declaration)?.getText() ?? "";
      if (isDerived) this.overriding.add(name);
      const accessor = accessorOf(each);
      if (accessor && isStraight(accessor)) this.names.add(name);
    }
  }

  private replacement(node: ts.Node, scope: Scope): string | undefined {
    if (ts.isOptionalChain(node)) return undefined;
    if (ts.isCallExpression(node))
      return this.endOfArray(node, scope) ?? this.call(node.expression, node.arguments, scope);
    if (!ts.isPropertyAccessExpression(node)) return undefined;
    const { expression, name } = node;
    const isInTable = ts.isIdentifier(expression) && TABLE_NAME.test(expression.text);
    return isInTable ? this.constant(name) : this.call(node, undefined, scope);
  }

  /** Without arguments, the read of a getter. */
  private call(
    callee: ts.Expression,
    given: readonly ts.Expression[] | undefined,
    scope: Scope,
  ): string | undefined {
    const isMember = ts.isPropertyAccessExpression(callee);
    const name = isMember ? callee.name : callee;
    if (!ts.isIdentifier(name) || !this.names.has(name.text)) return undefined;
    if (isMember && this.overriding.has(name.text)) return undefined;
    const accessor = accessorOf(this.declarationOf(name));
    if (!accessor || ts.isGetAccessor(accessor) !== (given === undefined)) return undefined;
    const values = this.allPure(given ?? [], scope);
    const inner = values && bind(accessor, values);
    const receiver = isMember ? this.pure(callee.expression, scope) : "undefined";
    if (!inner || receiver === undefined || !isStraight(accessor) || this.expanding.has(accessor))
      return undefined;
    this.expanding.add(accessor);
    const text = accessor.body && this.result(accessor.body, inner.set("this", receiver));
    this.expanding.delete(accessor);
    return text !== undefined && text.length <= MAX_CHARACTERS ? `(${text})` : undefined;
  }

  /** What a body that `isStraight` gives, as one expression. */
  private result(body: ts.ConciseBody, scope: Map<string, string>): string | undefined {
    if (!ts.isBlock(body)) return this.pure(body, scope);
    let text = "";
    for (const statement of body.statements) {
      if (ts.isVariableStatement(statement)) {
        const [{ name, initializer }] = statement.declarationList.declarations;
        const value = initializer && this.pure(initializer, scope);
        if (value === undefined || !bindName(name, value, scope)) return undefined;
        continue;
      }
      const parts = this.allPure(partsOfReturn(statement), scope);
      if (!parts) return undefined;
      text += ts.isIfStatement(statement) ? `${parts[0]} ? ${parts[1]} : ` : parts[0];
    }
    return text;
  }

  /** `list.at(0)` and `list.at(-1)`. */
  private endOfArray({ expression, arguments: given }: ts.CallExpression, scope: Scope): string | undefined {
    if (!ts.isPropertyAccessExpression(expression) || expression.name.text !== "at") return undefined;
    const index = given.at(0)?.getText();
    if (index !== "0" && index !== "-1") return undefined;
    const list = this.pure(expression.expression, scope);
    if (
      list === undefined ||
      !this.checker.isArrayType(this.checker.getTypeAtLocation(expression.expression))
    )
      return undefined;
    return `(${list}.length > 0 ? ${list}[${index === "0" ? "0" : `${list}.length - 1`}] : undefined)`;
  }

  /** The expression as text that can stand anywhere, if it is pure. */
  private pure(node: ts.Expression, scope: Scope): string | undefined {
    const spell = (
      parts: readonly ts.Expression[],
      form: (texts: string[]) => string,
    ): string | undefined => {
      const texts = this.allPure(parts, scope);
      return texts && form(texts);
    };
    const text = node.getText();
    if (ts.isNumericLiteral(node) || ts.isStringLiteral(node) || /^(?:true|false|undefined)$/.test(text))
      return `(${text})`;
    if (text === "this") return scope ? scope.get(text) : text;
    if (ts.isIdentifier(node)) return scope ? (scope.get(text) ?? this.constant(node)) : text;
    if (ts.isParenthesizedExpression(node)) return spell([node.expression], ([inner]) => `(${inner})`);
    if (ts.isConditionalExpression(node))
      return spell([node.condition, node.whenTrue, node.whenFalse], ([a, b, c]) => `(${a} ? ${b} : ${c})`);
    if (ts.isBinaryExpression(node) && !isAssignment(node))
      return spell([node.left, node.right], ([a, b]) => `(${a} ${node.operatorToken.getText()} ${b})`);
    if (ts.isPrefixUnaryExpression(node) && !/^(?:\+\+|--)/.test(text))
      return spell([node.operand], ([operand]) => `(${text[0]}${operand})`);
    if (ts.isElementAccessExpression(node))
      return spell(
        [node.expression, node.argumentExpression],
        ([a, b]) => `${a}${node.questionDotToken ? "?." : ""}[${b}]`,
      );
    const replacement = this.replacement(node, scope);
    if (replacement !== undefined) return replacement;
    if (ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.name))
      return spell(
        [node.expression],
        ([object]) => `${object}${node.questionDotToken ? "?." : "."}${node.name.text}`,
      );
    if (ts.isCallExpression(node) && /^Math\.(?!random)\w+$/.test(node.expression.getText()))
      return spell(node.arguments, (values) => `${node.expression.getText()}(${values.join(", ")})`);
    return undefined;
  }

  private allPure(nodes: readonly ts.Expression[], scope: Scope): string[] | undefined {
    const texts = nodes.map((each) => this.pure(each, scope));
    return texts.every((each) => each !== undefined) ? texts : undefined;
  }

  /** The value of a top-level `const`, or of a member of a table that is `as const`. */
  private constant(name: ts.Node): string | undefined {
    const declaration = this.declarationOf(name);
    if (!declaration || !(isTopLevelConstant(declaration) || isTableMember(declaration))) return undefined;
    return declaration.initializer && this.pure(declaration.initializer, new Map());
  }

  private declarationOf(name: ts.Node): ts.Declaration | undefined {
    const named = this.checker.getSymbolAtLocation(name);
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(named) : named;
    return symbol?.declarations?.length === 1 ? symbol.declarations[0] : undefined;
  }
}

function isAssignment({ operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}
