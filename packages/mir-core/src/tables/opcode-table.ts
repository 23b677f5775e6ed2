/** Decodes opcodes from packed tables. A target adds what is its own, and interns the result. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Opcode, OperandDescription } from "../model/opcode.ts";
import { Dictionary } from "./dictionary.ts";
import { NONE, OPCODE_FLAGS, OPERAND_TYPES, readRow, type PackedOpcodes } from "./format.ts";
import type { RegisterTable } from "./register-table.ts";

/** An opcode, with the numbers that the target's generator stored beside it. */
export interface DecodedOpcode {
  readonly opcode: Opcode;
  /** Its place in the order of names. */
  readonly index: number;
  readonly ownNumbers: readonly number[];
  readonly shapeNumbers: readonly number[];
}

/** The opcodes of a target in one hardware mode, which picks the classes of some operands. */
export class OpcodeTable {
  readonly #packed: PackedOpcodes;
  readonly #registers: RegisterTable;
  readonly #mode: number;
  readonly #names: Dictionary;
  readonly #operands = new Map<number, OperandDescription>();

  constructor(packed: PackedOpcodes, registers: RegisterTable, mode: number) {
    this.#packed = packed;
    this.#registers = registers;
    this.#mode = mode;
    this.#names = new Dictionary(packed.names);
  }

  names(): Iterable<string> {
    return this.#names.names();
  }

  nameAt(index: number): string {
    return this.#names.name(index);
  }

  decode(name: string): DecodedOpcode | undefined {
    const index = this.#names.indexOf(name);
    if (index === NONE) return undefined;
    const [shape, ...ownNumbers] = this.#names.row(index);
    const [defCount, flags, operands, defs, uses, ...shapeNumbers] = readRow(this.#packed.shapes[shape]);
    const flag = (which: (typeof OPCODE_FLAGS)[number]): boolean =>
      (flags & (1 << OPCODE_FLAGS.indexOf(which))) !== 0;
    const opcode: Opcode = {
      name: internalized(this.#names.name(index)),
      defCount,
      operands: Array.from(readRow(this.#packed.operandLists[operands]), (each) => this.#operand(each)),
      implicitDefs: this.#registerList(defs),
      implicitUses: this.#registerList(uses),
      isVariadic: flag("isVariadic"),
      isTerminator: flag("isTerminator"),
      isBranch: flag("isBranch"),
      isIndirectBranch: flag("isIndirectBranch"),
      isBarrier: flag("isBarrier"),
      isCall: flag("isCall"),
      isReturn: flag("isReturn"),
      isMeta: flag("isMeta"),
      isGeneric: flag("isGeneric"),
      isMoveImmediate: flag("isMoveImmediate"),
      isRematerializable: flag("isRematerializable"),
      isConvergent: flag("isConvergent"),
      mayLoad: flag("mayLoad"),
      mayStore: flag("mayStore"),
      hasSideEffects: flag("hasSideEffects"),
    };
    return { opcode, index, ownNumbers, shapeNumbers };
  }

  #operand(index: number): OperandDescription {
    let operand = this.#operands.get(index);
    if (operand) return operand;
    const [name, type, typeIndex, tiedTo, earlyClobber, ...classes] = readRow(this.#packed.operands[index]);
    operand = Object.freeze({
      name: name === NONE ? undefined : this.#packed.operandNames[name],
      type: OPERAND_TYPES[type],
      class: this.#registers.classNumbered(classes[classes.length > 1 ? this.#mode : 0]),
      typeIndex: typeIndex === NONE ? undefined : typeIndex,
      tiedTo,
      earlyClobber: earlyClobber === 1,
    });
    this.#operands.set(index, operand);
    return operand;
  }

  #registerList(index: number): PhysicalRegister[] {
    return readRow(this.#packed.registerLists[index]).flatMap(
      (number) => this.#registers.registerNumbered(number) ?? [],
    );
  }
}

/**
 * The engine's one shared copy of a string, which is what a property key is. Comparing it with a
 * literal, or looking it up in a map, then compares two pointers.
 */
function internalized(text: string): string {
  return Object.keys({ [text]: true })[0];
}
