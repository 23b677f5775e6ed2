/** A function's virtual registers, gathered from its `registers:` list and from its operands. */
import { didYouMean } from "@wavesmith/diagnostics";
import type { VirtualRegister } from "../../model/function.ts";
import type { LowLevelType } from "../../model/low-level-type.ts";
import type { Target } from "../../model/target.ts";
import { GENERIC } from "../keywords.ts";
import { MAX_ID } from "../limits.ts";
import { printKind, printType } from "../print/values.ts";
import { quoted, TextError, type Source } from "../source.ts";
import type { Span } from "./documents.ts";

const NO_FLAGS: readonly string[] = [];
/** A register that has been mentioned, but not yet given a class. */
const UNDECLARED: VirtualRegister = Object.freeze({ class: undefined, flags: NO_FLAGS });

export class VirtualRegisterTable {
  /** What the class, or the bank, makes of each register. Registers of one class share one object. */
  private readonly kinds: (VirtualRegister | undefined)[] = [];
  /** What the few registers that have more than a class have. */
  private readonly details = new Map<number, Partial<VirtualRegister>>();
  private readonly kindsByName = new Map<string, VirtualRegister>();
  private readonly numbersByName = new Map<string, number>();
  /** Each register, and the offset at which it first appears, in the order of the text. */
  private readonly order: number[] = [];
  private readonly firstOffsets: number[] = [];
  private readonly listed: number[] = [];
  /** Generic registers that an instruction names with their bank or `_`, and so must have a type. */
  readonly needsType = new Set<number>();
  private nextNamed: number | undefined;

  /** `room` bounds the size of the table, so that a short text cannot ask for much memory. */
  constructor(
    private readonly target: Target,
    private readonly source: Source,
    private readonly document: Span,
    private readonly room: number,
  ) {}

  has(register: number): boolean {
    return register < this.kinds.length && this.kinds[register] !== undefined;
  }

  /** Takes an entry of the `registers:` list. */
  declare(register: number, className: string, offset: number): void {
    if (this.has(register) && this.kinds[register] !== UNDECLARED) {
      throw new TextError(offset, `%${register} is listed twice`, "remove one of its entries");
    }
    this.mention(register, offset);
    this.listed.push(register);
    this.classify(register, className, offset);
  }

  mention(register: number, offset: number): void {
    if (this.has(register)) return;
    if (register >= this.room) {
      throw new TextError(offset, "the file's virtual registers skip too many numbers", "number them from 0");
    }
    while (this.kinds.length <= register) this.kinds.push(undefined);
    this.kinds[register] = UNDECLARED;
    this.order.push(register);
    this.firstOffsets.push(offset);
  }

  /** The number that stands for `%name`. Such numbers follow all those that the function uses. */
  named(name: string, offset: number): number {
    let register = this.numbersByName.get(name);
    if (register !== undefined) return register;
    register = this.nextNamed ?? this.firstUnusedNumber();
    this.mention(register, offset);
    this.nextNamed = register + 1;
    this.numbersByName.set(name, register);
    this.describe(register, { name });
    return register;
  }

  /** Gives a register its class, its bank, or `_` for neither. */
  classify(register: number, name: string, offset: number): void {
    const kind = this.kindsByName.get(name) ?? this.newKind(register, name, offset);
    const known = this.kinds[register];
    if (known === UNDECLARED) this.kinds[register] = kind;
    else if (known && known !== kind) {
      const message = `${this.label(register)} is ${quoted(name)} here, but '${printKind(known)}' before`;
      throw new TextError(offset, message, "a register has one class", name.length);
    }
  }

  setType(register: number, type: LowLevelType, offset: number): void {
    const known = this.details.get(register)?.type;
    if (!known) this.describe(register, { type });
    else if (printType(known) !== printType(type)) {
      throw new TextError(offset, `${this.label(register)} has the type ${printType(known)} elsewhere`);
    }
  }

  describe(register: number, details: Partial<VirtualRegister>): void {
    this.details.set(register, { ...this.details.get(register), ...details });
  }

  /** Reports each register that has neither a class nor a type. */
  check(): void {
    this.order.forEach((register, index) => {
      const kind = this.kinds[register];
      if (kind?.class ?? this.details.get(register)?.type) return;
      // llc itself leaves generic registers in `registers:` after their last use has gone.
      if (kind !== UNDECLARED && !this.needsType.has(register)) return;
      const label = this.label(register);
      const [problem, hint] =
        kind === UNDECLARED
          ? [
              `${label} is never defined with a register class`,
              `define it first, or write its class, as in '${label}:CLASS'`,
            ]
          : [`the generic register ${label} has no type`, `give it one, as in '${label}:_(s32)'`];
      this.source.report(this.firstOffsets[index], problem, hint, label.length);
    });
  }

  finish(): { registers: readonly (VirtualRegister | undefined)[]; order: readonly number[] | undefined } {
    const { kinds, listed } = this;
    // An entry's preferred register may appear before its own entry does.
    const order = listed.length === this.order.length ? listed : [...new Set(listed.concat(this.order))];
    for (const [register, details] of this.details)
      kinds[register] = { ...(kinds[register] ?? UNDECLARED), ...details };
    const isRising = order.every((register, index) => index === 0 || order[index - 1] < register);
    return { registers: kinds, order: isRising ? undefined : order };
  }

  isGeneric(register: number): boolean {
    return this.kinds[register]?.class === undefined;
  }

  private label(register: number): string {
    return `%${this.details.get(register)?.name ?? register}`;
  }

  private newKind(register: number, name: string, offset: number): VirtualRegister {
    const { registers, names } = this.target;
    const registerClass = registers.registerClass(name);
    if (!registerClass && name !== GENERIC && !names.genericBanks.includes(name)) {
      const known = [...names.registerClasses.map((each) => each.toLowerCase()), ...names.genericBanks];
      const message = `${this.label(register)} has the unknown register class ${quoted(name)}`;
      throw new TextError(offset, message, didYouMean(name, known), name.length);
    }
    const bank = registerClass || name === GENERIC ? {} : { bank: name };
    const kind = Object.freeze({ class: registerClass, flags: NO_FLAGS, ...bank });
    this.kindsByName.set(name, kind);
    return kind;
  }

  private firstUnusedNumber(): number {
    let first = this.kinds.length;
    const text = this.source.text.slice(this.document.start, this.document.end);
    for (const [, digits] of text.matchAll(/(?:%|\bid: *)(\d+)/g)) {
      if (Number(digits) <= MAX_ID) first = Math.max(first, Number(digits) + 1);
    }
    return first;
  }
}
