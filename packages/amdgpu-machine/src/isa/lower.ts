/** From an instruction of MIR to one of the machine. Their operands correspond by position. */
import { printable, unsupported } from "@wavesmith/diagnostics";
import {
  immediate,
  type Instruction,
  type Opcode,
  type Operand,
  type SymbolOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { misfit, tryBuild } from "./build.ts";
import { constantOf, isNarrow, literalConstant } from "./constants.ts";
import { lowBits, type Encoding, type EncodingTable, type Field } from "./encodings.ts";
import { withoutDisabledSources } from "./exports.ts";
import { encodingKey, SourceModifier } from "./format.ts";
import type {
  Expression,
  MachineInstruction,
  MachineOperand,
  MachineRegister,
  SymbolVariant,
} from "./model.ts";
import { fromPhysical, machineRegister } from "./registers.ts";

/** Pseudos that are another opcode, with more operands or other properties. */
const STAND_INS: readonly (readonly [pseudo: RegExp, real: string])[] = [
  [/^SI_CALL$/, "S_SWAPPC_B64"],
  [/^(SI_TCRETURN(_GFX|_CHAIN)?|S_SETPC_B64_return)$/, "S_SETPC_B64"],
  [/^V_MOV_B32_indirect_(read|write)$/, "V_MOV_B32_e32"],
  [/_(term|soft)$/, ""],
  [/_(vi|gfx\d+a?)$/, ""],
];

/** Pseudos that name half of a register, where the hardware has an opcode for each half. */
const BY_HALF: readonly (readonly [pseudo: RegExp, low: string, high: string])[] = [
  [/^V_FMA_MIX_F16_t16$/, "V_FMA_MIXLO_F16", "V_FMA_MIXHI_F16"],
  [/^(DS_READ_[IU]\d+)_t16$/, "$1_D16", "$1_D16_HI"],
  [/^(DS_WRITE_B\d+)_t16$/, "$1_gfx9", "$1_D16_HI"],
  [/^(\w+_LOAD_\w+_D16|\w+_LOAD_FORMAT_D16)(\w*)_t16(\w*)$/, "$1$2$3", "$1_HI$2$3"],
  [/^(\w+_STORE_(?:BYTE|SHORT))(\w*)_t16(\w*)$/, "$1$2$3", "$1_D16_HI$2$3"],
];

const VARIANTS = new Map<string, SymbolVariant>([
  ["amdgpu-rel32-lo", "rel32@lo"],
  ["amdgpu-rel32-hi", "rel32@hi"],
  ["amdgpu-gotprel", "gotpcrel"],
  ["amdgpu-gotprel32-lo", "gotpcrel32@lo"],
  ["amdgpu-gotprel32-hi", "gotpcrel32@hi"],
  ["amdgpu-abs32-lo", "abs32@lo"],
  ["amdgpu-abs32-hi", "abs32@hi"],
]);

/** The cache-policy bit that only marks an access as volatile. */
const VOLATILE = 1 << 31;
const ABSENT = immediate(0);

interface Choice {
  readonly encoding: Encoding;
  /** The encoding for a high half, if the opcode is one of `BY_HALF`. */
  readonly high: Encoding | undefined;
}

export class Lowerer {
  private readonly table: EncodingTable;
  private readonly choices = new Map<string, Choice>();
  private readonly registers = new Map<PhysicalRegister, MachineRegister>();

  constructor(table: EncodingTable) {
    this.table = table;
  }

  lower(instruction: Instruction): MachineInstruction {
    const choice = this.choices.get(instruction.opcode) ?? this.choose(instruction);
    const encoding = choice.high && this.namesHighHalf(instruction) ? choice.high : choice.encoding;
    const { fields, form } = encoding.layout;
    const given = instruction.operands;
    let operands: MachineOperand[] = [];
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index];
      if (field.kind === "unused") operands.push(undefined);
      else operands.push(this.operand(encoding, field, given[index] ?? ABSENT));
    }
    if (choice.high) operands = operands.map(wholeRegister);
    if (form === "EXP") operands = withoutDisabledSources(operands);
    const built = tryBuild(encoding, operands, this.table.isa);
    if (typeof built === "string") throw misfit(encoding, built);
    return built;
  }

  encodes({ name, operands }: Opcode): boolean {
    return this.find(name, operands.length) !== undefined;
  }

  private choose(instruction: Instruction): Choice {
    const { opcode } = instruction;
    const choice = this.find(opcode, explicitCount(instruction));
    if (!choice) throw unsupported({ message: `${opcode} has no encoding on ${this.table.isa.cpu}` });
    this.choices.set(opcode, choice);
    return choice;
  }

  private find(opcode: string, operandCount: number): Choice | undefined {
    // Opcodes of LDS have a form for the CPUs that do not read m0, which `BY_HALF` does not spell out.
    const named = (key: string): Encoding | undefined =>
      this.table.named(key) ?? this.table.named(`${key}_gfx9`);
    const standIn = STAND_INS.find(([pseudo]) => pseudo.test(opcode));
    const direct = named(encodingKey(opcode, operandCount)) ?? (standIn && named(opcode.replace(...standIn)));
    const halves = direct ? undefined : BY_HALF.find(([pseudo]) => pseudo.test(opcode));
    const encoding = halves ? named(opcode.replace(halves[0], halves[1])) : direct;
    const high = halves && named(opcode.replace(halves[0], halves[2]));
    return !encoding || (halves && !high) ? undefined : { encoding, high };
  }

  private namesHighHalf({ operands }: Instruction): boolean {
    const half = operands.find((operand) => operand.kind === "physical" && operand.register.width === 1);
    return half?.kind === "physical" && this.register(half.register)?.half === "high";
  }

  private operand(encoding: Encoding, field: Field, operand: Operand): MachineOperand {
    switch (operand.kind) {
      case "physical": {
        // The `fi` of DPP is left out of MIR, where the implicit operands follow at once.
        if (field.name === "fi") return 0;
        const register = this.register(operand.register);
        if (!register) throw misfit(encoding, `${field.name} cannot be $${operand.register.name}`);
        return register;
      }
      case "immediate": {
        const value = immediateFor(field, operand.value);
        if (value === undefined) throw misfit(encoding, `${field.name} cannot be ${operand.value}`);
        return value;
      }
      case "block":
        return { kind: "block", block: operand.block };
      case "global":
      case "external":
        return symbolOf(operand);
      default:
        throw misfit(encoding, `${field.name} is still a ${operand.kind} operand`);
    }
  }

  private register(physical: PhysicalRegister): MachineRegister | undefined {
    let register = this.registers.get(physical);
    if (register) return register;
    register = fromPhysical(physical, this.table.isa);
    if (register) this.registers.set(physical, register);
    return register;
  }
}

/** An image's explicit operands end with a number. */
function explicitCount({ operands }: Instruction): number {
  return operands.findLastIndex(({ kind }) => kind === "immediate") + 1;
}

function wholeRegister(operand: MachineOperand): MachineOperand {
  const isHalf = typeof operand === "object" && operand.kind === "register" && operand.half !== undefined;
  return isHalf ? machineRegister(operand.bank, operand.index, 1) : operand;
}

/** `undefined` if the field can hold no such value. */
export function immediateFor(field: Field, value: number | bigint): MachineOperand {
  const { kind, type } = field;
  if (kind === "modifiers" && value === 0) return 0;
  if (kind === "source") return constantOf(value, type);
  const number = Number(value);
  if (kind === "literal") {
    const mask = lowBits(isNarrow(type) ? 16 : 32);
    return number <= mask && number >= -(mask + 1) / 2 ? literalConstant(number & mask, type) : undefined;
  }
  if (kind === "bits" && number < 0 && number >= ~(field.placed >> 1)) return number & field.placed;
  // MIR writes a true flag as 1 or as -1.
  if (number === -1 && field.placed === 1) return 1;
  // MIR sets op_sel_hi even where the encoding fixes it.
  if (kind === "modifiers") return number & ~(SourceModifier.OpSelHi & ~field.placed);
  return field.name === "cpol" ? (number & ~VOLATILE) | field.implied : number;
}

function symbolOf({ name, offset, targetFlags }: SymbolOperand): Expression {
  const flag = targetFlags.at(0);
  const variant = flag === undefined ? undefined : VARIANTS.get(flag);
  if (flag !== undefined && !variant)
    throw unsupported({
      message: `'${printable(name)}' is referred to as ${flag}, which has no relocation here`,
    });
  return { kind: "symbol", name, variant, offset: Number(offset) };
}
