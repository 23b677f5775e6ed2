/**
 * Reads the names and types of the Itanium C++ ABI by recursive descent, straight into text.
 *
 * A mangled name refers back to its own earlier parts by number, so every part that the ABI calls substitutable
 * must be remembered, in the ABI's order, and no other.
 */
import {
  BINARY_OPERATORS,
  BUILTIN_TYPES,
  OTHER_OPERATORS,
  PREFIX_OPERATORS,
  STANDARD_NAMES,
  TABLES_OF_TYPES,
} from "./codes.ts";
import { Cursor } from "./cursor.ts";
import { Expressions, type Names } from "./expressions.ts";
import { arrayOf, expansionOf, indirect, listOf, textOf, type Piece } from "./piece.ts";

const SUBSTITUTION_RADIX = 36;

/** A function or a variable. */
interface Entity extends Piece {
  /** With its scopes and template arguments, but without its result and parameters. */
  readonly name: string;
}

/** What the name of an entity says of the rest of its encoding. */
interface Traits {
  isTemplate?: boolean;
  /** A constructor, a destructor or a conversion. */
  hasNoResult?: boolean;
  qualifiers?: string;
}

export class Parser implements Names {
  private readonly input: Cursor;
  private readonly expressions: Expressions;
  private readonly substitutions: Piece[] = [];
  private templateArguments: readonly Piece[] = [];
  private isInLambda = false;

  /** `mangled` is what follows `_Z`. */
  constructor(mangled: string) {
    this.input = new Cursor(mangled);
    this.expressions = new Expressions(this.input, this);
  }

  /** With the suffix that a compiler gives to a copy or a part, such as `.kd`. */
  symbol(): Entity {
    const entity = this.encoding();
    const [suffix] = this.input.expect(/(?:\..*)?$/sy);
    const note = suffix && ` (${suffix})`;
    return { left: entity.left + note, name: entity.name + note };
  }

  encoding(): Entity {
    const { templateArguments, isInLambda } = this;
    this.isInLambda = false;
    const entity = this.input.nested(() => {
      const special = this.specialName();
      return special === undefined ? this.entity() : { left: special, name: special };
    });
    this.templateArguments = templateArguments;
    this.isInLambda = isInLambda;
    return entity;
  }

  type(): Piece {
    return this.input.nested(() => {
      const builtin = this.builtinType();
      if (builtin !== undefined) return { left: builtin };
      const known = this.substitution();
      if (known && this.input.peek() !== "I") return known;
      return this.remember(known ? this.withArguments(known) : (this.derivedType() ?? this.namedType()));
    });
  }

  templateParameter(): Piece {
    const [, index] = this.input.expect(/T(?:L\d+_)?(\d*)_/y);
    if (this.isInLambda) return { left: "auto" };
    return this.templateArguments.at(index === "" ? 0 : Number(index) + 1) ?? this.input.fail();
  }

  /** `traits` is given for the entity's own name, whose arguments are those that template parameters stand for. */
  withArguments(template: Piece, traits?: Traits): Piece {
    const { input } = this;
    if (!input.eat("I")) return template;
    const own: Piece[] = [];
    if (traits) [traits.isTemplate, this.templateArguments] = [true, own];
    const written = input.until("E", () => {
      if (input.eat("Q")) return { ...this.expressions.read(), left: "", pack: undefined };
      const { elements, ...argument } = this.templateArgument();
      own.push(elements ? { ...argument, pack: elements } : argument);
      return argument;
    });
    return input.build([template, ...written], ([name, ...rest]) => ({
      left: `${name.left}<${listOf(rest)}>`,
      base: name.base,
    }));
  }

  operatorName(): string {
    const { input } = this;
    if (input.eat("cv")) return `operator ${textOf(this.type())}`;
    if (input.eat("li")) return `operator"" ${input.identifier()}`;
    const mark =
      input.lookUp(BINARY_OPERATORS)?.[0] ?? input.lookUp(PREFIX_OPERATORS) ?? input.lookUp(OTHER_OPERATORS);
    return `operator${mark ?? input.fail()}`;
  }

  private specialName(): string | undefined {
    const { input } = this;
    const table = input.lookUp(TABLES_OF_TYPES);
    if (table) return table + textOf(this.type());
    if (input.eat("GV")) return `guard variable for ${this.name().left}`;
    if (input.match(/Thn?\d+_/y)) return `non-virtual thunk to ${this.encoding().left}`;
    return input.match(/Tvn?\d+_n?\d+_/y) && `virtual thunk to ${this.encoding().left}`;
  }

  private entity(): Entity {
    const { input } = this;
    const traits: Traits = {};
    const name = this.name(traits).left;
    const isAtEnd = (): boolean => ["", "E", ".", "Q"].includes(input.peek());
    if (isAtEnd()) return { left: name, name };
    const result = traits.isTemplate && !traits.hasNoResult ? this.type() : undefined;
    const parameters: Piece[] = [];
    if (!input.eat("v")) while (!isAtEnd()) parameters.push(this.type());
    const constraint = input.eat("Q") ? ` requires ${textOf(this.expressions.read())}` : "";
    const before = result ? result.left + (result.right ? "" : " ") : "";
    const after = (result?.right ?? "") + (traits.qualifiers ?? "") + constraint;
    return { left: `${before}${name}(${listOf(parameters)})${after}`, name };
  }

  private name(traits?: Traits): Piece {
    const { input } = this;
    if (input.eat("N")) return this.nestedName(traits);
    if (input.eat("Z")) return input.nested(() => this.localName(traits));
    const known = this.substitution();
    if (known) return this.withArguments(known, traits);
    const name = this.unqualifiedName(input.eat("St") ? { left: "std" } : undefined, traits);
    return input.peek() === "I" ? this.withArguments(this.remember(name), traits) : name;
  }

  private nestedName(traits?: Traits): Piece {
    const { input } = this;
    const qualifiers = this.qualifiers() + (input.lookUp({ R: " &", O: " &&" }) ?? "");
    if (traits) traits.qualifiers = qualifiers;
    let name = input.eat("St") ? { left: "std" } : this.substitution();
    for (;;) {
      if (traits) traits.isTemplate = false;
      if (name && input.peek() === "I") name = this.withArguments(name, traits);
      else if (!name && input.peek() === "T") name = this.templateParameter();
      else name = (name ? undefined : this.decltype()) ?? this.unqualifiedName(name, traits);
      if (input.eat("E")) return name;
      this.remember(name);
      input.eat("M");
    }
  }

  private localName(traits?: Traits): Piece {
    const { input } = this;
    const owner = this.encoding().left;
    input.expect(/E(?:d\d*_)?/y);
    const own = input.eat("s") ? { left: "string literal" } : this.name(traits);
    // What tells apart two locals of one name is not shown.
    input.match(/_\d|__\d+_/y);
    return { left: `${owner}::${own.left}`, base: own.base };
  }

  private unqualifiedName(scope: Piece | undefined, traits?: Traits): Piece {
    const { input } = this;
    input.eat("L");
    const structor = input.match(/[CD][0-5]/y)?.[0];
    if (traits) traits.hasNoResult = structor !== undefined || input.peek(2) === "cv";
    let base: string;
    if (structor) base = (structor.startsWith("D") ? "~" : "") + (scope?.base ?? "");
    else if (input.peek() === "U") base = this.unnamedType();
    else base = /\d/.test(input.peek()) ? input.identifier() : this.operatorName();
    let own = base;
    while (input.eat("B")) own += `[abi:${input.identifier()}]`;
    return scope
      ? input.build([scope], ([each]) => ({ left: `${textOf(each)}::${own}`, base }))
      : { left: own, base };
  }

  private unnamedType(): string {
    const { input, isInLambda } = this;
    const plain = input.match(/Ut(\d*)_/y);
    if (plain) return `'unnamed${plain[1]}'`;
    input.expect(/Ul/y);
    this.isInLambda = true;
    this.skipParameterDeclarations();
    const parameters = input.eat("vE") ? [] : input.until("E", () => this.type());
    this.isInLambda = isInLambda;
    return `'lambda${input.expect(/(\d*)_/y)[1]}'(${listOf(parameters)})`;
  }

  private templateArgument(): Piece & { readonly elements?: readonly Piece[] } {
    const { input, expressions } = this;
    this.skipParameterDeclarations();
    if (input.peek() === "L") return expressions.read();
    if (input.eat("J")) {
      const elements = input.until("E", () => input.nested(() => this.templateArgument()));
      return { ...input.build(elements, (each) => ({ left: listOf(each) })), elements };
    }
    if (!input.eat("X")) return this.type();
    const value = expressions.read();
    input.expect(/E/y);
    return value;
  }

  /** They tell overloaded templates apart, and are not shown. */
  private skipParameterDeclarations(): void {
    for (let kind; (kind = this.input.match(/T[ypnk]/y)?.[0]);) {
      if (kind === "Tn") this.type();
      else if (kind === "Tk") this.name();
    }
  }

  private builtinType(): string | undefined {
    const { input } = this;
    if (input.eat("DF16b")) return "std::bfloat16_t";
    const float = input.match(/DF(\d+)_/y);
    return float ? `_Float${float[1]}` : input.lookUp(BUILTIN_TYPES);
  }

  /** A type that is made of another. */
  private derivedType(): Piece | undefined {
    const { input } = this;
    const of = (derive: (type: Piece) => Piece): Piece =>
      input.build([this.type()], ([type]) => derive(type));
    const mark = input.lookUp({ P: "*", R: "&", O: "&&" });
    if (mark) return of((type) => indirect(type, mark));
    if (/^(?:[rVKF]|Do|U\d)/.test(input.peek(2))) return this.qualifiedType();
    if (input.eat("Dp")) return expansionOf(this.type());
    if (input.eat("C")) return of((type) => ({ left: `${textOf(type)} complex` }));
    if (input.eat("M")) {
      const owner = textOf(this.type());
      return of((type) => indirect(type, `${owner}::*`));
    }
    const kind = input.match(/A|Dv_?/y)?.[0];
    if (!kind) return undefined;
    const length = input.match(/\d+|(?=_)/y)?.[0] ?? textOf(this.expressions.read());
    input.expect(/_/y);
    return of((type) =>
      kind === "A" ? arrayOf(type, length) : { left: `${textOf(type)} vector[${length}]` },
    );
  }

  /** All of a type's qualifiers, an address space among them, make one substitution. */
  private qualifiedType(): Piece {
    const { input } = this;
    let vendors = "";
    while (input.match(/U(?=\d)/y)) vendors = ` ${input.identifier()}${vendors}`;
    const qualifiers = this.qualifiers() + vendors;
    const opening = input.match(/(Do)?FY?/y);
    if (!opening)
      return input.build([this.type()], ([type]) => ({
        ...type,
        left: type.left + qualifiers,
        pack: undefined,
      }));
    const parts = [this.type()];
    input.eat("v");
    let closing;
    while (!(closing = input.lookUp({ E: [""], RE: [" &"], OE: [" &&"] }))) parts.push(this.type());
    const after = qualifiers + closing[0] + (opening[1] ? " noexcept" : "");
    return input.build(parts, ([{ left, right = "" }, ...parameters]) => ({
      left: `${left} `,
      right: `(${listOf(parameters)})${right}${after}`,
      shape: "function",
    }));
  }

  private namedType(): Piece {
    const { input } = this;
    if (input.eat("u")) return { left: input.identifier() };
    const bits = input.match(/D([BU])(\d+)_/y);
    if (bits) return { left: `${bits[1] === "U" ? "unsigned " : ""}_BitInt(${bits[2]})` };
    if (input.peek() !== "T") return this.decltype() ?? this.name();
    const parameter = this.templateParameter();
    return input.peek() === "I" ? this.withArguments(this.remember(parameter)) : parameter;
  }

  private decltype(): Piece | undefined {
    const { input } = this;
    if (!input.match(/D[tT]/y)) return undefined;
    const value = this.expressions.read();
    input.expect(/E/y);
    return input.build([value], ([each]) => ({ left: `decltype(${textOf(each)})` }));
  }

  private qualifiers(): string {
    const [, restrict, volatile, constant] = this.input.expect(/(r?)(V?)(K?)/y);
    return (constant && " const") + (volatile && " volatile") + (restrict && " restrict");
  }

  private substitution(): Piece | undefined {
    const { input } = this;
    const base = input.lookUp(STANDARD_NAMES);
    if (base) return { left: `std::${base}`, base };
    const index = input.match(/S([\dA-Z]*)_/y)?.[1];
    if (index === undefined) return undefined;
    return this.substitutions.at(index === "" ? 0 : parseInt(index, SUBSTITUTION_RADIX) + 1) ?? input.fail();
  }

  private remember(piece: Piece): Piece {
    this.substitutions.push(piece);
    return piece;
  }
}
