/** Machine registers: their codes, their names, and those of MIR's that they stand for. */
import { UNITS_PER_DWORD } from "../mir/registers.ts";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Field, Isa } from "./encodings.ts";
import { Accepts, Code, IMAGE_DWORDS } from "./format.ts";
import { Scalar, Special, type Bank, type MachineRegister } from "./model.ts";

type Half = MachineRegister["half"];

const VECTOR_REGISTERS = 256;
const LOWER_VGPRS = 128;
const MOST_DWORDS = 32;

export function machineRegister(bank: Bank, index: number, dwords: number, half?: Half): MachineRegister {
  return { kind: "register", bank, index, dwords, half };
}

/** Scalar registers with names of their own. Each but `m0` is a pair, of `_lo` and `_hi`. */
const NAMED_PAIRS: readonly (readonly [name: string, index: number])[] = [
  ["flat_scratch", Scalar.FlatScratch],
  ["xnack_mask", Scalar.XnackMask],
  ["vcc", Scalar.Vcc],
  ["exec", Scalar.Exec],
];

const SPECIAL_NAMES = new Map<number, string>([
  [Special.Null, "null"],
  [Special.SharedBase, "src_shared_base"],
  [Special.SharedLimit, "src_shared_limit"],
  [Special.PrivateBase, "src_private_base"],
  [Special.PrivateLimit, "src_private_limit"],
  [Special.PopsExitingWaveId, "src_pops_exiting_wave_id"],
  [Special.Vccz, "src_vccz"],
  [Special.Execz, "src_execz"],
  [Special.Scc, "src_scc"],
  [Special.LdsDirect, "src_lds_direct"],
]);

const STATUS_OPERANDS: readonly number[] = [
  Special.PopsExitingWaveId,
  Special.Vccz,
  Special.Execz,
  Special.LdsDirect,
];

function plainSgprs({ processor }: Isa): number {
  return processor.registerFiles.sgprs.addressable;
}

/** The exchange is its own inverse. */
function exchanged(index: number, { rules }: Isa): number {
  return rules.exchangesM0AndNull && (index === Scalar.M0 || index === Special.Null) ? index ^ 1 : index;
}

export function registerCode({ bank, index, half }: MachineRegister, isa: Isa): number {
  if (bank === "vgpr") return Code.Vector | index | (half === "high" ? Code.HighHalf : 0);
  return bank === "agpr" ? Code.Vector | Code.Accumulator | index : exchanged(index, isa);
}

/** What a code means in a field; `undefined` if it is no register's. */
export function registerWithCode(code: number, field: Field, isa: Isa): MachineRegister | undefined {
  const { accepts, dwords } = field;
  if (code & Code.Vector) {
    const index = code & (accepts & Accepts.UpperVgpr ? Code.Index : LOWER_VGPRS - 1);
    const half = accepts & Accepts.Half ? (code & Code.HighHalf ? "high" : "low") : undefined;
    return machineRegister(code & Code.Accumulator ? "agpr" : "vgpr", index, dwords, half);
  }
  const index = exchanged(code & Code.Index, isa);
  if (SPECIAL_NAMES.has(index)) return machineRegister("special", index, dwords);
  return index <= Scalar.Exec + 1 ? machineRegister("sgpr", index, dwords) : undefined;
}

/** Why a field cannot hold a register; `undefined` if it can. */
export function objectionTo(register: MachineRegister, field: Field, isa: Isa): string | undefined {
  const { bank, index, dwords } = register;
  if (!(field.accepts & acceptanceOf(register))) return "is not of a kind that it takes";
  if (bank === "special") {
    const exists =
      index === Special.Null
        ? isa.rules.hasNull
        : isa.rules.hasStatusOperands || !STATUS_OPERANDS.includes(index);
    return exists ? undefined : `does not exist on ${isa.cpu}`;
  }
  if (dwords !== field.dwords && field.dwords !== IMAGE_DWORDS)
    return `is not ${field.dwords * 32} bits wide`;
  if (bank === "sgpr") {
    if (index % (dwords > 2 ? 4 : dwords) !== 0) return "is not aligned";
    return index + dwords > scalarRangeEnd(index, isa)
      ? "runs past the last register of its kind"
      : undefined;
  }
  if (bank === "agpr" && isa.processor.registerFiles.agprs === "none") return `does not exist on ${isa.cpu}`;
  if (index + dwords > (field.accepts & Accepts.UpperVgpr ? VECTOR_REGISTERS : LOWER_VGPRS))
    return "is out of its reach";
  if (register.half !== undefined && !(field.accepts & Accepts.Half)) return "is only half of a register";
  return dwords > 1 && index % 2 !== 0 && isa.rules.alignsTuples ? "is not aligned" : undefined;
}

function acceptanceOf({ bank, index }: MachineRegister): number {
  if (bank === "vgpr") return Accepts.Vgpr;
  if (bank === "agpr") return Accepts.Agpr;
  if (bank === "special") return index === Special.Null ? Accepts.Null : Accepts.Special;
  if (index >= Scalar.M0) return index === Scalar.M0 ? Accepts.M0 : Accepts.Exec;
  return index >= Scalar.Vcc && index < Scalar.Ttmp ? Accepts.Vcc : Accepts.Sgpr;
}

function scalarRangeEnd(index: number, isa: Isa): number {
  if (index < plainSgprs(isa)) return plainSgprs(isa);
  if (index === Scalar.M0) return index + 1;
  return index >= Scalar.Ttmp && index < Scalar.M0 ? Scalar.M0 : (index | 1) + 1;
}

export function registerName({ bank, index, dwords, half }: MachineRegister, isa: Isa): string {
  if (bank === "vgpr") return half ? `v${index}.${half[0]}` : numbered("v", index, dwords);
  if (bank === "agpr") return numbered("a", index, dwords);
  if (bank === "special") return SPECIAL_NAMES.get(index) ?? "";
  if (index < plainSgprs(isa)) return numbered("s", index, dwords);
  if (index === Scalar.M0) return "m0";
  const pair = NAMED_PAIRS.find(([, first]) => first === (index & ~1));
  if (!pair) return numbered("ttmp", index - Scalar.Ttmp, dwords);
  return dwords === 2 ? pair[0] : `${pair[0]}_${index % 2 === 0 ? "lo" : "hi"}`;
}

function numbered(prefix: string, index: number, dwords: number): string {
  return dwords === 1 ? `${prefix}${index}` : `${prefix}[${index}:${index + dwords - 1}]`;
}

const NUMBERED = /^(v|a|acc|s|ttmp)(?:(\d+)|\[(\d+)(?::(\d+))?\])(?:\.([lh]))?$/;

/** The register that assembly calls by this name. */
export function registerNamed(name: string, isa: Isa): MachineRegister | undefined {
  const match: readonly (string | undefined)[] | null = NUMBERED.exec(name);
  if (!match) return specialNamed(name) ?? scalarNamed(name, isa);
  const [, prefix, single, first = single, last = first, half] = match;
  const [index, dwords] = [Number(first), Number(last) - Number(first) + 1];
  if (dwords < 1 || dwords > MOST_DWORDS || (half && prefix !== "v")) return undefined;
  if (prefix === "s") return index < plainSgprs(isa) ? machineRegister("sgpr", index, dwords) : undefined;
  if (prefix === "ttmp")
    return Scalar.Ttmp + index < Scalar.M0 ? machineRegister("sgpr", Scalar.Ttmp + index, dwords) : undefined;
  const part = half === undefined ? undefined : half === "h" ? "high" : "low";
  return machineRegister(prefix === "v" ? "vgpr" : "agpr", index, dwords, part);
}

function specialNamed(name: string): MachineRegister | undefined {
  const found = [...SPECIAL_NAMES].find(([, known]) => known === name || known === `src_${name}`);
  return found && machineRegister("special", found[0], 1);
}

function scalarNamed(name: string, isa: Isa): MachineRegister | undefined {
  if (name === "m0") return machineRegister("sgpr", Scalar.M0, 1);
  const stem = name.replace(/_(lo|hi)$/, "");
  const index = NAMED_PAIRS.find(([known]) => known === stem)?.[1];
  if (index === undefined || index < plainSgprs(isa)) return undefined;
  return machineRegister("sgpr", index + Number(name.endsWith("_hi")), stem === name ? 2 : 1);
}

/** The machine's name for a register of MIR's; `undefined` for one that no instruction can name. */
export function fromPhysical(register: PhysicalRegister, isa: Isa): MachineRegister | undefined {
  const { bank, unit, width, name } = register;
  if (bank.name === "special") return registerNamed(assemblyName(name), isa);
  const offset = unit - bank.firstUnit;
  const [index, dwords] = [Math.floor(offset / UNITS_PER_DWORD), Math.ceil(width / UNITS_PER_DWORD)];
  const isHigh = offset % UNITS_PER_DWORD !== 0;
  if (bank.name === "vgpr")
    return machineRegister("vgpr", index, dwords, width > 1 ? undefined : isHigh ? "high" : "low");
  if (isHigh) return undefined;
  if (bank.name === "agpr") return machineRegister("agpr", index, dwords);
  return index < Scalar.Vcc && index >= plainSgprs(isa) ? undefined : machineRegister("sgpr", index, dwords);
}

function assemblyName(name: string): string {
  if (name.startsWith("sgpr_null")) return "null";
  return name.startsWith("src_") ? name.replace(/_lo$/, "") : name.replace("flat_scr", "flat_scratch");
}
