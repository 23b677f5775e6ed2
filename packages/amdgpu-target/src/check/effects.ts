/** What each AMDGPU instruction does to registers, lanes, the stack, exec and SCC. */
import { amdgpu, inWave, type AmdgpuFunction, type AmdgpuOpcode } from "@wavesmith/amdgpu-machine";
import { NO_EFFECT, opaqueEffect, operation, type Effect, type OpaqueEffect } from "@wavesmith/checker";
import {
  isDef,
  isImplicit,
  isInlineAsm,
  isRegister,
  NOT_TIED,
  physical,
  type Instruction,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import { computationRule } from "./computations.ts";
import { asRegister, assign, isNeutral, type Rule, type Subject } from "./decoding.ts";
import { stackAccessRule } from "./stack-accesses.ts";

const BY_NAME = new Map<string, Rule>([
  ["IMPLICIT_DEF", declare],
  ["KILL", kill],
  ["CFI_INSTRUCTION", () => NO_EFFECT],
  ["ADJCALLSTACKUP", adjustStack],
  ["ADJCALLSTACKDOWN", adjustStack],
  ["SI_SPILL_S32_TO_VGPR", writeLane],
  ["SI_RESTORE_S32_FROM_VGPR", readLane],
]);

const rules = new WeakMap<AmdgpuOpcode, Rule>();

export function effectOf(fn: AmdgpuFunction, instruction: Instruction): Effect {
  const target = amdgpu(fn);
  const subject = { target, fn, opcode: target.describe(instruction.opcode), instruction };
  let rule = rules.get(subject.opcode);
  if (!rule) {
    rule = BY_NAME.get(instruction.opcode) ?? stackAccessRule(subject) ?? computationRule(subject) ?? opaque;
    rules.set(subject.opcode, rule);
  }
  // On a reload, such an operand stands only for the lanes that are off.
  const isPartial = keepsPartOfResult(instruction) && !stackAccessRule(subject);
  return (isPartial ? undefined : rule(subject)) ?? opaque(subject);
}

/** An SDWA instruction that keeps some of its result's old bits reads them through a tied implicit operand. */
function keepsPartOfResult({ operands }: Instruction): boolean {
  return operands.some((each) => isRegister(each) && isImplicit(each) && each.tiedTo !== NOT_TIED);
}

function opaque({ target, opcode, instruction }: Subject): OpaqueEffect {
  const effect = opaqueEffect(instruction);
  if (opcode.name === "V_WRITELANE_B32") return { ...effect, writesInactiveLanes: true };
  if (target.waveSize === 64 || isInlineAsm(instruction)) return effect;
  const narrow = (operand: RegisterOperand): RegisterOperand =>
    operand.kind === "physical" ? physical(inWave(target, operand.register), operand.flags) : operand;
  return {
    ...effect,
    implicitInputs: effect.implicitInputs.map(narrow),
    implicitOutputs: effect.implicitOutputs.map(narrow),
  };
}

function declare({ instruction }: Subject): Effect {
  const register = asRegister(instruction.operands[0]);
  return { kind: "declare", registers: register && isDef(register) ? [register] : [] };
}

/** Between virtual registers, a `KILL` with a result is a copy. Once they are allocated it moves nothing. */
function kill(subject: Subject): Effect {
  const [to, from] = subject.instruction.operands.filter(isRegister) as (RegisterOperand | undefined)[];
  if (!to || !from || !isDef(to) || isDef(from)) return declare(subject);
  const isAllocated = to.kind === "physical" && from.kind === "physical";
  return isAllocated && subject.fn.frame.isCalleeSavedInfoValid
    ? declare(subject)
    : assign({ to, value: from });
}

/** Arguments go in space that the prologue has set aside, so the stack pointer stays where it is. */
function adjustStack({ target: { scc }, instruction }: Subject): Effect | undefined {
  if (!isNeutral(instruction.operands[0])) return undefined;
  return assign({ to: physical(scc), value: operation("anything", scc.width, []) });
}

function writeLane({ instruction: { operands } }: Subject): Effect | undefined {
  const [vector, scalar, lane] = [asRegister(operands[0]), asRegister(operands[1]), operands[2]];
  return vector && scalar && lane.kind === "immediate"
    ? { kind: "writeLane", vector, scalar, lane: Number(lane.value) }
    : undefined;
}

function readLane({ instruction: { operands } }: Subject): Effect | undefined {
  const [scalar, vector, lane] = [asRegister(operands[0]), asRegister(operands[1]), operands[2]];
  return vector && scalar && lane.kind === "immediate"
    ? { kind: "readLane", vector, scalar, lane: Number(lane.value) }
    : undefined;
}
