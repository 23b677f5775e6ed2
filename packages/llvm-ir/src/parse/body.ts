/** Reads a function's body. */
import { didYouMean } from "@wavesmith/diagnostics";
import { checkBody, type DraftBlock } from "../check/body.ts";
import { returnFault, ruleOf } from "../check/instructions.ts";
import type { IrArgument, IrBody, IrDebugRecord, IrInstruction } from "../model/code.ts";
import type { IrMetadataNode } from "../model/metadata.ts";
import { IrFlag, type IrOpcode } from "../model/opcodes.ts";
import { isTerminator, Operation } from "../model/operation.ts";
import type { IrType } from "../model/types.ts";
import { readCall, readDebugRecord } from "./calls.ts";
import { COMPUTATIONS, readComputation } from "./computations.ts";
import * as control from "./control-instructions.ts";
import type { Cursor } from "./cursor.ts";
import type { Key } from "./lexer.ts";
import { Locals } from "./locals.ts";
import * as memory from "./memory-instructions.ts";
import { readAttachment, readNode } from "./metadata.ts";
import { readFlags } from "./operands.ts";

interface Statement {
  readonly opcode: IrOpcode;
  readonly read: ((locals: Locals, operation: Operation) => void) | undefined;
}

function row(opcode: IrOpcode, read?: Statement["read"]): [string, Statement] {
  return [opcode, { opcode, read }];
}

/** The instructions that are neither computations nor calls. */
const STATEMENTS = new Map([
  row("alloca", memory.readAlloca),
  row("load", memory.readAccess),
  row("store", memory.readAccess),
  row("fence", memory.readFence),
  row("cmpxchg", memory.readCompareExchange),
  row("atomicrmw", memory.readAtomicUpdate),
  row("phi", control.readPhi),
  row("va_arg", control.readVariadicArgument),
  row("landingpad", control.readLandingPad),
  row("catchpad", control.readPad),
  row("cleanuppad", control.readPad),
  row("ret", control.readReturn),
  row("br", control.readBranch),
  row("switch", control.readSwitch),
  row("indirectbr", control.readIndirectBranch),
  row("invoke", control.readBranchingCall),
  row("callbr", control.readBranchingCall),
  row("resume", control.readResume),
  row("catchswitch", control.readCatchSwitch),
  row("catchret", control.readCatchReturn),
  row("cleanupret", control.readCleanupReturn),
  row("unreachable"),
]);

/** A parameter, with the name or number that the text gives it. */
export interface NamedArgument {
  readonly value: IrArgument;
  readonly key: Key | undefined;
  readonly offset: number;
}

/** Reads and checks the body whose `{` is the current token. */
export function readBody(cursor: Cursor, parameters: readonly NamedArgument[], resultType: IrType): IrBody {
  return new BodyReader(cursor, resultType).read(parameters);
}

class BodyReader {
  private readonly locals: Locals;
  private readonly blocks: DraftBlock[] = [];
  private valueCount = 0;
  /** The debug records that wait for the next instruction. */
  private records: IrDebugRecord[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly resultType: IrType,
  ) {
    this.locals = new Locals(cursor);
  }

  read(parameters: readonly NamedArgument[]): IrBody {
    const { cursor, locals, blocks } = this;
    for (const { key, value, offset } of parameters) locals.defineValue(key, value, offset);
    this.valueCount = parameters.length;
    cursor.expect("{");
    if (cursor.at("}")) throw cursor.error("a function's body needs a block");
    while (!cursor.at("}") && !cursor.word.startsWith("uselistorder")) this.readBlock();
    locals.resolve();
    return { blocks, order: checkBody(blocks), valueCount: this.valueCount };
  }

  private readBlock(): void {
    const { cursor, locals } = this;
    const { start } = cursor;
    const index = this.blocks.length;
    const name = locals.defineBlock(
      cursor.at("label") ? cursor.takeKey("label", "a label") : undefined,
      index,
      start,
    );
    const instructions: IrInstruction[] = [];
    do {
      if (cursor.token === "label" || cursor.token === "}") {
        throw cursor.error(
          `the block %${name} has no terminator`,
          cursor.previousEnd - 1,
          "end it with 'ret', 'br', 'switch' or 'unreachable'",
        );
      }
      if (cursor.token === "#") this.records.push(readDebugRecord(locals));
      else this.readInstruction(instructions);
      locals.standIns.endStatement();
    } while (!isTerminator(instructions.at(-1)));
    const successors = instructions[instructions.length - 1].targets;
    this.blocks.push({ index, name, instructions, successors, predecessors: [] });
  }

  private readInstruction(instructions: IrInstruction[]): void {
    const { cursor, locals } = this;
    const { start, source } = cursor;
    const key = cursor.token === "%" ? cursor.key : undefined;
    if (key !== undefined) {
      cursor.next();
      cursor.expect("=");
    }
    const operation = this.readOperation();
    if (!operation) return;
    if (cursor.token === ",") readAttachments(cursor, operation);
    operation.id = this.valueCount++;
    operation.block = this.blocks.length;
    operation.line = source.lineOf(start);
    operation.column = source.columnOf(start);
    if (typeof key === "string") operation.name = key;
    if (this.records.length > 0) {
      operation.debugRecords = this.records;
      this.records = [];
    }
    locals.standIns.track(operation.operands);
    if (operation.type.kind !== "void") locals.defineValue(key, operation, start);
    else if (key !== undefined) throw cursor.error("this instruction gives no value to name", start);
    instructions.push(operation);
  }

  /** Gives nothing for a call that is really a debug record. */
  private readOperation(): Operation | undefined {
    const { cursor, locals } = this;
    const computation = COMPUTATIONS.get(cursor.word);
    if (computation) return readComputation(locals, computation, false);
    const { start, types } = cursor;
    const statement = STATEMENTS.get(cursor.word);
    const operation = statement ? this.readStatement(statement) : this.readPlainCall();
    if (!operation) return undefined;
    const fault =
      operation.opcode === "ret"
        ? returnFault(operation, this.resultType, types)
        : ruleOf(operation.opcode).check(operation, types);
    if (fault !== undefined) throw cursor.error(fault, start);
    return operation;
  }

  private readStatement(statement: Statement): Operation {
    const { cursor, locals } = this;
    const operation = new Operation(statement.opcode, cursor.types.void);
    cursor.next();
    statement.read?.(locals, operation);
    return operation;
  }

  private readPlainCall(): Operation | undefined {
    const { cursor } = this;
    const operation = new Operation("call", cursor.types.void);
    operation.flags = readFlags(cursor, IrFlag.tail | IrFlag.musttail | IrFlag.notail);
    if (!cursor.acceptWord("call")) {
      const hint = didYouMean(cursor.word, ["call", ...COMPUTATIONS.keys(), ...STATEMENTS.keys()]);
      throw cursor.error(
        cursor.at("word") ? `'${cursor.word}' is not an instruction` : "expected an instruction",
        cursor.start,
        hint,
      );
    }
    const record = readCall(this.locals, operation);
    if (!record) return operation;
    readAttachments(cursor, operation);
    this.records.push({ ...record, location: operation.debugLocation });
    return undefined;
  }
}

function readAttachments(cursor: Cursor, operation: Operation): void {
  let attachments: Map<string, IrMetadataNode> | undefined;
  while (cursor.accept(",")) {
    if (cursor.key === "dbg" && cursor.accept("!")) operation.debugLocation = readNode(cursor);
    else readAttachment(cursor, (attachments ??= new Map<string, IrMetadataNode>()));
  }
  if (attachments) operation.metadata = attachments;
}
