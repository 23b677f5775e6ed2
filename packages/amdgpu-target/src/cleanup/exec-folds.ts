/**
 * Rules that shorten the code leading up to a write of exec.
 *
 * Every rule keeps each live register's value, and the exec mask under which each vector
 * instruction runs. A divergent `if` goes through them like this:
 *
 *     c = V_CMP a, b            c = V_CMP a, b           x = COPY exec        c = V_CMP a, b
 *     x = COPY exec       →     x = COPY exec      →     V_CMPX a, b     or   x = S_AND_SAVEEXEC c
 *     t = S_AND x, c            exec = S_AND exec, c
 *     exec = COPY t
 */
import {
  areIndependent,
  mentions,
  reads,
  registerOf,
  writes,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  buildInstruction,
  isDef,
  physical,
  RegisterFlag,
  stepBackward,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import { mapOperands, withoutKills } from "@wavesmith/mir-core/internal";
import type { PhysicalRegister, ReadonlyRegisterSet } from "@wavesmith/register-info";

/** A write of exec, with the instructions on either side of it. */
interface Window {
  readonly target: AmdgpuTarget;
  readonly before: readonly Instruction[];
  readonly write: Instruction;
  readonly after: readonly Instruction[];
  /** What is live once `after` has run. */
  readonly liveAtEnd: ReadonlyRegisterSet;
}

/** Gives `undefined` where it does not apply. */
type Rule = (window: Window) => Window | undefined;

const RULES: readonly Rule[] = [computeIntoExec, readExecItself, compareIntoExec, saveInOneStep, enterElse];

const MASK_OPERATION = /^S_(AND|OR|XOR|ANDN2|ORN2|NAND|NOR|XNOR)_B(32|64)$/;

/** What replaces `before` and `write`. */
export function foldExecWrite(
  target: AmdgpuTarget,
  before: readonly Instruction[],
  write: Instruction,
  liveAfter: ReadonlyRegisterSet,
): Instruction[] {
  const plain = Array.from(before, (each) =>
    savedCopy(target, each) ? withOperands(each, each.operands.slice(0, 2)) : each,
  );
  let window: Window = { target, before: plain, write, after: [], liveAtEnd: liveAfter };
  for (const rule of RULES) window = rule(window) ?? window;
  return [...window.before, window.write, ...window.after];
}

/** `t = S_op a, b; exec = COPY t` becomes `exec = S_op a, b`. Whatever read `t` in between reads exec. */
function computeIntoExec(window: Window): Window | undefined {
  const { target, before, write } = window;
  const temporary = write.opcode === "COPY" ? registerOf(write.operands[1]) : undefined;
  if (!temporary || isLiveAfterWrite(window, temporary)) return undefined;
  const at = before.findLastIndex((each) => writes(each, temporary) || writes(each, target.exec));
  if (at < 0 || !isMaskOperation(before[at]) || registerOf(before[at].operands[0]) !== temporary)
    return undefined;

  const moved = sinkPastExecReaders(target, before.slice(at));
  if (!moved) return undefined;
  const [producer, ...rest] = moved.late;
  const after = rest.map((each) => (isMaskOperation(each) ? readingExec(target, each, temporary) : each));
  if (after.some((each) => reads(each, temporary))) return undefined;
  return {
    ...window,
    before: [...before.slice(0, at), ...moved.early],
    write: withOperands(producer, producer.operands.with(0, physical(target.exec, RegisterFlag.Def))),
    after,
  };
}

/** Reorders a run so that whatever needs the old exec comes before its first instruction, a mask operation. */
function sinkPastExecReaders(
  target: AmdgpuTarget,
  [first, ...rest]: readonly Instruction[],
): { early: Instruction[]; late: Instruction[] } | undefined {
  const end = rest.findLastIndex((each) => reads(each, target.exec)) + 1;
  if (end === 0) return { early: [], late: [first, ...rest] };
  const early: Instruction[] = [];
  const late = [first];
  for (const each of rest.slice(0, end)) {
    if (late.every((other) => areIndependent(each, other))) early.push(each);
    else if (isMaskOperation(each) && !reads(each, target.exec)) late.push(each);
    else return undefined;
  }
  return { early: early.map(withoutKills), late: [...late, ...rest.slice(end)] };
}

/** `x = COPY exec; exec = S_op x, c` reads exec instead of `x`. The copy goes if nothing else needs it. */
function readExecItself(window: Window): Window | undefined {
  const { target, before, write } = window;
  const save = lastSave(window);
  if (!save || !isMaskOperation(write)) return undefined;
  const direct = readingExec(target, write, save.register);
  const isNeeded =
    isLiveAfterWrite(window, save.register) ||
    [...before.slice(save.at + 1), direct].some((each) => reads(each, save.register));
  return { ...window, before: isNeeded ? before : before.toSpliced(save.at, 1), write: direct };
}

/** `c = V_CMP a, b; exec = S_AND exec, c` becomes `V_CMPX a, b`, which spares the scalar unit a wait. */
function compareIntoExec(window: Window): Window | undefined {
  const { target, before } = window;
  const condition = registerOf(combinedWithExec(window, "AND"));
  if (!condition || !target.processor.alu.hasFastCmpx) return undefined;
  if (isLiveAfterWrite(window, condition) || isLiveAfterWrite(window, target.scc)) return undefined;
  const at = before.findLastIndex((each) => mentions(each, condition));
  if (at < 0 || registerOf(before[at].operands[0]) !== condition) return undefined;

  const compare = before[at];
  const opcode = target.opcode(compare.opcode.replace(/^V_CMP_(\w+)_e64$/, "V_CMPX_$1_nosdst_e64"));
  if (!opcode || opcode.name === compare.opcode || !target.supports(opcode)) return undefined;
  const between = before.slice(at + 1);
  if (!between.every((each) => areIndependent(compare, each))) return undefined;
  const sources = compare.operands.slice(1, target.describe(compare.opcode).operands.length);
  if (sources.length !== opcode.operands.length) return undefined;
  return {
    ...window,
    before: [...before.slice(0, at), ...between.map(withoutKills)],
    write: inPlaceOf(compare, buildInstruction(target, opcode.name, sources)),
  };
}

/** `x = COPY exec; exec = S_AND exec, c` becomes `x = S_AND_SAVEEXEC c`. */
function saveInOneStep(window: Window): Window | undefined {
  const { before } = window;
  const source = combinedWithExec(window, "AND");
  const save = lastSave(window);
  if (!source || !save) return undefined;
  if ([...before.slice(save.at + 1), window.write].some((each) => reads(each, save.register)))
    return undefined;
  const write = saveExec(window, "AND", before[save.at].operands[0], source);
  return { ...window, before: before.toSpliced(save.at, 1), write };
}

/** `x = S_OR_SAVEEXEC s; exec = S_XOR exec, x` becomes `x = S_ANDN2_SAVEEXEC s`. */
function enterElse(window: Window): Window | undefined {
  const { target, before } = window;
  const saved = registerOf(combinedWithExec(window, "XOR"));
  if (!saved) return undefined;
  const at = before.findLastIndex(
    (each) => mentions(each, target.exec) || mentions(each, target.scc) || writes(each, saved),
  );
  if (at < 0 || before[at].opcode !== `S_OR_SAVEEXEC_B${target.waveSize}`) return undefined;
  const [destination, source] = before[at].operands;
  if (registerOf(destination) !== saved) return undefined;
  const write = saveExec(window, "ANDN2", destination, source);
  return { ...window, before: before.slice(0, at), write, after: [...before.slice(at + 1), ...window.after] };
}

function saveExec(
  { target, write }: Window,
  operation: string,
  destination: Operand,
  source: Operand,
): Instruction {
  const opcode = `S_${operation}_SAVEEXEC_B${target.waveSize}`;
  return inPlaceOf(write, buildInstruction(target, opcode, [destination, source]));
}

function isMaskOperation({ opcode }: Instruction): boolean {
  return MASK_OPERATION.test(opcode);
}

/** The `c` of a write that is `exec = S_op exec, c`, in either order. */
function combinedWithExec({ target, write }: Window, operation: string): Operand | undefined {
  if (write.opcode !== `S_${operation}_B${target.waveSize}`) return undefined;
  const [, left, right] = write.operands;
  if (registerOf(left) === target.exec) return right;
  return registerOf(right) === target.exec ? left : undefined;
}

/** The `x` of `x = COPY exec`. Such a copy may claim to write exec, only to keep the scheduler away. */
function savedCopy(target: AmdgpuTarget, { opcode, operands }: Instruction): PhysicalRegister | undefined {
  if (opcode !== "COPY" || registerOf(operands[1]) !== target.exec) return undefined;
  const saved = registerOf(operands[0]);
  const isPlain = operands.slice(2).every((each) => registerOf(each) === target.exec);
  return isPlain && saved?.bank === target.banks.sgpr ? saved : undefined;
}

/** The last copy of exec, if it still equals exec at the write. */
function lastSave({ target, before }: Window): { at: number; register: PhysicalRegister } | undefined {
  const at = before.findLastIndex((each) => savedCopy(target, each) ?? writes(each, target.exec));
  const register = at < 0 ? undefined : savedCopy(target, before[at]);
  return register && !before.slice(at + 1).some((each) => writes(each, register))
    ? { at, register }
    : undefined;
}

function isLiveAfterWrite({ after, liveAtEnd }: Window, register: PhysicalRegister): boolean {
  const live = liveAtEnd.clone();
  for (const each of after.toReversed()) stepBackward(live, each);
  return live.hasAny(register);
}

function readingExec(target: AmdgpuTarget, instruction: Instruction, old: PhysicalRegister): Instruction {
  const replace = (operand: Operand): Operand =>
    operand.kind === "physical" && operand.register === old && !isDef(operand)
      ? physical(target.exec)
      : operand;
  return mapOperands(instruction, replace);
}

/** A new instruction, with the flags and the source position of the one that it replaces. */
function inPlaceOf(original: Instruction, { operands, opcode }: Instruction): Instruction {
  return withOperands(original, operands, opcode);
}
