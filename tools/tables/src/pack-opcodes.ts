/** Packs the opcodes of any target. */
import {
  NONE,
  OPCODE_FLAGS,
  OPERAND_TYPES,
  type PackedOpcodes,
} from "../../../packages/mir-core/src/tables/format.ts";
import { dictionaryIndices, packDictionary, Pool } from "./packing.ts";
import type { RawMachine, RawOpcode, RawOperand, RawSubtarget } from "./reader.ts";

/** What a target adds to its opcodes. Each function takes LLVM's number of the opcode. */
export interface OpcodeExtras {
  readonly operandNames: readonly string[];
  operandName(operand: RawOperand): string | undefined;
  /** Numbers that many opcodes share. */
  shapeNumbers(opcode: number): readonly number[];
  ownNumbers(opcode: number): readonly number[];
}

const NO_EXTRAS: OpcodeExtras = {
  operandNames: [],
  operandName: () => undefined,
  shapeNumbers: () => [],
  ownNumbers: () => [],
};

/** The bits of LLVM's `MCID::Flag`. */
const FLAG_BITS = {
  isGeneric: 0,
  isVariadic: 1,
  isPseudo: 3,
  isMeta: 4,
  isReturn: 5,
  isCall: 7,
  isBarrier: 8,
  isTerminator: 9,
  isBranch: 10,
  isIndirectBranch: 11,
  isMoveImmediate: 13,
  mayLoad: 19,
  mayStore: 20,
  hasSideEffects: 24,
  isRematerializable: 29,
  isConvergent: 36,
} as const;

/** LLVM's `MCOI::OperandType`. */
const LlvmType = {
  Immediate: 1,
  Register: 2,
  PcRelative: 4,
  FirstGeneric: 6,
  GenericImmediate: 12,
  FirstOfTarget: 13,
} as const;

export function hasBit(bits: string, bit: number): boolean {
  return ((BigInt(bits) >> BigInt(bit)) & 1n) === 1n;
}

function operandType({ type, class: classNumber }: RawOperand): (typeof OPERAND_TYPES)[number] {
  if (classNumber !== NONE) return type >= LlvmType.FirstOfTarget ? "source" : "register";
  if (type === LlvmType.PcRelative) return "block";
  if (type === LlvmType.Register) return "register";
  return type === LlvmType.Immediate || type >= LlvmType.GenericImmediate ? "immediate" : "any";
}

function typeIndex({ type }: RawOperand): number {
  return type >= LlvmType.FirstGeneric && type < LlvmType.GenericImmediate
    ? type - LlvmType.FirstGeneric
    : NONE;
}

function packFlags({ flags }: RawOpcode): number {
  return OPCODE_FLAGS.reduce(
    (all, flag, bit) => (hasBit(flags, FLAG_BITS[flag]) ? all | (1 << bit) : all),
    0,
  );
}

/** `modes` holds a subtarget in each hardware mode, indexed by that mode. */
export function packOpcodes(
  machine: RawMachine,
  modes: readonly RawSubtarget[],
  extras: OpcodeExtras = NO_EXTRAS,
): PackedOpcodes {
  const [shapes, operandLists, operands, registerLists] = [new Pool(), new Pool(), new Pool(), new Pool()];
  const classIndices = dictionaryIndices(machine.classes);
  const packOperand = (operand: RawOperand): number => {
    const classes = operand.byMode
      ? modes.map(({ modeClasses }) => modeClasses[operand.class])
      : [operand.class];
    return operands.addRow([
      extras.operandNames.indexOf(extras.operandName(operand) ?? ""),
      OPERAND_TYPES.indexOf(operandType(operand)),
      typeIndex(operand),
      operand.tiedTo,
      Number(operand.earlyClobber),
      ...classes.map((number) => (number === NONE ? NONE : classIndices[number])),
    ]);
  };
  const entries = machine.opcodes.map((opcode, number) => {
    const shape = shapes.addRow([
      opcode.defCount,
      packFlags(opcode),
      operandLists.addRow(opcode.operands.map(packOperand)),
      registerLists.addRow(opcode.implicitDefs),
      registerLists.addRow(opcode.implicitUses),
      ...extras.shapeNumbers(number),
    ]);
    return { name: opcode.name, row: [shape, ...extras.ownNumbers(number)] };
  });
  return {
    names: packDictionary(entries),
    shapes: shapes.list(),
    operandLists: operandLists.list(),
    operands: operands.list(),
    operandNames: extras.operandNames,
    registerLists: registerLists.list(),
  };
}
