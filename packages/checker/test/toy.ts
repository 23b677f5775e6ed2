/** A machine with eight registers, one thread and a stack that grows down: all that the checker needs of a target. */
import {
  NOT_TIED,
  RegisterFlag,
  immediate,
  instruction,
  physical,
  stackSlot,
  virtual,
} from "@wavesmith/mir-core";
import type {
  Instruction,
  MachineFunction,
  MachineModule,
  Opcode,
  Operand,
  Target,
} from "@wavesmith/mir-core";
import { RegisterSet, type PhysicalRegister, type RegisterClass } from "@wavesmith/register-info";
import {
  checkModule,
  isExpression,
  opaqueEffect,
  operation,
  type CheckTarget,
  type Effect,
} from "../src/index.ts";

const WIDTH = 4;
const bank = { name: "x", firstUnit: 0, unitCount: 8 * WIDTH, registerWidth: WIDTH };
const x: PhysicalRegister[] = Array.from({ length: 8 }, (_, index) => ({
  name: `x${index}`,
  bank,
  unit: index * WIDTH,
  width: WIDTH,
}));
const [stackPointer, calleeSaved] = [x[7], x[6]];
const any: RegisterClass = { name: "any", width: WIDTH, banks: [bank], allocatable: true, has: () => true };
const set = (...registers: PhysicalRegister[]) => new RegisterSet(bank.unitCount, registers);

const target = {
  registers: {
    banks: [bank],
    unitCount: bank.unitCount,
    register: (name: string) => x.find((each) => each.name === name),
    registerAt: (unit: number) => x.at(unit / WIDTH),
  },
  opcode: (name: string) =>
    ({
      name,
      operands: [],
      isBranch: name === "BRANCH",
      isCall: name === "CALL",
      isReturn: name === "RETURN",
    }) as unknown as Opcode,
} as unknown as Target;

function effect(each: Instruction): Effect {
  const [to, ...rest] = each.operands;
  const inputs = rest.filter(isExpression);
  if (each.operands.length === 0 || (to.kind !== "physical" && to.kind !== "virtual"))
    return opaqueEffect(each);
  if (each.opcode === "MOVE") return { kind: "assign", assignments: [{ to, value: inputs[0] }] };
  if (each.opcode === "ADD")
    return { kind: "assign", assignments: [{ to, value: operation("add", WIDTH, inputs) }] };
  if (each.opcode !== "LOAD" && each.opcode !== "STORE") return opaqueEffect(each);
  const address = operation("add", WIDTH, inputs);
  const direction = each.opcode === "LOAD" ? "load" : "store";
  return {
    ...opaqueEffect(each),
    inputs: direction === "load" ? [address] : [to, address],
    stackAccess: { direction, address, data: to },
  };
}

const toy: CheckTarget = {
  checkModel: () => ({
    wordWidth: WIDTH,
    lanes: undefined,
    stack: {
      pointer: stackPointer,
      growsUp: false,
      scale: 1,
      alignment: 16,
      startsAtZero: false,
      realignment: undefined,
      emergencySlots: [],
      context: undefined,
    },
    calls: {
      clobberable: set(...x.slice(0, 7)),
      calleeSaved: set(calleeSaved),
      alwaysRestored: set(stackPointer),
      preservedByDefault: set(calleeSaved),
      hasCaller: true,
    },
    givenRegisters: [{ original: stackPointer, allocated: stackPointer, readyAfter: 1 }],
    setUpLength: 0,
    unsupported: undefined,
    effect,
    hasRegister: () => true,
  }),
};

function operand(word: string, flags: number): Operand {
  if (word === "object") return stackSlot(0);
  if (word.startsWith("%")) return virtual(Number(word.slice(1)), flags);
  return word.startsWith("x") ? physical(x[Number(word.slice(1))], flags, NOT_TIED) : immediate(Number(word));
}

/** Reads `x1 = ADD x1 4; ...`. Blocks are parted by `|`; one that ends in `BRANCH` repeats or falls through. */
function module(text: string, isLowered: boolean): MachineModule {
  let line = 0;
  const parts = text.split("|");
  const blocks = parts.map((part, id) => {
    const instructions = part.split(";").map((each) => {
      const [outputs, rest] = each.includes("=") ? each.split("=") : ["", each];
      const [opcode, ...inputs] = rest.trim().split(/\s+/);
      const defined = outputs.trim() === "" ? [] : [operand(outputs.trim(), RegisterFlag.Def)];
      return {
        ...instruction(opcode, [...defined, ...inputs.map((word) => operand(word, 0))]),
        line: ++line,
      };
    });
    const successors = [...(part.includes("BRANCH") ? [id] : []), ...(id + 1 < parts.length ? [id + 1] : [])];
    return {
      id,
      line,
      instructions,
      liveIns: [{ register: x[0] }],
      successors: successors.map((block) => ({ block })),
    };
  });
  const object = { id: 0, type: "default", offset: -8, size: 8, alignment: 8, stackId: "default" };
  const slot = { ...object, id: 1, type: "spill-slot", offset: -24, size: 16 };
  const fn = {
    name: "f",
    line: 0,
    target,
    ir: { linkage: "external", attributes: {} },
    properties: { tracksRegLiveness: true },
    virtualRegisters: Array.from({ length: 4 }, () => ({ class: any, flags: [] })),
    liveIns: [],
    frame: { stackSize: 32, isCalleeSavedInfoValid: isLowered },
    stack: isLowered ? [object, slot] : [object],
    fixedStack: [],
    blocks,
  };
  return { functions: [fn as unknown as MachineFunction] } as unknown as MachineModule;
}

export function checkToy(allocated: string, original?: string) {
  const options = { target: toy, original: original === undefined ? undefined : module(original, false) };
  return checkModule(module(allocated, true), options).functions[0];
}
