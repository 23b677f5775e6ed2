/** An AMDGPU function as the checker sees it. */
import {
  amdgpu,
  calleeSavedRegisters,
  isPlaceholder,
  RETURN_ADDRESS,
  STACK_ALIGNMENT,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuTarget,
  preservedByCall,
} from "@wavesmith/amdgpu-machine";
import { NO_EFFECT, type CallModel, type FunctionModel } from "@wavesmith/checker";
import type { Block, Instruction } from "@wavesmith/mir-core";
import { endUnit, RegisterSet, type PhysicalRegister, type RegisterBank } from "@wavesmith/register-info";
import { effectOf } from "./effects.ts";
import { findPrologue, setsFlatScratch } from "./prologue.ts";

/** `postrapseudos` leaves none of these. */
const PSEUDOS = ["COPY", "SI_RETURN", "SI_SPILL_S32_TO_VGPR"];
const RETURN = "S_SETPC_B64_return";
/** What it turns pseudos into, and the checker does not follow. */
const EXPANSIONS = [
  RETURN,
  "V_WRITELANE_B32",
  "V_PK_MOV_B32",
  "V_CNDMASK_B32_e64",
  "V_MOV_B16_t16_e32",
  "V_MOV_B16_t16_e64",
];

/** The stack and frame pointers. */
const FRAME_POINTERS = [32, 33];
const VECTOR_REGISTERS = 256;
const EXTENDED_VECTOR_REGISTERS = 1024;
/** Where vcc, the first register that is not a plain SGPR, sits in their bank. */
const SGPR_LIMIT = 106;

/** Describes a function to `checkModule`. */
export function checkModel(allocated: AmdgpuFunction, original: AmdgpuFunction | undefined): FunctionModel {
  const target = amdgpu(allocated);
  const { info } = allocated;
  const { givenRegisters, setUpLength, realignment } = findPrologue(allocated, original);
  const setUp = new Set(allocated.blocks.at(0)?.instructions.slice(0, setUpLength));
  return {
    wordWidth: UNITS_PER_DWORD,
    lanes: { mask: target.exec, banks: [target.banks.vgpr, target.banks.agpr], idleSuccessor },
    stack: {
      pointer: info.stackPtrOffsetReg,
      growsUp: true,
      scale: target.usesFlatScratch ? 1 : target.waveSize,
      alignment: STACK_ALIGNMENT,
      startsAtZero: info.isEntryFunction || info.isChainFunction,
      realignment,
      emergencySlots: info.scavengeFI && !info.scavengeFI.fixed ? [info.scavengeFI.object] : [],
      context: target.usesFlatScratch ? target.register("flat_scr") : info.scratchRSrcReg,
    },
    calls: callModel(allocated),
    givenRegisters,
    setUpLength,
    unsupported: whyUnsupported(allocated, original),
    effect(instruction, side) {
      if (side === "original") return effectOf(original ?? allocated, instruction);
      return setsFlatScratch(instruction) && setUp.has(instruction)
        ? NO_EFFECT
        : effectOf(allocated, instruction);
    },
    hasRegister: (register) => hasRegister(target, register),
  };
}

function whyUnsupported(allocated: AmdgpuFunction, original: AmdgpuFunction | undefined): string | undefined {
  if (original && original.target !== allocated.target)
    return "the original is for another CPU, or other features";
  if (isExpanded(allocated, original))
    return "code from after postrapseudos is not followed: stop after prologepilog";
  if (allocated.info.isWholeWaveFunction) return "whole-wave functions are not followed";
  if (allocated.info.scratchReservedForDynamicVGPRs > 0)
    return "a frame that starts at a run-time offset is not followed";
  return undefined;
}

/** A move of a constant may have been rematerialised, and stands for no copy. */
function readsRegister({ opcode, operands }: Instruction): boolean {
  return !opcode.startsWith("V_MOV_B16") || operands.slice(1, -1).some(({ kind }) => kind !== "immediate");
}

/** Whether the pseudo-instructions that say what spill code means have given way to real ones. */
function isExpanded(allocated: AmdgpuFunction, original: AmdgpuFunction | undefined): boolean {
  const count = ({ blocks }: AmdgpuFunction, opcodes: readonly string[]): number =>
    blocks.reduce(
      (sum, { instructions }) =>
        sum + instructions.filter((each) => opcodes.includes(each.opcode) && readsRegister(each)).length,
      0,
    );
  if (
    allocated.blocks.some(({ instructions }) => instructions.some(({ opcode }) => PSEUDOS.includes(opcode)))
  )
    return false;
  return original
    ? count(allocated, EXPANSIONS) > count(original, EXPANSIONS)
    : count(allocated, [RETURN]) > 0;
}

function callModel(fn: AmdgpuFunction): CallModel {
  const target = amdgpu(fn);
  const { banks, registers } = target;
  const { scratchRSrcReg, isEntryFunction, isChainFunction } = fn.info;
  const hasCaller = !isEntryFunction && !isChainFunction;
  const descriptor = target.usesFlatScratch ? [] : [target.sgpr(0, 4)];
  const pointers = FRAME_POINTERS.map((index) => target.sgpr(index));

  const clobberable = new RegisterSet(registers.unitCount, [target.register("vcc"), target.m0, target.scc]);
  for (const bank of [banks.sgpr, banks.vgpr, banks.agpr]) {
    const end = bank.firstUnit + registerCount(target, bank) * bank.registerWidth;
    for (let unit = bank.firstUnit; unit < end; unit++) clobberable.addUnit(unit);
  }
  for (const register of [...descriptor, ...pointers]) clobberable.delete(register);
  const alwaysRestored = hasCaller ? [target.sgpr(RETURN_ADDRESS, 2), ...pointers] : [];
  if (hasCaller && !isPlaceholder(scratchRSrcReg)) alwaysRestored.push(...descriptor);
  const defaultMask = preservedByCall(target);
  return {
    clobberable,
    calleeSaved: calleeSavedRegisters({ ...fn, calleeSavedRegisters: undefined }),
    alwaysRestored: new RegisterSet(registers.unitCount, alwaysRestored),
    preservedByDefault: defaultMask?.preserved ?? new RegisterSet(registers.unitCount),
    hasCaller,
  };
}

function registerCount(target: AmdgpuTarget, bank: RegisterBank): number {
  const { banks } = target;
  const { sgprs, agprs } = target.processor.registerFiles;
  if (bank === banks.agpr) return agprs === "none" ? 0 : VECTOR_REGISTERS;
  if (bank === banks.vgpr)
    return target.has("1024-addressable-vgprs") ? EXTENDED_VECTOR_REGISTERS : VECTOR_REGISTERS;
  return sgprs.addressable;
}

function hasRegister(target: AmdgpuTarget, register: PhysicalRegister): boolean {
  const { bank, unit } = register;
  const { sgpr, special } = target.banks;
  if (bank === special || (bank === sgpr && unit >= SGPR_LIMIT * sgpr.registerWidth)) return true;
  return endUnit(register) <= bank.firstUnit + registerCount(target, bank) * bank.registerWidth;
}

/** Where a block goes when it finds exec empty, if nothing else goes there. */
function idleSuccessor({ instructions, successors }: Block): number | undefined {
  const branches = instructions.filter(({ operands }) => operands.at(0)?.kind === "block");
  const [test, jump] = [branches.at(0), branches.at(1)];
  const [taken, otherwise] = [test?.operands[0], jump?.operands[0]];
  if (taken?.kind !== "block" || branches.length > 2 || (jump && jump.opcode !== "S_BRANCH"))
    return undefined;
  const others = successors.filter(({ block }) => block !== taken.block);
  if (others.length !== 1 || (otherwise?.kind === "block" && otherwise.block !== others[0].block))
    return undefined;
  if (test?.opcode === "S_CBRANCH_EXECZ") return taken.block;
  return test?.opcode === "S_CBRANCH_EXECNZ" || test?.opcode === "SI_WATERFALL_LOOP"
    ? others[0].block
    : undefined;
}
