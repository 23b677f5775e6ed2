/** Small faults of the kinds that an allocator makes, put into allocated AMDGPU code. */
import {
  describe,
  immediate,
  isDebug,
  isDef,
  isImplicit,
  physical,
  withOperands,
  type Instruction,
  type MachineFunction,
  type Operand,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import type { Random } from "../testing/random.ts";

export type Role = "spill" | "reload" | "copy" | "exec write";

/** An instruction to mutate. */
export interface Victim {
  readonly fn: MachineFunction;
  readonly code: readonly Instruction[];
  readonly index: number;
  readonly random: Random;
}

/** Gives the block's new instructions; `undefined` if the mutation does not apply. */
type Mutation = (victim: Victim) => readonly Instruction[] | undefined;

const DWORD_BYTES = 4;
/** How far a changed register, lane or offset is from the right one, at most. */
const REACH = 4;
const LANE_MOVE = /^SI_(SPILL|RESTORE)_S32_/;
const LANE_OPERAND = 2;

export const MUTATIONS: Readonly<Record<string, Mutation>> = {
  drop: ({ code, index }) => code.toSpliced(index, 1),
  swap,
  move,
  register: changeRegister,
  lane: (victim) =>
    LANE_MOVE.test(victim.code[victim.index].opcode) ? nudge(victim, LANE_OPERAND, 1) : undefined,
  offset(victim) {
    const { operands } = describe(victim.fn.target, victim.code[victim.index].opcode);
    return nudge(
      victim,
      operands.findIndex(({ name }) => name === "offset"),
      DWORD_BYTES,
    );
  },
};

export function roleOf(fn: MachineFunction, instruction: Instruction): Role | undefined {
  const { opcode, operands, memory } = instruction;
  if (isDebug(instruction)) return undefined;
  // A copy of exec is marked as writing it, only to keep it in its place.
  const written = opcode === "COPY" || opcode.startsWith("S_MOV") ? operands.slice(0, 1) : operands;
  if (
    written.some((each) => each.kind === "physical" && isDef(each) && each.register.name.startsWith("exec"))
  )
    return "exec write";
  if (opcode === "SI_SPILL_S32_TO_VGPR") return "spill";
  if (opcode === "SI_RESTORE_S32_FROM_VGPR") return "reload";
  if (opcode === "COPY" || opcode.startsWith("V_ACCVGPR_")) return "copy";
  const slot = memory.at(0)?.pointer;
  if (
    slot?.kind !== "stack" ||
    slot.fixed ||
    fn.stack.find(({ id }) => id === slot.object)?.type !== "spill-slot"
  )
    return undefined;
  return memory[0].stores ? "spill" : "reload";
}

/** Exchanges a register with that of the next instruction of the same opcode. */
function swap({ code, index }: Victim): readonly Instruction[] | undefined {
  const first = code[index];
  const at = first.opcode === "SI_SPILL_S32_TO_VGPR" ? 1 : 0;
  const mine = first.operands[at];
  if (mine.kind !== "physical") return undefined;
  const isPartner = ({ opcode, operands }: Instruction, place: number): boolean => {
    const theirs = operands.at(at);
    if (place <= index || opcode !== first.opcode || theirs?.kind !== "physical") return false;
    // Two moves of one value would only change places.
    if (opcode === "COPY" && isSameRegister(operands[1], first.operands[1])) return false;
    const { bank, width } = theirs.register;
    return theirs.register !== mine.register && bank === mine.register.bank && width === mine.register.width;
  };
  const other = code.findIndex(isPartner);
  if (other < 0) return undefined;
  return code
    .with(index, replace(first, at, code[other].operands[at]))
    .with(other, replace(code[other], at, mine));
}

/** Moves it up or down, past the nearest instruction that it depends on or that depends on it. */
function move({ fn, code, index, random }: Victim): readonly Instruction[] | undefined {
  const step = random.below(2) === 0 ? -1 : 1;
  for (let at = index + step; at >= 0 && at < code.length; at += step) {
    const { isBranch, isReturn } = describe(fn.target, code[at].opcode);
    if (isBranch || isReturn) return undefined;
    if (conflict(code[index], code[at])) return code.toSpliced(index, 1).toSpliced(at, 0, code[index]);
  }
  return undefined;
}

function conflict(a: Instruction, b: Instruction): boolean {
  const clash = (x: PhysicalOperand, y: PhysicalOperand): boolean =>
    (isDef(x) || isDef(y)) && overlaps(x.register, y.register);
  return !isDebug(b) && touched(a).some((x) => touched(b).some((y) => clash(x, y)));
}

/** What it reads and writes, without the register that holds a lane, SCC, or what is named only for liveness. */
function touched({ opcode, operands }: Instruction): PhysicalOperand[] {
  const isLaneMove = LANE_MOVE.test(opcode);
  const isMove = opcode === "COPY" || opcode.startsWith("S_MOV");
  return operands.filter((each): each is PhysicalOperand => {
    if (each.kind !== "physical" || each.register.name === "scc") return false;
    if (isLaneMove) return each.register.bank.name === "sgpr" && !isImplicit(each);
    return !isImplicit(each) || (each.register.bank.name === "sgpr" && !(isMove && isDef(each)));
  });
}

/** Puts a near neighbour in the place of one register, and of any that is tied to it. */
function changeRegister({ fn, code, index, random }: Victim): readonly Instruction[] | undefined {
  const instruction = code[index];
  const { operands: declared } = describe(fn.target, instruction.opcode);
  const places = [...declared.keys()].filter((at) => instruction.operands[at].kind === "physical");
  const at = places.at(random.below(Math.max(places.length, 1)));
  const operand = at === undefined ? undefined : instruction.operands[at];
  if (at === undefined || operand?.kind !== "physical") return undefined;
  const { bank, unit, width } = operand.register;
  const fits = (each: PhysicalRegister | undefined): each is PhysicalRegister =>
    each?.bank === bank && (declared[at].class?.has(each) ?? true);
  const neighbours = distances()
    .map((each) => fn.target.registers.registerAt(unit + each * bank.registerWidth, width))
    .filter(fits);
  if (neighbours.length === 0) return undefined;
  const register = random.pick(neighbours);
  const isChanged = (place: number): boolean =>
    place === at || declared.at(place)?.tiedTo === at || declared[at].tiedTo === place;
  const operands = instruction.operands.map((each, place) =>
    each.kind === "physical" && isChanged(place) ? physical(register, each.flags, each.tiedTo) : each,
  );
  return code.with(index, withOperands(instruction, operands));
}

function nudge(
  { code, index, random }: Victim,
  at: number,
  step: number,
): readonly Instruction[] | undefined {
  const operand = at < 0 ? undefined : code[index].operands[at];
  if (operand?.kind !== "immediate") return undefined;
  const values = distances()
    .map((each) => Number(operand.value) + each * step)
    .filter((each) => each >= 0);
  return values.length > 0
    ? code.with(index, replace(code[index], at, immediate(random.pick(values))))
    : undefined;
}

function distances(): number[] {
  return Array.from({ length: REACH }, (_, index) => [index + 1, -index - 1]).flat();
}

function replace(instruction: Instruction, at: number, operand: Operand): Instruction {
  return withOperands(instruction, instruction.operands.with(at, operand));
}

function isSameRegister(a: Operand, b: Operand): boolean {
  return a.kind === "physical" && b.kind === "physical" && a.register === b.register;
}
