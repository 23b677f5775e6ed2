/**
 * Every register of a target is a run of 16-bit units in one flat space, so two registers alias
 * exactly when their runs overlap. Banks, registers, parts and classes are interned and frozen:
 * compare them with `===`.
 */
export const UNIT_BITS = 16;

/** One register file, such as the SGPRs. */
export interface RegisterBank {
  readonly name: string;
  readonly firstUnit: number;
  readonly unitCount: number;
  /** The width of one plain register: 2 units for a VGPR, 4 for a RISC-V `x` register. */
  readonly registerWidth: number;
}

/** A register, a tuple of registers or a half of one. */
export interface PhysicalRegister {
  /** As MIR spells it, without the `$`. */
  readonly name: string;
  readonly bank: RegisterBank;
  /** Its first unit. */
  readonly unit: number;
  /** In units. */
  readonly width: number;
}

/** A piece of a register, which LLVM calls a sub-register index. Measured in units. */
export interface Part {
  readonly name: string;
  readonly offset: number;
  readonly width: number;
}

/** The registers that a value or an operand may take. Some classes span several banks. */
export interface RegisterClass {
  readonly name: string;
  /** In units. */
  readonly width: number;
  /** Where its members are. A bank of special registers counts only for a class that has no other. */
  readonly banks: readonly RegisterBank[];
  readonly allocatable: boolean;
  has(register: PhysicalRegister): boolean;
  /**
   * The few members at the ends of the class's evenly spaced runs. Classes differ in bank, alignment
   * and extent, and these show all three, so they can stand for the whole class.
   */
  boundaryMembers?(): readonly PhysicalRegister[];
}

/** The registers of one target. Lookups give `undefined` for what the target lacks. */
export interface RegisterInfo {
  readonly banks: readonly RegisterBank[];
  readonly unitCount: number;
  register(name: string): PhysicalRegister | undefined;
  /** The register that covers exactly these units. */
  registerAt(unit: number, width: number): PhysicalRegister | undefined;
  part(name: string): Part | undefined;
  partAt(offset: number, width: number): Part | undefined;
  registerClass(name: string): RegisterClass | undefined;
}

/** One past a register's last unit. */
export function endUnit(register: PhysicalRegister): number {
  return register.unit + register.width;
}

export function overlaps(a: PhysicalRegister, b: PhysicalRegister): boolean {
  return a.unit < endUnit(b) && b.unit < endUnit(a);
}

export function contains(outer: PhysicalRegister, inner: PhysicalRegister): boolean {
  return outer.unit <= inner.unit && endUnit(inner) <= endUnit(outer);
}

/** The number of a register within its bank: 5 for `vgpr5` and for `vgpr5_vgpr6`. */
export function indexInBank({ bank, unit }: PhysicalRegister): number {
  return Math.floor((unit - bank.firstUnit) / bank.registerWidth);
}
