/** Turns two values that should have been the same into a finding that a person can act on. */
import { isDef, registerMaskOf, type Instruction, type Operand } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import type { Operation } from "../effect.ts";
import type { Group } from "../domain/state.ts";
import { accepts, alternatives, sourceOf, Taint, type ProgramPoint, type Value } from "../domain/value.ts";
import { undecided } from "../findings.ts";
import type { Finding, InstructionPlace } from "../report.ts";
import type { Proof } from "./proof.ts";

/** An instruction of the allocated function that reads `found` where it needs `wanted`. */
export interface Mismatch {
  readonly point: ProgramPoint;
  readonly operand: Operand | Operation;
  /** The original's operand, if there is one. */
  readonly counterpart?: Operand | Operation;
  readonly wanted: Value;
  readonly found: Value;
}

/** Reports the first subrange that will not do, if any. */
export function expectValues(
  proof: Proof,
  use: Pick<Mismatch, "point" | "operand" | "counterpart">,
  wanted: readonly Value[],
  found: readonly Value[],
  group?: Group,
): void {
  const { line } = use.point.instruction;
  if (wanted.length !== found.length)
    undecided(line, `${nameOf(use.operand)} is not as wide as in the original`);
  let index = 0;
  while (index < wanted.length && accepts(wanted[index], found[index])) index++;
  if (index === wanted.length) return;
  if (wanted[index].kind === "unknown" || group?.isGuess) {
    const inLanes = `${nameOf(use.operand)} may be wrong in lanes whose mask cannot be followed`;
    proof.findings.doubt(line, wanted[index].kind === "unknown" ? wanted[index].name : inLanes);
    return;
  }
  if (!proof.findings.wantsMore()) return;
  const cause = rootCause({ ...use, wanted: wanted[index], found: found[index] });
  const { instruction } = cause.point;
  const named = cause.counterpart?.kind === "virtual" ? `${nameOf(cause.counterpart)}, which is ` : "";
  proof.findings.wrong(instruction, {
    line: instruction.line,
    message: `${instruction.opcode} gets the wrong value in ${nameOf(cause.operand)}`,
    expected: named + describeValue(proof, cause.wanted),
    ...contents(
      proof,
      cause.point,
      cause.operand.kind === "physical" ? cause.operand.register : undefined,
      cause.found,
    ),
  });
}

/**
 * Pure instructions are compared only where their results are used. If the allocated function
 * never computed the wanted result, this goes back to the first instruction whose inputs differ.
 */
function rootCause(mismatch: Mismatch): Mismatch {
  let cause = mismatch;
  let { wanted, found } = mismatch;
  for (;;) {
    [wanted] = alternatives(wanted).slice(-1);
    const isMissing = wanted.kind === "derived" && wanted.point?.isOriginal === true && found.is(wanted.name);
    if (wanted.kind !== "lost" && !isMissing) return cause;
    const foundInputs = isMissing || found.kind === "merge" ? found.inputs : [found, found];
    const pair = differingInputs(wanted.inputs, foundInputs);
    if (!pair) return cause;
    const operand = sourceOf(found.point, pair[1]);
    const counterpart = sourceOf(wanted.point, pair[0]);
    if (isMissing && found.point && operand) {
      cause = { point: found.point, operand, counterpart, wanted: pair[0], found: pair[1] };
    } else if (cause.wanted === wanted && !isMissing) cause = { ...cause, wanted: pair[0], found: pair[1] };
    [wanted, found] = pair;
  }
}

function differingInputs(wanted: readonly Value[], found: readonly Value[]): [Value, Value] | undefined {
  if (wanted.length !== found.length) return undefined;
  // Operations that commute keep their inputs sorted, so look first for inputs that the other lacks.
  const missing = wanted.find((each) => !found.some((other) => accepts(each, other)));
  const extra = found.find((each) => !wanted.includes(each));
  const index = wanted.findIndex((each, at) => !accepts(each, found[at]));
  if (index < 0) return undefined;
  return missing && extra ? [missing, extra] : [wanted[index], found[index]];
}

/** The parts of a finding that say what a register holds, and why. */
export function contents(
  proof: Proof,
  point: ProgramPoint,
  register: PhysicalRegister | undefined,
  found: Value,
): Pick<Finding, "found" | "writtenBy"> {
  const isFromCall = found.kind === "junk" && found.point && registerMaskOf(found.point.instruction);
  const writer =
    (register && lastWriter(proof, point, register, isFromCall ? found.point : undefined)) ??
    found.point?.instruction;
  const writtenBy: InstructionPlace | undefined = writer && { line: writer.line, opcode: writer.opcode };
  return { found: describeValue(proof, found), ...(writtenBy && { writtenBy }) };
}

/** The last instruction to write the register before `point`, if that is the same on every path. */
function lastWriter(
  { allocated, cfg }: Proof,
  point: ProgramPoint,
  register: PhysicalRegister,
  call: ProgramPoint | undefined,
): Instruction | undefined {
  const writes = (instruction: Instruction): boolean =>
    instruction === call?.instruction ||
    instruction.operands.some(
      (each) => each.kind === "physical" && isDef(each) && overlaps(each.register, register),
    );
  const near = point.block.instructions.slice(0, point.index).findLast(writes);
  if (near) return near;
  const writers = new Set<Instruction | undefined>();
  const reached = new Set(cfg.predecessors[cfg.indexOf(point.block.id)]);
  for (const block of reached) {
    const writer = allocated.blocks[block].instructions.findLast(writes);
    if (writer ?? block === 0) writers.add(writer);
    else for (const from of cfg.predecessors[block]) reached.add(from);
  }
  return writers.size === 1 ? [...writers][0] : undefined;
}

export function nameOf(operand: Operand | Operation): string {
  if (operand.kind === "physical") return `$${operand.register.name}`;
  if (operand.kind === "virtual") return `%${operand.register}${operand.part ? `.${operand.part.name}` : ""}`;
  return operand.kind === "operation" ? "its address" : "an operand";
}

export function describeValue(proof: Proof, value: Value): string {
  const { algebra, locations } = proof;
  const whole = value.is("subrange") ? value.inputs[0] : value;
  const { base, scale, rest, offset } = algebra.asSum(whole);
  if (base && !rest) {
    const start = base === proof.entryBase ? "the stack pointer on entry" : "the aligned frame's start";
    const bytes = algebra.signed(offset) / Number(scale);
    return `${start} ${bytes < 0 ? "-" : "+"} ${Math.abs(bytes)}${scale === 1n ? "" : `, times ${scale}`}`;
  }
  switch (value.kind) {
    case "constant":
      return `the constant ${value.number}`;
    case "entry": {
      const place = locations.describe(Number(value.number));
      return value.number < locations.firstVirtual
        ? `what ${place} held on entry`
        : `${place}, never written`;
    }
    case "junk":
      return value.point ? `${value.name} ${describePoint(value.point)}` : value.name;
    case "choice":
      return describeValue(proof, value.inputs[0]);
    case "merge":
    case "lost": {
      const tainted = value.taint === Taint.None ? undefined : taintedSource(value);
      return tainted
        ? `on some path, ${describeValue(proof, tainted)}`
        : "a value that depends on the path taken";
    }
    default:
      return value.point ? `the result of ${describePoint(value.point)}` : "an unknown value";
  }
}

function taintedSource(merge: Value): Value {
  let value = merge;
  while (value.kind === "merge") value = value.inputs[value.inputs[0].taint === merge.taint ? 0 : 1];
  return value;
}

function describePoint({ instruction: { opcode, line }, isOriginal }: ProgramPoint): string {
  return `${opcode}${line > 0 ? ` at line ${line}` : ""}${isOriginal ? " of the original" : ""}`;
}
