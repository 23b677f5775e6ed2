import type { IrCallSite, IrValue } from "../model/code.ts";
import type { IrOpcode } from "../model/opcodes.ts";
import type { Operation } from "../model/operation.ts";
import type { TypeTable } from "../model/type-table.ts";
import type { IrType } from "../model/types.ts";
import type { AttributeList } from "./attributes.ts";
import type { BitRecord } from "./bitstream.ts";
import type { Tables } from "./tables.ts";
import type { Type } from "./types.ts";

/** Gives the numbers in an instruction's record their meaning. */
export abstract class Operands {
  /** The number of the next value that the body defines. */
  nextId = 0;

  constructor(
    readonly tables: Tables,
    readonly types: TypeTable,
  ) {}

  abstract start(opcode: IrOpcode, type: IrType): Operation;
  /** Without a type, the value must have been defined. */
  abstract valueAt(id: number, type?: IrType): IrValue;
  abstract metadataAt(id: number): IrValue;
  abstract typeOf(type: Type): IrType;
  abstract callSite(
    attributes: AttributeList,
    convention: number,
    argumentCount: number,
  ): IrCallSite | undefined;

  /** An operand counts back from the next value, in 32 bits. */
  id(distance: number): number {
    return (this.nextId - distance) >>> 0;
  }

  /** An operand whose type is known. */
  plain(record: BitRecord, type: IrType): IrValue {
    return this.valueAt(this.id(record.next()), type);
  }

  /** An operand that is followed by its type if it is defined later. */
  value(record: BitRecord): IrValue {
    const id = this.id(record.next());
    return this.valueAt(id, id < this.nextId ? undefined : this.type(record));
  }

  type(record: BitRecord): IrType {
    return this.typeOf(this.tables.types.at(record.next()));
  }
}
