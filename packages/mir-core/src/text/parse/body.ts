/** Reads a function's body a line at a time. A line with an error is reported and left out. */
import type { Block, LiveIn, Successor } from "../../model/function.ts";
import { InstructionFlag, type Instruction } from "../../model/instruction.ts";
import { impliedSuccessors } from "../implied-successors.ts";
import {
  normaliseProbabilities,
  readBlockLabel,
  readLiveIns,
  readSuccessors,
  type BlockLabel,
} from "./block-header.ts";
import { Char, isLowerCase } from "./characters.ts";
import { Cursor } from "./cursor.ts";
import type { Span } from "./documents.ts";
import { InstructionReader } from "./instructions.ts";
import type { SharedOperands } from "./operands.ts";
import type { FunctionScope } from "./scope.ts";

interface OpenBlock {
  label: BlockLabel;
  readonly line: number;
  /** `undefined` unless the text lists them. */
  successors: Successor[] | undefined;
  readonly liveIns: LiveIn[];
  readonly instructions: Instruction[];
}

/** The id of a block whose label is missing or could not be read. */
const UNLABELLED = -1;

export function readBody(span: Span, scope: FunctionScope, shared: SharedOperands): readonly Block[] {
  return new BodyReader(span, scope, shared).read();
}

class BodyReader {
  private readonly cursor: Cursor;
  private readonly instructions: InstructionReader;
  private readonly blocks: OpenBlock[] = [];
  private block: OpenBlock | undefined;
  /** The offset of the `{` of the bundle that is open. */
  private bundleStart: number | undefined;

  constructor(
    private readonly span: Span,
    private readonly scope: FunctionScope,
    shared: SharedOperands,
  ) {
    this.cursor = new Cursor(scope.module.source.text, span.start);
    this.instructions = new InstructionReader(this.cursor, scope, shared);
  }

  read(): readonly Block[] {
    const { cursor, span } = this;
    const { source } = this.scope.module;
    let line = source.lineAt(span.start);
    for (let start = span.start; start < span.end; start = cursor.lineEnd() + 1, line++) {
      cursor.moveTo(start);
      try {
        while (!cursor.atLineEnd()) this.readItem(line);
      } catch (error) {
        source.recover(error, start);
        this.followBraces(start);
      }
    }
    source.noteLine(span.end, line);
    this.requireClosedBundle();
    return this.blocks.map((block, index) => this.finish(block, this.blocks.at(index + 1)));
  }

  private readItem(line: number): void {
    const { cursor } = this;
    const start = cursor.position;
    if (isLowerCase(cursor.code) && this.acceptHeader(line)) return;
    if (cursor.accept(Char.CloseBrace)) {
      if (this.bundleStart === undefined) throw cursor.error("this '}' closes no bundle", start);
      this.bundleStart = undefined;
      cursor.expectLineEnd();
      return;
    }
    const { instructions } = this.currentBlock(line);
    const flags = this.bundleStart === undefined ? 0 : InstructionFlag.InsideBundle;
    instructions.push(this.instructions.read(flags, line));
    if (cursor.at(Char.OpenBrace)) {
      if (this.bundleStart !== undefined) throw cursor.error("a bundle cannot hold another bundle");
      this.bundleStart = cursor.position;
      cursor.accept(Char.OpenBrace);
    } else if (!cursor.at(Char.CloseBrace)) {
      cursor.expectLineEnd();
    }
  }

  private acceptHeader(line: number): boolean {
    const { cursor, scope } = this;
    const start = cursor.position;
    if (cursor.acceptPrefix("bb.")) {
      this.requireClosedBundle();
      this.openBlock(line).label = readBlockLabel(cursor, scope, start);
      return true;
    }
    const isSuccessors = cursor.acceptWord("successors");
    if (!isSuccessors && !cursor.acceptWord("liveins")) return false;
    const block = this.currentBlock(line);
    if (block.instructions.length > 0) {
      throw cursor.errorFrom(
        start,
        `'${cursor.textFrom(start)}' comes after an instruction`,
        "put it under the block's label",
      );
    }
    if (isSuccessors) readSuccessors(cursor, scope, (block.successors ??= []));
    else readLiveIns(cursor, scope, block.liveIns);
    return true;
  }

  private currentBlock(line: number): OpenBlock {
    if (this.block) return this.block;
    this.scope.module.source.report(
      this.cursor.position,
      "this is not in any block",
      "start the body with 'bb.0:'",
    );
    return this.openBlock(line);
  }

  private openBlock(line: number): OpenBlock {
    this.block = { label: { id: UNLABELLED }, line, successors: undefined, liveIns: [], instructions: [] };
    this.blocks.push(this.block);
    return this.block;
  }

  private requireClosedBundle(): void {
    if (this.bundleStart === undefined) return;
    this.scope.module.source.report(
      this.bundleStart,
      "this bundle is never closed",
      "add a '}' after its last instruction",
    );
    this.bundleStart = undefined;
  }

  /** Keeps track of bundles across a line that could not be read, so that one mistake gives one error. */
  private followBraces(start: number): void {
    const text = this.cursor.text.slice(start, this.cursor.lineEnd()).trimEnd();
    if (text.endsWith("{")) this.bundleStart = start + text.length - 1;
    else if (text.endsWith("}")) this.bundleStart = undefined;
  }

  private finish(
    { label, line, successors, liveIns, instructions }: OpenBlock,
    next: OpenBlock | undefined,
  ): Block {
    const edges = successors
      ? normaliseProbabilities(successors)
      : impliedSuccessors(this.scope.target, instructions, next?.label.id).map((block) => ({
          block,
          probability: undefined,
        }));
    const { id, irBlock, attributes } = label;
    return { id, irBlock, attributes, successors: edges, liveIns, instructions, line };
  }
}
