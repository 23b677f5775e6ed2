import { RegisterFlag, type RegisterOperand, type StackOperand } from "@wavesmith/mir-core";
import { contains, endUnit, overlaps } from "@wavesmith/register-info";
import type { Group, Side } from "../domain/state.ts";
import { areSame } from "../domain/value-table.ts";
import { isOpen, Taint, UNDEFINED, type ProgramPoint, type Value } from "../domain/value.ts";
import type { Expression, Operation } from "../effect.ts";
import { undecided } from "../findings.ts";
import { contents, nameOf } from "./explain.ts";
import type { Groups } from "./groups.ts";
import { operate, type Computations } from "./operate.ts";
import type { Proof } from "./proof.ts";

interface GroupValues {
  readonly group: Group;
  readonly values: readonly Value[];
}

/** Works out what expressions stand for in one of the two functions. */
export class Evaluator {
  /** Immediates as wide as the register that they were last moved to. */
  readonly #extended = new Map<number | bigint, readonly Value[]>();
  readonly #immediates = new Map<number | bigint, readonly Value[]>();

  constructor(
    private readonly proof: Proof,
    private readonly side: Side,
    private readonly groups: Groups,
    private readonly computations: Computations,
  ) {}

  /** The subranges of a value that an instruction computes with, as many as it has. */
  input(expression: Expression, point: ProgramPoint, group: Group | undefined): readonly Value[] {
    switch (expression.kind) {
      case "immediate":
        return this.#immediate(expression.value);
      case "stack":
        return this.#address(expression, point);
      case "operation":
        return this.#operation(expression, point, group);
      default: {
        const values = this.#afterEarlyWrites(expression, this.#register(expression, point, group), point);
        point.lastRead = { operand: expression, values, earlier: point.lastRead };
        if (!this.proof.original) this.#expectWritten(expression, values, point);
        return values;
      }
    }
  }

  /** The subranges of a value that is only moved, cut or padded to `count`. It need not have been written. */
  moved(
    expression: Expression,
    count: number,
    point: ProgramPoint,
    group: Group | undefined,
  ): readonly Value[] {
    if (expression.kind !== "physical" && expression.kind !== "virtual")
      return this.#sized(expression, count, point, group);
    return this.#resize(this.#register(expression, point, group), count, point);
  }

  isPerLane(expression: Expression): boolean {
    if (expression.kind === "immediate" || expression.kind === "stack") return false;
    if (expression.kind !== "operation") return this.proof.locations.of(expression).isPerLane;
    return expression.inputs.some((each) => this.isPerLane(each));
  }

  /** A value that the original cannot rely on, and that in the other function equals nothing. */
  anything(point: ProgramPoint): Value {
    return this.side === "original" ? UNDEFINED : this.proof.table.junk(point, "something left over from");
  }

  #sized(
    expression: Expression,
    count: number,
    point: ProgramPoint,
    group: Group | undefined,
  ): readonly Value[] {
    if (expression.kind !== "immediate")
      return this.#resize(this.input(expression, point, group), count, point);
    const { algebra, table } = this.proof;
    let values = this.#extended.get(expression.value);
    if (values?.length !== count) {
      values = algebra.split(table.constant(BigInt(expression.value)), count);
      this.#extended.set(expression.value, values);
    }
    return values;
  }

  #resize(values: readonly Value[], count: number, point: ProgramPoint): readonly Value[] {
    if (values.length === count) return values;
    return Array.from({ length: count }, (_, index) => values.at(index) ?? this.anything(point));
  }

  #register(operand: RegisterOperand, point: ProgramPoint, group: Group | undefined): readonly Value[] {
    const range = this.proof.locations.of(operand);
    if (this.side === "original" && operand.flags & RegisterFlag.Undef)
      return new Array<Value>(range.count).fill(UNDEFINED);
    if (range.isPerLane && !group) this.#giveUp(point, `makes one value for all lanes of ${nameOf(operand)}`);
    return this.proof.read(this.side, range, range.isPerLane ? group : undefined);
  }

  /** An output that is written early has destroyed the parts of an input that it overlaps. */
  #afterEarlyWrites(input: RegisterOperand, values: readonly Value[], point: ProgramPoint): readonly Value[] {
    if (this.side === "original" || input.kind !== "physical") return values;
    let result = values;
    for (const output of point.instruction.operands) {
      if (output.kind !== "physical" || !(output.flags & RegisterFlag.EarlyClobber)) continue;
      if (contains(output.register, input.register) || !overlaps(output.register, input.register)) continue;
      result = result.map((value, index) => {
        const unit = input.register.unit + index * this.proof.locations.subrangeWidth;
        const isHit = unit >= output.register.unit && unit < endUnit(output.register);
        return isHit ? this.proof.table.junk(point, "the early result of") : value;
      });
    }
    return result;
  }

  /** One that could be an address equals a register that holds it. Any other equals only itself. */
  #immediate(number: number | bigint): readonly Value[] {
    let values = this.#immediates.get(number);
    if (!values) {
      const { algebra, table } = this.proof;
      const constant = table.constant(BigInt(number));
      const isWord = constant.number >> BigInt(algebra.subrangeBits * algebra.subrangesPerWord) === 0n;
      this.#immediates.set(
        number,
        (values = isWord ? algebra.split(constant, algebra.subrangesPerWord) : [constant]),
      );
    }
    return values;
  }

  #address(operand: StackOperand, point: ProgramPoint): readonly Value[] {
    const { proof } = this;
    const offset = proof.layout.offsetOf(operand) ?? this.#giveUp(point, "names a stack object that is gone");
    return proof.address(operand.fixed ? proof.entryBase : proof.frameBase, offset);
  }

  #operation(operation: Operation, point: ProgramPoint, group: Group | undefined): readonly Value[] {
    const count = Math.ceil(operation.width / this.proof.locations.subrangeWidth);
    const { operator, inputs } = operation;
    if (operator === "anything") return Array.from({ length: count }, () => this.anything(point));
    if (operator === "acrossLanes" || operator === "firstLane")
      return this.#acrossLanes(operation, count, point);
    if (operator === "low") return this.#sized(inputs[0], count, point, group);
    if (operator === "concat") return inputs.flatMap((each) => this.input(each, point, group));
    if (operator === "chooseByLane") {
      const isIn = group?.facts.isIn(this.input(inputs[0], point, undefined));
      if (isIn !== undefined) return this.moved(inputs[isIn ? 1 : 2], count, point, group);
    }
    const isSized = operator !== "pure" && operator !== "nonZero" && operator !== "chooseByLane";
    const subranges: Value[] = [];
    for (const input of inputs) {
      const isFlag = operator === "choose" && subranges.length === 0;
      const values =
        isSized && !isFlag ? this.#sized(input, count, point, group) : this.input(input, point, group);
      for (const value of values) subranges.push(value);
    }
    return this.#apply(operation, subranges, count, point);
  }

  /**
   * The inputs are the mask and the values in each group. Pieces of a group that agree count as the
   * group, so that the result is the same whether or not the other function has split it yet.
   */
  #acrossLanes(operation: Operation, count: number, point: ProgramPoint): readonly Value[] {
    const read = this.groups.active(this.side, point).map((group) => ({
      group,
      values: operation.inputs.flatMap((each) => this.input(each, point, group)),
    }));
    const subranges = this.#byWidestGroups(read, (a, b) => (areSame(a, b) ? a : undefined));
    const first = read.at(0)?.values;
    const isOneValue = first !== undefined && read.every(({ values }) => areSame(values, first));
    if (operation.operator !== "firstLane" || !isOneValue || !this.#isUniform(first)) {
      // Where the original leaves values open, the other function may have made the pieces agree.
      const narrowed =
        read.length > 1 && subranges.some(isOpen)
          ? this.#byWidestGroups(read, (a, b) => this.proof.table.acceptedByBoth(a, b))
          : undefined;
      return this.#apply(operation, subranges, count, point, narrowed);
    }
    if (this.side === "allocated" && this.proof.original)
      this.computations.record(operation.name, subranges, first);
    return first;
  }

  /** The mask, then each widest group whose pieces agree, with the values that they agree on. */
  #byWidestGroups(
    read: readonly GroupValues[],
    agree: (a: readonly Value[], b: readonly Value[]) => readonly Value[] | undefined,
  ): Value[] {
    const subranges = this.groups.mask(this.side);
    for (const { group, values } of read) {
      for (const ancestor of group.lineage) {
        const kin = read.filter((each) => each.group.lineage.includes(ancestor));
        let agreed: readonly Value[] | undefined = values;
        for (const each of kin) agreed &&= agree(agreed, each.values);
        if (!agreed) continue;
        if (kin[0].group === group) subranges.push(this.proof.table.constant(BigInt(ancestor)), ...agreed);
        break;
      }
    }
    return subranges;
  }

  /** Whether a value is the same in every lane: a constant, or a fixed place in the frame. */
  #isUniform(subranges: readonly Value[]): boolean {
    const { algebra } = this.proof;
    const address = algebra.frameAddress(subranges);
    return address ? !algebra.asSum(address).rest : subranges.every(({ kind }) => kind === "constant");
  }

  #apply(
    operation: Operation,
    inputs: readonly Value[],
    count: number,
    point: ProgramPoint,
    narrowed?: readonly Value[],
  ): readonly Value[] {
    const { algebra, original } = this.proof;
    algebra.point = point;
    if (this.side === "original") return this.computations.wanted(operation, inputs, count, point, narrowed);
    const result = operate(algebra, operation, inputs, count);
    if (original) this.computations.record(operation.name, inputs, result);
    return result;
  }

  /** With no original to say what is undefined, a register may be partly unwritten, or unwritten on some paths. */
  #expectWritten(operand: RegisterOperand, values: readonly Value[], point: ProgramPoint): void {
    if (operand.kind !== "physical" || operand.flags & RegisterFlag.Undef) return;
    const { proof } = this;
    const { instruction } = point;
    const report = (found: Value, problem: string) => () => ({
      line: instruction.line,
      message: `${instruction.opcode} reads ${nameOf(operand)}, ${problem}`,
      expected: "a value that was written",
      ...contents(proof, point, operand.register, found),
    });
    const subject = point.ordinal * proof.locations.firstVirtual + operand.register.unit;
    const destroyed = values.find(({ taint }) => taint === Taint.Destroyed);
    if (destroyed) {
      if (proof.findings.wantsMore())
        proof.findings.wrong(instruction, report(destroyed, "which a callee has destroyed")());
    } else if (values.some(({ taint }) => taint === Taint.None)) proof.findings.clear(subject);
    else proof.findings.suspect(subject, report(values[0], "which holds no value"));
  }

  #giveUp({ instruction, isOriginal }: ProgramPoint, problem: string): never {
    const subject = isOriginal ? `line ${instruction.line} of the original` : instruction.opcode;
    return undecided(isOriginal ? this.proof.allocated.line : instruction.line, `${subject} ${problem}`);
  }
}
