import type { IrAttributed, IrBody, IrValue } from "../model/code.ts";
import type { IrConstant } from "../model/constants.ts";
import type { IrMetadataNode } from "../model/metadata.ts";
import type { IrSymbol } from "../model/module.ts";
import type { IrAttributes } from "../model/summary.ts";
import type { IrType } from "../model/types.ts";
import { quoteName } from "../names.ts";
import { Lexer, type Key } from "./lexer.ts";
import type { Source } from "./source.ts";
import { TypeTable, type NamedStruct } from "../model/type-table.ts";

/** How deep types, constants and metadata may nest. */
export const MAX_NESTING = 256;

/** All that a bracketed stretch is searched for: brackets, globals, and what may hide either. */
const LANDMARK = /[()[\]{}<>;/"@]/g;
const BODY_LANDMARK = /[{};/"@]/g;

/** What an outline of bitcode leaves out. */
export interface PackedParts {
  /** `undefined` for a function whose body is in the text. */
  read(name: string): IrBody | undefined;
  localNames(name: string): readonly string[];
  /** The nodes from `!0` up to this. */
  readonly nodeCount: number;
  nodeText(id: number): string;
  fillIn(outline: string): string;
}

/** What a module's parts share, some of which are read long after its top level. */
export class ModuleScope {
  readonly types = new TypeTable();
  readonly namedTypes = new Map<Key, IrType>();
  /** Structs that have been used and not yet defined, each with the offset of its first use. */
  readonly forwardTypes = new Map<Key, { readonly type: NamedStruct; readonly offset: number }>();
  readonly symbols = new Map<string, IrSymbol>();
  /** The offset of each global's first mention. */
  readonly mentions = new Map<string, number>();
  readonly addressTaken = new Set<string>();
  readonly groups = new Map<Key, Record<string, string | undefined>>();
  /** Lists of attributes by their text, so that equal lists are read once and shared. */
  readonly attributeLists = new Map<string, IrAttributed>();
  readonly functionAttributes = new Map<string, IrAttributes>();
  readonly numbers = new Map<IrType, Map<Key, IrConstant>>();
  /** For `Cursor.readRepeated`. */
  readonly vectorTypes = new Map<string, IrType>();
  readonly shuffleMasks = new Map<string, IrValue>();
  readonly expressions = new Map<string, IrMetadataNode>();
  /** Where each `!N` is defined. */
  readonly nodeOffsets = new Map<number, number>();
  readonly nodes = new Map<number, IrMetadataNode>();
  /** Nodes that the top level has used, each with the offset of its first use. */
  readonly forwardNodes = new Map<number, number>();
  /** Whether the top level has been read, so that a name that is unknown now is undefined. */
  isComplete = false;
  packed: PackedParts | undefined;

  constructor(
    readonly source: Source,
    /** Whether unknown attributes and undefined names are errors. */
    readonly isStrict: boolean,
  ) {}

  hasNode(id: number): boolean {
    return this.nodeOffsets.has(id) || id < (this.packed?.nodeCount ?? 0);
  }
}

/** A lexer that knows its module. */
export class Cursor extends Lexer {
  readonly types: TypeTable;
  private depth = 0;

  constructor(
    readonly scope: ModuleScope,
    offset: number,
    source = scope.source,
  ) {
    super(source, offset);
    this.types = scope.types;
  }

  enter(): void {
    if (++this.depth > MAX_NESTING)
      throw this.source.unsupported(`nesting more than ${MAX_NESTING} deep`, this.start);
  }

  leave(): void {
    this.depth--;
  }

  atBracket(): boolean {
    return this.token === "(" || this.token === "[" || this.token === "{" || this.token === "<";
  }

  /** Gives what `read` does. If that ends at the next `closer`, the same text is not read again. */
  readRepeated<Result>(known: Map<string, Result>, closer: string, read: (cursor: Cursor) => Result): Result {
    const end = this.text.indexOf(closer, this.start) + 1;
    const text = this.text.slice(this.start, end);
    const earlier = known.get(text);
    if (earlier) {
      this.seek(end);
      return earlier;
    }
    const result = read(this);
    if (this.previousEnd === end) known.set(text, result);
    return result;
  }

  /** Passes from an opening bracket to beyond its match. The globals between are added to `references`. */
  skipBrackets(references?: Set<string>): void {
    this.skipToMatch(LANDMARK, references);
  }

  /** The same for a function's body, where only braces need counting. */
  skipBody(references: Set<string>): void {
    this.skipToMatch(BODY_LANDMARK, references);
  }

  /** Notes the global that is the current token. One that is followed by arguments is being called. */
  noteGlobal(references?: Set<string>): void {
    const { scope } = this;
    const name = String(this.key);
    references?.add(name);
    if (!scope.mentions.has(name)) scope.mentions.set(name, this.start);
    if (this.text[this.skipBlanks(this.end)] !== "(") scope.addressTaken.add(name);
  }

  private skipToMatch(landmarks: RegExp, references: Set<string> | undefined): void {
    const { text, start, token } = this;
    let depth = 0;
    let position = start;
    do {
      landmarks.lastIndex = position;
      if (!landmarks.test(text)) throw this.error(`this '${token}' is never closed`, start);
      position = landmarks.lastIndex;
      const mark = text[position - 1];
      if (mark === ";" || mark === "/") position = Math.max(position, this.skipBlanks(position - 1));
      else if (mark === '"' || mark === "@") {
        this.seek(position - 1);
        if (mark === "@") this.noteGlobal(references);
        position = this.end;
      } else depth += "([{<".includes(mark) ? 1 : -1;
    } while (depth > 0);
    this.seek(position);
  }
}

/** A name or a number as it is written after its sigil. */
export function spell(sigil: string, key: Key): string {
  return sigil + (typeof key === "number" ? String(key) : quoteName(key));
}
