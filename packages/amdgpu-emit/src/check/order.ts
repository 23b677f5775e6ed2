/**
 * Proves that a pass which reorders, pairs or renames allocated code has kept every dependence. It shares no graph
 * with those passes.
 *
 * Instructions with effects of their own must stay as they are, and they cut a block into stretches. Both versions of
 * a stretch are run on symbols: a value is numbered by its operation and the values that went into it, exec and the
 * mode among them. The two must do the same operations, and leave the same values in all that is live. Two accesses
 * or barriers that have changed places must be unable to tell.
 */
import {
  amdgpu,
  calleeSavedRegisters,
  isEntryPoint,
  isInvariant,
  isOrdered,
  MEMORY_BARRIERS,
  registerOf,
  reservedRegisters,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isInlineAsm,
  isInsideBundle,
  liveOut,
  NOT_TIED,
  stepBackward,
  tiedDefIndex,
  type Block,
  type Instruction,
} from "@wavesmith/mir-core";
import {
  endUnit,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
  RegisterSet,
} from "@wavesmith/register-info";
import { spacesOf } from "../hardware/memory/spaces.ts";
import { SpillSlots } from "../hardware/memory/spill-slots.ts";
import { operationsOf, type Operation } from "./operations.ts";

/** Says what is wrong, once for each block at most. */
export function checkOrder(before: AmdgpuFunction, after: AmdgpuFunction): string[] {
  if (before.blocks.length !== after.blocks.length) return ["the number of blocks has changed"];
  const checker = new OrderChecker(before);
  return before.blocks.flatMap((block, index) => {
    const fault = block === after.blocks[index] ? undefined : checker.block(block, after.blocks[index]);
    return fault === undefined ? [] : [`in bb.${block.id}, ${fault}`];
  });
}

interface Stretch {
  readonly instructions: Instruction[];
  /** The instruction with effects that ends it. */
  end: Instruction | undefined;
}

/** One operation of the old code, which the new must do too. */
interface Duty {
  readonly instruction: Instruction;
  readonly place: number;
  /** For an access, the place of the first that must give the same values. */
  readonly source: number | undefined;
}

/** What a stretch has written, by register unit. Any other unit holds what it held at the start. */
type State = Map<number, { readonly value: number; readonly register: PhysicalRegister }>;

class OrderChecker {
  private readonly target: AmdgpuTarget;
  private readonly slots: SpillSlots;
  private spare: ReadonlyRegisterSet | undefined;
  private readonly numbers = new Map<string, number>();

  constructor(private readonly fn: AmdgpuFunction) {
    this.target = amdgpu(fn);
    this.slots = new SpillSlots(fn);
  }

  block(before: Block, after: Block): string | undefined {
    const [old, changed] = [this.stretches(before), this.stretches(after)];
    if (old.length !== changed.length || old.some(({ end }, at) => end !== changed[at].end))
      return "an instruction with side effects has moved or changed";
    const live = liveOut(this.fn, before);
    for (let at = old.length - 1; at >= 0; at--) {
      const { instructions, end } = old[at];
      if (end) stepBackward(live, end);
      const other = changed[at].instructions;
      const isSame =
        instructions.length === other.length && instructions.every((each, place) => each === other[place]);
      const fault = isSame ? undefined : this.compare(instructions, other, live);
      if (fault !== undefined) return fault;
      for (const each of instructions.toReversed()) stepBackward(live, each);
    }
    return undefined;
  }

  private stretches({ instructions }: Block): Stretch[] {
    const stretches: Stretch[] = [{ instructions: [], end: undefined }];
    for (const instruction of instructions) {
      if (isDebug(instruction)) continue;
      const open = stretches[stretches.length - 1];
      if (this.hasEffects(instruction)) {
        open.end = instruction;
        stretches.push({ instructions: [], end: undefined });
      } else open.instructions.push(instruction);
    }
    return stretches;
  }

  private hasEffects(instruction: Instruction): boolean {
    const { name, hasSideEffects, isCall, isTerminator } = this.target.describe(instruction.opcode);
    if (MEMORY_BARRIERS.has(name)) return false;
    if (hasSideEffects || isCall || isTerminator || isInlineAsm(instruction) || isInsideBundle(instruction))
      return true;
    return /^(BUNDLE|S_SET_GPR_IDX_\w+|(EH|GC|ANNOTATION)_LABEL)$/.test(name);
  }

  private compare(
    old: readonly Instruction[],
    changed: readonly Instruction[],
    live: RegisterSet,
  ): string | undefined {
    this.numbers.clear();
    const duties = new Map<number, Duty[]>();
    const expected: State = new Map();
    old.forEach((instruction, place) => {
      const operations = operationsOf(this.target, instruction);
      const keys = operations.map((each) => this.keyOf(each, expected));
      keys.forEach((key, at) => {
        const alike = duties.get(key) ?? [];
        const source = this.touchesMemory(instruction) ? this.sourceOf(old, place, alike.at(-1)) : undefined;
        if (alike.push({ instruction, place, source }) === 1) duties.set(key, alike);
        this.write(expected, operations[at], key, source);
      });
    });

    const found: State = new Map();
    /** The accesses and barriers so far, in their old order. */
    const accesses: Duty[] = [];
    for (const instruction of changed) {
      if (this.breaksTie(instruction))
        return `${instruction.opcode} no longer writes the register that it updates`;
      const operations = operationsOf(this.target, instruction);
      const keys = operations.map((each) => this.keyOf(each, found));
      for (const [at, key] of keys.entries()) {
        const isAccess = this.touchesMemory(instruction);
        const duty = take(duties.get(key) ?? [], isAccess ? instruction : undefined);
        if (!duty) return `${instruction.opcode} works on other values than it did`;
        this.write(found, operations[at], key, duty.source);
        const passed = isAccess ? this.insertAccess(accesses, duty) : undefined;
        if (passed) return `${passed.opcode} has moved before ${instruction.opcode}, which it must follow`;
      }
    }
    for (const left of duties.values()) if (left.length > 0) return `${left[0].instruction.opcode} is lost`;
    return this.compareStates(expected, found, live);
  }

  private compareStates(expected: State, found: State, live: RegisterSet): string | undefined {
    for (const [unit, { register }] of [...expected, ...found]) {
      if (expected.get(unit)?.value === found.get(unit)?.value) continue;
      if (live.hasUnit(unit) || !(this.spare ??= spareRegisters(this.fn)).hasUnit(unit))
        return `$${register.name} is left with another value than it was`;
    }
    return undefined;
  }

  private breaksTie(instruction: Instruction): boolean {
    const opcode = this.target.describe(instruction.opcode);
    return instruction.operands.some((operand, index, all) => {
      const def = tiedDefIndex(opcode, instruction, index);
      return def !== NOT_TIED && operand.kind === "physical" && registerOf(all[def]) !== operand.register;
    });
  }

  private touchesMemory({ opcode }: Instruction): boolean {
    const { mayLoad, mayStore } = this.target.describe(opcode);
    return mayLoad || mayStore || MEMORY_BARRIERS.has(opcode);
  }

  /** An access gives what the last that looks alike gave, if it may change places with all from there on. */
  private sourceOf(code: readonly Instruction[], place: number, last: Duty | undefined): number | undefined {
    if (!last) return place;
    for (let at = last.place; at < place; at++)
      if (this.touchesMemory(code[at]) && !this.commute(code[at], code[place])) return place;
    return last.source;
  }

  /** Gives an access that has wrongly moved before this one, if there is any. */
  private insertAccess(accesses: Duty[], duty: Duty): Instruction | undefined {
    let at = accesses.length;
    for (; at > 0 && accesses[at - 1].place > duty.place; at--)
      if (!this.commute(accesses[at - 1].instruction, duty.instruction)) return accesses[at - 1].instruction;
    accesses.splice(at, 0, duty);
    return undefined;
  }

  private commute(a: Instruction, b: Instruction): boolean {
    if (isOrdered(a) || isOrdered(b)) return false;
    const stores = ({ opcode, memory }: Instruction): boolean =>
      this.target.describe(opcode).mayStore || memory.some((each) => each.stores);
    if (!stores(a) && !stores(b)) return true;
    if ([a, b].some((each) => !stores(each) && each.memory.every(isInvariant))) return true;
    const [first, second] = [this.slots.extentOf(a), this.slots.extentOf(b)];
    if (first && second) return first.end <= second.start || second.end <= first.start;
    return first !== second || (spacesOf(a) & spacesOf(b)) === 0;
  }

  private keyOf({ name, inputs, outputs, commutes }: Operation, state: State): number {
    const texts = inputs.map((each) => (typeof each === "string" ? each : valuesIn(state, each)));
    if (commutes && texts[0] > texts[1]) [texts[0], texts[1]] = [texts[1], texts[0]];
    return this.number(`${name} ${outputs.map(({ width }) => width).join()} ${texts.join(" ")}`);
  }

  private write(state: State, { outputs }: Operation, key: number, source: number | undefined): void {
    let part = 0;
    for (const register of outputs)
      for (let unit = register.unit; unit < endUnit(register); unit++)
        state.set(unit, { value: this.number(`${key}.${part++}.${source ?? ""}`), register });
  }

  private number(text: string): number {
    let number = this.numbers.get(text);
    if (number === undefined) this.numbers.set(text, (number = this.numbers.size));
    return number;
  }
}

/** The registers that may hold anything where they are dead. A callee has only those that it clobbered before. */
function spareRegisters(fn: AmdgpuFunction): ReadonlyRegisterSet {
  const { banks, registers, vcc } = amdgpu(fn);
  const spare = new RegisterSet(registers.unitCount);
  if (isEntryPoint(fn)) {
    spare.addRange(banks.vgpr.firstUnit, banks.vgpr.unitCount);
    spare.addRange(banks.sgpr.firstUnit, vcc.unit - banks.sgpr.firstUnit);
  } else {
    for (const { instructions } of fn.blocks)
      for (const { operands } of instructions)
        for (const each of operands)
          if (each.kind === "physical" && isDef(each) && each.register.bank === banks.vgpr)
            spare.add(each.register);
  }
  return spare.deleteAll(reservedRegisters(fn)).deleteAll(calleeSavedRegisters(fn));
}

function valuesIn(state: State, register: PhysicalRegister): string {
  let text = "";
  for (let unit = register.unit; unit < endUnit(register); unit++)
    text += `${state.get(unit)?.value ?? -1 - unit},`;
  return text;
}

/** Removes one of some equal operations. An access must still have the memory operands that it had. */
function take(alike: Duty[], access: Instruction | undefined): Duty | undefined {
  if (!access) return alike.pop();
  const at = alike.findIndex(({ instruction }) => instruction.memory === access.memory);
  return at < 0 ? undefined : alike.splice(at, 1)[0];
}
