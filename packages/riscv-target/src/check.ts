/** A function as the checker sees it. This shares the ABI's facts with the rest, but none of its decisions. */
import type { CallModel, FunctionModel, GivenRegister } from "@wavesmith/checker";
import { InstructionFlag, isDef, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import { ALL, calleeSavedRegisters, fixedRegisters, STACK_ALIGNMENT } from "./abi.ts";
import { effectOf } from "./effects.ts";
import { f, x, X } from "./machine.ts";
import type { RiscvFunction } from "./target.ts";

export function checkModel(allocated: RiscvFunction, original: RiscvFunction | undefined): FunctionModel {
  const sp = x(X.sp);
  const { maxAlignment } = allocated.frame;
  // An original whose frame is lowered has a prologue of its own.
  const given = original?.frame.isCalleeSavedInfoValid ? [] : [sp, x(X.fp)];
  return {
    wordWidth: sp.width,
    lanes: undefined,
    stack: {
      pointer: sp,
      growsUp: false,
      scale: 1,
      alignment: STACK_ALIGNMENT,
      startsAtZero: false,
      realignment: maxAlignment > STACK_ALIGNMENT ? maxAlignment : undefined,
      emergencySlots: [],
      context: undefined,
    },
    calls: callModel(allocated),
    givenRegisters: given.flatMap((register) => setUpByPrologue(allocated, register) ?? []),
    setUpLength: 0,
    unsupported: whyUnsupported(allocated),
    effect: (instruction, side) =>
      effectOf(side === "original" ? (original ?? allocated) : allocated, instruction),
    hasRegister: () => true,
  };
}

function callModel(fn: RiscvFunction): CallModel {
  const { unitCount } = fn.target.registers;
  const calleeSaved = calleeSavedRegisters(fn);
  return {
    clobberable: new RegisterSet(unitCount, [...ALL.map(x), ...ALL.map(f)]).deleteAll(fixedRegisters(fn)),
    calleeSaved,
    alwaysRestored: new RegisterSet(unitCount, [x(X.ra), x(X.sp)]),
    preservedByDefault: calleeSaved,
    hasCaller: true,
  };
}

function isPrologue({ flags }: Instruction): boolean {
  return (flags & InstructionFlag.FrameSetup) !== 0;
}

/** This only says where to look. The checker follows the register's value itself. */
function setUpByPrologue({ blocks }: RiscvFunction, register: PhysicalRegister): GivenRegister | undefined {
  const writes = ({ operands }: Instruction): boolean =>
    operands.some((each) => each.kind === "physical" && each.register === register && isDef(each));
  const last = blocks.at(0)?.instructions.findLastIndex((each) => isPrologue(each) && writes(each)) ?? -1;
  return last < 0 ? undefined : { original: register, allocated: register, readyAfter: last + 1 };
}

function whyUnsupported({ blocks, ir, properties }: RiscvFunction): string | undefined {
  if (blocks.slice(1).some(({ instructions }) => instructions.some(isPrologue)))
    return "a prologue outside the entry block is not followed";
  if (properties.exposesReturnsTwice || blocks.some(({ attributes }) => attributes?.isLandingPad))
    return "jumps out of calls are not followed";
  return ir.attributes.interrupt === undefined ? undefined : "interrupt handlers are not followed";
}
