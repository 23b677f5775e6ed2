import type { Operation } from "../model/operation.ts";
import type { TypeTable } from "../model/type-table.ts";

/** What an opcode asks of an operation, whether that was read from text or from bitcode. */
export interface Rule {
  /** The bits of `IrFlag` that it may have. */
  readonly flags: number;
  /** Gives what is wrong with the operation, if anything. Sets the result's type where that follows from the operands. */
  readonly check: (operation: Operation, types: TypeTable) => string | undefined;
}
