/** The second walk over a function's block, which makes its model. Each instruction gets the line that it has in the text. */
import { invalid } from "@wavesmith/diagnostics";
import { checkBody, type DraftBlock } from "../check/body.ts";
import { returnFault, ruleOf } from "../check/instructions.ts";
import { withItem } from "../graph/lists.ts";
import type {
  IrBody,
  IrCallSite,
  IrDebugRecord,
  IrMetadataValue,
  IrOperandBundle,
  IrValue,
} from "../model/code.ts";
import { DEBUG_INTRINSIC, DEBUG_RECORD_KINDS } from "../model/debug-records.ts";
import type { IrMetadata, IrMetadataNode } from "../model/metadata.ts";
import type { ParsedFunction } from "../model/module.ts";
import type { IrOpcode } from "../model/opcodes.ts";
import { isTerminator, NONE, Operation } from "../model/operation.ts";
import { StandIns } from "../model/stand-ins.ts";
import type { IrType } from "../model/types.ts";
import type { AttributeList } from "./attributes.ts";
import type { BitRecord } from "./bitstream.ts";
import { CodeReader } from "./code-reader.ts";
import { damaged, entryOf } from "./errors.ts";
import type { ModelTables } from "./model-tables.ts";
import { plainName } from "./spelling.ts";
import type { SurveyedBody } from "./survey.ts";
import type { Type } from "./types.ts";

const INSTRUCTION_COLUMN = 3;

/** Metadata that stands for one value; or for a `DIArgList`, and then its `metadata` is an empty one. */
export interface DescribedValues extends IrMetadataValue {
  readonly values: readonly IrValue[];
}

/** A debug record with all its operands, some of which the model leaves out. */
export interface WrittenRecord {
  readonly keyword: string;
  readonly operands: readonly IrValue[];
}

type DraftRecord = { -readonly [Field in keyof IrDebugRecord]: IrDebugRecord[Field] };

export class BodyReader extends CodeReader {
  /** The instructions, with the calls of debug intrinsics among them. */
  readonly statements: Operation[] = [];
  private readonly blocks: DraftBlock[] = [];
  /** The function's own, by number: its parameters, its constants as they are used, and its results. */
  private readonly values: (IrValue | undefined)[];
  private readonly firstId = this.tables.values.values.length;
  private readonly standIns = new StandIns<number>();
  /** Those of the block that is open. */
  private instructions: Operation[] | undefined;
  private blockName = "";
  private readonly bundles: IrOperandBundle[] = [];
  /** Records from calls of intrinsics, which wait for the next instruction. */
  private readonly waiting: DraftRecord[] = [];
  private location: IrMetadataNode | undefined;
  private locationCount = 0;
  private lastTarget = 0;
  private valueCount: number;
  private unnamedCount: number;
  private line: number;

  constructor(
    private readonly model: ModelTables,
    private readonly fn: ParsedFunction,
    private readonly body: SurveyedBody,
    /** Gets the records that stand before each instruction. */
    private readonly written?: Map<Operation, WrittenRecord[]>,
  ) {
    super(model.tables, model.types);
    this.values = [...fn.arguments, ...body.constants.map(() => undefined)];
    this.nextId = this.firstId + this.values.length;
    this.valueCount = fn.arguments.length;
    this.unnamedCount = fn.arguments.filter(({ name }) => name === undefined).length;
    this.line = fn.location.line;
  }

  read(): IrBody {
    const { blocks, body } = this;
    this.tables.stream.walk(body.block, this);
    if (this.instructions || blocks.length === 0) throw damaged("the last block has no terminator");
    this.standIns.resolve((id, type) => withType(entryOf(this.values, id - this.firstId, "value"), type));
    if (this.lastTarget >= blocks.length) throw damaged(`there is no block ${this.lastTarget}`);
    for (const record of body.attachments) this.attach(record);
    return { blocks, order: checkBody(blocks), valueCount: this.valueCount };
  }

  start(opcode: IrOpcode, type: IrType): Operation {
    return new Operation(opcode, type);
  }

  valueAt(id: number, type?: IrType): IrValue {
    if (id >= this.nextId) {
      if (!type) throw damaged(`there is no value ${id}`);
      return this.standIns.add(type, id);
    }
    const index = id - this.firstId;
    const value =
      index < 0
        ? this.model.moduleValue(id)
        : (this.values[index] ??= this.model.value(
            entryOf(this.body.constants, index - this.fn.arguments.length, "value"),
          ));
    return type ? withType(value, type) : value;
  }

  metadataAt(id: number): IrMetadataValue | DescribedValues {
    const entry = this.body.metadata.at(id);
    if (!entry.values) return this.model.metadata(entry.text);
    const values = entry.values.map(({ id, type }) => this.valueAt(id, this.typeOf(type)));
    this.standIns.track(values);
    return {
      kind: "metadata",
      type: this.types.metadata,
      metadata: entry.isList ? this.model.metadata(entry.text).metadata : undefined,
      values,
    };
  }

  typeOf(type: Type): IrType {
    return this.model.type(type);
  }

  callSite(attributes: AttributeList, convention: number, argumentCount: number): IrCallSite {
    const site = this.model.callSite(attributes, convention, argumentCount);
    return this.bundles.length > 0 ? { ...site, bundles: this.bundles.splice(0) } : site;
  }

  protected addInstruction(operation: Operation): void {
    const { types, standIns } = this;
    const { opcode } = operation;
    const fault =
      opcode === "ret"
        ? returnFault(operation, this.fn.type.result, types)
        : ruleOf(opcode).check(operation, types);
    if (fault !== undefined) throw invalid({ message: fault });
    standIns.track(operation.operands);
    standIns.endStatement();
    if (operation.targets !== NONE)
      for (const target of operation.targets) this.lastTarget = Math.max(this.lastTarget, target);
    const instructions = this.instructions ?? this.openBlock();
    operation.block = this.blocks.length;
    operation.line = ++this.line;
    operation.column = INSTRUCTION_COLUMN;
    this.statements.push(operation);
    if (opcode === "call" && this.addIntrinsicRecord(operation)) return;
    operation.id = this.valueCount++;
    if (this.waiting.length > 0) operation.debugRecords = this.waiting.splice(0);
    instructions.push(operation);
    if (operation.type !== types.void) this.define(operation);
    else if (isTerminator(operation)) this.closeBlock(instructions, operation);
  }

  protected addLocation(record?: BitRecord): void {
    if (record) this.location = this.model.node(this.body.locations[this.locationCount++]);
    this.lastStatement().debugLocation = this.location;
    if (this.waiting.length > 0) this.waiting[this.waiting.length - 1].location = this.location;
  }

  protected addBundle(bundle: IrOperandBundle): void {
    this.standIns.track(bundle.operands);
    this.bundles.push(bundle);
  }

  protected addDebugRecord(keyword: string, operands: readonly IrValue[]): void {
    const { standIns, written } = this;
    const operation = this.lastStatement();
    const record = debugRecord(keyword, operands);
    record.location = nodeIn(operands.at(-1));
    standIns.track(operands);
    standIns.track(record.values);
    standIns.endStatement();
    // The list is still ours: the body has not been handed out.
    operation.debugRecords = withItem(operation.debugRecords as IrDebugRecord[], record);
    operation.line = ++this.line;
    written?.set(operation, withItem(written.get(operation) ?? [], { keyword, operands }));
  }

  private addIntrinsicRecord({ operands }: Operation): boolean {
    const callee = operands[operands.length - 1];
    if (callee.kind !== "global" || !callee.name.startsWith(DEBUG_INTRINSIC)) return false;
    this.waiting.push(debugRecord(callee.name.slice(DEBUG_INTRINSIC.length), operands));
    return true;
  }

  private lastStatement(): Operation {
    return entryOf(this.statements, this.statements.length - 1, "instruction");
  }

  private openBlock(): Operation[] {
    const label = this.body.blockNames.get(this.blocks.length);
    this.blockName = label === undefined ? String(this.unnamedCount++) : plainName(label);
    this.line++;
    return (this.instructions = []);
  }

  private closeBlock(instructions: readonly Operation[], { block: index, targets }: Operation): void {
    this.blocks.push({ index, name: this.blockName, instructions, successors: targets, predecessors: [] });
    this.instructions = undefined;
  }

  private define(operation: Operation): void {
    const name = this.body.valueNames.get(this.nextId++);
    if (name === undefined) this.unnamedCount++;
    else operation.name = plainName(name);
    this.values.push(operation);
  }

  private attach(record: readonly number[]): void {
    const attachments = new Map<string, IrMetadataNode>();
    for (let index = 1; index < record.length; index += 2) {
      const node = nodeIn(this.metadataAt(record[index + 1]));
      if (!node) throw damaged("an attachment is no node");
      attachments.set(this.tables.metadata.kind(record[index]), node);
    }
    entryOf(this.statements, record[0], "instruction").metadata = attachments;
  }
}

function withType(value: IrValue, type: IrType): IrValue {
  if (value.type !== type)
    throw invalid({ message: `an operand is '${value.type.text}', not '${type.text}'` });
  return value;
}

function nodeIn(value: IrValue | undefined): IrMetadataNode | undefined {
  const metadata: IrMetadata = value?.kind === "metadata" ? value.metadata : undefined;
  return metadata?.kind === "node" ? metadata : undefined;
}

export function isDescribed(value: IrValue): value is DescribedValues {
  return value.kind === "metadata" && "values" in value;
}

function debugRecord(keyword: string, operands: readonly IrValue[]): DraftRecord {
  const kind = DEBUG_RECORD_KINDS.get(keyword);
  if (!kind) throw damaged(`'${keyword}' is no kind of debug record`);
  const [first] = operands;
  if (kind === "label")
    return { kind, values: NONE, variable: nodeIn(first), expression: undefined, location: undefined };
  const values = first.kind !== "metadata" ? [first] : isDescribed(first) ? first.values : NONE;
  return {
    kind,
    values,
    variable: nodeIn(operands.at(1)),
    expression: nodeIn(operands.at(2)),
    location: undefined,
  };
}
