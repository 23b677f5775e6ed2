/** Whether every register that a virtual one may be given suits an operand. */
import type { Part, RegisterClass, RegisterInfo } from "@wavesmith/register-info";

type Answers = Map<Part | undefined, boolean>;

/** By the register's class, then by the operand's. */
const known = new WeakMap<RegisterClass, Map<RegisterClass | undefined, Answers>>();

/** Whether the class has the part and, if a class is wanted, the part of each member is in it. */
export function fitsClass(
  registers: RegisterInfo,
  own: RegisterClass,
  part: Part | undefined,
  wanted: RegisterClass | undefined,
): boolean {
  if (!part && (own === wanted || !wanted)) return true;
  let byWanted = known.get(own);
  if (!byWanted) known.set(own, (byWanted = new Map<RegisterClass | undefined, Answers>()));
  let answers = byWanted.get(wanted);
  if (!answers) byWanted.set(wanted, (answers = new Map<Part | undefined, boolean>()));
  let answer = answers.get(part);
  if (answer === undefined) answers.set(part, (answer = decide(registers, own, part, wanted)));
  return answer;
}

function decide(
  registers: RegisterInfo,
  own: RegisterClass,
  part: Part | undefined,
  wanted: RegisterClass | undefined,
): boolean {
  if (part && (part.offset + part.width > own.width || part.width === own.width)) return false;
  const members = own.boundaryMembers?.() ?? [];
  // Some special registers have no parts. They are never allocated, so they do not count.
  const pieces = part
    ? members.flatMap(({ unit }) => registers.registerAt(unit + part.offset, part.width) ?? [])
    : members;
  if (members.length > 0 && pieces.length === 0) return false;
  return !wanted || pieces.every((piece) => wanted.has(piece));
}
