/**
 * The first walk over a function's block, which keeps no instruction. It gathers what the top level needs: the function's
 * own metadata and locations, which are numbered for the whole module, its number of lines, and what it mentions.
 */
import type { IrOperandBundle, IrValue } from "../model/code.ts";
import type { IrOpcode } from "../model/opcodes.ts";
import { isTerminator, Operation } from "../model/operation.ts";
import type { TypeTable } from "../model/type-table.ts";
import type { IrType } from "../model/types.ts";
import { quoteString } from "../names.ts";
import type { BitRecord, Block } from "./bitstream.ts";
import { CodeReader } from "./code-reader.ts";
import { damaged } from "./errors.ts";
import { isPlainValue } from "./instructions.ts";
import type { MetadataIds } from "./metadata-ids.ts";
import { spelledName } from "./spelling.ts";
import { BlockId, type Tables } from "./tables.ts";
import type { Type } from "./types.ts";
import type { Value } from "./values.ts";

const BLOCK_NAME = 2;

export interface SurveyedBody {
  readonly block: Block;
  readonly lineCount: number;
  /** As text has them: the globals that it calls or names, its scopes, and `unreachable`. */
  readonly mentions: ReadonlySet<string>;
  /** The function's own attachments, as text. */
  readonly ownAttachments: string;
  /** Each is an instruction's number, and then pairs of a kind and a node. */
  readonly attachments: readonly (readonly number[])[];
  /** They are numbered on from the parameters. */
  readonly constants: readonly (Value | undefined)[];
  readonly metadata: MetadataIds;
  /** The N of `!N` for each record of a location. */
  readonly locations: readonly number[];
  /** As text spells them, by number. */
  readonly valueNames: ReadonlyMap<number, string>;
  readonly blockNames: ReadonlyMap<number, string>;
}

/** It leaves the tables as it found them, but for the nodes that it has numbered. */
export function surveyBody(
  tables: Tables,
  types: TypeTable,
  block: Block,
  parameterCount: number,
): SurveyedBody {
  return new Surveyor(tables, types).survey(block, parameterCount);
}

/** Tells only `void` from other types, and only the constants that name a global from other values. */
class Surveyor extends CodeReader {
  private readonly anyValue: IrValue = { kind: "poison", type: this.types.boolean };
  private readonly operation = new Operation("ret", this.types.void);
  private readonly ids = this.tables.metadata.ids.forFunction();
  private readonly mentions = new Set<string>();
  /** Those of the mentions, so that their text is made once. */
  private readonly callees = new Set<string>();
  private readonly attachments: number[][] = [];
  private readonly locations: number[] = [];
  private readonly valueNames = new Map<number, string>();
  private readonly blockNames = new Map<number, string>();
  private ownAttachments = "";
  private lineCount = 0;
  private isBlockOpen = false;
  /** Since the last instruction. */
  private hasSeenGlobal = false;

  survey(block: Block, parameterCount: number): SurveyedBody {
    const { values } = this.tables.values;
    const valueCount = values.length;
    for (let index = 0; index < parameterCount; index++) values.push(undefined);
    this.nextId = values.length;
    this.tables.stream.walk(block, this);
    if (this.isBlockOpen || this.lineCount === 0) throw damaged("the last block has no terminator");
    const { lineCount, mentions, ownAttachments, attachments, locations, valueNames, blockNames } = this;
    const constants = values.splice(valueCount).slice(parameterCount);
    return {
      block,
      lineCount,
      mentions,
      ownAttachments,
      attachments,
      constants,
      metadata: this.ids,
      locations,
      valueNames,
      blockNames,
    };
  }

  /** Most records need not be taken apart, since none of their numbers could lead to a global. */
  override add(record: BitRecord): void {
    if (this.isBlockOpen && isPlainValue(record) && !this.mayNameGlobal(record)) {
      this.nextId++;
      this.lineCount++;
    } else super.add(record);
  }

  enter(block: Block): void {
    const { stream, values, metadata } = this.tables;
    if (block.id === BlockId.constants) {
      if (this.lineCount > 0) throw damaged("constants come after an instruction");
      values.addConstants(stream.read(block).records);
      this.nextId = values.values.length;
    } else if (block.id === BlockId.metadata) metadata.addBlock(stream.read(block).records, this.ids);
    else if (block.id === BlockId.names) {
      stream.walk(block, {
        add: (record) => {
          const names = record.code === BLOCK_NAME ? this.blockNames : this.valueNames;
          names.set(record.next(), spelledName(record.take()));
        },
      });
    } else if (block.id === BlockId.attachments) {
      stream.walk(block, {
        add: (record) => {
          if (record.left % 2 === 0) this.ownAttachments = metadata.attachments(record, this.ids, " ");
          else this.attachments.push(record.take());
        },
      });
    }
  }

  start(opcode: IrOpcode, type: IrType): Operation {
    const { operation } = this;
    operation.opcode = opcode;
    operation.type = type;
    operation.atomicity = undefined;
    return operation;
  }

  valueAt(id: number): IrValue {
    const { values } = this.tables.values;
    const value = id < values.length ? values[id] : undefined;
    if (!value?.namesGlobal) return this.anyValue;
    this.hasSeenGlobal = true;
    return { kind: "opaque", type: this.anyValue.type, keyword: value.text };
  }

  metadataAt(id: number): IrValue {
    const { values } = this.ids.at(id);
    if (values) for (const value of values) this.mention(this.valueAt(value.id));
    return this.anyValue;
  }

  typeOf({ text }: Type): IrType {
    return text === "void" ? this.types.void : this.anyValue.type;
  }

  callSite(): undefined {
    return undefined;
  }

  protected addInstruction(operation: Operation): void {
    const { opcode, operands, atomicity } = operation;
    let count = this.hasSeenGlobal ? operands.length : 0;
    this.hasSeenGlobal = false;
    if (opcode === "call" && count > 0) this.mentionCallee(operands[--count]);
    for (let index = 0; index < count; index++) this.mention(operands[index]);
    if (atomicity?.scope) this.mentions.add(`syncscope(${quoteString(atomicity.scope)})`);
    if (opcode === "unreachable") this.mentions.add(opcode);
    this.lineCount += this.isBlockOpen ? 1 : 2;
    const hasResult = operation.type !== this.types.void;
    if (hasResult) this.nextId++;
    this.isBlockOpen = hasResult || !isTerminator(operation);
  }

  protected addLocation(record?: BitRecord): void {
    if (record) this.locations.push(this.tables.metadata.location(record, this.ids));
  }

  protected addBundle({ operands }: IrOperandBundle): void {
    for (const operand of operands) this.mention(operand);
  }

  protected addDebugRecord(_: string, operands: readonly IrValue[]): void {
    this.mention(operands[0]);
    this.lineCount++;
  }

  private mayNameGlobal({ operands, count }: BitRecord): boolean {
    const { values } = this.tables.values;
    for (let index = 0; index < count; index++) {
      const id = this.id(operands[index]);
      if (id < values.length && values[id]?.namesGlobal) return true;
    }
    return false;
  }

  private mention(value: IrValue): void {
    if (value.kind === "opaque") this.mentions.add(value.keyword);
  }

  private mentionCallee(value: IrValue): void {
    if (value.kind !== "opaque" || this.callees.has(value.keyword)) return;
    this.callees.add(value.keyword);
    this.mentions.add(`${value.keyword}()`);
  }
}
