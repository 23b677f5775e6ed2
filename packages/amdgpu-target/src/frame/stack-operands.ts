/**
 * Replaces the stack operands of the program's own instructions. In order of preference, the address
 * folds into a scratch access; or a move or an addition of a constant becomes the address's own
 * computation; or it stands as a constant or as the base register; or it is computed into the
 * instruction's result, and failing that into a temporary.
 */
import {
  addedOperands,
  immediateAt,
  NO_OPERAND,
  UNITS_PER_DWORD,
  type AmdgpuOpcode,
  type AmdgpuTarget,
  constantBusWidth,
} from "@wavesmith/amdgpu-machine";
import type { FrameAddress } from "@wavesmith/frame-lowering";
import {
  immediate,
  isDef,
  physical,
  readsValue,
  RegisterFlag,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister, type RegisterClass } from "@wavesmith/register-info";
import { computeAddress } from "./addresses.ts";
import type { Emitter } from "./emitter.ts";
import { FRAME_LIMIT } from "./pointers.ts";
import { tryReaching, withVgpr } from "./scratch.ts";
import { withSgpr } from "./spills.ts";

const MOVES = new Set(["S_MOV_B32", "V_MOV_B32_e32", "V_MOV_B32_e64", "AV_MOV_B32_IMM_PSEUDO"]);
const ADDITION = /^(S_ADD_[IU]32|V_ADD_(CO_)?U32_e(32|64))$/;

export function replaceStackOperands(out: Emitter, instruction: Instruction): void {
  const index = instruction.operands.findIndex(({ kind }) => kind === "stack");
  const slot = instruction.operands.at(index);
  if (slot?.kind !== "stack") {
    out.site.emitOwn(instruction);
    return;
  }
  const use: StackUse = {
    instruction,
    opcode: out.target.describe(instruction.opcode),
    index,
    address: out.frame.address(slot),
  };
  if (foldIntoAccess(out, use) || computeInstead(out, use) || addsNothing(out, use)) return;
  const direct = directOperand(out.target, use);
  if (direct) replaceStackOperands(out, withOperand(use, direct));
  else throughRegister(out, use);
}

/** One stack operand in its instruction. */
interface StackUse {
  readonly instruction: Instruction;
  readonly opcode: AmdgpuOpcode;
  readonly index: number;

  readonly address: FrameAddress;
}

function withOperand({ instruction, index }: StackUse, operand: Operand): Instruction {
  return withOperands(instruction, instruction.operands.with(index, operand));
}

function foldIntoAccess(out: Emitter, use: StackUse): boolean {
  const { instruction, opcode, index, address } = use;
  const { target } = out;
  const isBuffer = opcode.is("MUBUF") && !target.usesFlatScratch;
  if (index !== opcode.operandIndex(isBuffer ? "vaddr" : "saddr")) return false;
  if (!isBuffer && !(opcode.is("flatScratch") && target.usesFlatScratch)) return false;
  const hasVgpr = !isBuffer && opcode.operandIndex("vaddr") !== NO_OPERAND;
  const withoutRegister = opcode.name.replace(
    /_(OFFEN|SADDR|SVS)/,
    isBuffer ? "_OFFSET" : hasVgpr ? "" : "_ST",
  );
  if (!target.opcode(withoutRegister) || withoutRegister === opcode.name) return false;
  const soffset = opcode.operandIndex("soffset");
  if (isBuffer && !isZero(instruction.operands[soffset])) return false;

  const offsetIndex = opcode.operandIndex("offset");
  const total = { ...address, offset: address.offset + immediateAt(instruction, offsetIndex) };
  return tryReaching(out, total, { span: 0, hasVgpr }, ({ sgpr, offset }) => {
    const operands = instruction.operands.with(offsetIndex, immediate(offset));
    if (sgpr) operands[isBuffer ? soffset : index] = physical(sgpr);
    const keepsForm = sgpr && !isBuffer;
    replaceStackOperands(
      out,
      keepsForm
        ? withOperands(instruction, operands)
        : withOperands(instruction, operands.toSpliced(index, 1), withoutRegister),
    );
  });
}

function isZero(operand: Operand): boolean {
  return operand.kind === "immediate" && operand.value === 0;
}

/** Replaces an instruction whose only effect is to give an address plus a constant. */
function computeInstead(out: Emitter, use: StackUse): boolean {
  const { instruction, address } = use;
  const constant = MOVES.has(instruction.opcode) ? 0 : addedConstant(use);
  const [result] = instruction.operands;
  if (constant === undefined || result.kind !== "physical" || !canHoldAddress(out, result.register, address))
    return false;
  if (hasOtherEffect(out, instruction)) return false;
  computeAddress(out, result.register, { ...address, offset: address.offset + constant });
  return true;
}

/** Whether the instruction adds the address 0 to its own result. */
function addsNothing(out: Emitter, use: StackUse): boolean {
  const { instruction, address } = use;
  const [result, other] = [instruction.operands[0], otherTerm(use)];
  if (address.base || address.offset !== 0 || result.kind !== "physical" || other?.kind !== "physical")
    return false;
  return other.register === result.register && readsValue(other) && !hasOtherEffect(out, instruction);
}

/** Whether anything but the first result matters, such as a carry. */
function hasOtherEffect({ site, target }: Emitter, instruction: Instruction): boolean {
  const isNeeded = (each: Operand): boolean =>
    each.kind === "physical" && isDef(each) && site.isLiveAfter(each.register);
  return instruction.operands.slice(1).some(isNeeded) || addedOperands(target, instruction).length > 0;
}

/** What a plain addition combines the address with. */
function otherTerm({ instruction, opcode, index }: StackUse): Operand | undefined {
  if (!ADDITION.test(opcode.name)) return undefined;
  const clamp = opcode.operandIndex("clamp");
  if (clamp !== NO_OPERAND && !isZero(instruction.operands[clamp])) return undefined;
  return instruction.operands[opcode.operandIndex(index === opcode.operandIndex("src0") ? "src1" : "src0")];
}

function addedConstant(use: StackUse): number | undefined {
  const other = otherTerm(use);
  return other?.kind === "immediate" && other.value >= 0 && other.value < FRAME_LIMIT / 2
    ? Number(other.value)
    : undefined;
}

function canHoldAddress({ target }: Emitter, register: PhysicalRegister, { base }: FrameAddress): boolean {
  if (register.width !== UNITS_PER_DWORD || register === base || overlaps(register, target.register("exec")))
    return false;
  return register.bank === target.banks.vgpr || register.bank === target.banks.sgpr;
}

/** The address as a constant or as the bare base register, if the instruction can take that. */
function directOperand(target: AmdgpuTarget, use: StackUse): Operand | undefined {
  const { opcode, index, address } = use;
  const { base, shift, offset } = address;
  const description = opcode.operands.at(index);
  if (base) {
    const fits = shift === 0 && offset === 0 && description?.class?.has(base) === true;
    return fits && hasRoomForScalar(target, use) ? physical(base) : undefined;
  }
  if (!description?.class) return immediate(offset);
  if (description.type !== "source") return undefined;
  return target.isInlineConstant(offset) || hasRoomForLiteral(target, use) ? immediate(offset) : undefined;
}

function hasRoomForLiteral(target: AmdgpuTarget, use: StackUse): boolean {
  const { opcode } = use;
  const encodesLiteral =
    opcode.is("SALU") ||
    opcode.name.endsWith("_e32") ||
    (opcode.name.endsWith("_e64") && target.has("vop3-literal"));
  const hasLiteral = otherSources(use).some((each) => isLiteral(target, each));
  return encodesLiteral && !hasLiteral && hasRoomForScalar(target, use);
}

/** A vector instruction reads SGPRs and literals over one narrow bus. */
function hasRoomForScalar(target: AmdgpuTarget, use: StackUse): boolean {
  const { opcode } = use;
  if (!opcode.is("VALU")) return true;
  const isScalar = (each: Operand): boolean =>
    isLiteral(target, each) || (each.kind === "physical" && each.register.bank === target.banks.sgpr);
  const implicit = opcode.implicitUses.filter((each) => each === target.m0 || overlaps(each, target.vcc));
  const width = constantBusWidth(target.processor.alu, opcode.name);
  return otherSources(use).filter(isScalar).length + implicit.length < width;
}

function otherSources({ instruction, opcode, index }: StackUse): Operand[] {
  return instruction.operands.filter(
    (_, at) => at !== index && at >= opcode.defCount && opcode.operands.at(at)?.class,
  );
}

/** A stack operand that is still to be replaced counts as a literal. */
function isLiteral(target: AmdgpuTarget, operand: Operand): boolean {
  return operand.kind === "immediate" ? !target.isInlineConstant(operand.value) : operand.kind !== "physical";
}

function throughRegister(out: Emitter, use: StackUse): void {
  const { opcode, index, address } = use;
  const allowed = opcode.operands.at(index)?.class;
  if (allowed?.width !== UNITS_PER_DWORD || opcode.isTerminator) {
    throw out.unsupported(
      `a stack address cannot be operand ${index} of ${opcode.name}`,
      "move it to a register first",
    );
  }
  const finish = (register: PhysicalRegister): void => {
    computeAddress(out, register, address);
    replaceStackOperands(out, withOperand(use, physical(register)));
  };
  const { vgpr, sgpr } = out.target.banks;
  const bank = allowed.banks.includes(vgpr) ? vgpr : sgpr;
  const result = spareResult(out, use, allowed);
  if (result?.bank === bank) finish(result);
  else if (bank === vgpr) withVgpr(out, finish);
  else withSgpr(out, (each) => allowed.has(each), finish);
}

/** The instruction's result register, if it can hold the address until the instruction reads it. */
function spareResult(
  out: Emitter,
  { instruction, address }: StackUse,
  allowed: RegisterClass,
): PhysicalRegister | undefined {
  const [result, ...rest] = instruction.operands;
  if (result.kind !== "physical" || !isDef(result) || result.flags & RegisterFlag.EarlyClobber)
    return undefined;
  const { register } = result;
  if (!allowed.has(register) || !canHoldAddress(out, register, address) || out.site.isLive(register))
    return undefined;
  // A conditional move keeps the old value without saying that it reads it.
  if (instruction.opcode.startsWith("S_CMOV")) return undefined;
  return rest.some((each) => each.kind === "physical" && overlaps(each.register, register))
    ? undefined
    : register;
}
