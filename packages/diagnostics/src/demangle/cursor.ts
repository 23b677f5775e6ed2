import { textOf, type Piece } from "./piece.ts";

const MAX_DEPTH = 200;
/** A few substitutions can stand for a text of any length, so all the text that is built counts against this. */
const MAX_CHARACTERS = 2_000_000;
const CHARACTERS_PER_PIECE = 20;

/** The symbol breaks the grammar, uses a part of it that is not read here, or is past the limits. */
export class Unreadable extends Error {}

/** A place in a mangled name, and the limits on reading it. */
export class Cursor {
  private at = 0;
  private depth = 0;
  private characters = 0;

  constructor(private readonly text: string) {}

  peek(length = 1): string {
    return this.text.slice(this.at, this.at + length);
  }

  eat(word: string): boolean {
    if (!this.text.startsWith(word, this.at)) return false;
    this.at += word.length;
    return true;
  }

  /** Takes what a sticky pattern matches here. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text) ?? undefined;
    this.at += found?.[0].length ?? 0;
    return found;
  }

  expect(pattern: RegExp): RegExpExecArray {
    return this.match(pattern) ?? this.fail();
  }

  /** Takes a code of one or two letters, if the table has it. */
  lookUp<Entry>(table: Readonly<Record<string, Entry>>): Entry | undefined {
    const code = [this.peek(2), this.peek()].find((each) => Object.hasOwn(table, each));
    this.at += code?.length ?? 0;
    return code === undefined ? undefined : table[code];
  }

  /** A name with its length in front. */
  identifier(): string {
    const length = Number(this.expect(/[1-9]\d*/y)[0]);
    const name = this.peek(length);
    if (name.length < length) this.fail();
    this.at += length;
    return name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name;
  }

  until<Item>(end: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.eat(end)) items.push(read());
    return items;
  }

  /** Every cycle of the grammar passes through here. */
  nested<Result extends Piece>(read: () => Result): Result {
    if (++this.depth > MAX_DEPTH) this.fail();
    const piece = read();
    this.depth--;
    return this.charge(piece);
  }

  /** Builds one piece of others, and again for each element of a pack that they mention. */
  build(parts: readonly Piece[], join: (parts: readonly Piece[]) => Piece): Piece {
    const whole = this.charge(join(parts));
    const pack = parts
      .find((part) => part.pack)
      ?.pack?.map((_, index) =>
        this.charge(join(parts.map((part) => this.charge(part.pack?.[index] ?? part)))),
      );
    return pack ? { ...whole, pack } : whole;
  }

  fail(): never {
    throw new Unreadable();
  }

  private charge<Result extends Piece>(piece: Result): Result {
    this.characters += textOf(piece).length + CHARACTERS_PER_PIECE;
    return this.characters > MAX_CHARACTERS ? this.fail() : piece;
  }
}
