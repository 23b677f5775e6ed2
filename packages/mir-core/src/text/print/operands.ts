/** Prints operands other than registers. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type {
  CallFrameOperand,
  NoRegisterOperand,
  Operand,
  RegisterMask,
  RegisterOperand,
  StackOperand,
} from "../../model/operand.ts";
import type { Target } from "../../model/target.ts";
import { plainRegisters } from "../register-names.ts";
import {
  printFloat,
  printGlobal,
  printHex,
  printIrLocal,
  printLabel,
  printOffset,
  printPartMask,
  printSymbol,
} from "./values.ts";

type OtherOperand = Exclude<Operand, RegisterOperand | NoRegisterOperand>;

export function printOtherOperand(
  operand: OtherOperand,
  target: Target,
  printSlot: (slot: StackOperand) => string,
): string {
  const text = operand.kind === "stack" ? printSlot(operand) : printUnflagged(operand, target);
  const flags = "targetFlags" in operand ? operand.targetFlags : undefined;
  return flags && flags.length > 0 ? `target-flags(${flags.join(", ")}) ${text}` : text;
}

function printUnflagged(operand: Exclude<OtherOperand, StackOperand>, target: Target): string {
  switch (operand.kind) {
    case "immediate":
      return String(operand.value);
    case "block":
      return `%bb.${operand.block}`;
    case "global":
    case "external":
      return printSymbol(operand) + printOffset(operand.offset);
    case "register-mask":
      return operand.mask.name ?? printCustomMask(operand.mask, target);
    case "part":
      return `%subreg.${operand.part.name}`;
    case "typed-immediate":
      return `i${operand.bits} ${String(operand.bits === 1 ? operand.value !== 0n : operand.value)}`;
    case "float":
      return printFloat(operand);
    case "constant":
      return `%const.${operand.entry}${printOffset(operand.offset)}`;
    case "jump-table":
      return `%jump-table.${operand.entry}`;
    case "target-index":
      return `target-index(${operand.name})${printOffset(operand.offset)}`;
    case "mc-symbol":
      return printLabel(operand.name) + printOffset(operand.offset);
    case "block-address":
      return `blockaddress(${printGlobal(operand.function)}, %ir-block.${printIrLocal(operand.block)})${printOffset(operand.offset)}`;
    case "live-out":
      return `liveout(${printRegisters(operand.registers, ", ")})`;
    case "metadata":
      return operand.node;
    case "call-frame":
      return printCallFrame(operand);
    case "intrinsic":
      return `intrinsic(@${operand.name})`;
    case "predicate":
      return `${operand.domain}pred(${operand.predicate})`;
    case "shuffle-mask":
      return `shufflemask(${operand.elements.map((each) => each ?? "undef").join(", ")})`;
    case "debug-reference":
      return `dbg-instr-ref(${operand.instruction}, ${operand.operand})`;
    case "part-mask":
      return `lanemask(${printPartMask(operand.mask)})`;
  }
}

function printRegisters(registers: readonly PhysicalRegister[], separator: string): string {
  return registers.map(({ name }) => `$${name}`).join(separator);
}

const customMasks = new WeakMap<RegisterMask, string>();

/**
 * A mask that a pass made names plain registers and their halves. llc would also list every tuple
 * of them, which takes a megabyte a call and tells its later passes nothing more.
 */
function printCustomMask(mask: RegisterMask, { registers }: Target): string {
  let text = customMasks.get(mask);
  if (text === undefined) {
    const listed = mask.listed ?? [...plainRegisters(registers, mask.preserved)];
    customMasks.set(mask, (text = `CustomRegMask(${printRegisters(listed, ",")})`));
  }
  return text;
}

function printCallFrame({ directive, arguments: values }: CallFrameOperand): string {
  const printNumber = (value: number): string =>
    directive === "escape" ? `0x${printHex(value, 2)}` : String(value);
  const printed = values.map((each) => (typeof each === "number" ? printNumber(each) : `$${each.name}`));
  return `${directive} ${printed.join(", ")}`.trimEnd();
}
