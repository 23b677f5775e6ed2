/** Demangled text in the making. C++ writes a declarator inside its type, so a piece has a left and a right half. */
export interface Piece {
  readonly left: string;
  readonly right?: string;
  readonly shape?: "array" | "function" | "&" | "&&";
  /** Set if it mentions a parameter pack: what it is for each of the pack's elements. */
  readonly pack?: readonly Piece[];
  /** Of an expression: how loosely its outermost operator binds. */
  readonly looseness?: number;
  /** Of a class: what its constructor is called. */
  readonly base?: string;
}

export function textOf({ left, right = "" }: Piece): string {
  return left + right;
}

/** An empty pack leaves no comma behind. */
export function listOf(pieces: readonly Piece[]): string {
  return pieces
    .map(textOf)
    .filter((text) => text !== "")
    .join(", ");
}

export function expansionOf(pattern: Piece): Piece {
  return { left: pattern.pack ? listOf(pattern.pack) : `${textOf(pattern)}...` };
}

/** A pointer, a reference or a pointer to a member, by its mark. */
export function indirect(to: Piece, mark: string): Piece {
  const { left, right = "", shape } = to;
  const own = mark === "&" || mark === "&&" ? mark : undefined;
  if (own && (shape === "&" || shape === "&&"))
    return own === "&" && shape === "&&" ? { left: left.slice(0, -1), right, shape: own } : to;
  if (shape !== "array" && shape !== "function")
    return { left: `${left}${mark.endsWith("::*") ? " " : ""}${mark}`, right, shape: own };
  return { left: `${left}${shape === "array" ? " " : ""}(${mark}`, right: `)${right}`, shape: own };
}

export function arrayOf({ left, right = "", shape }: Piece, length: string): Piece {
  return { left, right: ` [${length}]${shape === "array" ? right.slice(1) : right}`, shape: "array" };
}
