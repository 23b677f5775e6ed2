/** The expressions in template arguments, array bounds and `decltype`. */
import { BINARY_OPERATORS, CASTS, LITERAL_SUFFIXES, PREFIX_OPERATORS } from "./codes.ts";
import type { Cursor } from "./cursor.ts";
import { expansionOf, listOf, textOf, type Piece } from "./piece.ts";

const [POSTFIX, PREFIX, CAST, CONDITIONAL] = [1, 2, 3, 16];

/** The rest of the grammar, which expressions mention. */
export interface Names {
  type(): Piece;
  encoding(): Piece;
  templateParameter(): Piece;
  /** The piece, with the template arguments that follow, if any do. */
  withArguments(template: Piece): Piece;
  operatorName(): string;
}

/** In parentheses, unless it binds tighter than this. */
function operand(piece: Piece, looseness: number): string {
  return (piece.looseness ?? 0) < looseness ? textOf(piece) : `(${textOf(piece)})`;
}

export class Expressions {
  constructor(
    private readonly input: Cursor,
    private readonly names: Names,
  ) {}

  read(): Piece {
    return this.input.nested(
      () => this.leaf() ?? this.operation() ?? this.application() ?? this.unresolvedName(),
    );
  }

  private leaf(): Piece | undefined {
    const { input } = this;
    if (input.eat("L")) return this.literal();
    if (input.peek() === "T") return this.names.templateParameter();
    if (input.eat("fpT")) return { left: "this" };
    const parameter = input.match(/f(?:L\d+)?p[rVK]*(\d*)_/y);
    return parameter && { left: `fp${parameter[1]}` };
  }

  private literal(): Piece {
    const { input, names } = this;
    if (input.match(/Dn0?E/y)) return { left: "nullptr" };
    const truth = input.match(/b([01])E/y);
    if (truth) return { left: String(truth[1] === "1") };
    if (input.eat("_Z")) {
      const entity = names.encoding();
      input.expect(/E/y);
      return { left: textOf(entity) };
    }
    const suffix = input.lookUp(LITERAL_SUFFIXES);
    const cast = suffix === undefined ? `(${textOf(names.type())})` : "";
    const [, sign, digits] = input.expect(/(n?)([\da-f]*)E/y);
    return { left: `${cast}${sign && "-"}${digits}${suffix ?? ""}` };
  }

  private operation(): Piece | undefined {
    const { input } = this;
    const binary = input.lookUp(BINARY_OPERATORS);
    if (binary) {
      const [mark, looseness] = binary;
      // A bare > would end the template arguments that it stands in.
      const isClosing = mark === ">" || mark === ">>";
      return this.of([this.read(), this.read()], isClosing ? 0 : looseness, ([a, b]) => {
        const text = `${operand(a, looseness + 1)}${mark === "," ? "" : " "}${mark} ${operand(b, looseness)}`;
        return isClosing ? `(${text})` : text;
      });
    }
    const prefix =
      input.lookUp(PREFIX_OPERATORS) ?? (input.eat("pp_") ? "++" : input.eat("mm_") ? "--" : undefined);
    if (prefix) return this.of([this.read()], PREFIX, ([a]) => prefix + operand(a, PREFIX));
    const postfix = input.lookUp({ pp: "++", mm: "--" });
    if (postfix) return this.of([this.read()], POSTFIX, ([a]) => operand(a, PREFIX) + postfix);
    const member = input.lookUp({ dt: ".", pt: "->" });
    if (member)
      return this.of(
        [this.read(), this.read()],
        POSTFIX,
        ([a, b]) => operand(a, PREFIX) + member + textOf(b),
      );
    if (input.eat("ix"))
      return this.of([this.read(), this.read()], POSTFIX, ([a, b]) => `${operand(a, PREFIX)}[${textOf(b)}]`);
    if (!input.eat("qu")) return undefined;
    return this.of(
      [this.read(), this.read(), this.read()],
      CONDITIONAL,
      ([a, b, c]) => `${operand(a, CONDITIONAL)} ? ${textOf(b)} : ${textOf(c)}`,
    );
  }

  /** Calls, casts and what is written like them. */
  private application(): Piece | undefined {
    const { input, names } = this;
    const list = (): Piece[] => input.until("E", () => this.read());
    if (input.eat("cl"))
      return this.of(
        [this.read(), ...list()],
        POSTFIX,
        ([callee, ...rest]) => `${textOf(callee)}(${listOf(rest)})`,
      );
    if (input.eat("cv")) {
      const parts = [names.type(), ...(input.eat("_") ? list() : [this.read()])];
      return this.of(parts, CAST, ([type, ...rest]) => `(${textOf(type)})(${listOf(rest)})`);
    }
    const cast = input.lookUp(CASTS);
    if (cast)
      return this.of(
        [names.type(), this.read()],
        POSTFIX,
        ([to, a]) => `${cast}<${textOf(to)}>(${textOf(a)})`,
      );
    if (input.eat("tl"))
      return this.of([names.type(), ...list()], 0, ([type, ...rest]) => `${textOf(type)}{${listOf(rest)}}`);
    if (input.eat("il")) return this.of(list(), 0, (all) => `{${listOf(all)}}`);
    if (input.eat("sp")) return expansionOf(this.read());
    if (input.eat("sZ")) return { left: `sizeof...(${textOf(expansionOf(this.read()))})` };
    const query = input.match(/([sa])([tz])|nx/y);
    if (!query) return undefined;
    const word = query[0] === "nx" ? "noexcept" : query[1] === "s" ? "sizeof" : "alignof";
    return this.of(
      [query[2] === "t" ? names.type() : this.read()],
      PREFIX,
      ([a]) => `${word} (${textOf(a)})`,
    );
  }

  /** A name that is looked up only when the template is instantiated. */
  private unresolvedName(): Piece {
    const { input, names } = this;
    const simple = (): Piece =>
      names.withArguments({ left: input.eat("on") ? names.operatorName() : input.identifier() });
    const scopes: Piece[] = input.eat("gs") ? [{ left: "" }] : [];
    if (input.eat("srN")) scopes.push(names.type(), ...input.until("E", simple));
    else if (input.eat("sr"))
      scopes.push(...(/\d/.test(input.peek()) ? input.until("E", simple) : [names.type()]));
    return this.of([...scopes, simple()], 0, (all) => all.map(textOf).join("::"));
  }

  private of(parts: readonly Piece[], looseness: number, write: (parts: readonly Piece[]) => string): Piece {
    return this.input.build(parts, (each) => ({ left: write(each), looseness }));
  }
}
