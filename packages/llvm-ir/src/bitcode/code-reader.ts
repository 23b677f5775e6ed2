import type { IrOperandBundle, IrValue } from "../model/code.ts";
import type { Operation } from "../model/operation.ts";
import type { BitRecord, Visitor } from "./bitstream.ts";
import { entryOf } from "./errors.ts";
import { readInstruction } from "./instructions.ts";
import { Operands } from "./operands.ts";

const Code = {
  blockCount: 1,
  sameLocation: 33,
  location: 35,
  bundle: 55,
  addressUsers: 60,
  firstDebugRecord: 61,
  simpleValue: 64,
} as const;
const DEBUG_RECORDS = ["value", "declare", "assign", "value", "label", "declare_value"];
const METADATA_OPERAND = 0x80000000;

/** Walks the records of a function's block. An instruction's bundles come before it; its location and debug records, after. */
export abstract class CodeReader extends Operands implements Visitor {
  protected abstract addInstruction(operation: Operation): void;
  /** Without a record, it is the last location again. */
  protected abstract addLocation(record?: BitRecord): void;
  protected abstract addBundle(bundle: IrOperandBundle): void;
  /** The operands are in the text's order. */
  protected abstract addDebugRecord(keyword: string, operands: readonly IrValue[]): void;

  add(record: BitRecord): void {
    const { code } = record;
    if (code === Code.sameLocation) this.addLocation();
    else if (code === Code.location) this.addLocation(record);
    else if (code >= Code.firstDebugRecord && code < Code.firstDebugRecord + DEBUG_RECORDS.length)
      this.addDebugRecord(DEBUG_RECORDS[code - Code.firstDebugRecord], this.debugOperands(record));
    else if (code === Code.bundle) this.addBundle(this.bundle(record));
    else if (code !== Code.blockCount && code !== Code.addressUsers)
      this.addInstruction(readInstruction(record, this));
  }

  private bundle(record: BitRecord): IrOperandBundle {
    const tag = entryOf(this.tables.bundleTags, record.next(), "bundle tag");
    const operands = record.repeat(() => {
      if (record.operands[record.position] !== METADATA_OPERAND) return this.value(record);
      record.next();
      return this.metadataAt(this.id(record.next()));
    });
    return { tag, operands };
  }

  /** Bitcode has the location, the variable, the expression and then the value. Text has the value first and the location last. */
  private debugOperands(record: BitRecord): IrValue[] {
    const next = (): IrValue => this.metadataAt(record.next());
    const location = next();
    const variable = next();
    if (record.left === 0) return [variable, location];
    const expression = next();
    const value = record.code === Code.simpleValue ? this.value(record) : next();
    if (record.left === 0) return [value, variable, expression, location];
    // An assignment goes on with its id, its address's expression and its address.
    const id = next();
    const addressExpression = next();
    return [value, variable, expression, id, next(), addressExpression, location];
  }
}
