/** Runs an opaque instruction in both functions: equal inputs give one new value for each output. */
import {
  describe,
  isInlineAsm,
  isRegister,
  physical,
  RegisterFlag,
  type Operand,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import { UNDEFINED, type ProgramPoint } from "../domain/value.ts";
import { isExpression, operandKey, type OpaqueEffect, type Operation } from "../effect.ts";
import { undecided } from "../findings.ts";
import { earlyClobberFault } from "../input/constraints.ts";
import { expectValues, nameOf } from "./explain.ts";
import type { Proof } from "./proof.ts";
import type { Runner } from "./runner.ts";

/** An opaque instruction that one function has stopped at. */
export interface Waiting {
  readonly runner: Runner;
  readonly point: ProgramPoint;
  readonly effect: OpaqueEffect;
}

/** Checks that both instructions are the same, and read the same. Alone, one must read what was written. */
export function checkInputs(now: Waiting, was: Waiting | undefined): void {
  const { runner, point, effect } = now;
  if (!was) {
    for (const input of [...effect.inputs, ...effect.implicitInputs]) {
      if (!isExpression(input) || input.kind === "immediate") continue;
      const isPerLane = runner.evaluator.isPerLane(input);
      for (const group of runner.targets({ isPerLane }, point)) runner.evaluator.input(input, point, group);
    }
    return;
  }
  const wanted = was.effect;
  const hasSameShape =
    effect.inputs.length === wanted.inputs.length && effect.outputs.length === wanted.outputs.length;
  if (effect.name !== wanted.name || !hasSameShape) giveUp(now, was);
  if (dependsOnLanes(now)) runner.groups.expectSameMask(point);
  effect.inputs.forEach((input, index) => {
    expectSameInput(now, was, input, wanted.inputs[index]);
  });
  for (const input of wanted.implicitInputs)
    expectSameInput(now, was, implicitCounterpart(now, was, input), input);
}

/** Gives each pair of outputs a new value. */
export function writeOutputs(now: Waiting, was: Waiting | undefined): void {
  const { runner, point, effect } = now;
  const { table, locations } = runner.proof;
  const write = (output: RegisterOperand, counterpart: RegisterOperand | undefined): void => {
    const range = locations.of(output);
    const values = Array.from({ length: range.count }, () => table.fresh("result", point));
    if (effect.writesInactiveLanes && range.isPerLane) spoilInactiveLanes(now, was, output, counterpart);
    runner.assign(output, point, () => values);
    if (!was || !counterpart) return;
    if (locations.of(counterpart).count !== range.count) giveUp(now, was);
    expectSameOutput(now, was, output, counterpart);
    was.runner.assign(counterpart, was.point, () => values);
  };
  const restore = isInlineAsm(point.instruction) ? keepStackRegisters(runner.proof) : undefined;
  for (const output of effect.implicitOutputs) write(output, undefined);
  effect.outputs.forEach((output, index) => {
    write(output, was?.effect.outputs[index]);
  });
  if (was)
    for (const output of was.effect.implicitOutputs) write(implicitCounterpart(now, was, output), output);
  restore?.();
}

/** Assembly may name the registers that reach the stack among its outputs, but is not allowed to change them. */
function keepStackRegisters(proof: Proof): () => void {
  const { stack, givenRegisters } = proof.model;
  const inUse = givenRegisters.filter(
    ({ allocated, readyAfter }) =>
      readyAfter > 0 || allocated === stack.pointer || allocated === stack.context,
  );
  const kept = inUse.flatMap((given) =>
    (["original", "allocated"] as const).map((side) => {
      const range = proof.locations.ofRegister(given[side]);
      return { side, range, values: proof.read(side, range) };
    }),
  );
  return () => {
    for (const { side, range, values } of kept) proof.write(side, range, values);
  };
}

/** Gives up where one function has an opaque instruction that the other lacks. */
export function giveUp(
  now: Pick<Waiting, "point"> | undefined,
  was: Pick<Waiting, "point"> | undefined,
  line = 0,
): never {
  const ours = now?.point.instruction;
  const theirs =
    was && `${was.point.instruction.opcode} at line ${was.point.instruction.line} of the original`;
  if (!ours) return undecided(line, `this block has nothing that matches ${theirs ?? "the original"}`);
  return undecided(
    ours.line,
    `${ours.opcode} does not match ${theirs ?? "anything in the original's block"}`,
  );
}

function dependsOnLanes({ runner, point }: Waiting): boolean {
  const { locations, model, allocated } = runner.proof;
  const { isCall, isReturn } = describe(allocated.target, point.instruction.opcode);
  if (isCall || isReturn || isInlineAsm(point.instruction)) return true;
  return point.instruction.operands.some(
    (each) =>
      each.kind === "physical" &&
      (locations.of(each).isPerLane || each.register.unit === model.lanes?.mask.unit),
  );
}

/** A physical register that the original implies is the machine's choice, whatever the other function lists. */
function implicitCounterpart(now: Waiting, was: Waiting, operand: RegisterOperand): RegisterOperand {
  if (operand.kind === "physical") return physical(operand.register, operand.flags & ~RegisterFlag.Undef);
  const counterpart = now.point.instruction.operands.at(was.point.instruction.operands.indexOf(operand));
  return counterpart && isRegister(counterpart) ? counterpart : giveUp(now, was);
}

function expectSameInput(
  now: Waiting,
  was: Waiting,
  input: Operand | Operation,
  counterpart: Operand | Operation,
): void {
  const { runner, point } = now;
  if (input.kind === "immediate" && counterpart.kind === "immediate" && input.value === counterpart.value)
    return;
  if (!isExpression(input) || !isExpression(counterpart)) {
    const isSame =
      input.kind !== "operation" &&
      counterpart.kind !== "operation" &&
      operandKey(input) === operandKey(counterpart);
    if (!isSame) giveUp(now, was);
    return;
  }
  if (isInlineAsm(point.instruction)) expectAllowedRegister(now, input, counterpart);
  const isPerLane = runner.evaluator.isPerLane(input) || was.runner.evaluator.isPerLane(counterpart);
  for (const group of runner.targets({ isPerLane }, point)) {
    const found = runner.evaluator.input(input, point, group);
    const wanted = was.runner.evaluator.input(counterpart, was.point, group);
    expectValues(runner.proof, { point, operand: input, counterpart }, wanted, found, group);
  }
}

function expectSameOutput(
  now: Waiting,
  was: Waiting,
  output: RegisterOperand,
  counterpart: RegisterOperand,
): void {
  const { instruction } = now.point;
  const { allocated, findings } = now.runner.proof;
  const opcode = describe(allocated.target, instruction.opcode);
  if (opcode.isCall || isInlineAsm(instruction)) expectAllowedRegister(now, output, counterpart);
  if (!(counterpart.flags & RegisterFlag.EarlyClobber) || !was.effect.outputs.includes(counterpart)) return;
  const message = earlyClobberFault(instruction, opcode, instruction.operands.indexOf(output));
  if (message) findings.wrong(instruction, { line: instruction.line, message });
}

/** Assembly text and callees expect the very registers, or kinds of register, that the original names. */
function expectAllowedRegister(
  { runner, point }: Waiting,
  operand: Operand | Operation,
  counterpart: Operand | Operation,
): void {
  if (operand.kind !== "physical") return;
  const { original, findings } = runner.proof;
  const banks =
    counterpart.kind === "virtual"
      ? original?.virtualRegisters[counterpart.register]?.class?.banks
      : undefined;
  const isAllowed =
    counterpart.kind === "physical"
      ? counterpart.register === operand.register
      : banks?.includes(operand.register.bank);
  if (isAllowed !== false) return;
  const message = `${nameOf(operand)} cannot stand for the original's ${nameOf(counterpart)}`;
  findings.wrong(point.instruction, { line: point.instruction.line, message });
}

/** The original's value is left undefined there, as a program may not read a lane that it has not run in. */
function spoilInactiveLanes(
  now: Waiting,
  was: Waiting | undefined,
  output: RegisterOperand,
  counterpart: RegisterOperand | undefined,
): void {
  const { proof, evaluator } = now.runner;
  for (const group of proof.state.groups) {
    if (group.isActive || group.isCallers) continue;
    proof.fill("allocated", proof.locations.of(output), evaluator.anything(now.point), group);
    if (was && counterpart) proof.fill("original", proof.locations.of(counterpart), UNDEFINED, group);
  }
}
